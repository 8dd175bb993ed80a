//! What a file is about, judged by the words that it uses most, and what is still left unsaid.

use foldhash::HashMap;

use super::vocabulary::{VERBS, is_readable, is_telling, spoken, words_of};
use crate::base::words;

/// The part of its weight that a word keeps when the path or the listed names already show it.
const ALREADY_SHOWN: u32 = 3;

/// A phrase with this bonus is worth saying even if none of its words is news.
pub const STANDS_ALONE: u32 = 20;
/// Lines that open like this name other files, and say little of this one.
const PREAMBLE: [&str; 8] =
    ["import ", "package ", "using ", "#include", "namespace ", "use ", "from ", "require "];

#[derive(Default)]
struct Word {
    /// A whole number, so that every machine makes the same choices.
    weight: u32,
    /// How many different identifiers hold it.
    names: u32,
}

pub struct Topics<'a> {
    uses: HashMap<&'a str, u32>,
    words: HashMap<String, Word>,
}

impl<'a> Topics<'a> {
    pub fn of(code: &'a str) -> Self {
        let mut uses: HashMap<&str, u32> = HashMap::default();
        let body = code.lines().filter(|line| !PREAMBLE.iter().any(|opening| line.starts_with(opening)));
        for identifier in
            body.flat_map(words::identifiers).filter(|identifier| (2..=40).contains(&identifier.len()))
        {
            *uses.entry(identifier).or_default() += 1;
        }
        // A word that many different names share matters more than one busy variable.
        let mut words: HashMap<String, Word> = HashMap::default();
        for (identifier, count) in &uses {
            for word in words_of(identifier) {
                let word = words.entry(word).or_default();
                word.weight += (count * 100).isqrt();
                word.names += 1;
            }
        }
        words.retain(|word, _| is_telling(word));
        words.values_mut().for_each(|word| word.weight = word.weight.saturating_mul(1_000).isqrt());
        Self { uses, words }
    }

    pub fn uses(&self, name: &str) -> u32 {
        self.uses.get(name).copied().unwrap_or(0)
    }

    pub fn discount(&mut self, shown: &str) {
        self.reweigh(shown, |weight| weight / ALREADY_SHOWN);
    }

    pub fn mark_said(&mut self, said: &str) {
        self.reweigh(said, |_| 0);
    }

    fn reweigh(&mut self, text: &str, change: impl Fn(u32) -> u32) {
        let in_both_numbers =
            |word: String| [word.strip_suffix('s').map_or_else(|| format!("{word}s"), str::to_owned), word];
        let mut words: Vec<String> = words_of(text).into_iter().flat_map(in_both_numbers).collect();
        words.sort_unstable();
        words.dedup();
        for word in words {
            self.words.entry(word).and_modify(|word| word.weight = change(word.weight));
        }
    }

    fn weight(&self, words: &[String]) -> u32 {
        words.iter().filter_map(|word| self.words.get(word)).map(|word| word.weight).sum()
    }

    /// Picks phrases one by one, each time the one that adds most for its length. Each comes with a
    /// bonus of its own. Ties go to the earlier.
    pub fn choose(
        &mut self,
        phrases: impl IntoIterator<Item = (String, u32)>,
        most: usize,
        mut room: usize,
    ) -> Vec<String> {
        let mut left: Vec<_> =
            phrases.into_iter().map(|(phrase, bonus)| (words_of(&phrase), phrase, bonus)).collect();
        let mut chosen: Vec<String> = Vec::new();
        while chosen.len() < most {
            left.retain(|(_, phrase, _)| phrase.len() + 2 <= room && !chosen.contains(phrase));
            let worth = |(words, phrase, bonus): &(Vec<String>, String, u32)| {
                // Once something is said, a phrase must bring a new word or a good reason of its own.
                let is_repeat = self.weight(words) == 0 && *bonus < STANDS_ALONE && !chosen.is_empty();
                if is_repeat { 0 } else { (self.weight(words) + bonus) * 100 / (phrase.len() as u32 + 20) }
            };
            let Some((_, phrase, _)) =
                left.iter().rev().max_by_key(|entry| worth(entry)).filter(|best| worth(best) > 0)
            else {
                break;
            };
            room -= phrase.len() + 2;
            self.mark_said(phrase);
            chosen.push(phrase.clone());
        }
        chosen
    }

    /// The things that the code keeps naming, as plain words.
    pub fn things(&self) -> Vec<(String, u32)> {
        const CONSIDERED: usize = 80;
        /// A word in so many names is a thing, though no name is that word alone.
        const SHARED_BY: u32 = 3;
        let mut names: Vec<(&str, u32)> = self.uses.iter().map(|(name, count)| (*name, *count)).collect();
        names.retain(|(name, count)| *count > 1 && name.is_ascii());
        names.sort_unstable_by_key(|(name, count)| (std::cmp::Reverse(*count), *name));
        let thing = |(name, count): (&str, u32)| {
            let words = words_of(name);
            let (first, last) = (words.first()?, words.last()?);
            // A short word that no other name shares is most likely somebody's abbreviation.
            let is_shared =
                |word: &String| self.words.get(word).is_some_and(|known| known.names > 1 || word.len() > 6);
            let is_thing = words.len() <= 3
                && words.iter().any(is_shared)
                && words.iter().all(|word| is_readable(word))
                && !VERBS.contains(first.as_str())
                && !["ed", "ly", "able"].iter().any(|ending| last.ends_with(ending));
            (is_thing && self.weight(&words) > 0).then(|| (spoken(&words), count.min(8)))
        };
        let shared = self.words.iter().filter(|(_, word)| word.names >= SHARED_BY);
        let mut shared: Vec<(&str, u32)> = shared.map(|(word, known)| (word.as_str(), known.names)).collect();
        shared.sort_unstable_by_key(|(word, names)| (std::cmp::Reverse(*names), *word));
        let some = |list: Vec<_>| list.into_iter().filter_map(&thing).take(CONSIDERED);
        some(names).chain(some(shared)).collect()
    }
}
