//! Merges neighbouring runs of real commits as if two people had made them side by side, each with a pact.

use crate::checkout::Checkout;
use crate::percent;

const COMMITS: usize = 40;
const BRANCH_LENGTH: usize = 3;

#[derive(Default)]
struct Tally {
    /// Those whose code merges cleanly.
    merges: usize,
    page_conflicts: usize,
    failed_checks: usize,
    page_diff: usize,
    other_diff: usize,
}

pub fn measure(checkouts: impl IntoIterator<Item = Checkout>, way: &str) {
    for checkout in checkouts {
        let Tally { merges, page_conflicts, failed_checks, page_diff, other_diff } = replay(&checkout, way);
        println!(
            "{:24} {merges} merges, {page_conflicts} conflict in pages, {failed_checks} fail check; \
             {:.1} bytes of page diff for 100 of other diff",
            checkout.pinned.repository,
            percent(page_diff, other_diff),
        );
    }
}

fn replay(checkout: &Checkout, way: &str) -> Tally {
    let count = format!("--max-count={}", COMMITS + 1);
    let real = checkout.git(&["rev-list", "--first-parent", "--reverse", &count, checkout.pinned.commit]);
    let real: Vec<&str> = real.lines().collect();
    let mut tally = Tally::default();

    checkout.switch(real[0]);
    let mut pacted = vec![checkout.pact_and_commit(way)];
    for [old, new] in real.array_windows() {
        assert!(checkout.apply(old, new), "{new} does not apply to its parent");
        pacted.push(checkout.pact_and_commit(way));
        let diff = |pathspec| checkout.git(&["diff", "--unified=0", "HEAD~", "HEAD", "--", pathspec]).len();
        tally.page_diff += diff("*WARLOCK.md");
        tally.other_diff += diff(":!*WARLOCK.md");
    }

    for fork in 0..real.len() - 2 * BRANCH_LENGTH {
        let (first_end, second_end) = (fork + BRANCH_LENGTH, fork + 2 * BRANCH_LENGTH);
        checkout.switch(&pacted[fork]);
        if checkout.apply(real[first_end], real[second_end]) {
            checkout.pact_and_commit(way);
            merge(checkout, &pacted[first_end], &mut tally);
        }
    }
    tally
}

fn merge(checkout: &Checkout, branch: &str, tally: &mut Tally) {
    let is_clean = checkout.try_git(&["merge", "--no-edit", branch]).status.success();
    let conflicted = checkout.git(&["diff", "--name-only", "--diff-filter=U"]);
    assert!(is_clean == conflicted.is_empty(), "the merge of {branch} failed for another reason");
    if conflicted.lines().all(|path| path.ends_with("WARLOCK.md")) {
        tally.merges += 1;
        tally.page_conflicts += usize::from(!is_clean);
        tally.failed_checks += usize::from(is_clean && !checkout.passes_check());
    }
}
