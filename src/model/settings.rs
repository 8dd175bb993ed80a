//! The model that the user chose, checked and with its defaults filled in.

use std::path::Path;
use std::time::Duration;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use super::detours::detours;
use super::endpoint::Endpoint;
use super::flags::Configured;
use super::{Effort, Flags, Pass, Prices, Provider, Usage};
use crate::base::config::Config;
use crate::base::{Error, Result, System, Warnings, folders, text};

const MAX_JOBS: usize = 256;
const OLLAMA_CONTEXT: u32 = 8192;
/// The part of a context window that the instructions and the answer need.
const RESERVED_TOKENS: u32 = 1536;
const SMALLEST_CONTEXT: u32 = 2048;
pub const MAX_INPUT_CHARS: usize = 24_000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tier {
    pub model: String,
    pub effort: Option<Effort>,
}

impl Tier {
    pub fn is_in_ollama_cloud(&self) -> bool {
        self.model.ends_with(":cloud") || self.model.ends_with("-cloud")
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub provider: Provider,
    pub jobs: usize,
    pub max_calls: Option<u64>,
    pub max_cost: Option<f64>,
    /// For one request.
    pub timeout: Duration,
    pub retries: u32,
    pub(super) context_tokens: Option<u32>,
    pub(super) endpoint: Option<Endpoint>,
    /// The program and its arguments, for a provider that is one.
    pub(super) program: Vec<String>,
    pub(super) prices: Prices,
    pub(super) file: Tier,
    pub(super) directory: Tier,
    pub(super) escalation: Option<Tier>,
}

/// One of the describers that the user can switch between.
#[derive(Clone, Debug, PartialEq)]
pub struct DescriberChoice {
    pub label: String,
    pub profile: Option<String>,
    /// `Ok(None)` is the built-in describer. An error says what to mend before this one can be used.
    pub settings: Result<Option<Settings>>,
}

impl Settings {
    /// `None` is the built-in describer.
    pub fn resolve(typed: &Flags, config: &Config, warnings: &Warnings) -> Result<Option<Self>> {
        let flags = typed.merged(config)?;
        check_ranges(&flags)?;
        let provider = flags.provider.unwrap_or(Provider::Builtin);
        let names_a_model = |flags: &Flags| flags.provider.is_none() && !flags.unread_by(provider).is_empty();
        if provider == Provider::Builtin
            && (names_a_model(typed) || flags.profile.is_some() && names_a_model(&flags))
        {
            let names = Provider::value_variants().iter().skip(1).map(Provider::to_string);
            let names = names.collect::<Vec<_>>().join("|");
            return Err(Error::input(format!("no provider is chosen; add --provider {names}")));
        }
        warnings.add_all(Self::ignored(typed, config));
        if provider == Provider::Builtin {
            return Ok(None);
        }
        Self::of_flags(provider, &flags, typed.provider_command.is_some(), config).map(Some)
    }

    /// From these flags alone. `is_command_typed` lets the program's path be a relative one.
    pub(super) fn of_flags(
        provider: Provider,
        flags: &Flags,
        is_command_typed: bool,
        config: &Config,
    ) -> Result<Self> {
        let endpoint = Endpoint::resolve(provider, flags)?;
        let program = program(provider, flags.provider_command.as_deref(), is_command_typed)?;
        let file = Tier { model: file_model(provider, flags, &program)?, effort: flags.effort };
        // An effort that suits one model may be refused by another, so it goes no further than its model.
        let tier = |model: &Option<String>, effort: Option<Effort>| match model {
            Some(model) => Some(Tier { model: model.trim().to_owned(), effort }),
            None => effort.map(|_| Tier { model: file.model.clone(), effort }),
        };
        let is_local = endpoint.as_ref().map_or(provider == Provider::Command, Endpoint::is_loopback);
        let settings = Self {
            provider,
            jobs: flags.jobs.unwrap_or(match provider {
                Provider::Ollama => 2,
                Provider::Claude | Provider::Command => 4,
                _ => 8,
            }),
            max_calls: flags.max_calls,
            max_cost: flags.max_cost,
            timeout: Duration::from_secs_f64(flags.call_timeout.unwrap_or(if is_local {
                600.0
            } else {
                120.0
            })),
            retries: flags.retries.unwrap_or(4),
            context_tokens: flags.context_tokens.or((provider == Provider::Ollama).then_some(OLLAMA_CONTEXT)),
            endpoint,
            program,
            prices: Prices::load(config)?,
            directory: tier(&flags.directory_model, flags.directory_effort).unwrap_or_else(|| file.clone()),
            escalation: tier(&flags.escalation_model, flags.escalation_effort),
            file,
        };
        match settings.unpriced_model() {
            Some(model) if settings.max_cost.is_some() => Err(Error::input(format!(
                "{model} is unpriced, so --max-cost cannot hold; use --max-calls, or add \
                 `\"{model}\" = {{ input = USD, output = USD }}` (per million tokens) under [prices] in {}",
                folders::shown(config.path())
            ))),
            _ => Ok(settings),
        }
    }

    /// Says which settings have no effect. Choosing the built-in describer sets the others aside on purpose.
    pub fn ignored(typed: &Flags, config: &Config) -> Option<String> {
        let flags = typed.merged(config).ok()?;
        let given = if flags.provider == Some(Provider::Builtin) { typed } else { &flags };
        let unread = given.unread_by(flags.provider.unwrap_or(Provider::Builtin));
        let why = flags.provider.map_or_else(
            || "no provider is chosen; set `provider` under [model], or WARLOCK_PROVIDER".to_owned(),
            |provider| format!("the provider is {provider}; remove the setting, or choose another"),
        );
        let names: Vec<String> = unread.iter().map(|name| format!("`{name}`")).collect();
        (!names.is_empty()).then(|| format!("ignoring {}, since {why}", text::list(&names)))
    }

    /// The chosen describer first, then the built-in one and each profile in the config.
    pub fn describers(config: &Config, warnings: &Warnings) -> Vec<DescriberChoice> {
        let describer = |flags: Flags| {
            let settings = Self::resolve(&flags, config, warnings);
            let label = match (&settings, flags.profile.clone()) {
                (Ok(Some(settings)), Some(name)) => format!("{name}: {}", settings.label()),
                (Ok(Some(settings)), None) => settings.label(),
                (_, Some(name)) => name,
                (Ok(None), None) => "built-in".to_owned(),
                (Err(_), None) => "the configured model".to_owned(),
            };
            DescriberChoice { label, profile: flags.profile, settings }
        };
        let mut describers = vec![describer(Flags::default())];
        if !matches!(describers[0].settings, Ok(None)) {
            describers.push(DescriberChoice {
                label: "built-in".to_owned(),
                profile: None,
                settings: Ok(None),
            });
        }
        let profiles = Self::profiles(config).into_iter();
        describers.extend(profiles.map(|name| describer(Flags { profile: Some(name), ..Flags::default() })));
        // The profile that is the default is listed once, and first.
        let default = Flags::default().merged(config).ok().and_then(|flags| flags.profile);
        let route = |describer: &DescriberChoice| {
            let settings = describer.settings.as_ref().ok()?.as_ref()?;
            Some((settings.label(), settings.address()))
        };
        let is_default = |it: &DescriberChoice| {
            it.profile.is_some()
                && it.profile == default
                && route(it).is_some()
                && route(it) == route(&describers[0])
        };
        if let Some(at) = describers.iter().position(is_default) {
            let DescriberChoice { label, profile, .. } = describers.remove(at);
            (describers[0].label, describers[0].profile) = (label, profile);
        }
        describers
    }

    /// The names under `[model.profiles]`. [`Self::resolve`] is what reports a faulty section.
    pub fn profiles(config: &Config) -> Vec<String> {
        Configured::read(config)
            .map(|configured| configured.profiles.into_keys().collect())
            .unwrap_or_default()
    }

    /// Such as `anthropic claude-haiku-4-5, directories claude-sonnet-5 (low effort)`.
    pub fn label(&self) -> String {
        let name = |tier: &Tier| match tier.effort {
            Some(Effort::None) => format!("{} (no thinking)", tier.model),
            Some(effort) => format!("{} ({effort} effort)", tier.model),
            None => tier.model.clone(),
        };
        let mut label = format!("{} {}", self.provider, name(&self.file));
        if self.directory != self.file {
            label += &format!(", directories {}", name(&self.directory));
        }
        if let Some(tier) = &self.escalation {
            label += &format!(", escalating to {}", name(tier));
        }
        let detours = if self.provider == Provider::Claude { detours() } else { Vec::new() };
        if !detours.is_empty() {
            label += &format!(", billed through {} and not your subscription", text::list(&detours));
        }
        text::one_line(&label)
    }

    pub fn tier(&self, pass: Pass) -> &Tier {
        match pass {
            Pass::File | Pass::Other => &self.file,
            Pass::Directory => &self.directory,
            Pass::Escalation => self.escalation.as_ref().unwrap_or(&self.file),
        }
    }

    pub fn has_cap(&self) -> bool {
        self.max_calls.is_some() || self.max_cost.is_some()
    }

    pub fn can_escalate(&self) -> bool {
        self.escalation.is_some()
    }

    pub fn can_batch(&self) -> bool {
        self.provider == Provider::Anthropic
    }

    /// The endpoint or the program, safe to show.
    pub fn address(&self) -> String {
        self.endpoint
            .as_ref()
            .map_or_else(|| self.program.first().cloned().unwrap_or_default(), Endpoint::address)
    }

    pub fn key_route(&self) -> Option<String> {
        self.endpoint.as_ref()?.key_route()
    }

    /// Whether requests go to a server on this machine. Nothing is connected to or looked up.
    pub fn is_loopback(&self) -> bool {
        self.endpoint.as_ref().is_some_and(Endpoint::is_loopback)
    }

    /// How much of a file one pass may hold.
    pub fn input_limit_chars(&self) -> usize {
        let fitting = |context: u32| context.saturating_sub(RESERVED_TOKENS) as usize * 5 / 2;
        self.context_tokens.map_or(MAX_INPUT_CHARS, fitting).min(MAX_INPUT_CHARS)
    }

    /// In dollars, for any number of short calls and with no credit for caching. `None` is unpriced.
    pub fn estimate_cost(&self, pass: Pass, input_tokens: u64, output_tokens: u64) -> Option<f64> {
        let usage = Usage { input: input_tokens, output: output_tokens, ..Usage::default() };
        Some(self.prices.of(&self.tier(pass).model)?.standard_cost(&usage))
    }

    pub fn unpriced_model(&self) -> Option<&str> {
        let models =
            [Pass::File, Pass::Directory, Pass::Escalation].map(|pass| self.tier(pass).model.as_str());
        models.into_iter().find(|model| self.prices.of(model).is_none())
    }
}

fn check_ranges(flags: &Flags) -> Result<()> {
    const DAY: f64 = 86_400.0;
    let is_blank = |model: &Option<String>| model.as_ref().is_some_and(|model| model.trim().is_empty());
    let problem = if flags.jobs.is_some_and(|jobs| !(1..=MAX_JOBS).contains(&jobs)) {
        format!("--jobs must be from 1 to {MAX_JOBS}")
    } else if flags.max_cost.is_some_and(|cost| !cost.is_finite() || cost < 0.0) {
        "--max-cost must be an amount of dollars, such as 2.50".to_owned()
    } else if flags.call_timeout.is_some_and(|seconds| !(0.001..=DAY).contains(&seconds)) {
        format!("--call-timeout must be above 0 and at most {DAY} seconds")
    } else if flags.context_tokens.is_some_and(|tokens| tokens < SMALLEST_CONTEXT) {
        format!("--context-tokens must be at least {SMALLEST_CONTEXT}")
    } else if [&flags.model, &flags.directory_model, &flags.escalation_model].into_iter().any(is_blank) {
        "a model's name is empty; name one".to_owned()
    } else {
        return Ok(());
    };
    Err(Error::input(problem))
}

fn file_model(provider: Provider, flags: &Flags, program: &[String]) -> Result<String> {
    let program_name = program.first().and_then(|program| Path::new(program).file_name());
    match (&flags.model, provider, program_name) {
        (Some(model), ..) => Ok(model.trim().to_owned()),
        (None, Provider::Claude, _) => Ok("haiku".to_owned()),
        (None, _, Some(name)) => Ok(name.to_string_lossy().into_owned()),
        _ => Err(Error::input(format!("the {provider} provider needs a model; name one with --model"))),
    }
}

/// The program runs in an empty folder. Only a path typed on the command line is taken from the current
/// one, since otherwise each cloned repository could supply the script that the config names.
fn program(provider: Provider, command: Option<&str>, typed: bool) -> Result<Vec<String>> {
    let command = match provider {
        Provider::Claude => command.unwrap_or("claude"),
        Provider::Command => command.unwrap_or_default(),
        _ => return Ok(Vec::new()),
    };
    let words = System::HERE
        .words(command)
        .map_err(|_| Error::input("--provider-command has an unclosed quote; close it"))?;
    if words.is_empty() {
        return Err(Error::input("the command provider needs a program; name one with --provider-command"));
    }
    let locate = |word: String| {
        let is_relative = typed && word.contains(['/', '.']) && Path::new(&word).is_file();
        let path = if is_relative { std::path::absolute(&word).ok() } else { folders::expand(&word).ok() };
        path.map_or(word, |path| path.to_string_lossy().into_owned())
    };
    Ok(words.into_iter().map(locate).collect())
}
