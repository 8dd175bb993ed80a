//! A scratch clone with a home folder of its own.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde::de::DeserializeOwned;
use tempfile::TempDir;

use crate::{Pinned, give_up};

const GIT_CONFIG: &str = "[user]\nname = replay\nemail = replay@example.invalid\n[gc]\nauto = 0\n";
/// In bytes. Warlock reads no larger file.
const SIZE_LIMIT: usize = 4 << 20;

pub struct Checkout {
    pub pinned: Pinned,
    scratch: TempDir,
    program: PathBuf,
}

impl Checkout {
    pub fn new(clones: &Path, pinned: Pinned, program: &Path) -> Self {
        let (_, name) = pinned.repository.split_once('/').expect("a repository has an owner");
        let Ok(clone) = std::path::absolute(clones.join(name)).and_then(|it| it.read_dir().map(|_| it))
        else {
            give_up(&format!("{} has no {name}; clone {} there", clones.display(), pinned.repository));
        };
        let scratch = tempfile::tempdir().expect("there is a temporary folder");
        let program = std::path::absolute(program).expect("the program has a path");
        let checkout = Self { pinned, scratch, program };
        fs::create_dir(checkout.tree()).expect("the scratch folder is writable");
        fs::write(checkout.scratch.path().join(".gitconfig"), GIT_CONFIG)
            .expect("the scratch folder is writable");
        checkout.git(&["clone", "--quiet", "--shared", "--no-checkout", &clone.to_string_lossy(), "."]);
        checkout
    }

    pub fn tree(&self) -> PathBuf {
        self.scratch.path().join("tree")
    }

    fn command(&self, program: &Path, args: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(args).current_dir(self.tree()).env_clear();
        command.env("HOME", self.scratch.path()).env("PATH", std::env::var_os("PATH").unwrap_or_default());
        command
    }

    /// A program that only some figures need.
    pub fn tool(&self, name: &str, args: &[&str]) -> Command {
        let Ok(program) = which::which(name) else {
            give_up(&format!("{name} is not on PATH; {} is measured against it", self.pinned.repository));
        };
        self.command(&program, args)
    }

    pub fn try_git(&self, args: &[&str]) -> Output {
        self.command(Path::new("git"), args).output().expect("git is installed")
    }

    pub fn git(&self, args: &[&str]) -> String {
        stdout_of(self.try_git(args))
    }

    pub fn warlock(&self, args: &[&str]) -> String {
        stdout_of(self.command(&self.program, args).output().expect("warlock is built"))
    }

    /// `None` if warlock fails to answer.
    pub fn ask<T: DeserializeOwned>(&self, args: &[&str]) -> Option<T> {
        let output = self.command(&self.program, args).output().expect("warlock is built");
        // A partial answer exits 4.
        let is_answered = matches!(output.status.code(), Some(0 | 4));
        is_answered.then(|| serde_json::from_slice(&output.stdout).expect("it prints JSON"))
    }

    /// Checks out the pinned commit, and gives its source files. Those over the limit are left out, so a clone
    /// need not have them.
    pub fn unpack(&self) -> Vec<String> {
        self.git(&["reset", "--quiet", self.pinned.commit]);
        let rows = self.git(&["ls-tree", "-r", "-z", "--long", "HEAD"]);
        let readable = rows.split('\0').filter_map(|row| {
            let (details, path) = row.split_once('\t')?;
            let size: usize = details.rsplit(' ').next()?.parse().ok()?;
            (size <= SIZE_LIMIT).then_some(path)
        });
        let mut paths: Vec<&str> = readable.collect();
        self.git(&[&["checkout-index", "--index", "--"], &paths[..]].concat());
        paths.retain(|path| path.ends_with(self.pinned.extension) && !self.tree().join(path).is_symlink());
        paths.into_iter().map(str::to_owned).collect()
    }

    /// `None` unless it is UTF-8.
    pub fn read(&self, path: &str) -> Option<String> {
        fs::read_to_string(self.tree().join(path)).ok()
    }

    /// One line, counted from 1, as a row of a list.
    pub fn quote(&self, path: &str, line: usize) -> String {
        let text = self.read(path).unwrap_or_default();
        format!("{path}:{line}: {:.160}", text.lines().nth(line - 1).unwrap_or_default().trim())
    }

    pub fn switch(&self, commit: &str) {
        self.git(&["checkout", "--quiet", "--force", "--detach", commit]);
    }

    /// Stages what changed between two commits, and says whether that applied.
    pub fn apply(&self, old: &str, new: &str) -> bool {
        self.git(&["diff", "--binary", "--output=../change.patch", old, new]);
        self.try_git(&["apply", "--index", "--allow-empty", "../change.patch"]).status.success()
    }

    /// Gives the new commit.
    pub fn pact_and_commit(&self, way: &str) -> String {
        self.warlock(&["pact", "--pages", way]);
        self.git(&["add", "--all"]);
        self.git(&["commit", "--quiet", "--allow-empty", "--message=Pact"]);
        self.git(&["rev-parse", "HEAD"])
    }

    /// As in CI, which has no cache.
    pub fn passes_check(&self) -> bool {
        let cache = tempfile::tempdir().expect("there is a temporary folder");
        let checked = self.command(&self.program, &["check"]).env("XDG_CACHE_HOME", cache.path()).output();
        checked.expect("warlock is built").status.success()
    }

    /// Of the committed files whose names end so.
    pub fn bytes_of(&self, ending: &str) -> usize {
        let rows = self.git(&["ls-tree", "-r", "--format=%(objectsize) %(path)", "HEAD"]);
        let size = |row: &str| row.split_once(' ')?.0.parse::<usize>().ok();
        rows.lines().filter(|row| row.ends_with(ending)).filter_map(size).sum()
    }
}

pub fn stdout_of(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).trim_end().to_owned()
}
