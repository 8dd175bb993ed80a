//! Finds declarations by the words that open them, and their extent by indentation. It serves the
//! languages that have no grammar, and the parts of a file where a grammar gave up.

use super::lexer;
use super::nesting::Nesting;
use super::syntax::Syntax;
use crate::base::words::is_identifier_char;
use crate::source::outline::Kind;
use crate::source::outline::raw::{Declaration, RawOutline};
use crate::source::outline::span::{Span, offset_in, slice};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// Only what is beyond doubt, since the parser has found the rest.
    BesideGrammar,
    Alone,
}

const MODIFIERS: &str = "pub export default declare public private protected internal fileprivate open final \
    abstract sealed static async unsafe extern inline override suspend data case implicit lazy partial readonly \
    local mutating virtual annotation companion operator infix ref mut rec global create or replace temporary \
    unique materialized if not exists shared friend pure elemental recursive";

fn is_modifier(word: &str) -> bool {
    MODIFIERS.split(' ').any(|modifier| modifier.eq_ignore_ascii_case(word))
}

fn kind_after(word: &str, dialect: Dialect) -> Option<Kind> {
    Some(match word {
        "fn" | "def" | "func" | "function" | "function*" => Kind::Function,
        "class" | "record" => Kind::Class,
        "struct" | "union" => Kind::Struct,
        "enum" => Kind::Enum,
        "interface" => Kind::Interface,
        "trait" => Kind::Trait,
        "type" => Kind::Type,
        "mod" | "module" => Kind::Module,
        "macro_rules!" => Kind::Macro,
        "const" => Kind::Constant,
        "let" | "var" => Kind::Variable,
        _ if dialect == Dialect::BesideGrammar => return None,
        _ => match word.to_ascii_lowercase().as_str() {
            "fun" | "function" | "function!" | "sub" | "proc" | "procedure" | "subroutine" | "defp"
            | "defn" | "defn-" | "defun" | "define" | "rpc" | "cdef" | "cpdef" | "task" | "trigger"
            | "modifier" => Kind::Function,
            "class" | "object" | "actor" | "contract" | "library" | "@interface" | "@implementation"
            | "entity" | "mixin" | "extension" => Kind::Class,
            "message" | "model" | "input" | "table" | "view" | "defstruct" | "defrecord" | "resource" => {
                Kind::Struct
            }
            "protocol" | "@protocol" | "service" | "defprotocol" => Kind::Interface,
            "type" | "typealias" | "newtype" | "scalar" => Kind::Type,
            "module" | "defmodule" => Kind::Module,
            "macro" | "defmacro" => Kind::Macro,
            "val" | "defvar" | "defcustom" | "variable" | "output" | "option" | "index" | "signal" => {
                Kind::Variable
            }
            _ => return None,
        },
    })
}

pub fn opens_rust_item(word: &str) -> bool {
    ["fn", "struct", "enum", "trait", "type", "mod", "const", "static", "impl", "use", "macro_rules"]
        .contains(&word)
}

/// Adds the comments, strings, declarations and imports in `span` of `text` to `found`.
pub fn read(text: &str, span: Span, syntax: Syntax, dialect: Dialect, found: &mut RawOutline) {
    let (source, offset) = (slice(text, &span), span.start);
    let mut lexed = RawOutline::default();
    lexer::scan(source, 0..source.len(), syntax, &mut lexed);
    let code = lexed.statements(source);
    let shift = |span: &Span| offset + span.start..offset + span.end;
    found.comments.extend(lexed.comments.iter().map(shift));
    found.strings.extend(lexed.strings.iter().map(shift));

    let mut nesting = Nesting::default();
    for line in code.lines() {
        let statement = line.trim();
        if statement.is_empty() {
            continue;
        }
        let start = offset + offset_in(&code, statement);
        let (indent, extent) = (offset_in(line, statement), start..start + statement.len());
        let closes = statement.starts_with(['{', '}', ')', ']'])
            || statement.get(..3).is_some_and(|word| word.eq_ignore_ascii_case("end"));
        nesting.reach(indent, extent.end, closes, found);
        found.imports.extend(import_in(statement).map(str::to_owned));
        let Some((kind, name)) = declaration_in(statement, indent, dialect) else { continue };
        let parent = nesting.parent(found).map(|parent| (parent.symbol.kind, parent.symbol.local));
        let local = parent.is_some_and(|(kind, local)| local || !kind.is_type() && kind != Kind::Module);
        let is_stray = parent.is_none() && indent > 0 && !statement.contains("static ");
        if kind.is_value() && (local || is_stray) {
            continue;
        }
        let kind = match (kind, parent) {
            (Kind::Function, Some((owner, _))) if owner.is_type() => Kind::Method,
            (Kind::Variable, Some((owner, _))) if owner.is_type() => Kind::Field,
            _ => kind,
        };
        let mut declaration = Declaration::new(name, kind, offset + offset_in(&code, name), extent);
        let header = &statement[..offset_in(statement, name)];
        let is_hidden = ["private", "local ", "defp ", "defn- "].iter().any(|word| header.contains(word));
        declaration.symbol.public = !(is_hidden || local || name.starts_with('_'));
        declaration.symbol.local = local;
        nesting.open(indent, declaration, found);
    }
    nesting.finish(found);
}

/// Cuts `span` before each declaration that stands at the margin, and before its attributes.
pub fn top_level_pieces(text: &str, span: Span, syntax: Syntax) -> Vec<Span> {
    let source = slice(text, &span);
    let mut lexed = RawOutline::default();
    lexer::scan(source, 0..source.len(), syntax, &mut lexed);
    let code = lexed.statements(source);
    let (mut cuts, mut attributes_at) = (vec![span.start], None);
    for line in
        code.lines().filter(|line| line.starts_with(|c: char| !c.is_whitespace() && !")]".contains(c)))
    {
        let at = span.start + offset_in(&code, line);
        if line.starts_with(['@', '[']) || line.starts_with("#[") {
            attributes_at.get_or_insert(at);
            continue;
        }
        let start = attributes_at.take().unwrap_or(at);
        if line.starts_with("impl") || declaration_in(line, 0, Dialect::BesideGrammar).is_some() {
            cuts.push(start);
        }
    }
    cuts.push(span.end);
    cuts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

fn declaration_in(statement: &str, indent: usize, dialect: Dialect) -> Option<(Kind, &str)> {
    let mut rest = if dialect == Dialect::Alone { statement.trim_start_matches('(') } else { statement };
    let mut kind = None;
    loop {
        let length = rest.find(|c: char| !is_identifier_char(c) && !"@!*-".contains(c)).unwrap_or(rest.len());
        let (word, after) = rest.split_at(length);
        let more_follows = after.starts_with([' ', '\t']) && after.trim_start().starts_with(starts_name);
        match kind_after(word, dialect) {
            // In `enum class Colour` and `const fn new` the later word counts; in `def type(` it is the name.
            Some(declared) if kind.is_none() || more_follows && kind != Some(Kind::Function) => {
                kind = Some(declared)
            }
            _ if word == "static" && after.contains(':') && !after.contains('(') => {
                kind = Some(Kind::Constant)
            }
            _ if word == "pub" && after.starts_with('(') => {
                rest = after.split_once(')')?.1.trim_start();
                continue;
            }
            _ if more_follows && (is_modifier(word) || word.starts_with('@')) => {}
            _ => break,
        }
        rest = after.trim_start();
        let opens_arguments =
            dialect == Dialect::Alone && matches!(word, "function" | "macro" | "option" | "define");
        rest = match rest.chars().next()? {
            '(' if word == "func" => rest.split_once(')')?.1.trim_start(),
            '(' if opens_arguments && indent == 0 => &rest[1..],
            '<' if dialect == Dialect::Alone => rest.split_once("> ")?.1,
            _ if after.starts_with([' ', '\t']) => rest,
            _ => return None,
        };
    }
    match kind {
        Some(kind) => Some((kind, name_in(rest, kind, dialect)?)),
        None if dialect == Dialect::Alone => {
            unmarked_function(statement, indent).map(|name| (Kind::Function, name))
        }
        None => None,
    }
}

fn starts_name(c: char) -> bool {
    c.is_alphabetic() || "_$\"`".contains(c)
}

/// The name that `rest` starts with: the last part of `M.setup`, or of `"aws_vpc" "main"`.
fn name_in(rest: &str, kind: Kind, dialect: Dialect) -> Option<&str> {
    let alone = dialect == Dialect::Alone;
    let rest = if alone { rest.rsplit("\" \"").next()?.trim_start_matches(['"', '`', '[']) } else { rest };
    let is_part = |c: char| is_identifier_char(c) || c == '$' || alone && "-.:#".contains(c);
    let (path, after) = rest.split_at(rest.find(|c| !is_part(c)).unwrap_or(rest.len()));
    let name = path.trim_end_matches(['.', ':', '-']).rsplit(['.', ':', '#']).next()?;
    let after = after.trim_start();
    let is_declaration = match kind {
        _ if alone => true,
        // `struct stat buffer;` and `const char *name` use a type, and declare none.
        Kind::Struct | Kind::Enum => after.is_empty() || after.starts_with(['{', '<', '(', ':']),
        Kind::Constant | Kind::Variable => after.starts_with(['=', ':']) && !after.starts_with("::"),
        Kind::Type => !after.is_empty() && !after.starts_with([',', '}']) && !after.starts_with("as "),
        Kind::Class => {
            !after.starts_with([';', ',', '>']) && !name.contains('_') || after.starts_with(['{', '(', ':'])
        }
        _ => true,
    };
    (is_declaration && name.starts_with(starts_name)).then_some(name)
}

/// `deploy() {` in a shell, `area :: Shape` in Haskell, `fit <- function` in R, `int main(void) {`.
fn unmarked_function(statement: &str, indent: usize) -> Option<&str> {
    const CONTROL: [&str; 14] = [
        "if", "else", "elseif", "for", "foreach", "while", "switch", "catch", "return", "when", "new", "do",
        "try", "guard",
    ];
    let is_name = |name: &&str| {
        name.starts_with(starts_name) && name.chars().all(|c| is_identifier_char(c) || "-.:".contains(c))
    };
    let assigned = [" :: ", " <- function", " = function"].iter().find_map(|mark| statement.split_once(mark));
    if let Some((name, _)) = assigned.filter(|_| indent == 0) {
        return Some(name).filter(is_name);
    }
    if let Some(method) = statement.strip_prefix("- (").or_else(|| statement.strip_prefix("+ (")) {
        return method.split_once(')')?.1.trim_start().split([':', ' ', ';']).next().filter(is_name);
    }
    let (head, after) = statement.split_once('(')?;
    let words: Vec<&str> = head.split([' ', '*']).filter(|word| !word.is_empty()).collect();
    let is_plain = !head.contains(['=', '.', '"', '}']) && !words.iter().any(|word| CONTROL.contains(word));
    let opens_body = after.ends_with('{') && (words.len() > 1 || after.starts_with(')') && indent == 0);
    let is_clause = indent == 0 && words.len() == 1 && (after.ends_with("->") || after == ")");
    words.last().copied().filter(is_name).filter(|_| is_plain && (opens_body || is_clause))
}

fn import_in(statement: &str) -> Option<&str> {
    let opening =
        ["import ", "#import ", "#include ", "require ", "require(", "use ", "source ", "alias ", "library("];
    let rest = opening.iter().find_map(|word| statement.strip_prefix(word))?;
    let rest = rest.trim_start_matches("qualified ").trim_start_matches(['"', '\'', '<', ' ']);
    let path =
        rest.split(['"', '\'', '>', ';', ' ', ')', '(', ',', '{']).next()?.trim_end_matches(['.', '*']);
    (path.len() > 1 && !path.contains(['=', '$'])).then_some(path)
}
