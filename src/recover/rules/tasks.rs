//! Changed files that look like one task, because they share new names or one tests another.

use std::collections::BTreeMap;

use super::wording::{CITED, code, some_of};
use crate::base::text::up_to;
use crate::base::words;
use crate::recover::Claim;
use crate::recover::draft::DossierDraft;
use crate::recover::observe::{Scene, WorkFile};
use crate::source::outline;
use crate::source::outline::part::{self, Part};

pub fn check(scene: &Scene, draft: &mut DossierDraft) {
    let files: Vec<&WorkFile> = scene.work.iter().filter(|file| !file.entry.conflicted).collect();
    let mut links = shared_names(&files);
    for (at, test) in files.iter().enumerate().filter(|(_, file)| file.part == Part::Test) {
        let subject = part::subject(test.path());
        let tested =
            files.iter().position(|file| file.part == Part::Product && part::subject(file.path()) == subject);
        links.extend(tested.map(|tested| (subject, vec![at, tested])));
    }
    let mut task_of: Vec<usize> = (0..files.len()).collect();
    for (_, linked) in &links {
        let merged: Vec<usize> = linked.iter().map(|at| task_of[*at]).collect();
        let first = merged.iter().copied().min().unwrap_or_default();
        task_of.iter_mut().filter(|task| merged.contains(task)).for_each(|task| *task = first);
    }
    for task in 0..files.len() {
        let members: Vec<&WorkFile> =
            files.iter().zip(&task_of).filter(|(_, of)| **of == task).map(|(file, _)| *file).collect();
        if members.len() < 2 {
            continue;
        }
        let names = links.iter().filter(|(_, linked)| linked.iter().any(|at| task_of[*at] == task));
        let (paths, names) =
            (up_to(4, members.iter().map(|file| file.path())), some_of(names.map(|(name, _)| code(name))));
        let claim = Claim::inference(
            format!("One task around {names} seems to span {paths}."),
            "Their changes use the same changed names, or one is the test of another.",
            "Separate tasks can touch the same name, and one task can leave no such trace.",
        );
        draft.claim(claim, members.iter().take(CITED).flat_map(|file| file.diff_records()));
    }
}

/// Each changed symbol's name with the files whose changes hold it; the most widely shared first.
fn shared_names<'a>(files: &[&'a WorkFile]) -> Vec<(&'a str, Vec<usize>)> {
    let mut holders: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (at, file) in files.iter().enumerate().filter(|(_, file)| outline::is_source(file.path())) {
        let names = file.overall.symbols.iter().map(|edit| edit.symbol.name.as_str());
        names
            .filter(|name| words::is_distinctive(name))
            .for_each(|name| holders.entry(name).or_default().push(at));
    }
    for (at, file) in files.iter().enumerate() {
        for name in file.overall.added_lines().flat_map(|(_, text, _)| words::identifiers(text)) {
            holders.get_mut(name).into_iter().for_each(|holders| holders.push(at));
        }
    }
    let mut shared: Vec<_> = holders.into_iter().collect();
    for (_, holders) in &mut shared {
        holders.sort_unstable();
        holders.dedup();
    }
    shared.retain(|(_, holders)| holders.len() > 1);
    shared.sort_by_key(|(_, holders)| std::cmp::Reverse(holders.len()));
    shared
}
