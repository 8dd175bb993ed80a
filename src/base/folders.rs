//! Where warlock keeps what belongs to the user. None of it is ever inside a repository.

use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use super::{Error, Result};

fn base() -> Result<impl BaseStrategy> {
    etcetera::choose_base_strategy().map_err(|_| Error::path("cannot find your home folder; set HOME"))
}

pub fn home() -> Result<PathBuf> {
    Ok(base()?.home_dir().to_owned())
}

/// With `~` for the home folder, which is shorter to read and fit to paste into a bug report.
pub fn shown(path: &Path) -> String {
    let below_home = home().ok().and_then(|home| path.strip_prefix(home).ok());
    below_home.map_or_else(|| path.to_owned(), |rest| Path::new("~").join(rest)).display().to_string()
}

/// Settings and themes.
pub fn config() -> Result<PathBuf> {
    Ok(base()?.config_dir().join("warlock"))
}

/// What can be rebuilt or bought again.
pub fn cache() -> Result<PathBuf> {
    Ok(base()?.cache_dir().join("warlock"))
}

/// Notes and ledgers, which cannot be rebuilt.
pub fn data() -> Result<PathBuf> {
    Ok(base()?.data_dir().join("warlock"))
}
