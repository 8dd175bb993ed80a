//! Knows a file that was put together from others, and so matches whatever they do.

use std::hash::{BuildHasher, Hash};

use foldhash::HashSet;
use foldhash::fast::FixedState;

use super::document::{Document, LineKind};

/// A class and the wrapper before it can share their code, so one file inside another is no proof.
const FEWEST_PARTS: usize = 2;
/// A file with fewer names or telling lines could be in another by chance.
const FEWEST_NAMES: usize = 3;
const FEWEST_LINES: usize = 10;
const TELLING_WORDS: usize = 3;
/// A bundler rewrites the imports and some syntax.
const COPIED_PERCENT: usize = 75;

/// For each document, whether it holds nearly all of several others that are at most half its size, as a bundle
/// without marks or an amalgamated header does.
pub fn among(documents: &[&Document]) -> Vec<bool> {
    let names: Vec<HashSet<&str>> =
        documents.iter().map(|it| it.symbols.iter().map(|symbol| symbol.name.as_str()).collect()).collect();
    let is_copy = |(whole, whole_names): (&&Document, &HashSet<&str>)| {
        let may_be_in_it = |(part, names): &(&&Document, &HashSet<&str>)| {
            whole.words.len() >= 2 * part.words.len() && is_mostly_in(names, whole_names, FEWEST_NAMES)
        };
        let parts: Vec<_> = documents.iter().zip(&names).filter(may_be_in_it).collect();
        if parts.len() < FEWEST_PARTS {
            return false;
        }
        let lines = body_lines(whole);
        parts.iter().filter(|(part, _)| is_mostly_in(&body_lines(part), &lines, FEWEST_LINES)).count()
            >= FEWEST_PARTS
    };
    documents.iter().zip(&names).map(is_copy).collect()
}

fn is_mostly_in<T: Eq + Hash>(part: &HashSet<T>, whole: &HashSet<T>, fewest: usize) -> bool {
    let spared = part.len() * (100 - COPIED_PERCENT) / 100;
    part.len() >= fewest && part.difference(whole).nth(spared).is_none()
}

/// A hash of the words of each line inside a function, so that layout and punctuation do not count. The other
/// lines do not tell a copy from a class that implements an interface.
fn body_lines(document: &Document) -> HashSet<u64> {
    let mut is_in_a_body = vec![false; document.lines.len()];
    for function in document.symbols.iter().filter(|symbol| symbol.kind.is_callable()) {
        is_in_a_body.get_mut(function.line..function.end).unwrap_or_default().fill(true);
    }
    let (mut hashes, mut rest) = (HashSet::default(), &document.words[..]);
    for (line, is_in_a_body) in document.lines.iter().zip(is_in_a_body) {
        let words;
        (words, rest) = rest.split_at(line.words as usize);
        if is_in_a_body && line.kind == LineKind::Code && words.len() >= TELLING_WORDS {
            let terms = words.iter().filter_map(|word| Some(document.vocabulary.get(*word as usize)?.0));
            hashes.insert(terms.fold(0, |hash, term| FixedState::default().hash_one((hash, term))));
        }
    }
    hashes
}
