//! Reads what a new note is to be about: `path` or `path#Symbol`.

use std::path::Path;

use super::symbols;
use crate::base::{Error, Result};
use crate::map::notes::Topic;
use crate::source::outline::Outline;
use crate::source::repo::Repo;

/// The file need not be on the map. Its name may itself hold `#`, so the longest start that exists is the path.
pub fn note_topic(repo: &Repo, typed: &Path) -> Result<Topic> {
    let written = typed.to_str().unwrap_or_default();
    let mut splits = written.rmatch_indices(['#', ':']).map(|(at, _)| written.split_at(at));
    let split = splits.find(|(path, _)| Path::new(path).exists());
    let Some((path, suffix)) = split.filter(|_| typed.symlink_metadata().is_err()) else {
        return Ok(Topic { path: repo.locate(typed)?, symbol: None });
    };
    let is_directory = Path::new(path).is_dir();
    let path = repo.locate(Path::new(path))?;
    if is_directory {
        return Err(Error::path(format!("{path} is a directory; name a file before #")));
    }
    let name = suffix.strip_prefix('#').or_else(|| suffix.strip_prefix("::")).unwrap_or_default().trim();
    if name.is_empty() {
        return Err(Error::input(format!("a note is on a file or a symbol; write {path} or {path}#Name")));
    }
    let content = repo.read(&path)?;
    let Some(text) = content.any_text() else {
        return Err(Error::input(format!(
            "{path} is not read as text, so it has no symbols; leave out #{name}"
        )));
    };
    let symbol = symbols::named(&path, &Outline::of(&path, text), name)?.first().map(|it| it.qualified());
    Ok(Topic { path, symbol })
}
