//! Declarations and uses as replies give them.

use std::fmt;

use rayon::prelude::*;
use serde::Serialize;

use super::symbols;
use crate::base::{RepoPath, text};
use crate::map::describe::check::holds_name;
use crate::search::workspace::Workspace;
use crate::source::names::{self, Certainty, FileId, Mismatch, Project, Reference};
use crate::source::outline::part::Part;
use crate::source::outline::{Kind, Symbol};

const LONGEST_LINE: usize = 120;
const LONGEST_NAME: usize = 60;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Declaration {
    pub path: RepoPath,
    /// With its parent, as `show` takes it.
    pub symbol: String,
    pub kind: Kind,
    pub start: usize,
    pub end: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct Use {
    pub path: RepoPath,
    pub line: usize,
    /// The symbol that encloses it.
    pub within: Option<String>,
    /// The line, without comments.
    pub text: String,
    pub certainty: Certainty,
    /// The base or the override that the code names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub via: Option<String>,
    /// `path#Symbol`, where several were asked about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub declaration: Option<String>,
    /// Why a change has left it behind.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mismatch: Option<Mismatch>,
}

impl Declaration {
    pub fn new(path: &RepoPath, symbol: &Symbol) -> Self {
        Self {
            path: path.clone(),
            symbol: symbol.qualified(),
            kind: symbol.kind,
            start: symbol.start,
            end: symbol.end,
        }
    }

    /// `None` for a parameter, a local variable and whatever else no outline lists.
    pub fn of(workspace: &Workspace, declared: &names::Declaration) -> Option<Self> {
        let symbols = workspace.facts(declared.file).symbols();
        let symbol =
            symbols.iter().find(|symbol| symbol.line == declared.line() && symbol.name == declared.name)?;
        Some(Self::new(workspace.path(declared.file), symbol))
    }

    /// Each once, in the order given.
    pub fn all<'r>(
        workspace: &Workspace,
        declared: impl IntoIterator<Item = names::Declaration<'r>>,
    ) -> Vec<Self> {
        let (mut seen, mut all) = (Vec::new(), Vec::<Self>::new());
        for declared in declared {
            if !seen.contains(&declared) {
                seen.push(declared);
                let is_new = |new: &Self| {
                    all.iter().all(|known| (&known.path, &known.symbol) != (&new.path, &new.symbol))
                };
                all.extend(Self::of(workspace, &declared).filter(is_new));
            }
        }
        all
    }

    pub fn target(&self) -> String {
        format!("{}#{}", self.path, self.symbol)
    }
}

impl fmt::Display for Declaration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { path, symbol, kind, start, end } = self;
        write!(f, "{path}:{} {kind} {}", symbols::lines(*start, *end), text::one_line(symbol))
    }
}

/// What follows the file's path.
impl fmt::Display for Use {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.line)?;
        if let Some(within) = &self.within {
            write!(f, " in {}", text::one_line(within))?;
        }
        if let Some(via) = &self.via {
            write!(f, ", via {}", text::one_line(via))?;
        }
        write!(f, ": {}", self.text)
    }
}

/// The resolved before the possible, and the product before its tests.
pub fn order(workspace: &Workspace, reference: &Reference) -> (Certainty, Part, FileId, usize) {
    let part = workspace.corpus.member(reference.file).map_or(Part::Product, |member| member.part);
    (reference.certainty, part, reference.file, reference.line)
}

/// One use for each reference. Only their files are read.
pub fn quote(workspace: &Workspace, references: &[Reference]) -> Vec<Use> {
    let mut places: Vec<usize> = (0..references.len()).collect();
    places.sort_by_key(|at| references[*at].file);
    let in_file = |places: &[usize]| {
        let file = references[places[0]].file;
        let (path, source) = (workspace.path(file), workspace.text(file));
        let outline = workspace.facts(file).outline(path, source);
        let wanted: Vec<usize> = places.iter().map(|at| references[*at].line).collect();
        let lines = outline.numbered_code(source, &wanted);
        let quoted = |at: &usize| {
            let reference = &references[*at];
            let mut on_line =
                lines.iter().filter(|(number, _)| *number == reference.line).map(|(_, line)| line);
            // A notebook may have several lines of code on one of the file.
            let code = on_line.clone().find(|line| holds_name(line, reference.name)).or(on_line.next());
            let found = Use {
                path: path.clone(),
                line: reference.line,
                within: outline.enclosing(reference.line).map(within),
                text: code
                    .map(|code| excerpt(code, code.find(reference.name).unwrap_or(0)))
                    .unwrap_or_default(),
                certainty: reference.certainty,
                via: reference.via.and_then(|via| Declaration::of(workspace, &via)).map(|via| via.symbol),
                declaration: None,
                mismatch: None,
            };
            (*at, found)
        };
        places.iter().map(quoted).collect::<Vec<_>>()
    };
    let mut uses: Vec<(usize, Use)> =
        places.par_chunk_by(|a, b| references[*a].file == references[*b].file).flat_map(in_file).collect();
    uses.sort_by_key(|(at, _)| *at);
    uses.into_iter().map(|(_, found)| found).collect()
}

pub fn within(symbol: &Symbol) -> String {
    text::clip(&symbol.qualified(), LONGEST_NAME).into_owned()
}

/// A long line is shown from just before the offset `at`.
pub fn excerpt(line: &str, at: usize) -> String {
    let indent = line.len() - line.trim_start().len();
    let is_far = at.saturating_sub(indent) > LONGEST_LINE * 3 / 4 && line.len() - indent > LONGEST_LINE;
    let start = if is_far { line.floor_char_boundary(at - LONGEST_LINE / 3) } else { indent };
    let shown = text::one_line(&line[start..line.floor_char_boundary(start + 8 * LONGEST_LINE)]);
    text::clip(&if is_far { format!("…{shown}") } else { shown }, LONGEST_LINE).into_owned()
}
