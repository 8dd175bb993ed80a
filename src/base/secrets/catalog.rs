//! The prefixes, names and file names in `assets/masking.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

pub static CATALOG: LazyLock<Catalog> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../assets/masking.toml")).expect("the catalog is a constant")
});

#[derive(Deserialize)]
pub struct Catalog {
    pub issuers: Issuers,
    pub names: Names,
    pub values: Values,
    pub commands: BTreeMap<String, Vec<String>>,
    pub readers: BTreeMap<String, Input>,
    pub calls: Calls,
    pub unopened: Unopened,
    pub withheld: Withheld,
    pub syntax: Syntaxes,
}

#[derive(Deserialize)]
pub struct Issuers {
    pub prefixes: List,
    pub webhooks: List,
}

#[derive(Deserialize)]
pub struct Names {
    pub stems: List,
    pub passwords: List,
    pub tokens: List,
    pub owners: List,
    pub actions: List,
    pub variants: List,
    pub harmless: List,
}

#[derive(Deserialize)]
pub struct Values {
    pub keywords: List,
    pub types: List,
    pub schemes: List,
}

#[derive(Deserialize)]
pub struct Calls {
    pub sure: BTreeMap<String, usize>,
    pub vague: BTreeMap<String, usize>,
}

/// What a command reads from a pipe.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Input {
    Password,
    /// `user:password`
    Login,
}

#[derive(Deserialize)]
pub struct Unopened {
    pub names: List,
    pub extensions: List,
    pub stems: List,
    pub data_extensions: List,
    pub backup_endings: List,
    pub template_extensions: List,
}

#[derive(Deserialize)]
pub struct Withheld {
    pub starts: List,
    pub endings: List,
    pub last_words: List,
    pub folders: List,
    pub exceptions: List,
}

#[derive(Deserialize)]
pub struct Syntaxes {
    pub code: List,
    pub settings: List,
    pub shell: List,
    pub tables: List,
    pub labels: List,
    pub languages: List,
}

#[derive(Deserialize)]
#[serde(from = "String")]
pub struct List(Vec<String>);

impl From<String> for List {
    fn from(words: String) -> Self {
        Self(words.split_whitespace().map(str::to_owned).collect())
    }
}

impl List {
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    /// Whatever the case of `word`.
    pub fn has(&self, word: &str) -> bool {
        self.iter().any(|listed| listed.eq_ignore_ascii_case(word))
    }

    /// `text` without the first of these words that ends it.
    pub fn strip_from<'a>(&self, text: &'a str) -> Option<&'a str> {
        self.iter().find_map(|ending| text.strip_suffix(ending))
    }

    pub fn ends(&self, text: &str) -> bool {
        self.strip_from(text).is_some()
    }
}
