//! The little English that the describer knows, and how it reads a name aloud.

use std::sync::LazyLock;

use foldhash::HashSet;

use crate::base::words;

type Words = LazyLock<HashSet<&'static str>>;

macro_rules! word_list {
    ($name:literal) => {
        LazyLock::new(|| {
            include_str!(concat!("../../../../assets/words/", $name, ".txt")).split_whitespace().collect()
        })
    };
}

/// Verbs that open the names of functions.
pub static VERBS: Words = word_list!("verbs");
pub static ACRONYMS: Words = word_list!("acronyms");
/// Keywords, and words that nearly every program uses.
pub static COMMON: Words = word_list!("common");
/// The words of three or four letters that are words, and not abbreviations.
static SHORT: Words = word_list!("short");
/// Packages that nearly every program imports.
pub static COMMON_PACKAGES: Words = word_list!("packages");

/// The words of a name in lower case, with digits kept on the word before them, as in `utf8`.
pub fn words_of(name: &str) -> Vec<String> {
    let mut found: Vec<String> = Vec::new();
    for word in words::split(name) {
        match found.last_mut() {
            Some(last) if word.starts_with(char::is_numeric) => last.push_str(word),
            Some(last) if [("i", "Pv"), ("o", "Auth")].contains(&(last, word)) => {
                last.push_str(&word.to_lowercase())
            }
            _ => found.push(word.to_lowercase()),
        }
    }
    found
}

fn is_acronym(word: &str) -> bool {
    ACRONYMS.contains(word.trim_end_matches(char::is_numeric)) || ["ipv4", "ipv6"].contains(&word)
}

/// Whether a word could say what a file is about.
pub fn is_telling(word: &str) -> bool {
    let letters = word.trim_end_matches(char::is_numeric);
    let is_word = letters.len() > 2 && letters.contains(['a', 'e', 'i', 'o', 'u', 'y'])
        || is_acronym(word) && !["id", "io", "os", "md", "js"].contains(&word);
    is_word
        && letters.bytes().all(|byte| byte.is_ascii_lowercase())
        && !COMMON.contains(letters)
        && !words::is_stop_word(word)
}

/// Whether a reader would know the word, which `dent` and `errs` are too short to promise.
pub fn is_readable(word: &str) -> bool {
    let is_spelled_out =
        word.len() > 4 && word.bytes().all(|byte| byte.is_ascii_lowercase()) && is_pronounceable(word);
    is_spelled_out && !words::is_stop_word(word) || SHORT.contains(word) || is_acronym(word)
}

/// Not so `ppath` or `cspec`, where an initial has been glued to a word.
fn is_pronounceable(word: &str) -> bool {
    const OPENINGS: &str =
        "bl br ch cl cr dr fl fr gl gr kn ph pl pr ps qu sc sh sk sl sm sn sp sq st sw th tr tw wh wr";
    let mut letters = word.bytes().take(2);
    letters.any(|letter| b"aeiouy".contains(&letter))
        || OPENINGS.split(' ').any(|opening| word.starts_with(opening))
}

/// `["parse", "url"]` gives `parse URL`.
pub fn spoken(words: &[String]) -> String {
    let spell = |word: &String| match word.strip_prefix("ipv") {
        Some(version @ ("4" | "6")) => format!("IPv{version}"),
        _ if word == "oauth" => "OAuth".to_owned(),
        _ if is_acronym(word) => word.to_uppercase(),
        _ => word.clone(),
    };
    words.iter().map(spell).collect::<Vec<_>>().join(" ")
}

/// Words that say how a function is called, and not what it does.
const MANNER_BEFORE: &str = "try do maybe poll async blocking must";
const MANNER_AFTER: &str = "absolute async exact fast fn impl inner internal long low mut parallel priv raw ref short slow \
    sync unchecked weak";
/// These verbs are nouns too, as in `search_worker` and `log_level`.
const VERBS_AND_NOUNS: &str = "block build call count display filter format import lock log match process record scan \
    search sign sort start store walk write read poll";
const ATTRIBUTES: &str = "builder count flag id kind level mode name options priority size type worker";
const NOT_NOUNS: &str = "accessible async back down empty exists false first full last left linux local many new next \
    now null quit ready right safe secure true unix valid windows";

fn among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// What a function does, if its name says so: `parseCookieHeader` gives `parse the cookie header`.
pub fn action(name: &str) -> Option<String> {
    let words = words_of(name);
    let mut words = words.as_slice();
    while let [first, rest @ ..] = words
        && rest.first().is_some_and(|next| VERBS.contains(next.as_str()))
        && among(MANNER_BEFORE, first)
    {
        words = rest;
    }
    words.first().filter(|verb| VERBS.contains(verb.as_str()))?;
    while let [rest @ .., last] = words
        && among(MANNER_AFTER, last)
    {
        words = rest;
    }
    let (verb, object) = words.split_first()?;
    let verb = match verb.as_str() {
        "init" => "initialize",
        "recv" => "receive",
        "setup" => "set up",
        "lookup" => "look up",
        "login" => "log in",
        "logout" => "log out",
        "shutdown" => "shut down",
        "teardown" => "tear down",
        verb => verb,
    };
    let Some(last) = object.last() else {
        return (!among("get set make call put", verb)).then(|| verb.to_owned());
    };
    let is_attribute = among(VERBS_AND_NOUNS, verb) && object.len() == 1 && among(ATTRIBUTES, last);
    let is_cut_short = words::is_stop_word(last) && last != "all" || last.len() < 2;
    let is_question = object.iter().any(|word| among("is has should", word));
    if !name.is_ascii()
        || object.len() > 4
        || is_attribute
        || is_cut_short
        || is_question
        || object[0] == "of"
    {
        return None;
    }
    let takes_article = !words::is_stop_word(&object[0])
        && !["ed", "ly", "ous", "able", "s"].iter().any(|ending| last.ends_with(ending))
        && (last.len() > 2 || is_acronym(last))
        && !among(NOT_NOUNS, last);
    Some(format!("{verb}{} {}", if takes_article { " the" } else { "" }, spoken(object)))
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
