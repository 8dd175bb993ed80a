//! `warlock note` and `warlock handoff`.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Sandbox, made_up_token};

const BASKET: &str = "shop/cart/basket.py";

fn add(sandbox: &Sandbox, args: &[&str]) -> String {
    sandbox.warlock(&[&["note", "add"], args].concat()).succeeds().out.trim().to_owned()
}

/// One member of every note, newest first.
fn listed(sandbox: &Sandbox, member: &str) -> Value {
    let notes = sandbox.warlock(&["note", "list", "--json"]).succeeds().json();
    notes["notes"].as_array().unwrap().iter().map(|note| note[member].clone()).collect()
}

#[test]
fn a_note_is_as_fresh_as_its_files() {
    let sandbox = Sandbox::with_sample();
    add(&sandbox, &["Deploys freeze on Fridays"]);
    add(&sandbox, &["--file", "shop/mail", "Mail is sent in batches"]);
    let basket = ["--file", BASKET, "--file", "site/home.tsx", "The 12 grams are the bag"];
    let id = add(&sandbox, &basket);
    assert_eq!(listed(&sandbox, "state"), json!(["fresh", "fresh", "fresh"]));

    sandbox.replace(BASKET, "+ 12", "+ 13");
    sandbox.write("shop/mail/new.rs", "fn main() {}\n");
    assert_eq!(listed(&sandbox, "changed"), json!([[BASKET], ["shop/mail"], []]));
    let line = format!("{id}  stale  The 12 grams are the bag ({BASKET} changed, site/home.tsx)\n");
    assert!(sandbox.warlock(&["note", "list"]).succeeds().out.starts_with(&line));

    assert_eq!(add(&sandbox, &basket), id);
    fs::remove_file(sandbox.path("shop/mail/new.rs")).unwrap();
    assert_eq!(listed(&sandbox, "state"), json!(["fresh", "fresh", "fresh"]));
    fs::remove_file(sandbox.path(BASKET)).unwrap();
    assert_eq!(listed(&sandbox, "state")[0], "stale");

    sandbox.warlock(&["note", "remove", &id]).succeeds();
    sandbox.warlock(&["note", "remove", &id]).fails(1, "no note");
    assert_eq!(listed(&sandbox, "text"), json!(["Mail is sent in batches", "Deploys freeze on Fridays"]));
}

#[test]
fn a_note_on_a_symbol_goes_stale_only_with_it() {
    const QUEUE: &str = "shop/mail/queue.rs";
    let sandbox = Sandbox::with_sample();
    let id = add(&sandbox, &["--file", "shop/mail/queue.rs#flush_letters", "Twelve are spares"]);
    assert_eq!(
        add(&sandbox, &["--file", "shop/mail/queue.rs::Outbox::flush_letters", "Twelve are spares"]),
        id
    );
    add(&sandbox, &["--file", "shop/mail/queue.rs#Outbox", "It is never shared"]);
    sandbox.write(QUEUE, format!("use std::fmt;\n\n{}", sandbox.read(QUEUE)).replace('\n', "\r\n"));
    assert_eq!(listed(&sandbox, "state"), json!(["fresh", "fresh"]));
    assert!(sandbox.warlock(&["show", QUEUE]).out.contains("note on Outbox.flush_letters (fresh): Twelve"));

    sandbox.replace(QUEUE, "waiting: u32", "waiting: u8");
    assert_eq!(listed(&sandbox, "state"), json!(["stale", "fresh"]));
    sandbox.replace(QUEUE, "waiting: u8", "waiting: u32");
    for (old, new) in [("+ 12", "+ 13"), ("flush_letters", "post_letters")] {
        sandbox.replace(QUEUE, old, new);
        assert_eq!(listed(&sandbox, "changed"), json!([[QUEUE], [QUEUE]]));
        assert!(sandbox.warlock(&["note", "list"]).out.contains("queue.rs#Outbox.flush_letters changed)"));
        sandbox.replace(QUEUE, new, old);
    }
    let topic = json!({"path": QUEUE, "symbol": "Outbox.flush_letters", "changed": false});
    assert_eq!(listed(&sandbox, "topics")[1], json!([topic]));
}

#[test]
fn a_symbol_must_be_one_that_the_file_has() {
    let sandbox = Sandbox::with_sample();
    sandbox.write("shop/c#/Cart.cs", "class Cart { int Total() => 1; }\nclass Till { int Total() => 2; }\n");
    sandbox.write(".env", "A=1\n");
    let try_add = |topic: &str| sandbox.warlock(&["note", "add", "--file", topic, "x"]);
    try_add("shop/c#/Cart.cs").succeeds();
    try_add("shop/c#/Cart.cs#Till.Total").succeeds();
    try_add("shop/c#/Cart.cs#Total").fails(1, "ambiguous");
    try_add("shop/cart/basket.py#basket_wieght").fails(1, "basket_weight");
    try_add("shop/cart/basket.py:5-8").fails(1, "#Name");
    try_add("shop/cart#basket_weight").fails(2, "is a directory");
    try_add(".env#A").fails(1, "no symbols");
}

#[test]
fn where_home_cannot_be_written_reading_works_and_a_note_says_what_to_allow() {
    let mut sandbox = Sandbox::with_sample();
    sandbox.commit("Start");
    sandbox.block_home();
    let refusal = sandbox.warlock(&["note", "add", "x"]).fails(2, "allow writing to that folder");
    assert!(refusal.err.contains(".local/share/warlock"), "{}", refusal.err);
    for args in [&["route", "basket weight"][..], &["show", BASKET], &["refs", "basket_weight"], &["recover"]]
    {
        assert_eq!(sandbox.warlock(args).succeeds().err, "");
    }
    sandbox.warlock(&["handoff"]).succeeds();
}

#[test]
fn many_notes_leave_room_for_the_answer_and_are_counted() {
    let sandbox = Sandbox::with_sample();
    add(&sandbox, &["--file", BASKET, "The bag weighs 12 grams"]);
    for number in 0..8 {
        add(&sandbox, &["--file", ".", &format!("Lesson {number}")]);
    }
    let task = ["route", "basket weight, letters and stamps"];
    for args in [&task, &["show", BASKET]] {
        let reply = sandbox.warlock(args).succeeds().out;
        assert!(
            reply.contains("The bag weighs") && reply.contains("more notes; see `warlock note list`"),
            "{reply}"
        );
        assert_eq!(reply.matches("Lesson 7").count(), 1, "{reply}");
    }
    let hits = sandbox.warlock(&[task[0], task[1], "--json"]).succeeds().json()["hits"].clone();
    assert!(hits.as_array().unwrap().iter().all(|hit| hit["notes"].as_array().unwrap().len() >= 8));
}

#[test]
fn a_note_on_an_ignored_file_goes_stale_too() {
    let sandbox = Sandbox::with_sample();
    sandbox.write(".gitignore", "local.toml\n");
    sandbox.write("local.toml", "port = 1\n");
    add(&sandbox, &["--file", "local.toml", "The port is taken"]);
    sandbox.write("local.toml", "port = 2\n");
    assert_eq!(listed(&sandbox, "state"), json!(["stale"]));
}

#[test]
fn a_note_that_could_mislead_is_refused_and_a_credential_is_masked() {
    let sandbox = Sandbox::with_sample();
    sandbox.write(".env", "A=1\n");
    let try_add = |args: &[&str]| sandbox.warlock(&[&["note", "add"], args].concat());
    try_add(&[" "]).fails(1, "empty");
    try_add(&[&"word ".repeat(500)]).fails(1, "keep it to 2000");
    try_add(&["--file", "gone.py", "x"]).fails(2, "does not exist");
    try_add(&["--file", "../outside", "x"]).fails(2, "outside");
    try_add(&["--file", ".env", "x"]).fails(1, "secret file");
    sandbox.warlock_reading(&["note", "add", "-"], format!("Log in with {}\r\n", made_up_token())).succeeds();
    assert_eq!(listed(&sandbox, "text"), json!(["Log in with [REDACTED]"]));
}

#[test]
fn notes_outlive_the_cache_reach_work_trees_and_can_follow_a_move() {
    let mut sandbox = Sandbox::with_sample();
    sandbox.commit("Start");
    add(&sandbox, &["--file", BASKET, "The 12 grams are the bag"]);
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
    _ = fs::remove_dir_all(sandbox.home().join(".cache"));
    sandbox.git(&["worktree", "add", "-q", "../tree"]);
    let (old, new) = (sandbox.repo.clone(), sandbox.outside().join("moved"));
    sandbox.repo = sandbox.outside().join("tree/shop");
    assert_eq!(listed(&sandbox, "state"), json!(["fresh"]));

    fs::rename(old, &new).unwrap();
    sandbox.repo = new;
    assert_eq!(listed(&sandbox, "state"), json!([]));
    sandbox.warlock(&["note", "adopt", "../elsewhere"]).fails(1, "no notes");
    sandbox.warlock(&["note", "adopt", "../repo/"]).succeeds();
    assert_eq!(listed(&sandbox, "state"), json!(["fresh"]));
    sandbox.warlock(&["note", "remove", listed(&sandbox, "id")[0].as_str().unwrap()]).succeeds();
    assert_eq!(sandbox.warlock(&["note", "adopt", "../repo"]).succeeds().out, "Adopted 0 notes.\n");
}

#[test]
fn the_handoff_has_the_work_the_stale_pacts_and_the_notes() {
    let sandbox = Sandbox::with_sample();
    sandbox.warlock(&["pact"]).succeeds();
    sandbox.commit("Start");
    add(&sandbox, &["--file", BASKET, "The 12 grams are the bag"]);
    add(&sandbox, &["--file", "site/home.tsx", "The banner is cached"]);
    sandbox.replace(BASKET, "+ 12", "+ 13");
    let handoff = sandbox.warlock(&["handoff", "--json"]).succeeds().json();
    let text = handoff["text"].as_str().unwrap();
    for part in [
        "main",
        "Stale WARLOCK.md in 3 directories",
        "- shop/cart/basket.py (edited)",
        "- The banner is cached",
        "- [stale: check it] The 12 grams are the bag (shop/cart/basket.py changed)",
    ] {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
    let debit: Value =
        serde_json::from_str(&sandbox.read(sandbox.home().join(".local/share/warlock/savings.jsonl")))
            .unwrap();
    assert_eq!([&debit["kind"], &debit["tokens"]], [&json!("injected"), &handoff["used"]]);
}

#[test]
fn the_handoff_keeps_to_its_budget_and_says_what_it_left_out() {
    let sandbox = Sandbox::with_sample();
    for number in 0..8 {
        add(&sandbox, &[&format!("Fact {number}: {}", "é".repeat(100))]);
    }
    for budget in [50, 120, 200] {
        let text = sandbox.warlock(&["handoff", "--budget", &budget.to_string()]).succeeds().out;
        assert!(text.chars().count() <= 4 * budget && text.contains(" more: `warlock note list`"), "{text}");
        assert!(budget == 50 || text.contains("Fact 7"), "{text}");
    }
    sandbox.warlock(&["handoff", "--budget", "5"]).fails(1, "at least 50");
}
