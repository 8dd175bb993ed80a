//! A named thing in a file, and which names tell a reader most.

use std::fmt;

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use crate::base::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Class,
    Struct,
    Enum,
    Interface,
    Trait,
    Type,
    Module,
    Function,
    Method,
    Macro,
    Constant,
    Variable,
    Field,
    Variant,
    /// A test that a framework knows by its title, which may be a sentence.
    Test,
    Heading,
    Key,
}

impl Kind {
    const NAMES: [(Self, &str); 17] = [
        (Self::Class, "class"),
        (Self::Struct, "struct"),
        (Self::Enum, "enum"),
        (Self::Interface, "interface"),
        (Self::Trait, "trait"),
        (Self::Type, "type"),
        (Self::Module, "module"),
        (Self::Function, "function"),
        (Self::Method, "method"),
        (Self::Macro, "macro"),
        (Self::Constant, "constant"),
        (Self::Variable, "variable"),
        (Self::Field, "field"),
        (Self::Variant, "variant"),
        (Self::Test, "test"),
        (Self::Heading, "heading"),
        (Self::Key, "key"),
    ];

    pub fn as_str(self) -> &'static str {
        Self::NAMES.iter().find(|(kind, _)| *kind == self).map_or("", |(_, name)| name)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|(_, known)| *known == name).map(|(kind, _)| *kind)
    }

    pub fn is_type(self) -> bool {
        matches!(self, Self::Class | Self::Struct | Self::Enum | Self::Interface | Self::Trait | Self::Type)
    }

    pub fn is_callable(self) -> bool {
        matches!(self, Self::Function | Self::Method | Self::Macro)
    }

    /// What it is called as a member of `outer`.
    pub(super) fn inside(self, outer: Self) -> Self {
        match self {
            Self::Function if outer.is_type() => Self::Method,
            Self::Variable if outer.is_type() => Self::Field,
            kind => kind,
        }
    }

    pub fn is_value(self) -> bool {
        matches!(self, Self::Constant | Self::Variable | Self::Field | Self::Variant)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Symbol {
    pub name: String,
    pub kind: Kind,
    /// The first line, counted from 1, attributes and decorators included.
    pub start: usize,
    /// The last line, inclusive.
    pub end: usize,
    /// The line that holds the name.
    pub line: usize,
    /// The name of the type, module, function, section or table that it belongs to.
    pub parent: Option<String>,
    pub public: bool,
    /// A test, or something inside test-only code.
    pub test: bool,
    /// Declared inside a function's body.
    pub local: bool,
    /// Named by a word or an operator of the language, as Swift's `init` is.
    pub keyword: bool,
    /// No closing mark was read, and `end` comes from the indentation or from what follows.
    pub guessed_end: bool,
}

/// How many names a page lists for one file.
pub const LISTED_NAMES: usize = 16;

/// Names that so many types share that they say nothing about any one.
const COMMONPLACE: [&str; 34] = [
    "_",
    "M",
    "_M",
    "__construct",
    "__toString",
    "new",
    "fmt",
    "default",
    "from",
    "into",
    "drop",
    "clone",
    "eq",
    "cmp",
    "partial_cmp",
    "deref",
    "deref_mut",
    "as_ref",
    "as_mut",
    "constructor",
    "initialize",
    "to_s",
    "inspect",
    "toString",
    "ToString",
    "equals",
    "Equals",
    "hashCode",
    "GetHashCode",
    "serialVersionUID",
    "Meta",
    "logger",
    "tests",
    "operator",
];

/// The last rank of types, functions and public constants.
const LAST_MAJOR_RANK: u8 = 5;
const FIRST_TEST_RANK: u8 = 24;

pub struct RankedNames<'a> {
    /// The most telling first, without repeats.
    pub names: Vec<&'a str>,
    /// How many of the first are types, functions and public constants.
    pub major: usize,
    /// How many of the first are declared outside any test.
    pub outside_tests: usize,
}

const ACCESSORS: [&str; 8] = ["as", "has", "into", "is", "Is", "len", "to", "To"];

impl Symbol {
    /// Public, at the top level and on one line, until the caller says otherwise.
    pub fn new(name: &str, kind: Kind, line: usize) -> Self {
        Self {
            name: name.to_owned(),
            kind,
            start: line,
            end: line,
            line,
            parent: None,
            public: true,
            test: false,
            local: false,
            keyword: false,
            guessed_end: false,
        }
    }

    /// `Parent.name`, or the bare name.
    pub fn qualified(&self) -> String {
        self.parent.as_ref().map_or_else(|| self.name.clone(), |parent| format!("{parent}.{}", self.name))
    }

    /// Whether the name says anything about its file.
    pub fn is_telling(&self) -> bool {
        let name = self.name.as_str();
        let is_constructor = self.kind == Kind::Method && self.parent.as_deref() == Some(name);
        let is_special = self.keyword
            || name.starts_with("__") && name.ends_with("__")
            || name.starts_with('~')
            || name.strip_prefix("operator").is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
            || !name.contains(char::is_alphabetic);
        let is_inner = self.local && self.parent.is_some();
        !(is_constructor || is_special || is_inner || COMMONPLACE.contains(&name))
    }

    /// Lower is more telling.
    fn rank(&self, has_functions: bool) -> u8 {
        let nested = u8::from(self.parent.is_some());
        let (public, private) = match self.kind {
            Kind::Key => (8 * nested, 8 * nested),
            Kind::Type if self.parent.is_some() => (11, 11),
            kind if kind.is_type() => (0, 4),
            // A module without functions of its own is a namespace, which many files share.
            Kind::Module if has_functions => (0, 4),
            Kind::Module if self.end > self.start => (7, 7),
            Kind::Macro if !self.name.contains(char::is_lowercase) => (6, 6),
            Kind::Function | Kind::Macro => (1, 5),
            Kind::Method => (2, 5),
            Kind::Constant | Kind::Variable => (3, 6),
            Kind::Module => (3, 7),
            Kind::Variant => (8, 8),
            _ => (9, 10),
        };
        // Accessors and conversions are much the same from one type to the next.
        let is_accessor = || words::split(&self.name).next().is_some_and(|word| ACCESSORS.contains(&word));
        let public = if self.kind == Kind::Method && is_accessor() { 5 } else { public };
        (if self.public { public } else { private })
            + 12 * u8::from(self.local)
            + FIRST_TEST_RANK * u8::from(self.test)
    }
}

pub(super) fn hide_members_of_private_types(symbols: &mut [Symbol]) {
    let mut is_public: HashMap<String, bool> = HashMap::default();
    for symbol in symbols.iter().filter(|symbol| symbol.kind.is_type()) {
        *is_public.entry(symbol.name.clone()).or_default() |= symbol.public;
    }
    for symbol in symbols {
        symbol.public &= symbol.parent.as_ref().and_then(|parent| is_public.get(parent)) != Some(&false);
    }
}

/// Ties keep the order of the source, so that an edit to a body never reorders a page.
pub(super) fn most_telling_first(symbols: &[Symbol]) -> RankedNames<'_> {
    let is_name = |symbol: &&Symbol| {
        !matches!(symbol.kind, Kind::Heading | Kind::Test) && !symbol.name.contains(char::is_whitespace)
    };
    let mut listed: Vec<&Symbol> =
        symbols.iter().filter(is_name).filter(|symbol| symbol.is_telling()).collect();
    let functions = symbols.iter().filter(|symbol| symbol.kind.is_callable());
    let owners: HashSet<&str> = functions.filter_map(|symbol| symbol.parent.as_deref()).collect();
    let rank = |symbol: &Symbol| symbol.rank(owners.contains(symbol.name.as_str()));
    listed.sort_by_cached_key(|symbol| rank(symbol));
    let mut seen = HashSet::default();
    listed.retain(|symbol| seen.insert(symbol.name.as_str()));

    let mut names = Vec::with_capacity(listed.len());
    for peers in listed.chunk_by(|a, b| rank(a) == rank(b)) {
        let mut peers: Vec<&str> = peers.iter().map(|symbol| symbol.name.as_str()).collect();
        if (1..peers.len()).contains(&LISTED_NAMES.saturating_sub(names.len())) {
            move_most_varied(&mut peers, &mut names);
        }
        names.append(&mut peers);
    }
    let major = listed.partition_point(|symbol| rank(symbol) <= LAST_MAJOR_RANK);
    RankedNames {
        names,
        major,
        outside_tests: listed.partition_point(|symbol| rank(symbol) < FIRST_TEST_RANK),
    }
}

/// Where equals compete for the last places, those go to the names that bring new words: sixteen
/// names that all start with `get_cookie` say less about a file than sixteen different ones.
fn move_most_varied<'a>(peers: &mut Vec<&'a str>, names: &mut Vec<&'a str>) {
    const MOST_WEIGHED: usize = 200;
    let words_of = |name: &str| words::split(name).map(str::to_lowercase).collect::<Vec<_>>();
    let mut said: HashSet<String> = names.iter().flat_map(|name| words_of(name)).collect();
    let mut left: Vec<_> = peers.iter().take(MOST_WEIGHED).map(|name| (*name, words_of(name))).collect();
    let mut chosen = Vec::new();
    for _ in names.len()..LISTED_NAMES {
        let news = |at: &usize| {
            left[*at].1.iter().filter(|word| word.len() > 2 && !said.contains(*word)).count().min(2)
        };
        let Some(best) = (0..left.len()).rev().max_by_key(news) else { break };
        let (name, words) = left.remove(best);
        chosen.push(name);
        said.extend(words);
    }
    names.extend(peers.extract_if(.., |name| chosen.contains(name)));
}
