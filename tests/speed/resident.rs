//! What a program that is already running takes to follow an edit: each MCP tool, and the workbench.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;
use std::time::{Duration, Instant};

use portable_pty::{CommandBuilder, PtySize, native_pty_system};
use serde_json::{Value, json};

use crate::scratch::Scratch;
use crate::{EDITED, GIT_STATUS, TASK, WARM_RUNS, median};

pub fn mcp(scratch: &Scratch) {
    let mut command = scratch.command(&[&scratch.program, "mcp"]);
    let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("the server starts");
    let mut requests = server.stdin.take().expect("it is piped");
    let mut replies = BufReader::new(server.stdout.take().expect("it is piped")).lines();
    let mut call = |method: &str, params: Value| {
        writeln!(requests, "{}", json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}))
            .expect("the server reads");
        replies.next().expect("the server answers").expect("with text")
    };
    let client = json!({"name": "bench", "version": "1"});
    call("initialize", json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}));
    let (mut seconds, mut floor) = (BTreeMap::<&str, Vec<f64>>::new(), Vec::new());
    for round in 0..WARM_RUNS {
        floor.push(scratch.run(GIT_STATUS).seconds);
        for tool in ["show", "refs", "route", "pack"] {
            let name = format!("edit_{tool}_{round}");
            fs::write(scratch.tree().join(EDITED), format!("def {name}(): pass\n"))
                .expect("the tree is writable");
            let (arguments, expected) = match tool {
                "show" => (json!({"target": EDITED}), name.as_str()),
                "refs" => (json!({"name": name}), EDITED),
                _ => (json!({"task": TASK}), "copy"),
            };
            let started = Instant::now();
            let reply = call("tools/call", json!({"name": tool, "arguments": arguments}));
            seconds.entry(tool).or_default().push(started.elapsed().as_secs_f64());
            assert!(reply.contains(expected), "{tool} gave an old answer: {reply}");
        }
    }
    drop(requests);
    let megabytes = wait4::Wait4::wait4(server).expect("the server ends").rusage.maxrss >> 20;
    let floor = median(floor);
    for (tool, seconds) in seconds {
        let ours = median(seconds);
        println!("MCP {tool:16} {:5.2} x git    {ours:7.3} s {megabytes:5} MB", ours / floor);
    }
}

/// The tree must be fresh.
pub fn workbench(scratch: &Scratch) {
    let size = PtySize { rows: 40, cols: 120, ..PtySize::default() };
    let terminal = native_pty_system().openpty(size).expect("there is a pseudo-terminal");
    let mut command = CommandBuilder::new(&scratch.program);
    command.env_clear();
    command.cwd(scratch.tree());
    scratch.environment().into_iter().for_each(|(name, value)| command.env(name, value));
    let mut workbench = terminal.slave.spawn_command(command).expect("the workbench starts");
    let mut output = terminal.master.try_clone_reader().expect("it can be read");
    let [rows, columns] = [size.rows, size.cols].map(|length| length.try_into().expect("it is not zero"));
    let mut screen = vt100::Parser::new(rows, columns, 0);
    let mut wait_for = |words: &str| {
        let mut bytes = [0; 1 << 14];
        while !screen.screen().contents().contains(words) {
            let length = output.read(&mut bytes).expect("the workbench runs");
            screen.process(&bytes[..length]);
        }
    };
    let file = scratch.tree().join(EDITED);
    let pacted = fs::read(&file).expect("it was written");
    let (mut ours, mut floor) = (Vec::new(), Vec::new());
    for _ in 0..WARM_RUNS {
        wait_for(" 0 stale");
        floor.push(scratch.run(GIT_STATUS).seconds);
        std::thread::sleep(Duration::from_millis(100));
        let started = Instant::now();
        fs::write(&file, "def unsaved(): pass\n").expect("the tree is writable");
        wait_for(" 2 stale");
        ours.push(started.elapsed().as_secs_f64());
        fs::write(&file, &pacted).expect("the tree is writable");
    }
    workbench.kill().expect("the workbench can be ended");
    let ours = median(ours);
    println!("{:20} {:5.2} x git    {ours:7.3} s", "save to yellow", ours / median(floor));
}
