//! One file's unified or combined diff: read as git prints it, and shown from the masked file.
//!
//! A patch is between *sides*: the old version, or a conflict's ours and theirs, and then the new version.

use std::ops::RangeInclusive;

use super::comparison::line_diff;
use super::session::Session;
use super::version::{FileVersion, Storage};
use crate::source::outline::Symbol;

const NO_FINAL_NEWLINE: &str = "\\ No newline at end of file\n";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LineCounts {
    pub added: usize,
    pub removed: usize,
}

#[derive(Default)]
pub struct Patch {
    pub is_binary: bool,
    /// `100644 to 100755`.
    pub mode_change: Option<String>,
    hunks: Vec<Hunk>,
}

struct Hunk {
    /// `@@ -1,6 +1,7 @@`.
    ranges: String,
    /// The number of each side's next line.
    next: Vec<usize>,
    lines: Vec<PatchLine>,
}

struct PatchLine {
    /// One of `+`, `-` and a space for each side but the new one.
    signs: String,
    text: String,
    /// Each side that holds the line, with its number there. The new side is last.
    numbers: Vec<(usize, usize)>,
    /// The line of the new side that it is, or that now stands in its place.
    position: usize,
    lacks_newline: bool,
}

/// The lines from a patch's first change to its last.
pub struct Extent {
    /// Of the old side if `only_removes`, and otherwise of the new.
    pub lines: RangeInclusive<usize>,
    pub only_removes: bool,
    /// Where the first change is in the new side.
    pub position: usize,
}

impl Patch {
    /// For the files that git does not compare, such as untracked ones.
    pub fn between(session: &Session, old: &FileVersion, new: &FileVersion) -> Self {
        let mut patch = Self::default();
        let unified = line_diff(session, old, new).unified_diff().to_string();
        unified.split_terminator('\n').for_each(|line| patch.read(line));
        patch
    }

    /// Takes the next line that follows the file's `diff --git` line.
    pub fn read(&mut self, line: &str) {
        if line.starts_with("@@") {
            self.hunks.extend(Hunk::open(line));
        } else if let Some(hunk) = self.hunks.last_mut() {
            hunk.read(line);
        } else if let Some(mode) = line.strip_prefix("old mode ") {
            self.mode_change = Some(mode.to_owned());
        } else if let Some(mode) = line.strip_prefix("new mode ") {
            self.mode_change = self.mode_change.take().map(|old| format!("{old} to {mode}"));
        } else if line.starts_with("Binary files ") {
            self.is_binary = true;
        }
    }

    /// A change of type is a deletion and then an addition.
    pub fn append(&mut self, later: Self) {
        self.is_binary |= later.is_binary;
        self.hunks.extend(later.hunks);
    }

    pub fn is_empty(&self) -> bool {
        self.hunks.is_empty()
    }

    fn changes(&self) -> impl Iterator<Item = &PatchLine> {
        self.hunks.iter().flat_map(|hunk| &hunk.lines).filter(|line| line.is_change())
    }

    pub fn counts(&self) -> LineCounts {
        let removed = self.changes().filter(|line| line.is_removed()).count();
        LineCounts { added: self.changes().count() - removed, removed }
    }

    pub fn extent(&self) -> Option<Extent> {
        let (first, last) = (self.changes().next()?, self.changes().last()?);
        let only_removes = first.signs.len() == 1 && self.changes().all(PatchLine::is_removed);
        let first_added = self.changes().find(|line| !line.is_removed()).unwrap_or(first);
        let start = first.position.min(first_added.position);
        // What is removed lay before the line that now stands in its place.
        let end = last.position.saturating_sub(usize::from(last.is_removed()));
        let lines =
            if only_removes { first.numbers[0].1..=last.numbers[0].1 } else { start..=end.max(start) };
        Some(Extent { lines, only_removes, position: start })
    }

    /// The hunks, each headed by the symbol that it falls in. None if a line is not in its side, as when the
    /// file has changed since git read it: such a line could not be masked in its context.
    pub fn show(&self, sides: &[&FileVersion]) -> Option<String> {
        let mut shown = String::new();
        for hunk in &self.hunks {
            if hunk.next.len() != sides.len() {
                return None;
            }
            let heading = [Some(hunk.ranges.clone()), hunk.symbol(sides), hunk.invisible_change()];
            shown += &heading.into_iter().flatten().collect::<Vec<_>>().join(" ");
            shown += "\n";
            for line in &hunk.lines {
                let ending = if line.lacks_newline { NO_FINAL_NEWLINE } else { "" };
                shown.extend([&line.signs, line.masked(sides)?, "\n", ending]);
            }
        }
        Some(shown)
    }
}

impl Hunk {
    fn open(header: &str) -> Option<Self> {
        let (fence, rest) = header.split_once(' ')?;
        let (ranges, _) = rest.split_once(&format!(" {fence}"))?;
        let start = |range: &str| {
            let range = range.get(1..)?;
            let (first, length) = range.split_once(',').unwrap_or((range, "1"));
            // An empty range is named by the line before it.
            Some(first.parse::<usize>().ok()? + usize::from(length == "0"))
        };
        let next: Vec<usize> = ranges.split(' ').map(start).collect::<Option<_>>()?;
        Some(Self { ranges: format!("{fence} {ranges} {fence}"), next, lines: Vec::new() })
    }

    fn read(&mut self, line: &str) {
        if line.starts_with('\\') {
            self.lines.last_mut().into_iter().for_each(|last| last.lacks_newline = true);
            return;
        }
        let new = self.next.len() - 1;
        // With `diff.suppressBlankEmpty`, a blank line of context has no sign.
        let (signs, text) = line.split_at_checked(new).unwrap_or(("", line));
        if signs.contains(|sign| !matches!(sign, '+' | '-' | ' ')) {
            return;
        }
        let signs = format!("{signs:new$}");
        let is_removed = signs.contains('-');
        let held = if is_removed { b'-' } else { b' ' };
        let holders =
            (0..new).filter(|side| signs.as_bytes()[*side] == held).chain((!is_removed).then_some(new));
        let numbers: Vec<(usize, usize)> = holders.map(|side| (side, self.next[side])).collect();
        let position = self.next[new];
        numbers.iter().for_each(|(side, _)| self.next[*side] += 1);
        self.lines.push(PatchLine { signs, text: text.to_owned(), numbers, position, lacks_newline: false });
    }

    fn symbol(&self, sides: &[&FileVersion]) -> Option<String> {
        let places = self.lines.iter().filter(|line| line.is_change()).flat_map(|line| &line.numbers);
        // Conflict markers garble the outline of a combined diff's new side.
        let mut parsed = places.filter(|(side, _)| *side < 2);
        parsed.find_map(|(side, number)| sides[*side].outline.enclosing(*number)).map(Symbol::qualified)
    }

    /// Why lines that look the same differ.
    fn invisible_change(&self) -> Option<String> {
        let before_and_after = |test: fn(&str) -> bool| {
            let [before, after] = [true, false].map(|removed| {
                let lines = self.lines.iter().filter(|line| line.is_change() && line.is_removed() == removed);
                lines.map(|line| test(&line.text)).reduce(|a, b| a | b)
            });
            before.zip(after)
        };
        let line_ends = before_and_after(|text| text.ends_with('\r'));
        let mark = before_and_after(|text| text.starts_with('\u{FEFF}'));
        let note = match (line_ends?, mark?) {
            ((false, true), _) => "line ends change to CRLF",
            ((true, false), _) => "line ends change to LF",
            (_, (false, true)) => "a byte order mark is added",
            (_, (true, false)) => "a byte order mark is removed",
            _ => return None,
        };
        Some(format!("({note})"))
    }
}

impl PatchLine {
    fn is_change(&self) -> bool {
        self.signs.contains(['+', '-'])
    }

    fn is_removed(&self) -> bool {
        self.signs.contains('-')
    }

    /// A line that any of its sides masks is shown masked.
    fn masked<'a>(&'a self, sides: &[&'a FileVersion]) -> Option<&'a str> {
        let mut shown = None;
        for &(side, number) in &self.numbers {
            let version = sides[side];
            if version.storage == Storage::Submodule {
                return Some(&self.text);
            }
            // A combined diff may leave lines out at the start of a hunk, so its numbers can be too low.
            let mut candidates = number..=version.text.line_count();
            let number = candidates.find(|number| is_same_line(version.text.line(*number), &self.text))?;
            let masked = version.masked().line(number);
            if shown.is_none() || masked != version.text.line(number) {
                shown = Some(masked);
            }
        }
        shown
    }
}

/// Whatever the encoding and the line ends: git prints bytes, and a version holds decoded text.
fn is_same_line(decoded: &str, printed: &str) -> bool {
    decoded.bytes().filter(u8::is_ascii_graphic).eq(printed.bytes().filter(u8::is_ascii_graphic))
}
