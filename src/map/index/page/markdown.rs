//! The text of a page, written and read.

use std::fmt::Write;

use super::{Line, Page, PageFile, receipt};
use crate::base::{RepoPath, text};

/// Shared pages have a version of their own, so that a release which does not know them leaves them alone.
const EXACT_HEADER: &str = "<!-- warlock 1 -->";
const SHARED_HEADER: &str = "<!-- warlock 2 shared -->";
const OPENING: &str = "<!-- warlock";
const FILES: &str = "## Files";
const DIRECTORIES: &str = "## Directories";
const NOTICE: &str = "Written by `warlock pact`; where it and the code differ, the code wins.";
/// To the first release, what follows is the end of the prose, so it still reads the page whole.
const LANGUAGE: &str = " · ";
const DECLARES: &str = " · declares ";
const CONFLICT_MARKERS: [&str; 4] = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];

impl Page {
    pub fn render(&self) -> String {
        self.blocks(sealed).join("\n\n") + "\n"
    }

    /// For a reader, who has no use for the header and the receipts. `note` may flag a line.
    pub fn render_plain(&self, note: impl Fn(&Line) -> Option<String>) -> String {
        let blocks = self.blocks(|line| match note(line) {
            Some(note) => format!("{} [{note}]", line.text()),
            None => line.text(),
        });
        blocks[1..blocks.len() - 1].join("\n\n") + "\n"
    }

    fn blocks(&self, write: impl Fn(&Line) -> String) -> Vec<String> {
        let mut blocks =
            vec![if self.is_shared { SHARED_HEADER } else { EXACT_HEADER }.to_owned(), title(&self.path)];
        blocks.extend(self.purposes.iter().map(&write));
        for (heading, lines) in [(FILES, &self.files), (DIRECTORIES, &self.directories)] {
            blocks.extend((!lines.is_empty()).then(|| heading.to_owned()));
            blocks.extend(lines.iter().map(&write));
        }
        blocks.push(NOTICE.to_owned());
        blocks
    }
}

impl Line {
    /// The line without its receipt.
    pub fn text(&self) -> String {
        let mut text = match &self.size {
            _ if self.name.is_empty() => return self.prose.clone(),
            Some(size) => format!("- `{}` ({size}) — {}", escape(&self.name), self.prose),
            None => format!("- `{}/` — {}", escape(&self.name), self.prose),
        };
        if let Some(language) = self.language {
            _ = write!(text, "{LANGUAGE}{language}");
        }
        if !self.names.is_empty() {
            _ = write!(text, "{DECLARES}`{}`", self.names.join("`, `"));
        }
        if self.more > 0 {
            _ = write!(text, " (+{})", self.more);
        }
        text
    }
}

fn sealed(line: &Line) -> String {
    let text = line.text();
    format!("{text} <!-- {} -->", receipt::write(&text, line.author, line.stamp))
}

fn title(path: &RepoPath) -> String {
    let is_plain = |part: &str| {
        part.chars().all(|c| c.is_alphanumeric() || "-.@_".contains(c))
            && part.split(['-', '.', '@']).all(|word| !word.starts_with('_') && !word.ends_with('_'))
            && !part.contains("__")
    };
    if path.as_str().split('/').all(is_plain) {
        format!("# {path}")
    } else {
        format!("# `{}`", escape(path.as_str()))
    }
}

/// Writes as `\xNN` whatever could end the code span or the line, or that a formatter would respace.
fn escape(name: &str) -> String {
    let odd_spacing = name.starts_with(' ') || name.ends_with(' ') || name.contains("  ");
    let is_odd = |c: char| {
        text::is_unprintable(c) || "`\\<>".contains(c) || c.is_whitespace() && (c != ' ' || odd_spacing)
    };
    RepoPath::from_stored(name).escaped(is_odd)
}

fn unescape(name: &str) -> Option<String> {
    let mut parts = name.split("\\x");
    let mut bytes = parts.next()?.as_bytes().to_vec();
    for part in parts {
        let (hex, rest) = part.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(hex, 16).ok()?);
        bytes.extend(rest.as_bytes());
    }
    Some(RepoPath::from_bytes(&bytes).as_str().to_owned())
}

/// Reads every line whose receipt checks, wherever it stands, so that a damaged or conflicted page
/// loses only what is really broken. The error says what the file is instead.
pub fn parse(directory: &RepoPath, bytes: &[u8]) -> Result<Page, PageFile> {
    // A power cut can leave a page empty, zeroed or cut short, and that is nobody's own file.
    let written = &bytes[..memchr::memchr(0, bytes).unwrap_or(bytes.len())];
    let torn =
        OPENING.as_bytes().starts_with(written) && bytes[written.len()..].iter().all(|byte| *byte == 0);
    let text = match text::decode(bytes) {
        // Not as Latin-1, which would spoil every line of a page that is cut inside a character.
        _ if torn || bytes.starts_with(OPENING.as_bytes()) => String::from_utf8_lossy(bytes).into_owned(),
        decoded => decoded.ok_or(PageFile::Foreign)?,
    };
    let first = text.lines().find(|line| !line.starts_with(CONFLICT_MARKERS[0])).unwrap_or_default();
    match first.strip_prefix(OPENING) {
        None if !torn => return Err(PageFile::Foreign),
        Some(rest) if first.trim_end() != SHARED_HEADER && is_newer(rest) && !is_cut_short(&text) => {
            return Err(PageFile::Newer);
        }
        _ => {}
    }

    let blocks = blocks(&text);
    let (purposes, entries): (Vec<Line>, Vec<Line>) =
        blocks.iter().filter_map(|block| read_line(block)).partition(|line| line.name.is_empty());
    let (files, directories) = entries.into_iter().partition(|line| line.size.is_some());
    let mut page = Page {
        purposes,
        is_shared: first.trim_end() == SHARED_HEADER,
        ..Page::new(directory.clone(), files, directories)
    };
    let own = page.blocks(sealed);
    page.intact = own == blocks;
    if !page.intact {
        let has_as_many_blocks = own.len() == blocks.len();
        let own: foldhash::HashSet<&String> = own.iter().collect();
        // A directory that has moved has its old title.
        let is_title =
            |block: &str| block.strip_prefix("# ").is_some_and(|it| it.starts_with('`') || !it.contains(' '));
        let is_frame = |block: &str| {
            is_title(block)
                || [FILES, DIRECTORIES].contains(&block)
                || CONFLICT_MARKERS.iter().any(|it| block.starts_with(it))
        };
        page.is_only_out_of_order = has_as_many_blocks
            && page.has_one_line_for_each()
            && blocks.iter().all(|block| own.contains(block));
        page.is_conflicted = text.lines().any(|line| line.starts_with(CONFLICT_MARKERS[0]));
        page.has_stray_text = blocks.iter().any(|block| !own.contains(block) && !is_frame(block));
    }
    page.titled_for_here = blocks.contains(&title(directory));
    Ok(page)
}

/// Whether any line in a file that is not a page has a receipt that checks.
pub fn holds_a_line(bytes: &[u8]) -> bool {
    blocks(&String::from_utf8_lossy(bytes)).iter().any(|block| read_line(block).is_some())
}

fn is_cut_short(text: &str) -> bool {
    SHARED_HEADER.starts_with(text.trim_end_matches('\0'))
}

/// Also a version that is no whole number, such as `1.1`.
fn is_newer(after_opening: &str) -> bool {
    let version = after_opening.trim_start().split(|c: char| !c.is_ascii_digit() && c != '.').next();
    version.is_some_and(|version| {
        version.starts_with(|c: char| c.is_ascii_digit())
            && version.parse().map_or(true, |version: u32| version > 1)
    })
}

/// The page's paragraphs, each on one line. A formatter may wrap and indent them, and says nothing new.
fn blocks(text: &str) -> Vec<String> {
    let mut blocks: Vec<String> = Vec::new();
    let mut open = false;
    for line in text.lines() {
        let is_marker = CONFLICT_MARKERS.iter().any(|marker| line.starts_with(marker));
        let mut words = line.split_ascii_whitespace().peekable();
        if words.peek().is_some() && (!open || is_marker || line.starts_with("- `")) {
            blocks.push(String::with_capacity(line.len()));
        }
        open = words.peek().is_some()
            && !is_marker
            && !line.trim_end().ends_with("-->")
            && !line.starts_with("# ");
        if let Some(block) = blocks.last_mut() {
            for word in words {
                block.extend([if block.is_empty() { "" } else { " " }, word]);
            }
        }
    }
    blocks
}

fn read_line(block: &str) -> Option<Line> {
    let (text, receipt) = block.strip_suffix(" -->")?.rsplit_once(" <!-- ")?;
    let (author, stamp) = receipt::verify(text, receipt)?;
    // Anyone can compute a receipt, so a cloned page is no safer than any other file.
    if text.contains(text::is_unprintable) {
        return None;
    }
    let mut line = Line {
        name: String::new(),
        size: None,
        prose: text.to_owned(),
        language: None,
        names: Vec::new(),
        more: 0,
        author,
        stamp,
    };
    let Some(item) = text.strip_prefix("- `") else { return Some(line) };

    let (name, rest) = item.split_once('`')?;
    let (size, rest) = rest.split_once(" — ")?;
    let (prose, declared) = rest.split_once(DECLARES).unwrap_or((rest, ""));
    line.name =
        unescape(name.strip_suffix('/').unwrap_or(name)).filter(|name| stays_below(name, size.is_empty()))?;
    line.size = size.strip_prefix(" (").and_then(|size| size.strip_suffix(')')).map(str::to_owned);
    let named = line
        .language_to_name()
        .and_then(|language| Some((prose.strip_suffix(language)?.strip_suffix(LANGUAGE)?, language)));
    line.language = named.map(|(_, language)| language);
    line.prose = named.map_or(prose, |(prose, _)| prose).to_owned();
    line.names = declared.split('`').skip(1).step_by(2).map(str::to_owned).collect();
    line.more =
        declared.rsplit_once("` (+").and_then(|(_, more)| more.strip_suffix(')')?.parse().ok()).unwrap_or(0);
    Some(line)
}

/// Only a chain of directories has a name of several parts.
fn stays_below(name: &str, is_directory: bool) -> bool {
    name.split('/').all(|part| !matches!(part, "" | "." | "..")) && (is_directory || !name.contains('/'))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Digest;
    use crate::map::describe::check::Checked;
    use crate::map::index::page::{Author, Stamp};

    fn sample() -> Page {
        let line = |name: &[u8], author| {
            let prose = Checked::trusted("Renews a `Lease` — or not.");
            Line::new(RepoPath::from_bytes(name).as_str(), &prose, author, Stamp::of(Digest::of(name)))
        };
        let names: [&[u8]; 5] =
            [b"lease.rs", b"caf\xe9.py", b"two\nlines `x` \\x41", b" a --> b", "血条.py".as_bytes()];
        let listed = crate::map::describe::ListedNames { names: vec!["Lease", "a`b", "renew"], declared: 3 };
        let files = names.map(|name| line(name, Author::Model).with_facts(Some(4300), &listed));
        let mut page = Page::new(
            RepoPath::from_stored("src/__a__"),
            files.into(),
            vec![line(b"disk", Author::Measured)],
        );
        page.purposes = vec![Line { stamp: page.purpose_stamp(), ..line(b"", Author::Builtin) }];
        page
    }

    fn is_sound(page: &Page, text: impl AsRef<[u8]>) -> bool {
        parse(&page.path, text.as_ref()).is_ok_and(|read| read.summary().sound)
    }

    #[test]
    fn a_page_reads_back_as_it_was_written() {
        let page = sample();
        assert_eq!(parse(&page.path, page.render().as_bytes()), Ok(page.clone()));
        assert!(page.render().contains(
            "- `lease.rs` (4.2 KB) — Renews a `Lease` — or not. · declares `Lease`, `renew` (+1) <!-- m"
        ));
    }

    #[test]
    fn a_formatter_may_wrap_and_indent() {
        let page = sample();
        assert!(is_sound(
            &page,
            page.render().replace("- `", "-   `").replace("Renews ", "Renews\n    ").replace('\n', "\r\n")
        ));
    }

    #[test]
    fn a_formatter_may_respace_chinese() {
        let mut page = sample();
        page.purposes[0].prose = "续订租约的API入口".to_owned();
        let respaced =
            parse(&page.path, page.render().replace("租约的API", "租\n约的 API ").as_bytes()).unwrap();
        assert_eq!(respaced.summary(), page.summary());
    }

    #[test]
    fn no_cut_or_changed_byte_is_sound_and_none_panics() {
        let page = sample();
        let text = page.render().into_bytes();
        for cut in 0..text.len() - 1 {
            assert!(
                parse(&page.path, &text[..cut]).is_ok() && !is_sound(&page, &text[..cut]),
                "cut at {cut}"
            );
        }
        let mut random = fastrand::Rng::with_seed(3);
        let words = |bytes: &[u8]| {
            bytes.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect::<Vec<_>>()
        };
        for _ in 0..3000 {
            let mut changed = text.clone();
            for _ in 0..random.usize(1..4) {
                let at = random.usize(..changed.len());
                let insert: Vec<u8> = (0..random.usize(..3)).map(|_| random.u8(..)).collect();
                changed.splice(at..(at + random.usize(..9)).min(changed.len()), insert);
            }
            assert!(
                !is_sound(&page, &changed) || words(&changed) == words(&text),
                "{}",
                String::from_utf8_lossy(&changed)
            );
        }
    }

    #[test]
    fn other_files_are_told_apart() {
        let root = RepoPath::root();
        assert_eq!(parse(&root, b"# My notes\n<!-- warlock 1 -->\n"), Err(PageFile::Foreign));
        for version in ["2", "1.1", "99999999999"] {
            assert_eq!(parse(&root, format!("{OPENING} {version} -->\n").as_bytes()), Err(PageFile::Newer));
        }
        assert!(
            parse(&root, b"<<<<<<< HEAD\n<!-- warlock 1 -->\n").is_ok() && parse(&root, &[0; 99]).is_ok()
        );
    }
}
