//! Append-only records in the user's data folder: one JSON object a line, each with its version.

use std::fs::File;
use std::io::ErrorKind::{NotADirectory, NotFound, PermissionDenied, ReadOnlyFilesystem};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Error, Result, Warnings, files, folders, text};

/// A kind of record, and the file that holds all of its kind.
pub trait Record: Serialize + DeserializeOwned {
    const FILE: &str;
    const VERSION: u32;
}

#[derive(Serialize, Deserialize)]
struct Row<R> {
    version: u32,
    #[serde(flatten)]
    record: R,
}

pub fn path<R: Record>() -> Result<PathBuf> {
    Ok(folders::data()?.join(R::FILE))
}

pub fn append<R: Record>(record: &R) -> Result<()> {
    let (folder, path) = (folders::data()?, path::<R>()?);
    let write = || -> io::Result<()> {
        files::create_private_folder(&folder)?;
        let mut file = File::options().create(true).read(true).append(true).open(&path)?;
        file.lock()?;
        // A row torn by a crash must not take the next one with it.
        let mut row = if ends_mid_line(&mut file)? { vec![b'\n'] } else { Vec::new() };
        serde_json::to_writer(&mut row, &Row { version: R::VERSION, record })?;
        row.push(b'\n');
        file.write_all(&row)
    };
    write().map_err(|cause| match cause.kind() {
        PermissionDenied | ReadOnlyFilesystem | NotADirectory => Error::path(format!(
            "cannot write {}: {}; allow writing to that folder, in the agent's sandbox settings if it has any",
            folder.display(),
            cause.kind()
        )),
        _ => Error::io("write", &path, &cause),
    })
}

fn ends_mid_line(file: &mut File) -> io::Result<bool> {
    let mut last = [b'\n'];
    if file.metadata()?.len() > 0 {
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
    }
    Ok(last != [b'\n'])
}

/// Streams the records, oldest first. Rows that cannot be read stay in the file and are reported.
pub fn for_each<R: Record>(warnings: &Warnings, mut visit: impl FnMut(R)) -> Result<()> {
    let path = path::<R>()?;
    let file = match File::open(&path) {
        Err(cause) if matches!(cause.kind(), NotFound | NotADirectory) => return Ok(()),
        opened => opened.map_err(|cause| Error::io("read", &path, &cause))?,
    };
    let mut unread = 0;
    for line in BufReader::new(file).split(b'\n') {
        let line = line.map_err(|cause| Error::io("read", &path, &cause))?;
        match serde_json::from_slice::<Row<R>>(&line) {
            Ok(row) if row.version <= R::VERSION => visit(row.record),
            _ => unread += usize::from(!line.trim_ascii().is_empty()),
        }
    }
    if unread > 0 {
        let rows = text::count(unread, "row");
        warnings.add(format!("skipped {rows} in {}: torn, or written by a newer warlock", path.display()));
    }
    Ok(())
}
