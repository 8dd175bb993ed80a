//! `pack`: its contract, what it chooses, and how it accounts for the rest.

mod accounts;
mod budget;
mod choice;
mod omissions;

use serde_json::Value;

use crate::support::Sandbox;

struct Packed {
    text: String,
    manifest: Value,
}

#[track_caller]
fn pack(sandbox: &Sandbox, task: &str, budget: usize, flags: &[&str]) -> Packed {
    let (manifest, budget) = (sandbox.outside().join("manifest.json"), budget.to_string());
    let args = [
        "pack",
        "--path",
        ".",
        "--task",
        task,
        "--budget",
        &budget,
        "--manifest",
        manifest.to_str().unwrap(),
    ];
    let text = sandbox.warlock(&[&args, flags].concat()).succeeds().out;
    Packed { text, manifest: serde_json::from_str(&sandbox.read(manifest)).unwrap() }
}

impl Packed {
    fn entries(&self, list: &str) -> impl Iterator<Item = &Value> {
        self.manifest[list].as_array().unwrap().iter()
    }

    fn paths(&self, list: &str) -> Vec<&str> {
        self.entries(list).map(|entry| entry["path"].as_str().unwrap()).collect()
    }

    #[track_caller]
    fn reason(&self, path: &str) -> &str {
        let entry =
            self.entries("included").chain(self.entries("excluded")).find(|entry| entry["path"] == path);
        entry.unwrap_or_else(|| panic!("no {path} in {:#}", self.manifest))["reason"].as_str().unwrap()
    }

    fn used(&self) -> usize {
        self.manifest["used"].as_u64().unwrap() as usize
    }
}

/// Functions that share no word with any task in these tests.
fn filler(numbers: std::ops::Range<usize>) -> String {
    numbers
        .map(|number| {
            format!("def idle_{number}(value):\n    spare = value * 2\n    return spare + {number}\n\n\n")
        })
        .collect()
}
