//! Why a question to a model went unanswered.

use std::fmt;

use super::ledger::dollars;
use crate::base::{Error, Exit, Stop, text};

/// Each message is one line, with its remedy and without any key.
#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    /// A cap was reached. Every later call fails in the same way.
    Capped(CapReached),
    /// No call can succeed. Every later call fails in the same way.
    Fatal(String),
    /// This call got no answer, after any retries.
    Call(String),
    /// The model answered, but not with the JSON that was asked for.
    Unusable(String),
    /// The model, or the provider's filter, would not answer. Asking again would be paid for in vain.
    Declined(String),
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Capped(cap) => cap.fmt(f),
            Self::Fatal(message)
            | Self::Call(message)
            | Self::Unusable(message)
            | Self::Declined(message) => f.write_str(message),
        }
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Capped(cap) => Self::because(Exit::Incomplete, cap).of_kind(Stop::Cap),
            other => Self::stopped(Stop::Provider, other),
        }
    }
}

/// Amounts are in dollars.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CapReached {
    Calls(u64),
    /// The next call could pass it.
    Cost(f64),
    ByOneCall {
        worst_case: f64,
        cap: f64,
    },
}

impl CapReached {
    /// `calls` and `cost` are what a view calls the two caps.
    pub fn with_names(self, calls: &str, cost: &str) -> String {
        const REMEDY: &str = "run it again to go on from here";
        match self {
            Self::Calls(cap) => {
                format!("stopped at {calls}, after {}; {REMEDY}", text::count(cap as usize, "call"))
            }
            Self::Cost(cap) => {
                format!("stopped at {cost} {}, which the next call could pass; {REMEDY}", dollars(cap))
            }
            Self::ByOneCall { worst_case, cap } => {
                format!(
                    "one call could cost {}, which is over {cost} {}; raise it",
                    dollars(worst_case),
                    dollars(cap)
                )
            }
        }
    }
}

impl fmt::Display for CapReached {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.with_names("--max-calls", "--max-cost"))
    }
}
