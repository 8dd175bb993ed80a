//! Finds many short words at once, in any case. An automaton would wait on each byte for the one before it,
//! and take a millisecond to build; a table of the words' first three bytes does neither.

const KEY_LENGTH: usize = 3;
const BITS: u32 = 15;

pub struct Searcher<T> {
    /// For each key, one more than the position of its first word. Zero for none.
    firsts: Box<[u8; 1 << BITS]>,
    /// Sorted by key.
    words: Vec<(usize, &'static str, T)>,
}

impl<T> Searcher<T> {
    /// Takes up to 254 words of three bytes or more.
    pub fn new(words: Vec<(&'static str, T)>) -> Self {
        let mut words: Vec<_> =
            words.into_iter().map(|(word, tag)| (key(word.as_bytes()), word, tag)).collect();
        words.sort_by_key(|(key, ..)| *key);
        let mut firsts = Box::new([0; 1 << BITS]);
        for (at, (key, ..)) in words.iter().enumerate().rev() {
            firsts[*key] = u8::try_from(at + 1).expect("the words are few");
        }
        Self { firsts, words }
    }

    /// Gives each occurrence, in the order of their starts.
    pub fn search(&self, text: &str, mut found: impl FnMut(usize, &str, &T)) {
        let bytes = text.as_bytes();
        for (start, window) in bytes.windows(KEY_LENGTH).enumerate() {
            let key = key(window);
            let Some(first) = self.firsts[key].checked_sub(1) else { continue };
            for (_, word, tag) in self.words[usize::from(first)..].iter().take_while(|word| word.0 == key) {
                let there = bytes.get(start..start + word.len());
                if there.is_some_and(|there| there.eq_ignore_ascii_case(word.as_bytes())) {
                    found(start, word, tag);
                }
            }
        }
    }
}

/// The low five bits of a letter are the same in both cases.
#[inline(always)]
fn key(bytes: &[u8]) -> usize {
    (bytes[0] as usize & 31) << 10 | (bytes[1] as usize & 31) << 5 | bytes[2] as usize & 31
}
