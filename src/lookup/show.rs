//! One part of one file, with a hash that spares the caller a second reading.

use std::fmt::{self, Write};

use serde::Serialize;

use super::target::{self, Part, Target};
use super::{page, symbols};
use crate::base::{Digest, Error, RepoPath, Result, text};
use crate::index::{File, Index, Map, Snapshot};
use crate::outline::{Outline, Parse, Symbol};
use crate::repo::{Body, Unread};

#[derive(Clone, Debug, Default)]
pub struct Request {
    /// `path`, `path#Symbol`, `path#Heading` or `path:10-40`.
    pub target: String,
    /// Where a relative path starts.
    pub from: RepoPath,
    /// The symbols and their lines, in place of the text.
    pub outline: bool,
    pub numbered: bool,
    /// The hash of an earlier reply.
    pub known: Option<String>,
    /// Longer text is cut at a line, and the reply says how to go on.
    pub max_chars: Option<usize>,
}

/// `Display` gives a line that says what this is, and then the text.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Shown {
    pub path: RepoPath,
    pub view: View,
    /// For people: `method Cache.get`, `outline` or `stale page`.
    pub title: String,
    /// Each stretch of the file that the text holds, or outlines.
    pub ranges: Vec<Stretch>,
    /// Of the text alone, so it outlives edits elsewhere in the file.
    pub hash: String,
    /// The caller has this text already, and it is left out.
    pub unchanged: bool,
    pub text: String,
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum View {
    #[default]
    File,
    Lines,
    Symbol,
    Outline,
    Directory,
}

/// Counted from 1, both ends included.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Stretch {
    pub start: usize,
    pub end: usize,
}

impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<String> = self.ranges.iter().map(|it| symbols::lines(it.start, it.end)).collect();
        let place = format!("{}{}{}", self.path, if lines.is_empty() { "" } else { ":" }, lines.join(","));
        if self.unchanged {
            return writeln!(f, "unchanged: {place}");
        }
        write!(
            f,
            "{place} {}, hash {}\n{}",
            text::one_line(&self.title),
            self.hash,
            text::printable(&self.text)
        )?;
        self.notes.iter().try_for_each(|note| writeln!(f, "[{}]", text::one_line(note)))
    }
}

pub fn show(index: &Index, request: &Request) -> Result<Shown> {
    let snapshot = index.snapshot()?;
    let mut shown = match target::resolve(index, &snapshot, &request.from, &request.target)? {
        Target::File(file, part) => file_part(&snapshot, file, &part, request)?,
        Target::Directory(path) => {
            let (title, text) = page::render(&Map::new(snapshot.clone()), &path);
            Shown { path, view: View::Directory, title, text, ..Shown::default() }
        }
    };
    if let Some(max_chars) = request.max_chars {
        shown.cut(max_chars);
    }
    shown.hash = format!("{:.12}", Digest::of(&shown.text));
    if request.known.as_ref().is_some_and(|known| known.trim().eq_ignore_ascii_case(&shown.hash)) {
        shown = Shown { unchanged: true, text: String::new(), notes: Vec::new(), ..shown };
    }
    Ok(shown)
}

fn file_part(snapshot: &Snapshot, file: &File, part: &Part, request: &Request) -> Result<Shown> {
    let path = &file.path;
    let content = snapshot.read(file)?;
    let source = match (content.body, content.noisy_text) {
        (Body::Text(source), _) | (_, Some(source)) => source,
        (Body::Unread(Unread::Empty), _) => String::new(),
        (Body::Unread(reason), _) => {
            return Err(Error::path(format!(
                "{path} is a {}, which is never shown; name a text file",
                reason.label()
            )));
        }
    };
    let is_notebook = path.extension().as_deref() == Some("ipynb");
    let needs_outline = request.outline || is_notebook || matches!(part, Part::Named(_));
    let outline = if needs_outline { Outline::of(path, &source) } else { Outline::default() };
    let total = source.lines().count();
    let mut shown = Shown { path: path.clone(), ..Shown::default() };
    match part {
        Part::Whole => {
            shown.title = "file".to_owned();
            shown.ranges.extend((total > 0).then_some(Stretch { start: 1, end: total }));
        }
        Part::Lines(range) if *range.start() > total => {
            return Err(Error::input(format!(
                "{path} has only {}; ask for lines within it",
                text::count(total, "line")
            )));
        }
        Part::Lines(range) => {
            (shown.view, shown.title) = (View::Lines, format!("of {}", text::count(total, "line")));
            shown.ranges = vec![Stretch { start: *range.start(), end: total.min(*range.end()) }];
        }
        Part::Named(name) => shown.select(&symbols::named(path, &outline, name)?, &outline, &source),
    }
    if let Parse::Limited(limit) = outline.parse {
        shown.notes.push(format!("not parsed, because {limit}; names and lines are a best guess"));
    }
    let stretches = shown.ranges.clone();
    let is_shown = |line: usize| stretches.iter().any(|it| (it.start..=it.end).contains(&line));
    if request.outline {
        let listed = outline.symbols.iter().filter(|symbol| is_shown(symbol.line));
        shown.text = symbols::render(
            listed.filter(|symbol| *part != Part::Whole || !symbol.local || symbol.parent.is_none()),
        );
        shown.notes.extend(shown.text.is_empty().then(|| "it declares nothing".to_owned()));
        (shown.view, shown.title) = (View::Outline, "outline".to_owned());
        return Ok(shown);
    }
    for (number, line) in outline.lines(&source).into_iter().filter(|(number, _)| is_shown(*number)) {
        _ = if request.numbered {
            writeln!(shown.text, "{number}\t{line}")
        } else {
            writeln!(shown.text, "{line}")
        };
    }
    shown.title += if is_notebook { " (code cells)" } else { "" };
    Ok(shown)
}

impl Shown {
    /// Takes each symbol with the comments straight above it, and points to members that lie elsewhere.
    fn select(&mut self, chosen: &[&Symbol], outline: &Outline, source: &str) {
        let Some(first) = chosen.first() else { return };
        let blanked = outline.blanked(source);
        let is_comment: Vec<bool> = source
            .lines()
            .zip(blanked.lines())
            .map(|(line, code)| code.trim().is_empty() && !line.trim().is_empty())
            .collect();
        for symbol in chosen {
            let above =
                is_comment.iter().take(symbol.start - 1).rev().take_while(|is_comment| **is_comment).count();
            match self.ranges.last_mut() {
                Some(Stretch { end, .. }) if symbol.start - above <= *end + 1 => *end = symbol.end.max(*end),
                _ => self.ranges.push(Stretch { start: symbol.start - above, end: symbol.end }),
            }
        }
        (self.view, self.title) = (View::Symbol, format!("{} {}", first.kind, first.qualified()));
        let is_apart = |symbol: &&Symbol| {
            symbol.parent.as_ref() == Some(&first.name)
                && !chosen.iter().any(|it| (it.start..=it.end).contains(&symbol.line))
        };
        let apart = outline
            .symbols
            .iter()
            .filter(|symbol| first.kind.is_type() && symbol.kind.is_callable())
            .filter(is_apart);
        let apart: Vec<String> =
            apart.map(|it| format!("{} {}", it.name, symbols::lines(it.start, it.end))).collect();
        if !apart.is_empty() {
            self.notes.push(format!("its methods: {}", text::clip(&apart.join(", "), 600)));
        }
    }

    fn cut(&mut self, max_chars: usize) {
        let Some((limit, _)) = self.text.char_indices().nth(max_chars) else { return };
        let total = self.text.lines().count();
        let Some(line_end) = self.text[..limit].rfind('\n') else {
            self.text.replace_range(limit.., "\n");
            self.notes.push("cut inside its first line, which is too long to show".to_owned());
            return;
        };
        self.text.truncate(line_end + 1);
        let kept = self.text.lines().count();
        match self.ranges.as_mut_slice() {
            [Stretch { start, end }] if *end - *start + 1 == total && self.view != View::Outline => {
                let rest = symbols::lines(*start + kept, *end);
                *end = *start + kept - 1;
                self.notes.push(format!("cut; the rest is {}:{rest}, or ask for the outline", self.path));
            }
            _ => self.notes.push(format!(
                "cut, with {} to go; ask for a smaller part",
                text::count(total - kept, "line")
            )),
        }
    }
}
