//! Fuzzy matching of paths, which runs in the background.

use std::sync::Arc;

use nucleo_matcher::pattern::{CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Config, Matcher, Utf32Str};

use crate::base::{Cancel, Error, RepoPath, Result};
use crate::views::workbench::file_tree::FileTree;

/// A fuzzy pattern matches almost any long path. Those far behind the best are left out.
const LEAST_PERCENT_OF_BEST: u32 = 70;

pub struct Matches {
    pub file_tree: Arc<FileTree>,
    /// For each node, whether it matches or holds something that does.
    pub kept: Vec<bool>,
    pub files: usize,
    pub best: Option<RepoPath>,
}

impl Matches {
    pub fn find(file_tree: Arc<FileTree>, pattern: &str, cancel: &Cancel) -> Result<Self> {
        let pattern = Pattern::parse(pattern, CaseMatching::Smart, Normalization::Smart);
        let (mut matcher, mut scratch) = (Matcher::new(Config::DEFAULT.match_paths()), Vec::new());
        let mut score = |text: &str| pattern.score(Utf32Str::new(text, &mut scratch), &mut matcher);
        let mut scores = Vec::new();
        for (number, node) in file_tree.nodes.iter().enumerate().skip(1) {
            if number % 1024 == 0 && cancel.is_cancelled() {
                return Err(Error::cancelled());
            }
            scores.extend(score(node.path.as_str()).map(|score| (number, score)));
        }
        let highest = scores.iter().map(|(_, score)| *score).max().unwrap_or(0);
        scores.retain(|(_, score)| score * 100 >= highest * LEAST_PERCENT_OF_BEST);

        let mut kept = vec![false; file_tree.nodes.len()];
        scores
            .iter()
            .flat_map(|(number, _)| file_tree.lineage(*number))
            .for_each(|number| kept[number] = true);
        let found = || scores.iter().map(|(number, score)| (&file_tree.nodes[*number], *score));
        let best = found().min_by_key(|(node, whole)| {
            (std::cmp::Reverse((score(node.path.name()), *whole)), node.path.as_str().len())
        });
        let (best, files) =
            (best.map(|(node, _)| node.path.clone()), found().filter(|(node, _)| !node.is_directory).count());
        Ok(Self { file_tree, kept, files, best })
    }
}
