//! Sends program text to the reader that its language has.

use super::language::{Language, Structure};
use super::lexical::keywords::{self, Dialect};
use super::parse::Parse;
use super::raw::RawOutline;
use super::span::Span;

pub fn read(text: &str, span: Span, language: &Language, found: &mut RawOutline) -> Parse {
    let dialect = match language.structure {
        Structure::Parsed(grammar) => {
            return super::grammar::read(text, span, grammar, language.syntax, found);
        }
        Structure::PowerShell => Dialect::PowerShell,
        _ => Dialect::Common,
    };
    keywords::read(text, span, language.syntax, dialect, found);
    Parse::Lexical
}
