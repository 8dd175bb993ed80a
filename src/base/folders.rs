//! Where warlock keeps what belongs to the user. None of it is ever inside a repository.

use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use super::system::canonical;
use super::{Error, Result};

fn base() -> Result<impl BaseStrategy> {
    etcetera::choose_base_strategy().map_err(|_| Error::path("cannot find your home folder; set HOME"))
}

pub fn home() -> Result<PathBuf> {
    Ok(base()?.home_dir().to_owned())
}

/// With `~` for the home folder, which is shorter to read and fit to paste into a bug report.
pub fn shown(path: &Path) -> String {
    let below = |home: PathBuf| {
        path.strip_prefix(&home).ok().or_else(|| path.strip_prefix(canonical(&home).ok()?).ok())
    };
    // Containers often have `/` as the home folder.
    let below_home = home().ok().filter(|home| home.parent().is_some()).and_then(below);
    below_home.map_or_else(|| path.to_owned(), |rest| Path::new("~").join(rest)).display().to_string()
}

/// The reverse of [`shown`], for a path that no shell has seen. Any other path is left as it is.
pub fn expand(typed: &str) -> Result<PathBuf> {
    Path::new(typed).strip_prefix("~").map_or_else(|_| Ok(typed.into()), |rest| Ok(home()?.join(rest)))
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
