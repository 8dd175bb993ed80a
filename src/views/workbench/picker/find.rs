//! Answers a picker's query.

use std::cmp::Reverse;
use std::sync::Arc;

use rayon::prelude::*;

use super::fuzzy::Fuzzy;
use super::meanings::{self, Meant};
use super::query::{Candidate, Candidates, Picked, Query};
use crate::base::{Cancel, Error, Result};
use crate::map::index::Snapshot;
use crate::search::lookup::{self, GrepRequest};
use crate::source::outline::Symbol;
use crate::views::workbench::effect::Tools;
use crate::views::workbench::keymap::{Binding, Group, Keymap};
use crate::views::workbench::reach::{Reach, Reached};
use crate::views::workbench::target::Target;
use crate::views::workbench::theme::Tone;
use crate::views::workbench::widgets::Line;

const MOST_LISTED: usize = 300;

/// Every action that means something outside a dialog.
pub fn actions(keys: &Keymap) -> Candidates {
    let candidate = |binding: &Binding| {
        let key = binding.keys.first().map(ToString::to_string).unwrap_or_default();
        let pane =
            if let Group::Pane(pane) = binding.group { format!("{}: ", pane.title()) } else { String::new() };
        let row = Line::of(Tone::Code, format!("{:16}", binding.name))
            .and(Tone::Muted, &pane)
            .and(Tone::Text, binding.help);
        Candidate {
            row: row.right(Line::of(Tone::Title, key)),
            words: format!("{} {pane}{}", binding.name, binding.help),
            place: None,
            picked: Picked::Act(binding.action, binding.group),
        }
    };
    keys.bindings()
        .iter()
        .filter(|binding| binding.group != Group::Dialog)
        .map(candidate)
        .collect::<Vec<_>>()
        .into()
}

pub fn candidates(
    query: &Query,
    typed: &str,
    snapshot: &Arc<Snapshot>,
    tools: &Tools,
    cancel: &Cancel,
) -> Result<Candidates> {
    match query {
        Query::Actions => Ok(Candidates::default()),
        Query::Symbols => symbols(typed, snapshot, tools, cancel),
        Query::Grep => grep(typed, snapshot, tools),
        Query::Definitions(target) => {
            let mut meant = meanings::on_line(target, snapshot, tools)?;
            meant.retain(|meant| meant.place != *target);
            // A parameter or a local variable is in sight already, so it is offered only if nothing else is.
            if meant.iter().any(|meant| meant.symbol.is_some()) {
                meant.retain(|meant| meant.symbol.is_some());
            }
            Ok(meant.iter().map(meaning).collect::<Vec<_>>().into())
        }
        Query::UsedNames(target) => {
            let mut meant = meanings::on_line(target, snapshot, tools)?;
            // A line that declares something means that, and not the types that it mentions.
            if let Some(own) = meant.iter().position(|meant| meant.place == *target && meant.symbol.is_some())
            {
                meant = vec![meant.swap_remove(own)];
            }
            let to_uses = |meant: &Meant| {
                let uses = Query::Uses(meant.place.path.clone(), meant.symbol.as_ref()?.qualified());
                Some(Candidate { picked: Picked::Ask(uses), ..meaning(meant) })
            };
            Ok(meant.iter().filter_map(to_uses).collect::<Vec<_>>().into())
        }
        Query::Uses(path, symbol) => {
            let reach = Reach::of_symbol(&tools.live, snapshot, path, symbol, &tools.warnings())?;
            let row = |reached: &Reached| line_of_code(reached, if reached.is_certain { "→ " } else { "? " });
            Ok(Candidates { listed: reach.uses.iter().map(row).collect(), count: reach.use_count })
        }
    }
}

fn line_of_code(reached: &Reached, sign: &str) -> Candidate {
    Candidate {
        row: reached.row(Line::of(Tone::Muted, sign)),
        words: format!("{} {}", reached.target.path, reached.text),
        place: Some(reached.target.clone()),
        picked: Picked::Go(reached.target.clone()),
    }
}

fn meaning(meant: &Meant) -> Candidate {
    let sign = Line::of(Tone::Muted, if meant.is_certain { "→ " } else { "? " });
    let name = meant.symbol.as_ref().map_or_else(|| Line::of(Tone::Text, &meant.written), named);
    declaration(sign.join(name), meant.place.clone())
}

fn named(symbol: &Symbol) -> Line {
    let tone = if symbol.kind.is_type() { Tone::Type } else { Tone::Code };
    Line::of(tone, symbol.qualified()).and(Tone::Muted, format!("  {}", symbol.kind))
}

fn declaration(name: Line, place: Target) -> Candidate {
    let row = name.and(Tone::Text, "  ").and_path(&place.path);
    Candidate { words: row.text(), row, place: Some(place.clone()), picked: Picked::Go(place) }
}

/// The best match first, then the shorter name, and the product before its tests.
fn symbols(typed: &str, snapshot: &Arc<Snapshot>, tools: &Tools, cancel: &Cancel) -> Result<Candidates> {
    let mut table = tools.symbol_table();
    table.refresh(&tools.live, snapshot, &tools.warnings())?;
    let is_qualified = typed.contains(['.', ' ']);
    let matches = table.files.par_iter().map_init(
        || Fuzzy::new(typed),
        |fuzzy, (path, file)| {
            let rank = |symbol: &Symbol, fuzzy: &mut Fuzzy| {
                let score =
                    if is_qualified { fuzzy.score(&symbol.qualified()) } else { fuzzy.score(&symbol.name) }?;
                let length = if typed.is_empty() { 0 } else { symbol.name.len() };
                Some((Reverse(score), length, file.part, symbol.test, symbol.kind.is_value()))
            };
            let symbols = file.symbols.iter().filter(|symbol| !symbol.local && !cancel.is_cancelled());
            symbols.filter_map(|symbol| Some((rank(symbol, fuzzy)?, path, symbol))).collect::<Vec<_>>()
        },
    );
    let mut matches: Vec<_> = matches.flatten_iter().collect();
    if cancel.is_cancelled() {
        return Err(Error::cancelled());
    }
    matches.par_sort_by_key(|(rank, ..)| *rank);
    let listed = matches
        .iter()
        .take(MOST_LISTED)
        .map(|(_, path, symbol)| declaration(named(symbol), Target::at(path, symbol.line)))
        .collect();
    Ok(Candidates { listed, count: matches.len() })
}

/// Case counts once a capital is typed, other than in an escape such as `\W`.
fn grep(typed: &str, snapshot: &Arc<Snapshot>, tools: &Tools) -> Result<Candidates> {
    if typed.is_empty() {
        return Ok(Candidates::default());
    }
    let has_capital = typed.char_indices().any(|(at, c)| c.is_uppercase() && !typed[..at].ends_with('\\'));
    let request = GrepRequest {
        pattern: typed.to_owned(),
        ignores_case: !has_capital,
        limit: MOST_LISTED,
        ..GrepRequest::default()
    };
    let found = lookup::grep(&mut tools.live.router(), snapshot, &request, &tools.warnings())?;
    let lines = found.matches.into_iter().map(|found| Reached {
        target: Target::at(&found.path, found.line),
        text: found.text,
        is_certain: true,
        fault: None,
    });
    Ok(Candidates { listed: lines.map(|line| line_of_code(&line, "")).collect(), count: found.match_count })
}
