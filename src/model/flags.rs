//! One definition of each setting feeds its flag, its `WARLOCK_*` variable and its key in the config.

use std::collections::BTreeMap;
use std::fmt;

use clap::{Args, FromArgMatches, ValueEnum};
use serde::{Deserialize, Serialize};

use crate::base::config::Config;
use crate::base::{Error, Result, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Provider {
    /// No model and no network
    Builtin,
    /// Any OpenAI-compatible endpoint
    Openai,
    /// Ollama's own API
    Ollama,
    /// The Anthropic Messages API
    Anthropic,
    /// The `claude` program, on your subscription
    Claude,
    /// The program in --provider-command, which reads a prompt on stdin
    Command,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Effort {
    None,
    Low,
    Medium,
    High,
}

fn write_name(value: &impl ValueEnum, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    value.to_possible_value().map_or(Ok(()), |value| f.pad(value.get_name()))
}

impl fmt::Display for Provider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_name(self, f)
    }
}

impl fmt::Display for Effort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_name(self, f)
    }
}

// A doc comment here would replace the help of each command that flattens this.
#[derive(Args, Clone, Debug, Default, Deserialize)]
#[command(
    next_help_heading = "Model (each is also a WARLOCK_* variable and a key under [model] in the config)"
)]
#[group(skip)]
#[serde(deny_unknown_fields)]
pub struct Flags {
    /// Who answers [default: builtin]
    #[arg(long, ignore_case = true)]
    pub provider: Option<Provider>,
    /// Take the settings under [model.profiles.NAME] in the config
    #[arg(long, value_name = "NAME")]
    pub profile: Option<String>,
    /// The model for file passes, and for all others unless they name their own
    #[arg(long)]
    pub model: Option<String>,
    /// How hard that model thinks
    #[arg(long, ignore_case = true)]
    pub effort: Option<Effort>,
    /// The model for directory passes
    #[arg(long, value_name = "MODEL")]
    pub directory_model: Option<String>,
    /// How hard the model for directory passes thinks
    #[arg(long, value_name = "EFFORT", ignore_case = true)]
    pub directory_effort: Option<Effort>,
    /// A stronger model, for a line that keeps failing its checks
    #[arg(long, value_name = "MODEL")]
    pub escalation_model: Option<String>,
    /// How hard the stronger model thinks
    #[arg(long, value_name = "EFFORT", ignore_case = true)]
    pub escalation_effort: Option<Effort>,
    /// The provider's address, such as http://127.0.0.1:8080/v1
    #[arg(long, value_name = "URL")]
    pub base_url: Option<String>,
    /// The environment variable that holds the key, or "" for none [default: OPENAI_API_KEY or ANTHROPIC_API_KEY]
    #[arg(long, value_name = "NAME")]
    pub key_variable: Option<String>,
    /// The program and arguments for --provider command, or where `claude` is
    #[arg(long, value_name = "COMMAND")]
    pub provider_command: Option<String>,
    /// Calls in flight at once [default: 8; 4 for a program, 2 for Ollama]
    #[arg(long, value_name = "N")]
    pub jobs: Option<usize>,
    /// Stop before sending more requests than this, retries included
    #[arg(long, value_name = "N")]
    pub max_calls: Option<u64>,
    /// Stop before a call that could take the run's cost past this
    #[arg(long, value_name = "USD")]
    pub max_cost: Option<f64>,
    /// Give up on a request after this long [default: 120; 600 on this machine]
    #[arg(long, value_name = "SECONDS")]
    pub call_timeout: Option<f64>,
    /// How often to try a failed request again [default: 4]
    #[arg(long, value_name = "N")]
    pub retries: Option<u32>,
    /// The model's context window; files are shortened to fit [default: 8192 for Ollama]
    #[arg(long, value_name = "N")]
    pub context_tokens: Option<u32>,
}

impl Flags {
    /// Fills the gaps from a weaker source. What that source set up for another provider is left behind,
    /// so that its key never goes to this one; its caps hold whoever answers.
    fn over(self, weaker: Self) -> Self {
        let other_provider = self.provider.zip(weaker.provider).is_some_and(|(ours, theirs)| ours != theirs);
        let weaker = if other_provider { weaker.caps() } else { weaker };
        Self {
            provider: self.provider.or(weaker.provider),
            profile: self.profile.or(weaker.profile),
            model: self.model.or(weaker.model),
            effort: self.effort.or(weaker.effort),
            directory_model: self.directory_model.or(weaker.directory_model),
            directory_effort: self.directory_effort.or(weaker.directory_effort),
            escalation_model: self.escalation_model.or(weaker.escalation_model),
            escalation_effort: self.escalation_effort.or(weaker.escalation_effort),
            base_url: self.base_url.or(weaker.base_url),
            key_variable: self.key_variable.or(weaker.key_variable),
            provider_command: self.provider_command.or(weaker.provider_command),
            jobs: self.jobs.or(weaker.jobs),
            max_calls: self.max_calls.or(weaker.max_calls),
            max_cost: self.max_cost.or(weaker.max_cost),
            call_timeout: self.call_timeout.or(weaker.call_timeout),
            retries: self.retries.or(weaker.retries),
            context_tokens: self.context_tokens.or(weaker.context_tokens),
        }
    }

    pub(super) fn caps(&self) -> Self {
        Self { max_calls: self.max_calls, max_cost: self.max_cost, ..Self::default() }
    }

    /// What says how much a run may do, and nothing about who answers.
    fn limits(&self) -> Self {
        Self { jobs: self.jobs, call_timeout: self.call_timeout, retries: self.retries, ..self.caps() }
    }

    /// The settings that are given, and that `provider` never reads.
    pub(super) fn unread_by(&self, provider: Provider) -> Vec<&'static str> {
        let is_model = provider != Provider::Builtin;
        let is_program = matches!(provider, Provider::Claude | Provider::Command);
        let settings = [
            ("model", self.model.is_some(), is_model),
            ("effort", self.effort.is_some(), is_model),
            ("directory_model", self.directory_model.is_some(), is_model),
            ("directory_effort", self.directory_effort.is_some(), is_model),
            ("escalation_model", self.escalation_model.is_some(), is_model),
            ("escalation_effort", self.escalation_effort.is_some(), is_model),
            ("context_tokens", self.context_tokens.is_some(), is_model),
            ("base_url", self.base_url.is_some(), is_model && !is_program),
            ("key_variable", self.key_variable.is_some(), is_model && !is_program),
            ("provider_command", self.provider_command.is_some(), is_program),
        ];
        settings
            .into_iter()
            .filter(|(_, is_given, is_read)| *is_given && !is_read)
            .map(|(name, ..)| name)
            .collect()
    }

    /// These flags over the environment over the config. A profile stands just below whatever named it,
    /// and is complete: only caps reach it from further down. The environment's limits beat any profile.
    pub(super) fn merged(&self, config: &Config) -> Result<Self> {
        let Configured { default, profiles } = Configured::read(config)?;
        let environment = Self::from_environment()?;
        let typed =
            if self.profile.is_some() { self.clone().over(environment.limits()) } else { self.clone() };
        let mut merged = Self::default();
        for source in [typed, environment, default] {
            if merged.profile.is_some() {
                merged = merged.over(source.caps());
                continue;
            }
            merged = merged.over(source);
            if let Some(name) = &merged.profile {
                let names: Vec<&String> = profiles.keys().collect();
                let known = if names.is_empty() { "none".to_owned() } else { text::list(&names) };
                let missing =
                    || config.fault(&format!("there is no [model.profiles.{name}]; it has {known}"));
                let profile = profiles.get(name).cloned().ok_or_else(missing)?;
                merged = merged.over(profile);
            }
        }
        Ok(merged)
    }

    fn parser() -> clap::Command {
        Self::augment_args(clap::Command::new("environment").no_binary_name(true))
    }

    /// Each setting's flag, and the name of its variable.
    pub fn variables() -> Vec<(String, String)> {
        let named =
            |flag: &str| (flag.to_owned(), format!("WARLOCK_{}", flag.to_uppercase().replace('-', "_")));
        Self::parser().get_arguments().filter_map(clap::Arg::get_long).map(named).collect()
    }

    fn from_environment() -> Result<Self> {
        let mut flags = Self::default();
        for (flag, name) in Self::variables() {
            let value = std::env::var_os(&name).unwrap_or_default();
            let value = value.to_string_lossy();
            if value.trim().is_empty() {
                continue;
            }
            let matches = Self::parser().try_get_matches_from([format!("--{flag}={}", value.trim())]);
            let refusal =
                |_| Error::input(format!("{name} is `{value}`, which --{flag} does not take; see --help"));
            flags =
                flags.over(matches.and_then(|matches| Self::from_arg_matches(&matches)).map_err(refusal)?);
        }
        Ok(flags)
    }
}

/// `[model]`, and the `[model.profiles.NAME]` below it.
pub(super) struct Configured {
    default: Flags,
    pub profiles: BTreeMap<String, Flags>,
}

impl Configured {
    /// Whether `[model]` itself says who answers, and does not just set limits or name a profile.
    pub fn spells_out_a_describer(&self) -> bool {
        let provider = self.default.provider;
        provider.is_some() || !self.default.unread_by(Provider::Builtin).is_empty()
    }

    pub fn read(config: &Config) -> Result<Self> {
        let mut table: toml::Table = config.section("model")?;
        let fault = |section, cause| config.fault(&format!("in [{section}]: {cause}"));
        let profiles = table.remove("profiles").map(toml::Value::try_into).transpose();
        Ok(Self {
            profiles: profiles.map_err(|cause| fault("model.profiles", cause))?.unwrap_or_default(),
            default: toml::Value::Table(table).try_into().map_err(|cause| fault("model", cause))?,
        })
    }
}
