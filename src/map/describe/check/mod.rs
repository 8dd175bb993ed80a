//! The gate between a describer and a page. It proves a line's names, not its meaning.

mod names;
mod tidy;

use std::fmt;
use std::sync::LazyLock;

pub use names::{holds_name, names_in};

use super::{Listing, PROSE_LIMIT};
use crate::base::{RepoPath, secrets, text, words};

use crate::source::outline::Outline;

/// A shorter word stands inside many others by chance.
const SHORTEST_INNER_WORD: usize = 5;
const PLAIN_WORDS: &str = "application artifacts binary build command compiler configures crate dependencies empty entry \
    excludes executable exports formatter generated git ignores imports launches library licence license line linter \
    marks modules options output package point program project public re root rules runs script settings starts \
    submodules version";

/// Prose that has passed the checks. Only this can be written on a page.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checked(String);

impl Checked {
    /// For prose with nothing left to check: it states only what was measured, such as a file's kind, or
    /// it comes from a page under a valid receipt.
    pub fn trusted(prose: &str) -> Self {
        Self(tidy::within_limit(prose))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    Empty,
    TooLong(usize),
    UnknownName(String),
    NotDeclared(String),
    Unrelated,
    Credential,
    NotASentence,
    Parroted,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => write!(f, "it is empty"),
            Self::TooLong(length) => write!(f, "it has {length} characters and the limit is {PROSE_LIMIT}"),
            Self::UnknownName(name) => write!(f, "`{}` is not in the input", text::clip(name, 60)),
            Self::NotDeclared(name) => {
                write!(f, "`{}` is used here but not defined here", text::clip(name, 60))
            }
            Self::Unrelated => write!(f, "it shares no word with the input"),
            Self::NotASentence => write!(f, "it is not a sentence"),
            Self::Parroted => write!(f, "it repeats the instructions"),
            Self::Credential => write!(f, "it holds something shaped like a credential"),
        }
    }
}

/// What a pass read, against which its line is checked.
pub struct Checker<'a> {
    path: String,
    text: String,
    /// `None` in a directory pass, which cannot tell a declaration from a use.
    declared: Option<Vec<&'a str>>,
}

impl<'a> Checker<'a> {
    pub fn of_source(path: &RepoPath, text: &str, outline: &'a Outline) -> Self {
        let declared = outline.symbols.iter().map(|symbol| symbol.name.as_str());
        Self::of_file(path, outline.code(text), declared.collect())
    }

    /// `code` is free of comments.
    pub fn of_file(path: &RepoPath, code: String, declared: Vec<&'a str>) -> Self {
        Self { path: tidy::flatten(path.as_str()), text: code, declared: Some(declared) }
    }

    pub fn of_directory(listing: &Listing) -> Self {
        let mut text = String::new();
        for entry in listing.files.iter().chain(&listing.directories) {
            for part in [&tidy::flatten(&entry.name), &entry.prose].into_iter().chain(&entry.names) {
                text.extend([part, "\n"]);
            }
        }
        Self { path: tidy::flatten(listing.path.as_str()), text, declared: None }
    }

    /// Every check, for a line that a model has just written.
    pub fn check(&self, draft: &str) -> Result<Checked, Vec<Fault>> {
        let prose = tidy::tidy(draft);
        let mut faults = self.name_faults(&prose);
        match prose.chars().count() {
            0 => faults.push(Fault::Empty),
            length if length > PROSE_LIMIT => faults.push(Fault::TooLong(length)),
            _ if prose.is_ascii() && !prose.contains(' ') => faults.push(Fault::NotASentence),
            _ if !self.shares_a_word_with(&prose) => faults.push(Fault::Unrelated),
            _ => {}
        }
        if secrets::mask(&prose).contains(secrets::MASK) {
            faults.push(Fault::Credential);
        }
        if faults.is_empty() { Ok(Checked(prose)) } else { Err(faults) }
    }

    /// The names alone, for a line whose subject is not in doubt: a built-in one, or one that passed
    /// before its file moved or its neighbours changed.
    pub fn check_names(&self, draft: &str) -> Result<Checked, Vec<Fault>> {
        let prose = tidy::within_limit(draft);
        let faults = self.name_faults(&prose);
        if faults.is_empty() { Ok(Checked(prose)) } else { Err(faults) }
    }

    fn name_faults(&self, prose: &str) -> Vec<Fault> {
        let mut faults = Vec::new();
        for mention in names::mentions(prose) {
            let name = mention.name;
            let fault = if !self.holds(&mention) {
                Fault::UnknownName(name.to_owned())
            } else if mention.said_to_be_defined && !self.declares(&mention) {
                Fault::NotDeclared(name.to_owned())
            } else {
                continue;
            };
            if !faults.contains(&fault) {
                faults.push(fault);
            }
        }
        faults
    }

    fn holds(&self, mention: &names::NameInProse<'_>) -> bool {
        mention.stands_in(&self.text) || mention.stands_in(self.path.as_str()) || self.is_declaration(mention)
    }

    fn declares(&self, mention: &names::NameInProse<'_>) -> bool {
        self.declared.is_none() || !mention.is_identifier() || self.is_declaration(mention)
    }

    fn is_declaration(&self, mention: &names::NameInProse<'_>) -> bool {
        let Some(declared) = &self.declared else { return false };
        let own_name = mention.last_part();
        let owner_is_known =
            mention.parts().all(|part| declared.contains(&part) || holds_name(&self.text, part));
        declared.iter().any(|name| mention.is_spelled(name, mention.name) || mention.is_a_word_of(name))
            || (owner_is_known || own_name == mention.name)
                && declared.iter().any(|name| mention.is_spelled(name, own_name))
    }

    fn shares_a_word_with(&self, prose: &str) -> bool {
        let said: Vec<String> = words::content_stems(prose).collect();
        // As "limiter" is in `ratelimiter`.
        let is_inside = |stem: &str| {
            said.iter().any(|word| word.len() >= SHORTEST_INNER_WORD && stem.contains(word.as_str()))
        };
        let mut read = words::content_stems(self.path.as_str()).chain(words::content_stems(&self.text));
        is_plain(&said) || read.any(|stem| said.contains(&stem) || is_inside(&stem))
    }
}

/// Whether a line is mostly made of the words for what kind of file it is, which no file has to contain.
fn is_plain(stems: &[String]) -> bool {
    static PLAIN: LazyLock<Vec<String>> = LazyLock::new(|| words::content_stems(PLAIN_WORDS).collect());
    let plain = stems.iter().filter(|stem| PLAIN.contains(stem)).count();
    plain >= 2 && 2 * plain >= stems.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    const CODE: &str = "use tokio::sync::Mutex;\nstruct Lease;\nimpl Lease { fn renew_all() { \
                        websocket.send(\"/api/leases\", \"--max-age\", MAX_AGE); } }";

    fn faults(prose: &str) -> Vec<Fault> {
        let path = RepoPath::from_stored("store/lease_book.rs");
        Checker::of_file(&path, CODE.to_owned(), vec!["Lease", "renew_all"])
            .check(prose)
            .err()
            .unwrap_or_default()
    }

    #[test]
    fn good_english_and_real_names_pass() {
        for prose in [
            "Renews leases over HTTP APIs and a WebSocket, e.g. for JSON (see URLs).",
            "Defines `Lease` and renew_all(), which takes a `Mutex`.",
            "Defines `Lease::renew_all`; reads `MAX_AGE`, `--max-age` and `/api/leases`.",
            "The leases of `lease_book.rs`, behind tokio::sync::Mutex.",
            "Defines how long a lease may exceed `MAX_AGE`.",
            "Renews the lease(s) of TypeScript and GitHub clients.",
            "Defines RenewAll, which keeps to a MaxAge.",
            "Writes to sockets.",
            "Starts the program.",
        ] {
            assert_eq!(faults(prose), [], "{prose}");
        }
    }

    #[test]
    fn an_invented_or_partial_name_fails() {
        for name in
            ["`Lea`", "renew_one", "LeaseBroker", "Lease::expire", "expire()", "`Lease.x`", "`/api/lea`"]
        {
            assert!(
                matches!(faults(&format!("Renews leases with {name}."))[..], [Fault::UnknownName(_)]),
                "{name}"
            );
        }
    }

    #[test]
    fn a_name_that_is_only_used_is_not_defined() {
        for prose in
            ["Defines `Lease` and `Mutex`.", "Declares the `Mutex` type.", "`Mutex` is defined here."]
        {
            assert_eq!(faults(prose), [Fault::NotDeclared("Mutex".to_owned())], "{prose}");
        }
    }

    #[test]
    fn a_line_about_something_else_fails() {
        assert_eq!(faults("A bounded cache with eviction."), [Fault::Unrelated]);
        assert_eq!(faults(" \n"), [Fault::Empty]);
    }
}
