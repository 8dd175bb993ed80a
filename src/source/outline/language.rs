//! What is known of a language, and how a file's language is told.

use std::sync::{LazyLock, OnceLock};

use foldhash::HashMap;

use super::pattern::Query;
use super::syntax::Syntax;
use super::table::LANGUAGES;
use crate::base::RepoPath;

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

/// What makes a declaration public.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Visibility {
    /// This word before its name.
    Marked(&'static str),
    Exported,
    Capitalised,
    /// Anything not marked private, by a word, a section or a leading underscore.
    Assumed,
    /// As `Assumed`, but `static` hides a function and a class starts out private.
    Linkage,
}

pub(super) struct Grammar {
    pub language: fn() -> tree_sitter::Language,
    pub query: &'static [&'static str],
    pub visibility: Visibility,
    pub compiled: OnceLock<Result<Query, String>>,
}

/// How names are found.
#[derive(Clone, Copy)]
pub(super) enum Structure {
    Parsed(&'static Grammar),
    /// After words such as `fun` and `class`.
    Keywords,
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
    pub(super) syntax: Syntax,
    pub(super) structure: Structure,
}

static BY_PATTERN: LazyLock<HashMap<&str, &Language>> = LazyLock::new(|| {
    let patterns = |language: &'static Language| language.files.split(' ').map(move |file| (file, language));
    LANGUAGES.iter().flat_map(patterns).collect()
});

impl Language {
    /// By the file's name alone.
    pub fn of_path(path: &RepoPath) -> Option<&'static Self> {
        let name = path.name().to_ascii_lowercase();
        let known = |pattern: &str| BY_PATTERN.get(pattern).copied();
        let by_extension = |name: &str| known(name.get(name.rfind('.')?..)?);
        let without_suffix = || {
            // `config.h.in`, `settings.py.example`, `Dockerfile.dev`
            let (stem, suffix) = name.rsplit_once('.')?;
            let is_sample = ["in", "dist", "example", "sample", "template", "tpl"].contains(&suffix);
            known(stem).filter(|language| language.role == Role::Build).or_else(|| {
                by_extension(stem).filter(|language| is_sample && language.role != Role::Document)
            })
        };
        known(&name)
            .filter(|_| !name.starts_with('!'))
            .or_else(|| by_extension(&name))
            .or_else(without_suffix)
    }

    /// By the file's name, or else by how it starts.
    pub fn of(path: &RepoPath, text: &str) -> Option<&'static Self> {
        let named = Self::of_path(path);
        match named {
            Some(_) if path.extension().as_deref() == Some("h") => Self::with_pattern(header_dialect(text)),
            // Qt keeps its translations in XML files named `.ts`.
            _ if text.starts_with("<?xml") && named.is_none_or(|language| language.role == Role::Program) => {
                Self::with_pattern(".xml")
            }
            Some(_) => named,
            None if text.starts_with("#!") => Self::of_script(text),
            None if text.starts_with("<?php") => Self::with_pattern(".php"),
            // Nearly every dot file and unknown format that starts like this takes `#` comments.
            None if path.name().starts_with('.') || text.starts_with("# ") => {
                Self::with_pattern(".gitignore")
            }
            None => None,
        }
    }

    pub(super) fn with_pattern(pattern: &str) -> Option<&'static Self> {
        BY_PATTERN.get(pattern).copied()
    }

    /// `python3.12` and `Python` both give Python.
    pub(super) fn run_by(program: &str) -> Option<&'static Self> {
        let program = program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        Self::with_pattern(&format!("!{}", program.to_ascii_lowercase()))
    }

    fn of_script(text: &str) -> Option<&'static Self> {
        let words = text.lines().next()?.split(['/', ' ', '\t', '!']);
        words.rev().find_map(Self::run_by).or_else(|| Self::run_by("sh"))
    }
}

/// C, C++ and Objective-C all name their headers `.h`.
fn header_dialect(text: &str) -> &'static str {
    let opens = |line: &str, words: &[&str]| words.iter().any(|word| line.trim_start().starts_with(word));
    let dialect = |line: &str| {
        if opens(line, &["@interface ", "@protocol "]) {
            return Some(".m");
        }
        let words = ["namespace ", "class ", "template <", "template<", "public:", "using "];
        (opens(line, &words) || line.contains("std::")).then_some(".cpp")
    };
    text.lines().find_map(dialect).unwrap_or(".c")
}
