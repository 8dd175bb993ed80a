//! A directory's purpose, from the lines below it; and a folded one's line, from names alone.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::known;
use super::prose::{Prose, code, codes, distinct};
use super::support::MANIFEST;
use crate::base::{RepoPath, text};
use crate::describe::check::{holds_name, names_in};
use crate::describe::{Entry, Listing};
use crate::outline::part::{self, Part};
use crate::outline::{Language, Role};

/// An entry that holds code.
struct Member<'a> {
    entry: &'a Entry,
    is_directory: bool,
    part: Part,
    language: &'a str,
}

impl<'a> Member<'a> {
    fn file(directory: &RepoPath, entry: &'a Entry) -> Option<Self> {
        let path = directory.join(&entry.name);
        let language = Language::of_path(&path).filter(|language| language.role == Role::Program);
        let is_script = language.is_none()
            && entry.prose.split([',', '.', ':']).next().is_some_and(|lead| lead.ends_with(" script"));
        let is_setting = entry.prose.starts_with("Configuration for") || known::file(&path).is_some();
        let is_blank =
            entry.names.is_empty() && !entry.prose.contains(['`', '“']) && entry.name.starts_with("__");
        let language =
            language.map_or("", |language| if language.name == "TSX" { "TypeScript" } else { language.name });
        ((!language.is_empty() || is_script) && !is_setting && !is_blank).then(|| Self {
            entry,
            is_directory: false,
            part: Part::of_script(&path),
            language,
        })
    }

    fn directory(directory: &RepoPath, entry: &'a Entry) -> Option<Self> {
        let part = Part::of_script(&directory.join(&entry.name).join("code"));
        let language = entry.prose.split_once(" code").and_then(|(before, _)| before.rsplit(' ').next());
        let language =
            language.filter(|name| name.starts_with(char::is_uppercase) && *name != "Other").unwrap_or("");
        let is_folded = entry.name.starts_with('.') || entry.prose.contains(FOLDED_MARK);
        (!is_folded).then_some(Self { entry, is_directory: true, part, language })
    }

    /// A guess at how much it holds, since a listing has no sizes.
    fn weight(&self) -> usize {
        let mentions = names_in(&self.entry.prose).len();
        if self.is_directory {
            8 + 2 * mentions
        } else {
            self.entry.names.len() + self.entry.prose.len() / 70
        }
    }

    /// What it is called, without an extension or a word such as `test`.
    fn subject(&self) -> &'a str {
        let name = self.entry.name.as_str();
        if self.is_directory {
            return name;
        }
        let stem = name.split('.').find(|part| !part.is_empty()).unwrap_or(name);
        if ["__init__", "index", "mod", "lib", "package-info"].contains(&stem) { "" } else { stem }
    }

    /// The name that its line is built around.
    fn centre(&self) -> Option<&'a str> {
        if self.is_directory {
            let (_, rest) =
                self.entry.prose.split_once(CENTRE_MARK).or_else(|| {
                    self.entry.prose.split_once("The `").map(|_| ("", self.entry.prose.as_str()))
                })?;
            return names_in(rest).into_iter().next().filter(|name| name.starts_with(char::is_uppercase));
        }
        let is_declared = |name: &&str| self.entry.names.iter().any(|declared| declared == name);
        names_in(first_sentence(&self.entry.prose))
            .into_iter()
            .find(is_declared)
            .filter(|name| name.starts_with(char::is_uppercase))
    }
}

const CENTRE_MARK: &str = ", built around";
const FOLDED_MARK: &str = "olds ";

fn first_sentence(prose: &str) -> &str {
    let is_outside_marks = |at: &usize| {
        prose[..*at].matches('`').count().is_multiple_of(2)
            && prose[..*at].matches('“').count() == prose[..*at].matches('”').count()
    };
    prose
        .match_indices(". ")
        .map(|(at, _)| at)
        .find(is_outside_marks)
        .map_or(prose.trim_end_matches('.'), |at| &prose[..at])
}

pub fn purpose(listing: &Listing) -> String {
    let files = listing.files.iter().filter_map(|entry| Member::file(&listing.path, entry));
    let mut members: Vec<Member> = files
        .chain(listing.directories.iter().filter_map(|entry| Member::directory(&listing.path, entry)))
        .collect();
    members.sort_by_key(|member| (member.part, Reverse(member.weight())));
    let part = members.first().map_or(Part::Product, |member| member.part);
    let (main, others) = members.split_at(members.partition_point(|member| member.part == part));

    let mut prose = Prose::default();
    if let Some(package) =
        listing.files.iter().find_map(|entry| first_sentence(&entry.prose).strip_prefix(MANIFEST))
    {
        prose.say(&format!("the {package}"));
    }
    let source_folder =
        main.iter().find(|member| member.is_directory && ["src", "lib"].contains(&member.subject()));
    match (main, source_folder) {
        ([], _) => {
            let entries = listing.files.iter().chain(&listing.directories);
            prose.say_with("supporting files", ":", &codes(entries.map(|entry| entry.name.as_str()), 4));
        }
        ([only], _) | (_, Some(only)) if says_the_same_as(only, &mut prose) => {}
        _ => summarise(&listing.path, main, &mut prose),
    }
    let also = |member: &Member| match member.part {
        Part::Test => Some("tests"),
        Part::Example if member.entry.name.contains("bench") => Some("benchmarks"),
        Part::Example => Some("examples"),
        _ => None,
    };
    prose.say_list("comes with", &distinct(others.iter().filter_map(also).map(str::to_owned), 3));
    prose.finish()
}

/// A directory that is one thing is described as that thing.
fn says_the_same_as(only: &Member, prose: &mut Prose) -> bool {
    let line = &only.entry.prose;
    let is_bare = !first_sentence(line).contains('`');
    (only.is_directory || is_bare)
        && prose.say(line.split(". Comes with").next().unwrap_or(line).trim_end_matches('.'))
        || prose.say(first_sentence(line))
}

fn summarise(path: &RepoPath, members: &[Member], prose: &mut Prose) {
    let language = commonest(members.iter().map(|member| member.language).filter(|name| !name.is_empty()));
    let lead = match members.first().map(|member| member.part) {
        Some(Part::Test) => "tests of".to_owned(),
        Some(Part::Example) if path.as_str().contains("bench") => "benchmarks of".to_owned(),
        Some(Part::Example) => "examples of".to_owned(),
        _ if path.name() == "migrations" => "database migrations, such as".to_owned(),
        _ => {
            format!("{} for", language.first().map_or("code".to_owned(), |(name, _)| format!("{name} code")))
        }
    };
    let is_product = lead.ends_with(" for");
    let named = |member: &Member| {
        let path = RepoPath::from_stored(&member.entry.name);
        let subject = if member.is_directory || member.subject().is_empty() {
            member.subject()
        } else {
            part::subject(&path)
        };
        match holds_name(&member.entry.name, subject) {
            true => code(subject),
            false if subject.is_empty() => None,
            false => Some(super::vocabulary::spoken(&super::vocabulary::words_of(subject)))
                .filter(|said| said.is_ascii() && !said.is_empty()),
        }
    };
    let mut subjects = distinct(members.iter().filter_map(named), 9);
    if subjects.len() == 9 {
        subjects[8] = "more".to_owned();
    }
    let centres = members.iter().filter(|_| is_product).filter_map(Member::centre);
    let centres = codes(centres.filter(|name| !subjects.contains(&format!("`{name}`"))), 3);
    let fitting =
        (1..=subjects.len()).rev().map(|count| format!("{lead} {}", text::list(&subjects[..count])));
    match fitting.into_iter().find(|sentence| sentence.len() <= prose.room().min(190)) {
        Some(sentence) => prose.say_with(&sentence, CENTRE_MARK, &centres),
        None => _ = members.iter().any(|member| says_the_same_as(member, prose)) || prose.say("source code"),
    }
}

/// The commonest first, with their counts. Ties go by name.
fn commonest<T: Ord>(items: impl Iterator<Item = T>) -> Vec<(T, usize)> {
    let mut counts = BTreeMap::new();
    items.for_each(|item| *counts.entry(item).or_insert(0) += 1);
    let mut counts: Vec<(T, usize)> = counts.into_iter().collect();
    counts.sort_by_key(|(_, count)| Reverse(*count));
    counts
}

pub fn folded_line(path: &RepoPath, files: &[&RepoPath]) -> String {
    let kind = |file: &&RepoPath| match (known::format(file), Language::of_path(file)) {
        (Some(format), _) => format.to_owned(),
        (None, Some(language)) => match language.role {
            Role::Document => "document".to_owned(),
            Role::Style => "style sheet".to_owned(),
            Role::Template => "template".to_owned(),
            _ if language.name == "gettext" => "translation".to_owned(),
            _ if ["list", "table", "notebook"].contains(&language.name) => language.name.to_owned(),
            _ => format!("{} file", language.name),
        },
        (None, None) => "file".to_owned(),
    };
    let kinds = commonest(files.iter().map(kind));
    let plural = |(kind, count): &(String, usize)| match text::count(*count, kind).split_once(' ') {
        Some((_, many)) if *count > 1 => many.to_owned(),
        _ => format!("{} {kind}", super::vocabulary::article(kind)),
    };
    let kinds: Vec<String> =
        kinds.iter().filter(|(kind, _)| kind != "file" || kinds.len() == 1).take(3).map(plural).collect();
    let below: Vec<RepoPath> = files.iter().filter_map(|file| file.relative_to(path)).collect();
    let children = commonest(below.iter().filter_map(|file| file.as_str().split('/').next()));
    let mut prose = Prose::default();
    prose.say(known::folder(path).unwrap_or_default());
    let link = if children.len() > 4 { ", among them" } else { ":" };
    prose.say_with(
        &format!("holds {}", text::list(&kinds)),
        link,
        &codes(children.iter().map(|(name, _)| *name), 4),
    );
    prose.finish()
}
