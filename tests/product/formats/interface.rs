//! A script that was written against a release keeps working. `v1/interface.txt` lists what that release offered, one
//! promise a line: each flag, each MCP argument, and the exit code and JSON members of [`CALLS`].
//!
//! `RECORD_RELEASE=PROGRAM cargo test interface -- --nocapture` prints the list for a new release.

use std::collections::BTreeSet;

use regex::Regex;
use serde_json::{Value, json};

use super::version_1;
use crate::support::{Run, Sandbox};

/// They run in this order, on what the release stored and one edit.
const CALLS: [&str; 22] = [
    "status --json",
    "check --json",
    "route renew --json",
    "show src/lease.py#renew_lease --json",
    "show src/lease.py --json",
    "show src/lease.py:1-2 --json",
    "show src --json",
    "refs renew_lease --json",
    "recover --json",
    "note add --file src/lease.py Hourly",
    "note list --json",
    "handoff --json",
    "usage --json",
    "doctor --json",
    "init --dry-run --json",
    "lint --json",
    "pact --dry-run --json",
    "pact --json",
    "unpact . --json",
    "show missing.py",
    "pack --path . --task renew --budget 0",
    "run -- git config no.such",
];

#[test]
fn every_flag_exit_code_member_and_tool_of_the_first_release_is_still_there() {
    if let Ok(program) = std::env::var("RECORD_RELEASE") {
        promises(&program).iter().for_each(|promise| println!("{promise}"));
    }
    let kept = promises(Sandbox::BINARY);
    let broken: Vec<&str> =
        include_str!("v1/interface.txt").lines().filter(|promise| !kept.contains(*promise)).collect();
    assert!(broken.is_empty(), "{broken:#?}");
}

fn promises(program: &str) -> BTreeSet<String> {
    let sandbox = version_1();
    sandbox.commit("Lease");
    sandbox.write("src/lease.py", "def renew_lease():\n    return 2\n\n\ndef keep():\n    renew_lease()\n");
    let run = |call: &str| -> Run {
        let words: Vec<&str> = call.split_whitespace().collect();
        sandbox.command(program, &words).output().unwrap().into()
    };
    let mut promises = BTreeSet::new();
    add_flags("", &run, &mut promises);
    add_tools(program, &sandbox, &mut promises);
    for call in CALLS {
        let ran = run(call);
        promises.insert(format!("{call}: exits {}", ran.code.unwrap()));
        if call.ends_with("--json") {
            add_members(&format!("{call}: "), &ran.json(), &mut promises);
        }
    }
    promises
}

fn add_flags(command: &str, run: &dyn Fn(&str) -> Run, promises: &mut BTreeSet<String>) {
    let help = run(&format!("{command} --help")).succeeds().out;
    for found in Regex::new(r"(?m)^ {2,6}(?:(-\w), )?(--[\w-]+)").unwrap().captures_iter(&help) {
        let flags = found.iter().skip(1).flatten();
        promises.extend(flags.map(|flag| format!("warlock{command} {}", flag.as_str())));
    }
    let listed = help.split("\n\n").find_map(|section| section.strip_prefix("Commands:")).unwrap_or_default();
    for found in
        Regex::new(r"(?m)^  (\w+)").unwrap().captures_iter(listed).filter(|found| &found[1] != "help")
    {
        add_flags(&format!("{command} {}", &found[1]), run, promises);
    }
}

fn add_tools(program: &str, sandbox: &Sandbox, promises: &mut BTreeSet<String>) {
    let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
    let messages = [
        json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}),
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
        json!({"jsonrpc": "2.0", "id": 2, "method": "tools/list"}),
    ];
    let input = sandbox.outside().join("messages");
    sandbox.write(&input, messages.map(|message| format!("{message}\n")).concat());
    let served =
        sandbox.command(program, &["mcp"]).stdin(std::fs::File::open(input).unwrap()).output().unwrap();
    let listed: Value = serde_json::from_str(Run::from(served).out.lines().last().unwrap()).unwrap();
    for tool in listed["result"]["tools"].as_array().unwrap() {
        let (name, schema) = (tool["name"].as_str().unwrap(), &tool["inputSchema"]);
        let required = schema["required"].as_array().cloned().unwrap_or_default();
        for argument in schema["properties"].as_object().unwrap().keys() {
            promises.insert(format!("mcp {name}: takes {argument}"));
            if !required.contains(&json!(argument)) {
                promises.insert(format!("mcp {name}: does without {argument}"));
            }
        }
    }
}

/// A member that is null here promises only that it is there.
fn add_members(path: &str, value: &Value, promises: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Object(members) => {
            return members
                .iter()
                .for_each(|(name, value)| add_members(&format!("{path}.{name}"), value, promises));
        }
        Value::Array(items) => {
            items.iter().for_each(|item| add_members(&format!("{path}[]"), item, promises));
            " list"
        }
        Value::Bool(_) => " boolean",
        Value::Number(_) => " number",
        Value::String(_) => " string",
        Value::Null => "",
    };
    promises.insert(format!("{path}{kind}"));
}
