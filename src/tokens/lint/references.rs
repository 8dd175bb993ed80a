//! Finds the paths and names in instruction files that the repository no longer has. A false alarm costs
//! more than a miss, so only what is plainly a path or a name is checked.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rayon::prelude::*;

use super::finding::{Finding, FindingKind};
use super::loaded::Loaded;
use super::markdown::{self, DocPointer, PointerForm};
use crate::base::{RepoPath, Result, Warnings, text, words};
use crate::map::describe::check::{holds_name, names_in};
use crate::map::index::{Index, Snapshot};
use crate::source::outline::{self, Outline};

const OTHER_EXTENSIONS: &[&str] = &[
    "cfg", "css", "html", "ini", "json", "lock", "md", "mdc", "mdx", "rst", "toml", "txt", "xml", "yaml",
    "yml",
];
/// They name a style, or a product, and nothing in the code.
const NOT_NAMES: &[&str] = &[
    "camelCase",
    "CamelCase",
    "lowerCamelCase",
    "PascalCase",
    "SCREAMING_SNAKE_CASE",
    "snake_case",
    "UPPER_CASE",
    "UPPER_SNAKE_CASE",
    "UpperCamelCase",
    "Node.js",
    "Next.js",
    "Vue.js",
];

pub fn dead_in(files: &[&Loaded], index: &Index, warnings: &Warnings) -> Result<Vec<Finding>> {
    let own: BTreeMap<&RepoPath, &str> =
        files.iter().filter_map(|file| file.in_repository.as_ref().zip(file.text.as_deref())).collect();
    if own.is_empty() {
        return Ok(Vec::new());
    }
    let snapshot = index.snapshot(warnings)?;
    let tree = Tree { index, snapshot: &snapshot };
    let (mut paths, mut names) = (Vec::new(), Vec::new());
    for (file, source) in &own {
        for pointer in markdown::pointers(source) {
            let finding = |kind, subject: &str| Finding {
                path: file.to_string(),
                line: pointer.line,
                kind,
                subject: text::one_line(subject),
            };
            let dead = tree.paths_in(&pointer).into_iter().filter(|path| !tree.has(path, file, pointer.form));
            paths.extend(dead.map(|path| finding(FindingKind::MissingPath, path)));
            names.extend(
                name_in(&pointer)
                    .or_else(|| name_after_path(&pointer))
                    .map(|name| finding(FindingKind::MissingName, name)),
            );
        }
    }
    let mut findings = tree.not_ignored(paths)?;
    let live =
        tree.live_names(names.iter().flat_map(|finding| words::identifiers(&finding.subject).last()), &own);
    let is_dead = |finding: &&Finding| {
        words::identifiers(&finding.subject).last().is_some_and(|name| !live.contains(name))
    };
    findings.extend(names.iter().filter(is_dead).cloned());
    Ok(findings)
}

pub fn has_file_extension(word: &str) -> bool {
    let path = RepoPath::from_stored(word);
    path.extension()
        .is_some_and(|extension| OTHER_EXTENSIONS.contains(&extension.as_str()) || outline::is_source(&path))
}

/// A span that is one name and nothing else, such as `load_rows`, `Store::open` or `flush()`.
fn name_in(pointer: &DocPointer) -> Option<&str> {
    let name = pointer.text.trim_end_matches("()");
    let is_one_name = name.chars().all(|c| words::is_identifier_char(c) || ":.".contains(c));
    let is_code_shaped = name.contains("::") || !names_in(&pointer.text).is_empty();
    let is_file = name == pointer.text && has_file_extension(name);
    (pointer.form == PointerForm::Span
        && is_one_name
        && is_code_shaped
        && !is_file
        && !NOT_NAMES.contains(&name))
    .then_some(name)
}

/// The name in `src/a.py#load` or `tests/a.py::test_load`.
fn name_after_path(pointer: &DocPointer) -> Option<&str> {
    let (path, name) = pointer.text.split_once('#').or_else(|| pointer.text.split_once("::"))?;
    let is_name = name.contains(char::is_lowercase)
        && name.chars().all(|c| words::is_identifier_char(c) || ":.".contains(c));
    let is_source = !path.contains([' ', ':'])
        && !path.contains("path/to/")
        && outline::is_source(&RepoPath::from_stored(path));
    (pointer.form == PointerForm::Span && is_source && is_name).then_some(name)
}

/// `test_` and `_count` stand for the start and the end of other names.
fn holds(text: &str, name: &str) -> bool {
    if name.starts_with('_') || name.ends_with('_') { text.contains(name) } else { holds_name(text, name) }
}

struct Tree<'a> {
    index: &'a Index,
    snapshot: &'a Snapshot,
}

impl Tree<'_> {
    fn paths_in<'p>(&self, pointer: &'p DocPointer) -> Vec<&'p str> {
        let is_plain =
            |word: &&str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "._-/".contains(c));
        if pointer.form == PointerForm::Link {
            return pointer.text.split('#').take(1).filter(is_plain).collect();
        }
        let is_lone_span = pointer.form == PointerForm::Span && !pointer.text.contains(' ');
        let is_path = |word: &&str| {
            let top =
                word.trim_start_matches("./").split_once('/').map(|(top, _)| RepoPath::from_stored(top));
            let starts_here =
                top.is_some_and(|top| !top.is_root() && self.snapshot.directory(&top).is_some());
            let looks_like_one = has_file_extension(word) && !NOT_NAMES.contains(word) || word.ends_with('/');
            let is_example =
                word.contains("...") || word.contains("path/to/") || word.starts_with(['/', '-']);
            pointer.form != PointerForm::Import
                && !is_example
                && (starts_here || is_lone_span && looks_like_one)
        };
        // `src/a.rs:12` and `tests/a.py::test_b` point into a file.
        let words = pointer.text.split_whitespace().filter(|word| !word.contains("://"));
        words.filter_map(|word| word.split([':', '#']).next()).filter(is_plain).filter(is_path).collect()
    }

    /// People write a path from the root, from their own file, or from wherever it is unambiguous.
    fn has(&self, path: &str, written_in: &RepoPath, form: PointerForm) -> bool {
        let root = self.index.repo().root();
        let on_disk = |folder: &Path| folder.join(path.trim_start_matches('/')).symlink_metadata().is_ok();
        let end = format!("/{}", path.trim_start_matches("./").trim_end_matches('/'));
        // A module is named without its extension, and TypeScript's as if it were compiled.
        let stem = |path: &str| Path::new(path).with_extension("").to_string_lossy().into_owned();
        let module = (!has_file_extension(path) || path.ends_with(".js")).then(|| stem(&end));
        let matches = |known: &RepoPath| {
            let known = format!("/{}", known.as_str());
            known.ends_with(&end) || module.as_ref().is_some_and(|module| stem(&known).ends_with(module))
        };
        let files = self.snapshot.files().iter().map(|file| &file.path);
        let mut known = files.chain(self.snapshot.directories().iter().map(|directory| &directory.path));
        on_disk(&root.join(written_in.directory()))
            || on_disk(root)
            || path.ends_with(crate::source::repo::PAGE_NAME)
            || form != PointerForm::Link && known.any(matches)
    }

    /// What git ignores is made by a build or by each user, and may rightly be absent.
    fn not_ignored(&self, mut findings: Vec<Finding>) -> Result<Vec<Finding>> {
        let Some(git) = self.index.repo().git() else { return Ok(findings) };
        // A rule that ends in `/` matches only what is known to be a directory.
        let probes = |finding: &Finding| {
            let path = RepoPath::from_relative(Path::new(&finding.subject)).filter(|path| !path.is_root());
            path.into_iter().flat_map(|path| [path.join("file"), path]).collect::<Vec<_>>()
        };
        let ignored = git.ignored(&findings.iter().flat_map(probes).collect::<Vec<_>>())?;
        findings.retain(|finding| !probes(finding).iter().any(|probe| ignored.contains(probe)));
        Ok(findings)
    }

    /// Comments, prose and the instruction files themselves keep no name alive; a file's path does.
    fn live_names<'n>(
        &self,
        names: impl Iterator<Item = &'n str>,
        own: &BTreeMap<&RepoPath, &str>,
    ) -> BTreeSet<&'n str> {
        let names: BTreeMap<&str, AtomicBool> = names.map(|name| (name, AtomicBool::new(false))).collect();
        let unfound = || names.iter().filter(|(_, found)| !found.load(Relaxed));
        self.snapshot.files().par_iter().filter(|file| !own.contains_key(&file.path)).for_each(|file| {
            let mark = |text: &str| {
                unfound()
                    .filter(|(name, _)| holds(text, name))
                    .for_each(|(_, found)| found.store(true, Relaxed))
            };
            mark(file.path.as_str());
            let Some(content) = unfound().next().and_then(|_| self.snapshot.read(file).ok()) else { return };
            match content.text() {
                Some(text) if unfound().any(|(name, _)| holds(text, name)) => {
                    mark(&Outline::of(&file.path, text).code(text))
                }
                _ => mark(content.noisy_text.as_deref().unwrap_or_default()),
            }
        });
        names.iter().filter(|(_, found)| found.load(Relaxed)).map(|(name, _)| *name).collect()
    }
}
