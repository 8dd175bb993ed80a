//! Writes seeded logs in the shape of Claude Code's, of any size, and knows their true totals.

use std::fs;
use std::path::Path;

use serde_json::json;

/// Input, output, cache reads and cache writes.
pub type Totals = [u64; 4];

const MODELS: [&str; 3] = ["claude-sonnet-4-6", "claude-opus-4-6", "claude-haiku-4-5-20251001"];
const TOOLS: [&str; 4] = ["Read", "Bash", "Grep", "Edit"];

/// Each response is three rows whose output count grows, each tool result is in its row twice, as in real
/// logs, and every tenth conversation starts by replaying the one before it.
pub fn write(folder: &Path, bytes: usize) -> Totals {
    let code: Vec<&str> = include_str!("../support/sandbox.rs").lines().collect();
    let excerpt = |lines: usize| {
        json!(code.iter().cycle().take(lines).copied().collect::<Vec<_>>().join("\n")).to_string()
    };
    let texts = [1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144, 400].map(excerpt);
    let mut random = fastrand::Rng::with_seed(9);
    let (mut totals, mut written, mut log) = ([0; 4], 0, String::new());
    for session in 0.. {
        if written >= bytes {
            break;
        }
        if session % 10 != 9 {
            log.clear();
        }
        let (project, model, mut context) = (session % 7, MODELS[session % 3], 0);
        let mut time = jiff::Timestamp::from_second(1_780_000_000 + session as i64 * 9000).unwrap();
        for turn in 0..random.usize(5..200.min(bytes / 100_000)) {
            let idle = random.u8(..40) == 0;
            time += jiff::SignedDuration::from_secs(if idle { 900 } else { 20 });
            let (input, output, added) = (random.u64(1..9), random.u64(60..900), random.u64(200..1500));
            let (read, write) = if idle { (0, context + added) } else { (context, added) };
            context += added;
            totals = std::array::from_fn(|class| totals[class] + [input, output, read, write][class]);
            let (id, tool) = (format!("{session:08}{turn:016}"), TOOLS[random.usize(..4)]);
            let head = |row: usize| {
                format!(
                    r#"{{"parentUuid":"{id}-p","isSidechain":false,"userType":"external","cwd":"/home/me/project-{project}","sessionId":"session-{session}","version":"2.1.0","gitBranch":"main","uuid":"{id}-{row}","timestamp":"{time:.3}""#
                )
            };
            let blocks = [
                format!(
                    r#"{{"type":"thinking","thinking":{},"signature":"{}"}}"#,
                    texts[random.usize(..6)],
                    id.repeat(20)
                ),
                format!(r#"{{"type":"text","text":{}}}"#, texts[random.usize(..4)]),
                format!(
                    r#"{{"type":"tool_use","id":"toolu_{id}","name":"{tool}","input":{{"text":{}}}}}"#,
                    texts[random.usize(..6)]
                ),
            ];
            for (row, (block, output)) in blocks.iter().zip([1, 1, output]).enumerate() {
                log += &format!(
                    r#"{},"type":"assistant","requestId":"req_{id}","message":{{"model":"{model}","id":"msg_{id}","type":"message","role":"assistant","content":[{block}],"stop_reason":null,"usage":{{"input_tokens":{input},"cache_creation_input_tokens":{write},"cache_read_input_tokens":{read},"cache_creation":{{"ephemeral_5m_input_tokens":{write},"ephemeral_1h_input_tokens":0}},"output_tokens":{output},"service_tier":"standard"}}}}}}{}"#,
                    head(row),
                    '\n'
                );
            }
            let result = &texts[random.usize(..texts.len())];
            log += &format!(
                r#"{},"type":"user","message":{{"role":"user","content":[{{"tool_use_id":"toolu_{id}","type":"tool_result","content":{result}}}]}},"toolUseResult":{{"stdout":{result}}}}}{}"#,
                head(3),
                '\n'
            );
        }
        let project = folder.join(format!("projects/-home-me-project-{project}"));
        fs::create_dir_all(&project).unwrap();
        fs::write(project.join(format!("session-{session}.jsonl")), &log).unwrap();
        written += log.len();
    }
    totals
}
