//! One-line errors, each tied to the exit code that scripts rely on.

use std::any::Any;
use std::fmt::{self, Display};
use std::io;
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;

use super::text;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Done,
    BadInput,
    BadPath,
    CheckFailed,
    /// A run stopped or partly failed; what finished is kept.
    Incomplete,
    Cancelled,
    /// The status of a program that warlock ran on the user's behalf.
    PassedOn(u8),
}

impl Exit {
    pub fn code(self) -> u8 {
        match self {
            Self::Done => 0,
            Self::BadInput => 1,
            Self::BadPath => 2,
            Self::CheckFailed => 3,
            Self::Incomplete => 4,
            Self::Cancelled => 130,
            Self::PassedOn(code) => code,
        }
    }
}

/// Why a run ended early, for a script that has to decide whether to start it again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Stop {
    Cancelled,
    Cap,
    BatchRunning,
    BatchOutOfReach,
    Provider,
    Other,
}

/// What failed, on which path, and what to do about it.
#[derive(Clone, Debug, Serialize)]
pub struct Error {
    #[serde(skip)]
    exit: Exit,
    kind: Stop,
    #[serde(rename = "reason")]
    message: String,
    #[serde(skip)]
    reason: Option<Arc<dyn Any + Send + Sync>>,
}

impl PartialEq for Error {
    fn eq(&self, other: &Self) -> bool {
        (self.exit, self.kind, &self.message) == (other.exit, other.kind, &other.message)
    }
}

impl Eq for Error {}

impl Error {
    pub fn new(exit: Exit, message: impl Display) -> Self {
        let kind = if exit == Exit::Cancelled { Stop::Cancelled } else { Stop::Other };
        Self { exit, kind, message: text::one_line(&message.to_string()), reason: None }
    }

    /// For a failure that a caller acts on, or that another view words in its own way. `Display` on the
    /// reason is the command line's wording.
    pub fn because(exit: Exit, reason: impl Display + Any + Send + Sync) -> Self {
        let error = Self::new(exit, &reason);
        Self { reason: Some(Arc::new(reason)), ..error }
    }

    pub fn stopped(kind: Stop, message: impl Display) -> Self {
        Self::incomplete(message).of_kind(kind)
    }

    pub fn of_kind(self, kind: Stop) -> Self {
        Self { kind, ..self }
    }

    pub fn input(message: impl Display) -> Self {
        Self::new(Exit::BadInput, message)
    }

    pub fn path(message: impl Display) -> Self {
        Self::new(Exit::BadPath, message)
    }

    pub fn incomplete(message: impl Display) -> Self {
        Self::new(Exit::Incomplete, message)
    }

    pub fn cancelled() -> Self {
        Self::new(Exit::Cancelled, "cancelled; what finished is kept")
    }

    /// `action` completes "cannot …", as in `read` or `write`.
    pub fn io(action: &str, path: impl AsRef<Path>, cause: &io::Error) -> Self {
        use io::ErrorKind::*;
        let (exit, explanation) = match cause.kind() {
            NotFound => (Exit::BadPath, "it does not exist; check the path".to_owned()),
            PermissionDenied => (Exit::BadPath, "permission denied; check its owner and mode".to_owned()),
            IsADirectory => (Exit::BadPath, "it is a directory; name a file".to_owned()),
            NotADirectory => (Exit::BadPath, "part of the path is not a directory; check it".to_owned()),
            StorageFull | QuotaExceeded => (Exit::Incomplete, "the disk is full; free some space".to_owned()),
            _ => (Exit::BadPath, cause.to_string()),
        };
        let error = Self::new(exit, format!("cannot {action} {}: {explanation}", path.as_ref().display()));
        Self { reason: Some(Arc::new(cause.kind())), ..error }
    }

    pub fn is_not_found(&self) -> bool {
        self.reason() == Some(&io::ErrorKind::NotFound)
    }

    pub fn reason<R: Any>(&self) -> Option<&R> {
        self.reason.as_ref()?.downcast_ref()
    }

    /// The same failure, worded by `word` if its reason is an `R`.
    pub fn worded<R: Any>(self, word: impl FnOnce(&R) -> String) -> Self {
        match self.reason().map(word) {
            Some(message) => Self { message: text::one_line(&message), ..self },
            None => self,
        }
    }

    pub fn kind(&self) -> Stop {
        self.kind
    }

    pub fn exit(&self) -> Exit {
        self.exit
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
