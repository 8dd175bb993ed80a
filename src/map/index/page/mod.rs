//! A `WARLOCK.md`: its lines, their receipts, and the summary of it that `status` needs.

mod markdown;
mod receipt;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use markdown::{holds_a_line, parse};
pub use receipt::{Author, Stamp};

use crate::base::{Digest, Hasher, RepoPath, directory_order, text};
use crate::map::describe::check::Checked;
use crate::map::describe::{Entry, ListedNames, Listing};
use crate::source::outline::{Feature, Language};

const NAME_LIMIT: usize = 60;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Page {
    pub path: RepoPath,
    /// A conflicted page may hold two purposes, and two lines for one name.
    pub purposes: Vec<Line>,
    pub files: Vec<Line>,
    pub directories: Vec<Line>,
    pub is_shared: bool,
    /// The file held these lines and nothing else.
    pub intact: bool,
    /// It is not intact, but would be with its lines sorted, and none of them has a rival.
    pub is_only_out_of_order: bool,
    /// It held text that writing it anew would lose, as from an edit by hand.
    pub has_stray_text: bool,
    /// It holds the markers of a merge conflict.
    pub is_conflicted: bool,
    titled_for_here: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// As [`RepoPath::name`] gives it. Empty for a purpose.
    pub name: String,
    /// As it is shown, such as `4.2 KB`. Only a file has one.
    pub size: Option<String>,
    pub prose: String,
    /// Named on a built-in line where the first release, which named none, misread the language.
    pub language: Option<&'static str>,
    pub names: Vec<String>,
    /// How many more names the file declares.
    pub more: usize,
    pub author: Author,
    /// What the line stands for.
    pub stamp: Stamp,
}

/// What stands at a directory's `WARLOCK.md`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum PageFile {
    #[default]
    Absent,
    Ours(Summary),
    /// Somebody's own file, or a link.
    Foreign,
    /// Of a format that this release does not know.
    Newer,
    Unreadable(Box<str>),
}

impl PageFile {
    /// A vendored project or a fixture brings pages of its own, titled for another place.
    pub fn written_here(&self) -> Option<&Summary> {
        if let Self::Ours(summary) = self {
            Some(summary).filter(|summary| summary.titled_for_here)
        } else {
            None
        }
    }

    /// Why warlock must leave the file at `path` alone, if it must.
    pub fn obstacle(&self, path: &RepoPath) -> Option<String> {
        match self {
            Self::Absent | Self::Ours(_) => None,
            Self::Foreign => {
                Some(format!("{path} was not written by warlock; rename it, or fold its directory"))
            }
            Self::Newer => Some(format!("{path} was written by a newer warlock; upgrade warlock")),
            Self::Unreadable(cause) => Some(cause.to_string()),
        }
    }
}

/// Enough to tell that a page is fresh without reading it again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    pub sound: bool,
    pub titled_for_here: bool,
    /// See [`ListingDigest`].
    pub roll: Stamp,
    /// What the parent's line for this directory must stand for.
    pub purpose: Option<Stamp>,
    pub lines: Authorship,
    pub is_shared: bool,
    /// Of a shared page, in the order of the roll, each with the stamp that it was written for.
    pub shared_lines: Arc<[Renewal]>,
    /// What a shared purpose needs, if it was written for other entries.
    pub purpose_renewal: Option<Renewal>,
}

/// A line, by its key, and what a pass has found it to hold for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Renewal {
    pub line: Stamp,
    pub stamp: Stamp,
}

/// How many lines each author wrote.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Authorship {
    pub model: u32,
    pub builtin: u32,
    pub measured: u32,
    pub repaired: u32,
    /// Those of the built-in ones that were written before their language could be read well.
    pub outdated: u32,
}

/// One digest of a page's names and stamps, given in the order of a snapshot. The same roll taken over
/// the files says in one comparison that nothing differs.
pub struct ListingDigest(Hasher);

impl ListingDigest {
    pub fn of<'a>(
        files: impl Iterator<Item = (&'a str, Stamp)>,
        directories: impl Iterator<Item = (&'a str, Stamp)>,
    ) -> Stamp {
        let mut roll = Self(Hasher::new("roll"));
        files.for_each(|entry| roll.add(entry));
        roll.0.add("/");
        directories.for_each(|entry| roll.add(entry));
        Stamp::of(roll.0.finish())
    }

    fn add(&mut self, (name, stamp): (&str, Stamp)) {
        self.0.add(name).add(stamp.to_bytes());
    }
}

impl Line {
    pub fn new(name: &str, prose: &Checked, author: Author, stamp: Stamp) -> Self {
        let (name, prose) = (name.to_owned(), prose.as_str().to_owned());
        Self { name, size: None, prose, language: None, names: Vec::new(), more: 0, author, stamp }
    }

    /// Adds what was measured about a file. A secret one has no size.
    pub fn with_facts(self, size: Option<u64>, listed: &ListedNames<'_>) -> Self {
        let fits = |name: &&&str| {
            name.len() <= NAME_LIMIT
                && !name.is_empty()
                && !["`", "<!--", "-->", "·"].iter().any(|mark| name.contains(mark))
                && text::one_line(name) == **name
        };
        let names: Vec<String> = listed.names.iter().filter(fits).map(|name| (*name).to_owned()).collect();
        let more = if names.is_empty() { 0 } else { listed.declared - names.len() };
        let size = Some(size.map_or_else(|| "secret".to_owned(), text::size));
        let line = Self { size, names, more, ..self };
        Self { language: line.language_to_name(), ..line }
    }

    fn language_to_name(&self) -> Option<&'static str> {
        if self.author != Author::Builtin || self.size.is_none() {
            return None;
        }
        let language = Language::of_path(&RepoPath::from_stored(&self.name))?;
        language.has(Feature::NamedOnLines).then_some(language.name)
    }

    /// Stands for the line as it is written, on the page of `holder`.
    pub fn key(&self, holder: &RepoPath) -> Stamp {
        let mut hasher = Hasher::new("line key");
        Stamp::of(
            hasher
                .add(holder.as_str())
                .add(&*receipt::unspaced(&self.text()))
                .add(self.stamp.to_bytes())
                .finish(),
        )
    }

    pub fn entry(&self) -> Entry {
        Entry { name: self.name.clone(), prose: self.prose.clone(), names: self.names.clone() }
    }
}

impl Page {
    /// A page that still lacks its purpose.
    pub fn new(path: RepoPath, mut files: Vec<Line>, mut directories: Vec<Line>) -> Self {
        for lines in [&mut files, &mut directories] {
            lines.sort_by_cached_key(|line| RepoPath::from_stored(&line.name).to_bytes().into_owned());
        }
        Self {
            path,
            purposes: Vec::new(),
            files,
            directories,
            is_shared: false,
            intact: true,
            is_only_out_of_order: false,
            has_stray_text: false,
            is_conflicted: false,
            titled_for_here: true,
        }
    }

    /// Takes in the lines of `other` that were paid for, as if it were the other side of a conflict.
    pub fn with_paid_lines_of(self, other: Self) -> Self {
        let paid = |lines: Vec<Line>| lines.into_iter().filter(|line| line.author.was_paid());
        let join = |own: Vec<Line>, others| own.into_iter().chain(paid(others)).collect::<Vec<_>>();
        let page =
            Self::new(self.path, join(self.files, other.files), join(self.directories, other.directories));
        Self { purposes: join(self.purposes, other.purposes), ..page }
    }

    pub fn purpose(&self) -> Option<&Line> {
        self.purposes.first()
    }

    /// The line for a file's content if there is one, and else any line with its name.
    pub fn file(&self, name: &str, stamp: Stamp) -> Option<&Line> {
        find(&self.files, name, Some(stamp))
    }

    pub fn directory(&self, name: &str, stamp: Option<Stamp>) -> Option<&Line> {
        find(&self.directories, name, stamp)
    }

    pub fn files_named<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a Line> {
        named(&self.files, name)
    }

    pub fn holds(&self, line: &Line) -> bool {
        let namesakes = named(&self.files, &line.name).chain(named(&self.directories, &line.name));
        namesakes.chain(&self.purposes).any(|own| own == line)
    }

    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        self.purposes.iter().chain(&self.files).chain(&self.directories)
    }

    /// What the purpose stands for: the entries and their declared names, but no file's body. So an
    /// edit inside a function rewords nothing above it.
    pub fn purpose_stamp(&self) -> Stamp {
        let mut hasher = Hasher::new("entries");
        for line in &self.files {
            line.names.iter().fold(hasher.add("/").add(&line.name), Hasher::add);
        }
        self.directories.iter().fold(hasher.add("//"), |hasher, line| hasher.add(&line.name));
        Stamp::of(hasher.finish())
    }

    /// What the parent's line for a directory with this purpose stands for.
    pub fn child_stamp(purpose: &str) -> Stamp {
        Stamp::of(Digest::of(&*receipt::unspaced(purpose)))
    }

    pub fn listing(&self) -> Listing {
        let entries = |lines: &[Line]| lines.iter().map(Line::entry).collect();
        Listing {
            path: self.path.clone(),
            files: entries(&self.files),
            directories: entries(&self.directories),
        }
    }

    fn has_one_line_for_each(&self) -> bool {
        let repeats = |lines: &[Line]| lines.windows(2).any(|pair| pair[0].name == pair[1].name);
        self.purposes.len() == 1 && !repeats(&self.files) && !repeats(&self.directories)
    }

    fn summary(&self) -> Summary {
        let (mut files, mut directories): (Vec<&Line>, Vec<&Line>) =
            (self.files.iter().collect(), self.directories.iter().collect());
        files.sort_by_key(|line| &line.name);
        directories.sort_by(|a, b| directory_order(&a.name, &b.name));
        let renewal = |line: &Line, stamp| Renewal { line: line.key(&self.path), stamp };
        let shared_lines =
            files.iter().chain(&directories).filter(|_| self.is_shared).map(|line| renewal(line, line.stamp));
        let purpose_stamp = self.purpose_stamp();
        let outdated_purpose = self.purpose().filter(|purpose| purpose.stamp != purpose_stamp);
        let mut lines = Authorship::default();
        for line in self.lines() {
            *match line.author {
                Author::Model => &mut lines.model,
                Author::Builtin => &mut lines.builtin,
                Author::Measured => &mut lines.measured,
                Author::Repaired => &mut lines.repaired,
            } += 1;
            lines.outdated += u32::from(line.language != line.language_to_name());
        }
        Summary {
            sound: self.intact
                && self.has_one_line_for_each()
                && (self.is_shared || outdated_purpose.is_none()),
            is_shared: self.is_shared,
            shared_lines: shared_lines.collect(),
            purpose_renewal: outdated_purpose.map(|purpose| renewal(purpose, purpose_stamp)),
            titled_for_here: self.titled_for_here,
            roll: ListingDigest::of(
                files.iter().map(|line| (&*line.name, line.stamp)),
                directories.iter().map(|line| (&*line.name, line.stamp)),
            ),
            purpose: self.purpose().map(|purpose| Self::child_stamp(&purpose.prose)),
            lines,
        }
    }
}

/// Of the two sides of a conflict, the right content wins, and then a line that was paid for.
fn find<'a>(lines: &'a [Line], name: &str, stamp: Option<Stamp>) -> Option<&'a Line> {
    named(lines, name).min_by_key(|line| (Some(line.stamp) != stamp, !line.author.was_paid()))
}

/// `lines` are sorted by their names' bytes.
fn named<'a>(lines: &'a [Line], name: &str) -> impl Iterator<Item = &'a Line> {
    let before = |line: &Line| {
        if line.name.is_ascii() && name.is_ascii() {
            line.name.as_str() < name
        } else {
            RepoPath::from_stored(&line.name).to_bytes() < RepoPath::from_stored(name).to_bytes()
        }
    };
    lines[lines.partition_point(before)..].iter().take_while(move |line| line.name == name)
}

/// Says what the bytes at a directory's `WARLOCK.md` are.
pub fn recognise(directory: &RepoPath, bytes: &[u8]) -> PageFile {
    parse(directory, bytes).map_or_else(|other| other, |page| PageFile::Ours(page.summary()))
}
