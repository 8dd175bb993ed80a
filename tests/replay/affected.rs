//! Applies a real commit without its tests, and asks `impact` which tests that reaches.

use regex::Regex;
use serde_json::Value;

use crate::checkout::Checkout;

const COMMITS: usize = 40;
const LISTED: usize = 5;

struct Change<'a> {
    commit: &'a str,
    product: Vec<&'a str>,
    tests: Vec<&'a str>,
}

pub fn measure(checkouts: impl IntoIterator<Item = Checkout>) {
    let test_file = Regex::new(r"/test_\w+\.py$|\.test\.ts$|Test\.java$|/tests/.+\.rs$").unwrap();
    let not_product = Regex::new(r"(^|/)(\w*[_-]?tests?|benches|benchmarks|docs|examples)/").unwrap();
    for checkout in checkouts {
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

        let (mut asked, mut first_right, mut all_listed) = (0, 0, 0);
        for change in changes.take(COMMITS) {
            let named = named_tests(&checkout, &change);
            asked += 1;
            first_right += usize::from(named.first().is_some_and(|first| change.tests.contains(&&**first)));
            all_listed += usize::from(change.tests.iter().all(|test| named.iter().any(|it| it == test)));
        }
        println!(
            "{:24} {asked} commits: the first test is right for {first_right}, all are in {LISTED} for {all_listed}",
            checkout.pinned.repository
        );
    }
}

fn named_tests(checkout: &Checkout, change: &Change) -> Vec<String> {
    checkout.switch(&format!("{}~", change.commit));
    checkout.git(&[&["restore", "--source", change.commit, "--"], &change.product[..]].concat());
    let impact: Value =
        serde_json::from_str(&checkout.warlock(&["impact", "--json"])).expect("it prints JSON");
    let tests = impact["tests"].as_array().into_iter().flatten();
    tests.take(LISTED).filter_map(|test| Some(test["path"].as_str()?.to_owned())).collect()
}
