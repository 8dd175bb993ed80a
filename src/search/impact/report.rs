//! The answer to `impact`, and its wording.

use std::fmt;

use serde::Serialize;

use super::changes::Alteration;
use crate::base::{RepoPath, secrets, text};
use crate::search::lookup::{Declaration, Use, count_uses};
use crate::source::names::Certainty;
use crate::source::outline::Kind;

/// How many overrides and other files the text names.
const NAMED: usize = 5;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Impact {
    /// The worst news first.
    pub symbols: Vec<ReachedSymbol>,
    /// With those that the limit left out.
    pub symbol_count: usize,
    /// Changed or named files in which no listed symbol changed: settings, documents, imports or comments.
    pub other_files: Vec<RepoPath>,
    /// The best first.
    pub tests: Vec<AffectedTest>,
    /// With those that use a symbol and that the limit left out.
    pub test_count: usize,
    /// Runs those of `tests` that the project's manifests show a way to run.
    pub command: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ReachedSymbol {
    pub path: RepoPath,
    pub symbol: String,
    pub kind: Kind,
    /// In the old version, if it was removed.
    pub line: usize,
    /// `None` if it was asked about by name.
    pub change: Option<Alteration>,
    /// Those that are left behind come first.
    pub uses: Vec<Use>,
    pub overrides: Vec<Declaration>,
    /// With those that the limit left out.
    pub use_count: usize,
    pub possible_use_count: usize,
    pub left_behind_count: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct AffectedTest {
    pub path: RepoPath,
    pub why: String,
}

impl Impact {
    pub fn is_empty(&self) -> bool {
        self.symbols.is_empty() && self.other_files.is_empty() && self.tests.is_empty()
    }
}

impl fmt::Display for ReachedSymbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let change = match self.change {
            Some(Alteration::Added) => "added, ",
            Some(Alteration::Removed) => "removed, ",
            Some(Alteration::Signature) => "new signature, ",
            Some(Alteration::Body) => "edited, ",
            None => "",
        };
        write!(f, "{}:{} {}: {change}", self.path, self.line, text::one_line(&self.symbol))?;
        write!(f, "{}", count_uses(self.use_count, self.possible_use_count))?;
        if self.left_behind_count > 0 {
            write!(f, ", {} LEFT BEHIND", self.left_behind_count)?;
        }
        writeln!(f)?;
        for found in &self.uses {
            let doubt = if found.certainty == Certainty::Possible { "[possible] " } else { "" };
            let mismatch = found.mismatch.map(|mismatch| format!("[{mismatch}] ")).unwrap_or_default();
            writeln!(f, "  {mismatch}{doubt}{}:{found}", found.path)?;
        }
        if self.use_count > self.uses.len() && !self.uses.is_empty() {
            writeln!(f, "  [{} more]", text::grouped((self.use_count - self.uses.len()) as u64))?;
        }
        if !self.overrides.is_empty() {
            let relation = if self.kind.is_type() { "extended" } else { "overridden" };
            writeln!(
                f,
                "  {relation} by {}",
                text::up_to(NAMED, self.overrides.iter().map(|it| text::one_line(&it.target())))
            )?;
        }
        Ok(())
    }
}

impl fmt::Display for Impact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_empty() {
            return writeln!(f, "Nothing has changed; name a base or a symbol.");
        }
        self.symbols.iter().try_for_each(|symbol| write!(f, "{symbol}"))?;
        if self.symbol_count > self.symbols.len() {
            writeln!(
                f,
                "[{}; raise the limit or name some]",
                text::count(self.symbol_count - self.symbols.len(), "more symbol")
            )?;
        }
        if self.symbols.iter().flat_map(|symbol| &symbol.uses).any(|found| found.text.contains(secrets::MASK))
        {
            writeln!(f, "[{}]", secrets::NOTICE)?;
        }
        if !self.other_files.is_empty() {
            writeln!(
                f,
                "Outside any symbol, so no use was traced: {}",
                text::up_to(NAMED, &self.other_files)
            )?;
        }
        if self.tests.is_empty() {
            return writeln!(f, "\nNo test was found for this; run them all.");
        }
        writeln!(f, "\nTests, likeliest first; others may reach this too:")?;
        self.tests
            .iter()
            .try_for_each(|test| writeln!(f, "  {}: {}", test.path, text::one_line(&test.why)))?;
        if self.test_count > self.tests.len() {
            writeln!(f, "  [{} more]", text::grouped((self.test_count - self.tests.len()) as u64))?;
        }
        self.command.iter().try_for_each(|command| writeln!(f, "Run: {}", text::printable(command)))
    }
}
