//! A checklist with open items, in a plan or in a document that the work touches.

use std::sync::LazyLock;

use regex::Regex;

use super::wording::quote;
use crate::base::patterns::spaced_pattern;
use crate::base::words;
use crate::recover::Claim;
use crate::recover::draft::{DossierDraft, Urgency};
use crate::recover::observe::Scene;

const PLAN_WORDS: [&str; 8] = ["handoff", "notes", "plan", "progress", "roadmap", "status", "tasks", "todo"];

static ITEM: LazyLock<Regex> =
    LazyLock::new(|| spaced_pattern(r"^\s* (?:[-*+]|\d+\.) \s+ \[ ([\ xX]) \] \s+ (.+)"));

/// Whether a checklist item is ticked, and its text.
pub fn item(line: &str) -> Option<(bool, &str)> {
    let (_, [mark, text]) = ITEM.captures(line)?.extract();
    Some((mark != " ", text))
}

pub fn check(scene: &Scene, draft: &mut DossierDraft) {
    for document in &scene.documents {
        let (path, is_touched) = (&document.path, scene.file(&document.path).is_some());
        let is_plan =
            words::split(path.name()).any(|word| PLAN_WORDS.contains(&word.to_lowercase().as_str()));
        let items: Vec<_> =
            document.masked().numbered().filter_map(|(line, text)| Some((line, item(text)?))).collect();
        let open: Vec<_> = items.iter().filter(|(_, (ticked, _))| !ticked).collect();
        let Some(&&(line, (_, next))) = open.first().filter(|_| is_plan || is_touched) else { continue };
        let (first, last) = (items[0].0, items[items.len() - 1].0);
        let (open, all, next) = (open.len(), items.len(), quote(next));
        let claim = Claim::inference(
            format!("{path} may be the plan: {open} of its {all} items are open, starting with {next}."),
            "It holds a checklist, and its name or the work points to it.",
            "A checklist says what somebody intended, and may lag behind the code.",
        );
        let claim = draft.claim(claim.at(path, line), [document.excerpt(first, last).marking(line)]);
        let urgency = if is_touched { Urgency::Unfinished } else { Urgency::Sync };
        draft.recommend(
            urgency,
            format!("Go on with the first open item of {path}:{line}: {next}."),
            [claim],
        );
    }
}
