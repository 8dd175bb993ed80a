//! `warlock mcp`, spoken to line by line.

mod live;
mod trees;

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::support::{Sandbox, made_up_token};

const BASKET: &str = "shop/cart/basket.py";

struct Client {
    child: Child,
    replies: BufReader<ChildStdout>,
    calls: u64,
}

impl Client {
    /// Started outside the repository, as some agents do.
    fn start(sandbox: &Sandbox) -> Self {
        let mut command = sandbox.command(Sandbox::BINARY, &["mcp", "repo"]);
        command.current_dir(sandbox.outside());
        Self::of(command)
    }

    fn of(mut command: Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut client = Self { replies: BufReader::new(child.stdout.take().unwrap()), child, calls: 0 };
        let reply = client.request("initialize", hello());
        assert_eq!(reply["result"]["serverInfo"]["name"], "warlock");
        client.send(&json!({"jsonrpc": "2.0", "method": "notifications/initialized"}).to_string());
        client
    }

    fn send(&mut self, line: &str) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{line}").unwrap();
    }

    /// Every line on stdout must be a message of the protocol.
    fn request(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        self.send(
            &json!({"jsonrpc": "2.0", "id": self.calls, "method": method, "params": params}).to_string(),
        );
        let mut replies =
            (&mut self.replies).lines().map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
        replies.find(|reply| reply["jsonrpc"] != "2.0" || reply["id"] == self.calls).unwrap()
    }

    #[track_caller]
    fn outcome(&mut self, tool: &str, arguments: Value, is_error: bool) -> String {
        let reply = self.request("tools/call", json!({"name": tool, "arguments": arguments}));
        assert_eq!(reply["result"]["isError"], is_error, "{tool} {arguments}: {reply}");
        reply["result"]["content"][0]["text"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    fn call(&mut self, tool: &str, arguments: Value) -> String {
        self.outcome(tool, arguments, false)
    }

    #[track_caller]
    fn refusal(&mut self, tool: &str, arguments: Value) -> String {
        self.outcome(tool, arguments, true)
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        let status = self.child.wait().unwrap();
        assert!(status.success() || std::thread::panicking(), "{status}");
    }
}

fn hello() -> Value {
    json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}})
}

#[track_caller]
fn holds(reply: &str, words: &str) {
    assert!(reply.contains(words), "no {words:?} in:\n{reply}");
}

#[test]
fn the_schemas_are_small_and_plain_and_the_main_ones_always_loaded() {
    let listed = Client::start(&Sandbox::with_sample()).request("tools/list", json!({}));
    let tools = listed["result"]["tools"].as_array().unwrap();
    let names: Vec<&Value> = tools.iter().map(|tool| &tool["name"]).collect();
    assert_eq!(names, ["route", "show", "refs", "impact", "pack", "recover", "expand"]);
    assert!(tools.iter().all(|tool| tool["annotations"]["readOnlyHint"] == true));
    let loaded = tools.iter().filter(|tool| tool["_meta"]["anthropic/alwaysLoad"] == true);
    assert_eq!(loaded.map(|tool| &tool["name"]).collect::<Vec<_>>(), ["route", "show", "refs", "pack"]);
    let listed = listed.to_string();
    assert!(listed.len() < 4000, "{}", listed.len());
    assert!(!listed.contains("format") && !listed.contains("null"));
}

#[test]
fn route_follows_the_files_and_carries_their_notes() {
    let sandbox = Sandbox::with_sample();
    sandbox.warlock(&["note", "add", "--file", BASKET, "Grams, never ounces."]).succeeds();
    let mut client = Client::start(&sandbox);
    let reply = client.call("route", json!({"task": "the basket weight is wrong", "top": "1", "path": null}));
    assert!(reply.starts_with(BASKET) && reply.contains("basket_weight"), "{reply}");
    holds(&reply, "Grams, never ounces.");
    holds(&client.call("route", json!({"task": "parcel"})), "no file holds");
    sandbox.write("shop/parcel.go", "package shop\n\nfunc WeighParcel() {}\n");
    holds(&client.call("route", json!({"task": "parcel"})), "shop/parcel.go");
    holds(&client.call("route", json!({"task": "parcel", "path": "site"})), "no file holds");
}

#[test]
fn show_refs_and_pack_give_what_was_asked_for() {
    let sandbox = Sandbox::with_sample();
    let mut client = Client::start(&sandbox);
    let target = "shop/mail/queue.rs#flush_letters";
    let shown = client.call("show", json!({"target": target}));
    assert!(shown.contains("sent_today") && !shown.contains("pub struct"), "{shown}");
    let hash = shown.lines().next().unwrap().rsplit(' ').next().unwrap();
    assert!(client.call("show", json!({"target": target, "known": hash})).starts_with("unchanged"));
    assert!(!client.call("show", json!({"target": BASKET, "outline": true})).contains("gross_grams"));
    holds(&client.refusal("show", json!({"target": "shop/mail/queue.rs#flush_leters"})), "flush_letters");
    holds(&client.call("refs", json!({"name": "Outbox", "path": "shop/mail/queue.rs"})), "struct Outbox");
    holds(&client.call("refs", json!({"name": "struct Out\\w+", "regex": true})), "in Outbox: pub struct");
    holds(&client.call("impact", json!({"target": "Outbox"})), " Outbox: ");
    let packed = client.call("pack", json!({"task": "basket weight", "budget": 300}));
    assert!(packed.contains("gross_grams") && packed.chars().count() <= 1200, "{packed}");
}

#[test]
fn several_targets_share_one_reply_and_each_says_where_it_was_cut() {
    let sandbox = Sandbox::with_sample();
    let long: Vec<String> = (0..5).map(|number| format!("long{number}.py")).collect();
    long.iter().for_each(|path| sandbox.write(path, "value = compute(1)\n".repeat(2000)));
    let mut client = Client::start(&sandbox);
    let reply = client.call("show", json!({"targets": long}));
    assert!(reply.len() <= 60_000 && reply.matches("[cut; the rest is long").count() == 5, "{}", reply.len());
    let pair = ["gone.py", BASKET];
    for arguments in [json!({"target": pair}), json!({"targets": json!(pair).to_string()})] {
        let reply = client.call("show", arguments);
        assert!(reply.starts_with("[not shown: gone.py: ") && reply.contains("gross_grams"), "{reply}");
    }
    client.refusal("show", json!({"targets": ["gone.py", "lost.py"]}));
    holds(&client.call("show", json!({"target": BASKET, "focus": "gross"})), "lines with `gross`");
    holds(&client.call("pack", json!({"task": "basket weight", "callers": true})), "## Callers and tests");
}

#[test]
fn recover_gives_the_summary_and_then_one_file() {
    let sandbox = Sandbox::with_sample();
    sandbox.commit("Open the shop");
    sandbox.replace(BASKET, "+ 12", "+ 15  # TODO: weigh the box");
    sandbox.write("run.log", "=== 1 failed in 0.1s ===\n");
    let mut client = Client::start(&sandbox);
    let summary = client.call("recover", json!({"test_log": "run.log"}));
    ["Finish `basket_weight`", "~basket_weight", "run.log records a failing run"]
        .iter()
        .for_each(|words| holds(&summary, words));
    let detail = client.call("recover", json!({"file": BASKET}));
    ["INFERENCE: `basket_weight`", "\n-    return gross_grams + 12\n"]
        .iter()
        .for_each(|words| holds(&detail, words));
    holds(&client.refusal("recover", json!({"file": "site/home.tsx"})), "no part of the work");
}

#[cfg(unix)]
#[test]
fn expand_gives_back_what_run_left_out() {
    let sandbox = Sandbox::with_sample();
    let lines: String = (1..=9000).map(|number| format!("test case_{number} ... ok\n")).collect();
    let body = "k3Jd9Qm2Zx8Lp4Vn7Bt1Rc6Hy5Wf0Gs2Ua9E\n".repeat(3);
    let lines = format!("{lines}-----BEGIN PRIVATE KEY-----\n{body}-----END PRIVATE KEY-----\nafterwards\n");
    sandbox.write("../output.txt", lines.replace("case_4321 ", &format!("case_4321 {} ", made_up_token())));
    let shrunk = sandbox.warlock(&["run", "--", "cat", "../output.txt"]).succeeds();
    let said = shrunk.out + &shrunk.err;
    let handle =
        said.split("warlock expand ").nth(1).unwrap().split(|c: char| !c.is_alphanumeric()).next().unwrap();
    let mut client = Client::start(&sandbox);
    assert_eq!(client.call("expand", json!({"handle": handle, "lines": 77})), "test case_77 ... ok");
    holds(&client.call("expand", json!({"handle": handle, "grep": "case_4321"})), "case_4321 [REDACTED]");
    let end = client.call("expand", json!({"handle": handle, "lines": "9004-"}));
    holds(&end, "[REDACTED]\n-----END PRIVATE KEY-----\nafterwards\n[credentials are masked");
    assert!(client.call("expand", json!({"handle": handle})).len() < 25_000);
    client.refusal("expand", json!({"handle": "../../output.txt"}));
}

#[cfg(unix)]
#[test]
fn nothing_comes_from_outside_or_from_an_ignored_or_secret_file() {
    let sandbox = Sandbox::with_sample();
    let hidden = "def canary_name():\n    return 'plum_orchard'\n";
    let mut paths = vec!["../outside/a.py", "ignored/a.py", "excluded/a.py", ".env", ".git/a.py"];
    paths.iter().for_each(|path| sandbox.write(path, hidden));
    sandbox.write(".gitignore", "ignored/\n");
    sandbox.write(".warlockignore", "excluded/\n");
    std::os::unix::fs::symlink("../outside/a.py", sandbox.path("link.py")).unwrap();
    std::os::unix::fs::symlink("../outside", sandbox.path("folder")).unwrap();
    let absolute = sandbox.outside().join("outside/a.py");
    paths.extend(["link.py", "folder/a.py", "shop/../../outside/a.py", absolute.to_str().unwrap()]);

    let mut client = Client::start(&sandbox);
    let mut calls = vec![("refs", json!({"name": "canary_name"})), ("recover", json!({}))];
    calls.extend(["route", "pack"].map(|tool| (tool, json!({"task": "canary_name"}))));
    for path in paths {
        let directory = path.trim_end_matches("/a.py");
        client.refusal("show", json!({"target": path}));
        client.refusal("recover", json!({"test_log": path}));
        client.refusal("pack", json!({"task": "canary_name", "path": directory}));
        client.refusal("refs", json!({"name": "canary_name", "path": path}));
        calls.push(("recover", json!({"file": path})));
    }
    for (tool, arguments) in calls {
        let reply = client.request("tools/call", json!({"name": tool, "arguments": arguments})).to_string();
        assert!(
            !reply.contains("plum_orchard") && !reply.contains("def canary"),
            "{tool} {arguments}: {reply}"
        );
    }
}

#[test]
fn a_reply_is_capped_whatever_the_script() {
    let sandbox = Sandbox::with_sample();
    sandbox.write("notes.md", format!("{}\n", "血条".repeat(40)).repeat(2000));
    sandbox.write("long.py", "value = compute(1)\n".repeat(9000));
    let mut client = Client::start(&sandbox);
    let shown = client.call("show", json!({"target": "notes.md"}));
    let held = shown.matches("血条\n").count();
    assert!(shown.starts_with(&format!("notes.md:1-{held} file (cut)")), "{}", shown.lines().next().unwrap());
    holds(&shown, &format!("the rest is notes.md:{}-2000", held + 1));
    let cut = client.call("show", json!({"target": "long.py"}));
    assert!(cut.len() < 25_000 && cut.lines().last().unwrap().starts_with('['), "{}", cut.len());
}

#[test]
fn a_bad_call_is_explained_and_the_server_goes_on() {
    let sandbox = Sandbox::with_sample();
    let mut client = Client::start(&sandbox);
    for (tool, arguments, words) in [
        ("route", json!({}), "`task` must be given"),
        ("route", json!({"query": "basket"}), "this tool takes task, top, path and root"),
        ("show", json!({}), "`target` or `targets` must be given"),
        ("show", json!({"targets": vec![BASKET; 21]}), "at most 20 strings"),
        ("route", json!({"task": ["basket"]}), "`task` must be a string"),
        ("pack", json!({"task": "basket", "budget": -1}), "from 200 to 14000"),
        ("show", json!({"target": BASKET, "outline": "maybe"}), "true or false"),
        ("route", json!({"task": "basket", "path": "nowhere"}), "nowhere does not exist"),
        ("refs", json!({"name": "Outbox", "path": "nowhere"}), "nowhere"),
        ("expand", json!({"handle": "0", "context": 2}), "give `grep` too"),
    ] {
        holds(&client.refusal(tool, arguments), words);
    }
    assert_eq!(client.request("tools/call", json!({"name": "pact"}))["error"]["code"], -32602);
    client.send("this is not JSON");
    holds(&client.call("show", json!({"target": BASKET})), "MAX_ITEMS");
}

#[test]
fn it_ends_quietly_with_its_input_and_answers_what_was_asked_before() {
    let sandbox = Sandbox::with_sample();
    assert_eq!(sandbox.warlock(&["mcp"]).succeeds().out, "");
    sandbox.warlock(&["mcp", "nowhere"]).fails(2, "nowhere");
    let messages = [
        json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello()}),
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
        json!({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": "show", "arguments": {"target": BASKET}}}),
    ];
    let input: String = messages.iter().map(|message| format!("{message}\r\n")).collect();
    holds(&sandbox.warlock_reading(&["mcp"], input).succeeds().out, "MAX_ITEMS");
}

#[test]
fn a_pack_that_would_not_fit_a_reply_is_made_smaller() {
    let sandbox = Sandbox::new();
    let body = format!("    print('{}')\n", "血条".repeat(30)).repeat(60);
    (0..14).for_each(|n| sandbox.write(format!("bar{n}.py"), format!("def health_bar_{n}():\n{body}")));
    let packed = Client::start(&sandbox).call("pack", json!({"task": "health bar", "budget": 14_000}));
    assert!(packed.len() <= 60_000 && packed.ends_with("to fit one reply]"), "{}", packed.len());
    holds(&packed, &format!("{} included", packed.matches("\n## bar").count()));
}

#[test]
fn path_is_a_file_or_a_directory_and_replies_start_at_the_root() {
    let sandbox = Sandbox::with_sample();
    let mut client = Client::start(&sandbox);
    for (path, has_neighbour) in [("shop/mail", true), ("shop/mail/queue.rs", false)] {
        let task = json!({"task": "outbox stamp basket", "path": path});
        for reply in ["route", "pack"].map(|tool| client.call(tool, task.clone())) {
            let names = ["shop/mail/queue.rs", "shop/mail/stamp.ts", "basket.py"];
            assert_eq!(names.map(|name| reply.contains(name)), [true, has_neighbour, false], "{reply}");
        }
    }
    holds(&client.call("refs", json!({"name": "Outbx"})), "near matches: Outbox");
}
