//! The state of each changed file, and which of its symbols were added, changed or removed.

use std::rc::Rc;

use super::wording::code;
use crate::base::text::up_to;
use crate::recover::Claim;
use crate::recover::draft::DossierDraft;
use crate::recover::observe::{Comparison, Scene, WorkFile};
use crate::source::names::Fate;
use crate::source::outline;

const SYMBOLS_NAMED: usize = 12;

pub fn check(scene: &Scene, draft: &mut DossierDraft) {
    let base = scene.history.own.as_ref().map_or("HEAD", |own| &own.base);
    for file in scene.work.iter().filter(|file| !file.entry.conflicted) {
        let (path, entry) = (file.path(), &file.entry);
        let origin = entry.renamed_from.as_ref().map(|old| format!(" (it was {old})")).unwrap_or_default();
        let mut state = |said: String, edit: &Comparison| {
            let claim = Claim::fact(format!("{said}{}.", detail(file, edit))).at(path, edit.first_line());
            draft.claim(claim, file.diff_records());
        };
        if entry.is_uncommitted() {
            state(format!("{path}{origin} is {}", entry.state()), &file.latest);
        }
        if !entry.is_uncommitted() || !Rc::ptr_eq(&file.latest, &file.overall) {
            let verb = match (file.overall.old.exists, file.now().exists) {
                (false, true) => "was added",
                (_, false) => "was deleted",
                (true, true) => "has changed",
            };
            state(format!("{path}{origin} {verb} since the work left {base}"), &file.overall);
        }
    }
}

fn detail(file: &WorkFile, edit: &Comparison) -> String {
    let group = |fate: Fate| {
        let names = up_to(SYMBOLS_NAMED, edit.symbols_that(fate).map(|symbol| code(symbol.qualified())));
        (!names.is_empty()).then(|| format!("{} {names}", fate.label()))
    };
    let groups: Vec<String> =
        [Fate::Added, Fate::Changed, Fate::Removed].into_iter().filter_map(group).collect();
    if !groups.is_empty() {
        format!(": {}", groups.join("; "))
    } else if let Some(why) = edit.new.unread.or(edit.old.unread) {
        format!(" ({why})")
    } else if !edit.is_empty() && outline::is_source(file.path()) && !edit.changes_code() {
        ": only comments and white space differ".to_owned()
    } else if let Some(modes) = &file.entry.mode_change {
        format!(": its mode changed from {modes}")
    } else if file.latest.is_empty() && file.counts.added > 0 && edit.is_empty() {
        ": only its line ends or its encoding differ".to_owned()
    } else {
        String::new()
    }
}
