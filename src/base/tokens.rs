//! Token counts.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Tokenizer {
    /// One token for every four characters, rounded up
    #[default]
    Estimate,
    /// The o200k encoding, counted exactly
    O200k,
}

impl Tokenizer {
    pub fn count(self, text: &str) -> usize {
        match self {
            Self::Estimate => estimate(text),
            Self::O200k => tiktoken_rs::o200k_base_singleton().encode_ordinary(text).len(),
        }
    }
}

pub fn estimate(text: &str) -> usize {
    text.chars().count().div_ceil(4)
}
