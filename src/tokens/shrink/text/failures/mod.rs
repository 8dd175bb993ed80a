//! Of the tests that fail in the same way, gives the first one's report and only names the rest.

mod cause;
mod formats;
mod logged;
mod roll;

use cause::{TraceStyle, cause_of};
use formats::Format;
use logged::{LoggedTracebacks, Retold};
use roll::Roll;

use super::sieve::{LineEnding, Sieve};
use crate::base::escapes::without_escapes;
use crate::tokens::shrink::omitted::Omission;

/// A longer report is given as it is.
const LONGEST_REPORT: usize = 256 << 10;
/// A runner prints a report at once, so what is still going on after this many pauses is something else.
const MOST_PAUSES: usize = 2;

/// Stands before the sieve, and holds each failure's report until it is whole.
#[derive(Default)]
pub struct Failures {
    format: Option<&'static Format>,
    /// Whether a heading would open a report here. A runner has like headings for other things.
    is_listening: bool,
    /// The test file, where headings do not name it.
    file: Option<String>,
    report: Option<Report>,
    roll: Roll,
    logged: LoggedTracebacks,
}

#[derive(Default)]
struct Report {
    lines: Vec<(Vec<u8>, LineEnding)>,
    /// The same lines, without escape codes or white space at their ends.
    plain: Vec<u8>,
    bytes: usize,
    pauses: usize,
}

impl Failures {
    pub fn line(&mut self, raw: &[u8], ending: LineEnding, sieve: &mut Sieve) {
        let (plain, _) = without_escapes(raw);
        let content = plain.trim_ascii_end();
        if self.report.is_none() && sieve.is_in_hunk() {
            return sieve.line(raw, ending);
        }
        let belongs = |(format, report): (&Format, &Report)| format.continues(&report.plain, content);
        if !self.format.zip(self.report.as_ref()).is_some_and(belongs) {
            self.judge(sieve);
            if self.is_named_elsewhere(raw, content, sieve) {
                return;
            }
            self.follow(content, sieve);
        }
        let Some(report) = &mut self.report else { return sieve.line(raw, ending) };
        report.lines.push((raw.to_vec(), ending));
        report.plain.extend(content);
        report.plain.push(b'\n');
        report.bytes += raw.len();
        if report.bytes > LONGEST_REPORT {
            self.release(sieve);
        }
    }

    /// Takes a line outside any report, which may open one.
    fn follow(&mut self, content: &[u8], sieve: &mut Sieve) {
        if self.format.is_some_and(|format| format.ends(content)) {
            self.finish(sieve);
        }
        let opens = |format: &Format| self.is_listening && format.opens(content);
        if !self.format.is_some_and(opens) {
            if let Some(format) = Format::begun_by(content) {
                if self.format.is_some_and(|current| !std::ptr::eq(current, format)) {
                    self.finish(sieve);
                }
                (self.format, self.is_listening, self.file) = (Some(format), true, format.file(content));
            } else if self.format.is_some_and(|format| format.closes(content)) {
                self.is_listening = false;
            }
        }
        if self.is_listening && self.format.is_some_and(|format| format.opens(content)) {
            self.report = Some(Report::default());
        }
    }

    /// Whether the line is the runner's own last mention of a test that the roll names.
    fn is_named_elsewhere(&mut self, raw: &[u8], content: &[u8], sieve: &mut Sieve) -> bool {
        let Some(format) = self.format.filter(|_| self.roll.has_names()) else { return false };
        let saved = format.mentions(content).iter().find_map(|mention| self.roll.call(mention, raw.len()));
        saved.inspect(|saved| sieve.kept.omitted.add(Omission::Repeated, 1, *saved)).is_some()
    }

    /// Takes the report to be whole.
    fn judge(&mut self, sieve: &mut Sieve) {
        let Some((format, report)) = self.format.zip(self.report.take()) else { return };
        let (tests, body) = format.read(&report.plain, self.file.as_deref());
        let cause = tests.first().and_then(|_| cause_of(format.style, &body));
        match self.roll.enter(&tests, cause, report.bytes, format.recaps) {
            Some(saved) => sieve.kept.omitted.add(Omission::LikeFailure, 1, saved),
            None => {
                let test = tests.first().filter(|_| format.style == TraceStyle::Python);
                let retold = test.map(|test| self.logged.find(&report.plain, &test.name));
                report.give(retold.unwrap_or_default(), sieve);
            }
        }
        if self.roll.is_full() {
            self.give_names(sieve);
        }
    }

    /// Gives a report that may not be whole.
    fn release(&mut self, sieve: &mut Sieve) {
        let Some((format, report)) = self.format.zip(self.report.take()) else { return };
        self.roll.enter(&format.read(&report.plain, self.file.as_deref()).0, None, report.bytes, false);
        report.give(Vec::new(), sieve);
    }

    fn give_names(&mut self, sieve: &mut Sieve) {
        let names = self.roll.take_names();
        if !names.is_empty() {
            sieve.interject(names.as_bytes());
        }
    }

    /// `is_quiet` if the command has stopped printing, at the end of a line.
    pub fn pause(&mut self, is_quiet: bool, sieve: &mut Sieve) {
        let Some(report) = &mut self.report else { return };
        report.pauses += 1;
        if report.pauses <= MOST_PAUSES {
            return;
        }
        // A runner that reports as it goes has gone on to a slow test.
        let is_whole = is_quiet && report.plain.ends_with(b"\n\n");
        if is_whole { self.judge(sieve) } else { self.release(sieve) }
    }

    /// Holds nothing back any more.
    pub fn settle(&mut self, sieve: &mut Sieve) {
        self.release(sieve);
        self.give_names(sieve);
    }

    /// Ends one run of one runner. The same place in the next may be in another package.
    pub fn finish(&mut self, sieve: &mut Sieve) {
        self.judge(sieve);
        self.give_names(sieve);
        *self = Self::default();
    }
}

impl Report {
    fn give(self, retold: Vec<Retold>, sieve: &mut Sieve) {
        let mut given = 0;
        for Retold { lines, remark } in retold {
            let bytes: usize = self.lines[lines.clone()].iter().map(|(line, _)| line.len()).sum();
            let Some(saved) = bytes.checked_sub(remark.len()) else { continue };
            self.lines[given..lines.start].iter().for_each(|(line, ending)| sieve.line(line, *ending));
            sieve.interject(remark.as_bytes());
            sieve.kept.omitted.add(Omission::Repeated, lines.len(), saved);
            given = lines.end;
        }
        self.lines[given..].iter().for_each(|(line, ending)| sieve.line(line, *ending));
    }
}
