//! A directory's purpose: what its manifest says, its role and language, and the few declarations that
//! it is built around. Those are in backticks, so that the purpose fails its check, and is written
//! again, when one of them leaves.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashMap;

use super::census::{Census, is_benchmark};
use super::names::is_servant;
use super::prose::{Prose, codes, sentences, some_of};
use super::spelling::kinship;
use super::support::MANIFEST;
use crate::base::text;
use crate::map::describe::check::names_in;
use crate::map::describe::{Entry, Listing};
use crate::source::outline::part::{self, Part};
use crate::source::outline::{Language, Role};

const AROUND: &str = " around";
const MOST_NAMED: usize = 5;
/// In the heaviest few, even a function that its file is not named for says what the directory is about.
const FEW_MEMBERS: usize = 2;
/// A declaration is named only if it scores this part of the best one's score.
const LEAST_SHARE: u64 = 5;
/// Directories whose names say only that the code is inside.
const CONTAINERS: [&str; 11] =
    ["com", "crates", "java", "kotlin", "lib", "main", "org", "packages", "pkg", "scala", "src"];
/// What the rest is built from, and not what it is for.
const HELPERS: [&str; 10] =
    ["common", "helper", "helpers", "impl", "internal", "macros", "private", "types", "util", "utils"];

/// An entry that holds code in the directory's role.
struct Member<'a> {
    entry: &'a Entry,
    is_directory: bool,
    bytes: u64,
}

/// `censuses` has the code in each entry of the listing, by its name.
pub fn purpose(listing: &Listing, censuses: &BTreeMap<String, Census>) -> String {
    let files = listing.files.iter().map(|entry| (entry, false));
    let entries = files.chain(listing.directories.iter().map(|entry| (entry, true)));
    let weighed: Vec<_> = entries
        .filter_map(|(entry, is_directory)| Some((entry, is_directory, censuses.get(&entry.name)?)))
        .collect();
    let mut whole = Census::default();
    weighed.iter().for_each(|(.., census)| whole.add(census));

    let mut prose = Prose::default();
    let manifests =
        listing.files.iter().filter_map(|file| sentences(&file.prose).next()?.strip_prefix(MANIFEST));
    let package = manifests.max_by_key(|package| package.len());
    let package_name = package.and_then(|package| names_in(package).first().copied());
    let is_news = |package: &&str| package.contains('“') || package_name != Some(listing.path.name());
    package.filter(is_news).inspect(|package| _ = prose.say(&format!("the {package}")));
    let Some(role) = whole.role().filter(|role| *role != Part::Docs) else {
        say_without_code(listing, &mut prose);
        return prose.finish();
    };
    let member = |&(entry, is_directory, census): &(_, bool, &Census)| Member {
        entry,
        is_directory,
        bytes: census.bytes(role),
    };
    let mut members: Vec<Member> = weighed.iter().map(member).filter(|member| member.bytes > 0).collect();
    members.sort_by_key(|member| Reverse(member.bytes));
    // A chain such as `src/main/kotlin` says what its end says.
    if let [Member { entry, is_directory: true, .. }] = members[..] {
        if prose.is_empty() {
            return entry.prose.clone();
        }
        if role != Part::Product && sentences(&entry.prose).last().is_some_and(|last| prose.say(last)) {
            return prose.finish();
        }
    }
    let language = text::list(&whole.main_languages(role));
    let kind = |noun: &str| format!("{language} {noun}").trim_start().to_owned();
    let (lead, link, names) = match role {
        Part::Test => (kind("tests"), " of", tested(&members)),
        Part::Example if is_benchmark(listing.path.as_str()) => (kind("benchmarks"), "", Vec::new()),
        Part::Example => (kind("examples"), "", Vec::new()),
        Part::Support => (kind("tooling"), "", Vec::new()),
        Part::Foreign => ("other projects' code".to_owned(), "", Vec::new()),
        _ if listing.path.name() == "migrations" => ("database migrations".to_owned(), "", Vec::new()),
        _ => (kind("code"), AROUND, centres(listing, package_name, &members)),
    };
    if !prose.say_list(&format!("{lead}{link}"), &names) {
        let lead = match role {
            Part::Test if !mostly(&members, says_tests) => kind("test code"),
            Part::Product if mostly(&members, says_program) => kind("program"),
            _ => lead,
        };
        say_entries(&lead, members.iter().map(|member| member.entry), &mut prose);
    }
    prose.finish()
}

fn say_without_code(listing: &Listing, prose: &mut Prose) {
    let is_document = |entry: &&Entry| {
        let language = Language::of_path(&listing.path.join(&entry.name));
        language.is_some_and(|language| language.role == Role::Document)
    };
    if Part::of_script(&listing.path.join("code")) == Part::Docs {
        say_entries(
            "documentation",
            listing.directories.iter().chain(listing.files.iter().filter(is_document)),
            prose,
        );
    } else {
        say_entries("supporting files", listing.files.iter().chain(&listing.directories), prose);
    }
}

/// For want of declarations, as among examples, only the names of the entries tell.
fn say_entries<'a>(lead: &str, entries: impl Iterator<Item = &'a Entry>, prose: &mut Prose) {
    let names: Vec<&str> = entries.map(|entry| entry.name.as_str()).collect();
    let listed = codes(names.iter().copied().filter(|name| !is_generic(name)), 3);
    if listed.is_empty() || !prose.say(&format!("{lead}: {}", some_of(&listed, names.len()))) {
        prose.say(lead);
    }
}

/// A name that so many entries have that it tells nothing.
fn is_generic(name: &str) -> bool {
    const STEMS: [&str; 9] =
        ["__init__", "androidTest", "conftest", "index", "lib", "main", "mod", "test", "tests"];
    CONTAINERS.contains(&name) || name.split('.').next().is_some_and(|stem| STEMS.contains(&stem))
}

/// Of a file's line or a directory's purpose, in lower case.
fn says_tests(prose: &str) -> bool {
    prose.starts_with("tests") || prose.contains(" tests")
}

fn says_program(prose: &str) -> bool {
    prose.starts_with("entry point") || prose.contains(" program")
}

/// Whether it is so of the lines for half of the code.
fn mostly(members: &[Member], is_so: fn(&str) -> bool) -> bool {
    let (such, others): (Vec<&Member>, Vec<&Member>) =
        members.iter().partition(|member| is_so(&member.entry.prose.to_lowercase()));
    let bytes = |members: Vec<&Member>| members.iter().map(|member| member.bytes).sum::<u64>();
    bytes(such) >= bytes(others)
}

/// What the heaviest suites test, if most of them say.
fn tested(members: &[Member]) -> Vec<String> {
    const OPENING: &str = "tests of `";
    // What is only a part of one file is too little to stand for a directory.
    let says_what = |prose: &str| prose.contains(OPENING) && !prose.ends_with(" and more.");
    let mut scores = Scores::default();
    for member in members.iter().filter(|member| says_what(&member.entry.prose.to_lowercase())) {
        let prose = &member.entry.prose;
        let mut names = prose
            .to_ascii_lowercase()
            .find(OPENING)
            .map(|start| names_in(&prose[start..]))
            .unwrap_or_default();
        names.truncate(if member.is_directory { MOST_NAMED } else { 1 });
        scores.add_ranked(names, member.bytes.isqrt());
    }
    if mostly(members, says_what) { scores.best() } else { Vec::new() }
}

/// The lead declarations of the heaviest members, above all those that the directory is named for, and
/// those that other lines extend, re-export or test.
fn centres(listing: &Listing, package: Option<&str>, members: &[Member]) -> Vec<String> {
    let mut scores = Scores::default();
    for (rank, member) in members.iter().enumerate() {
        let path = listing.path.join(&member.entry.name);
        let place = if member.is_directory { path.name() } else { part::subject(&path) };
        let is_helper = HELPERS.contains(&place.trim_matches('_').to_lowercase().as_str());
        let weight = 12 * member.bytes.isqrt() / if is_helper { 4 } else { 1 };
        if member.is_directory {
            let prose = &member.entry.prose;
            let names =
                prose.rsplit_once(&format!("{AROUND} `")).map(|(before, _)| names_in(&prose[before.len()..]));
            scores.add_ranked(names.unwrap_or_default(), weight / 2);
        } else if let Some(lead) = member.entry.names.first() {
            // One that its file is not named for may be only the first of many.
            let is_type = lead.starts_with(char::is_uppercase) && lead.contains(char::is_lowercase);
            match kinship(lead, place) {
                _ if lead == "main" => {}
                0 if is_type => scores.add_ranked(vec![lead], weight / 2),
                0 if rank >= FEW_MEMBERS || !lead.contains(char::is_lowercase) => {}
                0 => scores.add_ranked(vec![lead], weight / 4),
                _ => scores.add_ranked(vec![lead], weight),
            }
        }
    }
    let mut mentions: HashMap<&str, u64> = HashMap::default();
    for name in listing.files.iter().flat_map(|file| names_in(&file.prose)) {
        *mentions.entry(name).or_default() += 1;
    }
    let home = listing.path.as_str().rsplit('/').find(|folder| !CONTAINERS.contains(folder));
    for (name, score) in &mut scores.0 {
        let places = [home, package.and_then(|package| package.rsplit('/').next())];
        let kin = places.into_iter().flatten().map(|place| kinship(name, place)).max().unwrap_or(0);
        let leaned_on = 2 + mentions.get(name).copied().unwrap_or(0).min(3);
        *score = *score * [2, 3, 8][kin as usize] * leaned_on / if is_servant(name) { 2 } else { 1 };
    }
    scores.best()
}

#[derive(Default)]
struct Scores<'a>(HashMap<&'a str, u64>);

impl<'a> Scores<'a> {
    /// Later names count for much less, so that one member does not crowd out its siblings.
    fn add_ranked(&mut self, names: Vec<&'a str>, weight: u64) {
        for (place, name) in (0..).zip(names) {
            let score = self.0.entry(name).or_default();
            *score = (*score).max(2 * weight / (2 + 2 * place));
        }
    }

    fn best(self) -> Vec<String> {
        let mut ranked: Vec<(&str, u64)> = self.0.into_iter().collect();
        ranked.sort_by_key(|(name, score)| (Reverse(*score), *name));
        let best = ranked.first().map_or(0, |(_, score)| *score);
        // Three are named wherever there are three.
        let count =
            ranked.iter().filter(|(_, score)| LEAST_SHARE * score >= best).count().clamp(3, MOST_NAMED);
        codes(ranked.into_iter().map(|(name, _)| name), count)
    }
}
