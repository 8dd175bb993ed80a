//! Applies a real commit without its tests, and asks `impact` which tests that reaches.

use regex::Regex;
use serde_json::Value;

use crate::checkout::Checkout;
use crate::{CHI, CLICK, FLASK, GSON, HONO, Pinned, STARLETTE, TOKIO, percent};

const COMMITS: usize = 40;
const LISTED: usize = 5;
const FITTED_ON: [Pinned; 4] = [FLASK, HONO, GSON, TOKIO];
const HELD_OUT: [Pinned; 4] = [STARLETTE, CLICK, CHI, Pinned::new("jhy/jsoup", "46b620860a", ".java")];

struct Change<'a> {
    commit: &'a str,
    product: Vec<&'a str>,
    tests: Vec<&'a str>,
}

struct Score {
    is_first_right: bool,
    are_all_listed: bool,
}

pub fn measure(open: impl Fn(Pinned) -> Checkout) {
    for (set, checkouts) in [("fitted on", FITTED_ON.map(&open)), ("held out", HELD_OUT.map(&open))] {
        let mut pooled = Vec::new();
        for checkout in checkouts {
            let scores = replay(&checkout);
            print_row(checkout.pinned.repository, &scores);
            pooled.extend(scores);
        }
        print_row(set, &pooled);
    }
}

fn replay(checkout: &Checkout) -> Vec<Score> {
    let test_file = Regex::new(r"/test_\w+\.py$|\.test\.ts$|Test\.java$|/tests/.+\.rs$|_test\.go$").unwrap();
    let not_product = Regex::new(r"(^|/)(\w*[_-]?tests?|benches|benchmarks|docs|_?examples)/").unwrap();
    let format = ["log", "--no-merges", "--no-renames", "--name-status", "--format=%x00%H"];
    let log = checkout.git(&[&format[..], &[checkout.pinned.commit]].concat());
    let changes = log.split('\0').filter_map(|entry| {
        let (commit, rows) = entry.split_once('\n')?;
        let rows = rows.lines().filter(|row| row.ends_with(checkout.pinned.extension));
        let modified: Vec<&str> = rows.map(|row| row.strip_prefix("M\t")).collect::<Option<_>>()?;
        let (tests, mut product): (Vec<_>, Vec<_>) =
            modified.into_iter().partition(|path| test_file.is_match(path));
        product.retain(|path| !not_product.is_match(path));
        let is_small = (1..=4).contains(&product.len()) && (1..=3).contains(&tests.len());
        is_small.then_some(Change { commit, product, tests })
    });
    let score = |change: Change| {
        let named = named_tests(checkout, &change);
        Score {
            is_first_right: named.first().is_some_and(|first| change.tests.contains(&first.as_str())),
            are_all_listed: change.tests.iter().all(|test| named.iter().any(|it| it == test)),
        }
    };
    changes.take(COMMITS).map(score).collect()
}

fn print_row(label: &str, scores: &[Score]) {
    let share =
        |holds: fn(&Score) -> bool| percent(scores.iter().filter(|it| holds(it)).count(), scores.len());
    println!(
        "{label:24} {} commits: the first test is right for {:.1}%, all are in {LISTED} for {:.1}%",
        scores.len(),
        share(|it| it.is_first_right),
        share(|it| it.are_all_listed),
    );
}

fn named_tests(checkout: &Checkout, change: &Change) -> Vec<String> {
    checkout.switch(&format!("{}~", change.commit));
    checkout.git(&[&["restore", "--source", change.commit, "--"], &change.product[..]].concat());
    let impact: Value =
        serde_json::from_str(&checkout.warlock(&["impact", "--json"])).expect("it prints JSON");
    let tests = impact["tests"].as_array().into_iter().flatten();
    tests.take(LISTED).filter_map(|test| Some(test["path"].as_str()?.to_owned())).collect()
}
