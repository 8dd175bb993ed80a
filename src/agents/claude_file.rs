//! Which of Claude Code's instruction files is to carry the block.

use std::collections::BTreeSet;

use super::Edit;
use super::block::{Block, Instructions};
use crate::base::{RepoPath, Result, Warnings, text};
use crate::source::repo::Repo;
use crate::tokens::lint::{self, Agent};

const AT_ROOT: &str = "CLAUDE.md";
const IN_FOLDER: &str = ".claude/CLAUDE.md";

/// The one at the root comes first, whether or not it exists.
pub fn open_all(repo: &Repo, warnings: &Warnings) -> Result<Vec<Edit>> {
    let mut files = vec![Edit::open(repo, AT_ROOT)?];
    if repo.root().join(IN_FOLDER).is_file() {
        files.extend(
            Edit::open(repo, IN_FOLDER).inspect_err(|cause| warnings.add(format!("skipped: {cause}"))),
        );
    }
    files.dedup_by(|one, other| one.path == other.path);
    Ok(files)
}

/// The file, and the form that `block` takes in it. `None` if Claude Code already loads `agents`.
pub fn place(
    repo: &Repo,
    files: &[Edit],
    agents: &RepoPath,
    block: &Block,
) -> Result<Option<(RepoPath, Block)>> {
    let mut parsed = Vec::new();
    for file in files {
        let instructions = Instructions::of(file)?;
        let own_text = instructions.without_block().as_deref().and_then(text::decode).unwrap_or_default();
        if file.path == *agents || imports(repo, &file.path, own_text, agents) {
            return Ok(None);
        }
        parsed.push((file, instructions));
    }
    let holder = parsed.iter().min_by_key(|(file, it)| (it.block().is_none(), file.before.is_none()));
    // Claude Code reads AGENTS.md only where there is no CLAUDE.md, so a new one must import it. One that
    // exists gets the block itself, since an import would bring it the rest of AGENTS.md too.
    Ok(holder.map(|(file, instructions)| {
        let import = file.before.is_none() || instructions.block().is_some_and(|block| block.import);
        let block = if import { Block { import, ..Block::default() } } else { block.clone() };
        (file.path.clone(), Block { found: BTreeSet::new(), ..block })
    }))
}

/// Directly or through other files. `wanted` need not exist yet.
fn imports(repo: &Repo, file: &RepoPath, source: String, wanted: &RepoPath) -> bool {
    let (mut level, mut seen) = (vec![(file.clone(), source)], BTreeSet::from([file.clone()]));
    for _ in 0..Agent::Claude.import_depth() {
        let imports = level.iter().flat_map(|(file, source)| lint::imports(source, &file.under(repo.root())));
        let targets = imports
            .filter_map(|import| repo.locate(&import.target.canonicalize().unwrap_or(import.target)).ok())
            .filter(|target| seen.insert(target.clone()));
        let targets: Vec<RepoPath> = targets.collect();
        if targets.contains(wanted) {
            return true;
        }
        let read = |target: RepoPath| {
            let source = repo.read(&target).ok()?.text()?.to_owned();
            Some((target, source))
        };
        level = targets.into_iter().filter_map(read).collect();
    }
    false
}
