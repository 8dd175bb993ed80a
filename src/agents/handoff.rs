//! What the next conversation needs to know, within a budget.

use std::sync::Arc;

use serde::Serialize;

use crate::base::{Error, RepoPath, Result, Warnings, text, tokens};
use crate::map::index::{Freshness, Index, Map, Snapshot};
use crate::map::notes::{self, Note, NoteState};
use crate::recover::{self, Dossier};
use crate::tokens::usage::savings::{self, SavingKind};

const LEAST_BUDGET: usize = 50;
const MOST_RECOVERY_LINES: usize = 30;
const MOST_CHANGES: usize = 20;

#[derive(Clone, Debug, Serialize)]
pub struct Handoff {
    pub text: String,
    pub budget: usize,
    /// An estimate, and never over the budget.
    pub used: usize,
}

impl Handoff {
    pub const DEFAULT_BUDGET: usize = 800;

    /// It is written to be read by an agent, so it is debited in the savings ledger.
    pub fn write(
        index: &Index,
        snapshot: &Arc<Snapshot>,
        budget: usize,
        warnings: &Warnings,
    ) -> Result<Self> {
        if budget < LEAST_BUDGET {
            return Err(Error::input(format!(
                "a handoff needs a budget of at least {LEAST_BUDGET} tokens; raise it"
            )));
        }
        let map = Map::new(snapshot.clone());
        let notes = match notes::list(index, snapshot, warnings) {
            Ok(notes) => listed_notes(&notes, budget),
            Err(cause) => vec![format!("The notes are left out: {cause}.\n")],
        };
        let text = fit(&[recovery(index, snapshot, warnings), stale_pacts(&map), notes], budget);
        let used = tokens::estimate(&text);
        savings::record(index.repo().root(), SavingKind::Injected, "handoff", used, warnings);
        Ok(Self { text, budget, used })
    }
}

/// One part of the handoff at growing lengths. Each says what it leaves out.
type Lengths = Vec<String>;

/// The parts take turns to grow, so that none of them crowds out another.
fn fit(parts: &[Lengths], budget: usize) -> String {
    let join = |steps: &[usize]| {
        let texts = parts.iter().zip(steps).filter_map(|(lengths, step)| lengths.get(step.checked_sub(1)?));
        texts.map(String::as_str).collect::<Vec<_>>().join("\n")
    };
    let mut steps = vec![0; parts.len()];
    let mut grew = true;
    while std::mem::take(&mut grew) {
        for (part, lengths) in parts.iter().enumerate() {
            steps[part] += 1;
            if steps[part] <= lengths.len() && tokens::estimate(&join(&steps)) <= budget {
                grew = true;
            } else {
                steps[part] -= 1;
            }
        }
    }
    join(&steps)
}

fn recovery(index: &Index, snapshot: &Arc<Snapshot>, warnings: &Warnings) -> Lengths {
    if index.repo().git().is_none() {
        return vec!["This is not a git repository, so there is no record of work in progress.\n".to_owned()];
    }
    match Dossier::capture(index, snapshot, &recover::CaptureOptions::default()) {
        Ok(dossier) => {
            let summary = |lines| {
                format!("Where the work stands (`warlock recover` has more):\n{}", dossier.summary(lines))
            };
            (1..=MOST_RECOVERY_LINES).map(summary).collect()
        }
        Err(cause) => {
            warnings.add(format!("the handoff has no recovery summary: {cause}"));
            Vec::new()
        }
    }
}

fn stale_pacts(map: &Map) -> Lengths {
    let root = RepoPath::root();
    let stale = map.count(&root, Freshness::Stale);
    if stale == 0 {
        return Vec::new();
    }
    let changes: Vec<String> = map
        .changes_within(&root)
        .map(|change| format!("{} ({})", change.path, change.kind.label()))
        .collect();
    let heading =
        format!("Stale WARLOCK.md in {}; `warlock pact` mends it.", text::count(stale, "directory"));
    listed(&heading, &changes, MOST_CHANGES, "warlock status")
}

fn listed_notes(notes: &[Note], budget: usize) -> Lengths {
    if notes.is_empty() {
        return Vec::new();
    }
    let line = |note: &Note| {
        let mark = if note.state == NoteState::Stale { "[stale: check it] " } else { "" };
        // A note may take half of the budget, so that a long one cannot hide all those behind it.
        text::clip(&format!("{mark}{note}"), budget.saturating_mul(2)).into_owned()
    };
    let lines: Vec<String> = notes.iter().map(line).collect();
    listed("Notes, newest first:", &lines, budget / 4, "warlock note list")
}

fn listed(heading: &str, items: &[String], most: usize, command: &str) -> Lengths {
    let with = |shown: usize| {
        let lines: String = items[..shown].iter().map(|item| format!("- {item}\n")).collect();
        match items.len() - shown {
            0 => format!("{heading}\n{lines}"),
            rest => format!("{heading}\n{lines}- {rest} more: `{command}`\n"),
        }
    };
    (0..=items.len().min(most)).map(with).collect()
}
