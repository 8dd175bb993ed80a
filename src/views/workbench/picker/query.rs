//! What a picker can list, and the rows that it gets back.

use crate::base::RepoPath;
use crate::views::workbench::keymap::{Action, Group};
use crate::views::workbench::target::Target;
use crate::views::workbench::widgets::Line;

#[derive(Clone, PartialEq)]
pub enum Query {
    Actions,
    Symbols,
    Grep,
    /// Of the names on a line.
    Definitions(Target),
    /// The names on a line, to list the uses of one.
    UsedNames(Target),
    /// A file, and a symbol that it declares.
    Uses(RepoPath, String),
}

impl Query {
    pub fn title(&self) -> String {
        match self {
            Self::Actions => "Actions".to_owned(),
            Self::Symbols => "Symbols".to_owned(),
            Self::Grep => "Grep".to_owned(),
            Self::Definitions(_) => "Go to the definition of".to_owned(),
            Self::UsedNames(_) => "List the uses of".to_owned(),
            Self::Uses(_, symbol) => format!("Uses of {symbol}"),
        }
    }

    pub fn placeholder(&self) -> &'static str {
        match self {
            Self::Actions => "what to do",
            Self::Symbols => "a name, or Type.name",
            Self::Grep => "a regular expression",
            Self::Definitions(_) | Self::UsedNames(_) | Self::Uses(..) => "narrow the list",
        }
    }

    pub fn if_empty(&self) -> &'static str {
        match self {
            Self::Definitions(_) | Self::UsedNames(_) => {
                "Nothing on that line is declared in this repository."
            }
            Self::Uses(..) => "No use was found.",
            Self::Actions | Self::Symbols | Self::Grep => "Nothing matches.",
        }
    }

    /// Whether what is typed is searched for. Otherwise it narrows a list that is found once.
    pub fn is_live(&self) -> bool {
        matches!(self, Self::Symbols | Self::Grep)
    }
}

#[derive(Clone)]
pub enum Picked {
    Act(Action, Group),
    Go(Target),
    Ask(Query),
}

pub struct Candidate {
    pub row: Line,
    /// What typing is matched against.
    pub words: String,
    /// What the preview shows.
    pub place: Option<Target>,
    pub picked: Picked,
}

#[derive(Default)]
pub struct Candidates {
    pub listed: Vec<Candidate>,
    /// With those that are not listed.
    pub count: usize,
}

impl From<Vec<Candidate>> for Candidates {
    fn from(listed: Vec<Candidate>) -> Self {
        Self { count: listed.len(), listed }
    }
}
