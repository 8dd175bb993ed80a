//! One part of one file, with a hash that spares the caller a second reading.

use std::fmt::Write;
use std::sync::Arc;

use super::shown::{Shown, Stretch, View};
use super::target::{self, Part, Target};
use super::{notes, page, subtree, symbols};
use crate::base::{Digest, Error, Hasher, RepoPath, Result, Warnings, secrets, text};
use crate::map::index::{File, Freshness, Index, Map, Snapshot};
use crate::source::outline::{Outline, Parse, Symbol};
use crate::source::repo::{Body, Unread};

#[derive(Clone, Debug, Default)]
pub struct ShowRequest {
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
    pub limit: Option<Limit>,
    /// For a directory, the map of all below it in this many tokens, in place of its page.
    pub budget: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub enum Limit {
    Characters(usize),
    /// Of the text as it is printed.
    Bytes(usize),
}

impl Limit {
    /// Where the first character that does not fit begins.
    fn passed_at(self, text: &str) -> Option<usize> {
        let mut used = 0;
        let passed = match self {
            Self::Characters(most) => text.char_indices().nth(most),
            Self::Bytes(most) => text.char_indices().find(|(_, c)| {
                used += text::printable(c.encode_utf8(&mut [0; 4])).len();
                used > most
            }),
        };
        passed.map(|(at, _)| at)
    }
}

pub fn show(
    index: &Index,
    snapshot: &Arc<Snapshot>,
    request: &ShowRequest,
    warnings: &Warnings,
) -> Result<Shown> {
    let (mut shown, numbers) = match target::resolve(index, snapshot, &request.from, &request.target)? {
        Target::File(file, _) if request.budget.is_some() => {
            return Err(Error::input(format!(
                "{} is a file, and a budget is for a directory; leave it out",
                file.path
            )));
        }
        Target::File(file, part) => file_part(snapshot, file, &part, request)?,
        Target::Directory(path) => {
            let map = Map::new(snapshot.clone());
            match request.budget {
                Some(tokens) => (
                    subtree::within(&map, &path, tokens, &notes::on(index, snapshot, &[&path], warnings))?,
                    Vec::new(),
                ),
                None => (page::render(&map, &path), Vec::new()),
            }
        }
    };
    // With all of the text and the place of the cut, no edit beyond the cut passes as unchanged.
    let mut hash = Hasher::new("show");
    hash.add(&shown.text).add(shown.state.map_or("", Freshness::label));
    if let Some(real_lines) = shown.masked {
        hash.add(real_lines.as_bytes());
    }
    if let Some(limit) = request.limit.and_then(|limit| limit.passed_at(&shown.text)) {
        shown.cut_before(limit, &numbers);
    }
    shown.hash = format!("{:.*}", Shown::HASH_DIGITS, hash.add(shown.text.len().to_string()).finish());
    shown.notes = notes::on(index, snapshot, &[&shown.path], warnings);
    if request.known.as_ref().is_some_and(|known| known.trim().eq_ignore_ascii_case(&shown.hash)) {
        shown = Shown { unchanged: true, text: String::new(), ..shown };
    }
    Ok(shown)
}

/// With the line of the file at which each line of the text starts.
fn file_part(
    snapshot: &Snapshot,
    file: &File,
    part: &Part,
    request: &ShowRequest,
) -> Result<(Shown, Vec<usize>)> {
    let path = &file.path;
    let content = snapshot.read(file)?;
    let masked_lines = content.masked_lines();
    let real = content.unmasked().filter(|_| !masked_lines.is_empty()).unwrap_or_default().to_owned();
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
    let mut shown = Shown { path: path.clone(), line_count: Some(total), ..Shown::default() };
    match part {
        Part::Whole => shown.ranges.extend((total > 0).then_some(Stretch { start: 1, end: total })),
        Part::Lines(range) if *range.start() > total => {
            return Err(Error::input(format!(
                "{path} has only {}; ask for lines within it",
                text::count(total, "line")
            )));
        }
        Part::Lines(range) => {
            shown.view = View::Lines;
            shown.ranges = vec![Stretch { start: *range.start(), end: total.min(*range.end()) }];
        }
        Part::Named(name) => shown.select(&symbols::named(path, &outline, name)?, &outline, &source),
    }
    if let Parse::Limited(limit) = outline.parse {
        shown.remarks.push(format!("not parsed, because {limit}; names and lines are a best guess"));
    }
    if let Some(encoding) = content.guessed_encoding {
        shown.remarks.push(format!("not UTF-8; read as {encoding}, which is a guess"));
    }
    let stretches = shown.ranges.clone();
    let is_shown = |line: usize| {
        let next = stretches.partition_point(|stretch| stretch.end < line);
        stretches.get(next).is_some_and(|stretch| stretch.start <= line)
    };
    if request.outline {
        let listed = outline.symbols.iter().filter(|symbol| is_shown(symbol.line));
        let numbers;
        (shown.text, numbers) = symbols::render(
            listed.filter(|symbol| *part != Part::Whole || !symbol.local || symbol.parent.is_none()),
        );
        shown.remarks.extend(shown.text.is_empty().then(|| "it declares nothing".to_owned()));
        return Ok((Shown { view: View::Outline, ..shown }, numbers));
    }
    let mut numbers = Vec::new();
    for (number, line) in outline.lines(&source).into_iter().filter(|(number, _)| is_shown(*number)) {
        numbers.push(number);
        _ = if request.numbered {
            writeln!(shown.text, "{number}\t{line}")
        } else {
            writeln!(shown.text, "{line}")
        };
    }
    let real: Vec<&str> = real.lines().collect();
    let hidden = masked_lines.into_iter().filter(|line| numbers.binary_search(line).is_ok());
    let hidden: Vec<&str> = hidden.map(|line| real[line - 1]).collect();
    if !hidden.is_empty() {
        shown.masked = Some(Digest::of(hidden.join("\n")));
        shown.remarks.push(secrets::NOTICE.to_owned());
    }
    shown.remarks.extend(is_notebook.then(|| "code cells only".to_owned()));
    Ok((shown, numbers))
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
        (self.view, self.kind, self.symbol) = (View::Symbol, Some(first.kind), Some(first.qualified()));
        if chosen.iter().any(|symbol| symbol.guessed_end) {
            self.remarks.push("its end is a guess, made without a grammar; it may go on below".to_owned());
        }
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
            self.remarks.push(format!("its methods: {}", text::clip(&apart.join(", "), 600)));
        }
    }

    /// Keeps the whole lines before the byte `limit`, and narrows the ranges to them.
    fn cut_before(&mut self, limit: usize, numbers: &[usize]) {
        self.cut = true;
        let total = self.text.lines().count();
        match self.text[..limit].rfind('\n') {
            Some(line_end) => self.text.truncate(line_end + 1),
            None => {
                self.text.replace_range(limit.., "\n");
                self.remarks.push("cut inside its first line, which is too long to show".to_owned());
            }
        }
        let kept = self.text.lines().count();
        // Several lines of a notebook or an outline may start on one line of the file.
        let next = numbers.get(kept).filter(|next| **next > numbers[0]);
        let (Some(&next), Some(last)) = (next, self.ranges.last()) else {
            let left = text::count(total - kept, "line");
            self.remarks
                .extend((total > kept).then(|| format!("cut, with {left} to go; ask for a smaller part")));
            return;
        };
        let rest = format!("{}:{}", self.path, symbols::lines(next, last.end));
        self.remarks.push(match self.view {
            View::Outline => format!("cut; the rest is the outline of {rest}"),
            _ => format!("cut; the rest is {rest}, or ask for the outline"),
        });
        self.ranges.retain(|stretch| stretch.start < next);
        self.ranges.iter_mut().for_each(|stretch| stretch.end = stretch.end.min(next - 1));
    }
}
