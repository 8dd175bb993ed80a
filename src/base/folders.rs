//! Where warlock keeps what belongs to the user. None of it is ever inside a repository.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use etcetera::BaseStrategy;

use super::system::canonical;
use super::{Error, Result, files};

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

/// The folder `name` of the cache, made if need be. Where that cannot be written, as in an agent's sandbox, it is
/// the one of the spare cache.
pub fn writable_cache(name: &Path) -> Result<PathBuf> {
    let usual = cache().and_then(|cache| writable(cache.join(name)));
    usual.or_else(|refusal| {
        let spare = spare_cache();
        let claimed = files::create_private_folder(&spare).and_then(|()| require_private(&spare));
        let claimed = claimed.map_err(|cause| Error::io("use", &spare, &cause));
        claimed
            .and_then(|()| writable(spare.join(name)))
            .map_err(|cause| Error::path(format!("{refusal}; and {cause}")))
    })
}

/// Wherever [`writable_cache`] may have put something.
pub fn caches() -> Vec<PathBuf> {
    let spare = Some(spare_cache()).filter(|spare| require_private(spare).is_ok());
    cache().into_iter().chain(spare).collect()
}

fn writable(folder: PathBuf) -> Result<PathBuf> {
    // Some sandboxes refuse a write that `access` says is allowed.
    let probe = || tempfile::Builder::new().prefix(files::STAGING_PREFIX).tempfile_in(&folder).map(drop);
    match files::create_private_folder(&folder).and_then(|()| probe()) {
        Ok(()) => Ok(folder),
        Err(cause) => Err(Error::io("write", &folder, &cause)),
    }
}

#[cfg(unix)]
fn spare_cache() -> PathBuf {
    let temporary = Some(env::temp_dir()).filter(|folder| folder.is_absolute());
    temporary
        .unwrap_or_else(|| "/tmp".into())
        .join(format!("warlock-{}", rustix::process::geteuid().as_raw()))
}

/// Anyone can make a folder or a link of this name first, to read what is put there or to plant something.
#[cfg(unix)]
fn require_private(folder: &Path) -> io::Result<()> {
    use std::os::unix::fs::MetadataExt;
    const FOR_OTHERS: u32 = 0o077;
    let found = fs::symlink_metadata(folder)?;
    let is_own = found.is_dir() && found.uid() == rustix::process::geteuid().as_raw();
    if is_own && found.mode() & FOR_OTHERS == 0 {
        return Ok(());
    }
    Err(io::Error::other("it is not a folder of yours alone; remove it, or set TMPDIR"))
}

/// Here each user has a temporary folder of their own.
#[cfg(not(unix))]
fn spare_cache() -> PathBuf {
    env::temp_dir().join("warlock")
}

#[cfg(not(unix))]
fn require_private(folder: &Path) -> io::Result<()> {
    fs::symlink_metadata(folder).map(drop)
}

/// Notes and ledgers, which cannot be rebuilt.
pub fn data() -> Result<PathBuf> {
    Ok(base()?.data_dir().join("warlock"))
}
