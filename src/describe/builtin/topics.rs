//! What a file is about, judged by the words that it uses most, and what is still left unsaid.

use foldhash::HashMap;

use super::vocabulary::{self, VERBS, is_telling, spoken, words_of};
use crate::base::words;

/// The part of its weight that a word keeps when the path or the listed names already show it.
const ALREADY_SHOWN: u32 = 3;

pub struct Topics<'a> {
    uses: HashMap<&'a str, u32>,
    /// Whole numbers, so that every machine makes the same choices.
    weights: HashMap<String, u32>,
}

impl<'a> Topics<'a> {
    pub fn of(code: &'a str) -> Self {
        let mut uses: HashMap<&str, u32> = HashMap::default();
        for identifier in words::identifiers(code).filter(|identifier| (2..=40).contains(&identifier.len())) {
            *uses.entry(identifier).or_default() += 1;
        }
        // A word that many different names share matters more than one busy variable.
        let mut weights: HashMap<String, u32> = HashMap::default();
        for (identifier, count) in &uses {
            for word in words_of(identifier) {
                *weights.entry(word).or_default() += (count * 100).isqrt();
            }
        }
        weights.retain(|word, _| is_telling(word));
        weights.values_mut().for_each(|weight| *weight = (*weight * 1_000).isqrt());
        Self { uses, weights }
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
        let mut words = words_of(text);
        words.sort_unstable();
        words.dedup();
        for word in words {
            self.weights.entry(word).and_modify(|weight| *weight = change(*weight));
        }
    }

    fn weight(&self, words: &[String]) -> u32 {
        words.iter().filter_map(|word| self.weights.get(word)).sum()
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
                (self.weight(words) + bonus) * 100 / (phrase.len() as u32 + 20)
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
        const CONSIDERED: usize = 150;
        let mut names: Vec<(&str, u32)> = self.uses.iter().map(|(name, count)| (*name, *count)).collect();
        names.retain(|(name, count)| *count > 1 && name.is_ascii());
        names.sort_unstable_by_key(|(name, count)| (std::cmp::Reverse(*count), *name));
        let thing = |(name, count): (&str, u32)| {
            let words = words_of(name);
            let (first, last) = (words.first()?, words.last()?);
            let is_word = |word: &String| {
                is_telling(word) || word.len() > 3 && vocabulary::COMMON.contains(word.as_str())
            };
            let is_thing = words.len() <= 3
                && words.iter().all(is_word)
                && words.iter().any(|word| is_telling(word))
                && !VERBS.contains(first.as_str())
                && !last.ends_with("ed");
            is_thing.then(|| (spoken(&words), if self.weight(&words) > 0 { 5 * count.min(8) } else { 0 }))
        };
        names.into_iter().filter_map(thing).take(CONSIDERED).collect()
    }
}
