//! Finds declarations by the words that open them, and their extent by brackets and indentation. It
//! serves the languages that have no grammar, and the parts of a file where a grammar gave up.

use super::nesting::Nesting;
use super::openers::{self, Openers};
use super::statements::{self, Statement};
use super::syntax::Syntax;
use super::{lexer, opening, powershell};
use crate::base::words;
use crate::source::outline::Kind;
use crate::source::outline::raw::{RawDeclaration, RawOutline};
use crate::source::outline::span::{Span, offset_in, slice};

const HIDING: [&str; 6] = ["private", "fileprivate", "hidden", "local", "defp", "defn-"];

#[derive(Clone, Copy)]
pub enum KeywordStyle {
    /// Only what is beyond doubt, since the parser has found the rest.
    BesideGrammar(&'static Openers),
    Common,
    PowerShell,
}

impl KeywordStyle {
    fn declaration_in<'a>(self, statement: &Statement<'a>, parent: Option<Kind>) -> Option<(Kind, &'a str)> {
        match self {
            Self::BesideGrammar(openers) => opening::strictly(statement.code, statement.indent, openers),
            Self::Common => opening::loosely(statement.code, statement.indent, &openers::UNPARSED),
            Self::PowerShell => powershell::declaration_in(statement.code, parent),
        }
    }

    fn import_in(self, code: &str) -> Option<&str> {
        match self {
            Self::BesideGrammar(_) => None,
            Self::Common => opening::import_in(code),
            Self::PowerShell => powershell::import_in(code),
        }
    }
}

/// Adds the comments, strings, declarations and imports in `span` of `text` to `found`.
pub fn read(text: &str, span: Span, syntax: Syntax, dialect: KeywordStyle, found: &mut RawOutline) {
    let (source, offset) = (slice(text, &span), span.start);
    let mut lexed = RawOutline::default();
    lexer::scan(source, 0..source.len(), syntax, &mut lexed);
    let code = lexed.statements(source);
    let statements = statements::split(source, &code, &lexed);
    let shift = |span: &Span| offset + span.start..offset + span.end;
    found.comments.extend(lexed.comments.iter().map(shift));
    found.strings.extend(lexed.strings.iter().map(shift));

    let mut nesting = Nesting::default();
    // For each declaration whose brackets are open: its last statement, and its depth.
    let mut blocks: Vec<(usize, usize)> = Vec::new();
    // For each declaration that has a closing bracket: its index, and where that bracket ends.
    let mut closings: Vec<(usize, usize)> = Vec::new();
    for (index, statement) in statements.iter().enumerate() {
        while blocks.pop_if(|(last, _)| *last < index).is_some() {}
        let depth = blocks.last().map_or(statement.indent, |(_, outer)| statement.indent.max(outer + 1));
        let declared = |parent: Option<&RawDeclaration>| {
            dialect.declaration_in(statement, parent.map(|it| it.symbol.kind))
        };
        let goes_on = goes_on(statement.code, nesting.opened_at(depth, found)) && declared(None).is_none();
        nesting.reach(depth, offset + statement.span.end, goes_on, found);
        found.imports.extend(dialect.import_in(statement.code).map(str::to_owned));

        let parent = nesting.parent(found);
        let Some((kind, name)) = declared(parent) else { continue };
        let name_at = offset + offset_in(&code, name);
        let declaration = RawDeclaration::new(name, kind, name_at, shift(&statement.span));
        let header = &statement.code[..offset_in(statement.code, name)];
        let Some(declaration) = placed(declaration, header, statement.indent, parent) else { continue };
        if let Some(last) = statement.block_end {
            blocks.push((last, depth));
            let closing = Some(&statements[last]).filter(|last| closes(statement, last, kind));
            closings.extend(closing.map(|last| (found.declarations.len(), offset + last.span.end)));
        }
        nesting.open(depth, declaration, found);
    }
    nesting.finish(found);
    for (index, end) in closings {
        let declaration = &mut found.declarations[index];
        declaration.symbol.guessed_end = declaration.span.end != end;
    }
}

/// With its kind and visibility where it stands. `None` for a local value.
fn placed(
    mut declaration: RawDeclaration,
    header: &str,
    indent: usize,
    parent: Option<&RawDeclaration>,
) -> Option<RawDeclaration> {
    let parent = parent.map(|parent| &parent.symbol);
    let is_member = parent.is_some_and(|parent| parent.kind.is_type());
    let symbol = &mut declaration.symbol;
    symbol.local = parent.is_some_and(|parent| parent.local || !is_member && parent.kind != Kind::Module);
    let is_stray = parent.is_none() && indent > 0 && !header.contains("static ");
    if symbol.kind.is_value() && (symbol.local || is_stray) {
        return None;
    }
    symbol.kind = parent.map_or(symbol.kind, |parent| symbol.kind.inside(parent.kind));
    let is_hiding = |word: &str| HIDING.iter().any(|hiding| hiding.eq_ignore_ascii_case(word));
    symbol.public =
        !(header.split([' ', '(']).any(is_hiding) || symbol.local || symbol.name.starts_with('_'));
    symbol.test = symbol.kind == Kind::Test || parent.is_some_and(|parent| parent.test);
    symbol.local &= symbol.kind != Kind::Test;
    symbol.guessed_end = true;
    Some(declaration)
}

/// Whether a line still belongs to the declaration above it, though it is indented no further.
fn goes_on(code: &str, above: Option<&RawDeclaration>) -> bool {
    let word = words::identifiers(code).next().filter(|word| code.starts_with(word)).unwrap_or_default();
    let is_end = word.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("end")) && !code.contains('=');
    // In Haskell and Elm, each equation below a signature begins with the function's name.
    let is_equation = above
        .is_some_and(|above| above.symbol.kind == Kind::Function && above.symbol.name == word)
        && code.contains(" =");
    // A line without code holds the start of a long string.
    code.is_empty()
        || code.starts_with(['{', '}', ')', ']'])
        || is_end
        || word.eq_ignore_ascii_case("begin")
        || is_equation
}

/// Whether `last` ends in the mark that closes the declaration which `first` opens.
fn closes(first: &Statement, last: &Statement, kind: Kind) -> bool {
    let is_form = first.code.starts_with('(');
    is_form
        || last.code.trim_end_matches([';', ',']).ends_with('}')
        || kind.is_value() && last.code.ends_with(';')
}

/// Cuts `source` before each declaration that stands at the margin, and before its attributes.
pub fn top_level_pieces(source: &str, syntax: Syntax, openers: &Openers) -> Vec<Span> {
    let mut lexed = RawOutline::default();
    lexer::scan(source, 0..source.len(), syntax, &mut lexed);
    let code = lexed.statements(source);
    let (mut cuts, mut attributes_at) = (vec![0], None);
    for line in
        code.lines().filter(|line| line.starts_with(|c: char| !c.is_whitespace() && !")]".contains(c)))
    {
        let at = offset_in(&code, line);
        if line.starts_with(['@', '[']) || line.starts_with("#[") {
            attributes_at.get_or_insert(at);
            continue;
        }
        let start = attributes_at.take().unwrap_or(at);
        let is_extension = line.starts_with("impl") || line.starts_with("extension ");
        if is_extension || opening::strictly(line, 0, openers).is_some() {
            cuts.push(start);
        }
    }
    cuts.push(source.len());
    cuts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}
