//! One part of one file, with a hash that spares the caller a second reading.

use std::fmt::Write;
use std::sync::Arc;

use super::shown::{Focus, LineRange, Shown, View};
use super::target::{self, Selector, Target};
use super::{focus, notes, page, subtree, symbols};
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
    /// Only the lines that bear on this text. They are always numbered.
    pub focus: Option<String>,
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
    if request.focus.as_ref().is_some_and(|word| word.trim().is_empty() || word.contains('\n')) {
        return Err(Error::input(
            "the focus is empty or has several lines; give a word, or a part of one line",
        ));
    }
    let (mut shown, numbers) = match target::resolve(index, snapshot, &request.from, &request.target)? {
        Target::File(file, _) if request.budget.is_some() => {
            return Err(Error::input(format!(
                "{} is a file, and a budget is for a directory; leave it out",
                file.path
            )));
        }
        Target::File(file, part) => file_part(snapshot, file, &part, request)?,
        Target::Directory(path) if request.focus.is_some() => {
            return Err(Error::input(format!("{path} is a directory, and a focus is for a file; grep it")));
        }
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
    part: &Selector,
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
    let needs_outline =
        request.outline || request.focus.is_some() || is_notebook || matches!(part, Selector::Named(_));
    let outline = if needs_outline { Outline::of(path, &source) } else { Outline::default() };
    let total = source.lines().count();
    let mut shown = Shown { path: path.clone(), line_count: Some(total), ..Shown::default() };
    let mut signatures = Vec::new();
    match part {
        Selector::Whole => shown.ranges.extend((total > 0).then_some(LineRange { start: 1, end: total })),
        Selector::Lines(range) if *range.start() > total => {
            return Err(Error::input(format!(
                "{path} has only {}; ask for lines within it",
                text::count(total, "line")
            )));
        }
        Selector::Lines(range) => {
            shown.view = View::Lines;
            shown.ranges = vec![LineRange { start: *range.start(), end: total.min(*range.end()) }];
        }
        Selector::Named(name) => {
            let chosen = symbols::named(path, &outline, name)?;
            signatures.extend(chosen.iter().map(|symbol| symbol.line));
            shown.select(&chosen, &outline, &source);
        }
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
            listed.filter(|symbol| *part != Selector::Whole || !symbol.local || symbol.parent.is_none()),
        );
        shown.remarks.extend(shown.text.is_empty().then(|| "it declares nothing".to_owned()));
        return Ok((Shown { view: View::Outline, ..shown }, numbers));
    }
    let lines = outline.lines(&source).into_iter();
    let numbers = if let Some(word) = &request.focus {
        let code = outline.bare_code(&source);
        let lines = lines.zip(code.lines()).map(|((number, text), code)| focus::Line { number, text, code });
        let lines: Vec<focus::Line> = lines.filter(|line| is_shown(line.number)).collect();
        shown.quote_around(word, &lines, &outline, &signatures)
    } else {
        shown.quote(lines.filter(|(number, _)| is_shown(*number)), request.numbered)
    };
    let real: Vec<&str> = real.lines().collect();
    let is_quoted = |line: &usize| numbers.binary_search(line).is_ok() && shown.holds(*line);
    let hidden = masked_lines.into_iter().filter(is_quoted);
    let hidden: Vec<&str> = hidden.map(|line| real[line - 1]).collect();
    if !hidden.is_empty() {
        shown.masked = Some(Digest::of(hidden.join("\n")));
        shown.remarks.push(secrets::NOTICE.to_owned());
    }
    shown.remarks.extend(is_notebook.then(|| "code cells only".to_owned()));
    Ok((shown, numbers))
}

impl Shown {
    fn holds(&self, line: usize) -> bool {
        self.ranges.iter().any(|stretch| (stretch.start..=stretch.end).contains(&line))
    }

    /// Adds the lines to the text, and gives their numbers.
    fn quote<'a>(&mut self, lines: impl Iterator<Item = (usize, &'a str)>, numbered: bool) -> Vec<usize> {
        let write = |(number, line)| {
            _ = if numbered {
                writeln!(self.text, "{number}\t{line}")
            } else {
                writeln!(self.text, "{line}")
            };
            number
        };
        lines.map(write).collect()
    }

    /// Adds the lines that bear on `word`, and for each gap one line, whose number is that of the gap's first.
    fn quote_around(
        &mut self,
        word: &str,
        lines: &[focus::Line],
        outline: &Outline,
        signatures: &[usize],
    ) -> Vec<usize> {
        let (kept, match_count) = focus::choose(lines, word, &outline.symbols, signatures);
        let within = std::mem::take(&mut self.ranges);
        self.focus = Some(Focus { text: word.to_owned(), match_count, within });
        let (mut numbers, mut rest) = (Vec::new(), lines);
        for run in kept.chunk_by(|a, b| a == b) {
            let lines = rest.split_off(..run.len()).unwrap_or_default();
            if !run[0] {
                _ = writeln!(self.text, "...\t[{}]", text::count(lines.len(), "line"));
                numbers.push(lines[0].number);
                continue;
            }
            let stretches = lines.chunk_by(|a, b| b.number <= a.number + 1);
            self.ranges
                .extend(stretches.map(|it| LineRange { start: it[0].number, end: it[it.len() - 1].number }));
            numbers.extend(self.quote(lines.iter().map(|line| (line.number, line.text)), true));
        }
        numbers
    }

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
                Some(LineRange { end, .. }) if symbol.start - above <= *end + 1 => {
                    *end = symbol.end.max(*end)
                }
                _ => self.ranges.push(LineRange { start: symbol.start - above, end: symbol.end }),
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
        let (Some(&next), Some(last)) = (next, self.extent().last()) else {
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
        for ranges in [&mut self.ranges].into_iter().chain(self.focus.as_mut().map(|it| &mut it.within)) {
            ranges.retain(|stretch| stretch.start < next);
            ranges.iter_mut().for_each(|stretch| stretch.end = stretch.end.min(next - 1));
        }
    }
}
