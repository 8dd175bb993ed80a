//! Most of a Python file is statements inside functions, which declare nothing. The lexer finds their
//! comments and strings many times faster than the parser, so the parser gets one long name in their place.

use crate::source::outline::lexical::{lexer, syntax};
use crate::source::outline::raw::RawOutline;
use crate::source::outline::span::{Span, covers, offset_in, slice};

/// In the mask, a string, and a string that only the grammar reads well.
const STRING: u8 = b'"';
const SUBTLE_STRING: u8 = b'\'';
/// Deeper brackets go to the parser, which has a limit for them.
const DEEPEST: usize = 64;

pub struct Skimmed {
    /// With the offsets of the source.
    pub text: String,
    /// Those of the statements that were left out.
    pub comments: Vec<Span>,
    pub strings: Vec<Span>,
}

/// `None` if its quotes or brackets cannot be trusted.
pub fn python(source: &str) -> Option<Skimmed> {
    let mut lexed = RawOutline::default();
    lexer::scan(source, 0..source.len(), syntax::PYTHON, &mut lexed);
    let RawOutline { mut comments, mut strings, .. } = lexed;
    for string in &mut strings {
        string.start -= prefix_length(&source[..string.start]);
    }
    let mask = mask(source, &comments, &strings)?;
    let idle = idle_statements(&logical_lines(&mask)?);

    let mut text = source.as_bytes().to_vec();
    idle.iter().for_each(|span| text[span.clone()].fill(b'_'));
    comments.retain(|comment| covers(&idle, comment.start));
    strings.retain(|string| covers(&idle, string.start));
    Some(Skimmed { text: String::from_utf8(text).ok()?, comments, strings })
}

/// Of the `rb` that `before` ends with. In `if"a"` there is none.
fn prefix_length(before: &str) -> usize {
    let word = &before[before.trim_end_matches(|c: char| c.is_ascii_alphabetic()).len()..];
    let is_prefix =
        word.len() <= 2 && word.bytes().all(|letter| b"bfrtu".contains(&letter.to_ascii_lowercase()));
    if is_prefix { word.len() } else { 0 }
}

/// The source with its comments as spaces, and its strings as runs of one quote.
fn mask(source: &str, comments: &[Span], strings: &[Span]) -> Option<String> {
    let mut mask = source.as_bytes().to_vec();
    for comment in comments {
        let is_docstring = mask[comment.start] != b'#';
        mask[comment.clone()].fill(if is_docstring { SUBTLE_STRING } else { b' ' });
    }
    for string in strings {
        let written = slice(source, string);
        let (prefix, quoted) = written.split_at(written.find(['"', '\''])?);
        let holds_code = prefix.contains(['f', 'F', 't', 'T']);
        // The lexer has stopped at a quote inside `{…}`.
        if holds_code && quoted.matches('{').count() > quoted.matches('}').count() {
            return None;
        }
        let holds_strings =
            holds_code && quoted.trim_matches(char::from(quoted.as_bytes()[0])).contains(['"', '\'']);
        mask[string.clone()].fill(if holds_strings { SUBTLE_STRING } else { STRING });
    }
    String::from_utf8(mask).ok()
}

/// A line of code, with those that its brackets or a backslash join to it.
struct Line<'a> {
    span: Span,
    indent: usize,
    first_word: &'a str,
    needs_grammar: bool,
}

fn logical_lines(mask: &str) -> Option<Vec<Line<'_>>> {
    let mut lines = Vec::new();
    let (mut start, mut depth, mut deepest) = (0, 0_usize, 0);
    for (at, byte) in mask.bytes().chain([b'\n']).enumerate() {
        match byte {
            b'(' | b'[' | b'{' => {
                depth += 1;
                deepest = deepest.max(depth);
            }
            b')' | b']' | b'}' => depth = depth.checked_sub(1)?,
            b'\n' if depth == 0 && !mask[..at].ends_with('\\') => {
                let code = mask[start..at].trim_ascii();
                if !code.is_empty() {
                    lines.push(Line::new(code, offset_in(mask, code), start, deepest));
                }
                (start, deepest) = (at + 1, 0);
            }
            _ => {}
        }
    }
    (depth == 0).then_some(lines)
}

impl<'a> Line<'a> {
    fn new(code: &'a str, at: usize, line_start: usize, deepest: usize) -> Self {
        let head = code.strip_prefix("async ").unwrap_or(code);
        let first_word =
            &head[..head.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count()];
        let may_be_docstring = code.trim_start_matches(['(', ' ', '\n']).starts_with(char::from(STRING));
        let needs_grammar = matches!(first_word, "class" | "def" | "type" | "__all__")
            || code.starts_with('@')
            || may_be_docstring
            || code.contains(char::from(SUBTLE_STRING))
            || code.contains("import")
            || deepest > DEEPEST;
        Self { span: at..at + code.len(), indent: at - line_start, first_word, needs_grammar }
    }

    fn continues_statement(&self) -> bool {
        matches!(self.first_word, "elif" | "else" | "except" | "finally")
    }
}

/// The runs of whole statements, inside functions, in which no line needs the grammar.
fn idle_statements(lines: &[Line]) -> Vec<Span> {
    let mut idle: Vec<Span> = Vec::new();
    let mut function_indent = None;
    // The indentation of the idle statement straight above.
    let mut run_indent = None;
    let mut rest = lines;
    while let [line, below @ ..] = rest {
        function_indent = function_indent.filter(|outer| *outer < line.indent);
        let is_part = |next: &&Line| {
            next.indent > line.indent || next.indent == line.indent && next.continues_statement()
        };
        let is_statement = !line.continues_statement() && line.first_word != "case";
        let may_be_idle = function_indent.is_some() && is_statement && !line.needs_grammar;
        let parts = may_be_idle.then(|| &below[..below.iter().take_while(is_part).count()]);
        let Some(parts) = parts.filter(|parts| !parts.iter().any(|part| part.needs_grammar)) else {
            function_indent = function_indent.or((line.first_word == "def").then_some(line.indent));
            (rest, run_indent) = (below, None);
            continue;
        };
        let end = parts.last().unwrap_or(line).span.end;
        match idle.last_mut().filter(|_| run_indent == Some(line.indent)) {
            Some(run) => run.end = end,
            None => idle.push(line.span.start..end),
        }
        (rest, run_indent) = (&below[parts.len()..], Some(line.indent));
    }
    idle
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_statements_that_declare_nothing_are_left_out() {
        let source = "A = 1\ndef f(a):\n 'doc'\n b = g(r'x', # why\n2)\n if a:\n  import c\n  b += 1\n return b # so\n";
        let skimmed = python(source).unwrap();
        assert_eq!(
            skimmed.text,
            "A = 1\ndef f(a):\n 'doc'\n ____________________\n if a:\n  import c\n  ______\n ________ # so\n"
        );
        let found = [&skimmed.strings[..], &skimmed.comments].concat();
        assert_eq!(found.iter().map(|span| slice(source, span)).collect::<Vec<_>>(), ["r'x'", "# why"]);
    }

    #[test]
    fn a_file_that_could_mislead_the_lexer_is_not_skimmed() {
        for source in ["def f():\n g(\ndef h(): pass\n", "def f():\n return f\"{a[\"#\"]}\"\n"] {
            assert!(python(source).is_none(), "{source}");
        }
    }
}
