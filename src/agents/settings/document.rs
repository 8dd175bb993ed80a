//! What warlock needs of a settings file, whatever its syntax.

use serde_json::Value;

use crate::base::{Error, RepoPath, Result};

/// Removing undoes adding byte for byte. A path is a list of keys, in which a list's items go by their positions.
pub trait SettingsDocument {
    /// Without a byte order mark.
    fn text(&self) -> &str;

    fn get(&self, path: &[&str]) -> Option<Value>;

    /// Whether nothing is at `path`, or only a collection that holds not even a comment.
    fn is_empty_at(&self, path: &[&str]) -> bool;

    /// Adds a member, or without a key an item, to the end of the collection at `path`, making that if need be.
    fn add(&mut self, path: &[&str], key: Option<&str>, value: &Value) -> Result<()>;

    /// Removes what is at `path`, unless a comment would go with it. Says whether it did.
    fn remove(&mut self, path: &[&str]) -> bool;
}

/// For what is at `path` but is not `kind`.
pub fn misshapen(name: &RepoPath, path: &[&str], kind: &str) -> Error {
    Error::input(format!("in {name}, {} is not {kind}; correct it", path.join(".")))
}

pub fn member<'a>(root: &'a Value, path: &[&str]) -> Option<&'a Value> {
    path.iter().try_fold(root, |value, key| value.get(key).or_else(|| value.get(key.parse::<usize>().ok()?)))
}
