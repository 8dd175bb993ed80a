//! Reads a task: its words, the names that it spells as code, and the places that it points to.

use foldhash::HashMap;

use super::terms::{Term, telling_words};
use crate::base::words;

/// A pasted log can hold any number of words; the first ones say what it is about.
const TERM_LIMIT: usize = 800;
const MENTION_LIMIT: usize = 400;
/// Past that limit only frames are read, since a long trace may end in its last line.
const FRAME_LIMIT: usize = 4000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ClueShape {
    Word,
    /// An identifier of several words, unsplit.
    Compound,
    /// Two neighbouring words, run together as code would name them.
    Pair,
    /// An identifier exactly as it is spelled.
    Spelling,
}

impl ClueShape {
    fn term(self, spelling: &str) -> Term {
        if self == Self::Spelling { Term::exact(spelling) } else { Term::folded(spelling) }
    }
}

pub struct Clue {
    pub term: Term,
    pub shape: ClueShape,
    pub spelling: String,
    pub count: u32,
    pub in_title: bool,
    /// Whether it stands outside pasted code and output.
    pub in_prose: bool,
    /// Whether it is written as code: in backticks, called, qualified or of several words.
    pub as_code: bool,
    /// Whether it stands in a heading's opening label, such as `parser:` or `fix(parser):`.
    pub in_label: bool,
    /// A word such as "the", unless the task writes it as code or has no other.
    pub is_filler: bool,
    /// How many words precede its first use.
    pub position: usize,
}

/// A path or a qualified name, as in a stack frame or an import.
#[derive(Debug, PartialEq, Eq)]
pub struct Mention {
    pub parts: Vec<String>,
    pub line: Option<u32>,
}

/// The factors of a clue's emphasis. They are set by hand, and `eval --suite` measures a change to one.
const TASK_K1: f32 = 2.0;
const PASTED: f32 = 0.6;
const AS_CODE: f32 = 1.3;
const IN_TITLE: f32 = 1.5;
/// What the last word of a long task keeps, and after how many words the rest has halved.
const LATE_WORD: f32 = 0.3;
const EARLY_WORDS: f32 = 40.0;

impl Clue {
    /// More for what is said early, often, in the first line or as code, and less for what is only pasted.
    pub fn emphasis(&self) -> f32 {
        let factor = |applies, factor| if applies { factor } else { 1.0 };
        let earliness = LATE_WORD + 1.0 / (1.0 + self.position as f32 / EARLY_WORDS);
        self.repeats()
            * earliness
            * factor(!self.in_prose, PASTED)
            * factor(self.as_code, AS_CODE)
            * factor(self.in_title, IN_TITLE)
    }

    /// How often it is said, saturated as in BM25.
    pub fn repeats(&self) -> f32 {
        (TASK_K1 + 1.0) * self.count as f32 / (self.count as f32 + TASK_K1)
    }
}

#[derive(Default)]
pub struct Task {
    pub clues: Vec<Clue>,
    /// Each line's words in order, as indices of `clues`.
    pub lines: Vec<Vec<usize>>,
    pub mentions: Vec<Mention>,
    pub title: String,
    known: HashMap<(Term, ClueShape), usize>,
    words_read: usize,
}

#[derive(Clone, Copy)]
struct Place {
    in_title: bool,
    in_prose: bool,
    as_code: bool,
    in_label: bool,
}

impl Task {
    pub fn read(text: &str) -> Self {
        let mut task = Self::default();
        let mut fenced = false;
        for line in without_template_comments(text).lines() {
            if line.trim_start().starts_with("```") && line.matches("```").count() == 1 {
                fenced = !fenced;
            } else if line.contains(char::is_alphanumeric) {
                let is_pasted =
                    fenced || ["    ", "\t", ">>>", "$ "].iter().any(|lead| line.starts_with(lead));
                task.read_line(line, !is_pasted);
                task.note_mentions(line);
            }
        }
        if task.clues.iter().all(|clue| clue.is_filler || clue.shape != ClueShape::Word) {
            task.clues.iter_mut().for_each(|clue| clue.is_filler = false);
        }
        task
    }

    fn note_mentions(&mut self, line: &str) {
        // Python prints the place of a warning as it does a frame, and after the trace.
        let is_a_warning = line.contains("Warning: ");
        for Mention { parts, line } in mentions(line).take(FRAME_LIMIT - self.mentions.len()) {
            let line = line.filter(|_| !is_a_warning || self.mentions.iter().all(|it| it.line.is_none()));
            if line.is_some() || self.mentions.len() < MENTION_LIMIT {
                self.mentions.push(Mention { parts, line });
            }
        }
    }

    fn read_line(&mut self, line: &str, in_prose: bool) {
        let in_title = self.lines.is_empty();
        if in_title {
            self.title = line.trim().to_owned();
        }
        let label =
            line.split_once(": ").map(|(label, _)| label).filter(|label| label.split(' ').count() < 3);
        let label_end = label.filter(|_| in_title).map_or(0, str::len);
        let (mut sequence, mut previous) = (Vec::new(), None::<&str>);
        let (mut end, mut quoted) = (0, false);
        for identifier in words::identifiers(line) {
            let start = identifier.as_ptr().addr() - line.as_ptr().addr();
            let gap = &line[end..start];
            end = start + identifier.len();
            quoted ^= gap.split(|c| c != '`').filter(|run| !run.is_empty()).count() % 2 == 1;
            if gap.ends_with('#') && identifier.bytes().all(|byte| byte.is_ascii_digit()) {
                continue;
            }
            let is_compound = words::split(identifier).nth(1).is_some();
            let as_code = quoted || is_compound || is_qualified_or_called(gap, &line[end..]);
            let place = Place { in_title, in_prose, as_code, in_label: end <= label_end };
            self.add(identifier, ClueShape::Spelling, place);
            if is_compound {
                self.add(identifier, ClueShape::Compound, place);
            }
            for word in telling_words(identifier) {
                self.words_read += 1;
                let is_plain_filler = words::is_stop_word(word) && !as_code;
                sequence.extend(self.add(word, ClueShape::Word, place));
                if let Some(previous) = previous.replace(word).filter(|_| in_prose && !is_plain_filler) {
                    self.add(&format!("{previous} {word}"), ClueShape::Pair, place);
                }
            }
        }
        self.lines.push(sequence);
    }

    fn add(&mut self, spelling: &str, shape: ClueShape, place: Place) -> Option<usize> {
        let term = shape.term(spelling);
        let index = match self.known.get(&(term, shape)) {
            Some(index) => *index,
            None if self.clues.len() >= 3 * TERM_LIMIT => return None,
            None => {
                self.known.insert((term, shape), self.clues.len());
                self.clues.push(Clue {
                    term,
                    shape,
                    spelling: spelling.to_owned(),
                    count: 0,
                    in_title: false,
                    in_prose: false,
                    as_code: false,
                    in_label: false,
                    is_filler: words::is_stop_word(spelling),
                    position: self.words_read,
                });
                self.clues.len() - 1
            }
        };
        let clue = &mut self.clues[index];
        clue.count += 1;
        clue.in_title |= place.in_title;
        clue.in_prose |= place.in_prose;
        clue.as_code |= place.as_code;
        clue.in_label |= place.in_label;
        clue.is_filler &= !place.as_code;
        Some(index)
    }

    /// The name, if the task is no more than one, such as `Runtime` or `Rack::Builder`.
    pub fn bare_name(&self) -> Option<&str> {
        let is_bare = self.lines.len() == 1 && !self.title.contains([' ', '\t', '/']);
        words::identifiers(&self.title).last().filter(|_| is_bare)
    }

    /// Those that carry meaning, in the order of their first use.
    pub fn words(&self) -> impl Iterator<Item = &Clue> {
        self.clues.iter().filter(|clue| clue.shape == ClueShape::Word && !clue.is_filler)
    }

    pub fn find(&self, spelling: &str, shape: ClueShape) -> Option<usize> {
        self.known.get(&(shape.term(spelling), shape)).copied()
    }
}

fn is_qualified_or_called(before: &str, after: &str) -> bool {
    let goes_on = |joint| after.strip_prefix(joint).is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    matches!(before, "." | "::" | "->" | "#") || after.starts_with('(') || goes_on(".") || goes_on("::")
}

/// Issue forms leave their instructions in HTML comments.
fn without_template_comments(text: &str) -> String {
    let (mut kept, mut rest) = (String::new(), text);
    while let Some((before, inside)) = rest.split_once("<!--")
        && let Some((_, after)) = inside.split_once("-->")
    {
        kept.push_str(before);
        rest = after;
    }
    kept.push_str(rest);
    if kept.contains(char::is_alphanumeric) { kept } else { text.to_owned() }
}

fn mentions(line: &str) -> impl Iterator<Item = Mention> {
    let is_joint = |c| matches!(c, '/' | '\\' | '.' | ':');
    let is_inside = move |c| words::is_identifier_char(c) || c == '-' || is_joint(c);
    line.split(move |c| !is_inside(c)).filter_map(move |run| {
        let is_number = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
        let mut name = run.trim_end_matches(is_joint).trim_end_matches(":line");
        while let Some((before, _)) = name.rsplit_once(':').filter(|(_, after)| is_number(after)) {
            name = before;
        }
        let parts: Vec<String> =
            name.split(is_joint).filter(|part| !part.is_empty()).map(Into::into).collect();
        let after = &line[name.as_ptr().addr() - line.as_ptr().addr() + name.len()..];
        (parts.len() > 1 && !parts.iter().all(|part| is_number(part)))
            .then(|| Mention { parts, line: line_number(after) })
    })
}

/// As Python, compilers, the JVM, .NET and code hosts write one after a path.
fn line_number(after: &str) -> Option<u32> {
    let rest =
        ["\", line ", ":line ", ":", "#L", "(", " line "].iter().find_map(|lead| after.strip_prefix(lead))?;
    rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_are_read_in_the_form_of_each_runtime() {
        for frame in [
            r#"  File "/srv/shop/cart.py", line 41, in total"#,
            "    at total (file:///srv/shop/cart.py:41:7)",
            r"   at Total() in C:\srv\shop\cart.py:line 41",
            "see https://example.invalid/blob/main/shop/cart.py#L41-L50",
        ] {
            let task = Task::read(frame);
            let found = task.mentions.iter().find(|mention| mention.line == Some(41));
            assert!(found.is_some_and(|found| found.parts.join("/").ends_with("shop/cart/py")), "{frame}");
        }
    }

    #[test]
    fn code_is_told_from_prose() {
        let task = Task::read("cart: `total` is wrong <!-- describe it -->\n```\nweigh(x)\n```\n");
        let word = |spelling| task.clues.iter().find(|clue| clue.spelling == spelling);
        assert!(word("cart").unwrap().in_label && word("total").unwrap().as_code);
        assert!(!word("wrong").unwrap().as_code && !word("weigh").unwrap().in_prose);
        assert!(word("describe").is_none());
    }
}
