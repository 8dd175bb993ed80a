//! Finds comments and strings without a grammar, in one pass that no input can derail.

use super::syntax::{Mark, MarkForm, Place, Syntax};
use crate::source::outline::raw::RawOutline;
use crate::source::outline::span::Span;

/// How far a slash looks for its partner, so that a long line of them is not quadratic.
const LONGEST_REGEX: usize = 400;
/// How many tags may look for their closing one in vain, for the same reason.
const MOST_UNCLOSED_TAGS: usize = 32;

/// Adds the comments and strings in `span` of `text` to `found`.
pub fn scan(text: &str, span: Span, syntax: Syntax, found: &mut RawOutline) {
    Lexer::new(text, span, syntax, false).run(found);
}

/// The comments that show if every string is taken to end with its line. In a half-typed file an
/// unclosed quote turns all later code into string and back, which would hide them.
pub fn comments_behind_open_quotes(text: &str, span: Span, syntax: Syntax) -> Vec<Span> {
    let mut found = RawOutline::default();
    Lexer::new(text, span, syntax, true).run(&mut found);
    found.comments
}

const BACKSLASH: Option<u8> = Some(b'\\');

enum Token {
    Comment(Span),
    String(usize),
    Code(usize),
}

struct Lexer<'a> {
    text: &'a [u8],
    start: usize,
    syntax: Syntax,
    distrusts_quotes: bool,
    /// Open brackets: a string inside one is an argument and not a docstring.
    brackets: usize,
    /// For each `${` that is open, how many braces are open inside it.
    substitutions: Vec<usize>,
    /// For each mark, the offset before which it is known never to be closed.
    unclosed_until: Vec<usize>,
    /// Where the here-documents that this line has opened end.
    heredoc_end: Option<usize>,
    unclosed_tags: usize,
}

impl<'a> Lexer<'a> {
    fn new(text: &'a str, span: Span, syntax: Syntax, distrusts_quotes: bool) -> Self {
        Self {
            text: text.as_bytes().get(..span.end).unwrap_or_default(),
            start: span.start,
            syntax,
            distrusts_quotes,
            brackets: 0,
            substitutions: Vec::new(),
            unclosed_until: vec![0; syntax.len()],
            heredoc_end: None,
            unclosed_tags: 0,
        }
    }

    fn run(mut self, found: &mut RawOutline) {
        let mut opens = [false; 256];
        self.syntax
            .iter()
            .filter_map(|mark| mark.open.bytes().next())
            .for_each(|b| opens[usize::from(b)] = true);
        let mut at = self.start;
        while let Some(&byte) = self.text.get(at) {
            let token = if opens[usize::from(byte)] { self.token(at) } else { None };
            at = match token.or_else(|| self.bracket(byte, at)) {
                Some(Token::Comment(span)) => {
                    found.comments.push(span.clone());
                    span.end
                }
                Some(Token::String(end)) => {
                    found.strings.push(at..end);
                    end
                }
                Some(Token::Code(end)) => end,
                None => at + 1,
            };
        }
    }

    fn bracket(&mut self, byte: u8, at: usize) -> Option<Token> {
        match (byte, self.substitutions.last_mut()) {
            (b'}', Some(0)) => {
                self.substitutions.pop();
                return self.template(at + 1);
            }
            (b'\n', _) => return self.heredoc_end.take().filter(|end| *end > at).map(Token::String),
            (b'{', Some(depth)) => *depth += 1,
            (b'}', Some(depth)) => *depth -= 1,
            (b'(' | b'[' | b'{', _) => self.brackets += 1,
            (b')' | b']' | b'}', _) => self.brackets = self.brackets.saturating_sub(1),
            _ => {}
        }
        None
    }

    fn token(&mut self, at: usize) -> Option<Token> {
        (0..self.syntax.len()).find_map(|index| {
            let mark = self.syntax[index];
            let fits = self.text[at..].starts_with(mark.open.as_bytes()) && self.is_placed(mark.place, at);
            if !fits || at < self.unclosed_until[index] {
                return None;
            }
            let token = self.read(mark, at);
            let may_be_code = matches!(
                mark.form,
                MarkForm::Character
                    | MarkForm::Regex
                    | MarkForm::FencedString
                    | MarkForm::Heredoc
                    | MarkForm::DollarString
            );
            if token.is_none() && !may_be_code {
                let one_line = mark.form == MarkForm::String || self.distrusts_quotes;
                self.unclosed_until[index] = if one_line { self.line_end(at) } else { self.text.len() };
            }
            token
        })
    }

    fn read(&mut self, mark: Mark, at: usize) -> Option<Token> {
        let (inside, close) = (at + mark.open.len(), mark.close.as_bytes());
        let spans_lines = !self.distrusts_quotes;
        match mark.form {
            MarkForm::Code => Some(Token::Code(inside)),
            MarkForm::LineComment => Some(Token::Comment(at..self.line_end(at))),
            MarkForm::BlockComment => Some(Token::Comment(at..self.block_end(inside, close))),
            MarkForm::NestedComment => Some(Token::Comment(at..self.nested_end(inside, mark))),
            MarkForm::String => self.string_end(inside, close, BACKSLASH, false).map(Token::String),
            MarkForm::MultilineString => {
                self.string_end(inside, close, BACKSLASH, spans_lines).map(Token::String)
            }
            MarkForm::RawString => self.string_end(inside, close, None, spans_lines).map(Token::String),
            MarkForm::BacktickString => self.backtick_string_end(inside).map(Token::String),
            MarkForm::NestedString => self.nested_string_end(inside, close[0]).map(Token::String),
            MarkForm::LineString => Some(Token::String(self.line_end(at))),
            MarkForm::Heredoc => self.open_heredoc(inside, mark.open == "<<<").map(Token::Code),
            MarkForm::DollarString if self.unclosed_tags == MOST_UNCLOSED_TAGS => None,
            MarkForm::DollarString => {
                let tag_end = inside + self.word_length(inside);
                let quote = self.text.get(at..=tag_end).filter(|quote| quote.ends_with(close))?;
                let length = memchr::memmem::find(&self.text[tag_end + 1..], quote);
                self.unclosed_tags += usize::from(length.is_none());
                Some(Token::String(tag_end + 1 + length? + quote.len()))
            }
            MarkForm::Docstring => self.docstring(mark, at),
            MarkForm::Character => self.character_end(inside).map(Token::Code),
            MarkForm::FencedString => self.fenced(at),
            MarkForm::TaggedString => {
                let length = self.text[inside..].iter().take(17).position(|&byte| byte == b'(')?;
                let close = [b")", &self.text[inside..inside + length], close].concat();
                self.string_end(inside, &close, None, spans_lines).map(Token::String)
            }
            MarkForm::Template => self.template(inside),
            MarkForm::Regex => self.regex_end(at).map(Token::Code),
        }
    }

    fn is_placed(&self, place: Place, at: usize) -> bool {
        let previous = self.text[self.start..at].last();
        match place {
            Place::Anywhere => true,
            Place::WordStart => previous.is_none_or(|byte| byte.is_ascii_whitespace() || *byte == b';'),
            Place::OutsideWord => previous.is_none_or(|byte| !byte.is_ascii_alphanumeric()),
            Place::LineStart => self.before_spaces(at).last().is_none_or(|byte| *byte == b'\n'),
            Place::Value => [b"= ", b"> "].iter().any(|mark| self.text[self.start..at].ends_with(*mark)),
            Place::Term => previous.is_none_or(|byte| byte.is_ascii_whitespace() || b"(,=".contains(byte)),
            Place::Margin => previous.is_none_or(|byte| *byte == b'\n'),
        }
    }

    fn before_spaces(&self, at: usize) -> &[u8] {
        let before = &self.text[self.start..at];
        &before[..before.iter().rposition(|byte| !b" \t".contains(byte)).map_or(0, |last| last + 1)]
    }

    fn line_end(&self, at: usize) -> usize {
        memchr::memchr2(b'\n', b'\r', &self.text[at..]).map_or(self.text.len(), |length| at + length)
    }

    /// A comment that is never closed runs to the end.
    fn block_end(&self, inside: usize, close: &[u8]) -> usize {
        memchr::memmem::find(&self.text[inside..], close)
            .map_or(self.text.len(), |at| inside + at + close.len())
    }

    fn nested_end(&self, mut at: usize, mark: Mark) -> usize {
        let mut depth = 1;
        while depth > 0 && at < self.text.len() {
            at += if self.text[at..].starts_with(mark.close.as_bytes()) {
                depth -= 1;
                mark.close.len()
            } else if self.text[at..].starts_with(mark.open.as_bytes()) {
                depth += 1;
                mark.open.len()
            } else {
                1
            };
        }
        at
    }

    fn string_end(
        &self,
        mut at: usize,
        close: &[u8],
        escape: Option<u8>,
        spans_lines: bool,
    ) -> Option<usize> {
        loop {
            match *self.text.get(at)? {
                byte if Some(&byte) == close.first() && self.text[at..].starts_with(close) => {
                    return Some(at + close.len());
                }
                byte if Some(byte) == escape => at += 2,
                b'\n' if !spans_lines => return None,
                _ => at += 1,
            }
        }
    }

    fn backtick_string_end(&self, mut at: usize) -> Option<usize> {
        let mut depth = 0_usize;
        loop {
            match self.text.get(at..)? {
                [b'"', ..] if depth == 0 => return Some(at + 1),
                [b'`', ..] => at += 1,
                [b'$', b'(', ..] if depth == 0 => (at, depth) = (at + 1, 1),
                [b'(', ..] if depth > 0 => depth += 1,
                [b')', ..] => depth = depth.saturating_sub(1),
                // A bracket in an inner string must not cost the rest of the file.
                [b'\n', ..] => depth = 0,
                _ => {}
            }
            at += 1;
        }
    }

    fn nested_string_end(&self, mut at: usize, close: u8) -> Option<usize> {
        let (open, mut depth) = (self.text[at - 1], 1);
        while depth > 0 {
            match *self.text.get(at)? {
                b'\\' => at += 1,
                byte if byte == open => depth += 1,
                byte if byte == close => depth -= 1,
                _ => {}
            }
            at += 1;
        }
        Some(at)
    }

    fn word_length(&self, at: usize) -> usize {
        self.text[at..].iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_').count()
    }

    /// Returns where the tag ends, since the rest of its line is code. In PHP, code may follow the closing tag.
    fn open_heredoc(&mut self, inside: usize, may_go_on: bool) -> Option<usize> {
        let text = self.text;
        let start =
            inside + text[inside..].iter().take(3).take_while(|byte| b"-~ \\'\"".contains(byte)).count();
        let tag = &text[start..start + self.word_length(start)];
        if tag.first().is_none_or(u8::is_ascii_digit) || self.unclosed_tags == MOST_UNCLOSED_TAGS {
            return None;
        }
        let from = self.heredoc_end.unwrap_or(start);
        let closing = memchr::memchr_iter(b'\n', &text[from..]).find_map(|line_end| {
            let line = from + line_end + 1;
            let at = line + text[line..].iter().take_while(|byte| b" \t".contains(byte)).count();
            let end = at + self.word_length(at);
            (&text[at..end] == tag && (may_go_on || end == self.line_end(end))).then_some(end)
        });
        self.unclosed_tags += usize::from(closing.is_none());
        self.heredoc_end = Some(closing?);
        let is_quoted = b"'\"".contains(&text[start - 1]);
        Some(start + tag.len() + usize::from(is_quoted))
    }

    fn docstring(&self, mark: Mark, at: usize) -> Option<Token> {
        let inside = at + mark.open.len();
        let prefix =
            self.text[self.start..at].iter().rev().take(2).take_while(|b| b"rRuUbB".contains(b)).count();
        let before = self.before_spaces(at - prefix);
        let opens_line = before.last().is_none_or(|byte| *byte == b'\n');
        let end = self.string_end(inside, mark.close.as_bytes(), BACKSLASH, true);
        let stands_alone = if self.distrusts_quotes {
            // Quotes that close a string are followed by nothing; those that open a docstring, by
            // words, or else they follow the colon of a definition.
            let follows_colon = before.trim_ascii_end().last().is_none_or(|byte| *byte == b':');
            let has_words = self.text[inside..self.line_end(inside)].iter().any(u8::is_ascii_alphabetic);
            opens_line && (follows_colon || has_words)
        } else {
            // In a Lisp the whole definition is in brackets.
            opens_line && (self.brackets == 0 || mark.open.len() == 1)
                || self.brackets == 0 && before.ends_with(b":")
        };
        match end {
            _ if stands_alone => Some(Token::Comment(at - prefix..end.unwrap_or(self.text.len()))),
            _ if self.distrusts_quotes => Some(Token::Code(inside)),
            _ => end.map(Token::String),
        }
    }

    fn character_end(&self, inside: usize) -> Option<usize> {
        let rest = &self.text[inside..];
        let length = match *rest.first()? {
            b'\\' => 2 + rest.iter().skip(2).take(10).position(|&byte| byte == b'\'')?,
            lead => lead.leading_ones().max(1) as usize,
        };
        (rest.get(length) == Some(&b'\'')).then_some(inside + length + 1)
    }

    fn fenced(&self, at: usize) -> Option<Token> {
        let fence = self.text[at + 1..].iter().take(255).take_while(|&&byte| byte == b'#').count();
        let prefix = usize::from(self.text[self.start..at].last().is_some_and(|byte| b"bc".contains(byte)));
        if self.text.get(at + 1 + fence) != Some(&b'"') || !self.is_placed(Place::OutsideWord, at - prefix) {
            return None;
        }
        let close = [b"\"", &self.text[at + 1..at + 1 + fence]].concat();
        let end = self.string_end(at + fence + 2, &close, None, !self.distrusts_quotes);
        Some(match end {
            Some(end) => Token::String(end),
            None if self.distrusts_quotes => Token::Code(at + fence + 2),
            None => Token::String(self.text.len()),
        })
    }

    /// Reads up to the closing backtick or the next `${`.
    fn template(&mut self, mut at: usize) -> Option<Token> {
        loop {
            match self.text.get(at..)? {
                [b'`', ..] => return Some(Token::String(at + 1)),
                [b'$', b'{', ..] => {
                    self.substitutions.push(0);
                    return Some(Token::String(at + 2));
                }
                [b'\n', ..] if self.distrusts_quotes => return None,
                [b'\\', ..] => at += 2,
                _ => at += 1,
            }
        }
    }

    /// A slash divides after a value, and opens a regular expression anywhere else.
    fn regex_end(&self, at: usize) -> Option<usize> {
        let before = self.before_spaces(at);
        if !before.last().is_none_or(|byte| b"(,=:[!&|?{;\n".contains(byte)) && !before.ends_with(b"return") {
            return None;
        }
        let (mut end, mut in_class) = (at + 1, false);
        while end - at < LONGEST_REGEX {
            match *self.text.get(end)? {
                b'\n' => return None,
                b'\\' => end += 1,
                b'[' => in_class = true,
                b']' => in_class = false,
                // A comment after a stray slash is not the end of an expression.
                b'/' if !in_class => {
                    return (!matches!(self.text.get(end + 1), Some(b'/' | b'*'))).then_some(end + 1);
                }
                _ => {}
            }
            end += 1;
        }
        None
    }
}
