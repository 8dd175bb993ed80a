//! A scratch repository, with a home folder of its own and nothing inherited but `PATH`.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub struct Sandbox {
    scratch: TempDir,
    /// Where commands run, and what relative paths start from.
    pub repo: PathBuf,
    pub env: BTreeMap<String, OsString>,
}

/// This machine's own agents and Ollama would be found, and offered.
fn path_without_models() -> OsString {
    let holds_a_model = |folder: &PathBuf| {
        ["claude", "codex", "gemini", "ollama"].iter().any(|name| folder.join(name).exists())
    };
    let path = std::env::var_os("PATH").unwrap();
    let folders =
        std::env::split_paths(&path).filter(|folder| folder.join("git").exists() || !holds_a_model(folder));
    std::env::join_paths(folders).unwrap()
}

impl Sandbox {
    pub const BINARY: &str = env!("CARGO_BIN_EXE_warlock");

    /// A git repository with no commits.
    pub fn new() -> Self {
        let sandbox = Self::without_git();
        sandbox.git(&["init", "-qb", "main"]);
        sandbox
    }

    pub fn without_git() -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let repo = scratch.path().canonicalize().unwrap().join("repo");
        fs::create_dir(&repo).unwrap();
        let mut sandbox = Self { scratch, repo, env: BTreeMap::new() };
        sandbox.set_env("PATH", path_without_models());
        sandbox.set_env("LANG", "C.UTF-8");
        sandbox.set_env("TERM", "xterm-256color");
        sandbox.set_env("GIT_CONFIG_NOSYSTEM", "1");
        for role in ["AUTHOR", "COMMITTER"] {
            sandbox.set_env(&format!("GIT_{role}_NAME"), "Test");
            sandbox.set_env(&format!("GIT_{role}_EMAIL"), "test@example.invalid");
        }
        sandbox.new_machine();
        sandbox
    }

    /// A repository that holds [`super::SAMPLE`], uncommitted.
    pub fn with_sample() -> Self {
        let sandbox = Self::new();
        super::SAMPLE.iter().for_each(|(path, content)| sandbox.write(path, content));
        sandbox
    }

    /// Forgets every cache, setting and ledger.
    pub fn new_machine(&mut self) {
        self.set_env("HOME", tempfile::tempdir_in(self.outside()).unwrap().keep());
    }

    /// As an agent's sandbox does: only the repository and the temporary folder can be written. Files stand in
    /// the way, since no mode stops root.
    pub fn block_home(&mut self) {
        self.new_machine();
        [".cache", ".local"].iter().for_each(|folder| self.write(self.home().join(folder), "not a folder"));
        self.set_env("TMPDIR", tempfile::tempdir_in(self.outside()).unwrap().keep());
    }

    /// Until `.cache` is removed from the home folder, no cache can be written, not even the spare one.
    pub fn block_caches(&mut self) {
        let blocker = self.home().join(".cache");
        self.write(&blocker, "not a folder");
        self.set_env("TMPDIR", blocker);
    }

    pub fn set_env(&mut self, name: &str, value: impl Into<OsString>) {
        self.env.insert(name.to_owned(), value.into());
    }

    #[cfg(unix)]
    pub fn write_script(&self, path: impl AsRef<Path>, script: &str) {
        self.write(&path, format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(self.path(path), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    }

    /// Puts a shell script first on `PATH`.
    #[cfg(unix)]
    pub fn install(&mut self, name: &str, script: &str) {
        let folder = self.outside().join("bin");
        self.write_script(folder.join(name), script);
        self.set_env("PATH", format!("{}:{}", folder.display(), self.env["PATH"].display()));
    }

    /// Runs a shell script at the start of each call to git.
    #[cfg(unix)]
    pub fn before_git(&mut self, script: &str) {
        let git = self.command("sh", &["-c", "command -v git"]).output().unwrap().stdout;
        self.install("git", &format!("{script}\nexec '{}' \"$@\"", String::from_utf8(git).unwrap().trim()));
    }

    pub fn home(&self) -> PathBuf {
        self.env["HOME"].clone().into()
    }

    /// A folder that is not part of the repository.
    pub fn outside(&self) -> PathBuf {
        self.scratch.path().canonicalize().unwrap()
    }

    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.repo.join(path)
    }

    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn write_config(&self, toml: &str) {
        self.write(self.home().join(".config/warlock/config.toml"), toml);
    }

    #[track_caller]
    pub fn read(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    #[track_caller]
    pub fn replace(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "no {old:?} in {path}:\n{text}");
        self.write(path, text.replace(old, new));
    }

    /// The content of every regular file at or below `folder`.
    pub fn contents(&self, folder: impl AsRef<Path>) -> BTreeMap<PathBuf, Vec<u8>> {
        let entries = walkdir::WalkDir::new(self.path(folder)).into_iter().flatten();
        let files = entries.filter(|entry| entry.file_type().is_file());
        files.map(|entry| (entry.path().to_owned(), fs::read(entry.path()).unwrap())).collect()
    }

    pub fn command(&self, program: impl AsRef<OsStr>, args: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(args).current_dir(&self.repo).env_clear().envs(&self.env).stdin(Stdio::null());
        command
    }

    /// Runs git and returns its stdout. It must succeed.
    #[track_caller]
    pub fn git(&self, args: &[&str]) -> String {
        self.try_git(args).succeeds().out
    }

    pub fn try_git(&self, args: &[&str]) -> Run {
        self.command("git", args).output().unwrap().into()
    }

    pub fn commit(&self, message: &str) {
        self.git(&["add", "-A"]);
        self.git(&["commit", "-qm", message]);
    }

    pub fn warlock(&self, args: &[&str]) -> Run {
        self.command(Self::BINARY, args).output().unwrap().into()
    }

    pub fn warlock_reading(&self, args: &[&str], stdin: impl AsRef<[u8]>) -> Run {
        let mut command = self.command(Self::BINARY, args);
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (mut pipe, input) = (child.stdin.take().unwrap(), stdin.as_ref().to_vec());
        std::thread::spawn(move || pipe.write_all(&input));
        child.wait_with_output().unwrap().into()
    }
}

/// A finished command.
#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub bytes: Vec<u8>,
    pub out: String,
    pub err: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let (out, err) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
        assert!(!err.contains("panicked at src/"), "{err}");
        Self { code: output.status.code(), out: out.into(), err: err.into(), bytes: output.stdout }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "stdout:\n{}\nstderr:\n{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        self.exits(0)
    }

    /// Expects exit `code` and a one-line error that holds `words`.
    #[track_caller]
    pub fn fails(self, code: i32, words: &str) -> Self {
        assert!(
            self.err.contains(words) && self.err.lines().count() == 1,
            "want one line with {words:?}: {}",
            self.err
        );
        self.exits(code)
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|cause| panic!("{cause}:\n{}\n{}", self.out, self.err))
    }
}
