//! Sends program text to the reader that its language has.

use super::language::{Language, Structure};
use super::lexical::keywords::{self, KeywordStyle};
use super::parse::Parse;
use super::raw::RawOutline;
use super::span::Span;

pub fn read(text: &str, span: Span, language: &Language, found: &mut RawOutline) -> Parse {
    let dialect = match language.structure {
        Structure::Parsed(grammar) => {
            return super::grammar::read(text, span, grammar, language.syntax, found);
        }
        Structure::PowerShell => KeywordStyle::PowerShell,
        _ => KeywordStyle::Common,
    };
    keywords::read(text, span, language.syntax, dialect, found);
    Parse::Lexical
}
