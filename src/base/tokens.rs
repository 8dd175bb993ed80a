//! Token counts.

use tiktoken_rs::CoreBPE;

/// Encoding one unbroken run takes time that grows faster than its length, so a longer one is cut.
const LONGEST_RUN: usize = 2000;
/// In an estimate.
pub const CHARACTERS_PER_TOKEN: usize = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Tokenizer {
    /// One token for every four characters, rounded up
    #[default]
    #[value(alias = "heuristic")]
    Estimate,
    /// The o200k encoding, counted exactly
    #[value(alias = "o200k_base")]
    O200k,
    /// The cl100k encoding, counted exactly
    #[value(alias = "cl100k_base")]
    Cl100k,
}

impl Tokenizer {
    pub fn count(self, text: &str) -> usize {
        match self {
            Self::Estimate => estimate(text),
            Self::O200k => encoded_length(tiktoken_rs::o200k_base_singleton(), text),
            Self::Cl100k => encoded_length(tiktoken_rs::cl100k_base_singleton(), text),
        }
    }
}

pub fn estimate(text: &str) -> usize {
    text.chars().count().div_ceil(CHARACTERS_PER_TOKEN)
}

fn encoded_length(encoding: &CoreBPE, text: &str) -> usize {
    let (mut total, mut piece_start, mut run_start, mut in_space) = (0, 0, 0, false);
    for (at, c) in text.char_indices() {
        if c.is_whitespace() != in_space {
            (in_space, run_start) = (!in_space, at);
        } else if at - run_start > LONGEST_RUN {
            total += encoding.encode_ordinary(&text[piece_start..at]).len();
            (piece_start, run_start) = (at, at);
        }
    }
    total + encoding.encode_ordinary(&text[piece_start..]).len()
}
