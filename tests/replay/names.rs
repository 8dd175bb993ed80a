//! Compares the functions and types in warlock's outlines with another tool's, by name and line.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use regex::Regex;

use crate::checkout::Checkout;
use crate::shown::show_all;
use crate::tags::{Tag, Tagger, is_function_or_type};
use crate::{Pinned, percent};

struct Symbol {
    /// From its annotations to its end: an outline does not say which line has the name.
    lines: RangeInclusive<usize>,
    kind: String,
    name: String,
}

fn projects() -> [(Pinned, Tagger); 8] {
    use Tagger::{Ctags, Grammar};
    [
        (Pinned::new("laravel/framework", "bd71b45fbb", ".php"), Ctags("PHP")),
        (Pinned::new("square/okhttp", "1682d9bac8", ".kt"), Ctags("Kotlin")),
        (Pinned::new("Bash-it/bash-it", "0f04edce0c", ".bash"), Ctags("Sh")),
        (
            Pinned::new("Alamofire/Alamofire", "7595cbcf59", ".swift"),
            Grammar("tree-sitter-swift", tree_sitter_swift::LANGUAGE.into()),
        ),
        (
            Pinned::new("phoenixframework/phoenix", "167c46950c", ".ex"),
            Grammar("tree-sitter-elixir", tree_sitter_elixir::LANGUAGE.into()),
        ),
        (
            Pinned::new("typelevel/cats-effect", "28e774e8e3", ".scala"),
            Grammar("tree-sitter-scala", tree_sitter_scala::LANGUAGE.into()),
        ),
        (
            Pinned::new("cfug/dio", "6ad2f90aa3", ".dart"),
            Grammar("tree-sitter-dart", tree_sitter_dart::LANGUAGE.into()),
        ),
        (
            Pinned::new("nvim-telescope/telescope.nvim", "7d324792b7", ".lua"),
            Grammar("tree-sitter-lua", tree_sitter_lua::LANGUAGE.into()),
        ),
    ]
}

pub fn measure(open: impl Fn(Pinned) -> Checkout, lists: bool) {
    for (checkout, tagger) in projects().map(|(pinned, tagger)| (open(pinned), tagger)) {
        let paths = checkout.unpack();
        let tags = tagger.tags(&checkout, &paths);
        let mut outlines = outlines(&checkout, &paths);
        let missed: Vec<&Tag> = tags.iter().filter(|tag| take_match(&mut outlines, tag).is_none()).collect();
        let symbols = outlines.iter().flat_map(|(path, symbols)| symbols.iter().map(move |it| (path, it)));
        let others: Vec<_> = symbols.filter(|(_, symbol)| is_function_or_type(&symbol.kind)).collect();
        if lists {
            for Tag { path, line, name } in &missed {
                println!("  not found {name} at {}", checkout.quote(path, *line));
            }
            for (path, Symbol { lines, kind, name }) in &others {
                println!("  other {kind} {name} at {}", checkout.quote(path, *lines.start()));
            }
        }
        println!(
            "{:30} {} names: {:.2}% found, {} not; warlock has {} others",
            checkout.pinned.repository,
            tags.len(),
            percent(tags.len() - missed.len(), tags.len()),
            missed.len(),
            others.len(),
        );
    }
}

/// By path.
fn outlines(checkout: &Checkout, paths: &[String]) -> BTreeMap<String, Vec<Symbol>> {
    // A type's row ends with its fields, in braces.
    let row = Regex::new(r"(?m)^ *(\d+)(?:-(\d+))? (\w+) (.+?)(?: \{.*\})?$").unwrap();
    let symbol = |row: regex::Captures| {
        let line = |group| row.get(group)?.as_str().parse::<usize>().ok();
        let lines = line(1)?..=line(2).or(line(1))?;
        Some(Symbol { lines, kind: row[3].to_owned(), name: row[4].to_owned() })
    };
    // Unlike that of a file, the outline of a range has what is declared inside functions.
    let whole_range = |path: &String| Some(format!("{path}:1-{}", checkout.read(path)?.lines().count()));
    let ranges: Vec<String> = paths.iter().filter_map(whole_range).collect();
    let shown = show_all(checkout, &["--outline"], &ranges).into_iter();
    shown.map(|it| (it.path, row.captures_iter(&it.text).filter_map(symbol).collect())).collect()
}

/// Removes the symbol, so that it answers for one tag only.
fn take_match(outlines: &mut BTreeMap<String, Vec<Symbol>>, tag: &Tag) -> Option<Symbol> {
    let symbols = outlines.get_mut(&tag.path)?;
    let is_match = |it: &Symbol| it.lines.contains(&tag.line) && last_part(&it.name) == last_part(&tag.name);
    let at = symbols.iter().position(is_match)?;
    Some(symbols.remove(at))
}

/// Tools differ on how much of its owner a name carries, and on its quotes.
fn last_part(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name).trim_matches('`')
}
