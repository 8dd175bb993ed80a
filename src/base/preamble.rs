//! A few marked lines at the top of somebody's file of rules, such as `.gitattributes`. The owner's own
//! rules come later and so win, and removing the lines gives back the very bytes that were there.

use std::ops::Range;

const BOM: &[u8] = "\u{feff}".as_bytes();

pub struct Preamble {
    /// A comment, by which the lines are found again.
    pub heading: &'static str,
    pub rules: &'static [&'static str],
}

impl Preamble {
    pub fn is_in(&self, file: &[u8]) -> bool {
        self.span(file).is_some()
    }

    pub fn added_to(&self, file: &[u8]) -> Vec<u8> {
        if self.is_in(file) {
            return file.to_vec();
        }
        let line_end = if file.windows(2).any(|pair| pair == b"\r\n") { "\r\n" } else { "\n" };
        let lines: String =
            [self.heading].iter().chain(self.rules).flat_map(|line| [*line, line_end]).collect();
        let (mark, rest) = file.split_at(if file.starts_with(BOM) { BOM.len() } else { 0 });
        [mark, lines.as_bytes(), rest].concat()
    }

    /// `None` if nothing else is left, so that a file which was made for these lines can go with them.
    pub fn removed_from(&self, file: &[u8]) -> Option<Vec<u8>> {
        let Some(span) = self.span(file) else { return Some(file.to_vec()) };
        Some([&file[..span.start], &file[span.end..]].concat()).filter(|rest| !rest.is_empty())
    }

    /// The heading, wherever it has been moved to, and the rules that still follow it.
    fn span(&self, file: &[u8]) -> Option<Range<usize>> {
        let start = memchr::memmem::find(file, self.heading.as_bytes())?;
        let mut lines = file[start..].split_inclusive(|byte| *byte == b'\n');
        let heading = lines.next()?.len();
        let is_rule = |line: &&[u8]| self.rules.iter().any(|rule| rule.as_bytes() == line.trim_ascii_end());
        let rules: usize = lines.take(self.rules.len()).take_while(is_rule).map(<[u8]>::len).sum();
        Some(start..start + heading + rules)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn removing_undoes_adding_however_the_file_was_saved() {
        let preamble = Preamble { heading: "# ours", rules: &["a", "b"] };
        for file in ["x\n", "x", "\u{feff}x\r\ny\r\n", "a\nb\n"] {
            let added = preamble.added_to(file.as_bytes());
            assert!(preamble.is_in(&added) && preamble.added_to(&added) == added);
            assert_eq!(preamble.removed_from(&added).as_deref(), Some(file.as_bytes()));
        }
        assert_eq!(preamble.removed_from(&preamble.added_to(b"")), None);
    }
}
