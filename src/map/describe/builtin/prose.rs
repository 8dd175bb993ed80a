//! Builds a line from whole sentences, and never lets it pass the limit.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::base::{text, words};
use crate::map::describe::PROSE_LIMIT;
use crate::map::describe::check::names_in;

const LONGEST_NAME: usize = 48;

#[derive(Default)]
pub struct Prose(String);

impl Prose {
    /// The characters left for another sentence.
    fn room(&self) -> usize {
        PROSE_LIMIT.saturating_sub(self.0.chars().count() + 2)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds the sentence, with a capital and a full stop, if it fits.
    pub fn say(&mut self, sentence: &str) -> bool {
        let mut letters = sentence.chars();
        let Some(first) = letters.next().filter(|_| sentence.chars().count() <= self.room()) else {
            return false;
        };
        let keeps_case = sentence.split(' ').next().is_some_and(|word| word.contains(char::is_uppercase));
        self.0 += if self.is_empty() { "" } else { " " };
        self.0.push(if keeps_case { first } else { first.to_ascii_uppercase() });
        self.0.extend([letters.as_str(), "."]);
        true
    }

    /// Says `opening` and as many of the items as fit. With none, it says nothing.
    pub fn say_list(&mut self, opening: &str, items: &[String]) -> bool {
        (1..=items.len()).rev().any(|count| self.say(&format!("{opening} {}", text::list(&items[..count]))))
    }

    /// Says `lead`, followed by `link` and the items if any fit.
    pub fn say_with(&mut self, lead: &str, link: &str, items: &[String]) {
        _ = self.say_list(&format!("{lead}{link}"), items) || self.say(lead);
    }

    pub fn finish(self) -> String {
        self.0
    }
}

/// In backticks. `None` for a name that a line cannot hold as it is.
pub fn code(name: &str) -> Option<String> {
    let is_awkward = |c: char| "`·\\".contains(c) || c.is_whitespace() || text::is_unprintable(c);
    let fits = name.len() <= LONGEST_NAME && name.contains(char::is_alphanumeric);
    let is_markup = ["<!--", "-->", "**"].iter().any(|mark| name.contains(mark));
    (fits && !is_markup && !name.contains(is_awkward)).then(|| format!("`{name}`"))
}

/// The first few distinct names, in backticks.
pub fn codes<'a>(names: impl IntoIterator<Item = &'a str>, most: usize) -> Vec<String> {
    distinct(names.into_iter().filter_map(code), most)
}

pub fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>, most: usize) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if kept.len() == most {
            break;
        }
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}

/// Somebody's own words in quotation marks, unless they hold markup or could be read as a claim
/// about what is defined.
pub fn quotation(words: &str, longest: usize) -> Option<String> {
    let words = text::one_line(&words.replace('`', " "));
    let words = words.trim_matches(|c: char| !c.is_alphanumeric() && !"()?".contains(c));
    let lower = words.to_lowercase();
    let claims = (lower.contains("defin") || lower.contains("declar")) && !names_in(words).is_empty();
    let is_markup = words
        .contains(['`', '*', '<', '>', '[', ']', '\\', '~', '|', '$', '·', '“', '”', '{', '&', '%'])
        || words.contains("__")
        || words
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .any(|word| word.starts_with('_') || word.ends_with('_'));
    let fits = (2..=longest).contains(&words.chars().count());
    (fits && !claims && !is_markup).then(|| format!("“{words}”"))
}

/// The commonest first, with their counts. Ties go by name.
pub fn commonest<T: Ord>(items: impl Iterator<Item = T>) -> Vec<(T, usize)> {
    let mut counts = BTreeMap::new();
    items.for_each(|item| *counts.entry(item).or_insert(0) += 1);
    let mut counts: Vec<(T, usize)> = counts.into_iter().collect();
    counts.sort_by_key(|(_, count)| Reverse(*count));
    counts
}

pub fn plural(noun: &str, count: usize) -> String {
    text::count(count, noun).split_once(' ').map(|(_, noun)| noun.to_owned()).unwrap_or_default()
}

/// `a and b` if those are all `total` of them, and else `a, b and more`.
pub fn some_of(items: &[String], total: usize) -> String {
    if items.len() < total { format!("{} and more", items.join(", ")) } else { text::list(items) }
}

/// Without their full stops. One inside backticks or quotation marks ends nothing.
pub fn sentences(prose: &str) -> impl Iterator<Item = &str> {
    let mut rest = prose.strip_suffix('.').unwrap_or(prose);
    std::iter::from_fn(move || {
        let is_outside_marks = |at: &usize| {
            let count = |mark| rest[..*at].matches(mark).count();
            count('`').is_multiple_of(2) && count('“') == count('”')
        };
        let end = rest.match_indices(". ").map(|(at, _)| at).find(is_outside_marks).unwrap_or(rest.len());
        let sentence = &rest[..end];
        rest = rest.get(end + 2..).unwrap_or_default();
        (!sentence.is_empty()).then_some(sentence)
    })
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
