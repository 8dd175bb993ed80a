//! What is known of a language.

use crate::source::outline::grammar::Grammar;
use crate::source::outline::lexical::syntax::Syntax;

/// What files in a language are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Program,
    Build,
    Data,
    Document,
    Style,
    Template,
}

/// How names are found.
#[derive(Clone, Copy)]
pub enum Structure {
    Parsed(&'static Grammar),
    /// After words such as `sub` and `class`.
    Keywords,
    PowerShell,
    Sql,
    Markdown,
    /// Headings with a rule below them, or with `=` before them.
    RuledHeadings,
    Json,
    IndentedKeys,
    /// `[section]` and `key = value`.
    Sections,
    Targets,
    Selectors,
    /// Markup, whose scripts and styles have their own comments.
    Markup,
    Notebook,
    Plain,
}

pub struct Language {
    pub name: &'static str,
    pub role: Role,
    /// Separated by spaces, in lower case: `.extension`, `filename`, or `!interpreter`.
    pub(super) files: &'static str,
    pub syntax: Syntax,
    pub structure: Structure,
}
