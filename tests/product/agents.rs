//! `warlock init`, and the hooks that it installs.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::model::Model;
use crate::support::{Run, Sandbox};

const EVERYTHING: [&str; 5] = ["--terse", "--guards", "--codebook", "--scout", "--hooks"];
const SETTINGS: &str = ".claude/settings.json";
const SCOUT: &str = ".claude/agents/warlock-scout.md";

pub fn init(sandbox: &Sandbox, flags: &[&str]) -> Run {
    sandbox.warlock(&[&["init", "--yes"], flags].concat())
}

/// Every file with its content, and every folder and link.
pub fn tree(sandbox: &Sandbox) -> Vec<(PathBuf, bool, Option<String>)> {
    let entries = walkdir::WalkDir::new(&sandbox.repo).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(|entry| entry.file_name() != ".git").flatten();
    let content = |path: &Path| fs::read(path).ok().map(|bytes| bytes.escape_ascii().to_string());
    entries.map(|entry| (entry.path().to_owned(), entry.path_is_symlink(), content(entry.path()))).collect()
}

pub fn json_at(sandbox: &Sandbox, path: &str) -> Value {
    serde_json::from_str(sandbox.read(path).trim_start_matches('\u{FEFF}')).unwrap()
}

#[test]
fn the_change_is_shown_first_and_needs_consent() {
    let sandbox = Sandbox::with_sample();
    let before = tree(&sandbox);
    let shown = sandbox.warlock(&["init"]).fails(1, "--yes").out;
    assert!(shown.contains("create AGENTS.md\n") && shown.contains("+@AGENTS.md\n"), "{shown}");
    assert_eq!(init(&sandbox, &["--dry-run"]).succeeds().out, shown);
    assert_eq!(tree(&sandbox), before);
}

#[test]
fn the_home_folder_is_not_a_project() {
    let sandbox = Sandbox::without_git();
    init(&sandbox, &["--hooks", sandbox.home().to_str().unwrap()]).fails(2, "home folder");
}

#[test]
fn nothing_beside_the_change_is_shown() {
    let sandbox = Sandbox::new();
    sandbox.write(".mcp.json", json!({"mcpServers": {"db": {"args": ["-p", "plum orchard"]}}}).to_string());
    sandbox.write(SETTINGS, "{\n  \"env\": {\"PGPASS\": \"plum orchard\"}\n}\n");
    sandbox.write("CLAUDE.md", "Log in with plum orchard");
    for flags in [&["--hooks"][..], &["--remove"]] {
        let out = init(&sandbox, flags).succeeds().out;
        assert!(out.contains("mcpServers.warlock: {") && out.contains("hooks.Stop: {"), "{out}");
        assert!(!out.contains("plum"), "{out}");
    }
}

#[test]
fn json_lists_the_edits() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.warlock(&["init", "--json"]).fails(1, "--yes").out, "");
    let planned = sandbox.warlock(&["init", "--json", "--dry-run"]).succeeds().json();
    let done = init(&sandbox, &["--json"]).succeeds().json();
    assert_eq!([&planned["dry_run"], &done["dry_run"]], [true, false]);
    assert_eq!(planned["edits"], done["edits"]);
    assert_eq!([&done["edits"][0]["path"], &done["edits"][0]["action"]], ["AGENTS.md", "create"]);
    assert_eq!(init(&sandbox, &["--json", "--remove"]).succeeds().json()["block_tokens"], Value::Null);
}

#[test]
fn text_written_between_the_markers_is_never_lost() {
    let sandbox = Sandbox::new();
    init(&sandbox, &[]).succeeds();
    sandbox.replace("AGENTS.md", "- `warlock refs", "- Never push on a Friday.\n- `warlock refs");
    sandbox.replace("CLAUDE.md", "@AGENTS.md\n", "@AGENTS.md\nUse tabs.\n");
    assert!(init(&sandbox, &["--terse"]).succeeds().err.contains("the block in AGENTS.md has been edited"));
    assert!(sandbox.read("AGENTS.md").contains("Friday") && sandbox.read("CLAUDE.md").contains("tabs"));
    init(&sandbox, &["--remove"]).succeeds();
    assert_eq!(
        ["AGENTS.md", "CLAUDE.md"].map(|file| sandbox.read(file)),
        ["- Never push on a Friday.\n", "Use tabs.\n"]
    );
}

#[test]
fn quoted_markers_are_no_block_and_rewrapped_advice_is_still_removed() {
    let sandbox = Sandbox::new();
    let own =
        "````md\n```\n<!-- warlock:begin 1 -->\n<!-- warlock:end -->\n````\n\n1. ```sh\n   make\n   ```\n";
    sandbox.write("AGENTS.md", own);
    init(&sandbox, &["--terse"]).succeeds();
    sandbox.replace("AGENTS.md", "- `warlock refs", "- Never push on a Friday.\n- `warlock refs");
    sandbox.replace("AGENTS.md", ", ", ",\n  ");
    init(&sandbox, &["--remove", "--terse"]).succeeds();
    init(&sandbox, &["--remove"]).succeeds();
    assert_eq!(sandbox.read("AGENTS.md"), format!("{own}\n- Never push on a Friday.\n"));
}

#[test]
fn a_block_that_is_reformatted_or_emptied_is_still_warlocks() {
    let sandbox = Sandbox::new();
    (0..6).for_each(|n| sandbox.write(format!(".services/billing/invoices/part{n}.py"), "x = 1\n"));
    let before = tree(&sandbox);
    init(&sandbox, &["--codebook", "--scout"]).succeeds();
    let written = sandbox.read("AGENTS.md");
    assert!(written.contains("%invoices"), "{written}");
    sandbox.write("AGENTS.md", written.replace(", ", ",\n  ").replace("-->\n", "-->\n\n"));
    sandbox.replace(SCOUT, "PLACES:\n", "PLACES:\n\n");
    let run = init(&sandbox, &["--scout"]).succeeds();
    assert_eq!(run.out + &run.err, "Nothing to change.\n");
    init(&sandbox, &["--remove"]).succeeds();
    assert_eq!(tree(&sandbox), before);

    sandbox.write("AGENTS.md", "<!-- warlock:begin 1 -->\n<!-- warlock:end -->\n");
    init(&sandbox, &[]).succeeds();
    assert!(sandbox.read("AGENTS.md").contains("warlock route"));
}

#[test]
fn the_block_of_an_earlier_release_is_brought_up_to_date() {
    let sandbox = Sandbox::new();
    let digest = blake3::hash(b"Old advice.").to_hex();
    let block = format!(
        "<!-- warlock:begin 1 terse digest={} -->\nOld\nadvice.\n<!-- warlock:end -->\n",
        &digest[..12]
    );
    sandbox.write("AGENTS.md", block);
    assert_eq!(init(&sandbox, &[]).succeeds().err, "");
    let written = sandbox.read("AGENTS.md");
    assert!(written.contains("Reply tersely") && !written.contains("Old"), "{written}");
}

#[test]
fn removal_finds_what_other_programs_and_people_have_moved() {
    let sandbox = Sandbox::new();
    let before = tree(&sandbox);
    init(&sandbox, &["--scout", "--agent", "claude,cursor"]).succeeds();
    sandbox.replace(".mcp.json", "\"command\"", "\"type\": \"stdio\", \"env\": {}, \"command\"");
    ["AGENTS.md", SCOUT].iter().for_each(|file| fs::remove_file(sandbox.path(file)).unwrap());
    init(&sandbox, &[]).succeeds();
    init(&sandbox, &["--remove"]).succeeds();
    assert_eq!(tree(&sandbox), before);

    init(&sandbox, &["--hooks=refresh"]).succeeds();
    sandbox.replace(SETTINGS, "warlock hook", "nice warlock hook");
    assert_eq!(init(&sandbox, &["--hooks=refresh"]).succeeds().out, "Nothing to change.\n");
    init(&sandbox, &["--remove"]).fails(0, "the Stop hook in .claude/settings.json has been edited");
}

#[test]
fn claude_code_gets_the_block_exactly_once() {
    const INNER: &str = ".claude/CLAUDE.md";
    let cases: [(&[(&str, &str)], _); 5] = [
        (&[(INNER, "Be kind.\n")], Some(INNER)),
        (&[(INNER, "@../AGENTS.md\n")], None),
        (&[("CLAUDE.md", "Be kind.\n"), (INNER, "See @../AGENTS.md#rules.\n")], None),
        (&[("CLAUDE.md", "@docs/all.md\n"), ("docs/all.md", "@../AGENTS.md\n")], None),
        (&[("CLAUDE.md", "```\n@AGENTS.md\n```\n")], Some("CLAUDE.md")),
    ];
    for (files, holder) in cases {
        let sandbox = Sandbox::new();
        files.iter().for_each(|(path, content)| sandbox.write(path, content));
        let before = tree(&sandbox);
        init(&sandbox, &[]).succeeds();
        let has_block =
            |file: &&str| fs::read_to_string(sandbox.path(file)).is_ok_and(|it| it.contains("warlock:"));
        let holders: Vec<&str> = ["CLAUDE.md", INNER].into_iter().filter(has_block).collect();
        assert_eq!(holders, holder.as_slice(), "{files:?}");
        init(&sandbox, &["--remove"]).succeeds();
        assert_eq!(tree(&sandbox), before);
    }
}

#[test]
fn the_block_is_small_and_the_same_in_every_repository() {
    let [one, other] = [Sandbox::with_sample(), Sandbox::without_git()].map(|sandbox| {
        init(&sandbox, &[]).succeeds();
        assert_eq!(
            json_at(&sandbox, ".mcp.json"),
            json!({"mcpServers": {"warlock": {"command": "warlock", "args": ["mcp"], "alwaysLoad": true}}})
        );
        assert!(!sandbox.path(".claude").exists());
        sandbox.read("AGENTS.md")
    });
    assert_eq!(one, other);
    assert!(one.len() <= 800, "{one}");
    assert!(
        [
            "warlock route",
            "warlock show",
            "warlock refs",
            "warlock impact",
            "never edit",
            "warlock pact",
            "the code wins"
        ]
        .iter()
        .all(|said| one.contains(said))
    );
}

#[test]
fn removal_and_unpact_restore_every_byte_on_any_machine() {
    let own_hook = "{\r\n\t\"hooks\": {\r\n\t\t\"Stop\": [{\"hooks\": [{\"command\": \"make\"}]}],\r\n\t\t\"PostToolUse\": []\r\n\t}\r\n}";
    let trees: [&[(&str, &str)]; 5] = [
        &[],
        &[
            ("AGENTS.md", "# Rules\r\n\r\nUse tabs."),
            ("CLAUDE.md", "\u{FEFF}Be kind.\n"),
            (SETTINGS, own_hook),
        ],
        &[("AGENTS.md", ""), (".mcp.json", "{}"), (SETTINGS, "{ }\n"), (".claude/agents/mine.md", "Mine\n")],
        &[(".mcp.json", "\u{FEFF}{\"mcpServers\": {}, \"n\": 1.50}"), (".claude/agents/", "")],
        &[
            (".mcp.json", r#"{"mcpServers": {"warlock": {"command": "warlock", "args": ["mcp"]}}}"#),
            (".claude/", ""),
        ],
    ];
    for files in trees {
        let mut sandbox = Sandbox::with_sample();
        for (path, content) in files {
            if path.ends_with('/') {
                fs::create_dir_all(sandbox.path(path)).unwrap()
            } else {
                sandbox.write(path, content)
            }
        }
        let before = tree(&sandbox);
        init(&sandbox, &EVERYTHING).succeeds();
        assert!(json_at(&sandbox, SETTINGS)["hooks"]["SessionStart"][0]["hooks"][0]["command"].is_string());
        assert_eq!(json_at(&sandbox, ".mcp.json")["mcpServers"]["warlock"]["args"], json!(["mcp"]));
        assert_eq!(init(&sandbox, &EVERYTHING).succeeds().out, "Nothing to change.\n");
        sandbox.warlock(&["pact"]).succeeds();
        sandbox.new_machine();
        init(&sandbox, &["--remove"]).succeeds();
        sandbox.warlock(&["unpact", "."]).succeeds();
        assert_eq!(tree(&sandbox), before);
    }
}

#[test]
fn what_the_user_writes_afterwards_stays() {
    let sandbox = Sandbox::new();
    init(&sandbox, &["--scout", "--hooks=refresh"]).succeeds();
    sandbox.write("CLAUDE.md", sandbox.read("CLAUDE.md") + "Use tabs.\n");
    sandbox.replace(".mcp.json", "\"warlock\": {", "\"mine\": {},\n    \"warlock\": {");
    sandbox.replace(SETTINGS, "\"hooks\": [", "\"hooks\": [{\"command\": \"make\"},");
    sandbox.replace(SCOUT, "20 lines", "5 lines");
    assert!(init(&sandbox, &["--remove"]).succeeds().err.contains("has been edited"));
    assert_eq!(sandbox.read("CLAUDE.md"), "Use tabs.\n");
    assert_eq!(json_at(&sandbox, ".mcp.json"), json!({"mcpServers": {"mine": {}}}));
    assert_eq!(json_at(&sandbox, SETTINGS), json!({"hooks": {"Stop": [{"hooks": [{"command": "make"}]}]}}));
    assert!(sandbox.read(SCOUT).contains("5 lines") && !sandbox.path("AGENTS.md").exists());
}

#[test]
fn extras_add_up_and_can_be_removed_one_by_one() {
    let sandbox = Sandbox::new();
    (0..6).for_each(|n| sandbox.write(format!("services/billing/invoices/src/part{n}.py"), "x = 1\n"));
    sandbox.commit("Start");
    sandbox.write("CLAUDE.md", "Be kind.\n");
    init(&sandbox, &["--terse", "--codebook", "--scout-model", "tiny-1"]).succeeds();
    init(&sandbox, &["--guards", "--scout-effort", "xhigh"]).succeeds();
    let said = |text: &str| ["AGENTS.md", "CLAUDE.md"].map(|file| sandbox.read(file).contains(text));
    for text in ["warnings are exempt", "file and line", "%invoices = `services/billing/invoices/src`"] {
        assert_eq!(said(text), [true; 2], "{text}");
    }
    let scout = sandbox.read(SCOUT);
    assert!(scout.contains("\nmodel: tiny-1\neffort: xhigh\n") && !scout.contains("Bash"), "{scout}");

    (0..9).for_each(|n| sandbox.write(format!("services/shipping/parcels/part{n}.py"), "x = 1\n"));
    sandbox.commit("Ship");
    assert_eq!(init(&sandbox, &["--codebook"]).succeeds().out, "Nothing to change.\n");
    init(&sandbox, &["--remove", "--terse", "--scout"]).succeeds();
    assert_eq!([said("exempt"), said("file and line")], [[false; 2], [true; 2]]);
    assert!(!sandbox.path(".claude").exists());
}

#[test]
fn a_file_that_cannot_be_edited_safely_stops_everything() {
    for (path, content, named) in [
        (".mcp.json", "{\n// mine\n}", "line 2"),
        (".mcp.json", r#"{"mcpServers": []}"#, "mcpServers is not an object"),
        (SETTINGS, r#"{"hooks": {"Stop": {}}}"#, "hooks.Stop is not a list"),
        ("CLAUDE.md", "\n<!-- warlock:begin 1 -->\nMine\n", "CLAUDE.md:2"),
        ("AGENTS.md", "<!-- warlock:begin 2 -->\n<!-- warlock:end -->\n", "newer warlock"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(path, content);
        let before = tree(&sandbox);
        init(&sandbox, &["--hooks"]).fails(1, named);
        assert_eq!(tree(&sandbox), before);
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_only_inside_the_repository() {
    use std::os::unix::fs::symlink;
    let sandbox = Sandbox::new();
    sandbox.write("AGENTS.md", "Use tabs.\n");
    symlink("AGENTS.md", sandbox.path("CLAUDE.md")).unwrap();
    let before = tree(&sandbox);
    init(&sandbox, &[]).succeeds();
    assert_eq!(sandbox.read("CLAUDE.md").matches("warlock:begin").count(), 1);
    init(&sandbox, &["--remove"]).succeeds();
    assert_eq!(tree(&sandbox), before);

    for (link, target) in [(".claude", sandbox.home()), (".mcp.json", sandbox.path(".git/config"))] {
        symlink(target, sandbox.path(link)).unwrap();
        init(&sandbox, &["--hooks"]).fails(2, "link");
        fs::remove_file(sandbox.path(link)).unwrap();
    }
    assert!(!sandbox.home().join("settings.json").exists());
}

/// Runs Claude Code's command as the agent would, in a shell whose `PATH` may or may not hold warlock.
#[cfg(unix)]
fn fire(sandbox: &Sandbox, name: &str, event: &Value, installed: bool) -> Run {
    let hooks = json_at(sandbox, SETTINGS);
    run_hook(sandbox, hooks["hooks"][name][0]["hooks"][0]["command"].as_str().unwrap(), event, installed)
}

#[cfg(unix)]
pub fn run_hook(sandbox: &Sandbox, command: &str, event: &Value, installed: bool) -> Run {
    let folders =
        [Path::new(Sandbox::BINARY).parent().unwrap().display().to_string(), std::env::var("PATH").unwrap()];
    let event_file = sandbox.outside().join("event.json");
    sandbox.write(&event_file, event.to_string());
    let mut shell = sandbox.command("/bin/sh", &["-c", command]);
    shell.env("PATH", if installed { folders.join(":") } else { "/nowhere".to_owned() });
    shell.stdin(fs::File::open(event_file).unwrap()).output().unwrap().into()
}

#[cfg(unix)]
#[test]
fn no_hook_can_approve_and_none_troubles_a_teammate_without_warlock() {
    let sandbox = Sandbox::new();
    init(&sandbox, &["--hooks"]).succeeds();
    let settings = json_at(&sandbox, SETTINGS);
    let events: Vec<&String> = settings["hooks"].as_object().unwrap().keys().collect();
    assert_eq!(events, ["PostToolUse", "SessionStart", "Stop"]);
    assert_eq!(settings.as_object().unwrap().len(), 1);
    for name in events {
        let run = fire(&sandbox, name, &json!({}), false).succeeds();
        assert_eq!(run.out + &run.err, "");
    }
    fire(&sandbox, "Stop", &json!({"cwd": sandbox.path("gone")}), true).fails(1, "does not exist");
}

#[cfg(unix)]
#[test]
fn the_shrink_hook_keeps_the_shape_of_the_result_and_leaves_reading_alone() {
    let sandbox = Sandbox::new();
    init(&sandbox, &["--hooks=shrink"]).succeeds();
    let log: String = (0..300).map(|n| format!("test case_{n} ... ok\n")).collect();
    let reply = |command: &str, interrupted: bool| {
        let response =
            json!({"stdout": log, "stderr": "warning: slow", "interrupted": interrupted, "isImage": false});
        let event =
            json!({"tool_name": "Bash", "tool_input": {"command": command}, "tool_response": response});
        fire(&sandbox, "PostToolUse", &event, true).succeeds()
    };
    let shrunk = reply("cd api && cargo test", false).json();
    let stdout = shrunk["hookSpecificOutput"]["updatedToolOutput"]["stdout"].as_str().unwrap();
    let result = json!({"stdout": stdout, "stderr": "warning: slow", "interrupted": false, "isImage": false});
    assert_eq!(
        shrunk,
        json!({"hookSpecificOutput": {"hookEventName": "PostToolUse", "updatedToolOutput": result}})
    );
    let expand = format!("warlock expand {}", stdout.split_whitespace().last().unwrap());
    assert_eq!(sandbox.warlock(&expand.split(' ').skip(1).collect::<Vec<_>>()).succeeds().out, log);
    assert_eq!(reply("cargo test", true).out, "");
    for command in [
        "cat log",
        &expand,
        "bash -c 'cat log'",
        "{ sed -n 1,300p log; }",
        "if false; then :; else /bin/cat log; fi",
        "docker exec api cat log",
        "python3 -m json.tool log",
        "python3 -c \"print(open('log').read())\"",
        "tac log",
    ] {
        assert_eq!(reply(command, false).out, "", "{command}");
    }
}

#[cfg(unix)]
#[test]
fn the_other_hooks_hand_off_and_refresh_only_what_was_pacted() {
    let mut sandbox = Sandbox::with_sample();
    init(&sandbox, &["--hooks"]).succeeds();
    sandbox.warlock(&["pact", "shop/mail"]).succeeds();
    sandbox.replace("shop/mail/queue.rs", "Outbox", "Postbag");
    let event = json!({"cwd": sandbox.path("site")});
    let reply = fire(&sandbox, "SessionStart", &event, true).succeeds().json();
    assert!(reply["hookSpecificOutput"]["additionalContext"].as_str().unwrap().contains("queue.rs (edited)"));
    let ledger = sandbox.read(sandbox.home().join(".local/share/warlock/savings.jsonl"));
    assert_eq!(["\"AGENTS.md\"", "\"handoff\""].map(|source| ledger.matches(source).count()), [2, 1]);

    sandbox.set_env("WARLOCK_PROVIDER", "anthropic");
    assert_eq!(fire(&sandbox, "Stop", &event, true).succeeds().out, "");
    assert!(sandbox.read("shop/mail/WARLOCK.md").contains("Postbag"));
    assert!(!sandbox.path("WARLOCK.md").exists() && !sandbox.path("site/WARLOCK.md").exists());
}

#[cfg(unix)]
fn wired_and_pacted() -> Sandbox {
    let sandbox = Sandbox::with_sample();
    init(&sandbox, &["--hooks"]).succeeds();
    sandbox.pact();
    sandbox.commit("Open the shop");
    sandbox
}

/// What the refresh hook tells the user.
#[cfg(unix)]
fn stop(sandbox: &Sandbox) -> String {
    let run = fire(sandbox, "Stop", &json!({}), true).succeeds();
    if run.out.is_empty() { run.out } else { run.json()["systemMessage"].as_str().unwrap().to_owned() }
}

#[cfg(unix)]
#[test]
fn refresh_does_not_undo_an_unpact() {
    let sandbox = wired_and_pacted();
    sandbox.warlock(&["unpact", "shop/mail"]).succeeds();
    sandbox.replace("shop/cart/basket.py", "MAX_ITEMS", "MOST_ITEMS");
    assert!(stop(&sandbox).contains("`shop/mail` was unpacted"));
    assert!(!sandbox.path("shop/mail/WARLOCK.md").exists());
    assert!(sandbox.read("shop/cart/WARLOCK.md").contains("MOST_ITEMS"));
}

#[cfg(unix)]
#[test]
fn text_added_to_a_page_is_not_removed_unasked_or_in_silence() {
    let sandbox = wired_and_pacted();
    sandbox.write("shop/WARLOCK.md", sandbox.read("shop/WARLOCK.md") + "\n## Notes\nMy paragraph.\n");
    assert!(stop(&sandbox).contains("`shop/WARLOCK.md` was edited by hand"));
    sandbox.write(".warlockignore", "shop/\n");
    sandbox.git(&["add", ".warlockignore"]);
    assert!(stop(&sandbox).contains("`shop/WARLOCK.md` was edited by hand"));
    sandbox.write(".warlockignore", "");
    assert!(sandbox.read("shop/WARLOCK.md").contains("My paragraph."));
    assert!(
        sandbox
            .warlock(&["pact"])
            .succeeds()
            .err
            .contains("shop/WARLOCK.md held text that warlock did not write")
    );
}

#[cfg(unix)]
#[test]
fn refresh_lists_a_new_file_only_once_git_tracks_it() {
    let sandbox = wired_and_pacted();
    for path in ["shop/cart/scratch.py", "shop/till/drawer.py", ".claude/scratch.txt"] {
        let pages = sandbox.all_pages();
        sandbox.write(path, "def try_it(): pass\n");
        assert!(stop(&sandbox).contains(&format!("`{path}` is untracked")));
        assert_eq!(sandbox.all_pages(), pages);
        sandbox.git(&["add", path]);
        assert_eq!(stop(&sandbox), "");
        sandbox.assert_all_fresh();
    }
}

#[cfg(unix)]
#[test]
fn refresh_leaves_a_models_pages_to_that_model() {
    let (sandbox, model) = (wired_and_pacted(), Model::honest());
    sandbox.warlock(&model.args(&["pact", "shop/mail"])).succeeds();
    let paid = sandbox.read("shop/mail/WARLOCK.md");
    sandbox.replace("shop/mail/queue.rs", "Outbox", "Postbag");
    sandbox.replace("site/home.tsx", "HomeBanner", "Hero");
    assert!(stop(&sandbox).contains("`shop/mail` was described by a model"));
    assert_eq!(sandbox.read("shop/mail/WARLOCK.md"), paid);
    assert!(sandbox.read("site/WARLOCK.md").contains("Hero"));
}

#[cfg(unix)]
#[test]
fn refresh_waits_for_a_merge_or_a_rebase() {
    let sandbox = wired_and_pacted();
    sandbox.git(&["branch", "other"]);
    for (branch, name) in [("other", "Hero"), ("main", "Splash")] {
        sandbox.git(&["switch", "-q", branch]);
        sandbox.replace("site/home.tsx", "HomeBanner", name);
        sandbox.commit(name);
    }
    for command in ["merge", "rebase"] {
        sandbox.try_git(&[command, "other"]).exits(1);
        let pages = sandbox.all_pages();
        assert!(stop(&sandbox).contains(&format!("git {command} is in progress")));
        assert_eq!(sandbox.all_pages(), pages);
        sandbox.git(&[command, "--abort"]);
    }
}

#[cfg(unix)]
#[test]
fn hooks_keep_to_the_project_and_follow_it_into_another_work_tree() {
    let (mut sandbox, stranger) = (wired_and_pacted(), wired_and_pacted());
    sandbox.set_env("CLAUDE_PROJECT_DIR", sandbox.repo.clone());
    sandbox.git(&["worktree", "add", "-q", "../second"]);
    let sites = [sandbox.path("site"), sandbox.outside().join("second/site"), stranger.path("site")];
    sites.iter().for_each(|site| sandbox.write(site.join("home.tsx"), "export function Hero() {}\n"));
    let refreshed_from = |current: &Path| {
        fire(&sandbox, "Stop", &json!({"cwd": current}), true).succeeds();
        sites.each_ref().map(|site| sandbox.read(site.join("WARLOCK.md")).contains("Hero"))
    };
    assert_eq!(refreshed_from(&sites[1]), [false, true, false]);
    assert_eq!(refreshed_from(&sites[2]), [true, true, false]);
    refreshed_from(&sandbox.path("gone"));
}
