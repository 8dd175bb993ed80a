//! What an attempt spent: the agent's tokens, and those of any call that warlock made for it.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::time::SystemTime;

use serde_json::Value;

use crate::base::config::Config;
use crate::base::{Cancel, Error, Result, Warnings};
use crate::model::{Spent, Usage, anthropic_usage};
use crate::tokens::usage::{UsageQuery, UsageReport, UsageSource, codex_usage};

/// The agents' logs come first, because they include subagents and name the model. They are found by the
/// attempt's folder, which nothing else has worked in. Without any, the counts that the command printed serve.
pub fn spent(
    stdout: &Path,
    tree: &Path,
    began: SystemTime,
    config: &Config,
    warnings: &Warnings,
) -> Result<Option<Spent>> {
    let query =
        UsageQuery { project: Some(tree.to_owned()), written_after: Some(began), ..UsageQuery::default() };
    let UsageReport { totals, sources, .. } = UsageReport::gather(&query, config, &Cancel::new(), warnings)?;
    let mut totals = totals.spent;
    if sources.iter().any(|source| source.name != UsageSource::Warlock.label()) {
        return Ok(Some(totals));
    }
    let Some(printed) = printed(stdout).map_err(|cause| Error::io("read", stdout, &cause))? else {
        return Ok(None);
    };
    totals += printed;
    Ok(Some(totals))
}

fn printed(stdout: &Path) -> std::io::Result<Option<Spent>> {
    let mut total: Option<Spent> = None;
    for line in BufReader::new(File::open(stdout)?).split(b'\n') {
        let row = match serde_json::from_slice(&line?) {
            Ok(Value::Array(mut messages)) => messages.pop().unwrap_or_default(),
            parsed => parsed.unwrap_or_default(),
        };
        let usage = match row["type"].as_str() {
            Some("result") | None => of_all_models(&row).or_else(|| anthropic_usage(&row["usage"])),
            Some("turn.completed") => codex_usage(&row["usage"]),
            Some(_) => None,
        };
        if let Some(usage) = usage {
            let cost = row["total_cost_usd"].as_f64();
            *total.get_or_insert_default() += Spent::on_one_call(usage, cost);
        }
    }
    Ok(total)
}

/// Claude Code's `usage` leaves out its subagents, which would flatter any arm that delegates.
fn of_all_models(result: &Value) -> Option<Usage> {
    let mut total = Usage::default();
    for counts in result["modelUsage"].as_object()?.values() {
        let [input, output, cache_read, cache_write] =
            ["inputTokens", "outputTokens", "cacheReadInputTokens", "cacheCreationInputTokens"]
                .map(|class| counts[class].as_u64().unwrap_or(0));
        total += Usage { input, output, cache_read, cache_write, cache_write_1h: 0 };
    }
    (total.total() > 0).then_some(total)
}
