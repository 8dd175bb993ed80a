//! Identifiers and prose as comparable words: split, case-folded and stemmed.

use std::sync::LazyLock;

use foldhash::HashSet;
use rust_stemmers::{Algorithm, Stemmer};

const STOP_WORDS: &str = "a about after all also an and any are as at be because been before being both but by \
    can could did do does each either for from had has have here how i if in into is it its itself just may \
    me more most must my no nor not of off on once one only onto or other our out over own same shall should \
    so some such than that the their them then there these they this those through to too under until up upon \
    us very via was we were what when where whether which while who whose why will with within without would \
    you your";

pub fn is_identifier_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// `retry_limit` and `RetryLimit` are unlikely to name two things; `limit` is not.
pub fn is_distinctive(name: &str) -> bool {
    split(name).filter(|word| word.len() > 1).count() > 1
}

/// Whole identifiers and words, unsplit.
pub fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = &rest[run_length(rest, false)..];
        let (identifier, after) = rest.split_at(run_length(rest, true));
        rest = after;
        (!identifier.is_empty()).then_some(identifier)
    })
}

/// The bytes at the start of `text` that are all inside an identifier, or all outside. Every file passes
/// through here, so ASCII is not decoded.
#[inline]
fn run_length(text: &str, is_inside: bool) -> usize {
    let ends_run = |byte: u8| !byte.is_ascii() || (byte.is_ascii_alphanumeric() || byte == b'_') != is_inside;
    match text.bytes().position(ends_run) {
        Some(at) if text.as_bytes()[at].is_ascii() => at,
        Some(at) => {
            text[at..].find(|c| is_identifier_char(c) != is_inside).map_or(text.len(), |end| at + end)
        }
        None => text.len(),
    }
}

/// `parseHTTPHeader_v2` gives `parse`, `HTTP`, `Header`, `v`, `2`. A Chinese or Japanese character
/// is a word of its own, since those scripts put no spaces between words.
pub fn split(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
        let (word, after) = rest.split_at(first_word_length(rest)?);
        rest = after;
        Some(word)
    })
}

fn first_word_length(text: &str) -> Option<usize> {
    let mut chars = text.char_indices();
    let (_, mut previous) = chars.next()?;
    for (at, c) in chars {
        let ends = !c.is_alphanumeric()
            || is_unspaced(c)
            || is_unspaced(previous)
            || c.is_numeric() != previous.is_numeric()
            || c.is_uppercase() && (!previous.is_uppercase() || starts_word(&text[at + c.len_utf8()..]));
        if ends {
            return Some(at);
        }
        previous = c;
    }
    Some(text.len())
}

/// Whether a capital followed by `after` opens a word, and does not end a plural such as `URLs`.
fn starts_word(after: &str) -> bool {
    let lower = |text: &str| text.starts_with(char::is_lowercase);
    after.strip_prefix('s').map_or(lower(after), lower)
}

fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}')
}

/// The English stem, in lower case.
pub fn stem(word: &str) -> String {
    let word = word.to_lowercase();
    // Every English ending closes with one of these, so most foreign words need no stemmer.
    if !word.ends_with(['c', 'd', 'e', 'g', 'i', 'l', 'm', 'n', 'r', 's', 't', 'y']) {
        return word;
    }
    Stemmer::create(Algorithm::English).stem(&word).into_owned()
}

pub fn is_stop_word(word: &str) -> bool {
    static SET: LazyLock<HashSet<&str>> = LazyLock::new(|| STOP_WORDS.split(' ').collect());
    SET.contains(word.to_ascii_lowercase().as_str())
}

/// The stems of the words that carry meaning.
pub fn content_stems(text: &str) -> impl Iterator<Item = String> {
    split(text).filter(|word| word.len() > 1 && !is_stop_word(word)).map(stem)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identifiers_split_where_a_reader_would() {
        let words: Vec<_> = split("parseHTTPHeader_v2(URLs, IOAssert) 发票").collect();
        assert_eq!(words, ["parse", "HTTP", "Header", "v", "2", "URLs", "IO", "Assert", "发", "票"]);
    }

    #[test]
    fn identifiers_are_whole_in_any_script() {
        let found: Vec<_> = identifiers("a_1.café—naïve «发票» é").collect();
        assert_eq!(found, ["a_1", "café", "naïve", "发票", "é"]);
    }

    #[test]
    fn forms_of_a_word_share_a_stem() {
        assert!(content_stems("the retries").eq(content_stems("Retry")));
    }
}
