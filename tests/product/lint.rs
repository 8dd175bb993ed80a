//! `warlock lint`.

use serde_json::{Value, json};

use crate::support::model::Model;
use crate::support::{Sandbox, made_up_token};

fn loaded(report: &Value, agent: &str) -> Vec<String> {
    let load = report["agents"].as_array().unwrap().iter().find(|load| load["agent"] == agent).unwrap();
    load["files"].as_array().unwrap().iter().map(|file| file["path"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn each_agent_is_charged_for_what_it_always_loads() {
    let sandbox = Sandbox::with_sample();
    sandbox.write("CLAUDE.md", "@AGENTS.md\n");
    sandbox.write("AGENTS.md", "Read @docs/style.md first.\n");
    sandbox.write("docs/style.md", "Loops back to @../CLAUDE.md\n");
    sandbox.write(".claude/rules/always.md", "Be brief.\n");
    sandbox.write(".claude/rules/sometimes.md", "---\r\npaths:\r\n  - shop/**\r\n---\r\nOnly there.\r\n");
    sandbox.write(".cursor/rules/on.mdc", "---\nalwaysApply: true\n---\n");
    sandbox.write(".cursor/rules/plain.md", "---\nalwaysApply: true\n---\n");
    sandbox.write(".cursor/rules/off.mdc", "---\nalwaysApply: false\n---\n");
    sandbox.write("shop/AGENTS.md", "Replaced.\n");
    sandbox.write("shop/AGENTS.override.md", "For the shop.\n");
    sandbox.write(sandbox.home().join(".claude/CLAUDE.md"), "Mine.\n");

    let report = sandbox.warlock(&["lint", "--json"]).succeeds().json();
    let claude =
        ["~/.claude/CLAUDE.md", "CLAUDE.md", "AGENTS.md", "docs/style.md", ".claude/rules/always.md"];
    assert_eq!(loaded(&report, "claude"), claude);
    assert_eq!(loaded(&report, "cursor"), ["AGENTS.md", "CLAUDE.md", ".cursor/rules/on.mdc"]);
    assert_eq!(report["agents"][0]["tokens"], 2 + 3 + 7 + 7 + 3);

    let report = sandbox.warlock(&["lint", "shop", "--repo-only", "--json"]).succeeds().json();
    assert_eq!(loaded(&report, "claude"), claude[1..]);
    assert_eq!(loaded(&report, "codex"), ["AGENTS.md", "shop/AGENTS.override.md"]);
}

#[test]
fn one_token_over_the_budget_fails() {
    let sandbox = Sandbox::without_git();
    assert!(sandbox.warlock(&["lint"]).succeeds().out.contains("No agent loads"));
    sandbox.write("AGENTS.md", "Test it\n".repeat(5000));
    let out = sandbox.warlock(&["lint", "--budget", "10000"]).succeeds().out;
    assert!(out.contains("estimate") && out.contains("AGENTS.md:4097: Codex stops reading here"), "{out}");
    sandbox
        .warlock(&["lint", "--budget", "9999"])
        .fails(3, "over the budget for Claude Code, Copilot, Cursor and OpenCode");
    sandbox.warlock(&["lint", "--budget", "8192", "--agent", "codex,gemini"]).succeeds();
}

#[test]
fn dead_paths_and_names_are_flagged_and_live_ones_are_not() {
    let sandbox = Sandbox::with_sample();
    sandbox.write(".gitignore", "dist/\n");
    sandbox.write("CHANGES.md", "Removed old_total.\n");
    let live = "`shop/cart/basket.py:4` `mail/queue.rs` `stamp.ts` `site/` `shop/mail/stamp` `dist/` `dist/app.js` \
        `basket_weight()` `_grams` `Outbox::flush_letters` `origin/main` `application/json` `snake_case` `shop/**/*.rs` \
        `https://example.invalid/a.md` `cargo test` `WARLOCK.md` [home](site/home.tsx#L1) [top](#top) @alice @types/node";
    let dead = "`shop/till.py` `old_total` `lunar_tables()` [notes](docs/notes.md) @gone.md\n\n```\npython shop/seed.py out.txt\n```";
    sandbox.write("CLAUDE.md", format!("{live}\n{dead}\n"));

    let report = sandbox.warlock(&["lint", "--json"]).succeeds().json();
    let found =
        report["findings"].as_array().unwrap().iter().map(|f| json!([f["line"], f["kind"], f["subject"]]));
    let expected = json!([
        [2, "missing_import", "gone.md"],
        [2, "missing_path", "docs/notes.md"],
        [2, "missing_path", "shop/till.py"],
        [2, "missing_name", "lunar_tables"],
        [2, "missing_name", "old_total"],
        [5, "missing_path", "shop/seed.py"],
    ]);
    assert_eq!(found.collect::<Value>(), expected);
    sandbox.warlock(&["lint", "--strict"]).fails(3, "6 findings");
}

#[test]
fn an_exact_count_sends_no_secret_and_nothing_from_outside() {
    let (sandbox, model) = (Sandbox::new(), Model::honest());
    sandbox.write("../diary.md", "Dear diary.");
    sandbox.write(".env", "COLOUR=plum");
    sandbox.write("CLAUDE.md", format!("@../diary.md @.env {}\n", made_up_token()));
    let args = ["lint", "--json", "--exact", "--model", "stand-in", "--base-url", &model.url];
    let files = &sandbox.warlock(&args).succeeds().json()["agents"][0]["files"];

    let asked = model.asked();
    assert_eq!(
        asked.iter().map(|asked| asked.text.as_str()).collect::<Vec<_>>(),
        ["@../diary.md @.env [REDACTED]\n"]
    );
    assert_eq!((&files[0]["tokens"], &files[0]["estimated"]), (&json!(10), &json!(false)));
    assert_eq!((&files[1]["tokens"], &files[1]["estimated"]), (&json!(3), &json!(true)));
}

#[test]
fn claude_code_skips_comments_exclusions_and_the_fifth_import_and_loads_its_memory() {
    let sandbox = Sandbox::new();
    sandbox.write("CLAUDE.md", format!("<!-- {} -->\n@1.md\n", "for people ".repeat(50)));
    (1..=5).for_each(|n| sandbox.write(format!("{n}.md"), format!("@{}.md\n", n + 1)));
    sandbox.write(".claude/rules/theirs/a.md", "Not ours.\n");
    sandbox.write(".claude/settings.json", r#"{"claudeMdExcludes": ["**/theirs/**", "CLAUDE.md"]}"#);
    let root = sandbox.path("").canonicalize().unwrap();
    let project = root.to_str().unwrap().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let memory = format!(".claude/projects/{project}/memory/MEMORY.md");
    sandbox.write(sandbox.home().join(&memory), "- a\n".repeat(500));

    let report = sandbox.warlock(&["lint", "--json"]).succeeds().json();
    assert_eq!(
        loaded(&report, "claude"),
        ["CLAUDE.md", "1.md", "2.md", "3.md", "4.md", &format!("~/{memory}")]
    );
    assert_eq!(report["agents"][0]["tokens"], 5 * 2 + 200);

    sandbox.write(".claude/settings.local.json", r#"{"autoMemoryEnabled": false}"#);
    assert_eq!(sandbox.warlock(&["lint", "--json"]).succeeds().json()["agents"][0]["tokens"], 5 * 2);
}

#[test]
fn copilot_loads_the_other_agents_files_and_its_own() {
    let sandbox = Sandbox::new();
    sandbox.write("AGENTS.md", "See @style.md and @../outside.md\n");
    sandbox.write("CLAUDE.md", sandbox.read("AGENTS.md"));
    sandbox.write("GEMINI.md", "See @gemini-only.md\n");
    ["style.md", "../outside.md", "gemini-only.md"].iter().for_each(|path| sandbox.write(path, path));
    sandbox.write(".github/instructions/all.instructions.md", "---\napplyTo: \"**\"\n---\n");
    sandbox.write(".github/instructions/some.instructions.md", "---\napplyTo: \"**/*.rs\"\n---\n");
    sandbox.write(sandbox.home().join(".copilot/copilot-instructions.md"), "Mine.\n");
    assert_eq!(
        loaded(&sandbox.warlock(&["lint", "--json"]).succeeds().json(), "copilot"),
        [
            "~/.copilot/copilot-instructions.md",
            "AGENTS.md",
            "style.md",
            "GEMINI.md",
            ".github/instructions/all.instructions.md"
        ]
    );
}

#[test]
fn codex_and_gemini_go_by_their_settings() {
    let sandbox = Sandbox::new();
    sandbox.write("AGENTS.override.md", "");
    sandbox.write("TEAM.md", "Test it\r\n".repeat(10));
    sandbox.write("GEMINI.md", "Not named.\n");
    let config = "project_doc_fallback_filenames = ['TEAM.md']\nproject_doc_max_bytes = 9000\n";
    sandbox.write(sandbox.home().join(".codex/config.toml"), config);
    sandbox.write(".codex/config.toml", "project_doc_max_bytes = 36\n");
    let settings =
        r#"{"$schema": "https://example.invalid", /* ours */ "context": {"fileName": ["TEAM.md"]}} // end"#;
    sandbox.write(".gemini/settings.json", settings);

    let report = sandbox.warlock(&["lint", "--json"]).succeeds().json();
    assert_eq!(loaded(&report, "codex"), ["TEAM.md"]);
    assert_eq!(loaded(&report, "gemini"), ["TEAM.md", "GEMINI.md"]);
    assert_eq!(report["agents"][0]["tokens"], 9);
    assert_eq!(
        report["findings"],
        json!([{"path": "TEAM.md", "line": 5, "kind": "cut_off", "subject": "36 B"}])
    );

    sandbox.write(".codex/config.toml", "\nproject_doc_max_bytes = 'plum'\n");
    let run = sandbox.warlock(&["lint"]).fails(0, "config.toml:2 is invalid");
    assert!(!run.err.contains("plum"), "{}", run.err);
}

#[test]
fn claude_code_loads_every_agents_file_until_it_finds_one_of_its_own() {
    let sandbox = Sandbox::new();
    ["AGENTS.md", ".claude/AGENTS.md"].iter().for_each(|path| sandbox.write(path, "Ours.\n"));
    sandbox.write(sandbox.home().join(".claude/CLAUDE.md"), "Mine.\n");
    let claude =
        |flags: &[&str]| loaded(&sandbox.warlock(&[&["lint", "--json"], flags].concat()).json(), "claude");
    assert_eq!(claude(&[]), ["~/.claude/CLAUDE.md", "AGENTS.md", ".claude/AGENTS.md"]);
    sandbox.write("../CLAUDE.md", "Above.\n");
    assert!(claude(&[]).iter().all(|file| file.ends_with("CLAUDE.md")));
    assert_eq!(claude(&["--repo-only"]), ["AGENTS.md", ".claude/AGENTS.md"]);
}

#[test]
fn opencode_falls_back_on_claude_codes_files_and_adds_those_that_it_is_told() {
    let sandbox = Sandbox::new();
    ["CLAUDE.md", "STYLE.md", "docs/a.md", "docs/deep/b.md"]
        .iter()
        .for_each(|path| sandbox.write(path, "Ours.\n"));
    sandbox.write(sandbox.home().join(".claude/CLAUDE.md"), "Mine.\n");
    sandbox.write(
        "opencode.jsonc",
        r#"{"instructions": ["STYLE.md", "docs/*.md", "https://example.invalid/a",],}"#,
    );
    let opencode =
        || loaded(&sandbox.warlock(&["lint", "--json"]).fails(0, "not counted").json(), "opencode");
    assert_eq!(opencode(), ["~/.claude/CLAUDE.md", "CLAUDE.md", "STYLE.md", "docs/a.md"]);
    sandbox.write("AGENTS.md", "Ours.\n");
    sandbox.write(sandbox.home().join(".config/opencode/AGENTS.md"), "Mine.\n");
    assert_eq!(opencode(), ["~/.config/opencode/AGENTS.md", "AGENTS.md", "STYLE.md", "docs/a.md"]);
}

#[test]
fn a_name_in_the_settings_of_a_repository_opens_no_file_of_the_users() {
    let sandbox = Sandbox::new();
    let diary = sandbox.home().join(".gemini/diary.md");
    sandbox.write(&diary, "@plum.md\n");
    sandbox.write(".gemini/settings.json", json!({"context": {"fileName": ["diary.md", diary]}}).to_string());
    let report = sandbox.warlock(&["lint", "--json"]).succeeds().json();
    assert_eq!(loaded(&report, "gemini"), ["~/.gemini/diary.md"]);
    assert_eq!(report["findings"], json!([]));
}

#[cfg(unix)]
#[test]
fn a_dangling_link_and_a_name_after_a_path_are_checked() {
    let sandbox = Sandbox::with_sample();
    std::os::unix::fs::symlink("docs/gone.md", sandbox.path("CLAUDE.md")).unwrap();
    let spans = ["#basket_weight", "#L10", "#gone_fn", "::test_gone"]
        .map(|end| format!("`shop/cart/basket.py{end}`\n"));
    sandbox.write("AGENTS.md", spans.concat());
    let report = sandbox.warlock(&["lint", "--strict", "--json"]).exits(3).json();
    let subjects: Vec<_> =
        report["findings"].as_array().unwrap().iter().map(|finding| &finding["subject"]).collect();
    assert_eq!(subjects, ["gone_fn", "test_gone", "docs/gone.md"]);
}
