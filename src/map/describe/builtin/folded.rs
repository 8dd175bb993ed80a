//! The line for a folded directory, from the names of its files alone.

use super::known;
use super::prose::{Prose, article, codes, commonest, plural, some_of};
use crate::base::{RepoPath, text};
use crate::source::outline::{DataFormat, Language, Role};

pub fn folded_line(path: &RepoPath, files: &[&RepoPath]) -> String {
    let kinds = commonest(files.iter().map(|file| kind_of(file)));
    // No count is given, so that two branches which each add a file write the same words.
    let some = |(kind, count): &(String, usize)| {
        if *count > 1 { plural(kind, *count) } else { format!("{} {kind}", article(kind)) }
    };
    let telling = kinds.iter().filter(|(kind, _)| kind != "file" || kinds.len() == 1);
    let kinds: Vec<String> = telling.take(2).map(some).collect();
    let below: Vec<RepoPath> = files.iter().filter_map(|file| file.relative_to(path)).collect();
    let children = commonest(below.iter().filter_map(|file| file.as_str().split('/').next()));
    let mut prose = Prose::default();
    let lead = known::folder(path).map_or_else(|| format!("holds {}", text::list(&kinds)), str::to_owned);
    let listed = codes(children.iter().map(|(name, _)| *name), 3);
    if listed.is_empty() || !prose.say(&format!("{lead}: {}", some_of(&listed, children.len()))) {
        prose.say(&lead);
    }
    prose.finish()
}

fn kind_of(file: &RepoPath) -> String {
    let kind = match (known::format(file), Language::of_path(file)) {
        (Some(format), _) => format,
        (None, None) => "file",
        (None, Some(language)) => match (language.role, language.data_format) {
            (Role::Document, _) => "document",
            (Role::Style, _) => "style sheet",
            (Role::Template, _) => "template",
            (Role::Build, _) => "build file",
            (_, Some(DataFormat::Translations)) => "translation",
            (_, Some(DataFormat::List | DataFormat::Table | DataFormat::Notebook)) => language.name,
            _ => return format!("{} file", language.name),
        },
    };
    kind.to_owned()
}
