//! Reads an agent's instruction files and follows their imports.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::finding::{Finding, FindingKind};
use super::loaded::Loaded;
use super::sources::Start;
use super::{Agent, markdown, references};
use crate::base::system::canonical;
use crate::base::{RepoPath, Warnings, files, folders, secrets, text, tokens};
use crate::source::repo::Repo;

struct Loader<'a> {
    agent: Agent,
    repo: &'a Repo,
    seen: BTreeSet<PathBuf>,
    files: Vec<Loaded>,
    findings: &'a mut Vec<Finding>,
    warnings: &'a Warnings,
}

pub fn load(agent: Agent, repo: &Repo, start: &Start, findings: &mut Vec<Finding>) -> Vec<Loaded> {
    let sources = agent.sources(start);
    let mut loader =
        Loader { agent, repo, seen: BTreeSet::new(), files: Vec::new(), findings, warnings: start.warnings };
    sources.personal.iter().for_each(|path| loader.add(path, true, None, 0));
    let personal = loader.files.len();
    sources.project.iter().for_each(|path| loader.add(path, false, None, 0));
    if let Some(limit) = sources.byte_limit {
        loader.cut_off(personal, limit);
    }
    if let Some((path, text)) = sources.memory {
        loader.files.push(Loaded {
            path: loader.name(&path),
            tokens: tokens::estimate(&text) as u64,
            estimated: true,
            imported_by: None,
            text: Some(secrets::mask(&text).into_owned()),
            in_repository: None,
        });
    }
    loader.files
}

impl Loader<'_> {
    /// A cloned repository could import or link to any file of the user's, so unless the user's own
    /// instructions led here (`is_personal`), a file outside it is measured without being opened.
    fn add(&mut self, path: &Path, is_personal: bool, imported_by: Option<&str>, depth: usize) {
        if let Some(target) = std::fs::read_link(path).ok().filter(|_| depth == 0 && !path.exists()) {
            self.find(
                &self.name(path),
                1,
                FindingKind::MissingPath,
                text::one_line(&target.to_string_lossy()),
            );
        }
        let Some(real) = canonical(path).ok().filter(|real| real.is_file()) else { return };
        let in_repository = real.strip_prefix(self.repo.root()).ok().and_then(RepoPath::from_relative);
        let is_secret = secrets::is_secret_file(&real.to_string_lossy());
        let is_inside =
            in_repository.as_ref().is_some_and(|path| !path.is_within(&RepoPath::from_stored(".git")));
        let is_out_of_reach = self.agent == Agent::Copilot && depth > 0 && !is_inside && !is_personal;
        if is_out_of_reach || !self.seen.insert(real.clone()) {
            return;
        }
        let read = || {
            files::read_text(&real)
                .inspect_err(|error| self.warnings.add(format!("counted by size alone: {error}")))
                .ok()
        };
        let source = if (is_inside || is_personal) && !is_secret { read() } else { None };
        let from_root = path.strip_prefix(self.repo.root()).unwrap_or(path);
        if depth == 0 && source.as_deref().is_some_and(|source| self.agent.is_conditional(from_root, source))
        {
            self.seen.remove(&real);
            return;
        }
        let source = source.map(|source| match self.agent {
            Agent::Claude => markdown::without_comments(&source),
            _ => source,
        });
        let text = source.as_deref().map(|source| secrets::mask(source).into_owned());
        // Copilot drops a second copy of the same text.
        if self.agent == Agent::Copilot && text.is_some() && self.files.iter().any(|file| file.text == text) {
            return;
        }
        let size = || real.metadata().map_or(0, |metadata| metadata.len().div_ceil(4));
        let name = self.name(&real);
        self.files.push(Loaded {
            path: name.clone(),
            tokens: source.as_deref().map_or_else(size, |source| tokens::estimate(source) as u64),
            estimated: true,
            imported_by: imported_by.map(str::to_owned),
            text,
            in_repository,
        });
        if depth == self.agent.import_depth() {
            return;
        }
        for import in markdown::imports(source.as_deref().unwrap_or_default(), &real) {
            if !self.agent.follows(path, &import.written) {
                continue;
            }
            // `@alice` and `@types/node` are no imports, and a file in a home folder need not be in this one.
            if !import.target.exists()
                && references::has_file_extension(&import.written)
                && !import.written.starts_with('~')
            {
                self.find(&name, import.line, FindingKind::MissingImport, text::one_line(&import.written));
            }
            self.add(&import.target, is_personal && !is_inside, Some(&name), depth + 1);
        }
    }

    fn find(&mut self, path: &str, line: usize, kind: FindingKind, subject: String) {
        self.findings.push(Finding { path: path.to_owned(), line, kind, subject });
    }

    fn name(&self, real: &Path) -> String {
        text::one_line(&folders::shown(real.strip_prefix(self.repo.root()).unwrap_or(real)))
    }

    /// What lies past `limit` bytes of the files from `first` on is not loaded, and so costs nothing.
    fn cut_off(&mut self, first: usize, limit: usize) {
        let mut left = limit;
        for (at, file) in self.files.iter_mut().enumerate().skip(first) {
            let opened = file.in_repository.as_ref().filter(|_| file.text.is_some());
            let Some(bytes) = opened.and_then(|path| self.repo.read_raw(path).ok()) else { continue };
            if bytes.len() <= left {
                left -= bytes.len();
                continue;
            }
            let loaded = String::from_utf8_lossy(&bytes[..left]);
            file.tokens = tokens::estimate(&loaded) as u64;
            let (path, line) = (file.path.clone(), 1 + loaded.matches('\n').count());
            self.files.truncate(at + 1);
            return self.find(&path, line, FindingKind::CutOff, text::size(limit as u64));
        }
    }
}
