//! The map of a whole subtree in a given room. Entries are taken by the weight of their code, briefly at
//! first and in full if room is left, and a file is read only if it is taken and has no current line.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::shown::{Shown, View};
use crate::base::tokens::CHARACTERS_PER_TOKEN;
use crate::base::{Error, RepoPath, Result, text};
use crate::map::describe::ListedNames;
use crate::map::describe::builtin::{self, Census};
use crate::map::index::{Directory, File, Freshness, Map, Page};
use crate::map::notes::Note;
use crate::source::outline::Outline;
use crate::source::outline::part::Part;
use crate::source::repo::Body;

const BRIEF_NAMES: usize = 4;
/// A file says more for its room than a directory of the same weight, whose line names three of many.
const FILE_WORTH: u64 = 6;
/// Product code counts this many times as much as tests, examples and tools.
const PRODUCT_WORTH: u64 = 12;
/// After so many entries that did not fit, the room is taken to be used up.
const MOST_MISFITS: usize = 8;

/// Less than this holds no more than a line or two.
const LEAST_CHARACTERS: usize = 80;

struct Subtree {
    text: String,
    files_shown: usize,
    /// Every file is there, with all of its line.
    is_whole: bool,
}

#[derive(Clone, Copy)]
enum Candidate<'a> {
    Directory(usize),
    File(usize, &'a File),
}

/// What is shown of one directory.
#[derive(Default)]
struct Section {
    heading: String,
    /// The heaviest first.
    files: Vec<FileEntry>,
}

struct FileEntry {
    shown: String,
    full: String,
}

struct Builder<'a> {
    map: &'a Map,
    /// Both by position in the snapshot.
    pages: BTreeMap<usize, Option<Page>>,
    sections: BTreeMap<usize, Section>,
    /// In characters.
    room: usize,
}

/// The budget covers the whole reply: its first line, its remark and the directory's `notes` too.
pub fn within(map: &Map, path: &RepoPath, tokens: usize, notes: &[Note]) -> Result<Shown> {
    let Some(top) = map.snapshot().position(path) else { return Ok(Shown::default()) };
    let files = map.snapshot().directories()[top].subtree.len();
    let reply = |Subtree { text, files_shown, is_whole }| {
        let remark =
            format!("{files_shown} of {files} files, heaviest first; for more, raise the budget or go down");
        let (path, state) = (path.clone(), Some(map.directories()[top].state));
        let remarks = if is_whole { Vec::new() } else { vec![remark] };
        Shown { path, view: View::Subtree, state, cut: !is_whole, text, remarks, ..Shown::default() }
    };
    let empty = reply(Subtree { text: String::new(), files_shown: files, is_whole: false });
    let frame = Shown { hash: "0".repeat(Shown::HASH_DIGITS), notes: notes.to_vec(), ..empty }.to_string();
    let least = (frame.chars().count() + LEAST_CHARACTERS).div_ceil(CHARACTERS_PER_TOKEN);
    if tokens < least {
        return Err(Error::input(format!(
            "a budget of {tokens} holds no map of {path}; give at least {least}"
        )));
    }
    Ok(reply(render(map, top, tokens.saturating_mul(CHARACTERS_PER_TOKEN) - frame.chars().count())))
}

fn render(map: &Map, top: usize, room: usize) -> Subtree {
    let directories = map.snapshot().directories();
    let (mut candidates, weights) = weigh(map, top);
    candidates.sort_by_key(|(weight, _)| Reverse(*weight));
    let mut builder = Builder { map, pages: BTreeMap::new(), sections: BTreeMap::new(), room };
    let (mut taken, mut misfits) = (Vec::new(), 0);
    for (_, candidate) in candidates {
        let fits = match candidate {
            Candidate::Directory(at) => builder.add_directory(at, top),
            Candidate::File(at, file) => {
                builder.add_file(at, file).map(|place| taken.push((at, place))).is_some()
            }
        };
        misfits += usize::from(!fits);
        if misfits == MOST_MISFITS {
            break;
        }
    }
    let in_full = taken.iter().filter(|(at, place)| builder.lengthen(*at, *place)).count();

    let mut text = String::new();
    let mut open = vec![top];
    while let Some(at) = open.pop() {
        if let Some(Section { heading, files }) = builder.sections.get(&at) {
            text += heading;
            text.extend(files.iter().map(|file| file.shown.as_str()));
        }
        let mut children = directories[at].children.clone();
        children.sort_by_key(|child| (weights.get(child), Reverse(*child)));
        open.extend(children);
    }
    let files = directories[top].subtree.len();
    Subtree { text, files_shown: taken.len(), is_whole: in_full == files }
}

/// Every entry at or below `top` with its weight, and the weights of the directories alone.
fn weigh(map: &Map, top: usize) -> (Vec<(u64, Candidate<'_>)>, BTreeMap<usize, u64>) {
    let snapshot = map.snapshot();
    let directories = snapshot.directories();
    let below =
        directories[top..].iter().take_while(|directory| directory.path.is_within(&directories[top].path));
    let (mut candidates, mut weights) = (Vec::new(), BTreeMap::new());
    for at in (top..top + below.count()).rev() {
        let directory = &directories[at];
        // What is folded comes last, unless it is what was asked for.
        let counts = !directory.folded || directories[top].folded;
        let mut weight: u64 = directory.children.iter().map(|child| weights[child]).sum();
        for file in snapshot.files_in(directory) {
            let own = if counts { weight_of(file) } else { 0 };
            candidates.push((FILE_WORTH * own, Candidate::File(at, file)));
            weight += own;
        }
        candidates.push((if at == top { u64::MAX } else { weight }, Candidate::Directory(at)));
        weights.insert(at, weight);
    }
    (candidates, weights)
}

fn weight_of(file: &File) -> u64 {
    let census = Census::of_file(&file.path, file.size, file.script);
    1 + census.total() + (PRODUCT_WORTH - 1) * census.bytes(Part::Product)
}

impl Builder<'_> {
    fn directory(&self, at: usize) -> &Directory {
        &self.map.snapshot().directories()[at]
    }

    fn page(&mut self, at: usize) -> Option<&Page> {
        let map = self.map;
        self.pages.entry(at).or_insert_with(|| map.page(&map.snapshot().directories()[at].path)).as_ref()
    }

    /// Takes the room that `new` needs beyond `old`, if there is that much.
    fn spend(&mut self, old: &str, new: &str) -> bool {
        let left = (self.room + old.chars().count()).checked_sub(new.chars().count());
        left.map(|left| self.room = left).is_some()
    }

    fn bare_heading(&self, at: usize) -> String {
        format!("{}/\n", self.directory(at).path)
    }

    fn purpose(&mut self, at: usize) -> Option<String> {
        self.page(at)?.purpose().map(|purpose| purpose.prose.clone())
    }

    /// A directory with nothing of its own to say, such as a link in `src/main/java`, costs no room.
    fn add_directory(&mut self, at: usize, top: usize) -> bool {
        let Some(purpose) = self.purpose(at) else { return true };
        let parent = self.directory(at).parent.filter(|_| at != top);
        if parent.and_then(|parent| self.purpose(parent)).is_some_and(|above| above.ends_with(&purpose)) {
            return true;
        }
        let flag = if self.map.directories()[at].state == Freshness::Fresh { "" } else { " [stale]" };
        let heading = format!("{}/ — {purpose}{flag}\n", self.directory(at).path);
        let old = self.sections.get(&at).map(|section| section.heading.clone()).unwrap_or_default();
        let fits = self.spend(&old, &heading);
        if fits {
            self.sections.entry(at).or_default().heading = heading;
        }
        fits
    }

    /// Returns its place in its section.
    fn add_file(&mut self, at: usize, file: &File) -> Option<usize> {
        let entry = self.entry(at, file);
        let heading = if self.sections.contains_key(&at) { String::new() } else { self.bare_heading(at) };
        if !self.spend("", &format!("{heading}{}", entry.shown)) {
            return None;
        }
        let section = self.sections.entry(at).or_insert(Section { heading, files: Vec::new() });
        section.files.push(entry);
        Some(section.files.len() - 1)
    }

    fn lengthen(&mut self, at: usize, place: usize) -> bool {
        let FileEntry { shown, full } = &self.sections[&at].files[place];
        let (shown, full) = (shown.clone(), full.clone());
        let fits = self.spend(&shown, &full);
        if let Some(section) = self.sections.get_mut(&at).filter(|_| fits) {
            section.files[place].shown = full;
        }
        fits
    }

    fn entry(&mut self, at: usize, file: &File) -> FileEntry {
        let snapshot = self.map.snapshot();
        let holder = &snapshot.directories()[at].path;
        let line = self.page(at).and_then(|page| page.file(file.path.name(), file.stamp()));
        let (prose, names, more) = match line.filter(|line| snapshot.vouches(holder, line, file.stamp())) {
            Some(line) => (line.prose.clone(), line.names.clone(), line.more),
            None => self.describe(file),
        };
        let listed = |count: usize| match names.len() + more - count {
            0 => names[..count].join(", "),
            rest => format!("{} (+{rest})", names[..count].join(", ")),
        };
        let name = RepoPath::from_stored(file.path.name());
        if names.is_empty() {
            let full = format!("  {name} — {prose}\n");
            return FileEntry { shown: full.clone(), full };
        }
        FileEntry {
            shown: format!("  {name}: {}\n", listed(names.len().min(BRIEF_NAMES))),
            full: format!("  {name}: {} — {prose}\n", listed(names.len())),
        }
    }

    /// What a built-in pact would write for the file as it is now.
    fn describe(&self, file: &File) -> (String, Vec<String>, usize) {
        let source = match self.map.snapshot().read(file).map(|content| content.body) {
            Ok(Body::Text(source)) => source,
            Ok(Body::Unread(why)) => return (builtin::unread_line(&file.path, why), Vec::new(), 0),
            Err(cause) => return (format!("[{}]", text::one_line(&cause.to_string())), Vec::new(), 0),
        };
        let outline = Outline::of(&file.path, &source);
        let ListedNames { names, declared } = ListedNames::of(&file.path, &outline);
        let (more, names) = (declared - names.len(), names.into_iter().map(text::one_line).collect());
        (builtin::file_line(&file.path, &source, &outline), names, more)
    }
}
