//! Shows that the watcher has delivered every earlier event.
//!
//! One inotify instance delivers in order. So once the event for a write to this cookie has arrived, so has
//! the event for every change before that write. Other systems make no such promise.

use std::fs::File;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};

use notify::event::ModifyKind;
use notify::{Event, EventKind};

pub struct Cookie {
    /// It has no name any more, so nothing is left behind and nobody else can write to it.
    file: File,
    watched_as: PathBuf,
}

impl Cookie {
    /// `watch` is given the file to watch, and says whether it does.
    pub fn new(watch: impl FnOnce(&Path) -> bool) -> Option<Self> {
        let named = tempfile::NamedTempFile::new().ok().filter(|_| cfg!(target_os = "linux"))?;
        let watched_as = named.path().to_owned();
        watch(&watched_as).then(|| Self { file: named.into_file(), watched_as })
    }

    /// Causes exactly one event, and says whether it could.
    pub fn touch(&mut self) -> bool {
        self.file.rewind().and_then(|()| self.file.write_all(b".")).is_ok()
    }

    pub fn owns(&self, event: &Event) -> bool {
        event.paths.contains(&self.watched_as)
    }

    pub fn is_answered_by(&self, event: &Event) -> bool {
        self.owns(event) && matches!(event.kind, EventKind::Modify(ModifyKind::Data(_)))
    }
}

/// Whether every change to this directory is made by this machine's kernel, and so causes an event. On a
/// network, or in a folder that a virtual machine shares with its host, it may be made elsewhere.
#[cfg(target_os = "linux")]
pub fn reports_every_change(directory: &Path) -> bool {
    const LOCAL: [(&str, u32); 8] = [
        ("bcachefs", 0xca45_1a4e),
        ("btrfs", 0x9123_683e),
        ("ext4", 0xef53),
        ("f2fs", 0xf2f5_2010),
        ("overlay", 0x794c_7630),
        ("tmpfs", 0x0102_1994),
        ("xfs", 0x5846_5342),
        ("zfs", 0x2fc1_2fc1),
    ];
    // A directory that has just gone hides nothing.
    rustix::fs::statfs(directory)
        .map_or(true, |system| LOCAL.iter().any(|(_, magic)| *magic == system.f_type as u32))
}

#[cfg(not(target_os = "linux"))]
pub fn reports_every_change(_: &Path) -> bool {
    false
}
