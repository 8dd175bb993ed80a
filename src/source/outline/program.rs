//! Sends program text to the reader that its language has.

use super::language::{Language, Structure};
use super::lexical::keywords;
use super::parse::Parse;
use super::raw::RawOutline;
use super::span::Span;

pub fn read(text: &str, span: Span, language: &Language, found: &mut RawOutline) -> Parse {
    if let Structure::Parsed(grammar) = language.structure {
        return super::grammar::read(text, span, grammar, language.syntax, found);
    }
    keywords::read(text, span, language.syntax, keywords::Dialect::Alone, found);
    Parse::Lexical
}
