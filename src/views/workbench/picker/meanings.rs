//! The declarations that the names on a line stand for, or may.

use std::sync::Arc;

use crate::base::{RepoPath, Result, words};
use crate::map::index::Snapshot;
use crate::search::lookup;
use crate::source::outline::{self, Kind, Language, Symbol, TokenClass};
use crate::views::workbench::effect::Tools;
use crate::views::workbench::symbol_table::SymbolTable;
use crate::views::workbench::target::Target;

pub struct Meant {
    /// As the line spells it.
    pub written: String,
    pub place: Target,
    /// `None` for a parameter or a local variable.
    pub symbol: Option<Symbol>,
    /// The code says so. Otherwise the declaration only has the same name.
    pub is_certain: bool,
}

/// The certain ones first, each kind in the order of the names on the line.
pub fn on_line(
    Target { path, line }: &Target,
    snapshot: &Arc<Snapshot>,
    tools: &Tools,
) -> Result<Vec<Meant>> {
    let content = tools.index().repo().read(path)?;
    let (text, line) = (content.any_text().unwrap_or_default(), line.unwrap_or(1));
    let Some(language) = Language::of(path, text) else { return Ok(Vec::new()) };
    let names = names_on(language, text, line);
    let resolved =
        lookup::definitions(&mut tools.live.router(), snapshot, (path, line), &names, &tools.warnings())?;
    let mut table = tools.symbol_table();
    table.refresh(&tools.live, snapshot, &tools.warnings())?;

    let mut all = Vec::new();
    for (name, resolved) in names.into_iter().zip(resolved) {
        let meant = |path: &RepoPath, line, symbol: Option<&Symbol>, is_certain| Meant {
            written: name.to_owned(),
            place: Target::at(path, line),
            symbol: symbol.cloned(),
            is_certain,
        };
        if let Some(own) = table.declared_at(path, line).find(|symbol| symbol.name == name) {
            all.push(meant(path, line, Some(own), true));
        } else if let Some((home, declared)) = resolved {
            // An import may have renamed it, but in its own file another name on that line is its function's.
            let symbols = || table.declared_at(&home, declared);
            let symbol =
                symbols().find(|symbol| symbol.name == name).or(symbols().next().filter(|_| home != *path));
            all.push(meant(&home, declared, symbol, true));
        } else {
            let namesakes = namesakes(&table, name, path, language);
            all.extend(
                namesakes.into_iter().map(|(home, symbol)| meant(home, symbol.line, Some(symbol), false)),
            );
        }
    }
    all.sort_by_key(|meant| !meant.is_certain);
    Ok(all)
}

/// Each once, less keywords and the words of comments. A constant has the class of a string, so those count.
fn names_on<'a>(language: &'static Language, text: &'a str, line: usize) -> Vec<&'a str> {
    let classes = outline::highlight(language, text);
    let mut names = Vec::new();
    for name in words::identifiers(text.lines().nth(line - 1).unwrap_or_default()) {
        let is_code = match classes[name.as_ptr().addr() - text.as_ptr().addr()] {
            TokenClass::Comment | TokenClass::Keyword => false,
            TokenClass::Literal => !name.contains(char::is_lowercase),
            TokenClass::Plain | TokenClass::Type | TokenClass::Function => true,
        };
        if is_code && !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

/// Those in the file itself first, then the product's.
fn namesakes<'a>(
    table: &'a SymbolTable,
    name: &str,
    from: &RepoPath,
    language: &Language,
) -> Vec<(&'a RepoPath, &'a Symbol)> {
    let mut found = Vec::new();
    for (path, file) in &table.files {
        let is_visible = |symbol: &&Symbol| {
            symbol.name == name
                && !matches!(symbol.kind, Kind::Heading | Kind::Test)
                && (path == from
                    || !symbol.local && Language::of_path(path).is_some_and(|it| language.can_refer_to(it)))
        };
        found.extend(
            file.symbols.iter().filter(is_visible).map(|symbol| ((path != from, file.part), path, symbol)),
        );
    }
    found.sort_by_key(|(rank, ..)| *rank);
    found.into_iter().map(|(_, path, symbol)| (path, symbol)).collect()
}
