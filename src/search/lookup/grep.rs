//! The lines that match a pattern, each with the symbol that encloses it.

use std::fmt;
use std::sync::Arc;

use grep_matcher::Matcher;
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::sinks::Bytes;
use grep_searcher::{Searcher, SearcherBuilder};
use rayon::prelude::*;
use serde::Serialize;

use super::check_scope;
use super::uses::{excerpt, within};
use crate::base::{Error, RepoPath, Result, Warnings, secrets, text};
use crate::map::index::{File, FileKind, Index, Snapshot};
use crate::search::route::{Corpus, Router};
use crate::source::outline::Outline;
use crate::source::outline::part::Part;
use crate::source::repo::Content;

/// In bytes. A longer line is cut.
const LONGEST_VERBATIM: usize = 200;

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

struct MatchingFile<'a> {
    file: &'a File,
    count: usize,
    /// Kept only for as many as could be listed.
    lines: Vec<Match>,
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
    let searcher = || SearcherBuilder::new().bom_sniffing(false).build();
    let search = |searcher: &mut Searcher, file| search(index, searcher, &matcher, file, request, warnings);
    let mut found: Vec<MatchingFile> = files.par_iter().map_init(searcher, search).flatten().collect();
    let (match_count, file_count) = (found.iter().map(|it| it.count).sum(), found.len());
    found.sort_by_cached_key(|it| {
        if it.file.script { Part::of_script(&it.file.path) } else { Part::of(&it.file.path) }
    });
    let mut room = request.limit;
    found.retain_mut(|it| {
        it.lines.truncate(room);
        room -= it.lines.len();
        !it.lines.is_empty()
    });
    if found.is_empty() {
        return Ok(Matches::default());
    }
    let matches = router.search(snapshot, warnings, |corpus| {
        found.par_iter().map(|it| with_symbols(corpus, it)).collect::<Result<Vec<_>>>()
    })?;
    Ok(Matches { matches: matches.concat(), match_count, file_count })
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

fn search<'a>(
    index: &Index,
    searcher: &mut Searcher,
    matcher: &RegexMatcher,
    file: &'a File,
    request: &GrepRequest,
    warnings: &Warnings,
) -> Option<MatchingFile<'a>> {
    if let FileKind::Unreadable(cause) = &file.kind {
        warnings.add(cause);
    }
    if file.kind != FileKind::Regular {
        return None;
    }
    if file.size > Content::SIZE_LIMIT {
        warnings.add(format!("{} is over the size limit and was not searched", file.path));
        return None;
    }
    let cannot_read = |cause: &std::io::Error| {
        warnings.add_unless_gone(&Error::io("read", file.path.as_str(), cause), "not searched")
    };
    let bytes = index.repo().read_raw(&file.path).inspect_err(cannot_read).ok()?;
    // Most files are plain and do not match, so they are neither decoded nor masked.
    let is_plain = !bytes.starts_with("\u{feff}".as_bytes())
        && memchr::memchr(b'\r', &bytes).is_none()
        && str::from_utf8(&bytes).is_ok();
    if is_plain && matcher.find_candidate_line(&bytes).is_ok_and(|line| line.is_none()) {
        return None;
    }
    let content = Content::from_bytes(&file.path, &bytes);
    let wants_context = request.before + request.after > 0;
    let (mut count, mut lines) = (0, Vec::new());
    let sink = Bytes(|number, line| {
        count += 1;
        if lines.len() < request.limit {
            let at = matcher.find(line).ok().flatten().map_or(0, |found| found.start());
            let line = String::from_utf8_lossy(line);
            lines.push(Match {
                path: file.path.clone(),
                line: number as usize,
                text: excerpt(&line, at),
                verbatim: wants_context.then(|| verbatim(&line, at)),
                ..Match::default()
            });
        }
        Ok(true)
    });
    let text = content.any_text()?;
    searcher.search_slice(matcher, text.as_bytes(), sink).inspect_err(cannot_read).ok()?;
    if wants_context {
        add_context(&mut lines, text, request);
    }
    (count > 0).then_some(MatchingFile { file, count, lines })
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

fn with_symbols(corpus: Corpus, found: &MatchingFile) -> Result<Vec<Match>> {
    let path = &found.file.path;
    let symbols = corpus.position(path).map(|file| corpus.symbols(file)).transpose()?;
    let outline = Outline::recalled(symbols.unwrap_or_default(), Vec::new());
    let with_symbol = |it: &Match| Match { within: outline.enclosing(it.line).map(within), ..it.clone() };
    Ok(found.lines.iter().map(with_symbol).collect())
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
