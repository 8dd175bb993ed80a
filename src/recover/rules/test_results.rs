//! What the test logs say, and that none of them can say whether the tests pass now.

use super::wording::{code, some_of};
use super::{last_test_run, test_command};
use crate::base::text;
use crate::recover::draft::{DossierDraft, Urgency};
use crate::recover::evidence::{Evidence, EvidenceSource};
use crate::recover::observe::{Scene, TestLog};
use crate::recover::test_run::Ending;
use crate::recover::verdict::TestOutcome;
use crate::recover::{Claim, ClaimId};

pub fn check(scene: &Scene, draft: &mut DossierDraft) {
    let mut doubts: Vec<ClaimId> = scene.logs.iter().filter_map(|log| weigh(log, draft)).collect();
    let has_run = scene.last_test_run.as_ref().is_some_and(last_test_run::is_conclusive);
    let is_covered = has_run || !scene.logs.is_empty() && doubts.is_empty();
    let rationale = if scene.logs.is_empty() && scene.last_test_run.is_none() {
        "Recovery never runs the repository's code. No tests ran under `warlock run`, and no --test-log was given."
    } else {
        "Recovery never runs the repository's code, and a run speaks only of the tests and the code that it ran."
    };
    let reach = if has_run { ", beyond those of the last run," } else { "" };
    doubts.push(
        draft.claim(Claim::unknown(format!("Whether the tests pass now{reach} is unknown."), rationale), []),
    );
    let last = scene.last_test_run.as_ref();
    let was_left_failing =
        last.is_some_and(|last| last.run.ending == Ending::Failed || !last.run.earlier_failures.is_empty());
    let outdates_the_run =
        last.is_some_and(|last| last.changed_since.iter().any(|path| scene.file(path).is_some()));
    let changes_code =
        scene.sources().any(|file| file.overall.changes_code() || file.entry.renamed_from.is_some());
    if !is_covered && (changes_code || outdates_the_run || was_left_failing || doubts.len() > 1) {
        let commands =
            some_of(test_command::guess(scene).iter().map(|(_, runner)| code(runner.command_for_all())));
        let commands = if commands.is_empty() { commands } else { format!(": {commands}") };
        let nearest = some_of(&scene.reach.tests);
        let nearest = if nearest.is_empty() { nearest } else { format!(" Nearest to the work: {nearest}.") };
        draft.recommend(Urgency::Tests, format!("Run the tests{commands}.{nearest}"), doubts);
    }
}

/// Gives the UNKNOWN claim, if the log can vouch for nothing.
fn weigh(log: &TestLog, draft: &mut DossierDraft) -> Option<ClaimId> {
    let name = &log.name;
    let failed = some_of(log.failed.iter().map(code));
    let said = match &log.verdict {
        TestOutcome::Passed(line) => Some(format!("{name} records a passing run: \"{line}\".")),
        TestOutcome::Failed(line) if failed.is_empty() => {
            Some(format!("{name} records a failing run: \"{line}\"."))
        }
        TestOutcome::Failed(line) => {
            Some(format!("{name} records a failing run: \"{line}\". It names {failed}."))
        }
        TestOutcome::Unclear => None,
    };
    let fact =
        said.map(|said| draft.claim(Claim::fact(said).limited("It speaks only of that run."), log.records()));
    if !log.outdated_by.is_empty() {
        let later = text::count(log.outdated_by.len(), "file");
        let listing: String = log.outdated_by.iter().take(20).map(|path| format!("\n{path}")).collect();
        let times = Evidence::new(
            EvidenceSource::Listing,
            &format!("files newer than {name}"),
            &format!("{later}:{listing}"),
        );
        let claim = Claim::unknown(
            format!(
                "{name} is older than {}, so it cannot say whether the tests pass now.",
                some_of(&log.outdated_by)
            ),
            "A log never vouches for code that changed after it was written.",
        );
        return Some(draft.claim(claim, log.records().chain([times])));
    }
    let Some(fact) = fact else {
        let claim = Claim::unknown(
            format!("How the run in {name} ended is unknown: it holds no summary of a whole run."),
            "The run may have been cut short, or its runner's format is not one that warlock reads.",
        );
        return Some(draft.claim(claim, log.records()));
    };
    let is_failing = matches!(log.verdict, TestOutcome::Failed(_));
    let claim = Claim::inference(
        format!("The tests in {name} probably still {}.", if is_failing { "fail" } else { "pass" }),
        "No code has changed since the log was written.",
        "This rests on file times, which copying changes. The run may have covered only some of the tests.",
    );
    let inference = draft.claim(claim, log.records());
    if is_failing {
        let what = if failed.is_empty() { "what fails" } else { &failed };
        draft.recommend(
            Urgency::FailingTests,
            format!("Fix {what}; the failure is in {name}."),
            [fact, inference],
        );
    }
    None
}
