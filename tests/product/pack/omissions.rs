//! Nothing is left out on a guess or in silence, and no name is taken for markup.

use pulldown_cmark::{Event, Parser, Tag};

use super::{filler, pack};
use crate::support::Sandbox;

const REFUND: &str = "function roundRefund(cents) { return Math.floor(cents); }\n";
const TASK: &str = "roundRefund rounds the wrong way";

/// Gives the path of the one file that the task is about.
fn write_packages(sandbox: &Sandbox, folder: &str, manifest: &str) -> String {
    for number in 0..24 {
        sandbox.write(format!("{folder}/part{number}/{manifest}"), "{}\n");
    }
    let path = format!("{folder}/part3/refund.js");
    sandbox.write(&path, REFUND);
    path
}

#[test]
fn packages_side_by_side_are_packed_once_git_tracks_them() {
    let sandbox = Sandbox::new();
    let refund = write_packages(&sandbox, "lib/Shop", "composer.json");
    sandbox.write("main.js", "start();\n");
    let said = format!("Left out: `{refund}`, dependency tree (24 packages side by side).");
    let untracked = pack(&sandbox, TASK, 2000, &[]).text;
    assert!(untracked.contains(&said) && !untracked.contains(REFUND), "{untracked}");

    sandbox.commit("Split the shop");
    let tracked = pack(&sandbox, TASK, 2000, &[]).text;
    assert!(tracked.contains(REFUND) && !tracked.contains("Left out"), "{tracked}");
}

#[test]
fn a_declared_workspace_is_packed_without_git() {
    let sandbox = Sandbox::without_git();
    sandbox.write("package.json", r#"{"workspaces": ["libs/*"]}"#);
    write_packages(&sandbox, "libs", "package.json");
    assert!(pack(&sandbox, TASK, 2000, &[]).text.contains(REFUND));
}

#[test]
fn a_tracked_dist_is_build_output_only_if_something_in_it_was_compiled() {
    let sandbox = Sandbox::new();
    sandbox.write("package.json", "{}\n");
    sandbox.write("dist/refund.js", REFUND);
    sandbox.commit("Add the distribution code");
    assert!(pack(&sandbox, TASK, 2000, &[]).text.contains(REFUND));

    sandbox.write("dist/refund.js.map", "{}\n");
    let text = pack(&sandbox, TASK, 2000, &[]).text;
    assert!(text.contains("Left out: `dist/refund.js`, build output (its name)."), "{text}");
}

#[test]
fn the_reader_is_told_of_a_leading_file_that_is_generated_or_has_no_room() {
    let sandbox = Sandbox::new();
    sandbox.write("refund_pb2.py", "x = 1\n");
    sandbox.write("pinned.py", filler(0..12));
    sandbox.write("refund.py", format!("refund = '{}'\n", "cents ".repeat(900)));
    let packed = pack(&sandbox, "refund", 340, &["--include", "pinned.py"]);
    assert!(packed.text.contains("Left out: `refund_pb2.py`, generated file (its name)."), "{}", packed.text);
    assert!(packed.text.contains("Left out: `refund.py`, ranked 1 for the task; no room"), "{}", packed.text);
    assert!(packed.used() <= 340);
}

#[cfg(unix)]
#[test]
fn names_and_tasks_are_not_markup() {
    let sandbox = Sandbox::new();
    for name in ["<img src=x>.py", "[a](b).py", "*a*.py", "a`<b>`.py", "app/[id]/page.py"] {
        sandbox.write(name, "stamp = 1\n");
    }
    let text = pack(&sandbox, "stamp `Vec`<b> ![a](b)", 2000, &[]).text;
    let is_markup = |event: &Event| {
        matches!(
            event,
            Event::InlineHtml(_) | Event::Start(Tag::Link { .. } | Tag::Image { .. } | Tag::Emphasis)
        )
    };
    assert_eq!(Parser::new(&text).find(is_markup), None, "{text}");
    assert!(text.contains("## `<img src=x>.py`\n") && text.contains("## app/[id]/page.py\n"), "{text}");
}

#[cfg(unix)]
#[test]
fn the_diff_finds_the_last_version_of_any_changed_file() {
    let sandbox = Sandbox::new();
    let names = ["two words.py", "two\nlines.py", "unlisted.py", "conflict.py"];
    let write_all = |value: &str| {
        names.iter().zip(0..).for_each(|(name, at)| sandbox.write(name, format!("stamp{at} = {value}\n")));
    };
    write_all("1");
    sandbox.commit("Start");
    sandbox.git(&["checkout", "-qb", "other"]);
    sandbox.write("conflict.py", "stamp3 = 7\n");
    sandbox.commit("Theirs");
    sandbox.git(&["checkout", "-q", "main"]);
    write_all("2");
    sandbox.commit("Ours");
    sandbox.try_git(&["merge", "other"]).exits(1);
    sandbox.git(&["rm", "-q", "--cached", "unlisted.py"]);
    write_all("3");

    let text = pack(&sandbox, "stamp", 4000, &["--diff"]).text;
    assert!((0..4).all(|at| text.contains(&format!("-stamp{at} = 2\n+stamp{at} = 3\n"))), "{text}");
}
