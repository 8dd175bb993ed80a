//! A server that answers from memory never gives an old answer, and tells each caller what it left out.

use std::fs;
use std::io::BufRead;

use serde_json::{Value, json};

use super::{BASKET, Client, holds};
use crate::support::Sandbox;

const FOLDERS: [&str; 4] = ["", "app/", "app/deep/", "out/"];

/// One change, of a kind that a patch takes in or of one that takes a scan.
fn change(sandbox: &Sandbox, random: &mut fastrand::Rng, step: usize) -> String {
    let mut pick = || format!("{}f{}.py", FOLDERS[random.usize(..FOLDERS.len())], random.u8(..2));
    let (file, other) = (pick(), pick());
    let code = format!("def step_{step}():\n    return shared_name({step})\n");
    let kind = random.u8(..16);
    match kind {
        0..=3 => sandbox.write(&file, code),
        4 | 5 => {
            sandbox.write(format!("{file}.tmp"), code);
            fs::rename(sandbox.path(format!("{file}.tmp")), sandbox.path(&file)).unwrap();
        }
        6 => _ = fs::remove_file(sandbox.path(&file)),
        7 => _ = fs::rename(sandbox.path(&file), sandbox.path(&other)),
        8 => _ = fs::rename(sandbox.path("app"), sandbox.path(format!("moved{step}"))),
        9 => sandbox.write(".gitignore", ["*.log\n", "*.log\nout/\n", "*.log\nf0.py\n"][step % 3]),
        10 => sandbox.write(file.replace(".py", &format!("{step}.log")), "ignored"),
        11 => _ = sandbox.try_git(&["add", "-f", &file]),
        12 => _ = sandbox.try_git(&["commit", "-qam", "Go on"]),
        13 => sandbox.write(file.replace(".py", ""), ["#!/bin/sh\nshared_name\n", "shared_name\n"][step % 2]),
        _ => _ = sandbox.warlock(&["pact"]),
    }
    format!("kind {kind} on {file}")
}

#[test]
fn after_any_change_the_server_says_what_a_new_process_would() {
    for seed in 0..2 {
        let sandbox = Sandbox::new();
        sandbox.write(".gitignore", "*.log\n");
        FOLDERS.iter().for_each(|folder| sandbox.write(format!("{folder}f0.py"), "shared_name = 0\n"));
        sandbox.pact();
        sandbox.commit("Begin");
        let (mut client, mut random, mut story) =
            (Client::start(&sandbox), fastrand::Rng::with_seed(seed), Vec::new());
        for step in 0..30 {
            story.push(change(&sandbox, &mut random, step));
            let pack = ["pack", "--path", ".", "--task", "shared name", "--budget", "6000"];
            for (tool, arguments, command) in [
                ("refs", json!({"name": "shared_name", "limit": 200}), &["refs", "shared_name"][..]),
                ("show", json!({"target": "."}), &["show", "."]),
                ("pack", json!({"task": "shared name"}), &pack),
            ] {
                let served = client.call(tool, arguments);
                assert_eq!(
                    served,
                    sandbox.warlock(command).succeeds().out.trim_end(),
                    "seed {seed}: {story:#?}"
                );
            }
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_edit_is_taken_in_without_listing_the_files_again() {
    let mut sandbox = Sandbox::with_sample();
    let log = sandbox.outside().join("calls");
    sandbox.before_git(&format!("echo \"$*\" >> '{}'", log.display()));
    let mut client = Client::start(&sandbox);
    for _ in 0..2 {
        client.call("route", json!({"task": "basket"}));
    }
    let calls = sandbox.read(&log);
    for round in 0..20 {
        sandbox.write(BASKET, format!("def round_{round}(): pass\n"));
        holds(&client.call("refs", json!({"name": format!("round_{round}")})), "1 declaration");
        holds(&client.call("route", json!({"task": format!("round_{round}")})), BASKET);
    }
    assert_eq!(sandbox.read(&log), calls);
}

#[cfg(unix)]
#[test]
fn a_write_through_another_name_is_seen() {
    let sandbox = Sandbox::with_sample();
    let [earlier, later] = ["earlier", "later"].map(|name| sandbox.outside().join(name));
    fs::hard_link(sandbox.path(BASKET), &earlier).unwrap();
    let mut client = Client::start(&sandbox);
    holds(&client.call("refs", json!({"name": "basket_weight"})), BASKET);
    fs::write(earlier, "def basket_mass(): pass\n").unwrap();
    holds(&client.call("refs", json!({"name": "basket_mass"})), BASKET);

    fs::hard_link(sandbox.path("site/home.tsx"), &later).unwrap();
    fs::write(later, "export function HomeFooter() {}\n").unwrap();
    holds(&client.call("route", json!({"task": "home banner", "top": 1})), "HomeFooter");
}

#[test]
fn a_repository_that_is_swapped_for_another_is_followed() {
    let sandbox = Sandbox::with_sample();
    let mut client = Client::start(&sandbox);
    holds(&client.call("refs", json!({"name": "Outbox"})), "queue.rs");
    fs::rename(&sandbox.repo, sandbox.outside().join("old")).unwrap();
    fs::create_dir_all(sandbox.path("empty")).unwrap();
    sandbox.git(&["init", "-q"]);
    holds(&client.call("refs", json!({"name": "Outbox"})), "no code");
    sandbox.write("empty/post.py", "class Outbox: pass\n");
    holds(&client.call("refs", json!({"name": "Outbox"})), "empty/post.py");
}

#[test]
fn every_reply_carries_its_own_warnings_for_as_long_as_they_hold() {
    let sandbox = Sandbox::with_sample();
    sandbox.write("big.py", "def huge_thing(): pass\n".to_owned() + &"value = compute(1)\n".repeat(300_000));
    let mut client = Client::start(&sandbox);
    for _ in 0..2 {
        holds(&client.call("refs", json!({"name": "huge_thing"})), "[warning: big.py is over the size limit");
    }
    assert!(!client.call("show", json!({"target": BASKET})).contains("warning"));
    sandbox.write("big.py", "def huge_thing(): pass\n");
    assert!(!client.call("refs", json!({"name": "huge_thing"})).contains("warning"));
}

#[test]
fn the_cache_is_used_again_once_it_can_be() {
    let mut sandbox = Sandbox::with_sample();
    let cache = sandbox.home().join(".cache");
    sandbox.block_caches();
    let mut client = Client::start(&sandbox);
    let mut route = || client.call("route", json!({"task": "basket weight"}));
    holds(&route(), "going on without a cache");
    fs::remove_file(&cache).unwrap();
    let recovered = (0..70)
        .map(|_| route())
        .inspect(|reply| holds(reply, BASKET))
        .any(|reply| !reply.contains("warning"));
    assert!(recovered && cache.join("warlock/repositories").is_dir());
}

#[test]
fn hundreds_of_calls_at_once_are_all_answered_on_a_few_threads() {
    const CALLS: usize = 300;
    let sandbox = Sandbox::with_sample();
    let mut client = Client::start(&sandbox);
    for id in 0..CALLS {
        let params = json!({"name": "show", "arguments": {"target": BASKET}});
        client.send(
            &json!({"jsonrpc": "2.0", "id": 1000 + id, "method": "tools/call", "params": params}).to_string(),
        );
    }
    for line in (&mut client.replies).lines().take(CALLS) {
        let reply: Value = serde_json::from_str(&line.unwrap()).unwrap();
        holds(reply["result"]["content"][0]["text"].as_str().unwrap(), "MAX_ITEMS");
    }
    if let Ok(threads) = fs::read_dir(format!("/proc/{}/task", client.child.id())) {
        let cores = std::thread::available_parallelism().unwrap().get();
        assert!(threads.count() < cores + 30);
    }
}
