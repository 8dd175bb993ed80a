//! Where a change to a file will show, whether or not the file exists yet.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::base::files::resolved;

/// The file's name in its real folder, and its real place. Events name real paths only.
pub fn spellings(file: &Path) -> [PathBuf; 2] {
    let in_its_folder = file.parent().zip(file.file_name()).map(|(folder, name)| resolved(folder).join(name));
    let in_its_folder = in_its_folder.unwrap_or_else(|| file.to_owned());
    let target =
        fs::read_link(file).map_or_else(|_| file.to_owned(), |target| in_its_folder.with_file_name(target));
    [in_its_folder, resolved(&target)]
}

/// Each file's folder or, where that is missing, the nearest above it that exists.
pub fn nearest_folders(files: &BTreeSet<PathBuf>) -> BTreeSet<PathBuf> {
    let folders: BTreeSet<&Path> = files.iter().filter_map(|file| file.parent()).collect();
    let nearest = |folder: &Path| folder.ancestors().find(|above| above.is_dir()).map(Path::to_owned);
    folders.into_iter().filter_map(nearest).collect()
}
