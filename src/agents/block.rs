//! The marked block in an instruction file. It is spliced as bytes, so the rest stays as its owner saved it.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::codebook;
use crate::base::{Error, RepoPath, Result, text};

const VERSION: &str = "1";
const END: &str = "<!-- warlock:end -->";
const FOUND: &str = "found=";
const ADVICE: &str = include_str!("../../assets/agents/block.md");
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
    /// What was there before warlock, though removing warlock would otherwise take it away: an empty
    /// `mcpServers`, say. It is recorded here so that any clone can undo the wiring exactly.
    pub found: BTreeSet<String>,
}

impl Block {
    pub fn body(&self) -> String {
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

    fn render(&self, newline: &str) -> String {
        let flags = [(self.import, " import"), (self.terse, " terse"), (self.guards, " guards")];
        let mut words: String = flags.into_iter().filter_map(|(set, word)| set.then_some(word)).collect();
        words.extend(self.found.iter().map(|place| format!(" {FOUND}{place}")));
        format!("<!-- warlock:begin {VERSION}{words} -->\n{}{END}", self.body()).replace('\n', newline)
    }
}

/// An instruction file, which may not exist.
pub struct Instructions<'a> {
    content: Option<&'a [u8]>,
    marked: Option<(Range<usize>, Block)>,
}

impl<'a> Instructions<'a> {
    pub fn parse(path: &RepoPath, content: Option<&'a [u8]>) -> Result<Self> {
        let bytes = content.unwrap_or_default();
        if text::has_nul_in_probe(bytes) {
            return Err(Error::input(format!("{path} is not UTF-8, which agents expect; save it as UTF-8")));
        }
        let markers: Vec<_> = MARKER.captures_iter(bytes).collect();
        let marked = match markers.as_slice() {
            [] => None,
            [begin, end] if &begin[2] == b"begin" && &end[2] == b"end" => {
                let range = begin.get(1).map_or(0, |marker| marker.start())..end.get_match().end();
                let block = read(
                    &String::from_utf8_lossy(&begin[3]),
                    &String::from_utf8_lossy(&bytes[range.clone()]),
                );
                Some((
                    range,
                    block.ok_or_else(|| {
                        Error::input(format!("{path} was wired by a newer warlock; upgrade warlock"))
                    })?,
                ))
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
        self.marked.as_ref().map(|(_, block)| block)
    }

    /// Whether the owner's own text imports AGENTS.md.
    pub fn imports_agents(&self) -> bool {
        let own = self.without_block().unwrap_or_default();
        let mut words = own
            .split(u8::is_ascii_whitespace)
            .map(|word| word.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(word));
        words.any(|word| matches!(word, b"@AGENTS.md" | b"@./AGENTS.md"))
    }

    fn newline(&self) -> &'static str {
        let content = self.content.unwrap_or_default();
        let first_line = content.split(|byte| *byte == b'\n').next().unwrap_or_default();
        // After a final CR, a bare LF would make a CRLF, and removal would take both.
        if first_line.ends_with(b"\r") || content.ends_with(b"\r") { "\r\n" } else { "\n" }
    }

    /// A new block ends as the file did, with a newline or without, which tells its removal what to take.
    pub fn with_block(&self, block: &Block) -> Vec<u8> {
        let rendered = block.render(self.newline());
        let (block, newline) = (rendered.as_bytes(), self.newline().as_bytes());
        match (self.content, &self.marked) {
            (None, _) => [block, newline].concat(),
            (Some(content), Some((range, _))) => {
                [&content[..range.start], block, &content[range.end..]].concat()
            }
            (Some(content), None) if content.ends_with(b"\n") => [content, newline, block, newline].concat(),
            (Some(content), None) => [content, newline, newline, block].concat(),
        }
    }

    /// `None` if the file was made for the block and holds nothing else.
    pub fn without_block(&self) -> Option<Vec<u8>> {
        let content = self.content?;
        let Some((range, _)) = &self.marked else { return Some(content.to_vec()) };
        let (mut before, after) = (&content[..range.start], &content[range.end..]);
        if let Some(shorter) =
            less_newline(before).filter(|shorter| shorter.is_empty() || shorter.ends_with(b"\n"))
        {
            before = if after.is_empty() { less_newline(shorter).unwrap_or(shorter) } else { shorter };
        }
        let after = after.strip_prefix(b"\r\n").or(after.strip_prefix(b"\n")).unwrap_or(after);
        (range.start > 0 || !after.is_empty()).then(|| [before, after].concat())
    }
}

fn less_newline(text: &[u8]) -> Option<&[u8]> {
    text.strip_suffix(b"\r\n").or(text.strip_suffix(b"\n"))
}

fn read(marker: &str, text: &str) -> Option<Block> {
    let words: Vec<&str> = marker.split_whitespace().collect();
    (words.first() == Some(&VERSION)).then(|| Block {
        import: words.contains(&"import"),
        terse: words.contains(&"terse"),
        guards: words.contains(&"guards"),
        codebook: text.lines().find(|line| line.starts_with(codebook::OPENING)).map(str::to_owned),
        found: words.iter().filter_map(|word| word.strip_prefix(FOUND)).map(str::to_owned).collect(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_comes_back_as_written_and_leaves_no_trace() {
        let block = Block { terse: true, found: [".claude".to_owned()].into(), ..Block::default() };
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
