//! Asks `git diff` about many files at once, so that patches and counts are git's own.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::path::Path;

use super::patch::{LineCounts, Patch};
use super::session::Session;
use crate::base::RepoPath;
use crate::source::repo::Git;

/// One file in one `git diff`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct DiffRequest {
    /// What stands before the paths, such as `--cached`. None compares the index with the work tree.
    pub span: Option<String>,
    pub renamed_from: Option<RepoPath>,
    pub path: RepoPath,
}

#[derive(Clone, Copy)]
pub struct GitDiff<'a> {
    pub session: &'a Session,
    pub git: &'a Git,
}

impl GitDiff<'_> {
    /// A file has none if git sees no difference, pairs its names in another way, or fails.
    pub fn patches<'r>(self, requests: &[&'r DiffRequest]) -> HashMap<&'r DiffRequest, Patch> {
        let mut patches = HashMap::new();
        let format = ["--patch", "--no-color", "--src-prefix=a/", "--dst-prefix=b/"];
        for (batch, output) in self.run(&format, requests) {
            let mut by_header = parse_patches(&String::from_utf8_lossy(&output));
            for request in batch {
                let patch = request.headers().iter().find_map(|header| by_header.remove(header));
                patches.extend(patch.map(|patch| (request, patch)));
            }
        }
        patches
    }

    /// A binary file counts no lines. A file has no counts if git fails.
    pub fn counts<'r>(self, requests: &[&'r DiffRequest]) -> HashMap<&'r DiffRequest, LineCounts> {
        let mut counts = HashMap::new();
        for (batch, output) in self.run(&["--numstat", "-z"], requests) {
            let by_path = parse_counts(&output);
            for request in batch {
                // After heavy edits, git shows a staged rename as a deletion and an addition.
                let rows = || request.paths().filter_map(|path| by_path.get(path));
                let (added, removed) =
                    (rows().map(|row| row.added).sum(), rows().map(|row| row.removed).sum());
                counts.insert(request, LineCounts { added, removed });
            }
        }
        counts
    }

    /// One call for each span. Renames are asked for apart, so that git pairs no others.
    fn run<'r>(self, format: &[&str], requests: &[&'r DiffRequest]) -> Vec<(Vec<&'r DiffRequest>, Vec<u8>)> {
        let kinds: BTreeSet<_> = requests.iter().map(|request| request.kind()).collect();
        let call = |kind @ (span, is_rename): (Option<&str>, bool)| {
            let batch: Vec<_> = requests.iter().copied().filter(|request| request.kind() == kind).collect();
            let renames = if is_rename { "--find-renames" } else { "--no-renames" };
            let options =
                ["diff", renames].into_iter().chain(format.iter().copied()).chain(span).chain(["--"]);
            let paths = batch.iter().flat_map(|request| request.paths()).map(literal);
            let args: Vec<OsString> = options.map(OsString::from).chain(paths).collect();
            Some((batch, self.session.attempt(self.session.git(self.git, &args))?))
        };
        kinds.into_iter().filter_map(call).collect()
    }
}

impl DiffRequest {
    fn kind(&self) -> (Option<&str>, bool) {
        (self.span.as_deref(), self.renamed_from.is_some())
    }

    fn paths(&self) -> impl Iterator<Item = &RepoPath> {
        self.renamed_from.iter().chain([&self.path])
    }

    /// The line with which git opens a combined diff of the file, and a plain one.
    fn headers(&self) -> [String; 2] {
        let old = self.renamed_from.as_ref().unwrap_or(&self.path);
        [
            format!("diff --cc {}", quoted("", &self.path)),
            format!("diff --git {} {}", quoted("a/", old), quoted("b/", &self.path)),
        ]
    }
}

fn literal(path: &RepoPath) -> OsString {
    let mut pathspec = OsString::from(":(literal)");
    pathspec.push(path.under(Path::new("")));
    pathspec
}

/// A path as git writes it in a patch.
fn quoted(prefix: &str, path: &RepoPath) -> String {
    let name = format!("{prefix}{}", String::from_utf8_lossy(&path.to_bytes()));
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        '\x07'..='\r' => format!("\\{}", char::from(b"abtnvfr"[c as usize - 7])),
        '\0'..='\x1f' | '\x7f' => format!("\\{:03o}", c as u32),
        _ => c.to_string(),
    };
    let escaped: String = name.chars().map(escape).collect();
    if escaped == name { name } else { format!("\"{escaped}\"") }
}

/// Each patch by its first line. No line inside a hunk can pass for one, since each begins with a sign.
fn parse_patches(output: &str) -> HashMap<String, Patch> {
    let mut sections: Vec<(&str, Patch)> = Vec::new();
    for line in output.split_terminator('\n') {
        if line.starts_with("diff --") {
            sections.push((line, Patch::default()));
        } else if let Some((_, patch)) = sections.last_mut() {
            patch.read(line);
        }
    }
    let mut patches: HashMap<String, Patch> = HashMap::new();
    for (header, patch) in sections {
        match patches.get_mut(header) {
            Some(earlier) => earlier.append(patch),
            None => _ = patches.insert(header.to_owned(), patch),
        }
    }
    patches
}

/// By each file's new path.
fn parse_counts(output: &[u8]) -> HashMap<RepoPath, LineCounts> {
    let number =
        |field: &[u8]| str::from_utf8(field).ok().and_then(|digits| digits.parse().ok()).unwrap_or(0);
    let mut counts = HashMap::new();
    let mut records = output.split(|byte| *byte == 0);
    while let Some(record) = records.next() {
        let fields: Vec<&[u8]> = record.splitn(3, |byte| *byte == b'\t').collect();
        let [added, removed, path] = fields[..] else { continue };
        // A rename's two names follow in records of their own.
        let path = if path.is_empty() { records.nth(1).unwrap_or_default() } else { path };
        counts.insert(
            RepoPath::from_bytes(path),
            LineCounts { added: number(added), removed: number(removed) },
        );
    }
    counts
}
