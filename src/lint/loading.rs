//! Which files each agent loads at the start of every conversation.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::markdown::{self, Form};
use super::{Finding, Kind, Loaded, Options};
use crate::base::{RepoPath, Result, files, folders, secrets, text, tokens, warnings};

const MAX_IMPORT_DEPTH: usize = 5;
const CODEX_LIMIT: usize = 32 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Agent {
    Claude,
    Codex,
    Copilot,
    Cursor,
    Gemini,
}

impl Agent {
    pub const ALL: [Self; 5] = [Self::Claude, Self::Codex, Self::Copilot, Self::Cursor, Self::Gemini];

    pub fn label(self) -> &'static str {
        match self {
            Self::Claude => "Claude Code",
            Self::Codex => "Codex",
            Self::Copilot => "Copilot",
            Self::Cursor => "Cursor",
            Self::Gemini => "Gemini CLI",
        }
    }
}

struct Loader<'a> {
    agent: Agent,
    root: &'a Path,
    home: PathBuf,
    seen: BTreeSet<PathBuf>,
    files: Vec<Loaded>,
    findings: &'a mut Vec<Finding>,
}

pub fn load(
    agent: Agent,
    root: &Path,
    options: &Options,
    findings: &mut Vec<Finding>,
) -> Result<Vec<Loaded>> {
    let home = folders::home()?;
    let start = options.directory.under(root);
    let mut folders: Vec<&Path> = start.ancestors().collect();
    folders.reverse();
    // Only Claude Code looks above the repository.
    folders.retain(|folder| folder.starts_with(root) || options.personal && agent == Agent::Claude);
    let personal = if options.personal { personal_files(agent, &home) } else { Vec::new() };
    let home = home.canonicalize().unwrap_or(home);
    let mut loader = Loader { agent, root, home, seen: BTreeSet::new(), files: Vec::new(), findings };
    for path in personal.into_iter().chain(project_files(agent, root, &folders)) {
        loader.add(&path, !path.starts_with(root), None, 0);
    }
    if agent == Agent::Codex {
        loader.find_codex_cut();
    }
    Ok(loader.files)
}

fn personal_files(agent: Agent, home: &Path) -> Vec<PathBuf> {
    let folder = |variable, usual| {
        std::env::var_os(variable).filter(|set| !set.is_empty()).map_or(home.join(usual), PathBuf::from)
    };
    match agent {
        Agent::Claude => {
            let folder = folder("CLAUDE_CONFIG_DIR", ".claude");
            [vec![folder.join("CLAUDE.md")], rules(&folder.join("rules"))].concat()
        }
        Agent::Codex => vec![codex_file(&folder("CODEX_HOME", ".codex"))],
        Agent::Gemini => vec![home.join(".gemini/GEMINI.md")],
        Agent::Copilot | Agent::Cursor => Vec::new(),
    }
}

/// `folders` runs from the outermost to the one in which the agent starts.
fn project_files(agent: Agent, root: &Path, folders: &[&Path]) -> Vec<PathBuf> {
    let in_each = |name: &str| folders.iter().map(|folder| folder.join(name)).collect::<Vec<_>>();
    match agent {
        Agent::Claude => {
            let mut own = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"].map(in_each).concat();
            if !own.iter().any(|path| path.starts_with(root) && path.is_file()) {
                own.extend(in_each("AGENTS.md"));
            }
            own.into_iter().chain(in_each(".claude/rules").iter().flat_map(|folder| rules(folder))).collect()
        }
        Agent::Codex => folders.iter().map(|folder| codex_file(folder)).collect(),
        Agent::Copilot => vec![root.join(".github/copilot-instructions.md")],
        Agent::Cursor => [vec![root.join(".cursorrules")], rules(&root.join(".cursor/rules"))].concat(),
        Agent::Gemini => in_each("GEMINI.md"),
    }
}

fn codex_file(folder: &Path) -> PathBuf {
    Some(folder.join("AGENTS.override.md"))
        .filter(|path| path.is_file())
        .unwrap_or_else(|| folder.join("AGENTS.md"))
}

fn rules(folder: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).max_depth(8).sort_by_file_name().into_iter().flatten();
    let is_rule =
        |path: &PathBuf| path.extension().is_some_and(|extension| extension == "md" || extension == "mdc");
    entries.map(walkdir::DirEntry::into_path).filter(is_rule).collect()
}

impl Loader<'_> {
    /// A cloned repository could import or link to any file of the user's, so unless the user's own
    /// instructions led here (`is_personal`), a file outside it is measured without being opened.
    fn add(&mut self, path: &Path, is_personal: bool, imported_by: Option<&str>, depth: usize) {
        let Some(real) = path.canonicalize().ok().filter(|real| real.is_file()) else { return };
        if !self.seen.insert(real.clone()) {
            return;
        }
        let in_repository = real.strip_prefix(self.root).ok().and_then(RepoPath::from_relative);
        let is_secret = secrets::is_secret_file(&real.file_name().unwrap_or_default().to_string_lossy());
        let is_inside =
            in_repository.as_ref().is_some_and(|path| !path.is_within(&RepoPath::from_stored(".git")));
        let read = || {
            files::read_text(&real)
                .inspect_err(|error| warnings::warn(format!("counted by size alone: {error}")))
                .ok()
        };
        let source = if (is_inside || is_personal) && !is_secret { read() } else { None };
        if depth == 0 && source.as_deref().is_some_and(|source| self.is_conditional(path, source)) {
            self.seen.remove(&real);
            return;
        }
        let size = || real.metadata().map_or(0, |metadata| metadata.len().div_ceil(4));
        let name = self.name(&real);
        self.files.push(Loaded {
            path: name.clone(),
            tokens: source.as_deref().map_or_else(size, |source| tokens::estimate(source) as u64),
            estimated: true,
            imported_by: imported_by.map(str::to_owned),
            text: source.as_deref().map(|source| secrets::mask(source).into_owned()),
            in_repository,
        });
        if !matches!(self.agent, Agent::Claude | Agent::Gemini) || depth == MAX_IMPORT_DEPTH {
            return;
        }
        let pointers = markdown::pointers(source.as_deref().unwrap_or_default());
        for import in pointers.into_iter().filter(|pointer| pointer.form == Form::Import) {
            let target = match import.text.strip_prefix("~/") {
                Some(rest) => self.home.join(rest),
                None => real.parent().unwrap_or(self.root).join(&import.text),
            };
            // `@alice` and `@types/node` are no imports, and a file in a home folder need not be in this one.
            if !target.exists()
                && super::references::has_file_extension(&import.text)
                && !import.text.starts_with('~')
            {
                let subject = text::one_line(&import.text);
                self.findings.push(Finding {
                    path: name.clone(),
                    line: import.line,
                    kind: Kind::MissingImport,
                    subject,
                });
            }
            self.add(&target, is_personal && !is_inside, Some(&name), depth + 1);
        }
    }

    /// A rule that is loaded only beside certain files, or on request.
    fn is_conditional(&self, path: &Path, source: &str) -> bool {
        match self.agent {
            Agent::Claude => {
                path.iter().any(|part| part == "rules") && markdown::front_matter(source, "paths").is_some()
            }
            Agent::Cursor => {
                !path.ends_with(".cursorrules")
                    && markdown::front_matter(source, "alwaysApply") != Some("true")
            }
            _ => false,
        }
    }

    fn name(&self, real: &Path) -> String {
        let in_home = || real.strip_prefix(&self.home).map(|rest| Path::new("~").join(rest));
        let short = real.strip_prefix(self.root).map(Path::to_owned).or_else(|_| in_home());
        text::one_line(&short.as_deref().unwrap_or(real).to_string_lossy())
    }

    fn find_codex_cut(&mut self) {
        let mut left = CODEX_LIMIT;
        for file in self.files.iter().filter(|file| file.in_repository.is_some()) {
            let source = file.text.as_deref().unwrap_or_default();
            if source.len() > left {
                let line = 1 + source.bytes().take(left).filter(|byte| *byte == b'\n').count();
                let subject = text::size(CODEX_LIMIT as u64);
                return self.findings.push(Finding {
                    path: file.path.clone(),
                    line,
                    kind: Kind::CutOff,
                    subject,
                });
            }
            left -= source.len();
        }
    }
}
