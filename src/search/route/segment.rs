//! An immutable piece of the search index: some documents, and for each term the ones that hold it.

use serde::{Deserialize, Serialize};

use super::document::{Member, Prepared};
use super::terms::{Counts, Term};
use crate::base::binary::encode;

/// A page holds about this many postings, so that a look-up reads a few kilobytes.
const POSTINGS_PER_PAGE: usize = 600;

#[derive(Serialize, Deserialize)]
pub struct Segment {
    pub pages: u32,
    pub members: Vec<Member>,
}

/// A member's place in its segment, as the distance from the one before, and its counts.
type Posting = (u32, Counts);

/// The pages of postings for `documents`. A term's page is its bucket.
pub fn invert(documents: &[&Prepared]) -> Vec<Vec<u8>> {
    let total: usize = documents.iter().map(|document| document.vocabulary.len()).sum();
    let count = (total / POSTINGS_PER_PAGE + 1) as u32;
    let mut entries = Vec::with_capacity(total);
    for (place, document) in (0_u32..).zip(documents) {
        entries.extend(document.vocabulary.iter().map(|(term, counts)| (*term, place, *counts)));
    }
    entries.sort_unstable_by_key(|(term, place, _)| (*term, *place));

    let mut pages = vec![Vec::new(); count as usize];
    for run in entries.chunk_by(|a, b| a.0 == b.0) {
        let (term, mut previous) = (run[0].0, 0);
        let step = |(_, place, counts): &(Term, u32, Counts)| {
            (place - std::mem::replace(&mut previous, *place), *counts)
        };
        let postings: Vec<Posting> = run.iter().map(step).collect();
        pages[term.bucket(count) as usize].extend(encode(&(term, encode(&postings))));
    }
    pages
}

/// Visits the place and counts of each member that holds `term`. `None` if the page is damaged.
pub fn find(mut page: &[u8], term: Term, mut visit: impl FnMut(usize, Counts)) -> Option<()> {
    while !page.is_empty() {
        let ((listed, postings), rest) = postcard::take_from_bytes::<(Term, &[u8])>(page).ok()?;
        if listed == term {
            let mut place = 0_usize;
            for (step, counts) in postcard::from_bytes::<Vec<Posting>>(postings).ok()? {
                place = place.checked_add(step as usize)?;
                visit(place, counts);
            }
        }
        if listed >= term {
            break;
        }
        page = rest;
    }
    Some(())
}
