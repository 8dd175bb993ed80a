//! The three forms of the report.

use super::{CART, project, recover, text};
use crate::support::Sandbox;

fn busy() -> Sandbox {
    let sandbox = project();
    sandbox.replace(CART, "basket_weight", "gross_weight");
    for number in 0..30 {
        sandbox.write(
            format!("shop/step{number}.py"),
            format!("def step_{number}():\n    pass  # TODO \x1b[2J <b>```\n"),
        );
    }
    sandbox
}

#[test]
fn the_default_report_fits_one_screen_and_leads_with_the_next_step() {
    let out = busy().warlock(&["recover"]).succeeds().out;
    let lines: Vec<&str> = out.lines().collect();
    assert!(lines.len() <= 24 && lines.iter().all(|line| line.chars().count() <= 100), "{out}");
    assert!(lines[0].ends_with("· 1 unstaged, 30 untracked") && lines[1] == "Next", "{out}");
    assert!(lines[2].starts_with("  1. (inferred) Update the code that still uses `basket_weight`"), "{out}");
    for said in ["+gross_weight -basket_weight", " of 31)", "Inferences", "Unknown"] {
        assert!(out.contains(said), "no {said:?} in\n{out}");
    }
    assert!(!out.contains('\x1b'));
}

#[test]
fn markdown_holds_everything_and_no_markup_from_the_repository() {
    let sandbox = busy();
    let dossier = recover(&sandbox, &[]);
    let markdown = sandbox.warlock(&["recover", "--report", "markdown"]).succeeds().out;
    assert!(dossier.list("claims").iter().all(|claim| markdown.contains(text(&claim["id"]))));
    assert!(dossier.list("evidence").iter().all(|record| markdown.contains(text(&record["content"]))));
    use pulldown_cmark::Event::{Html, InlineHtml};
    assert!(!pulldown_cmark::Parser::new(&markdown).any(|event| matches!(event, Html(_) | InlineHtml(_))));
}

#[test]
fn the_same_state_gives_the_same_dossier() {
    let mut sandbox = busy();
    let mut first = recover(&sandbox, &[]).0;
    let moved = sandbox.outside().join("moved");
    std::fs::rename(&sandbox.repo, &moved).unwrap();
    sandbox.repo = moved;
    sandbox.new_machine();
    let second = recover(&sandbox, &[]).0;
    first["captured_at"] = second["captured_at"].clone();
    assert_eq!(sandbox.warlock(&["recover", "--json"]).succeeds().json()["claims"], second["claims"]);
    assert_eq!((&first, &second["version"]), (&second, &1.into()));
}

#[test]
fn bad_arguments_are_refused_in_one_line() {
    let sandbox = project();
    sandbox.warlock(&["recover", "nowhere", "--report", "pdf"]).fails(1, "markdown");
    sandbox.warlock(&["recover", "nowhere", "--ai", "--ai-timeout", "0"]).fails(1, "seconds");
    sandbox.warlock(&["recover", "--ai-model", "small"]).fails(1, "--ai");
    sandbox.warlock(&["recover", "nowhere"]).fails(2, "nowhere");
    sandbox.warlock(&["recover", CART]).fails(2, "not a directory");
}
