//! One file of a task, as a reader is shown it.

use std::fmt;

use serde::Serialize;

use super::explanation::Span;
use crate::base::RepoPath;
use crate::map::index::{Freshness, Map};

#[derive(Clone, Debug, Serialize)]
pub struct Hit {
    pub path: RepoPath,
    /// The estimated chance that this is the file; over all files they add up to 1.
    pub score: f64,
    pub why: String,
    /// From its page if that line is current, and else the built-in one for the file as it is now.
    pub line: String,
    /// Of its line on the page.
    pub state: Freshness,
    pub symbols: Vec<Span>,
}

impl Hit {
    /// Takes the state of its line from the page, and the line too if a model may have written it.
    pub(super) fn on_its_page(self, map: &Map) -> Self {
        let Some(directory) = self.path.parent().and_then(|directory| map.directory(&directory)) else {
            return self;
        };
        let is_plain = directory.state == Freshness::Fresh && directory.lines.model == 0;
        if directory.folded || directory.state == Freshness::Unpacted || is_plain {
            return Self { state: directory.state, ..self };
        }
        match map.snapshot().file(&self.path).and_then(|file| map.line(file)).filter(|line| line.current) {
            Some(line) => Self { state: Freshness::Fresh, line: line.prose, ..self },
            None => Self { state: Freshness::Stale, ..self },
        }
    }
}

/// Compact plain text, without a final line end.
impl fmt::Display for Hit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} [{}] {}", self.path, self.state.label(), self.line)?;
        let symbols: Vec<String> =
            self.symbols.iter().map(|it| format!("{} {}-{}", it.name, it.start, it.end)).collect();
        if !symbols.is_empty() {
            write!(f, "\n  at: {}", symbols.join(", "))?;
        }
        write!(f, "\n  why: {}", self.why)
    }
}
