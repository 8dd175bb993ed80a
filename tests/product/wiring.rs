//! `warlock init` for each agent, and its hooks in each agent's protocol.

use std::fs;

use serde_json::{Value, json};

use crate::agents::{init, json_at, tree};
use crate::support::Sandbox;

const ALL: &str = "--agent=claude,codex,cursor,gemini,opencode,vscode";

fn with_files(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (path, content) in files {
        if path.ends_with('/') {
            fs::create_dir_all(sandbox.path(path)).unwrap()
        } else {
            sandbox.write(path, content)
        }
    }
    sandbox
}

fn wired(sandbox: &Sandbox, flags: &[&str]) -> Vec<String> {
    let report = init(sandbox, &[flags, &["--json"]].concat()).succeeds().json();
    report["agents"]
        .as_array()
        .unwrap()
        .iter()
        .map(|agent| agent["name"].as_str().unwrap().to_owned())
        .collect()
}

/// The files that `agent` loads when it is started in `folder`.
fn loaded(sandbox: &Sandbox, agent: &str, folder: &str) -> Vec<String> {
    let report = sandbox.warlock(&["lint", folder, "--json", "--agent", agent]).succeeds().json();
    let files = report["agents"][0]["files"].as_array().into_iter().flatten();
    files.map(|file| file["path"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn each_agent_gets_the_server_in_its_own_form() {
    let sandbox = Sandbox::new();
    init(&sandbox, &[ALL]).succeeds();
    for (file, pointer, expected) in [
        (".mcp.json", "/mcpServers/warlock/alwaysLoad", json!(true)),
        (".cursor/mcp.json", "/mcpServers/warlock/args", json!(["mcp", "${workspaceFolder}"])),
        (".gemini/settings.json", "/mcpServers/warlock", json!({"command": "warlock", "args": ["mcp"]})),
        ("opencode.json", "/mcp/warlock", json!({"type": "local", "command": ["warlock", "mcp"]})),
        (".vscode/mcp.json", "/servers/warlock/type", json!("stdio")),
    ] {
        assert_eq!(json_at(&sandbox, file).pointer(pointer), Some(&expected), "{file}");
    }
    let codex: Value = toml::from_str(&sandbox.read(".codex/config.toml")).unwrap();
    assert_eq!(codex["mcp_servers"]["warlock"]["args"], json!(["mcp"]));
}

#[test]
fn removal_restores_every_byte_of_every_agents_files() {
    let trees: [&[(&str, &str)]; 4] = [
        &[],
        &[
            ("opencode.jsonc", "{\n  // mine\n  \"theme\": \"dark\",\n}\n"),
            (".codex/config.toml", "\u{FEFF}# mine\r\nmodel = 'm'\r\n\r\n[mcp_servers.db]\r\ncommand = 'x'"),
            (".cursor/hooks.json", r#"{"version":1,"hooks":{"stop":[{"command":"make"}]}}"#),
            (".gemini/settings.json", "// mine\n{\n\n\t\"hooks\": { /* none yet */ }\n\n}"),
            (
                ".vscode/mcp.json",
                "{\r\n\t\"servers\": {\r\n\t\t// \"db\": {}\r\n\t},\r\n\t\"inputs\": []\r\n}",
            ),
            ("GEMINI.md", "Be kind.\n"),
            ("AGENTS.override.md", "Mine.\n"),
        ],
        &[(".codex/config.toml", ""), (".cursor/hooks.json", "{\"version\": 1}"), ("opencode.json", "{ }")],
        &[
            (".codex/config.toml", "[mcp_servers]\n"),
            (".vscode/", ""),
            (".github/", ""),
            (".cursor/rules/", ""),
        ],
    ];
    for files in trees {
        let mut sandbox = with_files(files);
        let before = tree(&sandbox);
        assert_eq!(
            init(&sandbox, &[ALL, "--hooks"]).succeeds().err.lines().count(),
            1,
            "OpenCode has no hooks"
        );
        assert_eq!(init(&sandbox, &["--hooks"]).succeeds().out, "Nothing to change.\n");
        sandbox.new_machine();
        assert_eq!(init(&sandbox, &["--remove"]).succeeds().err, "");
        assert_eq!(tree(&sandbox), before);
    }
}

#[test]
fn agents_are_found_by_their_files_and_come_and_go_one_by_one() {
    let sandbox = with_files(&[(".cursorrules", "Be kind.\n"), ("GEMINI.md", "Be kind.\n")]);
    let before = tree(&sandbox);
    assert_eq!(wired(&sandbox, &["--agent", "codex"]), ["codex"]);
    assert!(!sandbox.path("CLAUDE.md").exists() && !sandbox.path(".mcp.json").exists());
    init(&sandbox, &["--agent", "codex", "--scout"]).fails(1, "--agent claude");
    let with_codex = tree(&sandbox);
    assert_eq!(wired(&sandbox, &["--hooks"]), ["claude", "codex", "cursor", "gemini"]);
    init(&sandbox, &["--remove", "--agent", "codex", "--hooks"]).succeeds();
    assert!(!sandbox.path(".codex/hooks.json").exists() && sandbox.path(".cursor/hooks.json").exists());
    assert_eq!(wired(&sandbox, &["--remove", "--agent", "claude", "--agent", "cursor,gemini"]), ["codex"]);
    assert_eq!(tree(&sandbox), with_codex);
    init(&sandbox, &["--remove", "--agent", "codex"]).succeeds();
    assert_eq!(tree(&sandbox), before);
}

#[test]
fn a_broken_file_stops_only_an_agent_that_was_asked_for_and_is_not_quoted() {
    for (agent, path, content, cause) in [
        ("codex", ".codex/config.toml", "\nkey = plum orchard\n", "line 2"),
        ("codex", ".codex/config.toml", "mcp_servers = 'plum'\n", "mcp_servers is not a table"),
        ("vscode", ".vscode/mcp.json", "{\"key\": plum}", "line 1"),
        ("cursor", ".cursor/mcp.json", "", "is empty"),
        ("gemini", "GEMINI.md", "p\0l\0u\0m\0", "UTF-8"),
    ] {
        let sandbox = with_files(&[(path, content)]);
        let before = tree(&sandbox);
        assert!(!init(&sandbox, &["--agent", agent]).fails(1, cause).err.contains("plum"));
        init(&sandbox, &[]).fails(0, "is left out");
        init(&sandbox, &["--remove"]).succeeds();
        assert_eq!(tree(&sandbox), before);
    }
}

#[test]
fn an_entry_that_is_the_users_or_holds_their_comment_stays() {
    let own = r#"{"servers": {"warlock": {"command": "warlock", "args": ["mcp"]}}}"#;
    let sandbox = with_files(&[(".vscode/mcp.json", own)]);
    init(&sandbox, &[ALL]).succeeds();
    sandbox.replace(".codex/config.toml", "\nargs", " # pinned\nargs");
    sandbox.replace("opencode.json", "\"local\",", "\"local\", // pinned");
    let err = init(&sandbox, &["--remove"]).succeeds().err;
    assert_eq!(err.matches("has been edited, so it stays").count(), 2, "{err}");
    assert!([".codex/config.toml", "opencode.json"].iter().all(|file| sandbox.read(file).contains("pinned")));
    assert_eq!(sandbox.read(".vscode/mcp.json"), own);
}

#[test]
fn each_agent_loads_the_block_once_and_all_that_it_loaded_before() {
    let fallback = "project_doc_fallback_filenames = ['TEAM.md']\n";
    let cases: [(&str, &[(&str, &str)]); 11] = [
        ("claude", &[("AGENTS.md", "Root.\n"), ("api/AGENTS.md", "Nested.\n")]),
        ("claude", &[(".claude/AGENTS.md", "Hidden.\n")]),
        ("claude", &[("../AGENTS.md", "Above.\n")]),
        ("codex", &[("AGENTS.override.md", "Mine.\n")]),
        ("codex", &[(".codex/config.toml", fallback), ("TEAM.md", "Ours.\n")]),
        ("cursor", &[(".cursorrules", "Ours.\n")]),
        ("gemini", &[]),
        ("gemini", &[("GEMINI.md", "Ours.\n")]),
        ("gemini", &[(".gemini/settings.json", r#"{"context": {"fileName": "AGENTS.md"}}"#)]),
        ("opencode", &[("CLAUDE.md", "Ours.\n")]),
        ("vscode", &[(".github/copilot-instructions.md", "Ours.\n")]),
    ];
    for (agent, files) in cases {
        let sandbox = with_files(files);
        let start = if sandbox.path("api").exists() { "api" } else { "." };
        let (before, loaded_before) = (tree(&sandbox), loaded(&sandbox, agent, start));
        assert_eq!(init(&sandbox, &["--agent", agent]).succeeds().err, "");
        let now = loaded(&sandbox, agent, start);
        assert!(
            loaded_before.iter().all(|file| now.contains(file)),
            "{agent}: {loaded_before:?}, then {now:?}"
        );
        let has_advice = |file: &&String| sandbox.read(file).contains("warlock route");
        assert_eq!(now.iter().filter(has_advice).count(), 1, "{agent}: {now:?}");
        assert_eq!(init(&sandbox, &["--agent", agent]).succeeds().out, "Nothing to change.\n");
        init(&sandbox, &["--remove"]).succeeds();
        assert_eq!(tree(&sandbox), before);
    }
}

#[test]
fn the_block_follows_files_that_come_later() {
    let sandbox = Sandbox::new();
    init(&sandbox, &[]).succeeds();
    sandbox.write("api/AGENTS.md", "Nested.\n");
    assert!(init(&sandbox, &[]).succeeds().out.contains("delete CLAUDE.md"));

    let sandbox = with_files(&[("CLAUDE.md", "Ours.\n"), ("opencode.json", "{}")]);
    let before = tree(&sandbox);
    init(&sandbox, &[ALL]).fails(0, "Codex gets no instructions");
    sandbox.write("AGENTS.md", "");
    assert_eq!(init(&sandbox, &[]).succeeds().err, "");
    init(&sandbox, &["--remove"]).succeeds();
    fs::remove_file(sandbox.path("AGENTS.md")).unwrap();
    assert_eq!(tree(&sandbox), before);
}

#[cfg(unix)]
#[test]
fn a_link_that_git_checked_out_as_text_is_followed_and_never_written() {
    let sandbox = with_files(&[("docs/rules.md", "Ours.\n"), ("shared/keep", "")]);
    let links = [("AGENTS.md", "docs/rules.md"), ("CLAUDE.md", "AGENTS.md"), (".claude", "shared")];
    links.iter().for_each(|(link, target)| std::os::unix::fs::symlink(target, sandbox.path(link)).unwrap());
    sandbox.commit("Share the rules");
    sandbox.git(&["config", "core.symlinks", "false"]);
    links.iter().for_each(|(link, _)| fs::remove_file(sandbox.path(link)).unwrap());
    sandbox.git(&["checkout", "."]);
    let before = tree(&sandbox);
    assert_eq!(init(&sandbox, &["--hooks"]).succeeds().err.matches("core.symlinks").count(), links.len());
    links.iter().for_each(|(link, target)| assert_eq!(sandbox.read(link), *target));
    assert_eq!(sandbox.read("docs/rules.md").matches("warlock:begin").count(), 1);
    assert!(sandbox.read("shared/settings.json").contains("warlock hook"));
    init(&sandbox, &["--remove"]).succeeds();
    assert_eq!(tree(&sandbox), before);
}

#[cfg(unix)]
#[test]
fn each_agents_hooks_answer_in_its_protocol() {
    let sandbox = Sandbox::with_sample();
    init(&sandbox, &[ALL, "--hooks"]).succeeds();
    sandbox.pact();
    sandbox.commit("Open the shop");
    sandbox.write("site/scratch.py", "def try_it(): pass\n");
    let (nested, message) = ("/hookSpecificOutput/additionalContext", Some("systemMessage"));
    for (file, start, stop, context, message) in [
        (".codex/hooks.json", "SessionStart/0/hooks/0", "Stop/0/hooks/0", nested, message),
        (".cursor/hooks.json", "sessionStart/0", "stop/0", "/additional_context", None),
        (".gemini/settings.json", "SessionStart/1/hooks/0", "AfterAgent/0/hooks/0", nested, message),
        (".github/hooks/warlock.json", "SessionStart/0", "Stop/0", "/additionalContext", message),
    ] {
        let fire = |handler: &str| {
            let command =
                json_at(&sandbox, file).pointer(&format!("/hooks/{handler}/command")).cloned().unwrap();
            crate::agents::run_hook(&sandbox, command.as_str().unwrap(), &json!({"cwd": ""}), true).succeeds()
        };
        let reply = fire(start).json();
        assert!(
            reply.pointer(context).and_then(Value::as_str).is_some_and(|it| it.contains("scratch.py")),
            "{reply}"
        );
        let stopped = fire(stop);
        match message {
            Some(member) => assert!(stopped.json()[member].as_str().unwrap().contains("is untracked")),
            None => assert!(stopped.out.is_empty() && stopped.err.contains("is untracked")),
        }
    }
    assert_eq!(
        json_at(&sandbox, ".gemini/settings.json")["hooks"]["AfterAgent"][0]["hooks"][0]["timeout"],
        60_000
    );
    sandbox
        .warlock_reading(&["hook", "shrink", "--agent", "codex"], "{}")
        .fails(1, "Codex has no shrink hook");
}

#[test]
fn an_agent_that_also_runs_claude_codes_hooks_gets_one_handoff() {
    let sandbox = Sandbox::with_sample();
    let from_cursor = |flags: &[&str]| {
        let event = "\u{FEFF}{\"cursor_version\": \"3.0\"}\r\n";
        sandbox.warlock_reading(&[&["hook", "handoff"], flags].concat(), event).succeeds()
    };
    init(&sandbox, &["--hooks"]).succeeds();
    assert!(from_cursor(&[]).json()["additional_context"].is_string());
    init(&sandbox, &["--hooks", "--agent", "cursor"]).succeeds();
    assert_eq!(from_cursor(&[]).out, "");
    assert!(from_cursor(&["--agent", "cursor"]).json()["additional_context"].is_string());
}
