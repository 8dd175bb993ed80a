//! Where warlock keeps what belongs to the user. None of it is ever inside a repository.

use std::path::PathBuf;

use etcetera::BaseStrategy;

use super::{Error, Result};

fn base() -> Result<impl BaseStrategy> {
    etcetera::choose_base_strategy().map_err(|_| Error::path("cannot find your home folder; set HOME"))
}

pub fn home() -> Result<PathBuf> {
    Ok(base()?.home_dir().to_owned())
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
