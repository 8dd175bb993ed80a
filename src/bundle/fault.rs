//! What is wrong with a file that someone typed, and where.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use crate::base::{Error, Exit, text};

const FAULTS_NAMED: usize = 10;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub file: PathBuf,
    /// From 1. A fault of the whole file has none.
    pub line: Option<usize>,
    /// The problem and its remedy, on one line.
    pub message: String,
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = text::one_line(&self.file.to_string_lossy());
        match self.line {
            Some(line) => write!(f, "{file}, line {line}: {}", self.message),
            None => write!(f, "{file}: {}", self.message),
        }
    }
}

/// Gathers what is found in one file, so that a single attempt shows all of it.
pub struct Findings<'a> {
    file: &'a Path,
    pub faults: Vec<Fault>,
    pub warnings: Vec<Fault>,
}

impl<'a> Findings<'a> {
    pub fn new(file: &'a Path) -> Self {
        Self { file, faults: Vec::new(), warnings: Vec::new() }
    }

    pub fn fault(&mut self, line: impl Into<Option<usize>>, message: impl Display) {
        self.faults.push(self.finding(line.into(), message));
    }

    pub fn warn(&mut self, line: usize, message: impl Display) {
        self.warnings.push(self.finding(Some(line), message));
    }

    fn finding(&self, line: Option<usize>, message: impl Display) -> Fault {
        Fault { file: self.file.to_owned(), line, message: text::one_line(&message.to_string()) }
    }
}

pub fn as_error(faults: &[Fault], exit: Exit) -> Error {
    let mut named: Vec<String> = faults.iter().take(FAULTS_NAMED).map(Fault::to_string).collect();
    if faults.len() > FAULTS_NAMED {
        named.push(format!("And {} more", faults.len() - FAULTS_NAMED));
    }
    Error::new(exit, named.join(". "))
}

pub fn quoted(key: &str) -> String {
    format!("\"{}\"", text::clip(key, 40))
}
