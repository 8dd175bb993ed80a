//! The 18 characters that end a line: its author, what it stands for, and a check of its text.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::base::{Digest, Hasher};

const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
const STAMP_DIGITS: usize = 12;
const CHECK_DIGITS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Author {
    Builtin,
    /// Built in, and no model is ever asked: a binary or secret file, or a folded directory.
    Measured,
    Model,
    /// A model kept failing the checks, so the built-in line stands in.
    Repaired,
}

impl Author {
    const LETTERS: [(Self, char); 4] =
        [(Self::Builtin, 'b'), (Self::Measured, 'f'), (Self::Model, 'm'), (Self::Repaired, 'r')];

    pub fn label(self) -> &'static str {
        match self {
            Self::Builtin | Self::Measured => "built-in",
            Self::Model => "model",
            Self::Repaired => "repaired",
        }
    }

    /// Whether a model was asked for the line, so that writing it again would cost money.
    pub fn was_paid(self) -> bool {
        matches!(self, Self::Model | Self::Repaired)
    }
}

/// The first 60 bits of a digest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stamp(#[serde(with = "postcard::fixint::le")] u64);

impl Stamp {
    pub fn of(digest: Digest) -> Self {
        Self(digest.prefix() >> 4)
    }

    pub fn to_bytes(self) -> [u8; 8] {
        self.0.to_be_bytes()
    }
}

/// The receipt for a line whose text, up to the receipt, is `text`.
pub fn write(text: &str, author: Author, stamp: Stamp) -> String {
    let letter = Author::LETTERS.iter().filter(|(known, _)| *known == author).map(|(_, letter)| *letter);
    let mut receipt: String = letter.chain(digits(stamp.0, STAMP_DIGITS)).collect();
    let check = Hasher::new("line").add(&*unspaced(text)).add(&receipt).finish().prefix();
    receipt.extend(digits(check, CHECK_DIGITS));
    receipt
}

/// Less the spaces beside Chinese, Japanese and Korean characters, where formatters add and remove them.
pub fn unspaced(text: &str) -> Cow<'_, str> {
    const FIRST: char = '\u{3000}';
    if text.chars().all(|c| c < FIRST) {
        return text.into();
    }
    let is_idle =
        |at: usize| text[..at].ends_with(|c| c >= FIRST) || text[at + 1..].starts_with(|c| c >= FIRST);
    text.char_indices().filter(|(at, c)| *c != ' ' || !is_idle(*at)).map(|(_, c)| c).collect()
}

/// `None` unless `receipt` was written for exactly this text.
pub fn verify(text: &str, receipt: &str) -> Option<(Author, Stamp)> {
    let (author, _) = Author::LETTERS.into_iter().find(|(_, letter)| receipt.starts_with(*letter))?;
    let value = |digit| ALPHABET.iter().position(|known| *known == digit);
    let stamp = receipt
        .get(1..=STAMP_DIGITS)?
        .bytes()
        .try_fold(0, |stamp, digit| Some(stamp << 5 | value(digit)? as u64))?;
    (write(text, author, Stamp(stamp)) == receipt).then_some((author, Stamp(stamp)))
}

/// The low bits of `value`, five to a digit, highest first.
fn digits(value: u64, count: usize) -> impl Iterator<Item = char> {
    (0..count).rev().map(move |place| char::from(ALPHABET[(value >> (5 * place) & 31) as usize]))
}
