//! Reads one value from the start of a text.

pub const QUOTES: [char; 3] = ['"', '\'', '`'];
pub const BLANKS: [char; 2] = [' ', '\t'];

/// How far from a name anything is looked for, which keeps the filter linear.
pub const REACH: usize = 256;

/// What follows `at`, as far as the filter looks.
pub fn ahead(text: &str, at: usize) -> &str {
    &text[at..text.floor_char_boundary(at + REACH)]
}

/// What precedes `at`, as far as the filter looks.
pub fn behind(text: &str, at: usize) -> &str {
    &text[text.ceil_char_boundary(at.saturating_sub(REACH))..at]
}

pub fn first_line(text: &str) -> &str {
    text.split('\n').next().unwrap_or(text)
}

pub fn last_line(text: &str) -> &str {
    text.rsplit('\n').next().unwrap_or(text)
}

/// The start of `text`, up to the first character that `ends` it.
pub fn until(text: &str, ends: impl Fn(char) -> bool) -> &str {
    &text[..text.find(ends).unwrap_or(text.len())]
}

/// A word that stands among others, in a command or inside a string.
pub fn word(text: &str) -> &str {
    until(text, |c| c.is_whitespace() || QUOTES.contains(&c) || ";\\<".contains(c))
}

/// A string literal.
pub struct Quoted<'a> {
    pub inside: &'a str,
    pub rest: &'a str,
}

/// Also reads one that stands inside another, as `\"x\"` does in a notebook's cell.
pub fn quoted(text: &str) -> Option<Quoted<'_>> {
    let prefix = until(text, |c| !"bfruLNR8@#$".contains(c));
    let text = text.strip_prefix(prefix).filter(|_| prefix.len() <= 2)?;
    let escapes = text.len() - text.trim_start_matches('\\').len();
    let quote = text[escapes..].chars().next().filter(|c| QUOTES.contains(c))?;
    let (delimiter, mut body) = text.split_at(escapes + 1);
    if let Some(inner) = body.strip_prefix(delimiter).and_then(|rest| rest.strip_prefix(delimiter)) {
        body = inner.trim_start();
    }
    let line = first_line(body);
    let is_closing = |at: &usize| line[..*at].len() - line[..*at].trim_end_matches('\\').len() == escapes;
    match line.match_indices(quote).map(|(at, _)| at).find(is_closing) {
        Some(at) => Some(Quoted { inside: &line[..at - escapes], rest: &body[at + 1..] }),
        // It goes on past the reach, or on further lines.
        None => (word(line) == line).then(|| Quoted { inside: line, rest: &body[line.len()..] }),
    }
}

/// `text` without the quote that opens it, if one does.
pub fn after_quote(text: &str) -> Option<&str> {
    text.trim_start_matches('\\').strip_prefix(QUOTES)
}

/// `text` without the quote that ends it, if one does.
pub fn before_quote(text: &str) -> Option<&str> {
    Some(text.strip_suffix(QUOTES)?.trim_end_matches('\\'))
}

/// Whether a string is still open at the end of `line`.
pub fn ends_inside_string(line: &str) -> bool {
    let mut open = None;
    for quote in line.matches(QUOTES) {
        open = match open {
            None => Some(quote),
            Some(opening) => (opening != quote).then_some(opening),
        };
    }
    open.is_some()
}
