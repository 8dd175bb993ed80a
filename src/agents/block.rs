//! The marked block in an instruction file. It is spliced as bytes, so the rest stays as its owner saved it.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{Event, Parser, Tag};
use regex::bytes::Regex;

use super::{Edit, codebook, seal};
use crate::base::{Error, RepoPath, Result, text};
use crate::source::repo::Repo;

const VERSION: &str = "1";
const END: &str = "<!-- warlock:end -->";
const AGENTS: &str = "agents=";
const FOUND: &str = "found=";
const DIGEST: &str = "digest=";
const ADVICE: &str = include_str!("../../assets/agents/block.md");
/// So that removal can tell warlock's lines in an older block that someone has edited.
const EARLIER_ADVICE: &str = include_str!("../../assets/agents/earlier-blocks.md");
const TERSE: &str = include_str!("../../assets/agents/terse.md");
const GUARDS: &str = include_str!("../../assets/agents/guards.md");
const IMPORT: &str = "@AGENTS.md\n";

static MARKER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?mR)^\u{FEFF}?(<!-- warlock:(begin|end)(.*?) -->)[ \t]*$")
        .expect("the pattern is a constant")
});

/// All that decides a block's text. No time, count or path of this machine does, so a prompt cache survives.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Block {
    /// It only imports AGENTS.md.
    pub import: bool,
    pub terse: bool,
    pub guards: bool,
    pub codebook: Option<String>,
    /// The names of those that are wired.
    pub agents: BTreeSet<String>,
    /// What was there before warlock, though removing warlock would otherwise take it away: an empty
    /// `mcpServers`, say. It is recorded here so that any clone can undo the wiring exactly.
    pub found: BTreeSet<String>,
}

impl Block {
    fn body(&self) -> String {
        if self.import {
            return IMPORT.to_owned();
        }
        let parts = [
            Some(ADVICE),
            self.terse.then_some(TERSE),
            self.guards.then_some(GUARDS),
            self.codebook.as_deref(),
        ];
        parts
            .into_iter()
            .flatten()
            .map(|part| part.trim_end().replace('\r', "") + "\n")
            .collect::<Vec<_>>()
            .join("\n")
    }

    fn marker(&self, digest: &str) -> String {
        let flags = [(self.import, " import"), (self.terse, " terse"), (self.guards, " guards")];
        let mut words: String = flags.into_iter().filter_map(|(set, word)| set.then_some(word)).collect();
        if !self.agents.is_empty() {
            words += &format!(" {AGENTS}{}", Vec::from_iter(self.agents.iter().cloned()).join(","));
        }
        words.extend(self.found.iter().map(|place| format!(" {FOUND}{place}")));
        format!("<!-- warlock:begin {VERSION}{words} {DIGEST}{digest} -->")
    }

    fn render(&self, newline: &str) -> String {
        let body = self.body();
        format!("{}\n{body}{END}", self.marker(&seal::of(&body))).replace('\n', newline)
    }
}

/// A block as it stands in a file.
struct Marked {
    block: Block,
    /// With the markers, and without them.
    whole: Range<usize>,
    inside: Range<usize>,
    text: String,
    /// Of the text that warlock last wrote there.
    digest: String,
}

impl Marked {
    /// Emptying a block gives it back to warlock.
    fn is_edited(&self) -> bool {
        !self.text.trim().is_empty() && seal::of(&self.text) != self.digest
    }
}

/// An instruction file, which may not exist.
pub struct Instructions<'a> {
    content: Option<&'a [u8]>,
    marked: Option<Marked>,
}

impl<'a> Instructions<'a> {
    pub fn of(file: &'a Edit) -> Result<Self> {
        Self::parse(&file.path, file.before.as_deref())
    }

    pub fn parse(path: &RepoPath, content: Option<&'a [u8]>) -> Result<Self> {
        let bytes = content.unwrap_or_default();
        if text::has_nul_in_probe(bytes) {
            return Err(Error::input(format!("{path} is not UTF-8, which agents expect; save it as UTF-8")));
        }
        let quoted = fenced(bytes);
        let is_quoted = |at: usize| quoted.iter().any(|fence| fence.contains(&at));
        let markers: Vec<_> =
            MARKER.captures_iter(bytes).filter(|it| !is_quoted(it.get_match().start())).collect();
        let marked = match markers.as_slice() {
            [] => None,
            [begin, end] if &begin[2] == b"begin" && &end[2] == b"end" => {
                let whole = begin.get(1).map_or(0, |marker| marker.start())..end.get_match().end();
                let inside = begin.get_match().end()..end.get_match().start();
                let marked = read(&String::from_utf8_lossy(&begin[3]), bytes, whole, inside);
                Some(marked.ok_or_else(|| {
                    Error::input(format!("{path} was wired by a newer warlock; upgrade warlock"))
                })?)
            }
            [.., last] => {
                let line = 1 + memchr::memchr_iter(b'\n', &bytes[..last.get_match().start()]).count();
                return Err(Error::input(format!(
                    "{path}:{line}: warlock's markers are not one begin and one end; mend them, or delete the block"
                )));
            }
        };
        Ok(Self { content, marked })
    }

    pub fn block(&self) -> Option<&Block> {
        self.marked.as_ref().map(|marked| &marked.block)
    }

    /// What stands between the markers.
    pub fn block_text(&self) -> Option<&str> {
        self.marked.as_ref().map(|marked| marked.text.trim_start())
    }

    pub fn is_edited(&self) -> bool {
        self.marked.as_ref().is_some_and(Marked::is_edited)
    }

    fn newline(&self) -> &'static str {
        let content = self.content.unwrap_or_default();
        let first_line = content.split(|byte| *byte == b'\n').next().unwrap_or_default();
        // After a final CR, a bare LF would make a CRLF, and removal would take both.
        if first_line.ends_with(b"\r") || content.ends_with(b"\r") { "\r\n" } else { "\n" }
    }

    /// A new block ends as the file did, with a newline or without, which tells its removal what to take.
    /// Of a block that has been edited, only the marker changes.
    pub fn with_block(&self, wanted: &Block) -> Vec<u8> {
        let rendered = wanted.render(self.newline());
        let (block, newline) = (rendered.as_bytes(), self.newline().as_bytes());
        match (self.content, &self.marked) {
            (None, _) => [block, newline].concat(),
            (Some(content), Some(Marked { whole, inside, digest, .. })) if self.is_edited() => {
                [&content[..whole.start], wanted.marker(digest).as_bytes(), &content[inside.start..]].concat()
            }
            // A formatter's layout is not undone.
            (Some(content), Some(marked))
                if marked.block == *wanted && seal::of(&marked.text) == seal::of(&wanted.body()) =>
            {
                content.to_vec()
            }
            (Some(content), Some(Marked { whole, .. })) => {
                [&content[..whole.start], block, &content[whole.end..]].concat()
            }
            (Some(content), None) if content.ends_with(b"\n") => [content, newline, block, newline].concat(),
            (Some(content), None) => [content, newline, newline, block].concat(),
        }
    }

    /// `None` if the file was made for the block and holds nothing else. Lines that someone wrote in the
    /// block stay where it was.
    pub fn without_block(&self) -> Option<Vec<u8>> {
        let content = self.content?;
        let Some(Marked { whole, inside, .. }) = &self.marked else { return Some(content.to_vec()) };
        let (mut before, after) = (&content[..whole.start], &content[whole.end..]);
        let own = if self.is_edited() { own_lines(&content[inside.clone()]) } else { Vec::new() };
        if !own.trim_ascii().is_empty() {
            return Some([before, own.trim_ascii(), after].concat());
        }
        if let Some(shorter) =
            less_newline(before).filter(|shorter| shorter.is_empty() || shorter.ends_with(b"\n"))
        {
            before = if after.is_empty() { less_newline(shorter).unwrap_or(shorter) } else { shorter };
        }
        let after = after.strip_prefix(b"\r\n").or(after.strip_prefix(b"\n")).unwrap_or(after);
        (whole.start > 0 || !after.trim_ascii().is_empty()).then(|| [before, after].concat())
    }
}

pub fn has_marker(file: &Edit) -> bool {
    file.before.as_deref().is_some_and(|content| MARKER.is_match(content))
}

/// What the file holds besides a block. `None` if it is absent, or was made for the block.
pub fn own_text(repo: &Repo, name: &str) -> Option<String> {
    let parsed = Edit::open(repo, name).and_then(|file| Ok(Instructions::of(&file)?.without_block()));
    match parsed {
        Ok(own) => own.map(|own| text::decode(&own).unwrap_or_default()),
        Err(_) => repo.root().join(name).is_file().then(String::new),
    }
}

fn less_newline(text: &[u8]) -> Option<&[u8]> {
    text.strip_suffix(b"\r\n").or(text.strip_suffix(b"\n"))
}

/// The code fences that are closed. One left open would hide a block that was added after it.
fn fenced(text: &[u8]) -> Vec<Range<usize>> {
    // In ASCII, so that the offsets hold whatever the encoding.
    let body = text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(text);
    let ascii = body.iter().map(|byte| if byte.is_ascii() { char::from(*byte) } else { '?' });
    let ascii: String = std::iter::repeat_n('\n', text.len() - body.len()).chain(ascii).collect();
    let is_closed = |range: &Range<usize>| {
        let block = ascii[range.clone()].trim_end();
        block.ends_with("```") || block.ends_with("~~~")
    };
    let events = Parser::new(&ascii).into_offset_iter();
    let blocks = events.filter(|(event, _)| matches!(event, Event::Start(Tag::CodeBlock(_))));
    blocks.map(|(_, range)| range).filter(is_closed).collect()
}

/// What is left without warlock's sentences, however they are wrapped. The codebook is left too, since nothing
/// tells whether it is the line that was edited.
fn own_lines(text: &[u8]) -> Vec<u8> {
    let parts = [ADVICE, EARLIER_ADVICE, TERSE, GUARDS, IMPORT];
    let ours = parts.into_iter().flat_map(str::lines).filter(|line| !line.is_empty());
    let loosely = |line: &str| line.split_whitespace().map(regex::escape).collect::<Vec<_>>().join(r"\s+");
    let any = ours.map(loosely).collect::<Vec<_>>().join("|");
    let ours = Regex::new(&format!(r"(?mR)^[ \t]*(?:{any})[ \t]*$\r?\n?")).expect("the words are escaped");
    ours.replace_all(text, b"").into_owned()
}

fn read(marker: &str, content: &[u8], whole: Range<usize>, inside: Range<usize>) -> Option<Marked> {
    let words: Vec<&str> = marker.split_whitespace().collect();
    let text = String::from_utf8_lossy(&content[inside.clone()]).into_owned();
    let values =
        |key: &'static str| words.iter().filter_map(move |word| word.strip_prefix(key)).map(str::to_owned);
    let block = Block {
        import: words.contains(&"import"),
        terse: words.contains(&"terse"),
        guards: words.contains(&"guards"),
        codebook: codebook::find(&text),
        agents: values(AGENTS).next().iter().flat_map(|names| names.split(',')).map(str::to_owned).collect(),
        found: values(FOUND).collect(),
    };
    let digest = values(DIGEST).next().unwrap_or_default();
    (words.first() == Some(&VERSION)).then_some(Marked { block, whole, inside, text, digest })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_comes_back_as_written_and_leaves_no_trace() {
        let agents = ["codex", "cursor"].map(str::to_owned).into();
        let block = Block { terse: true, agents, found: [".claude".to_owned()].into(), ..Block::default() };
        let parse = |content| Instructions::parse(&RepoPath::root(), content).unwrap();
        let forms: [&[u8]; 11] = [
            b"",
            b"\n",
            b"a",
            b"a\n",
            b"a\n\n",
            b"a\rb\r",
            b"a\nb\r",
            b"a\r\nb",
            b"a\r\nb\n",
            b"\xef\xbb\xbfa\r\n",
            b"caf\xe9\n",
        ];
        for own in forms.map(Some).into_iter().chain([None]) {
            let wired = parse(own).with_block(&block);
            let wired = Instructions::parse(&RepoPath::root(), Some(&wired)).unwrap();
            assert_eq!(wired.block(), Some(&block));
            assert_eq!(wired.without_block().as_deref(), own);
        }
    }
}
