//! The line for a file of tests: the names that it puts to the test, or else the title of a case.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

use super::prose::{Prose, codes, distinct, quotation, some_of};
use super::spelling::folded;
use crate::base::RepoPath;
use crate::base::words::{self, is_identifier_char};
use crate::source::outline::part::{self, Part};
use crate::source::outline::{Kind, Outline, Symbol};

const TESTS_OF: &str = "tests of";
const MOST_NAMED: usize = 3;
/// More cases than this add time and nothing else.
const MOST_WEIGHED: usize = 200;
/// The most words that one name in a title is taken to have.
const LONGEST_RUN: usize = 5;
/// How often titles must repeat a name for it to be what the file tests. One word may be there by chance.
const COMPOUND_IN_ONE_OF: usize = 6;
const WORD_IN_ONE_OF: usize = 2;
/// Words of the test frameworks' own names.
const HARNESS: [&str; 11] =
    ["assert", "describe", "expect", "fake", "it", "mock", "pytest", "should", "spec", "test", "tests"];
/// Types that every test handles, and that a title may name by chance.
const BUILT_IN_TYPES: [&str; 16] = [
    "Array",
    "Box",
    "Err",
    "Error",
    "Exception",
    "List",
    "Map",
    "None",
    "Object",
    "Ok",
    "Option",
    "Promise",
    "Result",
    "Set",
    "String",
    "Vec",
];

/// Whether the file is there to hold test cases, as opposed to product code with tests inside, or their helpers.
pub fn is_suite(path: &RepoPath, outline: &Outline) -> bool {
    let has_only_tests = outline.symbols.iter().all(|symbol| symbol.test);
    let is_among_tests = Part::of_script(path) == Part::Test && path.name() != "conftest.py";
    (has_only_tests || is_among_tests) && cases(outline).next().is_some()
}

fn cases(outline: &Outline) -> impl Iterator<Item = &Symbol> {
    let is_named_so = |symbol: &Symbol| {
        let first = words::split(&symbol.name).next().unwrap_or_default();
        ["test", "benchmark", "fuzz"].iter().any(|word| word.eq_ignore_ascii_case(first))
    };
    outline.symbols.iter().filter(move |symbol| match symbol.kind {
        Kind::Test => true,
        Kind::Function | Kind::Method => !symbol.local && (symbol.test || is_named_so(symbol)),
        _ => false,
    })
}

pub fn describe(path: &RepoPath, code: &str, outline: &Outline, prose: &mut Prose) {
    let Tested { names, is_whole } = tested(path, code, outline);
    let listed = codes(names, MOST_NAMED);
    if !listed.is_empty()
        && prose.say(&format!("{TESTS_OF} {}", some_of(&listed, listed.len() + usize::from(!is_whole))))
    {
        return;
    }
    let subject = spoken(part::subject(path));
    let lead = if subject.is_empty() || !subject.is_ascii() {
        "tests".to_owned()
    } else {
        format!("{TESTS_OF} {subject}")
    };
    let title = |case: &Symbol| {
        let is_written_out = case.name.contains(' ') || !case.name.is_ascii();
        let title = if is_written_out { case.name.clone() } else { spoken(&case.name) };
        quotation(&title, 50).filter(|_| !folded(&subject).contains(&folded(&title)))
    };
    prose.say_with(&lead, ", such as", &distinct(cases(outline).filter_map(title), 1));
}

fn is_harness(word: &str) -> bool {
    HARNESS.iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// `test_lateReturn` gives `late return`.
fn spoken(name: &str) -> String {
    let is_marker = |word: &str| ["test", "tests"].iter().any(|marker| marker.eq_ignore_ascii_case(word));
    let mut spoken = String::new();
    for word in words::split(name).filter(|word| !is_marker(word)) {
        let joins = spoken.is_empty() || word.starts_with(char::is_numeric);
        spoken.extend([if joins { "" } else { " " }, &word.to_lowercase()]);
    }
    spoken
}

/// Every run of words in a title that could be a name.
fn runs(title: &str) -> HashSet<String> {
    let words: Vec<&str> = words::split(title).collect();
    let lengths = 1..=LONGEST_RUN.min(words.len());
    lengths.flat_map(|length| words.windows(length)).map(|run| folded(&run.concat())).collect()
}

struct Tested<'a> {
    names: Vec<&'a str>,
    /// The file is named for one of them, or they are in the titles of all its cases.
    is_whole: bool,
}

/// The names that the file takes from elsewhere, and that its own name or several of its cases repeat.
fn tested<'a>(path: &RepoPath, code: &'a str, outline: &Outline) -> Tested<'a> {
    let mut titled: HashMap<String, usize> = HashMap::default();
    let cases: Vec<&Symbol> = cases(outline).take(MOST_WEIGHED).collect();
    for run in cases.iter().flat_map(|case| runs(&case.name)) {
        *titled.entry(run).or_default() += 1;
    }
    let (in_file_name, subject) = (runs(part::subject(path)), folded(part::subject(path)));
    let helpers =
        outline.symbols.iter().filter(|symbol| !cases.iter().any(|case| std::ptr::eq(*case, *symbol)));
    let own: HashSet<&str> = helpers.map(|symbol| symbol.name.as_str()).collect();
    let import_lines = code.lines().filter(|line| line.starts_with("import {") || line.contains(" require("));
    let last_parts = outline.imports.iter().filter_map(|import| words::identifiers(import).last());
    let imported: HashSet<&str> = import_lines.flat_map(words::identifiers).chain(last_parts).collect();

    let mut found: Vec<(usize, &str)> = Vec::new();
    for name in used_names(code) {
        let is_compound = words::split(name).nth(1).is_some();
        let key = folded(name);
        // Of `io_poll_aio`, `Poll` is a word by chance, where `BufWriter` is what `io_buf_writer` is about.
        let names_the_file =
            in_file_name.contains(&key) && (subject.ends_with(&key) || 2 * key.len() >= subject.len());
        let is_name = is_compound || name.starts_with(char::is_uppercase) || imported.contains(name);
        if !is_name
            || own.contains(name)
            || BUILT_IN_TYPES.contains(&name)
            || words::split(name).any(is_harness)
        {
            continue;
        }
        let titles = titled.get(&key).copied().unwrap_or(0);
        let is_theme = if is_compound {
            COMPOUND_IN_ONE_OF * titles >= cases.len()
        } else {
            titles > 1 && WORD_IN_ONE_OF * titles >= cases.len()
        };
        if names_the_file || is_theme {
            found.push((if names_the_file { MOST_WEIGHED + key.len() } else { titles }, name));
        }
    }
    found.sort_by_key(|(count, name)| (Reverse(*count), !name.starts_with(char::is_uppercase)));
    let (mut names, mut covered): (Vec<&str>, usize) = (Vec::new(), 0);
    for (titles, name) in found {
        if names.len() < MOST_NAMED && !names.iter().any(|earlier| folded(earlier).contains(&folded(name))) {
            names.push(name);
            covered += titles;
        }
    }
    Tested { names, is_whole: covered >= cases.len() }
}

/// The identifiers that are called, or that a member is taken from as from a type, each once.
fn used_names(code: &str) -> Vec<&str> {
    let mut seen = HashSet::default();
    let marks = memchr::memchr3_iter(b'(', b':', b'.', code.as_bytes());
    let name_before = |at: usize| {
        let name = &code[code[..at].trim_end_matches(is_identifier_char).len()..at];
        let is_use = match code.as_bytes()[at] {
            b':' => code[at..].starts_with("::"),
            b'.' => name.starts_with(char::is_uppercase) && code[at + 1..].starts_with(is_identifier_char),
            _ => true,
        };
        // A case that is named for what it tests is declared with that name, and does not use it.
        let is_declared = || {
            ["fn ", "def ", "func ", "function "].iter().any(|word| code[..at - name.len()].ends_with(word))
        };
        (is_use && name.len() > 2 && !is_declared()).then_some(name)
    };
    marks.filter_map(name_before).filter(|name| seen.insert(*name)).collect()
}
