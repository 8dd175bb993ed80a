//! How close a pact comes to calls x latency / jobs, against a model that only waits.

use std::net::TcpListener;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use axum::routing::post;
use serde_json::{Value, json};

use crate::scratch::Scratch;

const LATENCY: Duration = Duration::from_millis(250);
static CALLS: AtomicUsize = AtomicUsize::new(0);

pub fn measure(scratch: &Scratch, jobs: usize) {
    let listener = TcpListener::bind("127.0.0.1:0").expect("a loopback port is free");
    let url = format!("http://{}/v1", listener.local_addr().expect("it is bound"));
    std::thread::spawn(move || serve(listener).expect("the stand-in serves"));

    let model = ["--provider", "openai", "--model", "stand-in", "--base-url", &url];
    let cost = scratch.warlock(&[&["pact", "--yes", "--jobs", &jobs.to_string()], &model[..]].concat());
    let calls = CALLS.load(Relaxed);
    let ideal = LATENCY.as_secs_f64() * calls as f64 / jobs as f64;
    println!(
        "{calls} calls of {LATENCY:?} on {jobs} jobs: {:.2} s, {:.3} x the ideal",
        cost.seconds,
        cost.seconds / ideal
    );
}

fn serve(listener: TcpListener) -> std::io::Result<()> {
    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let routes = axum::Router::new().route("/v1/chat/completions", post(answer));
        axum::serve(tokio::net::TcpListener::from_std(listener)?, routes).await
    })
}

/// Each line names its own path, which passes the checks whatever the file holds.
async fn answer(body: String) -> String {
    CALLS.fetch_add(1, Relaxed);
    tokio::time::sleep(LATENCY).await;
    let request: Value = serde_json::from_str(&body).unwrap_or_default();
    let heading = request["messages"][1]["content"].as_str().and_then(|text| text.lines().next());
    let path = heading.and_then(|heading| heading.split_once(": ")).map_or("", |(_, path)| path);
    let line = format!("Stands in for {}.", path.replace(['/', '_', '.'], " ").to_lowercase());
    let asked =
        request["response_format"]["json_schema"]["schema"]["properties"]["directories"]["properties"]
            .as_object();
    let children: serde_json::Map<_, _> =
        asked.into_iter().flatten().map(|(name, _)| (name.clone(), json!(line))).collect();
    let content = json!({"line": line, "keep": false, "purpose": line, "directories": children}).to_string();
    json!({"choices": [{"message": {"role": "assistant", "content": content}, "finish_reason": "stop"}]})
        .to_string()
}
