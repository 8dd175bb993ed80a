//! The lines that differ between two versions of a page.

use std::collections::BTreeMap;

use crate::base::RepoPath;
use crate::map::index::Page;
use crate::map::index::page::Line;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum LineRole {
    Purpose,
    Directory,
    File,
}

#[derive(Clone)]
pub struct Rewrite {
    /// What the line speaks of.
    pub path: RepoPath,
    pub role: LineRole,
    pub old: Option<String>,
    pub new: Option<String>,
}

/// Receipts and sizes do not count.
pub fn between(old: &Page, new: &Page) -> Vec<Rewrite> {
    let mut sides: BTreeMap<(LineRole, &str), [Option<String>; 2]> = BTreeMap::new();
    for (side, page) in [old, new].into_iter().enumerate() {
        let parts = [
            (LineRole::Purpose, &page.purposes),
            (LineRole::Directory, &page.directories),
            (LineRole::File, &page.files),
        ];
        for (role, lines) in parts {
            for line in lines {
                sides.entry((role, &line.name)).or_default()[side] = Some(wording(line));
            }
        }
    }
    let differing = sides.into_iter().filter(|(_, [before, after])| before != after);
    let rewrite = |((role, name), [before, after]): ((LineRole, &str), [Option<String>; 2])| {
        let path = if role == LineRole::Purpose { new.path.clone() } else { new.path.join(name) };
        Rewrite { path, role, old: before, new: after }
    };
    differing.map(rewrite).collect()
}

fn wording(line: &Line) -> String {
    if line.names.is_empty() {
        line.prose.clone()
    } else {
        format!("{} · {}", line.prose, line.names.join(", "))
    }
}
