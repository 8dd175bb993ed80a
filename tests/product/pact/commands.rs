//! What scripts rely on: output, exit codes, and what is left alone.

use std::process::Stdio;

use serde_json::json;

use crate::support::Sandbox;
use crate::support::model::Model;

#[test]
fn check_names_what_changed_and_the_command_that_mends_it() {
    let sandbox = Sandbox::with_sample();
    assert!(sandbox.warlock(&["check"]).exits(3).out.contains("holds no page"));
    sandbox.pact();
    sandbox.replace("shop/mail/queue.rs", "12", "13");
    sandbox.write("shop/tax/rate.py", "RATE = 1\n");
    std::fs::remove_file(sandbox.path("shop/mail/stamp.ts")).unwrap();
    let expected = "edited      shop/mail/queue.rs  (body)\nremoved     shop/mail/stamp.ts\nmissing     shop/tax/WARLOCK.md\n\
                    added       shop/tax/rate.py\n\nTo mend this, run: warlock pact shop\n";
    assert_eq!(sandbox.warlock(&["check", "shop"]).exits(3).out, expected);
    assert_eq!(
        sandbox.warlock(&["check", "--json"]).exits(3).json()["changes"][0],
        json!({"path": "shop/mail/queue.rs", "kind": "edited", "drift": "body"})
    );
    sandbox.warlock(&["check", "site"]).succeeds();
}

#[test]
fn a_pact_of_one_directory_touches_no_other() {
    let mut sandbox = Sandbox::with_sample();
    let root = sandbox.repo.clone();
    sandbox.repo.push("shop");
    sandbox.warlock(&["pact"]).succeeds();
    sandbox.repo = root;
    assert_eq!(sandbox.directories_that_are("unpacted"), [".", "site"]);
    sandbox.warlock(&["check"]).succeeds();
}

#[test]
fn a_dry_run_counts_what_the_run_then_does() {
    let (sandbox, model) = (Sandbox::with_sample(), Model::honest());
    sandbox.write("site/logo.png", b"\x89PNG\0");
    for _ in 0..2 {
        let plan = sandbox.warlock(&model.args(&["pact", "--dry-run", "--json"])).succeeds().json();
        assert!(model.asked().is_empty());
        let report = sandbox.warlock(&model.args(&["pact", "--json"])).succeeds().json();
        for count in ["file_passes", "directory_passes", "reused"] {
            assert_eq!(plan[count], report[count], "{count}");
        }
        assert_eq!(plan["estimate"]["calls"], model.asked().len());
        sandbox.replace("shop/mail/queue.rs", "+ ", "+ 1");
        model.forget();
    }
}

#[test]
fn a_model_is_not_called_without_consent() {
    let (sandbox, model) = (Sandbox::with_sample(), Model::honest());
    sandbox.write_config(&model.config("openai"));
    sandbox.warlock(&["pact"]).fails(1, "--yes");
    sandbox.warlock(&["pact", "--watch", "--yes"]).fails(1, "--max-cost");
    assert!(model.asked().is_empty());
}

#[test]
fn unpact_leaves_the_tree_as_it_was() {
    let sandbox = Sandbox::with_sample();
    sandbox.write("notes/WARLOCK.md", "Mine.\n");
    let before = sandbox.contents("");
    sandbox.pact();
    assert_eq!(sandbox.warlock(&["unpact", "shop/mail"]).succeeds().out, "1 page removed.\n");
    assert_eq!(sandbox.directories_that_are("stale"), [".", "shop"]);
    sandbox.write(sandbox.home().join(".config/git/ignore"), "site/\n");
    sandbox.warlock(&["unpact", "."]).succeeds();
    assert_eq!(sandbox.contents(""), before);
}

#[test]
fn a_page_that_is_somebodys_own_or_too_new_is_refused_before_anything_is_spent() {
    for (text, complaint) in
        [("My notes.\n", "not written by warlock"), ("<!-- warlock 2 -->\n", "upgrade warlock")]
    {
        let (sandbox, model) = (Sandbox::with_sample(), Model::honest());
        sandbox.write("site/WARLOCK.md", text);
        assert!(sandbox.warlock(&model.args(&["pact"])).exits(4).err.contains(complaint));
        assert_eq!(model.file_passes().len(), 3);
        assert_eq!(sandbox.directories_that_are("fresh"), ["shop", "shop/cart", "shop/mail"]);
        sandbox.warlock(&["unpact", "."]).succeeds();
        assert_eq!(sandbox.all_pages().into_values().collect::<Vec<_>>(), [text]);
    }
}

#[test]
fn bad_arguments_are_checked_before_bad_paths() {
    let sandbox = Sandbox::with_sample();
    sandbox.warlock(&["pact", "gone", "--jobs", "many"]).fails(1, "--jobs");
    sandbox.warlock(&["pact", "gone", "--batch"]).fails(1, "--provider anthropic");
    sandbox.warlock(&["pact", "gone"]).fails(2, "gone");
    sandbox.warlock(&["status", "site/home.tsx"]).fails(2, "not a directory");
    std::fs::create_dir(sandbox.path("bare")).unwrap();
    sandbox.warlock(&["pact", "bare"]).fails(2, "no file to map");
}

#[test]
fn a_mistyped_command_is_not_taken_for_a_path() {
    let sandbox = Sandbox::with_sample();
    sandbox.warlock(&["stauts"]).fails(1, "near matches: status");
    sandbox.warlock(&["rout", "letters"]).fails(1, "near matches: route");
    sandbox.warlock(&["frobnicate", "letters"]).fails(1, "no command `frobnicate`");
    sandbox.write("stat/a.py", "A = 1\n");
    sandbox.warlock(&["stat"]).fails(1, "needs a terminal");
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let sandbox = Sandbox::with_sample();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output =
        sandbox.command(Sandbox::BINARY, &["status"]).stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn clean_keeps_the_answers_unless_told_otherwise() {
    let (sandbox, model) = (Sandbox::with_sample(), Model::honest());
    for (clean, calls) in [(&["clean"][..], 9), (&["clean", "--answers"], 9), (&["clean"], 18)] {
        sandbox.warlock(&model.args(&["pact"])).succeeds();
        assert_eq!(model.asked().len(), calls);
        sandbox.warlock(&["unpact", "."]).succeeds();
        sandbox.warlock(clean).succeeds();
    }
}

#[test]
fn every_command_has_examples_completions_and_a_section_in_the_manual() {
    let sandbox = Sandbox::without_git();
    let help = sandbox.warlock(&["--help"]).succeeds().out;
    let rows =
        help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands = rows
        .filter_map(|row| row.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name));
    let (manual, completions) =
        (sandbox.warlock(&["man"]).out, sandbox.warlock(&["completions", "fish"]).out);
    let commands: Vec<&str> = commands.collect();
    assert!(commands.contains(&"pact"));
    for command in commands {
        assert!(sandbox.warlock(&[command, "--help"]).succeeds().out.contains("Examples:"), "{command}");
        assert!(
            manual.contains(&format!("WARLOCK {}", command.to_uppercase())) && completions.contains(command),
            "{command}"
        );
    }
}

#[cfg(unix)]
#[test]
fn a_watch_refreshes_after_each_edit_within_one_cap() {
    use std::io::{BufRead, BufReader};
    let (sandbox, model) = (Sandbox::with_sample(), Model::honest());
    let mut watch = sandbox.command(Sandbox::BINARY, &model.args(&["pact", "--watch", "--max-calls", "10"]));
    let mut watch = watch.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut headlines = BufReader::new(watch.stdout.take().unwrap()).lines();
    for (written, old, new) in [("5 pages", "12", "13"), ("1 page", "13", "14")] {
        assert!(headlines.next().unwrap().unwrap().starts_with(written));
        sandbox.assert_all_fresh();
        sandbox.replace("shop/mail/queue.rs", old, new);
    }
    assert_eq!((watch.wait().unwrap().code(), model.asked().len()), (Some(4), 10));
}
