//! Finds what a shorter version states that the canonical message does not.

use std::sync::LazyLock;

use foldhash::HashSet;
use regex::Regex;

use crate::base::patterns::pattern;
use crate::base::text;
use crate::map::describe::check::{holds_name, names_in};

const NAMED: usize = 8;

static PATH: LazyLock<Regex> = LazyLock::new(|| {
    // `and/or` is English, so a path needs an extension, a second slash or a mark at its start.
    let forms = r"(?x) (?: \B(?:~|\.{1,2})?/ [\w.-]+ | [\w.-]+ / [\w.-]+ / ) [\w./-]*
        | [\w./-]* \w{2} \. [a-z][a-z0-9]{0,4} \b";
    pattern(forms)
});
static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"\d+(?:,\d{3}\b|[.:]\d+)*"));

pub fn warning(version: &str, canonical: &str) -> Option<String> {
    let strangers = strangers(version, canonical);
    let mut named: Vec<String> =
        strangers.iter().take(NAMED).map(|stranger| format!("`{}`", text::one_line(stranger))).collect();
    if strangers.len() > NAMED {
        named.push(format!("{} more", strangers.len() - NAMED));
    }
    (!named.is_empty()).then(|| format!("holds {}, which the message lacks", text::list(&named)))
}

/// Paths, then names, then numbers. What is part of a reported path or name is not reported again.
fn strangers<'a>(version: &'a str, canonical: &str) -> Vec<&'a str> {
    let paths = PATH.find_iter(version).map(|path| path.as_str().trim_end_matches(['.', '/']));
    let paths = paths.filter(|path| !holds_name(canonical, path));
    let names = version.lines().flat_map(names_in).filter(|name| !holds_name(canonical, name));
    let known: HashSet<String> = NUMBER.find_iter(canonical).map(|number| plain(number.as_str())).collect();
    let numbers = NUMBER.find_iter(version).map(|number| number.as_str());
    let numbers = numbers.filter(|number| !known.contains(&plain(number)));
    let mut found: Vec<&str> = Vec::new();
    let mut seen = HashSet::default();
    for stranger in paths.chain(names).chain(numbers) {
        if seen.insert(stranger) && !found.iter().take(NAMED).any(|whole| holds_name(whole, stranger)) {
            found.push(stranger);
        }
    }
    found
}

/// `09:00` is `9:00`, and `1,200` is `1200`.
fn plain(number: &str) -> String {
    number.trim_start_matches('0').replace(',', "")
}

#[cfg(test)]
mod tests {
    use super::*;

    const CANONICAL: &str = "At 09:00, raise MAX_ROWS in src/db/pool.rs to 1,200 and call `drain()`.";

    #[test]
    fn a_faithful_summary_has_no_strangers() {
        let version = "9:00: MAX_ROWS to 1200 in pool.rs and/or drain(), e.g. over HTTP.";
        assert_eq!(strangers(version, CANONICAL), [""; 0]);
    }

    #[test]
    fn changed_paths_names_and_numbers_are_found() {
        let version = "At 10:00, raise MAX_COLS in src/db/cache.rs to 120.";
        assert_eq!(strangers(version, CANONICAL), ["src/db/cache.rs", "MAX_COLS", "10:00", "120"]);
    }
}
