//! `warlock usage`, on logs that these tests write.

mod claude;
mod codex;
mod corpus;

use serde_json::{Value, json};

use crate::support::Sandbox;

fn lines(rows: &[Value]) -> String {
    rows.iter().map(|row| format!("{row}\n")).collect()
}

fn report(sandbox: &Sandbox, flags: &[&str]) -> Value {
    sandbox.warlock(&[&["usage", "--json"], flags].concat()).succeeds().json()
}

fn classes(tally: &Value) -> corpus::Totals {
    ["input", "output", "cache_read", "cache_write"].map(|class| tally[class].as_u64().unwrap())
}

fn column(rows: &Value, member: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[member].clone()).collect()
}

fn check_corpus(folder: &std::path::Path, bytes: usize) {
    let totals = corpus::write(folder, bytes);
    let mut sandbox = Sandbox::without_git();
    sandbox.set_env("CLAUDE_CONFIG_DIR", folder);
    let report = report(&sandbox, &[]);
    assert_eq!(classes(&report["totals"]), totals);
    for table in ["days", "conversations", "models", "projects", "sources"] {
        let rows = report[table].as_array().unwrap().iter().map(classes);
        assert_eq!(
            rows.reduce(|a, b| std::array::from_fn(|class| a[class] + b[class])),
            Some(totals),
            "{table}"
        );
    }
}

#[test]
fn every_table_adds_up_to_the_true_totals() {
    check_corpus(tempfile::tempdir().unwrap().path(), 2_000_000);
}

#[test]
#[ignore = "writes a gigabyte into target/tmp/logs, and leaves it there for benchmarks"]
fn a_gigabyte_adds_up() {
    check_corpus(&std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("logs"), 1 << 30);
}

#[test]
fn savings_are_net_and_may_be_negative() {
    let sandbox = Sandbox::without_git();
    let entry = |kind, source, tokens| json!({"version": 1, "time": "2026-01-05T10:00:00Z", "project": "/p", "kind": kind, "source": source, "tokens": tokens});
    let entries = [
        entry("removed", "make", 900),
        entry("expanded", "make", 500),
        entry("rerun", "make", 300),
        entry("injected", "handoff", 1200),
    ];
    sandbox.write(sandbox.home().join(".local/share/warlock/savings.jsonl"), lines(&entries));
    let savings = &report(&sandbox, &[])["savings"];
    assert_eq!([&savings["net"], &savings["by_source"]["make"]["net"]], [-1100, 100]);
    assert!(sandbox.warlock(&["usage"]).succeeds().out.contains("-1,100"));
    assert_eq!(report(&sandbox, &["--project", "/elsewhere"])["savings"]["net"], 0);
}

#[test]
fn bad_arguments_and_missing_logs_are_explained() {
    let sandbox = Sandbox::without_git();
    sandbox.warlock(&["usage", "--logs", "gone"]).fails(2, "gone: it does not exist");
    sandbox.warlock(&["usage", "--since", "01/02/2026"]).fails(1, "such as 2026-01-05");
    sandbox.warlock(&["usage", "--since", "today", "--until", "3d"]).fails(1, "swap them");
    assert!(sandbox.warlock(&["usage"]).succeeds().out.contains("name a folder with --logs"));
}
