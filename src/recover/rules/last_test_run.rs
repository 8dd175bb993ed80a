//! How the last test run under `warlock run` ended, and whether it speaks of the code as it is.

use super::wording::{code, some_of};
use crate::base::{RepoPath, text};
use crate::recover::Claim;
use crate::recover::draft::{DossierDraft, Urgency};
use crate::recover::evidence::{Evidence, EvidenceSource, Recency};
use crate::recover::observe::Scene;
use crate::recover::test_run::{Ending, FailedRun, LastTestRun, TestRun};

const LISTED: usize = 20;

pub fn check(scene: &Scene, draft: &mut DossierDraft) {
    let Some(last) = &scene.last_test_run else { return };
    let run = &last.run;
    let changes = changes(last);
    // A narrow screen cuts the end of a sentence, so the state of the code comes before the details.
    let ending = match (run.ending, &changes) {
        (Ending::Passed, None) => "passed".to_owned(),
        (Ending::Passed, Some(_)) => "had no failures".to_owned(),
        (Ending::Failed, _) => "failed".to_owned(),
        (Ending::Interrupted, _) => "was interrupted".to_owned(),
        (Ending::Unclear, _) => "exited with 0 without a clear result".to_owned(),
    };
    let state = changes.as_ref().map_or("and no code has changed since".to_owned(), |it| format!("but {it}"));
    let mut said = format!("The last test run {ending}, {state}. It was {}", code(&run.command));
    match (&run.summary, run.exit_code) {
        (Some(_), _) if run.ending == Ending::Passed && changes.is_some() => {}
        (Some(summary), _) => said += &format!(", ending in \"{summary}\""),
        (None, Some(status @ 1..)) => said += &format!(", with exit status {status}"),
        (None, _) => {}
    }
    let failed = some_of(run.failed.iter().map(code));
    if !failed.is_empty() && changes.is_some() {
        said += &format!("; it names {failed}");
    }
    let limits = "It may have run only some of the tests. Files that git ignores, documents, and runs that \
                  warlock did not start are not seen.";
    let recency = if changes.is_none() { Recency::Current } else { Recency::Stale };
    let fact = draft.claim(Claim::fact(said + ".").limited(limits), [record(last).with_recency(recency)]);
    if run.ending == Ending::Failed && changes.is_none() {
        let what = if failed.is_empty() { "what failed" } else { &format!("{failed}, which failed") };
        draft.recommend(Urgency::FailingTests, format!("Fix {what} in the last test run."), [fact]);
    }
    for FailedRun { command, failed } in run.earlier_failures.iter().filter(|_| last.changed_since.is_empty())
    {
        let (command, failed) = (code(command), some_of(failed.iter().map(code)));
        let naming = if failed.is_empty() { failed } else { format!(", naming {failed}") };
        let claim = Claim::fact(format!("Before that, {command} failed on this same code{naming}."))
            .limited("The cause may have lain outside the code, and be mended.");
        let fact = draft.claim(claim, [record(last).with_recency(recency)]);
        let step = format!("Make {command} pass: it failed on this same code{naming}.");
        draft.recommend(Urgency::FailingTests, step, [fact]);
    }
}

/// Whether it came to a result, on the code as it is now.
pub fn is_conclusive(last: &LastTestRun) -> bool {
    matches!(last.run.ending, Ending::Passed | Ending::Failed) && changes(last).is_none()
}

fn written_during(run: &TestRun) -> impl Iterator<Item = RepoPath> {
    run.written_during.iter().map(|path| RepoPath::from_stored(path))
}

fn changes(last: &LastTestRun) -> Option<String> {
    if !last.changed_since.is_empty() {
        return Some(format!("the code has changed since: {}", some_of(&last.changed_since)));
    }
    let during = some_of(written_during(&last.run));
    (!during.is_empty()).then(|| format!("the code changed while it ran: {during}"))
}

fn record(last: &LastTestRun) -> Evidence {
    let run = &last.run;
    let status = run.exit_code.map_or("a signal".to_owned(), |status| format!("exit status {status}"));
    let mut rows = vec![format!("$ {}", run.command)];
    rows.extend(run.summary.clone());
    rows.push(format!("Ended at {} with {status}.", run.ended_at.strftime("%Y-%m-%d %H:%M UTC")));
    for (heading, items) in [
        ("Failed", text::up_to(LISTED, &run.failed)),
        ("Failed before", text::up_to(LISTED, run.earlier_failures.iter().map(|failure| &failure.command))),
        ("Written while it ran", text::up_to(LISTED, written_during(run))),
        ("Changed since", text::up_to(LISTED, &last.changed_since)),
    ] {
        rows.extend((!items.is_empty()).then(|| format!("{heading}: {items}")));
    }
    Evidence::new(EvidenceSource::TestLog, "the last test run", &rows.join("\n"))
}
