//! What a note is about, and whether that is still as it was.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::base::{Digest, Error, Hasher, RepoPath, Result, secrets, text};
use crate::map::index::{FileKind, Index, Snapshot};
use crate::source::outline::{Outline, Symbol};
use crate::source::repo::Content;

/// A directory, a file, or one symbol of a file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Topic {
    pub path: RepoPath,
    /// With its parent, as in `Backoff.next_delay`.
    pub symbol: Option<String>,
}

impl fmt::Display for Topic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.path)?;
        self.symbol.iter().try_for_each(|symbol| write!(f, "#{}", text::one_line(symbol)))
    }
}

/// A topic as it was when the note was written.
#[derive(Clone, Serialize, Deserialize)]
pub struct Tie {
    path: String,
    /// Of the whole file, even if there is a symbol. A release that knows no symbols then takes the note to be on
    /// the file, and errs only towards stale.
    digest: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    symbol: Option<SymbolTie>,
}

#[derive(Clone, Serialize, Deserialize)]
struct SymbolTie {
    name: String,
    digest: String,
}

impl Tie {
    pub fn to(topic: &Topic, index: &Index, snapshot: &Snapshot) -> Result<Self> {
        let path = topic.path.as_str().to_owned();
        let Some(name) = topic.symbol.clone() else {
            let digest = path_digest(index, snapshot, &topic.path)?.to_string();
            return Ok(Self { path, digest, symbol: None });
        };
        let content = index.repo().read(&topic.path)?;
        let digest = symbol_digest(&topic.path, &content, &name)
            .ok_or_else(|| Error::input(format!("{topic} has just gone; name another symbol")))?;
        let symbol = Some(SymbolTie { name, digest: digest.to_string() });
        Ok(Self { path, digest: content.digest.to_string(), symbol })
    }

    pub fn topic(&self) -> Topic {
        let symbol = self.symbol.as_ref().map(|symbol| symbol.name.clone());
        Topic { path: RepoPath::from_stored(&self.path), symbol }
    }

    pub fn holds(&self, index: &Index, snapshot: &Snapshot) -> bool {
        let path = RepoPath::from_stored(&self.path);
        if path_digest(index, snapshot, &path).is_ok_and(|now| now.to_string() == self.digest) {
            return true;
        }
        let Some(symbol) = &self.symbol else { return false };
        let now = index.repo().read(&path).ok().and_then(|now| symbol_digest(&path, &now, &symbol.name));
        now.is_some_and(|now| now.to_string() == symbol.digest)
    }
}

fn path_digest(index: &Index, snapshot: &Snapshot, path: &RepoPath) -> Result<Digest> {
    match (snapshot.directory(path), snapshot.file(path)) {
        (Some(directory), _) => Ok(directory.hash),
        _ if secrets::is_never_opened(path.name()) => Err(Error::input(format!(
            "{path} is a secret file, whose changes warlock never sees; name another"
        ))),
        (_, Some(file)) if file.kind == FileKind::Regular => Ok(file.digest),
        // An ignored file is no part of the snapshot.
        _ => index.repo().read(path).map(|content| content.digest),
    }
}

/// Of the lines of every symbol of that name, and of the members that are declared apart from it, as in Rust and Go.
fn symbol_digest(path: &RepoPath, content: &Content, name: &str) -> Option<Digest> {
    let outline = Outline::of(path, content.any_text()?);
    let named: Vec<&Symbol> = outline.symbols.iter().filter(|symbol| symbol.qualified() == name).collect();
    let owner = named.first()?;
    let is_member = |symbol: &&Symbol| owner.kind.is_type() && symbol.parent.as_ref() == Some(&owner.name);
    // An edit to a masked value is an edit too.
    let lines: Vec<&str> = content.unmasked()?.lines().collect();
    let mut is_own = vec![false; lines.len()];
    for symbol in named.iter().copied().chain(outline.symbols.iter().filter(is_member)) {
        is_own.iter_mut().take(symbol.end).skip(symbol.start.saturating_sub(1)).for_each(|own| *own = true);
    }
    let mut hasher = Hasher::new("symbol");
    for (line, _) in lines.iter().zip(is_own).filter(|(_, is_own)| *is_own) {
        hasher.add(line);
    }
    Some(hasher.finish())
}
