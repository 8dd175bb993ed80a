//! Holds the original and the filtered text side by side until it is clear which of them to give.
//!
//! Output is filtered as it arrives, yet must never end up longer than it was, nor be touched if it is short.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use super::text::Filter;

/// Output of up to this many bytes is never touched.
pub const SHORT: u64 = 2048;
/// More than the longest last line, so that the result is always the shorter.
const LEAST_SAVING: usize = 512;
const MOST_HELD: usize = 1 << 20;
const LONGEST_HELD: Duration = Duration::from_secs(10);

pub fn is_worthwhile(original: usize, saved: usize) -> bool {
    saved >= LEAST_SAVING && saved >= original / 10
}

#[derive(Default)]
pub struct Gate {
    pub filter: Filter,
    /// The original of what has not been written yet. Empty once the gate is open.
    original: Vec<u8>,
    held_since: Option<Instant>,
    open: bool,
}

impl Gate {
    pub fn feed(&mut self, chunk: &[u8]) {
        if !self.open {
            self.original.extend(chunk);
        }
        self.filter.feed(chunk);
    }

    /// Whether something has been left out for good.
    pub fn is_open(&self) -> bool {
        self.open
    }

    pub fn should_open(&self) -> bool {
        !self.open && is_worthwhile(self.original.len(), self.filter.kept().omitted.bytes)
    }

    pub fn open(&mut self) {
        (self.open, self.original) = (true, Vec::new());
    }

    /// Writes what must not pile up. On a tick, also writes what a reader may be waiting for.
    pub fn advance(&mut self, tick: bool, out: &mut dyn Write) -> io::Result<()> {
        if self.open {
            return out.write_all(&std::mem::take(&mut self.filter.kept_mut().text));
        }
        if !tick && self.original.len() < MOST_HELD {
            return Ok(());
        }
        let kept = &mut self.filter.kept_mut().text;
        let agreed = kept.iter().zip(&self.original).take_while(|(kept, original)| kept == original).count();
        out.write_all(&kept[..agreed])?;
        kept.drain(..agreed);
        self.original.drain(..agreed);
        if kept.is_empty() && self.filter.kept().omitted.bytes == 0 {
            return Ok(());
        }
        let overdue = self.held_since.get_or_insert_with(Instant::now).elapsed() > LONGEST_HELD;
        if overdue || self.original.len() >= MOST_HELD { self.give_original(out) } else { Ok(()) }
    }

    /// For a gate that is not open: writes what is held as it came, and forgets what the filter left out.
    pub fn give_original(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.filter.settle();
        *self.filter.kept_mut() = Default::default();
        self.held_since = None;
        out.write_all(&std::mem::take(&mut self.original))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn output_that_cannot_be_shrunk_does_not_pile_up() {
        let padding = "x".repeat(1000);
        for line_end in ["\n", "\r"] {
            let output: String = (0..3000).map(|n| format!("warning {n} {padding}{line_end}")).collect();
            let (mut gate, mut out) = (Gate::default(), Vec::new());
            for chunk in output.as_bytes().chunks(50_000) {
                gate.feed(chunk);
                gate.advance(false, &mut out).unwrap();
                assert!(gate.original.len() < MOST_HELD && !gate.should_open());
            }
            gate.give_original(&mut out).unwrap();
            assert!(out == output.as_bytes());
        }
    }
}
