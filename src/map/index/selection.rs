//! Sorts what git lists into the files that are mapped, the pages, and the rest.

use foldhash::HashMap;

use super::reader::FileReader;
use super::rules::Rules;
use crate::base::system::canonical;
use crate::base::{RepoPath, Result, Warnings, files, folders};
use crate::source::repo::{FOLD_NAME, IGNORE_NAME, Listed, PAGE_NAME, Tracking};

#[derive(Default)]
pub struct Selection {
    /// Files and pages, sorted by path.
    pub entries: Vec<Listed>,
    pub exclusions: Exclusions,
    /// The rules of `.warlockfold`.
    pub folds: Option<Rules>,
    pub excluded_pages: Vec<RepoPath>,
    pub abandoned: Vec<RepoPath>,
    pub ignored_rules: Vec<RepoPath>,
}

pub fn select(listed: Vec<Listed>, reader: &FileReader, warnings: &Warnings) -> Result<Selection> {
    let exclusions = Exclusions::read(&listed, reader, warnings)?;
    let fold_file = listed.iter().find(|entry| entry.path.as_str() == FOLD_NAME);
    let folds = fold_file.map(|entry| Rules::read(&entry.path, reader, warnings)).transpose()?;
    let own_folders = own_folders(reader);
    let mut selection = Selection { entries: Vec::with_capacity(listed.len()), ..Selection::default() };
    let mut last_directory = (RepoPath::root(), false);
    for entry in listed {
        if entry.path.directory() != last_directory.0.directory() {
            last_directory = (entry.path.clone(), exclusions.excludes_directory(entry.path.directory()));
        }
        let is_page = entry.path.name() == PAGE_NAME;
        if entry.path.name().starts_with(files::STAGING_PREFIX) {
            selection.abandoned.push(entry.path);
        } else if last_directory.1
            || exclusions.excludes_name(&entry.path)
            || own_folders.iter().any(|own| entry.path.is_within(own))
        {
            selection.excluded_pages.extend(is_page.then_some(entry.path));
        } else if is_page || entry.tracking != Tracking::Ignored {
            selection.entries.push(entry);
        } else if is_rule_file(&entry.path) {
            selection.ignored_rules.push(entry.path);
        }
    }
    Ok(Selection { exclusions, folds, ..selection })
}

/// Warlock's own writes must not stale a home folder that is a repository, nor git's a work tree that holds
/// its git directory under another name.
fn own_folders(reader: &FileReader) -> Vec<RepoPath> {
    let inside =
        |folder: std::path::PathBuf| RepoPath::from_relative(folder.strip_prefix(reader.repo.root()).ok()?);
    let git = reader.repo.git().and_then(|git| canonical(&git.common_dir()).ok());
    let folders = folders::caches().into_iter().chain(folders::data()).chain(git).filter_map(inside);
    folders.filter(|folder| !folder.is_root() && folder.as_str() != ".git").collect()
}

pub fn is_rule_file(path: &RepoPath) -> bool {
    [IGNORE_NAME, FOLD_NAME].contains(&path.name())
}

/// The rules of each `.warlockignore`, by the directory that holds it.
#[derive(Default)]
pub struct Exclusions(HashMap<String, Rules>);

impl Exclusions {
    fn read(listed: &[Listed], reader: &FileReader, warnings: &Warnings) -> Result<Self> {
        let rule_files = listed.iter().map(|entry| &entry.path).filter(|path| path.name() == IGNORE_NAME);
        let rules =
            rule_files.map(|path| Ok((path.directory().to_owned(), Rules::read(path, reader, warnings)?)));
        rules.collect::<Result<_>>().map(Self)
    }

    /// As in git, nothing inside an excluded directory can be included again.
    pub fn excludes(&self, file: &RepoPath) -> bool {
        self.excludes_directory(file.directory()) || self.excludes_name(file)
    }

    /// A rule such as `*.md` is about files, and says nothing about pages.
    fn excludes_name(&self, file: &RepoPath) -> bool {
        !self.0.is_empty() && file.name() != PAGE_NAME && self.matches(file.as_str(), false)
    }

    pub fn excludes_directory(&self, directory: &str) -> bool {
        let mut steps = directory.match_indices('/').map(|(at, _)| &directory[..at]).chain([directory]);
        !self.0.is_empty() && !directory.is_empty() && steps.any(|step| self.matches(step, true))
    }

    /// The nearest file with a rule for the path decides.
    fn matches(&self, path: &str, is_directory: bool) -> bool {
        let splits =
            path.rmatch_indices('/').map(|(at, _)| (&path[..at], &path[at + 1..])).chain([("", path)]);
        let mut verdicts = splits.filter_map(|(above, rest)| self.0.get(above)?.verdict(rest, is_directory));
        verdicts.next().unwrap_or(false)
    }
}
