//! The answer to `refs`, and its wording.

use std::fmt;

use serde::Serialize;

use super::uses::{Declaration, Use};
use crate::base::{RepoPath, near, secrets, text};
use crate::source::names::Certainty;

/// How many overrides and calls the text names.
const NAMED: usize = 12;

#[derive(Clone, Debug, Default, Serialize)]
pub struct References {
    pub name: String,
    pub declarations: Vec<Declaration>,
    pub uses: Vec<Use>,
    /// What overrides or implements it, or derives from it.
    pub overrides: Vec<Declaration>,
    /// What it overrides or implements.
    pub overridden: Vec<Declaration>,
    /// What its calls resolve to.
    pub calls: Vec<Declaration>,
    /// With those that the limit left out.
    pub declaration_count: usize,
    pub use_count: usize,
    /// Those of `use_count` that are only possible.
    pub possible_use_count: usize,
    /// The uses that belong to another declaration, which are left out.
    pub other_use_count: usize,
    /// Names that the code does hold, where it does not hold this one.
    pub near_matches: Vec<String>,
    #[serde(skip)]
    pub scope: RepoPath,
}

impl References {
    /// What to say if nothing was found.
    pub fn advice(&self, scope: &RepoPath) -> Option<String> {
        (self.declaration_count + self.use_count + self.other_use_count == 0).then(|| {
            let advice = near::advice(&self.near_matches, "check its spelling, or ask `route`");
            format!("no code in {scope} names `{}`; {advice}", text::clip(&text::one_line(&self.name), 80))
        })
    }

    fn write_uses(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for group in self.uses.chunk_by(|a, b| (a.certainty, &a.declaration) == (b.certainty, &b.declaration))
        {
            match (group[0].certainty, &group[0].declaration) {
                (Certainty::Possible, _) => writeln!(f, "\nPossible, since the code does not settle them:")?,
                (Certainty::Resolved, Some(target)) => writeln!(f, "\nOf {}:", text::one_line(target))?,
                (Certainty::Resolved, None) => writeln!(f)?,
            }
            for in_file in group.chunk_by(|a, b| a.path == b.path) {
                writeln!(f, "{}", in_file[0].path)?;
                in_file.iter().try_for_each(|found| writeln!(f, "  {found}"))?;
            }
        }
        Ok(())
    }
}

/// `3 uses`, or `3 uses (1 only possible)`.
pub fn count_uses(all: usize, possible: usize) -> String {
    let doubt = if possible == 0 {
        String::new()
    } else {
        format!(" ({} only possible)", text::grouped(possible as u64))
    };
    text::count(all, "use") + &doubt
}

impl fmt::Display for References {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let declared = text::count(self.declaration_count, "declaration");
        write!(
            f,
            "{}: {declared}, {}",
            text::one_line(&self.name),
            count_uses(self.use_count, self.possible_use_count)
        )?;
        if !self.scope.is_root() {
            write!(f, " in {}", self.scope)?;
        }
        if self.other_use_count > 0 {
            write!(f, "; {} left out", text::count(self.other_use_count, "namesake"))?;
        }
        writeln!(f)?;
        self.declarations.iter().try_for_each(|declaration| writeln!(f, "{declaration}"))?;
        for (relation, related) in [("overrides", &self.overridden), ("overridden by", &self.overrides)] {
            let is_type = related.first().is_some_and(|it| it.kind.is_type());
            let relation = if is_type { "extended by" } else { relation };
            related
                .iter()
                .take(NAMED)
                .try_for_each(|declaration| writeln!(f, "  {relation} {declaration}"))?;
            if related.len() > NAMED {
                writeln!(f, "  {relation} {} more", related.len() - NAMED)?;
            }
        }
        if !self.calls.is_empty() {
            writeln!(
                f,
                "  calls {}",
                text::up_to(NAMED, self.calls.iter().map(|it| text::one_line(&it.symbol)))
            )?;
        }
        self.write_uses(f)?;
        if self.uses.iter().any(|found| found.text.contains(secrets::MASK)) {
            writeln!(f, "[{}]", secrets::NOTICE)?;
        }
        match self.declaration_count + self.use_count - self.declarations.len() - self.uses.len() {
            0 => Ok(()),
            more => writeln!(
                f,
                "[{} more; narrow the search to a path or qualify the name]",
                text::grouped(more as u64)
            ),
        }
    }
}
