//! The search index in the store, kept in step with a list of files.
//!
//! New contents go into a new segment, which swallows the small and the mostly outdated ones, so an
//! edit costs little and segments stay few. A content that returns, as after a branch switch, is found
//! where it was left.

use std::fmt;
use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;
use rayon::prelude::*;
use rusqlite::{Connection, OptionalExtension, TransactionBehavior, params};

use super::document::{Document, Member, Prepared, Source};
use super::segment::{self, Segment};
use super::terms::{Counts, Lexicon, Term};
use crate::base::binary::encode;
use crate::base::{Error, Exit, Result, Warnings};
use crate::map::index::Store;
use crate::source::repo::Content;

const SCHEMA: &str = "
    CREATE TABLE IF NOT EXISTS route_segments_1 (id INTEGER PRIMARY KEY AUTOINCREMENT, segment BLOB NOT NULL);
    CREATE TABLE IF NOT EXISTS route_parts_1 (id INTEGER PRIMARY KEY, part BLOB NOT NULL);";
/// These two bound the memory that building one segment takes.
const SEGMENT_FILES: usize = 8192;
const SEGMENT_BYTES: u64 = 24 << 20;

pub type ReadContent<'a> = &'a (dyn Fn(&Source) -> Result<Content> + Sync);
/// The files that hold one term, by their place in the list.
pub type Postings = Vec<(u32, Counts)>;

#[derive(Default)]
pub struct Catalog {
    segments: Vec<Loaded>,
    /// Each file's segment and its place there. `None` if it could not be read.
    places: Vec<Option<(u32, u32)>>,
}

struct Loaded {
    id: i64,
    segment: Segment,
    /// The file that each member stands for, unless it is outdated.
    files: Vec<Option<u32>>,
}

/// A segment's rows: its documents, and then its pages of postings.
fn row(segment: i64, part: usize) -> i64 {
    (segment << 24) + part as i64
}

impl Loaded {
    fn live(&self) -> impl Iterator<Item = (usize, &Member)> {
        self.segment.members.iter().enumerate().filter(|(place, _)| self.files[*place].is_some())
    }
}

impl Catalog {
    /// Makes the index answer for exactly `sources`, reading only those whose content it has not seen.
    pub fn refresh(
        &mut self,
        store: &Store,
        sources: &[Source],
        read: ReadContent,
        warnings: &Warnings,
    ) -> Result<()> {
        let mut keys: Vec<u64> = sources.iter().map(Source::key).collect();
        self.load(store, &keys)?;
        let missing: Vec<usize> = (0..keys.len()).filter(|file| self.places[*file].is_none()).collect();
        if missing.is_empty() {
            return Ok(());
        }
        let lexicons: Vec<Mutex<Lexicon>> =
            (0..rayon::current_num_threads()).map(|_| Mutex::default()).collect();
        let prepare = |file: &usize| {
            let content =
                read(&sources[*file]).inspect_err(|cause| warnings.add_unless_gone(cause, "not searched"));
            let lexicon = &lexicons[rayon::current_thread_index().unwrap_or(0) % lexicons.len()];
            let mut lexicon = lexicon.lock().unwrap_or_else(PoisonError::into_inner);
            Some((*file, Document::prepare(&sources[*file], &content.ok()?, &mut lexicon)))
        };
        let mut readable = keys.len() - missing.len();
        let mut batches = batches(&missing, sources).peekable();
        while let Some(batch) = batches.next() {
            let (files, documents): (Vec<usize>, Vec<Prepared>) =
                batch.par_iter().filter_map(prepare).unzip();
            // A file that changed after it was listed is stored as it was read, and answers as that.
            files.iter().zip(&documents).for_each(|(file, document)| keys[*file] = document.member.key);
            if !documents.is_empty() {
                let absorbed =
                    if batches.peek().is_none() { self.absorbable(&documents) } else { Vec::new() };
                store.with(SCHEMA, |connection| write(connection, &documents, &absorbed))?;
                readable += files.len();
            }
        }
        self.load(store, &keys)?;
        // Another process may have absorbed what was just written, or the store was swapped on the way.
        let is_whole = self.places.iter().flatten().count() == readable;
        if is_whole { Ok(()) } else { Err(Error::because(Exit::Incomplete, Shifted)) }
    }

    fn load(&mut self, store: &Store, keys: &[u64]) -> Result<()> {
        let mut known: HashMap<i64, Segment> =
            self.segments.drain(..).map(|old| (old.id, old.segment)).collect();
        let segments = store.with(SCHEMA, |connection| {
            let transaction = connection.transaction()?;
            let mut ids = transaction.prepare_cached("SELECT id FROM route_segments_1 ORDER BY id")?;
            let ids: Vec<i64> = ids.query_map([], |row| row.get(0))?.collect::<rusqlite::Result<_>>()?;
            let segment =
                |id| Ok((id, known.remove(&id).map_or_else(|| read_segment(&transaction, id), Ok)?));
            ids.into_iter().map(segment).collect::<rusqlite::Result<Vec<(i64, Segment)>>>()
        })?;
        let mut unplaced: HashMap<u64, u32> = keys.iter().copied().zip(0..).collect();
        self.places = vec![None; keys.len()];
        for (index, (id, segment)) in (0..).zip(segments) {
            let files: Vec<_> = segment.members.iter().map(|member| unplaced.remove(&member.key)).collect();
            for (place, file) in (0..).zip(&files).filter_map(|(place, file)| Some((place, (*file)?))) {
                self.places[file as usize] = Some((index, place));
            }
            self.segments.push(Loaded { id, segment, files });
        }
        Ok(())
    }

    /// Smallest first, while each is no more than twice what has been gathered, like carries in a counter.
    fn absorbable(&self, documents: &[Prepared]) -> Vec<&Loaded> {
        let mut by_size: Vec<(usize, &Loaded)> =
            self.segments.iter().map(|old| (old.live().count(), old)).collect();
        by_size.sort_by_key(|(live, old)| (*live, old.id));
        let mut files = documents.len();
        let mut bytes: u64 = documents.iter().map(|document| document.member.size).sum();
        by_size.retain(|(live, old)| {
            let size: u64 = old.live().map(|(_, member)| member.size).sum();
            let is_due = *live <= 2 * files || 2 * live < old.files.len();
            let taken =
                is_due && (*live == 0 || files + live <= SEGMENT_FILES && bytes + size <= SEGMENT_BYTES);
            if taken {
                (files, bytes) = (files + live, bytes + size);
            }
            taken
        });
        by_size.into_iter().map(|(_, old)| old).collect()
    }

    pub fn member(&self, file: usize) -> Option<&Member> {
        let (segment, place) = (*self.places.get(file)?)?;
        Some(&self.segments[segment as usize].segment.members[place as usize])
    }

    /// The postings of each term.
    pub fn postings(&self, store: &Store, terms: &[Term]) -> Result<Vec<Postings>> {
        let mut found = vec![Vec::new(); terms.len()];
        for loaded in self.segments.iter().filter(|loaded| loaded.live().next().is_some()) {
            let Segment { pages, members } = &loaded.segment;
            let parts = terms.iter().map(|term| members.len() + term.bucket(*pages) as usize);
            read_parts(store, loaded.id, parts, |index, page| {
                segment::find(page, terms[index], |place, counts| {
                    found[index]
                        .extend(loaded.files.get(place).copied().flatten().map(|file| (file, counts)));
                })
            })?;
        }
        Ok(found)
    }

    pub fn document(&self, store: &Store, file: usize) -> Result<Document> {
        let Some((segment, place)) = self.places.get(file).copied().flatten() else {
            return Ok(Document::default());
        };
        // It is decoded outside the store's lock, so that several can be decoded at once.
        let (segment, mut encoded) = (self.segments[segment as usize].id, Vec::new());
        read_parts(store, segment, [place as usize], |_, part| {
            part.clone_into(&mut encoded);
            Some(())
        })?;
        Document::decode(&encoded).ok_or_else(|| discard(store, segment))
    }
}

/// A damaged one has no members, so it is absorbed like any that is outdated.
fn read_segment(connection: &Connection, id: i64) -> rusqlite::Result<Segment> {
    connection.query_row("SELECT segment FROM route_segments_1 WHERE id = ?", [id], |row| {
        Ok(postcard::from_bytes(row.get_ref(0)?.as_blob()?)
            .unwrap_or(Segment { pages: 0, members: Vec::new() }))
    })
}

/// Fails if another process has absorbed the segment, or if it is damaged, and then it is dropped.
/// Either way the next refresh mends the index.
fn read_parts(
    store: &Store,
    segment: i64,
    parts: impl IntoIterator<Item = usize> + Clone,
    mut visit: impl FnMut(usize, &[u8]) -> Option<()>,
) -> Result<()> {
    let is_sound = store.with(SCHEMA, |connection| {
        let transaction = connection.transaction()?;
        let mut is_sound = true;
        let mut statement = transaction.prepare_cached("SELECT part FROM route_parts_1 WHERE id = ?")?;
        for (index, part) in parts.clone().into_iter().enumerate() {
            let read =
                statement.query_row([row(segment, part)], |row| Ok(visit(index, row.get_ref(0)?.as_blob()?)));
            is_sound &= read.optional()?.flatten().is_some();
        }
        Ok(is_sound)
    })?;
    if is_sound { Ok(()) } else { Err(discard(store, segment)) }
}

fn discard(store: &Store, segment: i64) -> Error {
    store
        .with(SCHEMA, |connection| remove(connection, segment))
        .err()
        .unwrap_or_else(|| Error::because(Exit::Incomplete, Shifted))
}

/// The index changed under its reader, and the next refresh mends it.
pub struct Shifted;

impl fmt::Display for Shifted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the search index changed while it was being read; try again")
    }
}

fn batches<'a>(mut missing: &'a [usize], sources: &[Source]) -> impl Iterator<Item = &'a [usize]> {
    std::iter::from_fn(move || {
        let mut bytes = 0;
        let fits = |file: &&usize| {
            bytes += sources[**file].size.min(Content::SIZE_LIMIT);
            bytes <= SEGMENT_BYTES
        };
        let batch;
        (batch, missing) = missing.split_at(missing.iter().take(SEGMENT_FILES).take_while(fits).count());
        (!batch.is_empty()).then_some(batch)
    })
}

fn write(connection: &mut Connection, fresh: &[Prepared], absorbed: &[&Loaded]) -> rusqlite::Result<()> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let mut carried = Vec::new();
    for old in absorbed {
        let mut statement = transaction.prepare_cached("SELECT part FROM route_parts_1 WHERE id = ?")?;
        for (place, member) in old.live() {
            let encoded = statement.query_row([row(old.id, place)], |row| row.get(0)).optional()?;
            carried.extend(encoded.and_then(|encoded| Document::carry(member, encoded)));
        }
        remove(&transaction, old.id)?;
    }
    let documents: Vec<&Prepared> = fresh.iter().chain(&carried).collect();
    let pages = segment::invert(&documents);
    let members = documents.iter().map(|document| document.member.clone()).collect();
    let segment = encode(&Segment { pages: pages.len() as u32, members });
    // Not counted up, since a store that was made anew would give out ids that running programs still know.
    let id = fastrand::i64(1..1 << 38);
    transaction.execute("INSERT INTO route_segments_1 VALUES (?, ?)", params![id, segment])?;
    for (part, bytes) in documents.iter().map(|document| &document.encoded).chain(&pages).enumerate() {
        let mut insert = transaction.prepare_cached("INSERT OR REPLACE INTO route_parts_1 VALUES (?, ?)")?;
        insert.execute(params![row(id, part), bytes])?;
    }
    transaction.commit()
}

fn remove(connection: &Connection, segment: i64) -> rusqlite::Result<()> {
    connection.execute("DELETE FROM route_segments_1 WHERE id = ?", [segment])?;
    let rows = [row(segment, 0), row(segment + 1, 0)];
    connection.execute("DELETE FROM route_parts_1 WHERE id >= ? AND id < ?", rows).map(drop)
}
