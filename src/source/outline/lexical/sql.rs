//! What SQL creates. Indentation means nothing there, so each statement is read to its terminator.

use super::lexer;
use super::syntax::{self, Syntax};
use crate::base::words::is_identifier_char;
use crate::source::outline::Kind;
use crate::source::outline::raw::{RawDeclaration, RawOutline};
use crate::source::outline::span::{Span, blank_out, offset_in, slice};

/// Each list of words is separated by spaces.
const OBJECTS: [(Kind, &str); 5] = [
    (Kind::Struct, "table view"),
    (Kind::Function, "function procedure proc trigger aggregate"),
    (Kind::Module, "package"),
    (Kind::Type, "type domain"),
    (Kind::Variable, "index sequence synonym policy"),
];
/// Between `CREATE` and the kind of object stand at most `OR REPLACE`, a definer and the like.
const MOST_MODIFIERS: usize = 16;
/// Signs of MySQL, where a backslash escapes a quote.
const MYSQL_SIGNS: [&str; 5] = ["TABLE `", "EXISTS `", "INTO `", "ENGINE=", "DELIMITER "];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Word,
    /// A string or a quoted name.
    Quoted,
    Mark,
    /// `GO`, a lone `/`, or what `DELIMITER` has named.
    BatchEnd,
}

#[derive(Clone, Copy)]
struct Token<'a> {
    text: &'a str,
    class: Class,
    start: usize,
    is_at_margin: bool,
}

impl Token<'_> {
    fn is(&self, words: &str) -> bool {
        self.class != Class::Quoted && words.split(' ').any(|word| word.eq_ignore_ascii_case(self.text))
    }

    fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

pub fn read(text: &str, found: &mut RawOutline) {
    let is_mysql = MYSQL_SIGNS.iter().any(|sign| text.contains(sign));
    let syntax = if is_mysql { syntax::MYSQL } else { syntax::SQL };
    lexer::scan(text, 0..text.len(), syntax, found);
    let code = blank_out(text, &found.comments);
    let tokens = tokens(&code, &found.strings);
    let last_batch_end = tokens.iter().rposition(|token| token.class == Class::BatchEnd);
    Script { code: &code, tokens: &tokens, last_batch_end }.read(found);
    add_comments_in_bodies(text, syntax, found);
}

/// PostgreSQL writes a function's body as a string between dollar signs.
fn add_comments_in_bodies(text: &str, syntax: Syntax, found: &mut RawOutline) {
    let mut inside = RawOutline::default();
    for string in found.strings.extract_if(.., |string| slice(text, string).starts_with('$')) {
        let quote_length = slice(text, &string)[1..].find('$').map_or(0, |at| at + 2);
        lexer::scan(text, string.start + quote_length..string.end - quote_length, syntax, &mut inside);
    }
    found.comments.append(&mut inside.comments);
    found.strings.append(&mut inside.strings);
}

fn tokens<'a>(code: &'a str, strings: &[Span]) -> Vec<Token<'a>> {
    let mut strings = strings.iter().peekable();
    let mut tokens = Vec::new();
    let (mut at, mut delimiter) = (0, None);
    while let Some(rest) = code.get(at..).map(str::trim_start).filter(|rest| !rest.is_empty()) {
        let start = offset_in(code, rest);
        let opens_line = at == 0 || code[at..start].contains('\n');
        let line = if opens_line { rest.lines().next().unwrap_or(rest).trim_end() } else { "" };
        let (word, after) = line.split_once([' ', '\t', ';']).unwrap_or((line, ""));
        if word.eq_ignore_ascii_case("delimiter") && !after.contains(['\'', '"']) {
            delimiter = Some(after.trim()).filter(|mark| !matches!(*mark, "" | ";"));
            at = start + line.len();
            continue;
        }
        while strings.next_if(|string| string.start < start).is_some() {}
        let is_go = word.eq_ignore_ascii_case("go") && after.trim().bytes().all(|byte| byte.is_ascii_digit());
        let (class, length) = if let Some(mark) = delimiter.filter(|mark| rest.starts_with(mark)) {
            (Class::BatchEnd, mark.len())
        } else if let Some(string) = strings.next_if(|string| string.start == start) {
            (Class::Quoted, string.len())
        } else if is_go || line == "/" {
            (Class::BatchEnd, line.len())
        } else {
            match rest.find(|c| !is_identifier_char(c) && !"@#".contains(c)).unwrap_or(rest.len()) {
                0 => (Class::Mark, rest.ceil_char_boundary(1)),
                length => (Class::Word, length),
            }
        };
        let is_at_margin = start == 0 || code[..start].ends_with('\n');
        tokens.push(Token { text: &rest[..length], class, start, is_at_margin });
        at = start + length;
    }
    tokens
}

/// The beginning of a declaration.
struct Opening<'a> {
    kind: Kind,
    schema: Option<&'a str>,
    name: &'a str,
    /// The index of the token after the name.
    after: usize,
}

/// A declaration's last token.
struct End {
    index: usize,
    is_guess: bool,
}

struct Script<'a> {
    code: &'a str,
    tokens: &'a [Token<'a>],
    last_batch_end: Option<usize>,
}

impl<'a> Script<'a> {
    fn read(&self, found: &mut RawOutline) {
        let mut index = 0;
        while index < self.tokens.len() {
            if let Some(opening) = self.creation_at(index) {
                let is_package = opening.kind == Kind::Module;
                let end = if is_package || opening.kind == Kind::Function {
                    self.routine_end(&opening, self.tokens.len(), self.last_batch_end > Some(index))
                } else {
                    self.statement_end(opening.after)
                };
                self.declare(index, &opening, &end, found);
                if is_package {
                    self.read_package(&opening, end.index, found);
                }
                index = end.index;
            }
            index += 1;
        }
    }

    fn read_package(&self, package: &Opening<'a>, last: usize, found: &mut RawOutline) {
        let mut index = package.after;
        while index < last {
            let routine =
                self.has(index, "function procedure").then(|| self.named(Kind::Function, index + 1));
            if let Some(routine) = routine.flatten() {
                let end = self.routine_end(&routine, last, false);
                self.declare(index, &Opening { schema: Some(package.name), ..routine }, &end, found);
                index = end.index;
            }
            index += 1;
        }
    }

    fn declare(&self, first: usize, opening: &Opening, end: &End, found: &mut RawOutline) {
        let span = self.tokens[first].start..self.tokens[end.index].end();
        if opening.kind == Kind::Function {
            found.bodies.push(self.tokens[opening.after - 1].end()..span.end);
        }
        let mut declaration =
            RawDeclaration::new(opening.name, opening.kind, offset_in(self.code, opening.name), span);
        declaration.symbol.parent = opening.schema.map(str::to_owned);
        declaration.symbol.guessed_end = end.is_guess;
        found.declarations.push(declaration);
    }

    fn has(&self, index: usize, words: &str) -> bool {
        self.tokens.get(index).is_some_and(|token| token.is(words))
    }

    fn creation_at(&self, index: usize) -> Option<Opening<'a>> {
        let is_privilege = index > 0 && self.has(index - 1, "grant revoke deny , or");
        if !self.has(index, "create alter") || is_privilege {
            return None;
        }
        let head = self.tokens.iter().enumerate().skip(index + 1).take(MOST_MODIFIERS);
        let (kind, mut at) = head
            .take_while(|(_, token)| !token.is("; on as create") && token.class != Class::BatchEnd)
            .find_map(|(at, token)| {
                OBJECTS.iter().find(|(_, words)| token.is(words)).map(|(kind, _)| (*kind, at + 1))
            })?;
        let is_routine_or_view = self.has(at - 1, "function procedure proc trigger view") && at == index + 2;
        while self.has(at, "body concurrently if not exists") {
            at += 1;
        }
        let opening = self.named(kind, at)?;
        let is_definition =
            self.has(index, "create") || is_routine_or_view && self.is_redefined(opening.after);
        is_definition.then_some(opening)
    }

    /// SQL Server's `ALTER PROCEDURE` gives a whole new body. Elsewhere it changes an owner or a setting.
    fn is_redefined(&self, after_name: usize) -> bool {
        let mut rest = self.tokens[after_name..].iter();
        rest.find(|token| token.is("as ; alter create") || token.class == Class::BatchEnd)
            .is_some_and(|it| it.is("as"))
    }

    /// Reads `name`, `schema.name` or `[database].[schema].[name]`.
    fn named(&self, kind: Kind, mut index: usize) -> Option<Opening<'a>> {
        let part = |index: usize| {
            let token = self.tokens.get(index)?;
            match token.class {
                Class::Quoted => token.text.get(1..token.text.len() - 1),
                // An index need not have a name.
                Class::Word if !token.is("on") => Some(token.text),
                _ => None,
            }
        };
        let mut schema = None;
        while self.has(index + 1, ".") {
            schema = part(index);
            index += 2;
        }
        // `#orders` lasts only for the session.
        let name = part(index).filter(|name| !name.starts_with('#'))?;
        Some(Opening { kind, schema, name, after: index + 1 })
    }

    fn statement_end(&self, from: usize) -> End {
        let mut depth = 0_usize;
        for (index, token) in self.tokens.iter().enumerate().skip(from) {
            if token.class == Class::BatchEnd {
                return End { index: index - 1, is_guess: false };
            } else if token.is(";") {
                return End { index, is_guess: false };
            } else if token.is("create")
                || depth == 0 && token.is_at_margin && token.is("alter drop insert grant")
            {
                return End { index: index - 1, is_guess: !self.has(index - 1, ")") };
            }
            depth = (depth + usize::from(token.is("("))).saturating_sub(usize::from(token.is(")")));
        }
        End { index: self.tokens.len() - 1, is_guess: depth > 0 }
    }

    /// A routine's body has semicolons of its own. It ends before `limit`.
    fn routine_end(&self, opening: &Opening, limit: usize, mut is_in_batch: bool) -> End {
        let (from, is_package) = (opening.after, opening.kind == Kind::Module);
        let (mut has_body, mut is_closed) = (false, false);
        // The words that opened the blocks which `END` has yet to close.
        let mut blocks: Vec<&Token> = Vec::new();
        for index in from..limit {
            let token = &self.tokens[index];
            let is_next_routine = token.is_at_margin
                && self
                    .creation_at(index)
                    .is_some_and(|next| next.kind == Kind::Function || !is_in_batch && blocks.is_empty());
            if token.class == Class::BatchEnd {
                return End { index: index - 1, is_guess: false };
            } else if is_next_routine {
                return End { index: index - 1, is_guess: !is_closed };
            } else if token.is(";") && blocks.is_empty() && (is_closed || !has_body) && !is_in_batch {
                return End { index, is_guess: false };
            } else if token.is("as is") && blocks.is_empty() {
                // A body that is one string hides its semicolons.
                let is_string =
                    self.tokens.get(index + 1).is_some_and(|next| next.text.starts_with(['$', '\'']));
                is_in_batch &= has_body || !is_string;
                has_body |= !is_string;
            } else if self.opens_block(index) {
                blocks.push(token);
            } else if token.is("end") && !self.has(index + 1, "if loop while repeat") {
                let opener = blocks.pop();
                is_closed =
                    opener.is_none_or(|opener| opener.is("begin") && blocks.is_empty() && !is_package);
            }
        }
        End { index: limit.max(from) - 1, is_guess: !is_closed }
    }

    fn opens_block(&self, index: usize) -> bool {
        self.has(index, "begin") && !self.has(index + 1, "tran transaction distributed dialog ;")
            || self.has(index, "case") && !self.has(index - 1, "end")
    }
}
