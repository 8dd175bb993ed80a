use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::{filler, pack};
use crate::support::Sandbox;

fn any_file() -> impl Strategy<Value = (String, String)> {
    let line = prop_oneof![
        4 => "(def |class |  |# )?(stamp|weight|idle|血条)[a-z_]{0,9}(\\(\\):| = 1)?",
        1 => "[`~]{1,9}",
        1 => "\\PC{0,200}",
        1 => "(stamp ){300}",
        1 => "[ \t\r]{0,3}",
    ];
    let text = (prop::collection::vec(line, 0..30), 1..20_usize)
        .prop_map(|(lines, times)| lines.join("\n").repeat(times));
    ("([a-c]/)?[a-z|`é ]{1,12}\\.(py|md|rs|txt)", text)
}

#[test]
fn the_budget_holds_for_any_input() {
    let config = Config {
        cases: 24,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        max_shrink_iters: 40,
        ..Config::default()
    };
    let budgets = (1..60_usize, 60..400_usize, 400..6000_usize);
    let case = (
        prop::collection::btree_map(0..8, any_file(), 1..8),
        "(stamp|weight|血|x)\\PC{0,300}",
        budgets,
        any::<bool>(),
    );
    let outcome = TestRunner::new(config).run(&case, |(files, task, (tiny, small, large), diff)| {
        let sandbox = Sandbox::new();
        files.values().for_each(|(path, text)| sandbox.write(path, text));
        for budget in [tiny, small, large] {
            let packed = pack(&sandbox, &task, budget, if diff { &["--diff"] } else { &[] });
            prop_assert_eq!(packed.used(), packed.text.chars().count().div_ceil(4));
            prop_assert!(packed.used() <= budget);
            let named = [packed.paths("included"), packed.paths("excluded")].concat();
            prop_assert!(
                files.values().all(|(path, _)| named.iter().filter(|name| *name == path).count() == 1)
            );
        }
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn the_table_goes_and_then_the_header_and_then_everything() {
    let sandbox = Sandbox::new();
    sandbox.write("a.py", "stamp = 1\n");
    let parts = |budget| {
        let text = pack(&sandbox, "stamp", budget, &[]).text;
        ["## Contents", "# Context Bundle", "## a.py\n```python\nstamp = 1\n```\n"]
            .map(|part| text.contains(part))
    };
    assert_eq!([500, 100, 12].map(parts), [[true; 3], [false, true, true], [false, false, true]]);
    assert_eq!(pack(&sandbox, "stamp", 3, &[]).text, "");
}

#[test]
fn the_summary_states_the_true_count_and_the_budget_is_used() {
    let sandbox = Sandbox::with_sample();
    (0..5).for_each(|part| sandbox.write(format!("idle_{part}.py"), filler(part * 100..part * 100 + 100)));
    for budget in [700, 3000] {
        let packed = pack(&sandbox, "idle 7 returns a spare value", budget, &[]);
        assert!(packed.text.contains(&format!("{} / {budget}", packed.used())), "{}", packed.text);
        assert!(packed.used() * 10 >= budget * 9, "{}", packed.text);
    }
}

#[test]
fn real_tokens_are_counted_on_request() {
    let sandbox = Sandbox::new();
    sandbox.write("说明.md", "发票总额不对 <|endoftext|>\n".repeat(400));
    let packed = pack(&sandbox, "发票", 900, &["--tokenizer", "o200k"]);
    assert_eq!(packed.used(), tiktoken_rs::o200k_base_singleton().encode_ordinary(&packed.text).len());
    assert!((810..=900).contains(&packed.used()), "{}", packed.used());
}

#[test]
fn arguments_are_checked_before_paths() {
    let sandbox = Sandbox::with_sample();
    for (path, task, budget, code, words) in [
        ("gone", "x", "0", 1, "above 0"),
        ("gone", "x", "-5", 1, "above 0"),
        ("gone", "", "9", 1, "empty"),
        ("gone", "x", "9", 2, "gone"),
        ("site/home.tsx", "x", "9", 2, "not a directory"),
    ] {
        sandbox.warlock(&["pack", "--path", path, "--task", task, "--budget", budget]).fails(code, words);
    }
    sandbox.warlock(&["pack", "--path", "."]).fails(1, "--task");
    sandbox
        .warlock(&["pack", "--path", ".", "--task", "x", "--budget", "9", "--out", "no/x.md"])
        .fails(2, "no/x.md");
    pack(&sandbox, "stamp", usize::MAX, &["--diff"]);
}
