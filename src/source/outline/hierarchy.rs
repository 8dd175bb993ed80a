//! Symbols as a tree, in which a member that is declared apart from its type still stands under it.

use foldhash::HashMap;

use super::symbol::Symbol;

pub struct Row<'a> {
    pub symbol: &'a Symbol,
    pub depth: usize,
}

impl Row<'_> {
    /// With its parent, if that has no row above it.
    pub fn label(&self) -> String {
        if self.depth == 0 { self.symbol.qualified() } else { self.symbol.name.clone() }
    }
}

/// Within one line, only the parent's name tells a member from a neighbour.
fn holds(outer: &Symbol, inner: &Symbol) -> bool {
    let Some(parent) = &inner.parent else { return false };
    outer.end >= inner.end && (outer.end > outer.start || *parent == outer.name)
}

/// Depth first. `symbols` are in the order of the source, and the local ones are left out.
pub fn rows(symbols: &[Symbol]) -> Vec<Row<'_>> {
    let mut rows: Vec<Row> = Vec::new();
    let mut open: Vec<&Symbol> = Vec::new();
    for symbol in symbols.iter().filter(|symbol| !symbol.local) {
        while open.pop_if(|outer| !holds(outer, symbol)).is_some() {}
        rows.push(Row { symbol, depth: open.len() });
        open.push(symbol);
    }
    let is_owner = |row: &Row| row.depth == 0 && row.symbol.kind.is_type();
    let owners = rows.iter().enumerate().filter(|(_, row)| is_owner(row));
    let owners: HashMap<&str, usize> = owners.map(|(at, row)| (row.symbol.name.as_str(), at)).collect();

    // Each row goes with the top row of its own branch, or with that row's owner.
    let (mut top, mut is_moved) = (0, false);
    let mut keyed = Vec::with_capacity(rows.len());
    for (at, Row { symbol, depth }) in rows.into_iter().enumerate() {
        if depth == 0 {
            let owner = symbol.parent.as_deref().and_then(|parent| owners.get(parent));
            let owner = owner.filter(|_| !symbol.kind.is_type());
            (top, is_moved) = (owner.copied().unwrap_or(at), owner.is_some());
        }
        keyed.push(((top, is_moved), Row { symbol, depth: depth + usize::from(is_moved) }));
    }
    keyed.sort_by_key(|(key, _)| *key);
    keyed.into_iter().map(|(_, row)| row).collect()
}

#[cfg(test)]
mod tests {
    use crate::base::RepoPath;
    use crate::source::outline::Outline;

    #[test]
    fn a_go_method_stands_under_its_receiver() {
        let source = "package shop\nfunc (Till) Early() {}\ntype Till struct{ cash int }\nfunc New() {}\n\
                      func (t *Till) Open() {}\nfunc (s *Safe[T]) Lock() {}\n";
        let outline = Outline::of(&RepoPath::from_stored("till.go"), source);
        let rows: Vec<String> =
            outline.rows().iter().map(|row| " ".repeat(row.depth) + &row.label()).collect();
        assert_eq!(rows, ["Till", " cash", " Early", " Open", "New", "Safe.Lock"]);
    }
}
