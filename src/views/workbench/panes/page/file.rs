//! A file's line, its outline, what a pass would be given, and its source.

use super::{directory, signature};
use crate::base::{Result, text, tokens};
use crate::map::index::{File, Map};

use crate::source::outline::{self, Outline, Parse};
use crate::views::workbench::theme::Tone;
use crate::views::workbench::widgets::{Line, source};

/// What a model with a large context is given.
const MAX_INPUT_CHARS: usize = 24_000;
const DEEPEST_INDENT: usize = 6;

pub struct Sheets {
    pub summary: Vec<Line>,
    pub pass: Vec<Line>,
    pub source: Vec<Line>,
}

pub fn sheets(map: &Map, file: &File) -> Result<Sheets> {
    let content = map.snapshot().read(file)?;
    let source = source::of_content(&file.path, &content, &[]);
    let mut summary = [vec![Line::blank()], routing_line(map, file), vec![Line::blank()]].concat();
    let Some(text) = content.text() else {
        summary.extend(source.iter().cloned());
        return Ok(Sheets { summary, pass: source.clone(), source });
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
            summary.extend(outline.error_line(&file.path, text).map(fault));
        }
        Parse::Lexical => {}
    }
    summary.extend(symbols(&outline));

    let input = outline.pass_input(text, MAX_INPUT_CHARS);
    let size = format!("What a pass sees: about {}", text::count(tokens::estimate(&input), "token"));
    let pass =
        [vec![Line::of(Tone::Muted, size).ruled()], source::plain(&input, outline::is_source(&file.path))]
            .concat();
    Ok(Sheets { summary, pass, source })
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
    let prose = Line::blank().and_markup(Tone::Text, &line.prose).join(signature(line.author)).wrapped(0);
    let remark = match line.current {
        true => Line::of(Tone::Muted, format!("{} line", line.author.label())),
        false => Line::of(
            Tone::Stale,
            format!("± The file has changed since this {} line was written.", line.author.label()),
        ),
    };
    vec![prose, remark.wrapped(2)]
}

fn symbols(outline: &Outline) -> Vec<Line> {
    let digits = outline.symbols.iter().map(|symbol| symbol.line).max().unwrap_or(0).to_string().len();
    let row = |row: &outline::Row| {
        let (symbol, depth) = (row.symbol, row.depth.min(DEEPEST_INDENT));
        let tone = match symbol.kind {
            kind if kind.is_type() => Tone::Accent,
            kind if kind.is_callable() => Tone::Code,
            _ => Tone::Text,
        };
        let place = Line::of(Tone::Muted, format!("{:digits$} {}", symbol.line, "  ".repeat(depth)));
        place.and(tone, row.label()).and(Tone::Muted, format!("  {}", symbol.kind))
    };
    let rows: Vec<Line> = outline.rows().iter().map(row).collect();
    if rows.is_empty() { vec![Line::of(Tone::Muted, "It declares nothing.")] } else { rows }
}
