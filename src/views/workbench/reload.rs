//! Reads the config and the themes again whenever they change.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::Duration;

use notify::{EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::settings::{self, Settings};
use crate::base::config::Config;
use crate::base::{Result, Warnings, files};

/// An editor saves in several steps, and the file is empty or absent between them.
const SETTLE: Duration = Duration::from_millis(100);

/// Each file that the settings are read from, with what it holds.
type Contents = Vec<(PathBuf, Option<Vec<u8>>)>;

pub struct Reloader(Sender<()>);

impl Reloader {
    /// Notes what the files hold now, so call it before they are first read. `deliver` runs on another thread.
    pub fn start(
        warnings: impl Fn() -> Warnings + Send + 'static,
        deliver: impl Fn(Result<Settings>) + Send + 'static,
    ) -> Self {
        let (look, looks) = mpsc::channel();
        let (on_event, mut known) = (look.clone(), contents());
        thread::spawn(move || {
            // Reads are left out, or each look would cause the next.
            let kinds = notify::Config::default().with_event_kinds(EventKindMask::CORE);
            let warn = |cause: &notify::Error| {
                warnings().add(format!("edits to the config will need a restart: {cause}"))
            };
            let mut watcher =
                RecommendedWatcher::new(move |_| _ = on_event.send(()), kinds).inspect_err(warn).ok();
            let mut watched = Vec::new();
            loop {
                if let Some(watcher) = &mut watcher {
                    watched.iter().for_each(|folder: &PathBuf| _ = watcher.unwatch(folder));
                    watched = folders_to_watch(&known);
                    watched.iter().for_each(|folder| _ = watcher.watch(folder, RecursiveMode::NonRecursive));
                }
                let now = contents();
                if now != known {
                    // This look may have fallen inside a save, so what it found counts only once it has lasted.
                    thread::sleep(SETTLE);
                    if contents() != now {
                        continue;
                    }
                    known = now;
                    deliver(Config::load().and_then(|config| Settings::read(&config, &warnings())));
                    continue;
                }
                if looks.recv().is_err() {
                    return;
                }
                thread::sleep(SETTLE);
                looks.try_iter().for_each(drop);
            }
        });
        Self(look)
    }

    /// For when something may have changed that no watch sees.
    pub fn look(&self) {
        _ = self.0.send(());
    }
}

fn contents() -> Contents {
    let themes = settings::themes_folder().ok().and_then(|folder| fs::read_dir(folder).ok());
    let mut paths: Vec<PathBuf> = themes.into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml")));
    paths.sort();
    paths.extend(Config::location());
    let read = |path: &Path| path.is_file().then(|| fs::read(path).ok()).flatten();
    paths.into_iter().map(|path| (read(&path), path)).map(|(bytes, path)| (path, bytes)).collect()
}

/// For each file and for where it links to, the nearest folder that exists.
fn folders_to_watch(known: &Contents) -> Vec<PathBuf> {
    let places = known.iter().flat_map(|(path, _)| [path.clone(), files::resolved(path)]);
    let nearest = |place: PathBuf| place.ancestors().find(|folder| folder.is_dir()).map(Path::to_owned);
    let mut folders: Vec<PathBuf> = places.chain(settings::themes_folder()).filter_map(nearest).collect();
    folders.sort();
    folders.dedup();
    folders
}
