//! Tells what a machine generated from what a person named.

use crate::base::words;

const SHORTEST: usize = 10;
/// Bounds on the share of a text's letters and digits that read as words.
const RANDOM_BELOW: f32 = 0.6;
const NAME_FROM: f32 = 0.85;
const SEPARATORS: [char; 6] = ['_', '-', '.', '/', ':', '\\'];

pub fn is_random(text: &str) -> bool {
    let alphanumerics = text.bytes().filter(u8::is_ascii_alphanumeric).count();
    // A regular expression or a format is mostly punctuation.
    let is_dense = alphanumerics >= SHORTEST && 5 * alphanumerics >= 3 * text.len();
    let count = |class: fn(&u8) -> bool| text.bytes().filter(class).count();
    let classes = [u8::is_ascii_lowercase, u8::is_ascii_uppercase, u8::is_ascii_digit];
    let is_mixed = || classes.into_iter().filter(|class| count(*class) > 1).count() > 1;
    is_dense && text.is_ascii() && is_mixed() && readable_share(text) < RANDOM_BELOW
}

/// Whether it is several words, joined as in an identifier, a path or a branch's name.
pub fn is_name(text: &str) -> bool {
    let is_joined = text.contains(SEPARATORS) || text.contains(char::is_lowercase);
    let mut lettered = words::split(text).filter(|word| word.starts_with(char::is_alphabetic));
    is_joined && lettered.nth(1).is_some() && readable_share(text) >= NAME_FROM
}

/// A commit's id, a checksum or a UUID.
pub fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
}

/// For a run of characters that no name vouches for, which may as well be a path or hold an id.
pub fn is_random_alone(run: &str) -> bool {
    let is_folder = |part: &str| part.len() >= 3 && part.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_path = run.contains('/') && run.split('/').any(is_folder) && !run.contains('+');
    let is_checksum = ["sha1-", "sha256-", "sha384-", "sha512-"].iter().any(|mark| run.starts_with(mark));
    let is_generated = |part: &&str| part.contains(char::is_numeric) && !is_hex(part) && is_random(part);
    let generated: usize = run.split(SEPARATORS).filter(is_generated).map(str::len).sum();
    !is_path && !is_checksum && 2 * generated > run.len()
}

fn readable_share(text: &str) -> f32 {
    let readable: usize = text.split(SEPARATORS).map(readable_length).sum();
    readable as f32 / text.chars().filter(|c| c.is_alphanumeric()).count() as f32
}

/// How many characters between two separators read as words, or as a number that goes with them.
fn readable_length(part: &str) -> usize {
    if is_abbreviation(part) {
        return part.len();
    }
    let (mut pieces, mut letters, mut in_long_words, mut numbers, mut digits) = (0, 0, 0, 0, 0);
    for piece in words::split(part) {
        pieces += 1;
        if piece.starts_with(char::is_numeric) {
            numbers += 1;
            digits += piece.len();
        } else if is_word(piece) {
            letters += piece.chars().count();
            in_long_words += if piece.len() >= 4 { piece.len() } else { 0 };
        }
    }
    let has_short_pieces = pieces >= 6 && part.len() < 3 * pieces || numbers >= 4;
    let is_choppy = has_short_pieces && 4 * in_long_words < 3 * part.len();
    if is_choppy || letters == 0 || digits > 0 && is_hex(part) {
        return 0;
    }
    if numbers == 1 && digits <= 8 { letters + digits } else { letters }
}

/// `http`, `sha256` or `2024`.
fn is_abbreviation(part: &str) -> bool {
    let letters = part.trim_end_matches(|c: char| c.is_ascii_digit());
    let digits = part.len() - letters.len();
    let all = |class: fn(&u8) -> bool| letters.as_bytes().iter().all(class);
    match letters.len() {
        0 => digits <= 8,
        1..=5 => digits <= 4 && (all(u8::is_ascii_lowercase) || all(u8::is_ascii_uppercase)),
        _ => false,
    }
}

/// Whether it can be pronounced.
fn is_word(piece: &str) -> bool {
    const SHORT_WORDS: [&str; 12] = ["as", "at", "by", "db", "id", "in", "is", "my", "of", "on", "or", "to"];
    if piece.len() < 3 {
        return SHORT_WORDS.iter().any(|word| word.eq_ignore_ascii_case(piece));
    }
    let is_vowel = |c: char| !c.is_ascii() || "aeiouy".contains(c.to_ascii_lowercase());
    let vowels = piece.matches(is_vowel).count();
    let longest_cluster = piece.split(is_vowel).map(str::len).max().unwrap_or_default();
    vowels * 7 >= piece.chars().count() && longest_cluster <= 4
}
