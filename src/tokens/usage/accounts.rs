//! Adds logs up, counting each call once however often it was written.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use jiff::civil::Date;

use super::busts::Cache;
use super::log::{self, Log, LogEvent, Response};
use super::plan::Meters;
use super::query::day_of;
use super::report::{LogCounts, ToolTokens};
use super::{Bust, Tally, TallyRow, UsageQuery, UsageReport, UsageSource};
use crate::model::{Call, Prices, Spent, Usage};

/// The finest grouping; every table of the report is a sum of these.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Cell {
    day: Date,
    source: UsageSource,
    conversation: Arc<str>,
    model: Arc<str>,
    project: Arc<str>,
}

pub struct Accounts<'a> {
    query: &'a UsageQuery,
    prices: &'a Prices,
    /// The largest output that each call has been counted with.
    counted: HashMap<u64, u64>,
    /// Calls that have been counted only as an aside in their parent's log, where their context cannot be followed.
    asides: HashSet<u64>,
    /// Tool results, and the Codex conversations that have been read.
    seen: HashSet<u64>,
    cells: BTreeMap<Cell, Tally>,
    tools: HashMap<Arc<str>, ToolTokens>,
    busts: Vec<Bust>,
    meters: Meters,
    reading: LogCounts,
}

impl<'a> Accounts<'a> {
    pub fn new(query: &'a UsageQuery, prices: &'a Prices) -> Self {
        Self {
            query,
            prices,
            counted: HashMap::default(),
            asides: HashSet::default(),
            seen: HashSet::default(),
            cells: BTreeMap::new(),
            tools: HashMap::default(),
            busts: Vec::new(),
            meters: Meters::default(),
            reading: LogCounts::default(),
        }
    }

    pub fn add_log(&mut self, log: Log) {
        self.reading.absorb(&log.reading);
        let responses = || log.events.iter().filter_map(LogEvent::as_response);
        if responses().next().is_some_and(|first| !self.query.wants(first.source)) {
            return;
        }
        self.forget_coincidence(&log, responses());
        let mut cache = Cache::default();
        let mut in_context: HashMap<&Arc<str>, u64> = HashMap::default();
        let mut newly_counted = None;
        for event in &log.events {
            match event {
                LogEvent::Response(response) => {
                    newly_counted = self.add_response(response, &log.project).then_some(response);
                    if response.is_aside {
                        self.asides.extend(newly_counted.map(|aside| aside.key));
                        continue;
                    }
                    let bust = cache.next(response, self.prices);
                    if newly_counted.is_some() || self.asides.remove(&response.key) {
                        self.busts.extend(bust);
                        for (tool, tokens) in &in_context {
                            self.tool(tool).estimated_tokens_carried += tokens;
                        }
                    }
                }
                LogEvent::ToolResult { key, time, tool, tokens } => {
                    let is_new = self.seen.insert(*key);
                    if is_new && self.query.admits(day_of(*time), &log.project) {
                        self.tool(tool).results += 1;
                        self.tool(tool).estimated_tokens += tokens;
                    }
                    *in_context.entry(tool).or_default() += tokens;
                }
                LogEvent::Compaction => {
                    cache.compact();
                    in_context.clear();
                }
                LogEvent::Meter { window, percent } => {
                    if let Some(response) = newly_counted {
                        self.meters.add(window.clone(), response.time, &response.conversation, *percent);
                    }
                }
            }
        }
    }

    /// Codex gives a call no id, so it is known by its counts. Two conversations that were given the same
    /// prompt can open with the same ones; only in a replay does the next call match too.
    fn forget_coincidence<'r>(&mut self, log: &Log, mut responses: impl Iterator<Item = &'r Response>) {
        let Some(first) = responses.next().filter(|first| first.source == UsageSource::Codex) else { return };
        let is_new_conversation = self.seen.insert(log::key(("conversation", &log.conversation)));
        let goes_on_alike = responses.next().is_some_and(|second| self.counted.contains_key(&second.key));
        if is_new_conversation && !log.is_fork && !goes_on_alike {
            self.counted.remove(&first.key);
        }
    }

    /// Returns whether this is a new call that the query admits.
    fn add_response(&mut self, response: &Response, project: &Arc<str>) -> bool {
        let (usage, calls) = match self.counted.entry(response.key) {
            Entry::Vacant(slot) => {
                slot.insert(response.usage.output);
                (response.usage, 1)
            }
            Entry::Occupied(mut slot) => {
                self.reading.repeated_rows += 1;
                // An earlier copy may have been written before the response had ended.
                let output = response.usage.output.saturating_sub(*slot.get());
                *slot.get_mut() += output;
                (Usage { output, ..Usage::default() }, 0)
            }
        };
        let day = day_of(response.time);
        if usage.total() == 0 || !self.query.admits(day, project) {
            return false;
        }
        let cost = self.prices.of(&response.model).map(|price| price.cost(&usage));
        let cell = Cell {
            day,
            source: response.source,
            conversation: response.conversation.clone(),
            model: response.model.clone(),
            project: project.clone(),
        };
        let unpriced_calls = if cost.is_none() { calls } else { 0 };
        let estimated_thinking = response.thinking.min(usage.output);
        *self.cells.entry(cell).or_default() += Tally {
            spent: Spent { calls, usage, cost, unpriced_calls, estimated_calls: 0 },
            estimated_thinking,
        };
        calls == 1
    }

    pub fn add_call(&mut self, mut call: Call) {
        let is_repeat =
            call.batch_item.as_ref().is_some_and(|item| !self.seen.insert(log::key(("batch", item))));
        let day = day_of(call.time);
        if is_repeat || !self.query.admits(day, &call.project) {
            return;
        }
        // The user may have priced the model since.
        let share = if call.batch_item.is_some() { crate::model::Batch::PRICE } else { 1.0 };
        call.cost = call.cost.or_else(|| Some(self.prices.of(&call.model)?.cost(&call.usage) * share));
        let [conversation, model, project] =
            [&call.run, &call.model, &call.project].map(|name| log::shared(name));
        let tally = Tally { spent: call.spent(), estimated_thinking: 0 };
        *self
            .cells
            .entry(Cell { day, source: UsageSource::Warlock, conversation, model, project })
            .or_default() += tally;
    }

    fn tool(&mut self, name: &Arc<str>) -> &mut ToolTokens {
        self.tools
            .entry(name.clone())
            .or_insert_with(|| ToolTokens { name: name.to_string(), ..ToolTokens::default() })
    }

    pub fn finish(mut self) -> UsageReport {
        let project =
            |cell: &Cell| if cell.project.is_empty() { "unknown" } else { &cell.project }.to_owned();
        let mut conversations = largest_first(self.group(|cell| cell.conversation.to_string()));
        let shares = std::mem::take(&mut self.meters).shares();
        let first_cells: HashMap<&str, &Cell> =
            self.cells.keys().rev().map(|cell| (&*cell.conversation, cell)).collect();
        for row in &mut conversations {
            row.project = first_cells.get(row.name.as_str()).map(|cell| project(cell));
            row.began = first_cells.get(row.name.as_str()).map(|cell| cell.day);
            row.plan_shares = shares.get(row.name.as_str()).cloned().unwrap_or_default();
        }
        let mut totals = Tally::default();
        self.cells.values().for_each(|tally| totals += *tally);
        let mut tools: Vec<ToolTokens> = self.tools.values().cloned().collect();
        tools.sort_by(|a, b| b.estimated_tokens.cmp(&a.estimated_tokens).then_with(|| a.name.cmp(&b.name)));
        self.busts.sort_by(|a, b| by_cost((b.cost, b.tokens), (a.cost, a.tokens)));
        UsageReport {
            totals,
            days: self.group(|cell| cell.day.to_string()),
            conversations,
            models: largest_first(self.group(|cell| cell.model.to_string())),
            projects: largest_first(self.group(project)),
            sources: largest_first(self.group(|cell| cell.source.label().to_owned())),
            tools,
            cache_busts: self.busts,
            reading: self.reading,
            prices_as_of: self.prices.as_of.clone(),
            ..UsageReport::default()
        }
    }

    fn group(&self, name_of: impl Fn(&Cell) -> String) -> Vec<TallyRow> {
        let mut groups: BTreeMap<String, Tally> = BTreeMap::new();
        for (cell, tally) in &self.cells {
            *groups.entry(name_of(cell)).or_default() += *tally;
        }
        groups
            .into_iter()
            .map(|(name, tally)| TallyRow {
                name,
                tally,
                project: None,
                began: None,
                plan_shares: Vec::new(),
            })
            .collect()
    }
}

impl LogEvent {
    fn as_response(&self) -> Option<&Response> {
        match self {
            Self::Response(response) => Some(response),
            _ => None,
        }
    }
}

fn by_cost(a: (Option<f64>, u64), b: (Option<f64>, u64)) -> std::cmp::Ordering {
    a.0.unwrap_or(0.0).total_cmp(&b.0.unwrap_or(0.0)).then(a.1.cmp(&b.1))
}

fn largest_first(mut rows: Vec<TallyRow>) -> Vec<TallyRow> {
    let size = |row: &TallyRow| (row.tally.spent.cost, row.tally.spent.usage.total());
    rows.sort_by(|a, b| by_cost(size(b), size(a)));
    rows
}
