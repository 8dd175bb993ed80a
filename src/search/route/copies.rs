//! Knows a file that was put together from others, and so matches whatever they do.

use std::hash::{BuildHasher, Hash};

use foldhash::HashSet;
use foldhash::fast::FixedState;

use super::document::{Document, LineKind};

/// A file with fewer names or telling lines could be in another by chance.
const FEWEST_NAMES: usize = 3;
const FEWEST_LINES: usize = 10;
const TELLING_WORDS: usize = 3;
/// A bundler rewrites the imports and some syntax.
const COPIED_PERCENT: usize = 75;

/// For each document, whether it holds nearly all of another that is at most half its size, as a bundle
/// without marks or an amalgamated header does.
pub fn among(documents: &[&Document]) -> Vec<bool> {
    let names: Vec<HashSet<&str>> =
        documents.iter().map(|it| it.symbols.iter().map(|symbol| symbol.name.as_str()).collect()).collect();
    let holds = |whole: usize, part: usize| {
        documents[whole].words.len() >= 2 * documents[part].words.len()
            && is_mostly_in(&names[part], &names[whole], FEWEST_NAMES)
            && is_mostly_in(&code_lines(documents[part]), &code_lines(documents[whole]), FEWEST_LINES)
    };
    (0..documents.len()).map(|whole| (0..documents.len()).any(|part| holds(whole, part))).collect()
}

fn is_mostly_in<T: Eq + Hash>(part: &HashSet<T>, whole: &HashSet<T>, fewest: usize) -> bool {
    let spared = part.len() * (100 - COPIED_PERCENT) / 100;
    part.len() >= fewest && part.difference(whole).nth(spared).is_none()
}

/// A hash of the words of each line, so that layout and punctuation do not count.
fn code_lines(document: &Document) -> HashSet<u64> {
    let (mut hashes, mut rest) = (HashSet::default(), &document.words[..]);
    for line in &document.lines {
        let words;
        (words, rest) = rest.split_at(line.words as usize);
        if line.kind == LineKind::Code && words.len() >= TELLING_WORDS {
            let terms = words.iter().filter_map(|word| Some(document.vocabulary.get(*word as usize)?.0));
            hashes.insert(terms.fold(0, |hash, term| FixedState::default().hash_one((hash, term))));
        }
    }
    hashes
}
