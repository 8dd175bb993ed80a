//! Scores `refs` against the uses that a judge gives.

use std::collections::BTreeSet;

use serde::Deserialize;

use crate::checkout::Checkout;
use crate::judge::{self, Place};
use crate::{CHI, CLICK, FLASK, HONO, LAZYGIT, Pinned, STARLETTE, percent};

const TUNED_ON: [Pinned; 7] = [
    FLASK,
    HONO,
    LAZYGIT,
    CHI,
    STARLETTE,
    Pinned::new("sharkdp/bat", "2ba8db9c14", ".rs"),
    Pinned::new("Seldaek/monolog", "57eb102834", ".php"),
];
/// Move a repository to the other set once the resolver is adjusted on it.
const HELD_OUT: [Pinned; 6] = [
    CLICK,
    Pinned::new("kysely-org/kysely", "478ec67b2d", ".ts"),
    Pinned::new("vuejs/core", "e2bede9613", ".ts"),
    Pinned::new("yuin/goldmark", "6ed00da2d6", ".go"),
    Pinned::new("casey/just", "4f41f60927", ".rs"),
    Pinned::new("guzzle/guzzle", "2779e868a0", ".php"),
];

#[derive(Default, Deserialize)]
struct Refs {
    uses: Vec<Use>,
}

#[derive(Deserialize)]
struct Use {
    path: String,
    line: usize,
    certainty: String,
}

/// Of one function, in percent.
struct Score {
    /// `None` if no use was resolved.
    precision: Option<f64>,
    recall: f64,
    listed: f64,
}

pub fn measure(open: impl Fn(Pinned) -> Checkout, lists: bool) {
    let sets = [("tuned on", Vec::from(TUNED_ON.map(&open))), ("held out", Vec::from(HELD_OUT.map(&open)))];
    for (set, checkouts) in sets {
        let mut pooled = Vec::new();
        for checkout in checkouts {
            let mut paths = checkout.unpack();
            // Go leaves these folders out of its build, so its server is blind there.
            paths.retain(|path| !path.starts_with("vendor/") && !path.starts_with('_'));
            let answers = judge::answers(&checkout, &paths);
            let scores = answers.iter().map(|(target, real)| score(&checkout, &paths, target, real, lists));
            let scores: Vec<Score> = scores.collect();
            print_row(checkout.pinned.repository, &scores);
            pooled.extend(scores);
        }
        print_row(set, &pooled);
    }
}

fn score(
    checkout: &Checkout,
    judged_paths: &[String],
    target: &str,
    real: &BTreeSet<Place>,
    lists: bool,
) -> Score {
    let Refs { mut uses } =
        checkout.ask(&["refs", "--json", "--limit", "100000", "--", target]).unwrap_or_default();
    uses.retain(|it| judged_paths.contains(&it.path));
    let place = |it: &Use| (it.path.clone(), it.line);
    let listed: BTreeSet<Place> = uses.iter().map(place).collect();
    let resolved: BTreeSet<Place> = uses.iter().filter(|it| it.certainty == "resolved").map(place).collect();
    if lists {
        for place @ (path, line) in real.symmetric_difference(&resolved) {
            let miss = match (real.contains(place), listed.contains(place)) {
                (false, _) => "not real",
                (true, true) => "possible",
                (true, false) => "unlisted",
            };
            println!("  {miss} {target} at {}", checkout.quote(path, *line));
        }
    }
    let right = real.intersection(&resolved).count();
    Score {
        precision: (!resolved.is_empty()).then(|| percent(right, resolved.len())),
        recall: percent(right, real.len()),
        listed: percent(real.intersection(&listed).count(), real.len()),
    }
}

fn print_row(label: &str, scores: &[Score]) {
    let mean = |figure: fn(&Score) -> Option<f64>| {
        let values: Vec<f64> = scores.iter().filter_map(figure).collect();
        values.iter().sum::<f64>() / values.len() as f64
    };
    println!(
        "{label:24} {} functions: precision {:.1}%, recall {:.1}%, listed {:.1}%",
        scores.len(),
        mean(|it| it.precision),
        mean(|it| Some(it.recall)),
        mean(|it| Some(it.listed)),
    );
}
