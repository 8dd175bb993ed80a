//! Copies files, folders and links. What vanishes meanwhile is no error.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::{DirEntry, WalkDir};

use crate::base::{Error, Result, Warnings, files};

pub fn left_out(cause: &impl Display, warnings: &Warnings) {
    warnings.add(format!("left out of the trial's copy: {cause}"));
}

pub fn tree(
    walk: WalkDir,
    to: &Path,
    warnings: &Warnings,
    wanted: impl FnMut(&DirEntry) -> bool,
) -> Result<()> {
    for found in walk
        .into_iter()
        .filter_entry(wanted)
        .filter_map(|found| found.inspect_err(|cause| left_out(cause, warnings)).ok())
    {
        let from = found.path();
        let copy = to.join(from.iter().skip(from.iter().count() - found.depth()).collect::<PathBuf>());
        if found.file_type().is_symlink() {
            link(&fs::read_link(from).map_err(|cause| Error::io("read", from, &cause))?, &copy, warnings)?;
        } else {
            entry(from, &copy)?;
        }
    }
    Ok(())
}

/// A folder is made empty. A pipe, a socket or a device is not copied.
pub fn entry(from: &Path, to: &Path) -> Result<()> {
    let copy = || {
        let kind = from.metadata()?.file_type();
        fs::create_dir_all(if kind.is_dir() { to } else { to.parent().unwrap_or(to) })?;
        if kind.is_file() { fs::copy(from, to).map(drop) } else { Ok(()) }
    };
    match copy() {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(Error::io("copy", from, &cause)),
        _ => Ok(()),
    }
}

#[cfg(unix)]
fn link(target: &Path, at: &Path, _: &Warnings) -> Result<()> {
    fs::create_dir_all(at.parent().unwrap_or(at))
        .and_then(|()| std::os::unix::fs::symlink(target, at))
        .map_err(|cause| Error::io("write", at, &cause))
}

#[cfg(not(unix))]
fn link(target: &Path, _: &Path, warnings: &Warnings) -> Result<()> {
    left_out(&format!("a link to {}", target.display()), warnings);
    Ok(())
}

/// Copies the link at `inside` of the work tree `root`.
pub fn link_in_tree(root: &Path, inside: &Path, copy: &Path, warnings: &Warnings) -> Result<()> {
    let target = link_target(root, inside, warnings);
    link(&target.map_err(|cause| Error::io("read", root.join(inside), &cause))?, copy, warnings)
}

/// Where the copy of a link must lead: to the copy of its target, if the work tree holds that.
fn link_target(root: &Path, link: &Path, warnings: &Warnings) -> io::Result<PathBuf> {
    let (written, folder) = (fs::read_link(root.join(link))?, link.parent().unwrap_or(link));
    let real = files::resolved(&root.join(folder).join(&written));
    let Ok(inside) = real.strip_prefix(root) else {
        let link = link.display();
        warnings
            .add(format!("{link} links out of the work tree, so what a command writes through it is real"));
        return Ok(real);
    };
    let climb = written.components().filter(|part| part.as_os_str() == "..").count();
    // Left as it is where it can be, since git would see another spelling as a change.
    if written.is_relative() && climb <= folder.components().count() {
        return Ok(written);
    }
    Ok(Path::new(".").join(folder.components().map(|_| "..").collect::<PathBuf>()).join(inside))
}
