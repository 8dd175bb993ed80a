use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::output;
use crate::base::{Error, Exit, Result, folders, text};
use crate::map::index::Index;

/// Drop this repository's cache
///
/// It is rebuilt when it is next needed. Pages, notes and ledgers are never touched, and the answers that
/// models were paid for are kept unless you say otherwise.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  warlock clean\n  warlock clean --answers")]
pub struct Args {
    /// Any directory of the repository
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Also drop the saved model answers, which all repositories share
    #[arg(long)]
    answers: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let (index, _) = Index::open(&args.path)?;
    let mut freed = 0;
    // The spare cache comes first, since where there is one the usual one may be out of reach.
    for cache in folders::caches().iter().rev() {
        freed += remove(&cache.join(index.cache_name()))?;
    }
    if args.answers {
        freed += remove(&crate::map::pact::answers_folder()?)?;
    }
    output::print(format!("{} freed.\n", text::size(freed)))?;
    Ok(Exit::Done)
}

fn remove(folder: &Path) -> Result<u64> {
    let entries = WalkDir::new(folder).into_iter().flatten().filter_map(|entry| entry.metadata().ok());
    let size = entries.filter(|entry| entry.is_file()).map(|file| file.len()).sum();
    match fs::remove_dir_all(folder) {
        Err(cause) if cause.kind() != ErrorKind::NotFound => Err(Error::io("remove", folder, &cause)),
        _ => Ok(size),
    }
}
