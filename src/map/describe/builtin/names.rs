//! The declared names that a file's line lists, and the one that leads them.

use foldhash::HashMap;

use super::spelling::kinship;
use super::{known, tested};
use crate::base::{RepoPath, words};
use crate::map::describe::ListedNames;
use crate::source::outline::part::{self, Part};
use crate::source::outline::{Feature, Kind, LISTED_NAMES, Outline, Role, Symbol};

/// Fields, variants and private constants are listed only to bring a line up to this many names.
const FILLED_TO: usize = 6;
/// For keys, selectors and targets, and for what tests and examples declare for their own use.
const FEW_NAMES: usize = 6;
/// A page with more files than can each have a full list shares this many names among them.
const NAMES_PER_PAGE: usize = 1600;
const FEWEST_PER_LINE: usize = 3;
/// A type whose name ends like this serves another.
const SERVANTS: [&str; 9] =
    ["Builder", "Config", "Error", "Exception", "Init", "Options", "Params", "Props", "Result"];

impl<'a> ListedNames<'a> {
    pub fn of(path: &RepoPath, outline: &'a Outline) -> Self {
        let is_program = known::is_program(path, outline);
        let has_targets = outline.language.is_some_and(|language| language.role == Role::Build);
        // Its line says what it tests or configures, and its cases or keys would add nothing to that.
        if is_program && tested::is_suite(path, outline) || known::is_routine(path) && !has_targets {
            return Self::default();
        }
        let ranked = outline.ranked_names();
        let (declared, mut names) = (ranked.names.len(), ranked.names);
        let is_for_own_use = matches!(Part::of_script(path), Part::Test | Part::Example);
        let is_script = outline.language.is_some_and(|language| language.has(Feature::Scripting));
        let functions = outline.symbols.iter().filter(|symbol| symbol.kind.is_callable()).count();
        // A script's variables are all public, and none is meant for others.
        let major = if is_script { ranked.major.min(functions) } else { ranked.major };
        let most = if is_program && !is_for_own_use { LISTED_NAMES } else { FEW_NAMES };
        let candidates = if ranked.outside_tests == 0 { declared } else { ranked.outside_tests };
        let count = major.max(FILLED_TO).min(candidates).min(most);
        let lead = lead(path, outline).and_then(|lead| names.iter().position(|name| *name == lead.name));
        if let Some(at) = lead {
            names[..=at].rotate_right(1);
        }
        names.truncate(count);
        Self { names, declared }
    }

    pub fn at_most(mut self, most: usize) -> Self {
        self.names.truncate(most);
        self
    }
}

/// How many names a line may list in a directory of so many files.
pub fn names_per_line(files: usize) -> usize {
    (NAMES_PER_PAGE / files.max(1)).clamp(FEWEST_PER_LINE, LISTED_NAMES)
}

pub(super) fn is_servant(name: &str) -> bool {
    words::split(name).skip(1).last().is_some_and(|last| SERVANTS.contains(&last))
}

/// The declarations that a file can be about, in the order of the source, each with its weight. Members
/// are counted and lines are not, so that an edit to a body never reorders a page.
pub(super) fn subjects<'a>(path: &RepoPath, outline: &'a Outline) -> Vec<(&'a Symbol, u32)> {
    let symbols = || outline.symbols.iter().filter(|symbol| !symbol.test && !symbol.local);
    let mut members: HashMap<&str, u32> = HashMap::default();
    for (parent, kind) in symbols().filter_map(|symbol| Some((symbol.parent.as_deref()?, symbol.kind))) {
        *members.entry(parent).or_default() += if kind.is_callable() { 4 } else { 1 };
    }
    let is_function = |symbol: &Symbol| matches!(symbol.kind, Kind::Function | Kind::Macro);
    let public_functions = symbols().filter(|symbol| is_function(symbol) && symbol.public).count() as u32;
    let subject = part::subject(path);
    let weigh = |symbol: &Symbol| {
        let own_members = members.get(symbol.name.as_str()).copied().unwrap_or(0);
        let has_bodies = symbol.kind == Kind::Module && own_members > 0;
        let size = match symbol.kind {
            _ if is_function(symbol) && symbol.public => 3 * public_functions,
            _ if is_function(symbol) => 1,
            kind if kind.is_type() && is_servant(&symbol.name) => 1 + own_members / 4,
            kind if kind.is_type() => 2 + own_members,
            _ if has_bodies && kinship(&symbol.name, subject) == 2 => 1,
            _ => return None,
        };
        let kin = [1, 2, 16][kinship(&symbol.name, subject) as usize];
        Some(size * kin * if symbol.public { 4 } else { 1 })
    };
    symbols()
        .filter(|symbol| symbol.is_telling())
        .filter_map(|symbol| Some((symbol, weigh(symbol)?)))
        .collect()
}

fn lead<'a>(path: &RepoPath, outline: &'a Outline) -> Option<&'a Symbol> {
    subjects(path, outline).into_iter().rev().max_by_key(|(_, weight)| *weight).map(|(symbol, _)| symbol)
}
