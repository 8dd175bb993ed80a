//! What is known of a language.

use super::dialect::Dialect;
use crate::source::outline::grammar::{Grammar, SyntaxParser};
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

/// Kinds of data that are described or checked in a way of their own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DataFormat {
    Json,
    List,
    Notebook,
    Table,
    Toml,
    Translations,
    Xml,
}

/// Languages of one family can refer to one another's declarations.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Family {
    C,
    JavaScript,
    Jvm,
    Python,
}

/// Something that is true of only some languages.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Feature {
    /// An import spells out each name that it binds.
    NamedImports,
    /// A bare `snake_case()` is seldom one of the language's own functions.
    FewBuiltins,
    /// Its code is JavaScript inside markup.
    HoldsScripts,
    /// Its stack traces end with the frame that failed.
    InnermostFrameLast,
    /// Indentation is code.
    Offside,
    /// Its files are run as scripts.
    Scripting,
    /// The first release misread it. A built-in line names the language, to be told from one of that release.
    NamedOnLines,
}

pub struct Language {
    pub name: &'static str,
    pub role: Role,
    /// Separated by spaces, in lower case: `.extension`, `filename`, or `!interpreter`.
    pub(super) files: &'static str,
    pub syntax: Syntax,
    pub structure: Structure,
    /// What a Markdown fence calls it, if that is not the file's extension.
    pub fence: Option<&'static str>,
    /// What its users call a `Kind::Struct`.
    pub struct_word: &'static str,
    pub data_format: Option<DataFormat>,
    /// The name of the language that it is a form of, or else its own.
    pub base_name: &'static str,
    features: &'static [Feature],
    family: Option<Family>,
    pub dialect: Option<Dialect>,
    /// How the names of its test files end, apart from the words that all languages use.
    test_endings: &'static [&'static str],
    /// How the comments start that its compiler obeys.
    directives: &'static [&'static str],
}

impl Language {
    pub fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    /// Whether a name in this language can refer to a declaration in the other.
    pub fn can_refer_to(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.family.is_some() && self.family == other.family
    }

    /// `None` unless its scopes and types are followed.
    pub fn syntax_parser<'t>(&self, text: &'t str) -> Option<(Dialect, SyntaxParser<'t>)> {
        let (Some(dialect), Structure::Parsed(grammar)) = (self.dialect, self.structure) else { return None };
        Some((dialect, SyntaxParser::new(grammar, text)))
    }

    /// Whether a line has the form of a comment, and yet decides how its file is built or run.
    pub fn is_directive(&self, line: &str) -> bool {
        line.starts_with("#!") || self.directives.iter().any(|start| line.starts_with(start))
    }

    /// `Cart` for Scala's `CartSpec.scala`.
    pub fn without_test_ending<'a>(&self, file_name: &'a str) -> Option<&'a str> {
        self.test_endings.iter().find_map(|ending| file_name.strip_suffix(ending))
    }
}

/// A row of the table, to which the methods below add.
pub(super) const fn row(
    name: &'static str,
    role: Role,
    syntax: Syntax,
    structure: Structure,
    files: &'static str,
) -> Language {
    Language {
        name,
        role,
        files,
        syntax,
        structure,
        fence: None,
        struct_word: "struct",
        data_format: None,
        base_name: name,
        features: &[],
        family: None,
        dialect: None,
        test_endings: &[],
        directives: &[],
    }
}

impl Language {
    pub(super) const fn fenced(self, name: &'static str) -> Self {
        Self { fence: Some(name), ..self }
    }

    pub(super) const fn structs(self, struct_word: &'static str) -> Self {
        Self { struct_word, ..self }
    }

    pub(super) const fn holding(self, data_format: DataFormat) -> Self {
        Self { data_format: Some(data_format), ..self }
    }

    pub(super) const fn form_of(self, base_name: &'static str) -> Self {
        Self { base_name, ..self }
    }

    pub(super) const fn with(self, features: &'static [Feature]) -> Self {
        Self { features, ..self }
    }

    pub(super) const fn family(self, family: Family) -> Self {
        Self { family: Some(family), ..self }
    }

    pub(super) const fn resolved(self, dialect: Dialect) -> Self {
        Self { dialect: Some(dialect), ..self }
    }

    pub(super) const fn directives(self, directives: &'static [&'static str]) -> Self {
        Self { directives, ..self }
    }

    pub(super) const fn tests(self, test_endings: &'static [&'static str]) -> Self {
        Self { test_endings, ..self }
    }
}
