//! Answers a picker's query.

use std::cmp::Reverse;
use std::sync::Arc;

use rayon::prelude::*;

use super::fuzzy::Fuzzy;
use super::query::{Candidate, Candidates, Picked, Query};
use crate::base::{Cancel, Error, RepoPath, Result, words};
use crate::map::index::Snapshot;
use crate::source::outline::{Kind, Language, Outline, Symbol};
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
            let found = declarations_named_on(target, snapshot, tools)?;
            let is_elsewhere =
                |(path, symbol): &&(RepoPath, Symbol)| Target::at(path, symbol.line) != *target;
            Ok(found
                .iter()
                .filter(is_elsewhere)
                .map(|(path, symbol)| declaration(path, symbol))
                .collect::<Vec<_>>()
                .into())
        }
        Query::UsedNames(target) => {
            let mut found = declarations_named_on(target, snapshot, tools)?;
            // A line that declares something means that, and not the types that it mentions.
            if let Some(own) =
                found.iter().position(|(path, symbol)| Target::at(path, symbol.line) == *target)
            {
                found = vec![found.swap_remove(own)];
            }
            let to_uses = |(path, symbol): &(RepoPath, Symbol)| Candidate {
                picked: Picked::Ask(Query::Uses(path.clone(), symbol.qualified())),
                ..declaration(path, symbol)
            };
            Ok(found.iter().map(to_uses).collect::<Vec<_>>().into())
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

fn declaration(path: &RepoPath, symbol: &Symbol) -> Candidate {
    let (name, target) = (symbol.qualified(), Target::at(path, symbol.line));
    let tone = if symbol.kind.is_type() { Tone::Type } else { Tone::Code };
    let row = Line::of(tone, &name).and(Tone::Muted, format!("  {}  ", symbol.kind)).and_path(path);
    Candidate {
        row: row.and(Tone::Muted, format!(":{}", symbol.line)),
        words: format!("{name} {path}"),
        place: Some(target.clone()),
        picked: Picked::Go(target),
    }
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
    let listed =
        matches.iter().take(MOST_LISTED).map(|(_, path, symbol)| declaration(path, symbol)).collect();
    Ok(Candidates { listed, count: matches.len() })
}

fn grep(_typed: &str, _snapshot: &Arc<Snapshot>, _tools: &Tools) -> Result<Candidates> {
    Ok(Candidates::default())
}

/// In the order of the names on the line. For each name, those in its own file come first.
fn declarations_named_on(
    target: &Target,
    snapshot: &Arc<Snapshot>,
    tools: &Tools,
) -> Result<Vec<(RepoPath, Symbol)>> {
    let (path, number) = (&target.path, target.line.unwrap_or(1));
    let content = tools.index().repo().read(path)?;
    let text = content.any_text().unwrap_or_default();
    let outline = Outline::of(path, text);
    let code = outline.blanked(text);
    let mut names: Vec<&str> = Vec::new();
    for name in words::identifiers(code.lines().nth(number - 1).unwrap_or_default()) {
        if !names.contains(&name) {
            names.push(name);
        }
    }

    let mut table = tools.symbol_table();
    table.refresh(&tools.live, snapshot, &tools.warnings())?;
    let is_in_reach = |other: &RepoPath| {
        let languages = outline.language.zip(Language::of_path(other));
        other == path || languages.is_some_and(|(own, other)| own.can_refer_to(other))
    };
    let mut found = Vec::new();
    for (other, file) in &table.files {
        let is_visible = |symbol: &&Symbol| {
            !matches!(symbol.kind, Kind::Heading | Kind::Test) && (!symbol.local || other == path)
        };
        for symbol in file.symbols.iter().filter(is_visible) {
            if let Some(position) =
                names.iter().position(|name| *name == symbol.name).filter(|_| is_in_reach(other))
            {
                found.push(((position, other != path, file.part), other.clone(), symbol.clone()));
            }
        }
    }
    found.sort_by_key(|(rank, ..)| *rank);
    Ok(found.into_iter().map(|(_, path, symbol)| (path, symbol)).collect())
}
