//! New stub bodies and notes such as TODO.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::wording::{code, quote, some_of};
use crate::base::patterns::spaced_pattern;
use crate::recover::Claim;
use crate::recover::draft::{DossierDraft, Urgency};
use crate::recover::observe::{Comparison, FileVersion, Scene};
use crate::source::names::Fate;
use crate::source::outline::Symbol;
use crate::source::outline::part::Part;

static NOTE: LazyLock<Regex> = LazyLock::new(|| spaced_pattern(r"\b (?: TODO | FIXME | XXX | WIP ) \b .*"));
static STUB: LazyLock<Regex> = LazyLock::new(|| {
    spaced_pattern(
        r#"^[^"']* (?: \b (?:todo|unimplemented)! | \b raise\ NotImplemented | \b throw\ new\ NotImplemented
            | \b (?:throw|panic|raise) \b .* (?i: not\ (?:yet\ )?implemented | unimplemented | ["']todo ) )"#,
    )
});
static ABSTRACT: LazyLock<Regex> =
    LazyLock::new(|| spaced_pattern(r"abstract | overload | \b (?:Protocol|ABC) \b"));

pub fn check(scene: &Scene, draft: &mut DossierDraft) {
    let (mut places, mut claims) = (Vec::new(), Vec::new());
    for file in scene.own_sources() {
        let (path, now) = (file.path(), file.now());
        let mut by_symbol: BTreeMap<usize, Vec<(usize, String)>> = BTreeMap::new();
        for (line, sign) in signs(scene, &file.overall) {
            by_symbol
                .entry(now.outline.enclosing(line).map_or(line, |symbol| symbol.start))
                .or_default()
                .push((line, sign));
        }
        for signs in by_symbol.into_values() {
            let Some(&(line, _)) = signs.first() else { continue };
            let place = match now.outline.enclosing(line) {
                Some(symbol) => format!("{} ({path}:{line})", code(symbol.qualified())),
                None => format!("{path}:{line}"),
            };
            let claim = Claim::inference(
                format!("{place} looks unfinished: it has {}.", some_of(signs.iter().map(|(_, sign)| sign))),
                "The work added a placeholder, or a note of something still to do.",
                "A note may be meant to stay, and a stub may be meant for a subclass to fill.",
            );
            let excerpts: Vec<_> = signs.iter().map(|(line, _)| now.around(*line)).collect();
            let is_out_of_sight =
                |symbol: &&Symbol| excerpts[0].line.is_some_and(|first| symbol.line < first);
            let named = now.outline.enclosing(line).filter(is_out_of_sight);
            let declaration = named.map(|symbol| now.excerpt(symbol.line, symbol.line));
            claims.push(draft.claim(claim.at(path, line), declaration.into_iter().chain(excerpts)));
            places.push(place);
        }
    }
    draft.recommend(Urgency::Unfinished, format!("Finish {}.", some_of(places)), claims);
}

fn trimmed(note: &str) -> &str {
    note.trim_end_matches(['*', '/', ' '])
}

/// Each with its line.
fn signs(scene: &Scene, edit: &Comparison) -> Vec<(usize, String)> {
    let is_abstract = |symbol: &Symbol| {
        let owner =
            edit.new.symbols().iter().find(|owner| Some(owner.name.as_str()) == symbol.parent.as_deref());
        let header = [symbol].into_iter().chain(owner).flat_map(|symbol| symbol.start..=symbol.line);
        header.into_iter().any(|line| ABSTRACT.is_match(edit.new.code.line(line)))
    };
    let is_overridden = |symbol: &Symbol| {
        let overrides = |other: &FileVersion, (heir, base): &(String, String)| {
            symbol.parent.as_ref() == Some(base)
                && other.symbols().iter().any(|it| it.name == symbol.name && it.parent.as_ref() == Some(heir))
        };
        scene
            .uses
            .sources(&symbol.name)
            .any(|other| other.outline.bases.iter().any(|pair| overrides(&other, pair)))
    };
    let is_excused =
        |symbol: &Symbol| is_abstract(symbol) || is_overridden(symbol) || scene.has_moved(symbol);
    let mut signs = Vec::new();
    for (line, text, without_comments) in edit.added_lines() {
        if STUB.is_match(without_comments) && !edit.new.outline.enclosing(line).is_some_and(is_excused) {
            signs.push((line, "a stub body".to_owned()));
        }
        let in_comment = NOTE.find(text).filter(|_| !NOTE.is_match(without_comments));
        // A note that was only moved or indented is not new.
        let has_moved = |note: &str| {
            note.len() > "FIXME".len()
                && scene.work.iter().any(|file| file.overall.old.text.as_str().contains(note))
        };
        if in_comment.is_some_and(|note| !has_moved(trimmed(note.as_str()))) {
            let shown = NOTE.find(edit.new.masked().line(line)).map(|note| trimmed(note.as_str()));
            signs.extend(shown.map(|note| (line, format!("the note {}", quote(note)))));
        }
    }
    for symbol in
        edit.symbols_that(Fate::Added).filter(|symbol| symbol.kind.is_callable() && !is_excused(symbol))
    {
        let lines = (symbol.start..=symbol.end).map(|line| edit.new.code.line(line));
        // The `pass` of an inner block is no empty function.
        let has_inner_block = lines.clone().filter(|line| line.trim_end().ends_with(':')).count() > 1;
        let text: String = lines.flat_map(str::split_whitespace).collect();
        // Type stubs, and the fixtures of tests, are empty by design.
        let is_fixture =
            (symbol.test || Part::of(&edit.new.path) == Part::Test) && !symbol.name.starts_with("test");
        let may_be_empty = is_fixture || edit.new.path.name().ends_with(".pyi") || !symbol.is_telling();
        if [":pass", ":...", "){}"].iter().any(|ending| text.ends_with(ending))
            && !may_be_empty
            && !has_inner_block
        {
            signs.push((symbol.end, "an empty body".to_owned()));
        }
    }
    signs
}
