//! Model passes through the real binary, against stand-ins on loopback.

mod batches;
mod choosing;
mod dialects;
mod doctor;
mod faults;
mod keeping;
mod losses;
mod programs;
mod prompts;
mod providers;
mod spending;

use serde_json::Value;

use crate::support::Sandbox;
use crate::support::model::HONEST;

/// Four file passes and five directory passes make the sample fresh.
const SAMPLE_CALLS: usize = 9;
/// A dollar for each thousand tokens, so that costs are easy to work out.
const PRICED: &str = "[prices]\nstand-in = { input = 1000, output = 1000 }\n";

/// It takes a file pass and a directory pass.
fn one_file() -> Sandbox {
    with_files(1)
}

fn with_files(count: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    for number in 0..count {
        sandbox.write(format!("case_{number}.py"), format!("def handle_case_{number}(): pass\n"));
    }
    sandbox
}

fn ledger(sandbox: &Sandbox) -> Vec<Value> {
    let rows = std::fs::read_to_string(sandbox.home().join(".local/share/warlock/usage.jsonl"));
    rows.unwrap_or_default().lines().map(|row| serde_json::from_str(row).unwrap()).collect()
}

#[track_caller]
fn assert_model_wrote_the_page(sandbox: &Sandbox) {
    sandbox.warlock(&["check", "--require-model"]).succeeds();
    assert!(sandbox.read("WARLOCK.md").contains(HONEST));
}

#[track_caller]
fn assert_holds(text: &str, words: &str) {
    assert!(text.contains(words), "no {words:?} in:\n{text}");
}

/// Stands for a model's latency, so that calls which may overlap do.
fn linger() {
    std::thread::sleep(std::time::Duration::from_millis(40));
}
