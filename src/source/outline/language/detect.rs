//! How a file's language is told.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::definition::{Feature, Language, Role};
use super::table::LANGUAGES;
use crate::base::RepoPath;

/// Whether the name alone says that this is program source, with or without a grammar.
pub fn is_source(path: &RepoPath) -> bool {
    Language::of_path(path).is_some_and(|language| language.role == Role::Program)
}

impl Feature {
    /// By the file's name alone.
    pub fn holds_for(self, path: &RepoPath) -> bool {
        Language::of_path(path).is_some_and(|language| language.has(self))
    }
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

    /// What to try if the file does not parse in this language. A header may be C++ and show no sign of it.
    pub fn superset_for(&self, path: &RepoPath) -> Option<&'static Self> {
        let cpp = Self::with_pattern(".cpp").filter(|cpp| !std::ptr::eq(*cpp, self))?;
        (path.extension()? == "h").then_some(cpp)
    }

    pub fn with_pattern(pattern: &str) -> Option<&'static Self> {
        BY_PATTERN.get(pattern).copied()
    }

    /// By the word after a Markdown fence.
    pub fn of_fence(word: &str) -> Option<&'static Self> {
        let named = LANGUAGES.iter().find(|language| language.fence == Some(word));
        named.or_else(|| Self::with_pattern(&format!(".{word}")))
    }

    /// `python3.12` and `Python` both give Python.
    pub fn run_by(program: &str) -> Option<&'static Self> {
        let program = program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        Self::with_pattern(&format!("!{}", program.to_ascii_lowercase()))
    }

    fn of_script(text: &str) -> Option<&'static Self> {
        let words = text.lines().next()?.split(['/', ' ', '\t', '!']);
        words.rev().find_map(Self::run_by).or_else(|| Self::run_by("sh"))
    }
}

const CPP_OPENINGS: &[&str] = &[
    "class ",
    "enum class ",
    "explicit ",
    "namespace ",
    "private:",
    "protected:",
    "public:",
    "template <",
    "template<",
    "using ",
    "virtual ",
];

/// C, C++ and Objective-C all name their headers `.h`.
fn header_dialect(text: &str) -> &'static str {
    let opens = |line: &str, words: &[&str]| words.iter().any(|word| line.trim_start().starts_with(word));
    let dialect = |line: &str| {
        if opens(line, &["@interface ", "@protocol "]) {
            return Some(".m");
        }
        let has_base = opens(line, &["struct "])
            && line.split(['{', ';', '/']).next().is_some_and(|head| head.contains(':'));
        (opens(line, CPP_OPENINGS) || has_base || line.contains("std::")).then_some(".cpp")
    };
    text.lines().find_map(dialect).unwrap_or(".c")
}
