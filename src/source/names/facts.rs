//! One file's facts, kept as the bytes that are stored. A question decodes only the rows that it needs.

use std::ops::{Range, RangeInclusive};

use serde::Deserialize;

use super::model::{
    Binding, BindingKind, DEFAULT_EXPORT, Expr, ExprId, ImportPath, Scope, ScopeId, ScopeKind, Site,
};
use crate::base::RepoPath;
use crate::base::binary::encode;
use crate::source::outline::{Dialect, Kind, Outline, Symbol};

const OFFSET_BYTES: usize = size_of::<u32>();

/// The rows of the outer table. The three of names have one row each for a name, in its order.
#[derive(Clone, Copy)]
enum Section {
    Dialect,
    Names,
    Bindings,
    Sites,
    Scopes,
    Exprs,
    Imports,
    Symbols,
    Comments,
    SyntaxError,
}

#[derive(Default)]
pub struct Facts {
    bytes: Vec<u8>,
    dialect: Option<Dialect>,
}

/// All that is said under one name.
#[derive(Default)]
pub(super) struct NameEntry<'a> {
    pub bindings: Vec<Binding>,
    pub sites: Vec<Site<'a>>,
}

impl Facts {
    pub(super) fn new(
        dialect: Option<Dialect>,
        mut entries: Vec<(&str, NameEntry)>,
        scopes: &[Scope],
        exprs: Vec<u8>,
        imports: &[ImportPath],
        outline: &Outline,
        has_syntax_error: bool,
    ) -> Self {
        entries.sort_unstable_by_key(|(name, _)| *name);
        let sections = [
            encode(&dialect),
            table(entries.iter().map(|(name, _)| name.as_bytes())),
            table(entries.iter().map(|(_, entry)| encode(&entry.bindings))),
            table(entries.iter().map(|(_, entry)| encode(&entry.sites))),
            table(scopes.iter().map(encode)),
            exprs,
            encode(&imports),
            encode(&outline.symbols),
            encode(&outline.plain_comments()),
            encode(&has_syntax_error),
        ];
        Self { bytes: table(sections.iter()), dialect }
    }

    pub fn from_bytes(bytes: Vec<u8>) -> Self {
        Self { dialect: decode(row(&bytes, Section::Dialect as usize)), bytes }
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// `None` if names are matched by their spelling.
    pub fn dialect(&self) -> Option<Dialect> {
        self.dialect
    }

    pub fn has_syntax_error(&self) -> bool {
        decode(self.section(Section::SyntaxError))
    }

    pub fn symbols(&self) -> Vec<Symbol> {
        decode(self.section(Section::Symbols))
    }

    /// With assigned members, and without the titles of tests, which declare nothing.
    pub fn symbols_named(&self, name: &str) -> Vec<Symbol> {
        let is_near = memchr::memmem::find(self.section(Section::Symbols), name.as_bytes()).is_some();
        let mut symbols = if is_near { self.symbols() } else { Vec::new() };
        symbols.retain(|symbol| symbol.name == name && symbol.kind != Kind::Test);
        symbols.extend(self.assigned_members(name));
        symbols
    }

    /// It answers for the symbols and comments of the text that the facts were read from.
    pub fn outline(&self, path: &RepoPath, text: &str) -> Outline {
        let comments: Option<Vec<Range<usize>>> = decode(self.section(Section::Comments));
        comments
            .map_or_else(|| Outline::of(path, text), |comments| Outline::recalled(self.symbols(), comments))
    }

    /// Whether anything here has the name.
    pub fn declares(&self, name: &str) -> bool {
        !self.bindings(name).is_empty()
    }

    /// Whether a statement of its own exports the name, or something as a whole.
    pub fn exports(&self, name: &str) -> bool {
        [name, DEFAULT_EXPORT]
            .iter()
            .flat_map(|name| self.bindings(name))
            .any(|it| it.kind == BindingKind::Export)
    }

    /// Each name that an import binds, with its line.
    pub fn imported_names(&self) -> impl Iterator<Item = (&str, usize)> {
        self.names().filter(|name| *name != "_").flat_map(|name| {
            let imports = self.bindings(name).into_iter().filter(|it| it.kind == BindingKind::Import);
            imports.map(move |import| (name, import.line as usize))
        })
    }

    /// The lines of the import that holds `line`, if one does.
    pub fn import_at(&self, line: usize) -> Option<RangeInclusive<usize>> {
        self.import_paths().iter().map(ImportPath::lines).find(|lines| lines.contains(&line))
    }

    pub(super) fn import_paths(&self) -> Vec<ImportPath> {
        decode(self.section(Section::Imports))
    }

    /// How many imports bring in all the members of something.
    pub fn wildcard_count(&self) -> usize {
        self.scope_ids().map(|id| self.scope(id).wildcards.len()).sum()
    }

    pub(super) fn bindings(&self, name: &str) -> Vec<Binding> {
        self.under(Section::Bindings, name)
    }

    /// Those on the symbol's line, less a parameter that is named like its function.
    pub(super) fn bindings_of(&self, symbol: &Symbol) -> Vec<Binding> {
        let is_own_parameter = |binding: &Binding| {
            let scope = self.scope(binding.scope);
            binding.kind == BindingKind::Variable
                && scope.kind == ScopeKind::Function
                && scope.name == symbol.name
        };
        let mut bindings = self.bindings(&symbol.name);
        bindings.retain(|it| {
            it.line as usize == symbol.line && (symbol.kind.is_value() || !is_own_parameter(it))
        });
        bindings
    }

    pub(super) fn sites(&self, name: &str) -> Vec<Site<'_>> {
        self.under(Section::Sites, name)
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        let names = self.section(Section::Names);
        (0..row_count(names)).filter_map(move |at| str::from_utf8(row(names, at)).ok())
    }

    /// The file's own copy of a name, which lives as long as the facts do.
    pub(super) fn spelling(&self, name: &str) -> Option<&str> {
        str::from_utf8(row(self.section(Section::Names), self.position(name)?)).ok()
    }

    pub(super) fn scope(&self, id: ScopeId) -> Scope<'_> {
        decode(row(self.section(Section::Scopes), id.0 as usize))
    }

    pub(super) fn scope_ids(&self) -> impl Iterator<Item = ScopeId> + use<> {
        (0..row_count(self.section(Section::Scopes)) as u32).map(ScopeId)
    }

    /// A scope and those around it, innermost first.
    pub(super) fn scopes_from(&self, id: ScopeId) -> impl Iterator<Item = (ScopeId, Scope<'_>)> {
        std::iter::successors(Some((id, self.scope(id))), |(id, scope)| {
            (scope.parent.0 < id.0).then(|| (scope.parent, self.scope(scope.parent)))
        })
    }

    pub(super) fn expr(&self, id: ExprId) -> Expr<'_> {
        decode(self.section(Section::Exprs).get(id.0 as usize..).unwrap_or_default())
    }

    fn section(&self, section: Section) -> &[u8] {
        row(&self.bytes, section as usize)
    }

    fn under<'a, T: Deserialize<'a>>(&'a self, section: Section, name: &str) -> Vec<T> {
        self.position(name).map(|at| decode(row(self.section(section), at))).unwrap_or_default()
    }

    fn position(&self, name: &str) -> Option<usize> {
        let names = self.section(Section::Names);
        let (mut low, mut high) = (0, row_count(names));
        while low < high {
            let middle = low.midpoint(high);
            match row(names, middle).cmp(name.as_bytes()) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return Some(middle),
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }
}

pub(super) fn decode<'a, T: Deserialize<'a> + Default>(bytes: &'a [u8]) -> T {
    postcard::from_bytes(bytes).unwrap_or_default()
}

/// Where each row starts and the last one ends, and then the rows.
fn table(rows: impl ExactSizeIterator<Item = impl AsRef<[u8]>>) -> Vec<u8> {
    let start = (rows.len() + 1) * OFFSET_BYTES;
    let (mut offsets, mut data) = ((start as u32).to_le_bytes().to_vec(), Vec::new());
    for row in rows {
        data.extend_from_slice(row.as_ref());
        offsets.extend(((start + data.len()) as u32).to_le_bytes());
    }
    offsets.append(&mut data);
    offsets
}

fn offset(table: &[u8], at: usize) -> usize {
    let bytes = table.get(at * OFFSET_BYTES..).and_then(<[u8]>::first_chunk);
    bytes.map_or(0, |bytes| u32::from_le_bytes(*bytes) as usize)
}

fn row_count(table: &[u8]) -> usize {
    (offset(table, 0).min(table.len()) / OFFSET_BYTES).saturating_sub(1)
}

fn row(table: &[u8], at: usize) -> &[u8] {
    table.get(offset(table, at)..offset(table, at + 1)).unwrap_or_default()
}
