//! How a parse went, and the limits that can stop one.

use std::fmt;

use crate::base::text;

pub const MAX_BYTES: usize = 2 << 20;
pub const MAX_DEPTH: usize = 2_000;

/// How far the names can be trusted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Parse {
    /// No grammar was tried.
    #[default]
    Lexical,
    /// The grammar accepted all that could declare something.
    Clean,
    /// The grammar did not accept all of it. That is no proof that the code is wrong.
    Errors,
    /// The parser was stopped, and the names were read without it.
    Limited(Limit),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Limit {
    Size,
    Work,
    Nesting,
}

/// Completes "not parsed, because …".
impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Size => write!(f, "it is over the size limit of {}", text::size(MAX_BYTES as u64)),
            Self::Work => write!(f, "it is over the limit on parser work"),
            Self::Nesting => {
                write!(f, "it is over the nesting limit of {} levels", text::grouped(MAX_DEPTH as u64))
            }
        }
    }
}
