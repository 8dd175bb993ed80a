//! The files that differ from a commit, and the symbols that differ in each.

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde::Serialize;
use similar::{Algorithm, DiffTag};

use crate::base::{Error, RepoPath, Result, Warnings, text};
use crate::map::index::{FileKind, Index, Snapshot};
use crate::search::workspace::{self, Age};
use crate::source::names::{self, Facts, Fate, Revision, Signature};
use crate::source::outline::{self, Dialect, Kind, Symbol, part};
use crate::source::repo::{Content, Fingerprint, Git, PAGE_NAME};

/// Each is parsed twice, so past this many the rest are only counted.
const MOST_COMPARED: usize = 300;

/// The worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Alteration {
    Removed,
    Signature,
    Body,
    Added,
}

#[derive(Default)]
pub(super) struct ParsedFile {
    pub facts: Facts,
    pub symbols: Vec<Symbol>,
    /// With the comments blanked.
    pub code: String,
}

pub struct FileChange {
    pub path: RepoPath,
    pub(super) old: ParsedFile,
    pub(super) new: ParsedFile,
    pub(super) edits: Vec<(Alteration, Symbol)>,
    /// The lines of `new` that were written.
    pub(super) added: BTreeSet<usize>,
    /// The code of the lines that came and went.
    pub(super) differing: String,
}

impl ParsedFile {
    fn of(index: &Index, path: &RepoPath, age: Age, content: Option<&Content>) -> Result<Self> {
        let source = content.and_then(|content| Some((content.digest, workspace::code_text(content)?)));
        let Some((digest, text)) =
            source.filter(|(_, text)| outline::is_source(path) || text.starts_with("#!"))
        else {
            return Ok(Self::default());
        };
        let facts = workspace::facts_of(index.store(), path, age, digest, text)?;
        let outline = facts.outline(path, text);
        Ok(Self { code: outline.blanked(text), symbols: outline.symbols, facts })
    }

    /// A symbol and its overloads.
    pub fn namesakes<'a>(&'a self, symbol: &'a Symbol) -> impl Iterator<Item = &'a Symbol> {
        self.symbols
            .iter()
            .filter(|other| !other.local && (&other.name, &other.parent) == (&symbol.name, &symbol.parent))
    }

    pub fn signature(&self, symbol: &Symbol) -> Signature<'_> {
        Signature::of(&self.facts, self.namesakes(symbol))
    }

    fn revision(&self) -> Revision<'_> {
        Revision { symbols: &self.symbols, code: &self.code, has_syntax_error: self.facts.has_syntax_error() }
    }
}

impl FileChange {
    /// A side on which the file does not exist is `None`.
    pub fn between(
        index: &Index,
        path: &RepoPath,
        old: Option<&Content>,
        new: Option<&Content>,
    ) -> Result<Self> {
        let (old, new) = rayon::join(
            || ParsedFile::of(index, path, Age::Former, old),
            || ParsedFile::of(index, path, Age::Present, new),
        );
        let (old, new) = (old?, new?);
        let graded = |(fate, symbol): (Fate, Symbol)| match fate {
            Fate::Added => (Alteration::Added, symbol),
            Fate::Removed => (Alteration::Removed, symbol),
            Fate::Changed => {
                let is_redeclared = new.signature(&symbol).differs_from(&old.signature(&symbol))
                    || is_unexported(&old, &new, &symbol);
                (if is_redeclared { Alteration::Signature } else { Alteration::Body }, symbol)
            }
        };
        let edits = names::compare(old.revision(), new.revision()).into_iter();
        let mut edits: Vec<(Alteration, Symbol)> = edits
            .filter(|(_, symbol)| !matches!(symbol.kind, Kind::Heading | Kind::Key))
            .map(graded)
            .collect();
        if !new.facts.has_syntax_error() {
            let lost = old.facts.members_lost_by(&new.facts).into_iter();
            let lost = lost.chain(old.facts.exports_lost_by(&new.facts, part::gathers(path)));
            edits.extend(lost.map(|symbol| (Alteration::Removed, symbol)));
        }
        let [before, after] =
            [&old, &new].map(|version| version.code.lines().map(str::trim_end).collect::<Vec<_>>());
        let (mut added, mut differing) = (BTreeSet::new(), String::new());
        for operation in similar::capture_diff_slices(Algorithm::Patience, &before, &after) {
            if operation.tag() != DiffTag::Equal {
                added.extend(operation.new_range().map(|at| at + 1));
                let lines = before[operation.old_range()].iter().chain(&after[operation.new_range()]);
                differing.extend(lines.filter(|line| !line.is_empty()).flat_map(|line| [line, "\n"]));
            }
        }
        Ok(Self { path: path.clone(), old, new, edits, added, differing })
    }

    /// Whether some caller may have been left behind.
    pub fn can_strand(&self) -> bool {
        self.edits.iter().any(|(change, _)| *change <= Alteration::Signature)
    }

    /// Whether it is source in which only comments and blank lines differ.
    pub(super) fn is_cosmetic(&self) -> bool {
        self.differing.is_empty() && !self.new.code.is_empty()
    }
}

/// Whether a script's declaration has lost its `export`, so that no other file can use it.
pub(super) fn is_unexported(old: &ParsedFile, new: &ParsedFile, symbol: &Symbol) -> bool {
    new.facts.dialect() == Some(Dialect::EcmaScript)
        && symbol.parent.is_none()
        && old.namesakes(symbol).any(|it| it.public)
        && !new.namesakes(symbol).any(|it| it.public)
        && !new.facts.exports(&symbol.name)
}

/// What differs from HEAD, or from where this branch left `base`.
pub fn since(
    index: &Index,
    snapshot: &Snapshot,
    base: Option<&str>,
    warnings: &Warnings,
) -> Result<Vec<FileChange>> {
    let no_git = || Error::input("there is no git repository to find a change in; name a file or a symbol");
    let git = index.repo().git().ok_or_else(no_git)?;
    let commit = base.map_or_else(|| Ok("HEAD".to_owned()), |base| fork_point(git, base))?;
    let (diff, objects) = rayon::join(
        || git.call(["diff", "--name-only", "-z", "--no-renames", &commit, "--"]).read(),
        || git.objects(),
    );
    let mut objects = objects?;
    let is_unborn = diff.is_err() && objects.read("HEAD")?.is_none();
    let diff = if is_unborn { Vec::new() } else { diff? };
    let listed = RepoPath::all_in(&diff);
    let untracked =
        snapshot.files().iter().filter(|file| !file.tracked || is_unborn).map(|file| file.path.clone());
    let is_mapped = |path: &RepoPath| match snapshot.file(path) {
        Some(file) => file.kind == FileKind::Regular,
        None => path.name() != PAGE_NAME && !snapshot.excludes(path),
    };
    let mut paths: Vec<RepoPath> =
        listed.chain(untracked).filter(is_mapped).collect::<BTreeSet<_>>().into_iter().collect();
    paths.sort_by_key(|path| !outline::is_source(path));
    let mut versions = Vec::new();
    let mut unread = 0;
    for path in paths {
        let spec = [commit.as_bytes(), b":", &path.to_bytes()].concat();
        let left_out = |cause: &Error| warnings.add(format!("{cause}; {path} is left out"));
        let Ok(old) = if is_unborn { Ok(None) } else { objects.read(spec) }.inspect_err(left_out) else {
            continue;
        };
        let file = snapshot.file(&path);
        // Git also lists a file whose stat alone has changed.
        if old.as_deref().map(|bytes| Fingerprint::of_bytes(bytes).digest) == file.map(|file| file.digest) {
            continue;
        }
        if versions.len() == MOST_COMPARED {
            unread += 1;
        } else if let Ok(new) = file.map(|file| snapshot.read(file)).transpose().inspect_err(left_out) {
            versions.push((old, new, path));
        }
    }
    if unread > 0 {
        let unread = text::count(unread, "more changed file");
        warnings.add(format!(
            "{unread} went unread, so the answer is incomplete; name a nearer base or some files"
        ));
    }
    let compare = |(old, new, path): &(Option<Vec<u8>>, Option<Content>, RepoPath)| {
        FileChange::between(
            index,
            path,
            old.as_ref().map(|bytes| Content::from_bytes(path, bytes)).as_ref(),
            new.as_ref(),
        )
    };
    versions.par_iter().map(compare).collect()
}

fn fork_point(git: &Git, base: &str) -> Result<String> {
    let unknown = || {
        Error::input(format!("git knows no commit `{}`; give a branch, a tag or an id", text::clip(base, 60)))
    };
    let commit = git.commit_of(base)?.ok_or_else(unknown)?;
    let fork = git.call(["merge-base", &commit, "HEAD"]).output()?;
    Ok(if fork.success { String::from_utf8_lossy(&fork.stdout).trim().to_owned() } else { commit })
}
