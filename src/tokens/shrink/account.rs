//! What shrinking saved and what it cost, for the savings ledger.

use std::io::{self, Write};
use std::time::Duration;

use super::{Invocation, archive};
use crate::base::{Hasher, Warnings, tokens};
use crate::tokens::usage::savings::{self, SavingKind};

/// An agent cuts a long result short by itself, so the rest was never going to be paid for. These are Claude
/// Code's limits: 30,000 characters for a command, and 25,000 tokens for an MCP tool such as `expand`.
const MOST_CREDITED: usize = 7500;
const MOST_READ: usize = 25_000;
const RERUN_WINDOW: Duration = Duration::from_mins(5);

/// Measures what a reader is given.
pub struct CountedOutput<'a> {
    out: &'a mut dyn Write,
    tokens: usize,
    /// Blind to order and to numbers, which differ between two runs that say the same.
    letters: [u32; 26],
    mid_line: bool,
}

impl<'a> CountedOutput<'a> {
    pub fn new(out: &'a mut dyn Write) -> Self {
        Self { out, tokens: 0, letters: [0; 26], mid_line: false }
    }

    pub fn end_line(&mut self) -> io::Result<()> {
        if self.mid_line { self.write_all(b"\n") } else { Ok(()) }
    }
}

impl Write for CountedOutput<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write_all(bytes)?;
        if self.tokens < MOST_READ {
            self.tokens += tokens::estimate(&String::from_utf8_lossy(bytes));
            // The rest are hex digits, as in addresses and handles.
            bytes
                .iter()
                .filter(|byte| matches!(byte, b'g'..=b'z'))
                .for_each(|byte| self.letters[usize::from(byte - b'a')] += 1);
        }
        self.mid_line = bytes.last().map_or(self.mid_line, |last| *last != b'\n');
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// A command that is soon run again, and says the same again, may have been run for what was left out.
/// Its credit is taken back, with the cost of reading it twice.
pub fn credit(invocation: &Invocation, original_tokens: usize, shown: &CountedOutput, warnings: &Warnings) {
    let original = original_tokens.min(MOST_CREDITED);
    let record =
        |kind, tokens| savings::record(invocation.folder(), kind, invocation.program(), tokens, warnings);
    record(SavingKind::Removed, original.saturating_sub(shown.tokens));
    let mut run = Hasher::new("warlock run");
    run.add(invocation.folder().as_os_str().as_encoded_bytes())
        .add(shown.letters.map(u32::to_le_bytes).as_flattened());
    invocation.words().for_each(|word| _ = run.add(word));
    if archive::mark(run.finish()).is_some_and(|age| age < RERUN_WINDOW) {
        record(SavingKind::Rerun, original);
    }
}

pub fn debit(shown: &CountedOutput, warnings: &Warnings) {
    let folder = std::env::current_dir().unwrap_or_default();
    savings::record(&folder, SavingKind::Expanded, "expand", shown.tokens.min(MOST_READ), warnings);
}
