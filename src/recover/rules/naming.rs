//! What a line of code does with a name, as far as its text shows.

use crate::base::words;
use crate::recover::observe::FileVersion;

/// What stands before and after each whole `name` in a line, unless it is quoted or a keyword argument.
pub fn mentions<'a>(line: &'a str, name: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    let sides = line.match_indices(name).map(move |(at, _)| (&line[..at], &line[at + name.len()..]));
    sides.filter(|(before, after)| {
        let is_whole =
            !before.ends_with(words::is_identifier_char) && !after.starts_with(words::is_identifier_char);
        let is_keyword = after.starts_with('=') && !after.starts_with("==") && !before.ends_with('.');
        is_whole && !is_quoted(before) && !is_keyword
    })
}

/// Whether what follows `before` in its line lies inside a string.
pub fn is_quoted(before: &str) -> bool {
    let is_interpolated = before.rfind('{') > before.rfind(['}', '"', '\'']);
    // A lone `'` may be a lifetime or an apostrophe, but not right after these.
    let opens_single = |at: usize| before[..at].ends_with(['(', '[']) || before[..at].ends_with("from ");
    let in_single =
        !before.matches('\'').count().is_multiple_of(2) && before.rfind('\'').is_some_and(opens_single);
    (in_single || !before.matches('"').count().is_multiple_of(2)) && !is_interpolated
}

/// Whether a file has a variable or a parameter of its own by this name.
pub fn binds(version: &FileVersion, name: &str) -> bool {
    let is_binding = |line: &str| {
        let Some((before, after)) = line.split_once(name) else { return false };
        let is_declared = ["let ", "mut ", "const ", "var "].iter().any(|keyword| before.ends_with(keyword));
        let is_first = before.trim().is_empty() || before.ends_with(['(', ',']) || before.ends_with(", ");
        let is_first = is_first || ["self.", "this."].contains(&before.trim());
        is_declared && !after.starts_with(words::is_identifier_char)
            || is_first && [" = ", " := ", ": ", "?: "].iter().any(|sign| after.starts_with(sign))
    };
    version.has_local(name) || version.code.as_str().lines().any(is_binding)
}
