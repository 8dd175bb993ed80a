//! The line for a folded directory, from the names of its files alone.

use super::known;
use super::prose::{Prose, codes, commonest};
use super::vocabulary::article;
use crate::base::{RepoPath, text};
use crate::source::outline::{Language, Role};

const HOLDS: &str = "Holds ";

pub fn folded_line(path: &RepoPath, files: &[&RepoPath]) -> String {
    let kinds = commonest(files.iter().map(|file| kind_of(file)));
    // No count is given, so that two branches which each add a file write the same words.
    let plural = |(kind, count): &(String, usize)| match text::count(*count, kind).split_once(' ') {
        Some((_, many)) if *count > 1 => many.to_owned(),
        _ => format!("{} {kind}", article(kind)),
    };
    let telling = kinds.iter().filter(|(kind, _)| kind != "file" || kinds.len() == 1);
    let kinds: Vec<String> = telling.take(3).map(plural).collect();
    let below: Vec<RepoPath> = files.iter().filter_map(|file| file.relative_to(path)).collect();
    let children = commonest(below.iter().filter_map(|file| file.as_str().split('/').next()));
    let mut prose = Prose::default();
    prose.say(known::folder(path).unwrap_or_default());
    let link = if children.len() > 4 { ", such as" } else { ":" };
    prose.say_with(
        &format!("{HOLDS}{}", text::list(&kinds)),
        link,
        &codes(children.iter().map(|(name, _)| *name), 4),
    );
    prose.finish()
}

pub fn is_folded_line(prose: &str) -> bool {
    prose.split(". ").take(2).any(|sentence| sentence.starts_with(HOLDS))
}

fn kind_of(file: &RepoPath) -> String {
    let kind = match (known::format(file), Language::of_path(file)) {
        (Some(format), _) => format,
        (None, None) => "file",
        (None, Some(language)) => match (language.role, language.name) {
            (Role::Document, _) => "document",
            (Role::Style, _) => "style sheet",
            (Role::Template, _) => "template",
            (Role::Build, _) => "build file",
            (_, "gettext") => "translation",
            (_, name @ ("list" | "table" | "notebook")) => name,
            (_, name) => return format!("{name} file"),
        },
    };
    kind.to_owned()
}
