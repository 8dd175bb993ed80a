//! Pairs what is gone with what is new, where it is one thing that has moved.

use std::hash::Hash;

use foldhash::HashMap;

use crate::base::RepoPath;
use crate::map::index::page::Stamp;
use crate::map::index::{Change, ChangeKind, Snapshot};

/// Each pair of positions is of a removal and an addition: first by content, and then by a name that only they share.
pub fn find(snapshot: &Snapshot, changes: &[&Change]) -> Vec<(usize, usize)> {
    let stamp_now = |path: &RepoPath| match snapshot.file(path) {
        Some(file) => Some(file.stamp()),
        None => snapshot.directory(path)?.wanted_stamp(),
    };
    let stamp = |change: &Change| -> Option<Stamp> { change.was.or_else(|| stamp_now(&change.path)) };
    let mut pairs = Vec::new();
    pair_up(changes, &mut pairs, |change| Some((stamp(change)?, change.path.name())));
    pair_up(changes, &mut pairs, stamp);
    pair_up(changes, &mut pairs, |change| change.path.extension().and(Some(change.path.name())));
    pairs
}

fn pair_up<'a, Key: Eq + Hash>(
    changes: &[&'a Change],
    pairs: &mut Vec<(usize, usize)>,
    key: impl Fn(&'a Change) -> Option<Key>,
) {
    let mut is_paired = vec![false; changes.len()];
    pairs.iter().for_each(|(from, to)| (is_paired[*from], is_paired[*to]) = (true, true));
    let mut groups: HashMap<Key, (Vec<usize>, Vec<usize>)> = HashMap::default();
    for (at, change) in changes.iter().enumerate().filter(|(at, _)| !is_paired[*at]) {
        match (change.kind, key(change)) {
            (ChangeKind::Removed, Some(key)) => groups.entry(key).or_default().0.push(at),
            (ChangeKind::Added, Some(key)) => groups.entry(key).or_default().1.push(at),
            _ => {}
        }
    }
    let alone = groups.values().filter(|(gone, new)| gone.len() == 1 && new.len() == 1);
    pairs.extend(alone.map(|(gone, new)| (gone[0], new[0])));
}
