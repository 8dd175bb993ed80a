//! A directory's purpose, from the lines below it. Its subjects are in backticks, so that the purpose
//! fails its check, and is written again, when one of them leaves.

use std::cmp::Reverse;

use super::folded::is_folded_line;
use super::known;
use super::program::DEALS_WITH;
use super::prose::{Prose, code, codes, commonest, distinct};
use super::support::MANIFEST;
use super::vocabulary::{spoken, words_of};
use crate::base::{RepoPath, text};
use crate::map::describe::check::{holds_name, names_in};
use crate::map::describe::{Entry, Listing};
use crate::source::outline::part::{self, Part};
use crate::source::outline::{Language, Role};

const BUILT_AROUND: &str = ", built around";
const COMES_WITH: &str = "Comes with";
/// Directories whose names say only that the code is inside.
const CONTAINERS: [&str; 4] = ["crates", "lib", "packages", "src"];
/// Directories that serve a project and are not what it is for.
const TOOLING: [&str; 5] = ["build", "ci", "hack", "scripts", "xtask"];

/// An entry that holds code.
struct Member<'a> {
    entry: &'a Entry,
    path: RepoPath,
    is_directory: bool,
    part: Part,
    language: Option<&'a str>,
}

impl<'a> Member<'a> {
    fn file(directory: &RepoPath, entry: &'a Entry) -> Option<Self> {
        let path = directory.join(&entry.name);
        let language = Language::of_path(&path).filter(|language| language.role == Role::Program);
        let is_script =
            entry.prose.split([',', '.', ':']).next().is_some_and(|lead| lead.ends_with(" script"));
        let is_setting = ["Configuration for", "Build script", "Packaging script"]
            .iter()
            .any(|lead| entry.prose.starts_with(lead))
            || known::file(&path).is_some();
        let says_nothing = entry.names.is_empty() && !entry.prose.contains(['`', '“']) && !is_script;
        let is_index = ["__init__.py", "package-info.java", "doc.go"].contains(&entry.name.as_str());
        if language.is_none() && !is_script || is_setting || says_nothing && is_index {
            return None;
        }
        // A header may belong to C or to C++.
        let language = language.filter(|_| !entry.name.ends_with(".h"));
        let language =
            language.map(|language| if language.name == "TSX" { "TypeScript" } else { language.name });
        Some(Self { entry, is_directory: false, part: Part::of_script(&path), path, language })
    }

    fn directory(directory: &RepoPath, entry: &'a Entry) -> Option<Self> {
        let path = directory.join(&entry.name);
        let is_for_tests = entry.name.split(['-', '_']).any(|word| ["test", "tests"].contains(&word));
        let part = match Part::of_script(&path.join("code")) {
            _ if is_for_tests => Part::Test,
            Part::Product if directory.is_root() && entry.name.starts_with("bench") => Part::Example,
            Part::Product if directory.is_root() && TOOLING.contains(&entry.name.as_str()) => Part::Support,
            part => part,
        };
        let language = entry.prose.split_once(" code for").and_then(|(before, _)| before.rsplit(' ').next());
        let language = language.filter(|name| !["Example", "Benchmark"].contains(name));
        let is_folded = entry.name.starts_with('.') || is_folded_line(&entry.prose);
        (!is_folded).then_some(Self { entry, path, is_directory: true, part, language })
    }

    /// A guess at how much it holds, since a listing has no sizes.
    fn weight(&self) -> usize {
        let Entry { prose, names, .. } = self.entry;
        if self.part == Part::Test && !prose.starts_with("Tests") {
            return 0;
        }
        if self.part == Part::Product && self.entry.name.starts_with("test") {
            return 1;
        }
        if self.is_directory {
            return 4 + names_in(prose).len() + 8 * usize::from(prose.contains(" and more"));
        }

        1 + names.len() + prose.len() / 40 + 8 * usize::from(self.is_namesake() && names.len() > 1)
    }

    /// What it is called, without an extension or a word such as `test`. An index file goes by its directory.
    fn subject(&self) -> &str {
        if self.is_directory { &self.entry.name } else { part::subject(&self.path) }
    }

    /// The directory that it is in, or for `src` the one above.
    fn home(&self) -> &str {
        self.path.directory().rsplit('/').find(|folder| !["src", "lib"].contains(folder)).unwrap_or_default()
    }

    fn is_namesake(&self) -> bool {
        self.subject() == self.home() || self.entry.name == "lib.rs"
    }

    fn only_hands_on(&self) -> bool {
        !self.is_directory
            && ["Re-exports", "Gathers"].iter().any(|opening| self.entry.prose.starts_with(opening))
    }

    /// The type that its line opens with, if that is named like it or like its directory.
    fn centre(&self) -> Option<&'a str> {
        let lead = match self.entry.prose.split_once(BUILT_AROUND) {
            Some((_, centres)) => centres,
            None => sentences(&self.entry.prose).next().filter(|lead| {
                lead.contains("he `") || lead.contains("s of `") || lead.contains(" like `")
            })?,
        };
        let kin = [self.subject(), self.home()].map(|name| words_of(name).concat());
        let is_akin = |name: &&str| {
            let plain = words_of(name).concat();
            let is_type = name.starts_with(char::is_uppercase)
                && !name.contains('_')
                && (name.len() <= 4 || name.contains(char::is_lowercase));
            is_type && kin.iter().any(|kin| kin.len() > 1 && plain.contains(kin.trim_end_matches('s')))
        };
        names_in(lead).into_iter().take(3).find(is_akin)
    }
}

/// Without their full stops. One inside backticks or quotation marks ends nothing.
fn sentences(prose: &str) -> impl Iterator<Item = &str> {
    let mut rest = prose.strip_suffix('.').unwrap_or(prose);
    std::iter::from_fn(move || {
        let is_outside_marks = |at: &usize| {
            let count = |mark| rest[..*at].matches(mark).count();
            count('`').is_multiple_of(2) && count('“') == count('”')
        };
        let end = rest.match_indices(". ").map(|(at, _)| at).find(is_outside_marks).unwrap_or(rest.len());
        let sentence = &rest[..end];
        rest = rest.get(end + 2..).unwrap_or_default();
        (!sentence.is_empty()).then_some(sentence)
    })
}

pub fn purpose(listing: &Listing) -> String {
    let own_part = Part::of_script(&listing.path.join("code"));
    let files = listing.files.iter().filter_map(|entry| Member::file(&listing.path, entry));
    let directories = listing.directories.iter().filter_map(|entry| Member::directory(&listing.path, entry));
    let mut members: Vec<Member> = files.chain(directories).collect();
    members.sort_by_cached_key(|member| {
        (member.part != own_part, member.part, member.only_hands_on(), Reverse(member.weight()))
    });
    let part = members.first().map_or(own_part, |member| member.part);
    let (main, others) = members.split_at(members.partition_point(|member| member.part == part));

    let mut prose = Prose::default();
    let packages =
        listing.files.iter().filter_map(|entry| sentences(&entry.prose).next()?.strip_prefix(MANIFEST));
    if let Some(package) = packages.max_by_key(|package| package.len()) {
        prose.say(&format!("the {package}"));
    }
    let is_document = |entry: &&Entry| {
        Language::of_path(&listing.path.join(&entry.name))
            .is_some_and(|language| language.role == Role::Document)
    };
    let documents = listing.files.iter().filter(is_document);
    if own_part == Part::Docs && documents.clone().count() > main.len() {
        prose.say_with(
            "documentation",
            ", such as",
            &codes(documents.filter_map(|entry| entry.name.split('.').next()), 8),
        );
    } else if main.is_empty() {
        let entries = listing.files.iter().chain(&listing.directories);
        prose.say_with("supporting files", ":", &codes(entries.map(|entry| entry.name.as_str()), 5));
    } else if !representative(main).is_some_and(|member| repeat(member, &mut prose)) {
        summarise(&listing.path, main, &mut prose);
    }
    let also = |member: &Member| match member.part {
        Part::Test => Some("tests".to_owned()),
        Part::Example if member.entry.name.contains("bench") => Some("benchmarks".to_owned()),
        Part::Example => Some("examples".to_owned()),
        Part::Support if member.is_directory => Some("scripts".to_owned()),
        _ => None,
    };
    prose.say_list(COMES_WITH, &distinct(others.iter().filter_map(also), 4));
    prose.finish()
}

/// The one member that a directory comes down to: its only one, its `src`, or the file that the few others serve.
fn representative<'a>(members: &'a [Member<'a>]) -> Option<&'a Member<'a>> {
    let substantial: Vec<&Member> = members.iter().filter(|member| !member.only_hands_on()).collect();
    let directories = substantial.iter().filter(|member| member.is_directory).count();

    let stands_for_all = |member: &&&Member| match member.is_directory {
        true => directories <= 3 && CONTAINERS.contains(&member.subject()),
        false => directories == 0 && substantial.len() <= 2 && member.is_namesake(),
    };
    match (members, substantial.as_slice()) {
        ([only], _) => Some(only),
        (_, [only]) => Some(only),
        _ => substantial.iter().find(stands_for_all).copied(),
    }
}

fn repeat(member: &Member, prose: &mut Prose) -> bool {
    let kept = sentences(&member.entry.prose).filter(|sentence| !sentence.starts_with(COMES_WITH));
    // A long list is cut short, so that it still fits after a package's name.
    let shortened = |sentence: &str| {
        let list = sentence.split(BUILT_AROUND).next().unwrap_or(sentence);
        let cuts = list.rmatch_indices("`, `").map(|(at, _)| format!("{} and more", &list[..=at]));
        [list.to_owned()].into_iter().chain(cuts).collect::<Vec<_>>()
    };
    kept.take_while(|sentence| prose.say(sentence)).count() > 0
        || sentences(&member.entry.prose).take(1).flat_map(shortened).any(|shorter| prose.say(&shorter))
}

fn summarise(path: &RepoPath, members: &[Member], prose: &mut Prose) {
    const MOST_SUBJECTS: usize = 12;
    let Some(first) = members.first() else { return };
    let languages = commonest(members.iter().filter_map(|member| member.language));
    let lead = match (first.part, languages.first()) {
        (Part::Test, _) if members.iter().all(|member| member.weight() == 0) => "test support:".to_owned(),
        (Part::Test, _) => "tests of".to_owned(),
        (Part::Example, _) if path.as_str().contains("bench") => "benchmark code for".to_owned(),
        (Part::Example, _) => "example code for".to_owned(),
        _ if path.name() == "migrations" => "database migrations:".to_owned(),
        (_, Some((language, _))) => format!("{language} code for"),
        _ if first.entry.name.ends_with(".h") => "headers for".to_owned(),
        _ => "code for".to_owned(),
    };
    let named = |member: &Member| match member.subject() {
        _ if member.weight() == 0 && first.weight() > 0 || member.only_hands_on() => None,
        "lib" | "src" if !member.is_directory && members.len() > 1 => None,
        subject if holds_name(&member.entry.name, subject) || holds_name(path.as_str(), subject) => {
            code(subject)
        }
        subject => Some(spoken(&words_of(subject))).filter(|said| said.is_ascii() && !said.is_empty()),
    };
    let subjects = distinct(members.iter().filter_map(named), MOST_SUBJECTS + 1);
    let centres = members.iter().filter(|_| first.part == Part::Product).filter_map(Member::centre);
    let centres = codes(centres.take(4).filter(|name| !subjects.contains(&format!("`{name}`"))), 3);
    let room = prose.room().min(if centres.is_empty() { 230 } else { 170 });
    let opening = |count: usize| match count < subjects.len() {
        true => format!("{lead} {} and more", subjects[..count].join(", ")),
        false => format!("{lead} {}", text::list(&subjects)),
    };
    match (1..=subjects.len().min(MOST_SUBJECTS)).rev().map(opening).find(|sentence| sentence.len() <= room) {
        Some(sentence) => prose.say_with(&sentence, BUILT_AROUND, &centres),
        None => _ = repeat(first, prose) || prose.say("source code"),
    }
    if subjects.len() <= 5 && first.part == Part::Product {
        let unsaid = shared_topics(members)
            .into_iter()
            .filter(|topic| !subjects.iter().any(|said| said.contains(topic)));
        prose.say_list(DEALS_WITH, &distinct(unsaid.map(str::to_owned), 4));
    }
}

/// What the members deal with: first what several share, then what each puts first.
fn shared_topics<'a>(members: &[Member<'a>]) -> Vec<&'a str> {
    let topics_of = |member: &Member<'a>| {
        let listed = sentences(&member.entry.prose).filter_map(|sentence| sentence.strip_prefix(DEALS_WITH));
        listed.flat_map(|list| list.split(',')).flat_map(|topics| topics.split(" and ")).map(str::trim)
    };
    let shared = commonest(members.iter().flat_map(topics_of)).into_iter().filter(|(_, count)| *count > 1);
    let foremost = members.iter().filter_map(|member| topics_of(member).next());
    shared
        .map(|(topic, _)| topic)
        .chain(foremost)
        .filter(|topic| !topic.is_empty() && !topic.contains('`'))
        .collect()
}
