//! `route`, its index and `eval`.

mod eval;
mod index;
mod misses;
mod ranking;
mod reply;

use serde_json::Value;

use crate::support::Sandbox;

fn hits(sandbox: &Sandbox, task: &str) -> Vec<Value> {
    let found = sandbox.warlock(&["route", "--json", "--top", "20", "--", task]).succeeds().json();
    found["hits"].as_array().unwrap().clone()
}

fn paths(sandbox: &Sandbox, task: &str) -> Vec<String> {
    hits(sandbox, task).iter().map(|hit| hit["path"].as_str().unwrap().to_owned()).collect()
}

#[track_caller]
fn best(sandbox: &Sandbox, task: &str) -> String {
    paths(sandbox, task).into_iter().next().unwrap_or_default()
}
