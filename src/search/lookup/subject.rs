//! The declarations that a name, `Type.name` or `path#Type.name` asks about.

use super::symbols;
use super::target::{self, Selector, Target};
use super::uses::Declaration;
use crate::base::{Error, RepoPath, Result, text, words};
use crate::map::describe::check::holds_name;
use crate::search::workspace::Workspace;
use crate::source::names::{self, FileId, Project, Resolver};
use crate::source::outline::{Kind, Outline, Symbol};

/// One declaration, with its overloads.
#[derive(Clone)]
pub struct Subject {
    pub file: FileId,
    pub symbols: Vec<Symbol>,
}

impl Subject {
    pub fn name(&self) -> &str {
        &self.symbols[0].name
    }

    pub fn declarations<'r>(&self, resolver: &Resolver<'r>) -> Vec<names::Declaration<'r>> {
        self.symbols.iter().flat_map(|symbol| resolver.declarations(self.file, symbol)).collect()
    }

    pub fn listed(&self, workspace: &Workspace) -> Vec<Declaration> {
        self.symbols.iter().map(|symbol| Declaration::new(workspace.path(self.file), symbol)).collect()
    }

    /// One for each qualified name among a file's symbols.
    pub fn grouped(file: FileId, mut symbols: Vec<Symbol>) -> Vec<Self> {
        symbols.retain(|symbol| symbol.kind != Kind::Test);
        symbols.sort_by(|a, b| (&a.parent, &a.name).cmp(&(&b.parent, &b.name)));
        let groups = symbols.chunk_by(|a, b| (&a.parent, &a.name) == (&b.parent, &b.name));
        let mut subjects: Vec<Self> =
            groups.map(|symbols| Self { file, symbols: symbols.to_vec() }).collect();
        subjects.sort_by_key(|subject| subject.symbols[0].start);
        subjects
    }
}

/// A name, and the type or module that is written before it.
pub struct Name {
    pub dotted: String,
    pub own: String,
    pub owner: Option<String>,
}

impl Name {
    pub fn read(written: &str) -> Result<Self> {
        let dotted = symbols::dotted(written);
        let mut parts = dotted.rsplit('.').map(str::to_owned);
        let (own, owner) = (parts.next().unwrap_or_default(), parts.next().filter(|owner| !owner.is_empty()));
        if !own.contains(words::is_identifier_char) || dotted.contains(char::is_whitespace) {
            let written = text::clip(written, 60);
            return Err(Error::input(format!(
                "`{written}` is not a name; give one such as `Cache` or `Cache.get`"
            )));
        }
        Ok(Self { dotted, own, owner })
    }

    pub fn subjects<'r>(&'r self, workspace: &Workspace, resolver: &Resolver<'r>) -> Vec<Subject> {
        let is_meant = |file: FileId, symbol: &Symbol| match (&self.owner, &symbol.parent) {
            (None, _) => true,
            (Some(owner), None) => holds_name(workspace.path(file).as_str(), owner),
            (Some(owner), Some(parent)) => parent == owner,
        };
        let own = declared(workspace, &self.own, is_meant);
        let Some(owner) = self.owner.as_ref().filter(|_| own.is_empty()) else { return own };
        let types = declared(workspace, owner, |_, symbol| symbol.kind.is_type());
        let inherited = types
            .iter()
            .flat_map(|it| it.declarations(resolver))
            .flat_map(|it| resolver.member_named(&it, &self.own));
        let inherited: Vec<_> = inherited.map(|member| (member.file, member.line())).collect();
        declared(workspace, &self.own, |file, symbol| inherited.contains(&(file, symbol.line)))
    }
}

fn declared(workspace: &Workspace, name: &str, is_meant: impl Fn(FileId, &Symbol) -> bool) -> Vec<Subject> {
    let mut files = workspace.holders(name);
    workspace.prepare(&files);
    files.sort_by_key(|file| workspace.corpus.member(*file).map(|member| member.part));
    let in_file = |file: FileId| {
        let mut symbols = workspace.facts(file).symbols_named(name);
        symbols.retain(|symbol| is_meant(file, symbol));
        Subject::grouped(file, symbols)
    };
    files.into_iter().flat_map(in_file).collect()
}

pub struct InFile {
    pub file: FileId,
    pub subjects: Vec<Subject>,
}

/// What a target that opens with a path holds. `None` if it is a name and no path.
pub fn at_path(workspace: &Workspace, from: &RepoPath, written: &str) -> Result<Option<InFile>> {
    // Looking for a path that is not there means looking for those like it, among all the files.
    let head = written.split(['#', ':']).next().unwrap_or_default();
    let is_file = |folder: &RepoPath| workspace.snapshot.file(&folder.join(head)).is_some();
    if !head.contains('/') && !is_file(from) && !is_file(&RepoPath::root()) {
        return Ok(None);
    }
    let found = target::resolve(workspace.index, workspace.snapshot, from, written);
    let (file, part) = match found? {
        Target::File(file, part) => (file, part),
        Target::Directory(path) => {
            return Err(Error::input(format!(
                "{path} is a directory; name a file, or a symbol as path#Name"
            )));
        }
    };
    target::check_scope(workspace.index, workspace.snapshot, &file.path)?;
    let Some(id) = workspace.file(file.path.as_str()) else { return Ok(None) };
    let outline = Outline::recalled(workspace.facts(id).symbols(), Vec::new());
    if let Selector::Named(name) = part
        && let Some((owner, member)) = symbols::dotted(name).rsplit_once('.')
    {
        let mut assigned = workspace.facts(id).assigned_members(member);
        assigned.retain(|symbol| symbol.parent.as_deref() == Some(owner));
        if !assigned.is_empty() {
            return Ok(Some(InFile { file: id, subjects: Subject::grouped(id, assigned) }));
        }
    }
    let symbols: Vec<&Symbol> = match part {
        Selector::Whole => outline.symbols.iter().filter(|symbol| !symbol.local && !symbol.test).collect(),
        Selector::Named(name) => symbols::named(&file.path, &outline, name)?,
        Selector::Lines(lines) => {
            let last = outline.symbols.iter().map(|symbol| symbol.end).max().unwrap_or(0).min(*lines.end());
            let mut enclosing: Vec<&Symbol> =
                (*lines.start()..=last).filter_map(|line| outline.enclosing(line)).collect();
            enclosing.sort_by_key(|symbol| (symbol.start, symbol.end));
            enclosing.dedup();
            enclosing
        }
    };
    Ok(Some(InFile { file: id, subjects: Subject::grouped(id, symbols.into_iter().cloned().collect()) }))
}
