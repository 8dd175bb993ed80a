//! Originals, each a plain file named by its digest, in a folder that only its owner can enter.
//!
//! A file is staged under a lock and renamed into place, so processes share the folder without agreeing on anything.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use tempfile::NamedTempFile;

use crate::base::{Digest, Error, Result, Warnings, files, folders, tokens};

const FOLDER: &str = "output-1";
const HANDLE_LENGTH: usize = 12;
const CAP_VARIABLE: &str = "WARLOCK_ARCHIVE_MB";
const DEFAULT_CAP_MB: u64 = 256;
const MOST_FILES: usize = 1000;
const LONGEST_KEPT: Duration = Duration::from_hours(7 * 24);
/// Stops a command that never ends from filling the disk.
const LARGEST_ORIGINAL: u64 = 4 << 30;
const MOST_UNSAVED: usize = 1 << 20;
/// A staged file this young may be one that its process has yet to lock.
const NEWBORN: Duration = Duration::from_secs(60);

fn folder() -> Result<PathBuf> {
    folders::writable_cache(Path::new(FOLDER))
}

/// An original as it arrives. It touches the disk only once it is large or needed, and vanishes unless it is kept.
#[derive(Default)]
pub struct Recording {
    folder: Option<PathBuf>,
    staged: Option<NamedTempFile>,
    kept: Option<PathBuf>,
    saved: u64,
    unsaved: Vec<u8>,
    hasher: blake3::Hasher,
    line_ends: usize,
    ends_mid_line: bool,
    tokens: usize,
}

impl Recording {
    /// After a failure, [`Self::replay`] still gives every byte that was added.
    pub fn add(&mut self, chunk: &[u8]) -> Result<()> {
        if self.is_full() {
            return Ok(());
        }
        self.unsaved.extend(chunk);
        self.hasher.update(chunk);
        self.line_ends += memchr::memchr_iter(b'\n', chunk).count();
        self.ends_mid_line = !chunk.ends_with(b"\n");
        self.tokens += tokens::estimate(&String::from_utf8_lossy(chunk));
        if self.unsaved.len() < MOST_UNSAVED { Ok(()) } else { self.save() }
    }

    pub fn bytes(&self) -> u64 {
        self.saved + self.unsaved.len() as u64
    }

    pub fn lines(&self) -> usize {
        self.line_ends + usize::from(self.ends_mid_line)
    }

    pub fn tokens(&self) -> usize {
        self.tokens
    }

    pub fn is_full(&self) -> bool {
        self.bytes() >= LARGEST_ORIGINAL
    }

    pub fn save(&mut self) -> Result<()> {
        let folder = self.folder()?;
        self.save_in(&folder).map_err(|cause| Error::io("write", &folder, &cause))
    }

    fn folder(&mut self) -> Result<PathBuf> {
        let chosen = self.folder.take().map_or_else(folder, Ok)?;
        Ok(self.folder.insert(chosen).clone())
    }

    fn save_in(&mut self, folder: &Path) -> io::Result<()> {
        let staged = match &mut self.staged {
            Some(staged) => staged,
            None => {
                let staged = tempfile::Builder::new().prefix(files::STAGING_PREFIX).tempfile_in(folder)?;
                staged.as_file().lock()?;
                self.staged.insert(staged)
            }
        };
        staged.write_all(&self.unsaved)?;
        self.saved += self.unsaved.len() as u64;
        self.unsaved.clear();
        Ok(())
    }

    pub fn replay(&self) -> io::Result<impl Read> {
        let saved: Box<dyn Read> =
            match self.staged.as_ref().map(NamedTempFile::path).or(self.kept.as_deref()) {
                Some(path) => Box::new(File::open(path)?.take(self.saved)),
                None => Box::new(io::empty()),
            };
        Ok(saved.chain(self.unsaved.as_slice()))
    }

    /// Puts the original in the archive, makes room for it, and gives its handle.
    pub fn keep(&mut self, warnings: &Warnings) -> Result<String> {
        self.save()?;
        let handle = format!("{:.HANDLE_LENGTH$}", Digest::from(self.hasher.finalize()));
        let folder = self.folder()?;
        let path = folder.join(&handle);
        if let Some(Err(failure)) = self.staged.take().map(|staged| staged.persist(&path)) {
            self.staged = Some(failure.file);
            return Err(Error::io("write", &path, &failure.error));
        }
        if let Err(cause) = evict(&folder, &path, cap(warnings)) {
            warnings.add(Error::io("tidy", &folder, &cause));
        }
        self.kept = Some(path);
        Ok(handle)
    }
}

pub fn open(handle: &str) -> Result<File> {
    if handle.len() != HANDLE_LENGTH || !handle.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Err(Error::input(format!(
            "`{handle}` is not a handle; copy it from the last line of the output, or run the command again"
        )));
    }
    let mut places =
        folders::caches().into_iter().map(|cache| cache.join(FOLDER).join(handle.to_ascii_lowercase()));
    let path = places.find(|path| path.symlink_metadata().is_ok()).ok_or_else(|| {
        Error::path(format!(
            "{handle} is no longer in the archive; run the command again, or if it ran in a sandbox, `warlock expand` there"
        ))
    })?;
    files::open_regular(&path).map_err(|cause| Error::io("read", &path, &cause))
}

/// Marks that `what` has just happened, and says how long ago it last did.
pub fn mark(what: Digest) -> Option<Duration> {
    let path = folder().ok()?.join(format!("seen-{what:.16}"));
    let age = path.metadata().and_then(|mark| mark.modified()).ok().and_then(|time| time.elapsed().ok());
    _ = fs::remove_file(&path);
    _ = NamedTempFile::new_in(path.parent()?).map(|mark| mark.persist(&path));
    age
}

fn cap(warnings: &Warnings) -> u64 {
    let megabytes = std::env::var(CAP_VARIABLE).map_or(DEFAULT_CAP_MB, |value| {
        value.trim().parse().unwrap_or_else(|_| {
            warnings.add(format!("{CAP_VARIABLE} is not a whole number; using {DEFAULT_CAP_MB}"));
            DEFAULT_CAP_MB
        })
    });
    megabytes.saturating_mul(1 << 20)
}

/// Keeps the files that fit, latest first. `newest` always stays, since its handle is about to be printed.
fn evict(folder: &Path, newest: &Path, mut room: u64) -> io::Result<()> {
    let mut entries: Vec<(SystemTime, u64, PathBuf)> = Vec::new();
    for entry in fs::read_dir(folder)?.flatten() {
        // Another process may be evicting too.
        let Ok(metadata) = entry.metadata() else { continue };
        entries.push((metadata.modified()?, metadata.len(), entry.path()));
    }
    entries.sort_by(|a, b| b.cmp(a));
    for (rank, (modified, size, path)) in entries.into_iter().enumerate() {
        let age = modified.elapsed().unwrap_or_default();
        let surplus = if path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")) {
            age > NEWBORN && File::open(&path).is_ok_and(|abandoned| abandoned.try_lock().is_ok())
        } else {
            let fits = size <= room;
            room -= if fits { size } else { 0 };
            !fits || rank >= MOST_FILES || age > LONGEST_KEPT
        };
        if surplus && path != newest {
            _ = fs::remove_file(path);
        }
    }
    Ok(())
}
