//! A file's line, its outline, what a pass would be given, and its source.

use super::directory;
use crate::base::{RepoPath, Result, text, tokens};
use crate::map::drift::Drifted;
use crate::map::index::{File, Map};
use crate::model::MAX_INPUT_CHARS;
use crate::source::outline::{self, Outline, Parse};
use crate::views::workbench::target::Target;
use crate::views::workbench::theme::Tone;
use crate::views::workbench::widgets::{Diff, Document, Line, source};

const DEEPEST_INDENT: usize = 6;

pub fn summary(map: &Map, file: &File) -> Result<Document> {
    let content = map.snapshot().read(file)?;
    let mut summary =
        Document::from([vec![Line::blank()], routing_line(map, file), vec![Line::blank()]].concat());
    let Some(text) = content.text() else {
        summary.lines.extend(source::of_content(&file.path, &content, &[]));
        return Ok(summary);
    };
    let outline = Outline::of(&file.path, text);
    let language = outline.language.map_or("text", |language| language.name);
    let facts =
        format!("{language} · {} · {}", text::count(text.lines().count(), "line"), text::size(content.size));
    summary.push(Line::heading("Outline").right(Line::of(Tone::Muted, facts)));
    match outline.parse {
        Parse::Limited(limit) => {
            summary.push(Line::prose(Tone::Stale, format!("! Not parsed, because {limit}.")))
        }
        Parse::Errors | Parse::Clean => {
            let fault = |line| Line::prose(Tone::Stale, format!("! The grammar did not accept line {line}."));
            summary.lines.extend(outline.error_line(&file.path, text).map(fault));
        }
        Parse::Lexical => {}
    }
    summary.append(symbols(&file.path, &outline));
    Ok(summary)
}

pub fn pass(map: &Map, file: &File) -> Result<Document> {
    let content = map.snapshot().read(file)?;
    let Some(text) = content.text() else { return Ok(source::of_content(&file.path, &content, &[]).into()) };
    let outline = Outline::of(&file.path, text);
    let input = outline.pass_input(text, MAX_INPUT_CHARS);
    let size = format!("What a pass sees: about {}", text::count(tokens::estimate(&input), "token"));
    let language = outline.language.filter(|_| outline::is_source(&file.path));
    Ok([vec![Line::of(Tone::Muted, size).ruled()], source::plain(language, &input)].concat().into())
}

/// Every line is a link to itself. The gutter shows what `drifted` found.
pub fn source(map: &Map, file: &File, drifted: Option<&Drifted>) -> Result<Document> {
    let content = map.snapshot().read(file)?;
    let Some(text) = content.text() else { return Ok(source::of_content(&file.path, &content, &[]).into()) };
    let hunks = drifted.and_then(|drifted| drifted.diff.as_deref()).unwrap_or_default();
    let signs = Diff::parse(hunks).gutter(text.lines().count());
    let mut document = Document::default();
    for (line, number) in
        source::numbered(&file.path, text, 1, |number| signs.get(&number).copied()).into_iter().zip(1..)
    {
        if signs.contains_key(&number) && !signs.contains_key(&(number - 1)) {
            document.note_change();
        }
        document.link([line], Target::at(&file.path, number));
    }
    Ok(document)
}

/// To follow a diff.
pub fn its_line(map: &Map, file: &File) -> Document {
    [vec![Line::blank(), Line::heading("Its line")], routing_line(map, file)].concat().into()
}

fn routing_line(map: &Map, file: &File) -> Vec<Line> {
    let parent = file.path.parent().unwrap_or_default();
    let Some(line) = map.line(file) else {
        if map.directory(&parent).is_some_and(|parent| parent.folded) {
            return directory::folded(map, &file.path);
        }
        let no_line = || Line::prose(Tone::Muted, "It has no line yet. A pact writes one.");
        return vec![directory::obstacle(map, &parent).unwrap_or_else(no_line)];
    };
    let prose =
        Line::blank().and_markup(Tone::Text, &line.prose).join(directory::signature(line.author)).wrapped(0);
    let remark = if line.current {
        Line::of(Tone::Muted, format!("{} line", line.author.label()))
    } else {
        Line::of(
            Tone::Stale,
            format!("± The file has changed since this {} line was written.", line.author.label()),
        )
    };
    vec![prose, remark.wrapped(2)]
}

fn symbols(path: &RepoPath, outline: &Outline) -> Document {
    let digits = outline.symbols.iter().map(|symbol| symbol.line).max().unwrap_or(0).to_string().len();
    let row = |row: &outline::Row| {
        let (symbol, depth) = (row.symbol, row.depth.min(DEEPEST_INDENT));
        let tone = match symbol.kind {
            kind if kind.is_type() => Tone::Type,
            kind if kind.is_callable() => Tone::Code,
            _ => Tone::Text,
        };
        let place = Line::of(Tone::Muted, format!("{:digits$} {}", symbol.line, "  ".repeat(depth)));
        place.and(tone, row.label()).and(Tone::Muted, format!("  {}", symbol.kind))
    };
    let mut document = Document::default();
    outline
        .rows()
        .iter()
        .for_each(|listed| document.link([row(listed)], Target::at(path, listed.symbol.line)));
    if document.lines.is_empty() {
        document.push(Line::of(Tone::Muted, "It declares nothing."));
    }
    document
}
