//! What a release stored opens whole in every later one. The files in `v1` are never edited: a new
//! version of a format gets a folder of its own beside them.

mod interface;

use serde_json::json;

use crate::support::Sandbox;
use crate::support::model::Model;

fn version_1() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("src/lease.py", "def renew_lease():\n    return 1\n");
    sandbox.write("docs/guide.md", "# Guide\n");
    sandbox.write(".env", "A=1\n");
    sandbox.write("WARLOCK.md", include_str!("v1/root.page"));
    sandbox.write("src/WARLOCK.md", include_str!("v1/src.page"));
    for (name, rows) in [
        ("notes.jsonl", include_str!("v1/notes.jsonl")),
        ("usage.jsonl", include_str!("v1/usage.jsonl")),
        ("savings.jsonl", include_str!("v1/savings.jsonl")),
    ] {
        let rows = rows.replace("\"ROOT\"", &json!(sandbox.repo).to_string());
        sandbox.write(sandbox.home().join(".local/share/warlock").join(name), rows);
    }
    sandbox
}

#[test]
fn pages_are_fresh_and_a_pact_leaves_them_alone() {
    let sandbox = version_1();
    sandbox.assert_all_fresh();
    assert_eq!(sandbox.status()["src"]["model_lines"], 2);
    assert_eq!(sandbox.pact()["pages_written"], 0);
}

#[test]
fn a_line_from_keywords_is_fresh_and_status_offers_a_better_one() {
    let mut sandbox = Sandbox::new();
    sandbox.write("Clock.kt", "fun interface Clock {\n    fun now(): Long\n}\n");
    sandbox.write("WARLOCK.md", include_str!("v1/keywords.page"));
    sandbox.assert_all_fresh();
    assert_eq!(sandbox.pact()["pages_written"], 0);
    let status = sandbox.warlock(&["status"]).succeeds().out;
    assert!(status.contains("`warlock pact --force` would improve 1 built-in line "), "{status}");

    sandbox.warlock(&["pact", "--force"]).succeeds();
    assert!(sandbox.page_line("Clock.kt").contains("Interface. · Kotlin · declares"));
    assert!(!sandbox.read("WARLOCK.md").contains("`interface`"));
    sandbox.new_machine();
    sandbox.assert_all_fresh();
    assert_eq!(sandbox.status()["."]["outdated_lines"], 0);
}

#[test]
fn notes_keep_their_text_their_state_and_their_removals() {
    let notes = version_1().warlock(&["note", "list", "--json"]).succeeds().json()["notes"].clone();
    assert_eq!(notes.as_array().unwrap().len(), 1, "{notes}");
    assert_eq!([&notes[0]["text"], &notes[0]["state"]], ["A lease lasts an hour", "fresh"]);
}

#[test]
fn saved_answers_give_their_pages_back_with_no_call() {
    let sandbox = Sandbox::new();
    sandbox.write("src/lease.py", "def renew_lease():\n    return 1\n");
    let store = sandbox.home().join(".cache/warlock/answers/answers.sqlite");
    sandbox.write(&store, "");
    rusqlite::Connection::open(store).unwrap().execute_batch(include_str!("v1/answers.sql")).unwrap();

    let model = Model::honest();
    sandbox.warlock(&model.args(&["pact"])).succeeds();
    assert_eq!(model.asked().len(), 0);
    assert!(sandbox.page_line("src/lease.py").contains("Renews a lease for one more term."));
}

#[test]
fn a_note_on_a_symbol_holds_over_an_edit_elsewhere() {
    let sandbox = version_1();
    let rows = include_str!("v1/symbol-notes.jsonl").replace("\"ROOT\"", &json!(sandbox.repo).to_string());
    sandbox.write(sandbox.home().join(".local/share/warlock/notes.jsonl"), rows);
    sandbox.replace("src/lease.py", "def", "HOURS = 1\n\n\ndef");
    let listed = sandbox.warlock(&["note", "list"]).succeeds().out;
    assert!(listed.ends_with("fresh  A lease lasts an hour (src/lease.py#renew_lease)\n"), "{listed}");
}

#[test]
fn ledgers_add_up() {
    let usage = version_1().warlock(&["usage", "--json"]).succeeds().json();
    assert_eq!(
        [&usage["totals"]["input"], &usage["totals"]["output"], &usage["savings"]["net"]],
        [588, 60, -145]
    );
}

#[test]
fn a_config_still_chooses_and_prices_its_model() {
    let sandbox = version_1();
    sandbox.write_config(include_str!("v1/config.toml"));
    let plan = sandbox.warlock(&["pact", "--dry-run", "--force", "--json"]).succeeds().json();
    assert!(plan["describer"] == "ollama house" && plan["estimate"]["cost"].as_f64() > Some(0.0), "{plan}");
    #[cfg(unix)]
    crate::support::terminal::Terminal::workbench(&sandbox).press("4lease").sees("of 4,000 tokens");
}

#[test]
fn a_bundle_verifies() {
    let sandbox = Sandbox::without_git();
    sandbox.write("brief.json", include_str!("v1/bundle.json"));
    sandbox.warlock(&["bundle", "verify", "brief.json"]).succeeds();
    assert_eq!(sandbox.warlock(&["bundle", "show", "brief.json", "--level", "9"]).out, "Renew the lease.");
}

#[test]
fn shared_pages_are_fresh_and_hold_over_an_edit() {
    let sandbox = Sandbox::new();
    sandbox.write("src/main/lease.py", "def renew_lease():\n    return 1\n");
    sandbox.write("docs/guide.md", "# Guide\n");
    sandbox.write("WARLOCK.md", include_str!("v2/root.page"));
    sandbox.write("src/main/WARLOCK.md", include_str!("v2/main.page"));
    sandbox.warlock(&["check", "--require-fresh"]).succeeds();
    sandbox.replace("src/main/lease.py", "1", "2");
    sandbox.warlock(&["check"]).succeeds();
    assert_eq!(sandbox.pact()["pages_written"], 0);
}

#[test]
fn wiring_is_brought_up_to_date_and_leaves_no_trace() {
    let wired = [
        ("AGENTS.md", include_str!("v1/agents.block")),
        ("CLAUDE.md", include_str!("v1/claude.block")),
        (".mcp.json", include_str!("v1/mcp.json")),
        (".claude/settings.json", include_str!("v1/settings.json")),
    ];
    for is_upgraded in [false, true] {
        let sandbox = Sandbox::without_git();
        wired.iter().for_each(|(path, content)| sandbox.write(path, content));
        if is_upgraded {
            assert_eq!(sandbox.warlock(&["init", "--yes"]).succeeds().err, "");
            let block = sandbox.read("AGENTS.md");
            assert!(block.contains("warlock impact") && block.contains("tersely"), "{block}");
            assert!(sandbox.read(".mcp.json").contains(r#""alwaysLoad": true"#));
            assert_eq!(sandbox.read(".claude/settings.json").matches("gcm warlock").count(), 3);
        }
        assert_eq!(sandbox.warlock(&["init", "--yes", "--remove"]).succeeds().err, "");
        assert_eq!(sandbox.read("AGENTS.md"), "# Rules\n");
        assert_eq!(sandbox.read(".mcp.json"), r#"{"mcpServers":{"mine":{"command":"x"}}}"#);
        assert_eq!(sandbox.read(".claude/settings.json"), "{\n\t\"hooks\": {\n\t\t\"Stop\": [ ]\n\t}\n}\n");
        assert!(!sandbox.path("CLAUDE.md").exists());
    }
}

#[test]
fn an_edited_block_leaves_only_the_edit() {
    let sandbox = Sandbox::without_git();
    sandbox.write("AGENTS.md", include_str!("v1/agents.block").replace("- Save", "- Use tabs.\n- Save"));
    sandbox.warlock(&["init", "--yes", "--remove"]).succeeds();
    assert_eq!(sandbox.read("AGENTS.md"), "# Rules\n\n- Use tabs.\n");
}

#[test]
fn a_marker_says_which_agents_are_wired() {
    let sandbox = Sandbox::without_git();
    sandbox.write("AGENTS.md", include_str!("v2/agents.block"));
    sandbox.write(".codex/config.toml", include_str!("v2/codex.toml"));
    let own = r#"{"mcpServers": {"warlock": {"command": "warlock", "args": ["mcp"]}}}"#;
    sandbox.write(".mcp.json", own);
    sandbox.warlock(&["init", "--yes", "--remove"]).succeeds();
    assert_eq!(Vec::from_iter(sandbox.contents("").into_values()), [own.as_bytes()]);
}
