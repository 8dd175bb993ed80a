//! The lines for what is not program source: documents, manifests, settings, styles and templates.

use super::known;
use super::manifest::Manifest;
use super::prose::{Prose, article, code, codes, distinct, quotation};
use crate::base::{RepoPath, text, words};
use crate::source::outline::{DataFormat, Kind, Outline, Role, Symbol};

pub const MANIFEST: &str = "Manifest of the ";
/// A file with more keys holds data.
const MOST_SETTINGS: usize = 300;

pub fn describe(path: &RepoPath, text: &str, outline: &Outline, prose: &mut Prose) {
    let role = outline.language.map_or(Role::Data, |language| language.role);
    let known = known::file(path);
    let under = |parent: &str, most| {
        let members = outline.symbols.iter().filter(|symbol| symbol.parent.as_deref() == Some(parent));
        codes(members.map(|symbol| symbol.name.as_str()), most)
    };
    if manifest(path, text, outline, prose) {
        prose.say_list("has the scripts", &under("scripts", 4));
        return;
    }
    match (role, known) {
        (Role::Document, _) => document(path, outline, known, prose),
        (_, Some(known)) => prose.say_with(known, ":", &under("services", 6)),
        _ if !under("jobs", 1).is_empty() => prose.say_with("a CI workflow", " that runs", &under("jobs", 6)),
        (Role::Style, _) => _ = prose.say("styles"),
        (Role::Template, _) => template(&outline.code(text), prose),
        (Role::Build, _) => _ = prose.say("build rules"),
        _ => data(path, text, outline, prose),
    }
}

fn data(path: &RepoPath, text: &str, outline: &Outline, prose: &mut Prose) {
    let language = outline.language.map_or("plain text", |language| language.name);
    let format = outline.language.and_then(|language| language.data_format);
    match format {
        Some(DataFormat::Table) => {
            let header = text.lines().next().unwrap_or_default();
            let cells = header.split([',', '\t', ';']).map(|cell| cell.trim().trim_matches('"'));
            prose.say_with("a table", " whose first row has", &codes(cells, 6));
        }
        Some(DataFormat::Xml) => match known::format(path) {
            Some(format) => _ = prose.say(&format!("{} {format}", article(format))),
            None => prose.say_with("XML", " with the elements", &codes(elements(&outline.code(text)), 5)),
        },
        Some(DataFormat::Translations) => _ = prose.say("translated messages"),
        Some(DataFormat::List) => _ = prose.say("a list"),
        None if outline.language.is_none() => _ = prose.say(language),
        _ => {
            let is_array = format == Some(DataFormat::Json) && text.starts_with('[');
            let is_data = is_array || !(1..=MOST_SETTINGS).contains(&outline.symbols.len());
            prose.say(&format!("{language} {}", if is_data { "data" } else { "settings" }));
        }
    }
}

/// False if this is not the manifest of a package.
fn manifest(path: &RepoPath, text: &str, outline: &Outline, prose: &mut Prose) -> bool {
    let Some(Manifest { ecosystem, name, description }) = Manifest::read(path, text, outline) else {
        return false;
    };
    // An escape in the file would make the value differ from what is written.
    let is_written = |words: &&str| words.split_whitespace().all(|word| text.contains(word));
    let Some(name) = name.as_deref().filter(is_written).and_then(code) else {
        let is_workspace = outline.symbols.iter().any(|symbol| symbol.name.starts_with("workspace"));
        return prose.say(&format!(
            "manifest of {} {ecosystem} {}",
            article(ecosystem),
            if is_workspace { "workspace" } else { "package" }
        ));
    };
    let summary = description.as_deref().filter(is_written).map(text::one_line);
    let summary = summary.and_then(|summary| quotation(summary.split(". ").next()?, 160));
    let is_news = |word: &str| {
        let is_in_name = words::split(&name).any(|own| own.eq_ignore_ascii_case(word));
        !is_in_name && !words::is_stop_word(word) && word != "package"
    };
    let summary = summary.filter(|summary| words::split(summary).any(is_news));
    let noun = if ["Go", "Maven"].contains(&ecosystem) { "module" } else { "package" };
    prose.say_with(&format!("{MANIFEST}{ecosystem} {noun} {name}"), ":", summary.as_slice());
    true
}

fn document(path: &RepoPath, outline: &Outline, known: Option<&str>, prose: &mut Prose) {
    let headings: Vec<&Symbol> =
        outline.symbols.iter().filter(|symbol| symbol.kind == Kind::Heading).collect();
    let top_count = headings.iter().filter(|heading| heading.parent.is_none()).count();
    let title = headings.first().filter(|_| top_count == 1).map(|heading| heading.name.as_str());
    let is_readme = path.name().to_lowercase().starts_with("readme");
    let kind = if is_readme { "the introduction" } else { "a document" };
    let lead = match (known, title.and_then(|title| quotation(title, 70))) {
        (Some(known), _) => known.to_owned(),
        (None, Some(title)) => format!("{kind} {} {title}", if is_readme { "to" } else { "on" }),
        (None, None) => kind.to_owned(),
    };
    // The sections of a change log are versions, and those of a licence or a README are much the same everywhere.
    let is_told = known.is_some() || is_readme;
    let sections = headings.iter().filter(|heading| !is_told && heading.parent.as_deref() == title);
    prose.say_with(
        &lead,
        ", with",
        &distinct(sections.filter_map(|heading| quotation(&heading.name, 50)), 3),
    );
}

fn template(markup: &str, prose: &mut Prose) {
    let title =
        markup.split_once("<title>").and_then(|(_, rest)| quotation(rest.split_once("</title>")?.0, 70));
    let is_template = ["{{", "{%", "<%"].iter().any(|mark| markup.contains(mark));
    prose.say_with(if is_template { "a template" } else { "a web page" }, " titled", title.as_slice());
    let blocks = markup.split("{% block ").skip(1).filter_map(|rest| words::identifiers(rest).next());
    prose.say_list("has the blocks", &codes(blocks, 5));
}

fn elements(xml: &str) -> impl Iterator<Item = &str> {
    let tags = xml.split('<').skip(1).filter(|tag| tag.starts_with(char::is_alphabetic));
    tags.take(200).filter_map(|tag| tag.split(|c: char| c.is_whitespace() || "/>".contains(c)).next())
}
