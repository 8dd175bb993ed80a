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

#[derive(Clone, Debug, Default)]
pub struct GrepRequest {
    pub pattern: String,
    pub scope: RepoPath,
    pub ignores_case: bool,
    /// The pattern is plain text.
    pub is_literal: bool,
    pub whole_words: bool,
    pub limit: usize,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Matches {
    pub matches: Vec<Match>,
    /// The lines and the files, with those that the limit left out.
    pub match_count: usize,
    pub file_count: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct Match {
    pub path: RepoPath,
    pub line: usize,
    pub within: Option<String>,
    pub text: String,
}

struct MatchingFile<'a> {
    file: &'a File,
    count: usize,
    /// Kept only for as many as could be listed.
    lines: Vec<(usize, String)>,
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
    let search =
        |searcher: &mut Searcher, file| search(index, searcher, &matcher, file, request.limit, warnings);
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
    limit: usize,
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
    let (mut count, mut lines) = (0, Vec::new());
    let sink = Bytes(|number, line| {
        count += 1;
        if lines.len() < limit {
            let at = matcher.find(line).ok().flatten().map_or(0, |found| found.start());
            lines.push((number as usize, excerpt(&String::from_utf8_lossy(line), at)));
        }
        Ok(true)
    });
    searcher.search_slice(matcher, content.any_text()?.as_bytes(), sink).inspect_err(cannot_read).ok()?;
    (count > 0).then_some(MatchingFile { file, count, lines })
}

fn with_symbols(corpus: Corpus, found: &MatchingFile) -> Result<Vec<Match>> {
    let path = &found.file.path;
    let symbols = corpus.position(path).map(|file| corpus.symbols(file)).transpose()?;
    let outline = Outline::recalled(symbols.unwrap_or_default(), Vec::new());
    let with_symbol = |(line, text): &(usize, String)| Match {
        path: path.clone(),
        line: *line,
        within: outline.enclosing(*line).map(within),
        text: text.clone(),
    };
    Ok(found.lines.iter().map(with_symbol).collect())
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
            for in_symbol in in_file.chunk_by(|a, b| a.within == b.within) {
                match (&in_symbol[0].within, in_symbol) {
                    (None, _) => {
                        in_symbol.iter().try_for_each(|it| writeln!(f, "  {}: {}", it.line, it.text))?
                    }
                    (Some(name), [only]) => {
                        writeln!(f, "  {} in {}: {}", only.line, text::one_line(name), only.text)?
                    }
                    (Some(name), _) => {
                        writeln!(f, "  in {}", text::one_line(name))?;
                        in_symbol.iter().try_for_each(|it| writeln!(f, "    {}: {}", it.line, it.text))?;
                    }
                }
            }
        }
        if self.matches.iter().any(|found| found.text.contains(secrets::MASK)) {
            writeln!(f, "[{}]", secrets::NOTICE)?;
        }
        match self.match_count - self.matches.len() {
            0 => Ok(()),
            more => writeln!(f, "[{} more; narrow the pattern or the path]", text::grouped(more as u64)),
        }
    }
}
