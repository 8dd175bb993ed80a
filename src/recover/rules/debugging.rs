//! Breakpoints, debug output and switched-off tests that the work added.

use std::sync::LazyLock;

use regex::Regex;

use super::wording::{CITED, some_of};
use crate::base::patterns::spaced_pattern;
use crate::recover::Claim;
use crate::recover::draft::{DossierDraft, Urgency};
use crate::recover::observe::Scene;

static AID: LazyLock<Regex> = LazyLock::new(|| {
    spaced_pattern(
        r#"^[^"'`]*? ( \b dbg! | \b breakpoint\(\) | \b i?pdb\.set_trace | \b debugger\s*(?:;|$) | \b console\.log \b
            | \b binding\.(?:pry|irb) | \b (?:it|test|describe)\.(?:only|skip) \b | @pytest\.mark\.skip \b
            | @unittest\.skip \b | \#\[ignore\] | @Disabled \b )"#,
    )
});

pub fn check(scene: &Scene, draft: &mut DossierDraft) {
    let (mut places, mut claims) = (Vec::new(), Vec::new());
    for file in scene.own_sources() {
        let lines = file.overall.added_lines();
        let aids: Vec<_> =
            lines.filter_map(|(line, _, code)| Some((line, AID.captures(code)?.get(1)?.as_str()))).collect();
        let Some(&(first, _)) = aids.first() else { continue };
        let (path, found) =
            (file.path(), some_of(aids.iter().map(|(line, aid)| format!("`{aid}` at line {line}"))));
        let claim = Claim::inference(
            format!("{path} may have been left in mid-debugging: it adds {found}."),
            "Such lines are seldom meant to be committed.",
            "They may be deliberate.",
        );
        let records = aids.iter().take(CITED).map(|(line, _)| file.now().around(*line));
        claims.push(draft.claim(claim.at(path, first), records));
        places.extend(aids.iter().map(|(line, _)| format!("{path}:{line}")));
    }
    draft.recommend(
        Urgency::Loose,
        format!("Before you commit, look at the debugging aids in {}.", some_of(places)),
        claims,
    );
}
