//! Where a name is declared and used. It goes by spelling and knows no types.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use memchr::memmem;
use rayon::prelude::*;
use serde::Serialize;

use super::{check_scope, symbols};
use crate::base::{Error, RepoPath, Result, Warnings, near, secrets, text, words};
use crate::map::describe::check::holds_name;
use crate::map::index::{File, FileKind, Index, Snapshot};
use crate::search::route::Router;
use crate::source::outline::part::Part;
use crate::source::outline::{self, Kind, Language, Outline, Role, Symbol};
use crate::source::repo::{Body, Content, Unread};

const LONGEST_LINE: usize = 120;

#[derive(Clone, Debug, Serialize)]
pub struct References {
    pub name: String,
    pub declarations: Vec<Declaration>,
    pub uses: Vec<Use>,
    /// With those that the limit left out.
    pub declaration_count: usize,
    pub use_count: usize,
    /// Names that the code does hold, where it does not hold this one.
    pub near_matches: Vec<String>,
}

impl References {
    /// What to say if nothing was found.
    pub fn advice(&self, scope: &RepoPath) -> Option<String> {
        (self.declaration_count + self.use_count == 0).then(|| {
            let advice = near::advice(&self.near_matches, "check its spelling, or ask `warlock route`");
            format!("no code in {scope} names `{}`; {advice}", text::clip(&text::one_line(&self.name), 80))
        })
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Declaration {
    pub path: RepoPath,
    /// With its parent, as `show` takes it.
    pub symbol: String,
    pub kind: Kind,
    pub start: usize,
    pub end: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct Use {
    pub path: RepoPath,
    pub line: usize,
    /// The symbol that encloses it.
    pub within: Option<String>,
    /// The line, without comments.
    pub text: String,
}

impl fmt::Display for References {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = [text::count(self.declaration_count, "declaration"), text::count(self.use_count, "use")];
        writeln!(f, "{}: {}", text::one_line(&self.name), counts.join(", "))?;
        for Declaration { path, symbol, kind, start, end } in &self.declarations {
            writeln!(f, "{path}:{} {kind} {}", symbols::lines(*start, *end), text::one_line(symbol))?;
        }
        for in_file in self.uses.chunk_by(|a, b| a.path == b.path) {
            writeln!(f, "\n{}", in_file[0].path)?;
            for Use { line, within, text, .. } in in_file {
                let within =
                    within.as_ref().map_or_else(String::new, |name| format!(" in {}", text::one_line(name)));
                writeln!(f, "  {line}{within}: {text}")?;
            }
        }
        if self.uses.iter().any(|found| found.text.contains(secrets::MASK)) {
            writeln!(f, "[{}]", secrets::NOTICE)?;
        }
        match self.declaration_count + self.use_count - self.declarations.len() - self.uses.len() {
            0 => Ok(()),
            more => writeln!(
                f,
                "[{} more; narrow the search to a path or qualify the name]",
                text::grouped(more as u64)
            ),
        }
    }
}

/// At most `limit` entries at or below `scope`: declarations first, and the product before its tests.
/// `Type.name` keeps only that type's declarations, and the uses in files that mention the type.
pub fn refs(
    router: &mut Router,
    snapshot: &Arc<Snapshot>,
    name: &str,
    scope: &RepoPath,
    limit: usize,
    warnings: &Warnings,
) -> Result<References> {
    let dotted = symbols::dotted(name);
    let mut parts = dotted.rsplit('.');
    let (own_name, owner) =
        (parts.next().unwrap_or_default(), parts.next().filter(|owner| !owner.is_empty()));
    if !own_name.contains(words::is_identifier_char) || dotted.contains(char::is_whitespace) {
        let name = text::clip(name, 60);
        return Err(Error::input(format!("`{name}` is not a name; give one such as `Cache` or `Cache.get`")));
    }
    let index = &router.index().clone();
    check_scope(index, snapshot, scope)?;
    let files = snapshot.file(scope).map_or_else(|| snapshot.files_within(scope), std::slice::from_ref);
    files.iter().for_each(|file| warn_if_unsearchable(file, warnings));
    let found = router.search(snapshot, warnings, |corpus| {
        let holders = corpus.may_hold(own_name)?.into_iter();
        let holders = holders.filter_map(|at| Some((at, snapshot.file(&corpus.sources[at].path)?)));
        let mut holders: Vec<(usize, &File)> =
            holders.filter(|(_, file)| file.path.is_within(scope) && is_searchable(file)).collect();
        holders.sort_by_cached_key(|(_, file)| Part::of(&file.path));
        let in_file = |&(at, file): &(usize, &File)| {
            let Some(content) = read(index, file, own_name, warnings) else { return Ok(Default::default()) };
            let Some(source) =
                code_text(&content).filter(|source| may_use(&file.path, source, own_name, owner))
            else {
                return Ok(Default::default());
            };
            let outline = corpus.outline(at, &content)?.unwrap_or_else(|| Outline::of(&file.path, source));
            Ok(search(&file.path, source, &outline, own_name, owner))
        };
        holders.par_iter().map(in_file).collect::<Result<Vec<_>>>()
    })?;
    let (declarations, uses): (Vec<_>, Vec<_>) = found.into_iter().unzip();
    let mut declarations: Vec<Declaration> = declarations.into_iter().flatten().collect();
    let mut uses: Vec<Use> = uses.into_iter().flatten().collect();
    let (declaration_count, use_count) = (declarations.len(), uses.len());
    let near_matches = if declaration_count + use_count == 0 {
        near_names(index, files, own_name, warnings)
    } else {
        Vec::new()
    };
    // A common name must not fill the reply with declarations alone.
    declarations.truncate(limit.saturating_sub(use_count).max(limit.div_ceil(2)));
    uses.truncate(limit - declarations.len());
    Ok(References { name: dotted.clone(), declarations, uses, declaration_count, use_count, near_matches })
}

fn warn_if_unsearchable(file: &File, warnings: &Warnings) {
    if let FileKind::Unreadable(cause) = &file.kind {
        warnings.add(cause);
    }
    if file.size > Content::SIZE_LIMIT && outline::is_source(&file.path) {
        warnings.add(format!("{} is over the size limit and was not searched", file.path));
    }
}

fn is_searchable(file: &File) -> bool {
    let is_code =
        || Language::of_path(&file.path).map_or(file.script, |language| language.role != Role::Document);
    file.kind == FileKind::Regular && file.size <= Content::SIZE_LIMIT && is_code()
}

/// A file that may hold `needle`. Many do not, so the raw bytes are tried before any decoding.
fn read(index: &Index, file: &File, needle: &str, warnings: &Warnings) -> Option<Content> {
    let cannot_read = |cause: &std::io::Error| warnings.add(Error::io("read", file.path.as_str(), cause));
    let bytes = index.repo().read_raw(&file.path).inspect_err(cannot_read).ok()?;
    let may_be_spelled_otherwise = !needle.is_ascii() || !bytes.first().is_none_or(u8::is_ascii);
    if !may_be_spelled_otherwise && memmem::find(&bytes, needle.as_bytes()).is_none() {
        return None;
    }
    Some(Content::from_bytes(&file.path, &bytes))
}

fn code_text(content: &Content) -> Option<&str> {
    match &content.body {
        Body::Text(text) => Some(text),
        // Generated code declares names that the rest uses.
        Body::Unread(Unread::Generated) => content.noisy_text.as_deref(),
        Body::Unread(_) => None,
    }
}

fn may_use(path: &RepoPath, source: &str, name: &str, owner: Option<&str>) -> bool {
    holds_name(source, name)
        && owner.is_none_or(|owner| holds_name(path.as_str(), owner) || holds_name(source, owner))
}

fn search(
    path: &RepoPath,
    source: &str,
    outline: &Outline,
    name: &str,
    owner: Option<&str>,
) -> (Vec<Declaration>, Vec<Use>) {
    let is_in_module = owner.is_some_and(|owner| holds_name(path.as_str(), owner));
    let is_namesake = |symbol: &&Symbol| symbol.name == name && symbol.kind != Kind::Test;
    let namesakes: Vec<&Symbol> = outline.symbols.iter().filter(is_namesake).collect();
    let is_meant = |symbol: &&&Symbol| {
        owner.is_none() || symbol.parent.as_deref().map_or(is_in_module, |parent| Some(parent) == owner)
    };
    let declare = |symbol: &&Symbol| Declaration {
        path: path.clone(),
        symbol: symbol.qualified(),
        kind: symbol.kind,
        start: symbol.start,
        end: symbol.end,
    };
    let lines = outline.code_lines(source, |line| holds_name(line, name));
    let uses = lines.iter().filter(|(number, line)| {
        let declared = namesakes.iter().filter(|symbol| symbol.line == *number).count();
        declared == 0
            || words::identifiers(line).filter(|word| *word == name.trim_start_matches('#')).count()
                > declared
    });
    let uses = uses.map(|(number, line)| Use {
        path: path.clone(),
        line: *number,
        within: outline.enclosing(*number).map(|symbol| text::clip(&symbol.qualified(), 60).into_owned()),
        text: excerpt(line, name),
    });
    (namesakes.iter().filter(is_meant).map(declare).collect(), uses.collect())
}

/// A long line is shown from just before the name.
fn excerpt(line: &str, name: &str) -> String {
    let line = text::one_line(line);
    let at = line
        .find(name)
        .filter(|at| at + name.len() > LONGEST_LINE)
        .map(|at| at.saturating_sub(LONGEST_LINE / 3));
    let shown = at.map_or_else(|| line.clone(), |at| format!("…{}", &line[line.floor_char_boundary(at)..]));
    text::clip(&shown, LONGEST_LINE).into_owned()
}

fn near_names(index: &Index, files: &[File], name: &str, warnings: &Warnings) -> Vec<String> {
    let in_file = |file: &File| {
        let content = read(index, file, "", warnings)?;
        let source = code_text(&content)?;
        let spelled: foldhash::HashSet<&str> = words::identifiers(source).collect();
        let mut near = near::closest(name, spelled.into_iter().map(|word| (word.to_owned(), word)));
        // Only a file with a candidate is worth parsing, to drop those that stand in comments.
        let code = (!near.is_empty()).then(|| Outline::of(&file.path, source).code(source))?;
        near.retain(|word| holds_name(&code, word));
        Some(near)
    };
    let sources = files
        .par_iter()
        .filter(|file| is_searchable(file) && (file.script || outline::is_source(&file.path)));
    let candidates: BTreeSet<String> = sources.filter_map(in_file).flatten().collect();
    near::closest(name, candidates.iter().map(|word| (word.clone(), word.as_str())))
}
