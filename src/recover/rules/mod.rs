//! One file for each thing that a recovery can notice. A rule reads the scene, makes claims, and may
//! recommend a step; no step may discard work. To add one, write its file and list it here.

mod callers;
mod changes;
mod commits;
mod conflicts;
mod debugging;
mod disagreement;
mod dropped_import;
mod goal;
mod idle_import;
mod last_test_run;
mod leftovers;
mod manifests;
mod missing_module;
mod moved_module;
mod moves;
mod operation;
mod pacts;
mod plans;
mod position;
mod removed_name;
mod secrets;
mod stashes;
mod sweep;
mod syntax;
mod tasks;
mod test_command;
mod test_results;
mod undeclared;
mod unfinished;
mod untested;
mod unused;
mod wording;
mod wrap_up;

use super::draft::DossierDraft;
use super::observe::Scene;

type Rule = fn(&Scene, &mut DossierDraft);

/// Claims of one kind, and steps of one urgency, keep this order.
const RULES: [(&str, Rule); 32] = [
    ("position", position::check),
    ("conflicts", conflicts::check),
    ("operation", operation::check),
    ("syntax", syntax::check),
    ("secrets", secrets::check),
    ("removed_name", removed_name::check),
    ("moved_module", moved_module::check),
    ("dropped_import", dropped_import::check),
    ("callers", callers::check),
    ("missing_module", missing_module::check),
    ("undeclared", undeclared::check),
    ("leftovers", leftovers::check),
    ("unfinished", unfinished::check),
    ("unused", unused::check),
    ("idle_import", idle_import::check),
    ("sweep", sweep::check),
    ("plans", plans::check),
    ("last_test_run", last_test_run::check),
    ("test_results", test_results::check),
    ("goal", goal::check),
    ("disagreement", disagreement::check),
    ("moves", moves::check),
    ("tasks", tasks::check),
    ("untested", untested::check),
    ("debugging", debugging::check),
    ("changes", changes::check),
    ("commits", commits::check),
    ("pacts", pacts::check),
    ("wrap_up", wrap_up::check),
    ("stashes", stashes::check),
    ("manifests", manifests::check),
    ("test_command", test_command::check),
];

pub fn apply(scene: &Scene, draft: &mut DossierDraft) {
    for (name, check) in RULES {
        draft.rule = name;
        check(scene, draft);
    }
}
