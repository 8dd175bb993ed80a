//! The lines that match a pattern, each with the symbol that encloses it.

use std::sync::Arc;
use std::{fmt, io};

use grep_matcher::Matcher;
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::sinks::UTF8;
use grep_searcher::{Searcher, SearcherBuilder, Sink, SinkMatch};
use rayon::prelude::*;
use serde::Serialize;

use super::check_scope;
use super::uses::{excerpt, within};
use crate::base::{Digest, Error, RepoPath, Result, Warnings, secrets, text};
use crate::map::index::{File, FileKind, Snapshot};
use crate::search::route::{Corpus, Router, TextForm};
use crate::source::outline::Outline;
use crate::source::outline::part::Part;
use crate::source::repo::{Content, Repo};

/// In bytes. A longer line is cut.
const LONGEST_VERBATIM: usize = 200;
/// A matcher builds its automaton as it goes, so a new one is slow on its first files.
const FILES_PER_COUNTER: usize = 400;

#[derive(Clone, Debug, Default)]
pub struct GrepRequest {
    pub pattern: String,
    pub scope: RepoPath,
    pub ignores_case: bool,
    /// The pattern is plain text.
    pub is_literal: bool,
    pub whole_words: bool,
    pub limit: usize,
    /// How many lines to give above each match, and below it.
    pub before: usize,
    pub after: usize,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Matches {
    pub matches: Vec<Match>,
    /// The lines and the files, with those that the limit left out.
    pub match_count: usize,
    pub file_count: usize,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Match {
    pub path: RepoPath,
    pub line: usize,
    pub within: Option<String>,
    pub text: String,
    /// The lines around it that no other match has.
    pub before: Vec<String>,
    pub after: Vec<String>,
    /// `text` with its own spacing, if it stands among such lines.
    #[serde(skip)]
    verbatim: Option<String>,
}

/// Product code comes first. It searches what `show` would give, so a pattern cannot probe a credential.
pub fn grep(
    router: &mut Router,
    snapshot: &Arc<Snapshot>,
    request: &GrepRequest,
    warnings: &Warnings,
) -> Result<Matches> {
    let (index, scope) = (&router.index().clone(), &request.scope);
    let matcher = matcher(request)?;
    check_scope(index, snapshot, scope)?;
    let files = snapshot.file(scope).map_or_else(|| snapshot.files_within(scope), std::slice::from_ref);
    router.search(snapshot, warnings, |corpus| {
        Search { repo: index.repo(), corpus, matcher: &matcher, request, warnings }.run(files)
    })
}

fn matcher(request: &GrepRequest) -> Result<RegexMatcher> {
    if request.pattern.is_empty() {
        return Err(Error::input("the pattern is empty; give some text or a regular expression"));
    }
    let mut builder = RegexMatcherBuilder::new();
    builder
        .case_insensitive(request.ignores_case)
        .fixed_strings(request.is_literal)
        .word(request.whole_words);
    builder.multi_line(true).line_terminator(Some(b'\n')).build(&request.pattern).map_err(|cause| {
        let cause = cause.to_string();
        let reason = cause.lines().last().unwrap_or_default().trim_start_matches("error: ");
        Error::input(format!(
            "the pattern is not valid: {reason}; put \\ before a mark that stands for itself"
        ))
    })
}

struct Search<'a> {
    repo: &'a Repo,
    corpus: Corpus<'a>,
    matcher: &'a RegexMatcher,
    request: &'a GrepRequest,
    warnings: &'a Warnings,
}

/// One thread's own, since threads that share a matcher wait for its scratch space.
struct Counter {
    searcher: Searcher,
    matcher: RegexMatcher,
    buffer: Vec<u8>,
}

struct LineCount(usize);

impl Sink for LineCount {
    type Error = io::Error;

    fn matched(&mut self, _: &Searcher, _: &SinkMatch) -> io::Result<bool> {
        self.0 += 1;
        Ok(true)
    }
}

impl Search<'_> {
    /// Counts in every file, and then reads again only those that the limit leaves room for.
    fn run(&self, files: &[File]) -> Result<Matches> {
        let counter = || Counter {
            searcher: SearcherBuilder::new().bom_sniffing(false).line_number(false).build(),
            matcher: self.matcher.clone(),
            buffer: Vec::new(),
        };
        let counted = files
            .par_iter()
            .with_min_len(FILES_PER_COUNTER)
            .map_init(counter, |counter, file| Some((file, self.count(file, counter)?)));
        let mut counted: Vec<(&File, usize)> = counted.flatten().filter(|(_, count)| *count > 0).collect();
        let (match_count, file_count) = (counted.iter().map(|(_, count)| count).sum(), counted.len());
        counted.sort_by_cached_key(|(file, _)| {
            if file.script { Part::of_script(&file.path) } else { Part::of(&file.path) }
        });
        let mut room = self.request.limit;
        counted.retain_mut(|(_, count)| {
            *count = room.min(*count);
            room -= *count;
            *count > 0
        });
        let listed: Result<Vec<Vec<Match>>> =
            counted.par_iter().map(|(file, count)| self.list(file, *count)).collect();
        Ok(Matches { matches: listed?.concat(), match_count, file_count })
    }

    /// `None` if the file is not searched.
    fn count(&self, file: &File, Counter { searcher, matcher, buffer }: &mut Counter) -> Option<usize> {
        if let FileKind::Unreadable(cause) = &file.kind {
            self.warnings.add(cause);
        }
        let member = self.corpus.member(self.corpus.position(&file.path)?)?;
        if file.size > Content::SIZE_LIMIT {
            self.warnings.add(format!("{} is over the size limit and was not searched", file.path));
        }
        let masked;
        let text = match member.text {
            TextForm::Absent => return None,
            TextForm::Verbatim if self.repo.read_unchanged(&file.path, file.size, buffer) => buffer,
            _ => {
                masked = self.masked_text(file)?;
                masked.as_bytes()
            }
        };
        let mut count = LineCount(0);
        searcher.search_slice(&*matcher, text, &mut count).ok()?;
        Some(count.0)
    }

    fn list(&self, file: &File, most: usize) -> Result<Vec<Match>> {
        let text = &self.verbatim_text(file).or_else(|| self.masked_text(file)).unwrap_or_default();
        let symbols = self.corpus.position(&file.path).map(|file| self.corpus.symbols(file)).transpose()?;
        let outline = Outline::recalled(symbols.unwrap_or_default(), Vec::new());
        let wants_context = self.request.before + self.request.after > 0;
        let mut matches = Vec::new();
        let sink = UTF8(|number, line| {
            let at = self.matcher.find(line.as_bytes()).ok().flatten().map_or(0, |found| found.start());
            matches.push(Match {
                path: file.path.clone(),
                line: number as usize,
                within: outline.enclosing(number as usize).map(within),
                text: excerpt(line, at),
                verbatim: wants_context.then(|| verbatim(line, at)),
                ..Match::default()
            });
            Ok(matches.len() < most)
        });
        let mut searcher = SearcherBuilder::new().bom_sniffing(false).build();
        searcher
            .search_slice(self.matcher, text.as_bytes(), sink)
            .map_err(|cause| Error::io("search", file.path.as_str(), &cause))?;
        if wants_context {
            add_context(&mut matches, text, self.request);
        }
        Ok(matches)
    }

    /// The text without a pass of the secret filter, if the index has seen these very bytes pass it unchanged.
    fn verbatim_text(&self, file: &File) -> Option<String> {
        let mut bytes = Vec::new();
        self.repo.read_unchanged(&file.path, file.size, &mut bytes).then_some(())?;
        let member = self.corpus.member_as(self.corpus.position(&file.path)?, Digest::of(&bytes))?;
        String::from_utf8(bytes).ok().filter(|_| member.text == TextForm::Verbatim)
    }

    fn masked_text(&self, file: &File) -> Option<String> {
        let read = self.repo.read(&file.path);
        let content = read.inspect_err(|cause| self.warnings.add_unless_gone(cause, "not searched")).ok()?;
        content.any_text().map(str::to_owned)
    }
}

/// Keeps the spacing, since an agent edits by what it has read.
fn verbatim(line: &str, at: usize) -> String {
    let line = line.trim_end_matches(['\r', '\n']);
    if line.len() > LONGEST_VERBATIM { excerpt(line, at) } else { text::printable(line).into_owned() }
}

fn add_context(matches: &mut [Match], text: &str, request: &GrepRequest) {
    let lines: Vec<&str> = text.lines().collect();
    let shown = |line: &&str| verbatim(line, 0);
    let mut given = 0;
    for at in 0..matches.len() {
        let next = matches.get(at + 1).map_or(lines.len(), |next| next.line - 1);
        let Match { line, before, after, .. } = &mut matches[at];
        let first = (*line - 1).saturating_sub(request.before).max(given);
        given = (*line + request.after).min(next);
        *before = lines[first..*line - 1].iter().map(shown).collect();
        *after = lines[*line..given].iter().map(shown).collect();
    }
}

impl Match {
    fn own_line(&self) -> &String {
        self.verbatim.as_ref().unwrap_or(&self.text)
    }
}

impl Matches {
    /// What to say if nothing was found.
    pub fn advice(&self, scope: &RepoPath) -> Option<String> {
        (self.match_count == 0)
            .then(|| format!("no line in {scope} matches; ignored, secret and binary files are not searched"))
    }
}

impl fmt::Display for Matches {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} in {}", text::count(self.match_count, "line"), text::count(self.file_count, "file"))?;
        for in_file in self.matches.chunk_by(|a, b| a.path == b.path) {
            writeln!(f, "{}", in_file[0].path)?;
            if in_file[0].verbatim.is_some() {
                write_passages(f, in_file)?;
            } else {
                write_lines(f, in_file)?;
            }
        }
        let mut quoted =
            self.matches.iter().flat_map(|it| it.before.iter().chain(&it.after).chain([it.own_line()]));
        if quoted.any(|line| line.contains(secrets::MASK)) {
            writeln!(f, "[{}]", secrets::NOTICE)?;
        }
        match self.match_count - self.matches.len() {
            0 => Ok(()),
            more => writeln!(f, "[{} more; narrow the pattern or the path]", text::grouped(more as u64)),
        }
    }
}

fn write_lines(f: &mut fmt::Formatter<'_>, in_file: &[Match]) -> fmt::Result {
    for in_symbol in in_file.chunk_by(|a, b| a.within == b.within) {
        match (&in_symbol[0].within, in_symbol) {
            (None, _) => in_symbol.iter().try_for_each(|it| writeln!(f, "  {}: {}", it.line, it.text))?,
            (Some(name), [only]) => {
                writeln!(f, "  {} in {}: {}", only.line, text::one_line(name), only.text)?
            }
            (Some(name), _) => {
                writeln!(f, "  in {}", text::one_line(name))?;
                in_symbol.iter().try_for_each(|it| writeln!(f, "    {}: {}", it.line, it.text))?;
            }
        }
    }
    Ok(())
}

/// As in grep, a colon follows the number of a line that matches, and a hyphen that of its neighbour.
fn write_passages(f: &mut fmt::Formatter<'_>, in_file: &[Match]) -> fmt::Result {
    let mut previous: Option<&Match> = None;
    for found in in_file {
        let first = found.line - found.before.len();
        let follows_on = previous.is_some_and(|it| it.line + it.after.len() + 1 == first);
        if !follows_on {
            let place = found.within.as_ref().map(|name| format!(" in {}", text::one_line(name)));
            writeln!(f, "--{}", place.unwrap_or_default())?;
        }
        (first..).zip(&found.before).try_for_each(|(number, line)| writeln!(f, "{number}-{line}"))?;
        writeln!(f, "{}:{}", found.line, found.own_line())?;
        (found.line + 1..).zip(&found.after).try_for_each(|(number, line)| writeln!(f, "{number}-{line}"))?;
        previous = Some(found);
    }
    Ok(())
}
