//! A committed copy of a source tree, in which commands are timed.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use tempfile::TempDir;
use wait4::Wait4;
use walkdir::WalkDir;

pub struct Scratch {
    folder: TempDir,
    pub program: String,
}

pub struct Cost {
    pub seconds: f64,
    pub megabytes: u64,
}

impl Scratch {
    pub fn new(folder: &Path, copies: usize, program: String) -> Self {
        let scratch = Self { folder: tempfile::tempdir().expect("there is a temporary folder"), program };
        for copy in 0..copies {
            copy_tree(folder, &scratch.tree().join(format!("copy{copy}")), copy)
                .expect("the folder can be copied");
        }
        scratch.run(&["git", "init", "-q"]);
        scratch.commit();
        scratch
    }

    pub fn tree(&self) -> PathBuf {
        self.folder.path().join("tree")
    }

    fn home(&self) -> PathBuf {
        self.folder.path().join("home")
    }

    pub fn commit(&self) {
        let settings = ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "-c", "gc.auto=0"];
        self.run(&["git", "add", "-A"]);
        self.run(&[&["git"], &settings[..], &["commit", "-qm", "Measure"]].concat());
    }

    /// Drops every page and cache.
    pub fn forget(&self) {
        self.run(&["git", "clean", "-qfdx"]);
        _ = fs::remove_dir_all(self.home());
    }

    pub fn warlock(&self, args: &[&str]) -> Cost {
        self.run(&[&[self.program.as_str()], args].concat())
    }

    pub fn environment(&self) -> [(&str, OsString); 3] {
        [
            ("HOME", self.home().into()),
            ("PATH", std::env::var_os("PATH").unwrap_or_default()),
            ("TERM", "xterm-256color".into()),
        ]
    }

    pub fn command(&self, words: &[&str]) -> Command {
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).current_dir(self.tree()).stdout(Stdio::null()).stderr(Stdio::null());
        command.env_clear().envs(self.environment());
        command
    }

    pub fn run(&self, words: &[&str]) -> Cost {
        let mut command = self.command(words);
        let started = Instant::now();
        let used = command.spawn().and_then(Wait4::wait4);
        let used = used.unwrap_or_else(|cause| panic!("cannot run {}: {cause}", words[0]));
        assert!(used.status.success(), "`{}` failed", words.join(" "));
        Cost { seconds: started.elapsed().as_secs_f64(), megabytes: used.rusage.maxrss >> 20 }
    }
}

/// Each copy's text files end differently, so that a cache keyed by content cannot take them for one.
fn copy_tree(from: &Path, to: &Path, copy: usize) -> std::io::Result<()> {
    let is_wanted =
        |entry: &walkdir::DirEntry| entry.file_name() != ".git" && entry.file_name() != "WARLOCK.md";
    for entry in WalkDir::new(from).into_iter().filter_entry(is_wanted) {
        let entry = entry?;
        let target = to.join(entry.path().strip_prefix(from).unwrap_or(entry.path()));
        if entry.file_type().is_dir() {
            fs::create_dir_all(target)?;
        } else if entry.file_type().is_file() {
            let mut bytes = fs::read(entry.path())?;
            if bytes.ends_with(b"\n") {
                bytes.extend(std::iter::repeat_n(b'\n', copy));
            }
            fs::write(target, bytes)?;
        }
    }
    Ok(())
}
