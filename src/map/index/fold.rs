//! Decides which directories get no page, because a stray Markdown file there does harm or no good.

use super::reader::FileReader;
use super::rules::Rules;
use super::{Directory, File, bulk};
use crate::base::{RepoPath, text};
use crate::source::outline;

/// Test tools read every file in these, and package managers replace them.
const ALWAYS: &[&str] =
    &["__fixtures__", "__snapshots__", "bower_components", "fixtures", "node_modules", "testdata"];
/// Build tools package every file in these.
const PACKAGED: &[&str] = &["src/main/assets", "src/main/res", "src/main/resources", "src/main/webapp"];
/// A directory that is published or rebuilt, and the starts of the file names beside it that show so.
const BESIDE: &[(&str, &[&str])] = &[
    ("content", &["hugo."]),
    ("docs", &["docusaurus.config.", "_config.yml"]),
    ("public", &["package.json", "composer.json", "Gemfile", "hugo."]),
    ("static", &["package.json", "hugo."]),
    ("vendor", &["go.mod", "composer.json", "Gemfile", "Cargo.toml"]),
    ("wwwroot", &["Program.cs"]),
];
/// Site generators make a page of every Markdown file in these, under their project's `src`.
const ROUTED: (&[&str], &[&str]) = (&["content", "pages"], &["astro.config.", "docusaurus.config."]);
/// A directory that holds one of these is the source of a documentation site.
const SITE_MARKS: &[&str] = &[".vitepress", ".vuepress"];
const MKDOCS: [&str; 2] = ["mkdocs.yml", "mkdocs.yaml"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Wish {
    None,
    Fold,
    Unfold,
}

pub fn fold(
    directories: &mut [Directory],
    files: &[File],
    rules: Option<&Rules>,
    reader: &FileReader,
    has_page: &dyn Fn(&Directory) -> bool,
) {
    let sites = mkdocs_sites(files, reader);
    let mut wishes = vec![Wish::None; directories.len()];
    for (at, directory) in directories.iter().enumerate() {
        let Some(parent) = directory.parent else { continue };
        wishes[at] = match rules.and_then(|rules| rules.verdict(directory.path.as_str(), true)) {
            Some(true) => Wish::Fold,
            Some(false) => Wish::Unfold,
            None => wishes[parent],
        };
    }
    // A page needs a page above it, so unfolding a directory unfolds the way to it.
    let mut holds_unfolded = vec![false; directories.len()];
    for (at, directory) in directories.iter().enumerate().rev() {
        holds_unfolded[at] |= wishes[at] == Wish::Unfold;
        if let Some(parent) = directory.parent {
            holds_unfolded[parent] |= holds_unfolded[at];
        }
    }
    for at in 1..directories.len() {
        let directory = &directories[at];
        let is_source = |file: &File| file.script || outline::is_source(&file.path);
        directories[at].folded = !holds_unfolded[at]
            && (wishes[at] == Wish::Fold
                || directory.parent.is_some_and(|parent| directories[parent].folded)
                || sites.contains(&directory.path)
                || is_known_place(directory, directories, files)
                || !files[directory.subtree.clone()].iter().any(is_source));
    }
    bulk::fold(directories, files, &|at, directory| holds_unfolded[at] || has_page(directory));
}

fn is_known_place(directory: &Directory, directories: &[Directory], files: &[File]) -> bool {
    let (path, name) = (directory.path.as_str(), directory.path.name());
    let holds = |holder: Option<usize>, marks: &[&str]| {
        let mut names =
            holder.into_iter().flat_map(|holder| &directories[holder].files).map(|at| files[*at].path.name());
        names.any(|name| marks.iter().any(|mark| name.starts_with(mark)))
    };
    let grandparent = directory.parent.and_then(|parent| directories[parent].parent);
    let is_sphinx = || {
        let mut own = directory.files.iter().map(|at| files[*at].path.name());
        own.clone().any(|name| name == "conf.py") && own.any(|name| name == "index.rst" || name == "index.md")
    };
    name.starts_with('.')
        || ALWAYS.contains(&name)
        || PACKAGED.iter().any(|place| path.ends_with(place))
        || BESIDE.iter().any(|(place, marks)| name == *place && holds(directory.parent, marks))
        || ROUTED.0.contains(&name) && holds(grandparent, ROUTED.1)
        || directory.children.iter().any(|child| SITE_MARKS.contains(&directories[*child].path.name()))
        || is_sphinx()
}

/// Whether what this file holds, and not only its name, can fold a directory.
pub fn is_read_for_folds(path: &RepoPath) -> bool {
    MKDOCS.iter().any(|name| path.as_str().ends_with(name))
}

/// The `docs_dir` of each MkDocs site.
fn mkdocs_sites(files: &[File], reader: &FileReader) -> Vec<RepoPath> {
    let configs = files.iter().map(|file| &file.path).filter(|path| is_read_for_folds(path));
    let docs_dir = |config: &RepoPath| {
        let bytes = reader.raw(config).ok();
        let yaml = bytes.as_deref().and_then(text::decode).unwrap_or_default();
        let value = yaml.lines().find_map(|line| line.strip_prefix("docs_dir:")).unwrap_or("docs");
        let folder = value.split(" #").next().unwrap_or(value).trim().trim_matches(['"', '\'']);
        RepoPath::from_relative(&std::path::Path::new(config.directory()).join(folder))
    };
    configs.filter_map(docs_dir).collect()
}
