//! Reading and writing single files without hanging, following a link or leaving half of one behind.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::system::canonical;
use super::{Error, RepoPath, Result, text};

/// Starts the name of a file that is about to be renamed into place. No file set includes one.
pub const STAGING_PREFIX: &str = ".warlock-staged-";
const TYPED_FILE_LIMIT: u64 = 64 << 20;

/// Opens a regular file. A link is not followed, and a pipe or device is refused without blocking.
pub fn open_regular(path: &Path) -> io::Result<File> {
    let refusal = || io::Error::other("it is not a regular file");
    if !fs::symlink_metadata(path)?.is_file() {
        return Err(refusal());
    }
    let mut options = File::options();
    #[cfg(unix)]
    {
        // The file may be swapped between the check above and the open.
        use rustix::fs::OFlags;
        let flags = (OFlags::NOFOLLOW | OFlags::NONBLOCK).bits().cast_signed();
        std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, flags);
    }
    let file = options.read(true).open(path)?;
    if file.metadata()?.is_file() { Ok(file) } else { Err(refusal()) }
}

/// One call does for any depth, where the kernel has it and no sandbox forbids it. So `None` proves nothing.
#[cfg(target_os = "linux")]
pub fn open_through_no_link(path: &Path) -> Option<File> {
    use rustix::fs::{CWD, Mode, OFlags, ResolveFlags, openat2};
    let flags = OFlags::NONBLOCK | OFlags::CLOEXEC;
    openat2(CWD, path, flags, Mode::empty(), ResolveFlags::NO_SYMLINKS).ok().map(File::from)
}

#[cfg(not(target_os = "linux"))]
pub fn open_through_no_link(_: &Path) -> Option<File> {
    None
}

/// Whether `folder`, or a directory on the way to it from `root`, is a link. `root` itself is canonical.
pub fn passes_a_link(root: &Path, folder: &RepoPath) -> io::Result<bool> {
    let on_disk = folder.under(root);
    // With its final slash, the path cannot open a pipe or a device.
    if open_through_no_link(&on_disk.join("")).is_some() {
        return Ok(false);
    }
    for step in on_disk.ancestors().take_while(|step| *step != root) {
        if fs::symlink_metadata(step)?.is_symlink() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Reads a file that the user named, however their editor saved it.
pub fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(TYPED_FILE_LIMIT + 1).read_to_end(&mut bytes))
        .map_err(|cause| Error::io("read", path, &cause))?;
    let path = path.display();
    if bytes.len() as u64 > TYPED_FILE_LIMIT {
        return Err(Error::input(format!(
            "{path} is over {}; name a smaller file",
            text::size(TYPED_FILE_LIMIT)
        )));
    }
    text::decode(&bytes).ok_or_else(|| Error::input(format!("{path} is not text; save it as UTF-8")))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Durability {
    /// For a file that shows its own damage, and of which many are written at once.
    Rename,
    /// Also survives a power cut.
    Sync,
}

/// Replaces `path` in one step, keeping its permissions. A link at `path` is replaced, not followed.
pub fn write_atomically(path: &Path, bytes: &[u8], durability: Durability) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let create = |staged: &Path| File::create_new(staged);
    let mut staged = tempfile::Builder::new().prefix(STAGING_PREFIX).make_in(folder, create)?;
    if let Ok(old) = fs::symlink_metadata(path)
        && old.is_file()
    {
        staged.as_file().set_permissions(old.permissions())?;
    }
    staged.as_file_mut().write_all(bytes)?;
    if durability == Durability::Sync {
        staged.as_file().sync_all()?;
    }
    staged.persist(path).map(drop).map_err(|failure| failure.error)
}

/// Writes a file that the user named: in one step, and to where a link leads. A pipe or a device, such as
/// `/dev/stdout`, is written through.
pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    let written = match canonical(path) {
        Ok(real) if real.is_file() && !path.starts_with("/dev") => {
            write_atomically(&real, bytes, Durability::Sync)
        }
        _ if path.symlink_metadata().is_ok() => fs::write(path, bytes),
        _ => write_atomically(path, bytes, Durability::Sync),
    };
    written.map_err(|cause| Error::io("write", path, &cause))
}

/// Creates a folder and its parents so that only their owner can enter them.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Absolute and without links, as far as it exists.
pub fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let real = |above: &Path| {
        let rest = path.strip_prefix(above).ok()?;
        Some(canonical(above).ok()?.components().chain(rest.components()).collect())
    };
    path.ancestors().find_map(real).unwrap_or_else(|| path.clone())
}
