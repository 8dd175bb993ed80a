//! Paths inside a repository.

use std::borrow::{Borrow, Cow};
use std::fmt::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::text;

/// A byte that is not UTF-8 is held as this private-use code point plus its value, so that every
/// path is a `str` and none is altered on its way back to the disk.
const STRAY_BYTES: u32 = 0x10_FF00;

/// A path relative to the root, with `/` between its parts and no `..`. Cheap to clone.
///
/// `Display` is safe for a terminal and writes the root as `.`.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RepoPath(Arc<str>);

impl RepoPath {
    pub fn root() -> Self {
        Self::default()
    }

    /// From a list in which NUL ends each, as git prints it.
    pub fn all_in(list: &[u8]) -> impl Iterator<Item = Self> {
        list.split(|byte| *byte == 0).filter(|path| !path.is_empty()).map(Self::from_bytes)
    }

    /// From a path as git prints it under `-z`.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        if let Ok(text) = str::from_utf8(bytes)
            && (text.is_ascii() || !text.chars().any(|c| stray_byte(c).is_some()))
        {
            return Self(text.into());
        }
        let hold = |byte: &u8| char::from_u32(STRAY_BYTES + u32::from(*byte));
        let mut held = String::new();
        for chunk in bytes.utf8_chunks() {
            for c in chunk.valid().chars() {
                match stray_byte(c) {
                    Some(_) => held.extend(c.to_string().as_bytes().iter().filter_map(hold)),
                    None => held.push(c),
                }
            }
            held.extend(chunk.invalid().iter().filter_map(hold));
        }
        Self(held.into())
    }

    /// From text that [`Self::as_str`] gave earlier.
    pub fn from_stored(text: &str) -> Self {
        Self(text.into())
    }

    /// `None` if the path is absolute or climbs out of the root.
    pub fn from_relative(path: &Path) -> Option<Self> {
        let mut parts = Vec::new();
        for component in path.components() {
            match component {
                Component::Normal(part) => parts.push(part.as_encoded_bytes()),
                Component::CurDir => {}
                Component::ParentDir => _ = parts.pop()?,
                Component::RootDir | Component::Prefix(_) => return None,
            }
        }
        Some(Self::from_bytes(&parts.join(&b'/')))
    }

    /// Empty for the root.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn to_bytes(&self) -> Cow<'_, [u8]> {
        if self.0.is_ascii() {
            return Cow::Borrowed(self.0.as_bytes());
        }
        let mut bytes = Vec::new();
        for c in self.0.chars() {
            match stray_byte(c) {
                Some(byte) => bytes.push(byte),
                None => bytes.extend(c.encode_utf8(&mut [0; 4]).as_bytes()),
            }
        }
        Cow::Owned(bytes)
    }

    /// Where this path is on disk.
    pub fn under(&self, root: &Path) -> PathBuf {
        if self.is_root() {
            return root.to_owned();
        }
        #[cfg(unix)]
        return root.join(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(&self.to_bytes()));
        #[cfg(not(unix))]
        return root.join(self.as_str());
    }

    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    pub fn name(&self) -> &str {
        self.0.rsplit_once('/').map_or(&self.0, |(_, name)| name)
    }

    /// In lower case, without the dot. A dot file such as `.gitignore` has none.
    pub fn extension(&self) -> Option<String> {
        let (stem, extension) = self.name().rsplit_once('.')?;
        (!stem.is_empty()).then(|| extension.to_ascii_lowercase())
    }

    /// The parent as [`Self::as_str`] would give it, without allocating.
    pub fn directory(&self) -> &str {
        self.0.rsplit_once('/').map_or("", |(directory, _)| directory)
    }

    pub fn parent(&self) -> Option<Self> {
        (!self.is_root()).then(|| Self(self.directory().into()))
    }

    /// From the parent up to the root.
    pub fn ancestors(&self) -> impl Iterator<Item = Self> + use<> {
        std::iter::successors(self.parent(), Self::parent)
    }

    pub fn join(&self, name: &str) -> Self {
        if self.is_root() { Self(name.into()) } else { Self([&self.0, "/", name].concat().into()) }
    }

    /// Whether this is `directory` or lies below it.
    pub fn is_within(&self, directory: &Self) -> bool {
        self.rest_after(directory).is_some()
    }

    pub fn relative_to(&self, directory: &Self) -> Option<Self> {
        self.rest_after(directory).map(Self::from_stored)
    }

    fn rest_after(&self, directory: &Self) -> Option<&str> {
        let rest = self.0.strip_prefix(directory.as_str())?;
        if directory.is_root() || rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
    }

    fn spell(&self, out: &mut impl Write, escape: impl Fn(char) -> bool) -> fmt::Result {
        if self.is_root() {
            return out.write_char('.');
        }
        self.0.chars().try_for_each(|c| match stray_byte(c) {
            Some(byte) => write!(out, "\\x{byte:02x}"),
            None if escape(c) => c.to_string().bytes().try_for_each(|byte| write!(out, "\\x{byte:02x}")),
            None => out.write_char(c),
        })
    }

    /// Writes stray bytes, and each character that `escape` picks, as `\xNN`.
    pub fn escaped(&self, escape: impl Fn(char) -> bool) -> String {
        let mut spelled = String::with_capacity(self.0.len());
        _ = self.spell(&mut spelled, escape);
        spelled
    }
}

fn stray_byte(c: char) -> Option<u8> {
    u32::from(c).checked_sub(STRAY_BYTES).and_then(|byte| u8::try_from(byte).ok())
}

impl Borrow<str> for RepoPath {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for RepoPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.escaped(text::is_unprintable))
    }
}

impl fmt::Debug for RepoPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// JSON spells the root `.` and a stray byte `\xNN`; binary formats keep the path exactly.
impl Serialize for RepoPath {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.serialize_str(&self.escaped(|_| false))
        } else {
            serializer.serialize_str(&self.0)
        }
    }
}

impl<'de> Deserialize<'de> for RepoPath {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = Arc::<str>::deserialize(deserializer)?;
        Ok(if &*text == "." { Self::root() } else { Self(text) })
    }
}

/// The order of directories: that of their paths with a final slash.
pub fn directory_order(a: &str, b: &str) -> std::cmp::Ordering {
    fn slashed(path: &str) -> impl Iterator<Item = u8> {
        path.bytes().chain((!path.is_empty()).then_some(b'/'))
    }
    let shared = a.len().min(b.len());
    a.as_bytes()[..shared]
        .cmp(&b.as_bytes()[..shared])
        .then_with(|| slashed(a).skip(shared).cmp(slashed(b).skip(shared)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_bytes_come_back_unchanged() {
        for bytes in [&b"caf\xe9.py"[..], "脚本/血条.py".as_bytes(), "a\u{10FFE9}b".as_bytes(), b"\xf4\x8f"]
        {
            assert_eq!(RepoPath::from_bytes(bytes).to_bytes(), bytes);
        }
    }

    #[test]
    fn display_cannot_move_the_cursor() {
        assert_eq!(RepoPath::from_bytes(b"a\n\x1b[2J\xe9").to_string(), r"a\x0a\x1b[2J\xe9");
    }

    #[test]
    fn a_relative_path_cannot_leave_the_root() {
        assert_eq!(RepoPath::from_relative(Path::new("./a/../b/")), Some(RepoPath::from_stored("b")));
        assert_eq!(RepoPath::from_relative(Path::new("a/../../b")), None);
        assert_eq!(RepoPath::from_relative(Path::new("/etc")), None);
    }

    #[test]
    fn a_shared_prefix_is_not_a_parent() {
        assert!(RepoPath::from_stored("app/a").is_within(&RepoPath::from_stored("app")));
        assert!(!RepoPath::from_stored("apple/a").is_within(&RepoPath::from_stored("app")));
    }
}
