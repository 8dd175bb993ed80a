//! What is wrong with a file that someone typed, and where.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use crate::base::{Error, Exit, text};

const FAULTS_NAMED: usize = 10;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub file: PathBuf,
    /// From 1. A fault of the whole file has none.
    pub line: Option<usize>,
    /// On one line, and with the remedy unless filling the gaps is one.
    problem: String,
    /// Levels are missing, which each view has its own way to fill.
    is_fillable: bool,
}

impl Diagnostic {
    /// `how_to_fill` completes "write each, or …".
    pub fn message(&self, how_to_fill: &str) -> String {
        if self.is_fillable {
            format!("{}; write each, or {how_to_fill}", self.problem)
        } else {
            self.problem.clone()
        }
    }
}

impl Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = text::one_line(&self.file.to_string_lossy());
        let message = self.message("pass --fill-missing repeat-last");
        match self.line {
            Some(line) => write!(f, "{file}, line {line}: {message}"),
            None => write!(f, "{file}: {message}"),
        }
    }
}

/// Gathers what is found in one file, so that a single attempt shows all of it.
pub struct Diagnostics<'a> {
    file: &'a Path,
    pub faults: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

impl<'a> Diagnostics<'a> {
    pub fn new(file: &'a Path) -> Self {
        Self { file, faults: Vec::new(), warnings: Vec::new() }
    }

    pub fn fault(&mut self, line: impl Into<Option<usize>>, message: impl Display) {
        self.faults.push(self.diagnostic(line.into(), message));
    }

    pub fn fillable_fault(&mut self, problem: impl Display) {
        self.faults.push(Diagnostic { is_fillable: true, ..self.diagnostic(None, problem) });
    }

    pub fn warn(&mut self, line: usize, message: impl Display) {
        self.warnings.push(self.diagnostic(Some(line), message));
    }

    fn diagnostic(&self, line: Option<usize>, message: impl Display) -> Diagnostic {
        Diagnostic {
            file: self.file.to_owned(),
            line,
            problem: text::one_line(&message.to_string()),
            is_fillable: false,
        }
    }
}

pub fn as_error(faults: &[Diagnostic], exit: Exit) -> Error {
    let mut named: Vec<String> = faults.iter().take(FAULTS_NAMED).map(Diagnostic::to_string).collect();
    if faults.len() > FAULTS_NAMED {
        named.push(format!("And {} more", faults.len() - FAULTS_NAMED));
    }
    Error::new(exit, named.join(". "))
}

pub fn quoted(key: &str) -> String {
    format!("\"{}\"", text::clip(key, 40))
}
