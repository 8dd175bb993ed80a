//! Which instruction files carry the block, so that each agent gets it once and loses no file that it loaded.

use std::collections::BTreeSet;

use super::block::{self, Block, Instructions};
use super::draft::Draft;
use super::known::{AGENTS, claude};
use super::profile::{AGENTS_FILE, Reads};
use super::{AgentProfile, Edit};
use crate::base::system::canonical;
use crate::base::{RepoPath, Result, Warnings, text, tokens};
use crate::source::repo::Repo;
use crate::tokens::lint;
use crate::tokens::usage::savings::{self, SavingKind};

pub struct Placement {
    reads: Vec<(&'static AgentProfile, Reads)>,
    /// The files that have a block now, AGENTS.md first.
    standing: Vec<(Edit, Block)>,
    /// The files that are to have one. The first also keeps the record of what is wired.
    holders: Vec<Holder>,
    /// The file that a new AGENTS.md would switch off, and for whom.
    displaced: Option<(String, &'static str)>,
}

struct Holder {
    file: Edit,
    /// It only imports AGENTS.md.
    import: bool,
}

impl Placement {
    pub fn survey(draft: &Draft) -> Result<Self> {
        let read = |agent: &&'static AgentProfile| Ok((*agent, (agent.reads)(draft.repo)?));
        let reads: Vec<_> = AGENTS.iter().map(read).collect::<Result<_>>()?;
        let names = reads.iter().flat_map(|(_, reads)| reads.files.iter().chain(&reads.fallbacks));
        let mut standing: Vec<(Edit, Block)> = Vec::new();
        for name in std::iter::once(AGENTS_FILE).chain(names.map(String::as_str)) {
            let Ok(file) = Edit::open(draft.repo, name) else { continue };
            let is_new = standing.iter().all(|(other, _)| other.path != file.path);
            if is_new
                && block::has_marker(&file)
                && let Some(block) = Instructions::of(&file)?.block().cloned()
            {
                standing.push((file, block));
            }
        }
        Ok(Self { reads, standing, holders: Vec::new(), displaced: None })
    }

    /// The wiring so far. The record is looked for in every block, since files come and go around it.
    pub fn record(&self) -> Option<Block> {
        let blocks = || self.standing.iter().map(|(_, block)| block);
        let first = blocks().min_by_key(|block| block.import)?.clone();
        let mut agents: BTreeSet<String> = blocks().flat_map(|block| block.agents.clone()).collect();
        if agents.is_empty() {
            agents.insert(claude::PROFILE.name.to_owned());
        }
        Some(Block {
            import: false,
            agents,
            found: blocks().flat_map(|block| block.found.clone()).collect(),
            ..first
        })
    }

    /// Whether the file with the record was deleted, and only an import of it is left.
    pub fn has_lost_record(&self) -> bool {
        !self.standing.is_empty() && self.standing.iter().all(|(_, block)| block.import)
    }

    /// The block goes into AGENTS.md, unless making that would switch off a file of an agent that `is_used`.
    pub fn choose_home(&mut self, draft: &Draft, is_used: impl Fn(&AgentProfile) -> bool) -> Result<()> {
        let has_text =
            |name: &&String| block::own_text(draft.repo, name).is_some_and(|text| !text.trim().is_empty());
        if !draft.is_present(AGENTS_FILE) {
            let mut used = self.reads.iter().filter(|(agent, _)| is_used(agent));
            self.displaced = used.find_map(|(agent, reads)| {
                Some((reads.fallbacks.iter().find(has_text)?.clone(), agent.label))
            });
        }
        let file = draft.open(self.displaced.as_ref().map_or(AGENTS_FILE, |(name, _)| name))?;
        self.holders = vec![Holder { file, import: false }];
        Ok(())
    }

    /// Sees to it that `agent` loads the block. Says whether it will.
    pub fn reach(&mut self, draft: &Draft, agent: &AgentProfile) -> Result<bool> {
        let Some((_, reads)) = self.reads.iter().find(|(other, _)| other.name == agent.name) else {
            return Ok(false);
        };
        draft.warnings.add_all(reads.caveat);
        let is_holder = |path: &RepoPath| self.holders.iter().any(|holder| holder.file.path == *path);
        let fallbacks = reads.fallbacks.iter().filter(|_| self.displaced.is_some());
        let mut present = Vec::new();
        for name in reads.files.iter().chain(fallbacks) {
            let file = match draft.open(name) {
                Ok(file) => file,
                Err(cause) if reads.new_file == Some(name) => return Err(cause),
                Err(cause) => {
                    draft.warnings.add(format!("skipped: {cause}"));
                    continue;
                }
            };
            if is_holder(&file.path) {
                return Ok(true);
            }
            let instructions = Instructions::of(&file)?;
            let own_text = instructions.without_block().as_deref().and_then(text::decode).unwrap_or_default();
            if imported(draft.repo, &file.path, own_text, reads.import_depth).iter().any(is_holder) {
                return Ok(true);
            }
            let block = instructions.block().cloned();
            present.extend(file.before.is_some().then_some((file, block)));
        }
        // A file that exists gets the block itself, since an import would bring it the rest of AGENTS.md too.
        let (file, import) =
            match (present.into_iter().min_by_key(|(_, block)| block.is_none()), reads.new_file) {
                (Some((file, block)), _) => (file, block.is_some_and(|block| block.import)),
                (None, Some(name)) => (draft.open(name)?, true),
                (None, None) => {
                    self.warn_of_unreached(agent, draft.warnings);
                    return Ok(false);
                }
            };
        self.holders.push(Holder { file, import: import && self.displaced.is_none() });
        Ok(true)
    }

    fn warn_of_unreached(&self, agent: &AgentProfile, warnings: &Warnings) {
        let reason = self.displaced.as_ref().map(|(name, other)| {
            format!(", since a new {AGENTS_FILE} would keep {other} from loading {name}")
        });
        warnings.add(format!(
            "{} gets no instructions{}; make {AGENTS_FILE} yourself and run init again",
            agent.label,
            reason.unwrap_or_default()
        ));
    }

    /// The edits that give the holders `block`, the one with the record first, and take it from all other files.
    pub fn edits(&self, block: Option<&Block>, warnings: &Warnings) -> Result<Vec<Edit>> {
        let holders = if block.is_some() { &self.holders[..] } else { &[] };
        let mut edits = Vec::new();
        for (position, holder) in holders.iter().enumerate() {
            let mut block = block.filter(|_| !holder.import).cloned().unwrap_or_default();
            block.import = holder.import;
            // A marker that names no agent stands for Claude Code, as in the first release.
            if position > 0 || block.agents.iter().eq([claude::PROFILE.name]) {
                block.agents.clear();
            }
            if position > 0 {
                block.found.clear();
            }
            edits.push(with_block(&holder.file, Some(&block), warnings)?);
        }
        for (file, _) in &self.standing {
            if holders.iter().all(|holder| holder.file.path != file.path) {
                edits.push(with_block(file, None, warnings)?);
            }
        }
        Ok(edits)
    }
}

/// The edit that gives `file` this block, or none.
fn with_block(file: &Edit, block: Option<&Block>, warnings: &Warnings) -> Result<Edit> {
    let instructions = Instructions::of(file)?;
    if instructions.is_edited() {
        let outcome = match block {
            Some(_) => "its text stays as it is; to have it written anew, move your text out and empty it",
            None => "any lines in it that are not warlock's stay",
        };
        warnings.add(format!("the block in {} has been edited, so {outcome}", file.path));
    }
    let after =
        block.map_or_else(|| instructions.without_block(), |block| Some(instructions.with_block(block)));
    Ok(Edit { after, ..file.clone() })
}

/// What `source`, the text of `file`, imports directly or through other files. They need not exist yet.
fn imported(repo: &Repo, file: &RepoPath, source: String, depth: usize) -> BTreeSet<RepoPath> {
    let (mut level, mut seen) = (vec![(file.clone(), source)], BTreeSet::from([file.clone()]));
    for _ in 0..depth {
        let imports = level.iter().flat_map(|(file, source)| lint::imports(source, &file.under(repo.root())));
        let targets = imports
            .filter_map(|import| repo.locate(&canonical(&import.target).unwrap_or(import.target)).ok())
            .filter(|target| seen.insert(target.clone()));
        let read = |target: RepoPath| {
            let source = repo.read(&target).ok()?.text()?.to_owned();
            Some((target, source))
        };
        level = targets.filter_map(read).collect();
    }
    seen
}

/// What the block in `file`, as that will be, adds to every conversation. It is an estimate.
pub fn block_tokens(file: &Edit) -> Option<usize> {
    Instructions::parse(&file.path, file.after.as_deref()).ok()?.block_text().map(tokens::estimate)
}

/// Counts the block, if there is one, as read once more.
pub fn debit_block(repo: &Repo, warnings: &Warnings) {
    let Ok(placement) = Placement::survey(&Draft::new(repo, warnings)) else { return };
    if let Some((file, _)) = placement.standing.iter().find(|(_, block)| !block.import)
        && let Some(tokens) = block_tokens(file)
    {
        savings::record(repo.root(), SavingKind::Injected, file.path.as_str(), tokens, warnings);
    }
}
