//! Putting a file in place whole, or leaving the disk as it was.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::Value;

use super::{Bundle, LEVELS, char_count};
use crate::base::system::canonical;
use crate::base::{Error, Result, files};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existing {
    Refuse,
    Replace,
}

/// Other programs read this shape.
#[derive(Clone, Debug, Serialize)]
pub struct BundleSummary {
    output: String,
    level_count: usize,
    level_0_char_count: Value,
    counts: Value,
    bom: bool,
}

impl BundleSummary {
    pub fn of(bundle: &Bundle, output: &Path) -> Self {
        let counts = bundle.by_level(|text| char_count(text).into());
        let output = output.to_string_lossy().into_owned();
        Self { output, level_count: LEVELS, level_0_char_count: counts["0"].clone(), counts, bom: false }
    }
}

pub fn bundle(
    bundle: &Bundle,
    output: &Path,
    inputs: &[PathBuf],
    existing: Existing,
) -> Result<BundleSummary> {
    in_new_folders(output, || {
        // Only now can a path such as `new/../message.json` be resolved.
        check_destination(output, inputs, existing)?;
        files::save(output, bundle.to_json().as_bytes())
    })?;
    Ok(BundleSummary::of(bundle, output))
}

/// Makes the folders above `file`, and takes them away again if `write` fails.
pub fn in_new_folders(file: &Path, write: impl FnOnce() -> Result<()>) -> Result<()> {
    let mut folders: Vec<&Path> =
        file.ancestors().skip(1).filter(|path| !path.as_os_str().is_empty()).collect();
    folders.reverse();
    let mut made = Vec::new();
    let prepared = folders.into_iter().filter(|folder| !folder.exists()).try_for_each(|folder| {
        fs::create_dir(folder)
            .map(|()| made.push(folder))
            .map_err(|cause| Error::io("create", folder, &cause))
    });
    prepared
        .and_then(|()| write())
        .inspect_err(|_| made.iter().rev().for_each(|folder| _ = fs::remove_dir(folder)))
}

fn check_destination(output: &Path, inputs: &[PathBuf], existing: Existing) -> Result<()> {
    if output.symlink_metadata().is_err() {
        return Ok(());
    }
    let name = output.display();
    let real = canonical(output).ok();
    if real.is_some() && inputs.iter().any(|input| canonical(input).ok() == real) {
        Err(Error::input(format!("{name} is an input, and is never overwritten; choose another output")))
    } else if output.exists() && !output.is_file() {
        Err(Error::path(format!("{name} is not a regular file; choose another output")))
    } else if existing == Existing::Refuse {
        Err(Error::input(format!("{name} already exists; pass --force to replace it")))
    } else {
        Ok(())
    }
}
