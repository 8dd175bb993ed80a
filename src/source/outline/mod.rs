//! What a file declares and imports, and where its comments are. It is given text and knows no disk.

mod code;
mod grammar;
mod hierarchy;
mod highlight;
mod imports;
mod language;
mod lexical;
mod markup;
mod notebook;
mod parse;
pub mod part;
mod program;
mod raw;
mod span;
mod symbol;
mod token;

use std::borrow::Cow;

use foldhash::HashSet;
pub use grammar::{SyntaxNode, SyntaxParser};
pub use hierarchy::Row;
pub use highlight::highlight;
use language::Structure;
pub use language::{DataFormat, Dialect, Feature, Language, Role, is_source};
use lexical::{headings, keys, lexer, sql};
use notebook::Notebook;
pub use parse::Parse;
use raw::RawOutline;
use serde::de::IgnoredAny;
use span::{Span, blank_out, covers, merge, slice, unquote};
pub use symbol::{Kind, LISTED_NAMES, RankedNames, Symbol};
pub use token::TokenClass;

use crate::base::RepoPath;

/// Part of the key of whatever is cached from an outline. Raise the number when a file may read differently.
pub const EDITION: &str = concat!(env!("CARGO_PKG_VERSION"), "/4");

/// The methods that take `text` need the text that the outline was made of.
#[derive(Clone, Default)]
pub struct Outline {
    pub language: Option<&'static Language>,
    pub parse: Parse,
    /// In the order of the source.
    pub symbols: Vec<Symbol>,
    /// As written, one path for each thing imported: `crate::a::B`, `..models.User`, `./util`.
    pub imports: Vec<String>,
    /// Names that the file hands on, or exports apart from their declaration.
    pub exports: Vec<String>,
    /// A type, and a class, interface or trait that it extends or implements.
    pub bases: Vec<(String, String)>,
    error_at: Option<usize>,
    comments: Vec<Span>,
    strings: Vec<Span>,
    bodies: Vec<Span>,
    tests: Vec<Span>,
    /// What is read in place of the text: a document's headings, or a notebook's code cells.
    extract: Option<String>,
    /// For each line of a notebook's code cells, the line of the file that holds it.
    cell_lines: Vec<usize>,
}

impl Outline {
    pub fn of(path: &RepoPath, text: &str) -> Self {
        let Some(language) = Language::of(path, text) else { return Self::default() };
        let outline = Self::in_language(language, text);
        if outline.parse != Parse::Errors {
            return outline;
        }
        let retried = language.superset_for(path).map(|superset| Self::in_language(superset, text));
        retried.filter(|retried| retried.parse == Parse::Clean).unwrap_or(outline)
    }

    fn in_language(language: &'static Language, text: &str) -> Self {
        let mut found = RawOutline::default();
        let (mut parse, mut extract) = (Parse::Lexical, None);
        let mut lexed = |read: fn(&str, &mut RawOutline)| {
            lexer::scan(text, 0..text.len(), language.syntax, &mut found);
            read(text, &mut found);
        };
        match language.structure {
            Structure::Notebook => return Self::of_notebook(language, text),
            Structure::Sql => sql::read(text, &mut found),
            Structure::Parsed(_) | Structure::Keywords | Structure::PowerShell => {
                parse = program::read(text, 0..text.len(), language, &mut found)
            }
            Structure::Markup => parse = markup::read(text, language, &mut found),
            Structure::Markdown => extract = Some(headings::markdown(text, &mut found)),
            Structure::RuledHeadings => {
                lexed(|_, _| {});
                extract = Some(headings::ruled(text, &mut found)).filter(|listed| !listed.is_empty());
            }
            Structure::Json => lexed(keys::json),
            Structure::IndentedKeys => lexed(keys::indented),
            Structure::Sections => lexed(keys::sections),
            Structure::Targets => lexed(keys::targets),
            Structure::Selectors => lexed(keys::selectors),
            Structure::Plain => lexed(|_, _| {}),
        }
        merge(&mut found.comments);
        let tests = found
            .declarations
            .iter()
            .filter(|found| found.symbol.test)
            .map(|found| found.span.clone())
            .collect();
        let mut symbols = found.take_symbols(text);
        if extract.is_some() {
            found = RawOutline::default();
        }
        let RawOutline { comments, mut strings, bodies, mut imports, mut exports, bases, error_at, .. } =
            found;
        strings.retain(|string| !covers(&comments, string.start));
        strings.sort_unstable_by_key(|string| string.start);
        strings.dedup_by_key(|string| string.start);
        for names in [&mut imports, &mut exports] {
            let mut seen = HashSet::default();
            names.retain(|name| !name.is_empty() && seen.insert(name.clone()));
        }
        let exported: HashSet<&String> = exports.iter().collect();
        for symbol in symbols.iter_mut().filter(|symbol| symbol.parent.is_none()) {
            symbol.public |= exported.contains(&symbol.name);
        }
        symbol::hide_members_of_private_types(&mut symbols);
        Self {
            language: Some(language),
            parse,
            symbols,
            imports,
            exports,
            bases,
            error_at,
            comments,
            strings,
            bodies,
            tests,
            extract,
            cell_lines: Vec::new(),
        }
    }

    fn of_notebook(format: &'static Language, text: &str) -> Self {
        // The prose and outputs of a broken notebook cannot be told from its code, so none is read.
        let unreadable = Self {
            language: Some(format),
            parse: Parse::Errors,
            extract: Some(String::new()),
            ..Self::default()
        };
        let Some(Notebook { language, code, lines }) = Notebook::read(text) else { return unreadable };
        let language = language.or_else(|| Language::run_by("sh"));
        let mut outline = language.map_or_else(Self::default, |language| Self::in_language(language, &code));
        for symbol in &mut outline.symbols {
            for line in [&mut symbol.start, &mut symbol.end, &mut symbol.line] {
                *line = lines.get(*line - 1).copied().unwrap_or(1);
            }
        }
        Self { language: Some(format), extract: Some(code), cell_lines: lines, ..outline }
    }

    /// From what an index kept. It answers for symbols and comments, and for nothing else.
    pub fn recalled(symbols: Vec<Symbol>, comments: Vec<Span>) -> Self {
        Self { symbols, comments, ..Self::default() }
    }

    /// What [`Self::recalled`] needs besides the symbols. `None` for a document or a notebook.
    pub fn plain_comments(&self) -> Option<&[Span]> {
        self.extract.is_none().then_some(&self.comments)
    }

    fn source<'a>(&'a self, text: &'a str) -> &'a str {
        self.extract.as_deref().unwrap_or(text)
    }

    /// The same file with its tests read as comments, for describing what it does besides.
    pub fn without_tests(&self) -> Cow<'_, Self> {
        if self.tests.is_empty() {
            return Cow::Borrowed(self);
        }
        let mut rest = self.clone();
        rest.comments.append(&mut rest.tests);
        merge(&mut rest.comments);
        rest.symbols.retain(|symbol| !symbol.test);
        rest.strings.retain(|string| !covers(&rest.comments, string.start));
        Cow::Owned(rest)
    }

    /// The symbols that are not local, each under the one that it belongs to.
    pub fn rows(&self) -> Vec<Row<'_>> {
        hierarchy::rows(&self.symbols)
    }

    /// Every name that a page may list, the most telling first, without repeats.
    pub fn declared_names(&self) -> Vec<&str> {
        self.ranked_names().names
    }

    pub fn ranked_names(&self) -> RankedNames<'_> {
        symbol::most_telling_first(&self.symbols)
    }

    /// The text without comments, docstrings or blank lines; for a document, its headings; for a
    /// notebook, its code cells. An edit to a comment leaves it the same.
    pub fn code(&self, text: &str) -> String {
        code::strip(self.source(text), &self.comments)
    }

    /// Two texts have the same essence if they differ only in comments and in white space that means nothing.
    pub fn essence(&self, text: &str) -> String {
        let Some(language) = self.language.filter(|language| language.role != Role::Document) else {
            return text.split_whitespace().collect::<Vec<_>>().join(" ");
        };
        let is_free_form = language.role == Role::Program
            && !language.has(Feature::Offside)
            && !language.has(Feature::Scripting);
        let code = if is_free_form { code::squeeze(&self.code(text)) } else { self.code(text) };
        let directives = text.lines().filter(|line| language.is_directive(line)).map(str::trim_end);
        let literals = self.literals(text).map(|literal| literal.text);
        literals.chain(directives).fold(code, |essence, part| essence + "\0" + part)
    }

    /// The code in at most `max_chars` characters: bodies are left out, largest first, and then it is cut.
    pub fn pass_input(&self, text: &str, max_chars: usize) -> String {
        code::shorten(self.source(text), &self.comments, &self.bodies, max_chars)
    }

    /// The string literals outside comments, in the order of the source.
    pub fn literals<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Literal<'a>> {
        let source = self.source(text);
        self.strings.iter().map(move |span| {
            let comment = self.comments.partition_point(|comment| comment.end <= span.start).checked_sub(1);
            let code_start = comment.map_or(0, |index| self.comments[index].end);
            let next_comment = self.comments.get(comment.map_or(0, |index| index + 1));
            let code_end = next_comment.map_or(source.len(), |comment| comment.start.max(span.end));
            Literal {
                text: unquote(slice(source, span)),
                before: slice(source, &(code_start..span.start)),
                after: slice(source, &(span.end..code_end)),
            }
        })
    }

    /// The first line that the grammar did not accept. JSON, TOML and the insides of Python's functions
    /// are checked only when this is called.
    pub fn error_line(&self, path: &RepoPath, text: &str) -> Option<usize> {
        // These dialects allow comments and trailing commas.
        let is_lenient = !self.comments.is_empty()
            || [".jsonc", ".json5", "rc"].iter().any(|end| path.name().ends_with(end))
            || ["tsconfig", "jsconfig", "devcontainer"].iter().any(|start| path.name().starts_with(start))
            || path.directory().ends_with(".vscode");
        let at = match self.language?.data_format {
            Some(DataFormat::Toml) => text.parse::<toml::Table>().err()?.span()?.start,
            Some(DataFormat::Notebook) => {
                return serde_json::from_str::<IgnoredAny>(text).err().map(|fault| fault.line());
            }
            Some(DataFormat::Json) if !is_lenient => {
                let fault = serde_json::from_str::<IgnoredAny>(text).err()?;
                return Some(fault.line());
            }
            _ => self.error_at.or_else(|| match self.language?.structure {
                Structure::Parsed(grammar) => grammar::error_in_skimmed(text, grammar),
                _ => None,
            })?,
        };
        Some(text.bytes().take(at).filter(|byte| *byte == b'\n').count() + 1)
    }

    /// The text with comments and docstrings turned to spaces, so that every offset and line holds.
    pub fn blanked(&self, text: &str) -> String {
        blank_out(text, self.comments.iter().filter(|_| self.extract.is_none()))
    }

    /// What `lines` gives, with comments and strings turned to spaces.
    pub fn bare_code(&self, text: &str) -> String {
        if self.extract.is_some() && self.cell_lines.is_empty() {
            return text.to_owned();
        }
        blank_out(self.source(text), self.comments.iter().chain(&self.strings))
    }

    /// Each line of the text with its number; for a notebook, the lines of its code cells.
    pub fn lines<'a>(&'a self, text: &'a str) -> Vec<(usize, &'a str)> {
        self.number(if self.cell_lines.is_empty() { text } else { self.source(text) }).collect()
    }

    /// The numbered lines that `wanted` picks, seen without their comments.
    pub fn code_lines(&self, text: &str, wanted: impl Fn(&str) -> bool) -> Vec<(usize, String)> {
        let code = blank_out(self.source(text), &self.comments);
        self.number(&code)
            .filter(|(_, line)| wanted(line))
            .map(|(number, line)| (number, line.to_owned()))
            .collect()
    }

    /// The lines with these numbers, without their comments.
    pub fn numbered_code(&self, text: &str, numbers: &[usize]) -> Vec<(usize, String)> {
        let (source, wanted) = (self.source(text), numbers.iter().collect::<HashSet<_>>());
        let without_comments = |line: &str| {
            let start = span::offset_in(source, line);
            let after = &self.comments[self.comments.partition_point(|comment| comment.end <= start)..];
            let inside = after.iter().take_while(|comment| comment.start < start + line.len());
            let inside: Vec<Span> =
                inside.map(|it| it.start.saturating_sub(start)..line.len().min(it.end - start)).collect();
            blank_out(line, &inside)
        };
        let lines = self.number(source).filter(|(number, _)| wanted.contains(number));
        lines.map(|(number, line)| (number, without_comments(line))).collect()
    }

    fn number<'a>(&'a self, source: &'a str) -> impl Iterator<Item = (usize, &'a str)> {
        source
            .lines()
            .enumerate()
            .map(|(index, line)| (self.cell_lines.get(index).copied().unwrap_or(index + 1), line))
    }

    /// Whether this byte of the text lies in a comment or a docstring.
    pub fn is_comment(&self, at: usize) -> bool {
        self.extract.is_none() && covers(&self.comments, at)
    }

    /// The innermost symbol, other than a field or a variant, whose lines include this one.
    pub fn enclosing(&self, line: usize) -> Option<&Symbol> {
        let started = &self.symbols[..self.symbols.partition_point(|symbol| symbol.start <= line)];
        started
            .iter()
            .rfind(|symbol| symbol.end >= line && !matches!(symbol.kind, Kind::Field | Kind::Variant))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Literal<'a> {
    /// Without its quotes; escapes are as written.
    pub text: &'a str,
    /// The code that leads up to it, back to the last comment.
    pub before: &'a str,
    /// The code that follows it, up to the next comment.
    pub after: &'a str,
}
