//! Keeps a cursor on its item when a new dossier arrives, though an edit can change the item's id.

use crate::recover::{ChangedFile, Claim, Evidence};

/// An item's id, and then what else it can be known by, the surest first.
pub type Identity = [String; 3];

pub fn of_claim(claim: &Claim) -> Identity {
    let subject = format!("{} {:?} {:?}", claim.rule, claim.kind, claim.path);
    [claim.id.to_string(), without_numbers(&claim.text), subject]
}

pub fn of_change(change: &ChangedFile) -> Identity {
    let first_name = change.renamed_from.as_ref().unwrap_or(&change.path);
    [&change.path, first_name, first_name].map(ToString::to_string)
}

pub fn of_record(record: &Evidence) -> Identity {
    let subject = format!("{:?} {:?}", record.source, record.path);
    [record.id.to_string(), without_numbers(&record.locator), subject]
}

/// Where the item at `at` has gone, if it is still there.
pub fn successor(at: usize, before: &[Identity], after: &[Identity]) -> Option<usize> {
    let former = before.get(at)?;
    let is_another = |item: &Identity| item[0] != former[0] && before.iter().any(|old| old[0] == item[0]);
    let by = |rank: usize| after.iter().position(|item| item[rank] == former[rank] && !is_another(item));
    (0..former.len()).find_map(by)
}

fn without_numbers(text: &str) -> String {
    text.replace(|c: char| c.is_ascii_digit(), "")
}
