//! Tests that each fail their own assertion, over an error that a server caught, all log the same traceback.

use std::ops::Range;

use foldhash::HashMap;

use super::cause::{TraceStyle, cause_of, opens_captured_output};
use crate::base::Digest;

const OPENING: &[u8] = b"Traceback (most recent call last):";
const MOST_REMEMBERED: usize = 1000;

#[derive(Default)]
pub struct LoggedTracebacks {
    /// The test under which each was given whole.
    told: HashMap<Digest, String>,
}

/// The outer frames of a traceback that has been given before. Its last frame and its error stay.
pub struct Retold {
    pub lines: Range<usize>,
    /// A line to give in their place.
    pub remark: String,
}

impl LoggedTracebacks {
    pub fn find(&mut self, report: &[u8], test: &str) -> Vec<Retold> {
        let lines: Vec<&[u8]> = report.split(|byte| *byte == b'\n').collect();
        let captured = lines.iter().position(|line| opens_captured_output(line)).unwrap_or(lines.len());
        let openings = (captured..lines.len()).filter(|at| lines[*at] == OPENING);
        openings.filter_map(|opening| self.retold(&lines, opening, test)).collect()
    }

    fn retold(&mut self, lines: &[&[u8]], opening: usize, test: &str) -> Option<Retold> {
        let error = (opening + 1..lines.len()).find(|at| !lines[*at].starts_with(b"  "))?;
        let last_frame = (opening..error).rfind(|at| lines[*at].starts_with(b"  File "))?;
        let cause = cause_of(TraceStyle::Python, &lines[opening..=error].join(&b'\n'))?;
        if let Some(told) = self.told.get(&cause) {
            let remark = format!("warlock: outer frames left out; {told} logged the same error\n");
            return Some(Retold { lines: opening + 1..last_frame, remark });
        }
        if self.told.len() < MOST_REMEMBERED {
            self.told.insert(cause, test.to_owned());
        }
        None
    }
}
