//! One scan, laid out for the tree. It is built off the drawing thread and never changes.

use std::sync::Arc;

use foldhash::HashMap;

use super::theme::Tone;
use crate::base::{RepoPath, Result};
use crate::live::Update;
use crate::map::index::{FileKind, Freshness, Map, PageFile, Snapshot};

pub const STATES: [Freshness; 3] = [Freshness::Fresh, Freshness::Stale, Freshness::Unpacted];
pub const MODEL_GLYPH: &str = "✦";

/// Every state has a glyph as well as a colour.
pub fn look(state: Freshness) -> (Tone, &'static str) {
    match state {
        Freshness::Fresh => (Tone::Fresh, "●"),
        Freshness::Stale => (Tone::Stale, "◐"),
        Freshness::Unpacted => (Tone::Unpacted, "○"),
    }
}

pub fn file_glyph(state: Freshness) -> &'static str {
    match state {
        Freshness::Fresh => "•",
        Freshness::Stale => "±",
        Freshness::Unpacted => "◦",
    }
}

#[derive(Clone, Debug)]
pub struct Node {
    pub path: RepoPath,
    pub is_directory: bool,
    /// Of its row.
    pub depth: usize,
    /// It holds one directory and nothing else, and the two share a row.
    pub is_chained: bool,
    parent: Option<usize>,
    /// The position just after everything below it.
    pub end: usize,
    /// A file is stale if its line was written for other content.
    pub state: Freshness,
    /// How many reasons to be stale lie at or below it.
    pub changes: usize,
    /// How many of the directories at or below it are fresh, and how many there are.
    pub progress: (usize, usize),
    pub folded: bool,
    /// Its page has lines that a model wrote.
    pub by_model: bool,
    pub size: u64,
}

impl Node {
    pub fn holds_change(&self) -> bool {
        self.changes > 0 || self.state == Freshness::Stale
    }
}

pub struct FileTree {
    pub map: Map,
    /// The root, then each directory followed by its subdirectories and its files.
    pub nodes: Vec<Node>,
    positions: Arc<HashMap<RepoPath, usize>>,
    /// Directories in each of [`STATES`].
    pub counts: [usize; 3],
    /// Counts scans, which also follow a change to a page or to git's state.
    pub scan: u64,
    /// Counts the scans that found the files edited.
    pub edition: u64,
    pub is_polled: bool,
    /// Those of the scan, which last exactly as long as their cause.
    pub warnings: Vec<String>,
}

impl FileTree {
    pub fn after(previous: Option<&Self>, update: Update) -> Result<Self> {
        let map = Map::new(update.snapshot?);
        let mut nodes = Vec::with_capacity(map.snapshot().files().len() + map.directories().len());
        add_directory(&map, 0, None, &mut nodes);
        let same_paths = previous.filter(|previous| previous.snapshot().has_layout_of(map.snapshot()));
        let find_positions =
            || Arc::new(nodes.iter().enumerate().map(|(at, node)| (node.path.clone(), at)).collect());
        let positions = same_paths.map_or_else(find_positions, |previous| previous.positions.clone());
        Ok(Self {
            warnings: update.warnings,
            is_polled: update.is_polled,
            positions,
            counts: STATES.map(|state| map.count(&RepoPath::root(), state)),
            scan: previous.map_or(0, |previous| previous.scan + 1),
            edition: previous.map_or(0, |previous| previous.edition + u64::from(update.edited)),
            map,
            nodes,
        })
    }

    pub fn snapshot(&self) -> &Arc<Snapshot> {
        self.map.snapshot()
    }

    pub fn find(&self, path: &RepoPath) -> Option<usize> {
        self.positions.get(path).copied()
    }

    pub fn node(&self, path: &RepoPath) -> Option<&Node> {
        self.nodes.get(self.find(path)?)
    }

    /// A node, its parent, and so on up to the root.
    pub fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |at| self.nodes[*at].parent)
    }

    /// The first of the directories that share a row with this node.
    pub fn row_start(&self, node: usize) -> usize {
        let above = self.lineage(node).skip(1).take_while(|at| self.nodes[*at].is_chained);
        above.last().unwrap_or(node)
    }

    /// The last of them, which is the one that the row selects and opens.
    pub fn row_end(&self, node: usize) -> usize {
        (node..self.nodes.len()).find(|at| !self.nodes[*at].is_chained).unwrap_or(node)
    }

    pub fn children(&self, node: usize) -> impl Iterator<Item = usize> {
        let inside = move |at: usize| (at < self.nodes[node].end).then_some(at);
        std::iter::successors(inside(node + 1), move |at| inside(self.nodes[*at].end))
    }

    /// The next cause of staleness, round and round: a changed file, or a directory that lost one.
    pub fn next_change(&self, from: usize, is_kept: impl Fn(&Node) -> bool, forwards: bool) -> Option<usize> {
        let length = self.nodes.len();
        let is_cause = |at: &usize| {
            let node = &self.nodes[*at];
            let shown_below = || self.children(*at).map(|child| self.nodes[child].changes).sum::<usize>();
            node.changes > 0 && node.changes > shown_below() && is_kept(node)
        };
        (1..=length).map(|step| (from + if forwards { step } else { length - step }) % length).find(is_cause)
    }
}

fn add_directory(map: &Map, position: usize, parent: Option<usize>, nodes: &mut Vec<Node>) {
    let (snapshot, at) = (map.snapshot(), nodes.len());
    let (directory, status) = (&snapshot.directories()[position], &map.directories()[position]);
    let may_hold_changes = parent.is_none_or(|parent| nodes[parent].changes > 0);
    let node = Node {
        path: status.path.clone(),
        is_directory: true,
        depth: parent.map_or(0, |parent| nodes[parent].depth + usize::from(!nodes[parent].is_chained)),
        is_chained: parent.is_some() && directory.files.is_empty() && directory.children.len() == 1,
        parent,
        end: at,
        state: status.state,
        changes: if may_hold_changes { map.changes_within(&status.path).count() } else { 0 },
        progress: (usize::from(status.state == Freshness::Fresh), 1),
        folded: status.folded,
        by_model: status.lines.model > 0,
        size: 0,
    };
    nodes.push(node.clone());
    for child in directory.children.iter().filter(|child| !snapshot.directories()[**child].away) {
        let below = nodes.len();
        add_directory(map, *child, Some(at), nodes);
        nodes[at].progress.0 += nodes[below].progress.0;
        nodes[at].progress.1 += nodes[below].progress.1;
    }
    for file in snapshot.files_in(directory).filter(|file| file.kind != FileKind::Away) {
        let changes = if node.changes > 0 { map.changes_within(&file.path).count() } else { 0 };
        let state = match node.state {
            _ if changes > 0 => Freshness::Stale,
            Freshness::Stale if !node.folded && matches!(directory.page, PageFile::Ours(_)) => {
                Freshness::Fresh
            }
            // Neither a folded directory's line nor a page that cannot be read says which files changed.
            Freshness::Stale => Freshness::Unpacted,
            state => state,
        };
        nodes.push(Node {
            path: file.path.clone(),
            is_directory: false,
            depth: node.depth + 1,
            is_chained: false,
            parent: Some(at),
            end: nodes.len() + 1,
            state,
            changes,
            progress: (0, 0),
            folded: node.folded,
            by_model: false,
            size: file.size,
        });
    }
    nodes[at].end = nodes.len();
}
