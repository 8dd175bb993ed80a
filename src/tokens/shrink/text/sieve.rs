//! Decides for each line whether it stays. A line stays unless a rule knows it to be routine or a repeat.

use super::repeats::{self, Repeats};
use super::rules::{self, OutputSection, Routine};
use crate::base::escapes::without_escapes;
use crate::tokens::shrink::alarm;
use crate::tokens::shrink::omitted::{Omission, Omitted};

const MOST_HELD: usize = 64 << 10;
/// After this many lines in a row are left out, one is given. A reader that waits for a number of lines, as `head`
/// does, would otherwise wait for ever on a command that repeats itself.
const LONGEST_GAP: usize = 100_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LineEnding {
    Final,
    /// By a carriage return, after which a terminal would draw over the line.
    Redrawn,
}

/// Lines whose fate depends on what follows them.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Held {
    #[default]
    Nothing,
    /// The step that was under way, which is given if an alarm or the end of the output comes next.
    Step(Omission),
    /// A test's heading and this many lines of its log, which are given before any line that stays.
    Test { logged: usize },
    /// What may be pytest's copy of a function, down to the failing line. That line's mark confirms it.
    Source { lines: usize },
}

#[derive(Default)]
pub struct Kept {
    pub text: Vec<u8>,
    pub omitted: Omitted,
}

#[derive(Default)]
pub struct Sieve {
    pub kept: Kept,
    section: OutputSection,
    repeats: Repeats,
    held: Held,
    held_text: Vec<u8>,
    /// Whether the last line given was blank, and whether any was left out since.
    after_blank: bool,
    after_gap: bool,
    lines_since_given: usize,
    is_mid_line: bool,
}

impl Sieve {
    /// Gives whatever is held, and then `bytes` unjudged.
    pub fn pass(&mut self, bytes: &[u8]) {
        (self.held, self.lines_since_given) = (Held::Nothing, 0);
        let last = bytes.last().or(self.held_text.last());
        self.is_mid_line = last.map_or(self.is_mid_line, |last| *last != b'\n');
        self.kept.text.append(&mut self.held_text);
        self.kept.text.extend(bytes);
    }

    /// Gives lines of warlock's own.
    pub fn interject(&mut self, lines: &[u8]) {
        self.pass(b"");
        if self.is_mid_line {
            self.pass(b"\n");
        }
        self.pass(lines);
    }

    pub fn is_in_hunk(&self) -> bool {
        matches!(self.section, OutputSection::Hunk { old, new } if old > 0 || new > 0)
    }

    pub fn line(&mut self, raw: &[u8], ending: LineEnding) {
        let (plain, escapes) = without_escapes(raw);
        let content = plain.trim_ascii_end();
        self.section = self.section.next(content);
        if matches!(self.section, OutputSection::Hunk { .. }) {
            return self.pass(raw);
        }
        if escapes > 0 {
            self.kept.omitted.add(Omission::Escape, escapes, raw.len() - plain.len());
        }
        match ending {
            LineEnding::Final => self.judge(&plain, content),
            LineEnding::Redrawn if rules::is_meter(content) && !is_notable(content) => {
                self.kept.omitted.add(Omission::Progress, 1, plain.len());
            }
            LineEnding::Redrawn => {
                let unended = plain.strip_suffix(b"\r").unwrap_or(&plain);
                self.judge(&[unended, b"\n"].concat(), content);
            }
        }
    }

    fn routine(&self, content: &[u8]) -> Option<Routine> {
        let routine = rules::routine(content).filter(|_| self.section != OutputSection::Report)?;
        let is_doubtful = if routine.yields_to_any_alarm(self.section) {
            alarm::is_alarming(content)
        } else {
            alarm::is_stated(content)
        };
        (!is_doubtful).then_some(routine)
    }

    fn judge(&mut self, line: &[u8], content: &[u8]) {
        self.lines_since_given += 1;
        if self.lines_since_given > LONGEST_GAP {
            return self.pass(line);
        }
        if self.section == OutputSection::Report && self.holds_as_source(line, content) {
            return;
        }
        match (self.routine(content), self.held) {
            (Some(Routine::Passing | Routine::Ticked), _) => {
                if self.is_held_test(content) {
                    self.forget();
                }
                self.leave_out(Omission::Passing, line);
            }
            (Some(Routine::Skipped), _) => self.leave_out(Omission::Skipped, line),
            (Some(Routine::Heading), _) => self.hold(Held::Test { logged: 0 }, line),
            (Some(Routine::TestLog), Held::Test { logged }) if self.held_text.len() < MOST_HELD => {
                self.held = Held::Test { logged: logged + 1 };
                self.held_text.extend(line);
            }
            (Some(Routine::Build | Routine::Progress), _) => self.hold(Held::Step(Omission::Progress), line),
            (Some(Routine::Install), _) => self.hold(Held::Step(Omission::Install), line),
            (Some(Routine::TestLog) | None, _) => self.judge_unknown(line, content),
        }
    }

    fn holds_as_source(&mut self, line: &[u8], content: &[u8]) -> bool {
        match self.held {
            Held::Source { lines } if line.starts_with(b"    ") && self.held_text.len() < MOST_HELD => {
                self.held = Held::Source { lines: lines + 1 };
                self.held_text.extend(line);
                return true;
            }
            Held::Source { .. } if line.starts_with(b">   ") => self.forget(),
            Held::Source { .. } => self.pass(b""),
            _ if rules::opens_python_function(content) => {
                self.hold(Held::Source { lines: 1 }, line);
                return true;
            }
            _ => {}
        }
        false
    }

    fn judge_unknown(&mut self, line: &[u8], content: &[u8]) {
        let notable = is_notable(content);
        if self.section == OutputSection::Diagnostic && rules::is_excerpt(content) {
            self.leave_out(Omission::Excerpt, line);
        } else if self.section == OutputSection::PassedFile && !notable {
            self.leave_out(Omission::Passing, line);
        } else if content.is_empty() && self.after_blank && self.after_gap
            || notable && self.repeats.is_repeated_alarm(content)
        {
            self.leave_out(Omission::Repeated, line);
        } else if !notable && self.repeats.is_repeat(content) {
            self.hold(Held::Step(Omission::Repeated), line);
        } else {
            if !notable && matches!(self.held, Held::Step(_)) {
                self.forget();
            }
            self.pass(line);
            (self.after_blank, self.after_gap) = (content.is_empty(), false);
        }
    }

    /// Tests run side by side, so a pass clears only the log that stands under its own name.
    fn is_held_test(&self, pass: &[u8]) -> bool {
        let heading = self.held_text.split(|byte| *byte == b'\n').next().unwrap_or_default();
        let name = heading.trim_ascii_end().rsplit(|byte| *byte == b' ').next();
        matches!(self.held, Held::Test { .. })
            && pass.split(|byte| *byte == b' ').any(|word| Some(word) == name)
    }

    fn leave_out(&mut self, omission: Omission, line: &[u8]) {
        self.move_on();
        self.kept.omitted.add(omission, 1, line.len());
    }

    fn hold(&mut self, held: Held, line: &[u8]) {
        self.move_on();
        self.held = held;
        self.held_text.extend(line);
    }

    fn move_on(&mut self) {
        self.after_gap = true;
        if matches!(self.held, Held::Test { logged: 1.. } | Held::Source { .. }) {
            self.pass(b"")
        } else {
            self.forget()
        }
    }

    fn forget(&mut self) {
        match std::mem::take(&mut self.held) {
            Held::Nothing => {}
            Held::Source { lines } => self.kept.omitted.add(Omission::Excerpt, lines, self.held_text.len()),
            Held::Step(omission) => self.kept.omitted.add(omission, 1, self.held_text.len()),
            Held::Test { logged } => {
                self.kept.omitted.add(Omission::Progress, 1 + logged, self.held_text.len())
            }
        }
        self.held_text.clear();
    }
}

/// Loggers put their own location on every line, so there it says nothing.
fn is_notable(line: &[u8]) -> bool {
    alarm::is_alarming(line) || alarm::has_location(line) && !repeats::is_log_line(line)
}
