//! Words as the small numbers that the index stores.

use std::borrow::Cow;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::base::words;

/// Longer runs of letters are data, such as base64, and nobody searches for them.
const LONGEST_IDENTIFIER: usize = 80;
const MEMO_LIMIT: usize = 100_000;
pub const PREFIX_LENGTHS: std::ops::RangeInclusive<usize> = 3..=6;

/// FNV-1a with a final mix. It is stored, so it must not depend on the machine or the run.
#[inline]
pub fn stable_hash(text: &str) -> u64 {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    let hash = text.bytes().fold(0xcbf2_9ce4_8422_2325, step);
    (hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Term(#[serde(with = "postcard::fixint::le")] u32);

impl Term {
    /// Text that matches only as it is spelled.
    pub fn exact(text: &str) -> Self {
        Self((stable_hash(text) >> 32) as u32)
    }

    /// A word, or several run together: `QuerySet`, `query_sets` and `queryset` are one term.
    pub fn folded(identifier: &str) -> Self {
        let is_joint = |c: char| !c.is_alphanumeric();
        let joined: Cow<str> = if identifier.contains(is_joint) {
            identifier.replace(is_joint, "").into()
        } else {
            identifier.into()
        };
        Self::exact(&words::stem(&joined))
    }

    /// The first `length` characters of a longer word.
    pub fn prefix(word: &str, length: usize) -> Option<Self> {
        let (end, _) = word.char_indices().nth(length)?;
        Some(Self::exact(&word[..end].to_lowercase()))
    }

    /// The same word in a generated file. No task asks for this term, so such a file is not ranked by its text.
    pub fn in_generated_code(self) -> Self {
        Self(!self.0)
    }

    /// Which of `count` equal ranges holds this term. The order of terms is kept.
    pub fn bucket(self, count: u32) -> u32 {
        ((u64::from(self.0) * u64::from(count)) >> 32) as u32
    }
}

/// The words of an identifier that are worth a term: all but lone ASCII letters and digits.
pub fn telling_words(identifier: &str) -> impl Iterator<Item = &str> {
    words::split(identifier).filter(|word| word.len() > 1 && word.len() <= LONGEST_IDENTIFIER)
}

#[derive(Default)]
pub struct Identifier {
    pub words: Box<[Term]>,
    /// The unsplit identifier, where that differs from its only word.
    pub whole: Option<Term>,
}

impl Identifier {
    pub fn of(identifier: &str) -> Self {
        if identifier.len() > LONGEST_IDENTIFIER && identifier.is_ascii() {
            return Self::default();
        }
        let is_compound = words::split(identifier).nth(1).is_some();
        Self {
            words: telling_words(identifier).map(Term::folded).collect(),
            whole: is_compound.then(|| Term::folded(identifier)),
        }
    }

    /// The one that fewest other identifiers share.
    pub fn most_telling(&self) -> Option<Term> {
        self.whole.or(self.words.first().copied())
    }

    pub fn terms(&self) -> impl Iterator<Item = Term> {
        self.words.iter().copied().chain(self.whole)
    }
}

/// Remembers identifiers, since stemming costs far more than a look-up and code repeats itself.
/// They are known by their hashes, which are twice as wide as the terms that they lead to.
#[derive(Default)]
pub struct Lexicon(HashMap<u64, Identifier>);

impl Lexicon {
    #[inline]
    pub fn each_identifier(&mut self, text: &str, mut visit: impl FnMut(&Identifier)) {
        if self.0.len() > MEMO_LIMIT {
            self.0.clear();
        }
        for spelling in words::identifiers(text) {
            visit(self.0.entry(stable_hash(spelling)).or_insert_with(|| Identifier::of(spelling)));
        }
    }
}

pub const FIELD_COUNT: usize = 8;

/// Where in a file a term stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Text,
    /// The words of the names that it declares.
    Names,
    /// The first letters of the words in its path and its declared names.
    Prefix,
    /// The names that it declares, as they are spelled.
    Declared,
    /// Its built-in routing line.
    Line,
    Import,
    Folder,
    FileName,
}

impl Field {
    pub const PATH: &[Self] = &[Self::Folder, Self::FileName];
}

/// How often a term stands in each field, up to 255. The commonest field takes the lowest byte,
/// which keeps the stored varint short.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts(u64);

impl Counts {
    pub fn of(field: Field, count: u8) -> Self {
        Self(u64::from(count) << (8 * field as u32))
    }

    pub fn sum(self, fields: &[Field]) -> u32 {
        fields.iter().map(|field| u32::from(self.get(*field))).sum()
    }

    pub fn get(self, field: Field) -> u8 {
        (self.0 >> (8 * field as u32)) as u8
    }

    pub fn add(&mut self, field: Field) {
        if self.get(field) < u8::MAX {
            self.0 += 1 << (8 * field as u32);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_compound_is_one_term() {
        assert_eq!(["QuerySet", "query_sets", "query-set"].map(Term::folded), [Term::folded("queryset"); 3]);
    }

    #[test]
    fn a_full_count_does_not_spill_into_the_next_field() {
        let mut counts = Counts::default();
        (0..300).for_each(|_| counts.add(Field::Text));
        assert_eq!((counts.get(Field::Text), counts.get(Field::Names)), (255, 0));
    }
}
