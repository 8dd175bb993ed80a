//! Where in the repository the names that the work touches occur.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::session::Session;
use super::version::{FileVersion, NumberedText};
use super::work::WorkFile;
use crate::base::{RepoPath, text, words};
use crate::map::index::{File, FileKind, Snapshot};
use crate::recover::evidence::{Evidence, EvidenceSource};
use crate::recover::limits::LIMITS;
use crate::recover::roles::is_document;
use crate::search::impact::Stranded;
use crate::source::names::{Fate, Mismatch};
use crate::source::outline;
use crate::source::repo::Repo;

/// One line that holds a name.
#[derive(Clone)]
pub struct Occurrence {
    pub file: Rc<FileVersion>,
    pub line: usize,
}

impl Occurrence {
    pub fn declares(&self, name: &str) -> bool {
        self.file.symbols().iter().any(|symbol| symbol.line == self.line && symbol.name == name)
    }

    pub fn is_import(&self) -> bool {
        self.file.import_at(self.line).is_some()
    }

    pub fn record(&self) -> Evidence {
        self.file.around(self.line)
    }
}

/// Files are found by one quick pass, and parsed only when a rule reaches them.
pub struct Occurrences<'a> {
    session: &'a Session,
    snapshot: Arc<Snapshot>,
    /// Positions in the snapshot's files.
    holders: HashMap<String, Vec<usize>>,
    searched: usize,
    /// False if a limit stopped the search, so that finding nothing proves nothing.
    pub complete: bool,
    versions: RefCell<HashMap<usize, Rc<FileVersion>>>,
}

impl<'a> Occurrences<'a> {
    pub fn search(session: &'a Session, repo: &Repo, snapshot: Arc<Snapshot>, work: &[WorkFile]) -> Self {
        let names: HashSet<&str> = work.iter().flat_map(watched_names).collect();
        let is_searched = |file: &File| {
            let is_text = outline::is_source(&file.path) || file.script || is_document(&file.path);
            is_text && file.kind == FileKind::Regular && file.size <= LIMITS.file_bytes && !names.is_empty()
        };
        let mut files: Vec<_> =
            snapshot.files().iter().enumerate().filter(|(_, file)| is_searched(file)).collect();
        let (wanted, mut budget) = (files.len(), LIMITS.search_bytes);
        files.retain(|(_, file)| budget.checked_sub(file.size).map(|left| budget = left).is_some());
        if files.len() < wanted {
            let limit = text::size(LIMITS.search_bytes);
            session.warn(format!("Searched only {limit} of the repository for uses of changed names."));
        }
        let scan = |(at, file): &(usize, &File)| {
            let bytes = session.has_time_for("searching for names").then(|| repo.read_raw(&file.path))?;
            let text = bytes.ok().and_then(|bytes| text::decode(&bytes)).unwrap_or_default();
            let held: HashSet<&str> =
                words::identifiers(&text).filter_map(|word| names.get(word).copied()).collect();
            Some((*at, held))
        };
        let scanned: Vec<_> = files.par_iter().filter_map(scan).collect();
        let mut holders: HashMap<String, Vec<usize>> = HashMap::default();
        for (at, held) in &scanned {
            held.iter().for_each(|name| holders.entry((*name).to_owned()).or_default().push(*at));
        }
        let position =
            |file: &WorkFile| snapshot.files().binary_search_by(|other| other.path.cmp(file.path())).ok();
        let present = work.iter().filter(|file| file.now().exists);
        let versions = present.filter_map(|file| Some((position(file)?, file.overall.new.clone()))).collect();
        let (searched, complete) = (scanned.len(), scanned.len() == wanted);
        Self { session, holders, searched, complete, versions: RefCell::new(versions), snapshot }
    }

    pub fn left_behind(&self, stranded: &Stranded, wanted: Mismatch) -> Vec<Occurrence> {
        let uses = stranded.uses.iter().filter(|(.., mismatch)| *mismatch == wanted);
        self.at(uses.map(|(path, line, _)| (path, *line)))
    }

    pub fn at<'p>(&self, places: impl Iterator<Item = (&'p RepoPath, usize)>) -> Vec<Occurrence> {
        let occurrence = |(path, line): (&RepoPath, usize)| {
            let at = self.snapshot.files().binary_search_by(|file| file.path.cmp(path)).ok()?;
            Some(Occurrence { file: self.version(at), line })
        };
        places
            .take_while(|_| self.session.has_time_for("searching for names"))
            .filter_map(occurrence)
            .collect()
    }

    fn version(&self, at: usize) -> Rc<FileVersion> {
        let read = || Rc::new(FileVersion::read(self.session, &self.snapshot, &self.snapshot.files()[at]));
        self.versions.borrow_mut().entry(at).or_insert_with(read).clone()
    }

    /// The files that hold `name`, without parsing them.
    pub fn paths(&self, name: &str) -> impl Iterator<Item = &RepoPath> + use<'_> {
        self.holders.get(name).into_iter().flatten().map(|at| &self.snapshot.files()[*at].path)
    }

    /// The source files that hold `name`, if only in a comment.
    pub fn sources(&self, name: &str) -> impl Iterator<Item = Rc<FileVersion>> {
        self.holding(name, false)
    }

    /// Lines of source that hold `name` outside comments, declarations included.
    pub fn in_code<'s>(&'s self, name: &'s str) -> impl Iterator<Item = Occurrence> {
        self.sources(name).flat_map(move |file| lines_with(&file, name, &file.code))
    }

    pub fn in_documents<'s>(&'s self, name: &'s str) -> impl Iterator<Item = Occurrence> {
        self.holding(name, true).flat_map(move |file| lines_with(&file, name, &file.text))
    }

    /// Says what was searched, since an absence has no line to cite.
    pub fn record(&self, name: &str) -> Evidence {
        let mut rows = vec![format!("Searched {}. These hold `{name}`:", text::count(self.searched, "file"))];
        rows.extend(self.paths(name).map(RepoPath::to_string));
        Evidence::new(EvidenceSource::Search, &format!("search for {name}"), &rows.join("\n"))
    }

    fn holding(&self, name: &str, documents: bool) -> impl Iterator<Item = Rc<FileVersion>> {
        let files = self.snapshot.files();
        let holders = self.holders.get(name).into_iter().flatten();
        let holders = holders.filter(move |at| is_document(&files[**at].path) == documents);
        holders.take_while(|_| self.session.has_time_for("searching for names")).map(|at| self.version(*at))
    }
}

fn lines_with(file: &Rc<FileVersion>, name: &str, view: &NumberedText) -> Vec<Occurrence> {
    let holds = |line: &str| line.contains(name) && words::identifiers(line).any(|word| word == name);
    let lines = view.numbered().filter(|(_, text)| holds(text));
    lines.map(|(line, _)| Occurrence { file: file.clone(), line }).collect()
}

/// Changed symbols, and whatever the code has begun or ceased to name.
fn watched_names(file: &WorkFile) -> Vec<&str> {
    if !outline::is_source(file.path()) {
        return Vec::new();
    }
    let mut names: Vec<&str> = file.overall.symbols.iter().map(|edit| edit.symbol.name.as_str()).collect();
    names.extend(file.new_names().into_iter().chain(file.shed_names()));
    names.extend(file.new_imports().into_iter().map(|(name, _)| name));
    names
}

impl WorkFile {
    /// The path that the file no longer has.
    pub fn vacated(&self) -> Option<&RepoPath> {
        self.entry.renamed_from.as_ref().or((!self.now().exists).then(|| self.path()))
    }

    /// Distinctive identifiers on added lines that the file did not hold before, in order.
    pub fn new_names(&self) -> Vec<&str> {
        let mut known: HashSet<&str> = words::identifiers(self.overall.old.code.as_str()).collect();
        let added = self.overall.added_lines().flat_map(|(_, _, code)| words::identifiers(code));
        added.filter(|name| known.insert(name) && words::is_distinctive(name)).collect()
    }

    /// Distinctive identifiers that a function held and holds no more, once for each such function.
    pub fn shed_names(&self) -> Vec<&str> {
        let (old, new) = (&*self.overall.old, self.now());
        let mut shed = Vec::new();
        for function in
            self.overall.symbols_that(Fate::Changed).filter(|it| it.kind.is_callable() && !it.test)
        {
            let before =
                old.symbols().iter().find(|it| it.name == function.name && it.parent == function.parent);
            let mut seen: HashSet<&str> = new.identifiers_in(function).collect();
            let held = before
                .into_iter()
                .filter(|it| it.kind.is_callable())
                .flat_map(|before| old.identifiers_in(before));
            shed.extend(held.filter(|name| seen.insert(name) && words::is_distinctive(name)));
        }
        shed
    }

    /// Each name with its line.
    pub fn new_imports(&self) -> Vec<(&str, usize)> {
        let known = self.overall.old.imported_names();
        self.now().imported_names().into_iter().filter(|(name, _)| !known.contains_key(name)).collect()
    }
}
