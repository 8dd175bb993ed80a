//! The models that this machine has a way to already. Finding them looks at the environment and at `PATH`,
//! and runs or contacts nothing.

use std::env;

use toml_edit::{Item, Table, value};

use super::endpoint::Endpoint;
use super::flags::Configured;
use super::{Flags, Provider, Settings};
use crate::base::config::{Config, ConfigFile};
use crate::base::system::is_installed;
use crate::base::{Result, folders};

/// A profile's name, the variable of its key, and where that key belongs.
#[rustfmt::skip]
const KEYS: [(&str, &str, Provider, Address); 7] = [
    ("anthropic", "ANTHROPIC_API_KEY", Provider::Anthropic, Address::UsualUnless("ANTHROPIC_BASE_URL")),
    ("openai", "OPENAI_API_KEY", Provider::Openai, Address::UsualUnless("OPENAI_BASE_URL")),
    ("google", "GEMINI_API_KEY", Provider::Openai, Address::At("https://generativelanguage.googleapis.com/v1beta/openai")),
    ("openrouter", "OPENROUTER_API_KEY", Provider::Openai, Address::At("https://openrouter.ai/api/v1")),
    ("groq", "GROQ_API_KEY", Provider::Openai, Address::At("https://api.groq.com/openai/v1")),
    ("mistral", "MISTRAL_API_KEY", Provider::Openai, Address::At("https://api.mistral.ai/v1")),
    ("deepseek", "DEEPSEEK_API_KEY", Provider::Openai, Address::At("https://api.deepseek.com/v1")),
];

/// Each program, and how to have it read a prompt on stdin if warlock has no provider for it.
const PROGRAMS: [(&str, Option<&str>); 3] = [
    ("claude", None),
    ("codex", Some("codex exec --skip-git-repo-check --ephemeral --sandbox read-only -")),
    ("gemini", Some("gemini")),
];

enum Address {
    /// The provider's own, unless this variable names another: then the key was issued for that one.
    UsualUnless(&'static str),
    At(&'static str),
}

/// A way to a model that is not in the config yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Offer {
    /// What showed that it is there, such as `OPENAI_API_KEY` or `the codex program`.
    pub evidence: String,
    /// `None` until one is picked, and for a program that picks its own.
    pub model: Option<String>,
    name: &'static str,
    provider: Provider,
    base_url: Option<String>,
    key_variable: Option<String>,
    command: Option<&'static str>,
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

impl Offer {
    fn new(name: &'static str, provider: Provider, evidence: String) -> Self {
        Self { evidence, model: None, name, provider, base_url: None, key_variable: None, command: None }
    }

    pub fn find_all() -> Vec<Self> {
        let mut offers = Vec::new();
        for (name, key, provider, address) in KEYS.iter().filter(|(_, key, ..)| variable(key).is_some()) {
            let base_url = match address {
                Address::UsualUnless(other) => variable(other),
                Address::At(url) => Some((*url).to_owned()),
            };
            let key_variable = base_url.as_ref().map(|_| (*key).to_owned());
            offers.push(Self { base_url, key_variable, ..Self::new(name, *provider, (*key).to_owned()) });
        }
        for (program, command) in PROGRAMS.into_iter().filter(|(program, _)| is_installed(program)) {
            let provider = if command.is_some() { Provider::Command } else { Provider::Claude };
            offers.push(Self { command, ..Self::new(program, provider, format!("the {program} program")) });
        }
        if is_installed("ollama") || variable("OLLAMA_HOST").is_some() {
            offers.push(Self::new("ollama", Provider::Ollama, "Ollama".to_owned()));
        }
        offers
    }

    /// Any server that speaks OpenAI's dialect. Fails for an address or a variable's name that cannot be one.
    pub fn of_server(address: &str, key_variable: &str) -> Result<Self> {
        // With no variable named, the provider's default would send OpenAI's key to this server.
        let key_variable = Some(key_variable.to_owned());
        let base_url = Some(address.to_owned());
        let offer = Self { base_url, key_variable, ..Self::new("server", Provider::Openai, String::new()) };
        let endpoint = Endpoint::resolve(offer.provider, &offer.flags())?;
        endpoint.as_ref().map(Endpoint::key).transpose()?;
        Ok(Self { evidence: endpoint.map(|endpoint| endpoint.address()).unwrap_or_default(), ..offer })
    }

    fn flags(&self) -> Flags {
        Flags {
            provider: Some(self.provider),
            model: self.model.clone(),
            base_url: self.base_url.clone(),
            key_variable: self.key_variable.clone(),
            provider_command: self.command.map(str::to_owned),
            ..Flags::default()
        }
    }

    /// Whether a model has to be picked. Such a program as `codex` uses the one that it is set up with.
    pub fn has_models(&self) -> bool {
        self.provider != Provider::Command
    }

    /// Where code would be sent, safe to show.
    pub fn destination(&self) -> String {
        match Endpoint::resolve(self.provider, &self.flags()) {
            Ok(Some(endpoint)) => endpoint.address(),
            Ok(None) => self.command.unwrap_or(self.name).to_owned(),
            Err(cause) => cause.to_string(),
        }
    }

    /// As its profile would give them. Before a model is picked, they serve only to list the models.
    pub fn settings(&self, config: &Config) -> Result<Settings> {
        let model = self.model.clone().or_else(|| self.has_models().then(|| "unpicked".to_owned()));
        Settings::of_flags(self.provider, &Flags { model, ..self.flags() }, false, config)
    }

    /// Each key of its profile, with its value.
    fn keys(&self) -> Vec<(&'static str, String)> {
        let Flags { model, base_url, key_variable, provider_command, .. } = self.flags();
        let keys = [
            ("provider", Some(self.provider.to_string())),
            ("model", model),
            ("base_url", base_url),
            ("key_variable", key_variable),
            ("provider_command", provider_command),
        ];
        keys.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
    }

    /// The flags that choose it for one command. An address from the environment is shown without its query.
    pub fn command_line(&self) -> String {
        let mut flags = Vec::new();
        for (key, value) in self.keys() {
            let value = if key == "base_url" { self.destination() } else { value };
            flags.push(format!("--{} {}", key.replace('_', "-"), shell_words::quote(&value)));
        }
        if self.has_models() && self.provider != Provider::Claude {
            flags.push("--model NAME".to_owned());
        }
        flags.join(" ")
    }

    /// Whether saving it also makes it the default. A describer that is spelled out under `[model]` stays that.
    pub fn would_be_default(config: &Config) -> bool {
        Configured::read(config).is_ok_and(|configured| !configured.spells_out_a_describer())
    }

    /// Adds it to the config as a profile, whose name is returned, and changes no profile that is there.
    pub fn save(&self) -> Result<String> {
        let mut file = ConfigFile::open()?;
        let config = file.config()?;
        let keys = self.keys();
        let misshapen =
            || config.fault("`model` and `model.profiles` must be sections, to add a profile to them");
        let model = section(file.document.as_table_mut(), "model").ok_or_else(misshapen)?;
        let profiles = section(model, "profiles").ok_or_else(misshapen)?;
        let is_same = |profile: &Item| {
            let has = |(key, value): &(&str, String)| profile.get(key).and_then(Item::as_str) == Some(value);
            profile.as_table_like().is_some_and(|table| table.len() == keys.len()) && keys.iter().all(has)
        };
        let mut names =
            [self.name.to_owned()].into_iter().chain((2..).map(|number| format!("{}-{number}", self.name)));
        let name = names.find(|name| profiles.get(name).is_none_or(is_same)).unwrap_or_default();
        profiles.entry(&name).or_insert_with(|| Item::Table(keys.iter().cloned().collect()));
        if Self::would_be_default(&config) {
            model.set_implicit(false);
            let remarks = model.get("profile").and_then(Item::as_value).map(|old| old.decor().clone());
            model["profile"] = value(&name);
            if let Some((chosen, remarks)) = model["profile"].as_value_mut().zip(remarks) {
                *chosen.decor_mut() = remarks;
            }
        }
        file.save().map(|()| name)
    }
}

/// The table of that name, which is added if there is none. `None` if it is written inline.
fn section<'a>(outer: &'a mut Table, name: &str) -> Option<&'a mut Table> {
    let mut empty = Table::new();
    empty.set_implicit(true);
    outer.entry(name).or_insert(Item::Table(empty)).as_table_mut()
}

/// A few short lines for someone who has no model set up.
pub fn setup_help(config: &Config) -> String {
    format!(
        "To use a model, run `warlock`, press p and choose one; or put this in {}:\n  [model]\n  \
         provider = \"ollama\"  # or anthropic, openai, claude, command\n  model = \"qwen3:4b\"\n\
         Then `warlock doctor` tests it.",
        folders::shown(config.path())
    )
}
