//! What `show` gives for several targets. One that fails costs none of the others.

use std::fmt;

use serde::Serialize;
use serde_json::json;

use super::notes::NoteLines;
use super::shown::Shown;
use crate::base::{Error, Result, text};

pub struct ShownTargets<'a> {
    outcomes: Vec<(&'a str, Result<Shown>)>,
}

impl<'a> ShownTargets<'a> {
    /// Calls `show` with each target and its hash. The hashes go by their order, since two targets may
    /// hold the same text.
    pub fn gather(
        targets: &[&'a str],
        known: &[&str],
        mut show: impl FnMut(&str, Option<&str>) -> Result<Shown>,
    ) -> Result<Self> {
        if !known.is_empty() && known.len() != targets.len() {
            return Err(Error::input(format!(
                "{} for {}; give one for each in their order, with 0 where you have none",
                text::count(known.len(), "known hash"),
                text::count(targets.len(), "target")
            )));
        }
        let outcome = |(at, target): (usize, &&'a str)| (*target, show(target, known.get(at).copied()));
        Ok(Self { outcomes: targets.iter().enumerate().map(outcome).collect() })
    }

    /// The outcome of a lone target, which reads and fails as it would by itself.
    pub fn only(&self) -> Option<Result<&Shown>> {
        let [(_, outcome)] = &self.outcomes[..] else { return None };
        Some(outcome.as_ref().map_err(Error::clone))
    }

    pub fn shows_nothing(&self) -> bool {
        self.outcomes.iter().all(|(_, outcome)| outcome.is_err())
    }

    /// Names the targets that failed, if any did.
    pub fn failure(&self) -> Option<Error> {
        let failed: Vec<(&str, &Error)> =
            self.outcomes.iter().filter_map(|(target, it)| Some((*target, it.as_ref().err()?))).collect();
        let (_, first) = failed.first()?;
        let names = text::up_to(3, failed.iter().map(|(target, _)| text::clip(target, 80)));
        let message = format!("{} of {} targets not shown: {names}", failed.len(), self.outcomes.len());
        Some(if self.shows_nothing() {
            Error::new(first.exit(), message)
        } else {
            Error::incomplete(message)
        })
    }

    pub fn json(&self) -> impl Serialize {
        let entry = |(target, outcome): &(&str, Result<Shown>)| {
            let error = outcome.as_ref().err().map(ToString::to_string);
            json!({"target": target, "shown": outcome.as_ref().ok(), "error": error})
        };
        json!({"targets": self.outcomes.iter().map(entry).collect::<Vec<_>>()})
    }
}

/// In the order asked for, with an empty line between targets and each note once.
impl fmt::Display for ShownTargets<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut notes = NoteLines::default();
        for (at, (target, outcome)) in self.outcomes.iter().enumerate() {
            if at > 0 {
                writeln!(f)?;
            }
            match outcome {
                Ok(shown) => shown.write(f, &mut notes)?,
                Err(cause) => {
                    let (target, cause) = (text::one_line(target), cause.to_string());
                    writeln!(f, "[not shown: {}: {}]", text::clip(&target, 80), text::clip(&cause, 600))?;
                }
            }
        }
        Ok(())
    }
}
