//! The little English that the describer knows, and how it reads a name aloud.

use std::sync::LazyLock;

use foldhash::HashSet;

use crate::base::words;

type Words = LazyLock<HashSet<&'static str>>;

macro_rules! word_list {
    ($name:literal) => {
        LazyLock::new(|| {
            include_str!(concat!("../../../assets/words/", $name, ".txt")).split_whitespace().collect()
        })
    };
}

/// Verbs that open the names of functions.
pub static VERBS: Words = word_list!("verbs");
pub static ACRONYMS: Words = word_list!("acronyms");
/// Keywords, and words that nearly every program uses.
pub static COMMON: Words = word_list!("common");
/// Packages that nearly every program imports.
pub static COMMON_PACKAGES: Words = word_list!("packages");

/// The words of a name in lower case, with digits kept on the word before them, as in `utf8`.
pub fn words_of(name: &str) -> Vec<String> {
    let mut found: Vec<String> = Vec::new();
    for word in words::split(name) {
        match found.last_mut() {
            Some(last) if word.starts_with(char::is_numeric) => last.push_str(word),
            _ => found.push(word.to_lowercase()),
        }
    }
    found
}

fn is_acronym(word: &str) -> bool {
    ACRONYMS.contains(word.trim_end_matches(char::is_numeric))
}

/// Whether a word could say what a file is about.
pub fn is_telling(word: &str) -> bool {
    let letters = word.trim_end_matches(char::is_numeric);
    let is_word = letters.len() > 2 && letters.contains(['a', 'e', 'i', 'o', 'u', 'y'])
        || is_acronym(word) && word != "id";
    is_word
        && letters.bytes().all(|byte| byte.is_ascii_lowercase())
        && !COMMON.contains(letters)
        && !words::is_stop_word(word)
}

/// `["parse", "url"]` gives `parse URL`.
pub fn spoken(words: &[String]) -> String {
    let spell = |word: &String| if is_acronym(word) { word.to_uppercase() } else { word.clone() };
    words.iter().map(spell).collect::<Vec<_>>().join(" ")
}

/// What a function does, if its name says so: `parseCookieHeader` gives `parse the cookie header`.
pub fn action(name: &str) -> Option<String> {
    let words = words_of(name);
    let mut words = words.as_slice();
    // These say how it is called, and not what it does.
    while let [first, rest @ ..] = words
        && ["try", "do", "maybe", "poll", "async", "blocking", "uv", "must"].contains(&first.as_str())
        && rest.first().is_some_and(|next| VERBS.contains(next.as_str()))
    {
        words = rest;
    }
    while let [rest @ .., last] = words
        && ["impl", "internal", "inner", "async", "mut", "unchecked", "priv", "ref", "fn"]
            .contains(&last.as_str())
    {
        words = rest;
    }
    let (verb, object) = words.split_first().filter(|(verb, _)| VERBS.contains(verb.as_str()))?;
    let verb = match verb.as_str() {
        "init" => "initialize",
        "recv" => "receive",
        "setup" => "set up",
        "lookup" => "look up",
        "shutdown" => "shut down",
        "teardown" => "tear down",
        verb => verb,
    };
    let Some(last) = object.last() else {
        return (!["get", "set", "try", "use", "make", "call", "put"].contains(&verb))
            .then(|| verb.to_owned());
    };
    if !name.is_ascii() || object.len() > 4 || words::is_stop_word(last) && last != "all" || last.len() < 2 {
        return None;
    }
    let is_noun = !words::is_stop_word(&object[0])
        && !["ed", "ly", "ous", "able", "s"].iter().any(|ending| last.ends_with(ending))
        && !["back", "down", "now", "many", "next", "exact", "ready", "local", "raw", "new"]
            .contains(&last.as_str())
        && !object.iter().any(|word| ["is", "has", "should"].contains(&word.as_str()));
    Some(format!("{verb}{} {}", if is_noun { " the" } else { "" }, spoken(object)))
}

/// `a` or `an`, as the name is pronounced.
pub fn article(name: &str) -> &'static str {
    let first = words::split(name).next().unwrap_or_default();
    let is_spelled_out =
        first.len() > 1 && !first.contains(char::is_lowercase) && !["JSON", "YAML", "TOML"].contains(&first);
    let vowels = if is_spelled_out { "aefhilmnorsx" } else { "aeio" };
    let lower = first.to_lowercase();
    if lower.starts_with(|c| vowels.contains(c)) || lower.starts_with("un") && !lower.starts_with("uni") {
        "an"
    } else {
        "a"
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_read_as_actions() {
        let read = ["parseURLHeader", "try_recv", "send_from_directory", "get", "cookie_jar", "to_string"]
            .map(action);
        let expected =
            [Some("parse the URL header"), Some("receive"), Some("send from directory"), None, None, None];
        assert_eq!(read.each_ref().map(Option::as_deref), expected);
    }
}
