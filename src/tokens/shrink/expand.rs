//! Gives back an original, or a part of it.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::str::FromStr;

use regex::bytes::Regex;

use super::account::{self, CountedOutput};
use super::archive;
use super::keys::KeyMask;
use crate::base::escapes::without_escapes;
use crate::base::{Error, Result, Warnings, text};

/// A longer line is handled in pieces of this size, so that memory stays flat.
const PIECE: u64 = 1 << 20;
const MOST_CONTEXT: usize = 1000;

/// Lines from 1, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineRange {
    first: usize,
    last: usize,
}

impl FromStr for LineRange {
    type Err = Error;

    fn from_str(range: &str) -> Result<Self> {
        let (first, last) = range.split_once(['-', ':']).unwrap_or((range, range));
        let last = if last.trim().is_empty() { Ok(usize::MAX) } else { last.trim().parse() };
        match (first.trim().parse(), last) {
            (Ok(first @ 1..), Ok(last)) if first <= last => Ok(Self { first, last }),
            _ => Err(Error::input(format!("`{range}` is not a range of lines; write 10-40, 10- or 10"))),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct ExpandQuery {
    pub lines: Option<LineRange>,
    /// A regular expression. The lines that match it are given with their numbers.
    pub pattern: Option<String>,
    /// Lines around each match.
    pub context: usize,
    /// Stops after about this much, with a last line that says where to go on.
    pub max_bytes: Option<usize>,
    /// Masks the bodies of private keys, which the caller could not recognise in a part.
    pub mask_keys: bool,
}

pub fn expand(handle: &str, selection: &ExpandQuery, out: &mut dyn Write, warnings: &Warnings) -> Result<()> {
    if selection.context > MOST_CONTEXT {
        return Err(Error::input(format!(
            "the most context is {MOST_CONTEXT} lines; for more, ask for a range"
        )));
    }
    let pattern = selection.pattern.as_deref().map(compile).transpose()?;
    let original = BufReader::new(archive::open(handle)?);
    let mut shown = CountedOutput::new(out);
    let copied = {
        let mut out = Capped { out: BufWriter::new(&mut shown), room: selection.max_bytes, written: false };
        select(original, selection, pattern.as_ref(), &mut out)
            .and_then(|lines| out.out.flush().map(|()| lines))
    };
    account::debit(&shown, warnings);
    match (copied, selection.lines) {
        (Err(cause), _) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::io("expand", handle, &cause))
        }
        (Ok(lines), Some(range)) if lines < range.first => Err(Error::input(format!(
            "{handle} has only {}; ask for earlier ones",
            text::count(lines, "line")
        ))),
        _ => Ok(()),
    }
}

fn compile(pattern: &str) -> Result<Regex> {
    Regex::new(pattern).map_err(|cause| {
        let cause = cause.to_string();
        let cause = cause.lines().last().unwrap_or_default().trim_start_matches("error: ");
        Error::input(format!(
            "`{pattern}` is not a regular expression: {cause}; put \\ before a literal bracket"
        ))
    })
}

/// Returns the number of the last line that was read.
fn select(
    mut original: impl BufRead,
    selection: &ExpandQuery,
    pattern: Option<&Regex>,
    out: &mut Capped<impl Write>,
) -> io::Result<usize> {
    let range = selection.lines.unwrap_or(LineRange { first: 1, last: usize::MAX });
    let context = selection.context;
    let mut before: VecDeque<(usize, Vec<u8>)> = VecDeque::new();
    let (mut number, mut at_line_start, mut after) = (0, true, 0);
    let (mut piece, mut keys) = (Vec::new(), selection.mask_keys.then(KeyMask::default));
    loop {
        piece.clear();
        if original.by_ref().take(PIECE).read_until(b'\n', &mut piece)? == 0 {
            return Ok(number);
        }
        number += usize::from(std::mem::replace(&mut at_line_start, piece.ends_with(b"\n")));
        if let Some(keys) = &mut keys {
            keys.apply(&mut piece);
        }
        let go_on = match pattern {
            _ if number < range.first => true,
            _ if number > range.last => false,
            None => out.put(number, &piece)?,
            Some(pattern) if pattern.is_match(without_escapes(&piece).0.trim_ascii_end()) => {
                after = context;
                for (number, line) in before.drain(..) {
                    out.put_numbered(number, '-', &line)?;
                }
                out.put_numbered(number, ':', &piece)?
            }
            Some(_) if after > 0 => {
                after -= 1;
                out.put_numbered(number, '-', &piece)?
            }
            Some(_) => {
                before.push_back((number, piece.clone()));
                before.drain(..before.len().saturating_sub(context));
                true
            }
        };
        if !go_on {
            return Ok(number);
        }
    }
}

struct Capped<W> {
    out: W,
    /// Zero once the output has been stopped.
    room: Option<usize>,
    written: bool,
}

impl<W: Write> Capped<W> {
    fn put_numbered(&mut self, number: usize, mark: char, line: &[u8]) -> io::Result<bool> {
        let line = line.strip_suffix(b"\n").unwrap_or(line);
        self.put(number, &[format!("{number}{mark}").as_bytes(), line, b"\n"].concat())
    }

    /// Whether there is room for more.
    fn put(&mut self, number: usize, line: &[u8]) -> io::Result<bool> {
        match self.room {
            Some(0) => return Ok(false),
            Some(room) if line.len() >= room => {
                if self.written {
                    writeln!(self.out, "warlock stopped here; for more, ask for lines {number}-")?;
                } else {
                    self.out.write_all(&line[..room])?;
                    writeln!(
                        self.out,
                        "\nwarlock cut line {number} short; `warlock expand` in a shell gives all of it"
                    )?;
                }
                self.room = Some(0);
                return Ok(false);
            }
            _ => self.room = self.room.map(|room| room - line.len()),
        }
        self.written = true;
        self.out.write_all(line).map(|()| true)
    }
}
