//! Picks the symbols that a name stands for, and writes outlines.

use std::fmt::Write;

use crate::base::{Error, RepoPath, Result, near, text, words};
use crate::source::outline::{Kind, Outline, Symbol};

/// `Cache::get`, `Cache#get` and `Cache.get()` are all `Cache.get`. JavaScript's `Cache.#get` keeps its mark.
pub fn dotted(name: &str) -> String {
    let mut after_name = false;
    let separate = |c: char| {
        if std::mem::replace(&mut after_name, words::is_identifier_char(c)) && c == '#' { '.' } else { c }
    };
    name.trim().trim_end_matches("()").replace("::", ".").chars().map(separate).collect()
}

/// Letters and digits only, so that a heading is also found by its link, `getting-started`.
fn slug(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// One symbol, or several where they are overloads or alternatives of one another.
pub fn named<'a>(path: &RepoPath, outline: &'a Outline, wanted: &str) -> Result<Vec<&'a Symbol>> {
    let (dotted, loose) = (dotted(wanted), slug(wanted));
    let tests: [&dyn Fn(&Symbol) -> bool; 5] = [
        &|symbol| symbol.qualified() == dotted || symbol.parent.is_none() && symbol.name == wanted,
        &|symbol| symbol.name == dotted || symbol.name == wanted,
        &|symbol| symbol.parent.is_some() && dotted.ends_with(&format!(".{}", symbol.qualified())),
        &|symbol| [&symbol.name, &symbol.qualified()].iter().any(|name| name.replace('#', "") == dotted),
        &|symbol| {
            symbol.kind == Kind::Heading
                && !loose.is_empty()
                && [&symbol.name, &symbol.qualified()].iter().any(|name| slug(name) == loose)
        },
    ];
    let fitting = |test: &&dyn Fn(&Symbol) -> bool| {
        outline.symbols.iter().filter(|symbol| test(symbol)).collect::<Vec<_>>()
    };
    let Some(mut found) = tests.iter().map(fitting).find(|found| !found.is_empty()) else {
        let own_name = dotted.rsplit('.').next().unwrap_or(wanted);
        let matches =
            near::closest(own_name, outline.symbols.iter().map(|symbol| (symbol.qualified(), &*symbol.name)));
        let advice = near::advice(&matches, "its outline lists what it has");
        return Err(Error::input(format!("{path} has nothing named `{}`; {advice}", text::clip(wanted, 80))));
    };
    // A method is meant before the field that it reads, and the product before its tests.
    let obscurity = |symbol: &Symbol| (symbol.test, symbol.local, symbol.kind == Kind::Field);
    let plainest = found.iter().map(|symbol| obscurity(symbol)).min();
    found.retain(|symbol| Some(obscurity(symbol)) == plainest);
    if found.windows(2).all(|pair| pair[0].parent == pair[1].parent) {
        return Ok(found);
    }
    const LISTED: usize = 8;
    let choice = |symbol: &&Symbol| format!("{} ({})", symbol.qualified(), lines(symbol.start, symbol.end));
    let choices: Vec<String> = found.iter().take(LISTED).map(choice).collect();
    let more =
        if found.len() > LISTED { format!(" and {} more", found.len() - LISTED) } else { String::new() };
    Err(Error::input(format!("`{wanted}` is ambiguous in {path}; name one of {}{more}", choices.join(", "))))
}

/// `7` or `7-12`.
pub fn lines(start: usize, end: usize) -> String {
    if start == end { start.to_string() } else { format!("{start}-{end}") }
}

/// One symbol a line, indented under the one that holds it. Fields and variants share their type's line.
/// It comes with the line of the file at which each of its own lines starts.
pub fn render<'a>(symbols: impl Iterator<Item = &'a Symbol>) -> (String, Vec<usize>) {
    const DEEPEST: usize = 8;
    let (mut outline, mut starts) = (String::new(), Vec::new());
    let mut open: Vec<&Symbol> = Vec::new();
    let mut members_of: Option<&Symbol> = None;
    for symbol in symbols {
        while open
            .pop_if(|outer| outer.end < symbol.end || outer.end == symbol.end && symbol.parent.is_none())
            .is_some()
        {}
        let holder = open.last().copied().filter(|outer| Some(&outer.name) == symbol.parent.as_ref());
        if matches!(symbol.kind, Kind::Field | Kind::Variant) && holder.is_some() && holder == members_of {
            let mark = if outline.ends_with('}') { outline.pop().map_or("", |_| ", ") } else { " {" };
            _ = write!(outline, "{mark}{}}}", symbol.name);
            continue;
        }
        let name = if holder.is_some() { symbol.name.clone() } else { symbol.qualified() };
        let indent = "  ".repeat(open.len().min(DEEPEST));
        _ = write!(outline, "\n{indent}{} {} {name}", lines(symbol.start, symbol.end), symbol.kind);
        starts.push(symbol.start);
        members_of = symbol.kind.is_type().then_some(symbol);
        open.extend((symbol.end > symbol.start || symbol.kind.is_type()).then_some(symbol));
    }
    (outline.strip_prefix('\n').map_or_else(String::new, |outline| format!("{outline}\n")), starts)
}
