//! Knows text that nobody wrote for reading, by its name or by its shape.

use serde::{Deserialize, Serialize};

use crate::base::RepoPath;

/// Why a file gets a measured line and no pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Unread {
    Binary,
    Empty,
    Generated,
    Link,
    Lock,
    Minified,
    Secret,
    Submodule,
    TooLarge,
}

impl Unread {
    pub fn label(self) -> &'static str {
        match self {
            Self::Binary => "binary file",
            Self::Empty => "empty file",
            Self::Generated => "generated file",
            Self::Link => "symbolic link",
            Self::Lock => "lock file",
            Self::Minified => "minified file",
            Self::Secret => "secret file",
            Self::Submodule => "submodule",
            Self::TooLarge => "file over the size limit",
        }
    }
}

const LOCK_NAMES: &[&str] = &[
    "cartfile.resolved",
    "go.sum",
    "go.work.sum",
    "npm-shrinkwrap.json",
    "package-lock.json",
    "package.resolved",
    "packages.lock.json",
];
const LOCK_ENDINGS: &[&str] = &[".lock", ".lockfile", "-lock.yaml", ".lock.hcl"];
const LOCK_HEADERS: &[&str] = &["\"lockfileVersion\":", "lockfileVersion: ", "# yarn lockfile v"];
const GENERATED_ENDINGS: &[&str] = &[
    ".css.map",
    ".designer.cs",
    ".freezed.dart",
    ".g.cs",
    ".g.dart",
    ".js.map",
    ".mocks.dart",
    ".pb.cc",
    ".pb.dart",
    ".pb.ex",
    ".pb.go",
    ".pb.h",
    ".pb.swift",
    "_pb2.py",
    "_pb2_grpc.py",
];
const MINIFIED_ENDINGS: &[&str] = &[".min.css", ".min.js", ".min.mjs"];
/// Formats in which a paragraph or a cell's output is rightly one long line.
const LONG_LINE_EXTENSIONS: &[&str] = &["adoc", "ipynb", "markdown", "md", "mdx", "rst", "tex", "txt"];
const HEADER_LINES: usize = 8;
const HEADER_BYTES: usize = 1024;
const MINIFIED_LINE: usize = 1000;

/// The kind of noise, and the signal that showed it.
pub fn detect(path: &RepoPath, text: &str) -> Option<(Unread, &'static str)> {
    let name = path.name().to_ascii_lowercase();
    let ends_in = |endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending));
    let head = &text[..text.floor_char_boundary(HEADER_BYTES)];
    let header = || head.lines().take(HEADER_LINES).map(str::trim_start);
    let is_prose =
        || path.extension().is_some_and(|extension| LONG_LINE_EXTENSIONS.contains(&extension.as_str()));

    let noise = if text.trim_start().is_empty() {
        (Unread::Empty, "no content")
    } else if head.starts_with("%PDF-") || is_mostly_control(head) {
        (Unread::Binary, "control bytes")
    } else if LOCK_NAMES.contains(&name.as_str()) || ends_in(LOCK_ENDINGS) {
        (Unread::Lock, "its name")
    } else if header().any(|line| LOCK_HEADERS.iter().any(|mark| line.starts_with(mark))) {
        (Unread::Lock, "a lock file's header")
    } else if ends_in(GENERATED_ENDINGS) {
        (Unread::Generated, "its name")
    } else if !is_prose() && header().any(is_generator_notice) {
        (Unread::Generated, "a generator's notice")
    } else if ends_in(MINIFIED_ENDINGS) {
        (Unread::Minified, "its name")
    } else if is_packed(text) && !is_prose() {
        (Unread::Minified, "very long lines of punctuation")
    } else {
        return None;
    };
    Some(noise)
}

fn is_mostly_control(head: &str) -> bool {
    let is_control = |byte: &u8| *byte < b' ' && !byte.is_ascii_whitespace() && *byte != 0x1b;
    head.bytes().filter(is_control).count() * 20 > head.len().max(40)
}

fn is_generator_notice(line: &str) -> bool {
    if !["//", "/*", "*", "#", "<!--", "--", ";"].iter().any(|comment| line.starts_with(comment)) {
        return false;
    }
    let notice = line.trim_start_matches(|c: char| !c.is_alphabetic() && c != '@').to_ascii_lowercase();
    let opens = |words: &[&str]| words.iter().any(|opening| notice.starts_with(opening));
    opens(&[
        "@generated",
        "auto-generated>",
        "this file is @generated",
        "this file is automatically @generated",
    ]) || opens(&["auto", "code generated", "do not edit", "generated", "this "])
        && notice.contains("generated")
        && (notice.contains("do not edit") || notice.contains("do not modify"))
}

/// Nearly all of the text lies in very long lines that are dense with punctuation, unlike a source
/// file that embeds one long string.
fn is_packed(text: &str) -> bool {
    let long_lines = || text.lines().filter(|line| line.len() > MINIFIED_LINE);
    let length: usize = long_lines().map(str::len).sum();
    let punctuation =
        || long_lines().flat_map(str::bytes).filter(|byte| b"{}()[];,:=<>".contains(byte)).count();
    length * 10 > text.len() * 9 && punctuation() * 25 > length
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kind(path: &str, text: &str) -> Option<Unread> {
        detect(&RepoPath::from_stored(path), text).map(|(kind, _)| kind)
    }

    #[test]
    fn noise_is_known_by_its_shape() {
        assert_eq!(kind("deps.json", "{\n  \"lockfileVersion\": 3\n}"), Some(Unread::Lock));
        assert_eq!(kind("api.go", "// Code generated by stringer. DO NOT EDIT.\n"), Some(Unread::Generated));
        assert_eq!(kind("bundle.js", &"function a(){return 1};".repeat(99)), Some(Unread::Minified));
    }

    #[test]
    fn what_people_write_is_not_noise() {
        assert_eq!(kind("src/sync/rwlock.rs", "pub struct Lock;"), None);
        assert_eq!(kind("说明.md", &"发票总额，".repeat(999)), None);
        assert_eq!(kind("emit.py", "HEADER = '# Generated by us. DO NOT EDIT.'\n"), None);
        assert_eq!(kind("key.py", &format!("TABLE = '{}'\n", "ab".repeat(9999))), None);
    }
}
