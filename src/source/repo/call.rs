//! One run of git, from a list of commands that only read, with its time and its output bounded.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::launch;
use crate::base::{Error, Result};

const READ_ONLY: &[&str] = &[
    "cat-file",
    "check-attr",
    "check-ignore",
    "diff",
    "diff-files",
    "diff-index",
    "diff-tree",
    "for-each-ref",
    "log",
    "ls-files",
    "ls-tree",
    "merge-base",
    "rev-list",
    "rev-parse",
    "show",
    "status",
];
/// These compare the work tree's content, which would run clean filters, in submodules too.
const READS_WORK_TREE: &[&str] = &["diff", "diff-files", "diff-index", "status"];
const MAKES_DIFFS: &[&str] = &["diff", "diff-files", "diff-index", "diff-tree", "log", "show"];
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(120);
const DEFAULT_CAP: usize = 1 << 30;

pub struct GitCall<'a> {
    root: &'a Path,
    args: Vec<OsString>,
    stdin: Vec<u8>,
    cap: usize,
    timeout: Duration,
    index: Option<PathBuf>,
}

#[derive(Debug)]
pub struct GitOutput {
    pub stdout: Vec<u8>,
    pub stderr: String,
    /// Also true when git was stopped at the cap.
    pub success: bool,
    pub truncated: bool,
}

impl<'a> GitCall<'a> {
    pub(super) fn new(root: &'a Path, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        let args = args.into_iter().map(|arg| arg.as_ref().to_owned()).collect();
        Self { root, args, stdin: Vec::new(), cap: DEFAULT_CAP, timeout: DEFAULT_TIMEOUT, index: None }
    }

    pub fn stdin(self, stdin: impl Into<Vec<u8>>) -> Self {
        Self { stdin: stdin.into(), ..self }
    }

    /// Stops git once it has written this many bytes.
    pub fn cap(self, cap: usize) -> Self {
        Self { cap, ..self }
    }

    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// `None` is the work tree's own.
    pub(super) fn index(self, index: Option<&Path>) -> Self {
        Self { index: index.map(Path::to_owned), ..self }
    }

    pub fn output(&self) -> Result<GitOutput> {
        let verb = self.verb();
        if !READ_ONLY.contains(&verb) {
            return Err(Error::input(format!("warlock does not run `git {verb}`")));
        }
        let mut command = launch::command(self.root);
        if READS_WORK_TREE.contains(&verb) {
            disarm_filters(self.root, &mut command)?;
        }
        command.arg(verb);
        command.args(READS_WORK_TREE.contains(&verb).then_some("--ignore-submodules=dirty"));
        if MAKES_DIFFS.contains(&verb) {
            command.args(["--no-ext-diff", "--no-textconv"]);
        }
        command.args(self.args.iter().skip(1));
        self.run(command)
    }

    /// The whole stdout; anything less is an error.
    pub fn read(&self) -> Result<Vec<u8>> {
        self.whole(self.output()?)
    }

    /// For the few calls that are not on the list of those that only read.
    pub(super) fn unlisted(&self, mut command: Command) -> Result<GitOutput> {
        command.args(&self.args);
        self.run(command)
    }

    pub(super) fn whole(&self, output: GitOutput) -> Result<Vec<u8>> {
        let (verb, root) = (self.verb(), self.root.display());
        match output {
            GitOutput { truncated: true, .. } => Err(Error::incomplete(format!(
                "`git {verb}` in {root} wrote too much; ignore its largest folders"
            ))),
            GitOutput { success: false, stderr, .. } => {
                let said = stderr.trim_end().trim_end_matches('.');
                Err(Error::path(format!(
                    "`git {verb}` failed in {root}: {said}; mend that until `git status` works there"
                )))
            }
            GitOutput { stdout, .. } => Ok(stdout),
        }
    }

    fn verb(&self) -> &str {
        self.args.first().and_then(|verb| verb.to_str()).unwrap_or_default()
    }

    fn run(&self, mut command: Command) -> Result<GitOutput> {
        command.envs(self.index.iter().map(|index| ("GIT_INDEX_FILE", index)));
        let stdin = if self.stdin.is_empty() { Stdio::null() } else { Stdio::piped() };
        let spawned = command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = spawned.map_err(|cause| launch::cannot_start(&cause))?;
        let (stdin, stdout, stderr) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        thread::scope(|scope| {
            let (finished, wait) = mpsc::channel();
            if let Some(mut stdin) = stdin {
                scope.spawn(move || stdin.write_all(&self.stdin));
            }
            scope.spawn(move || finished.send(drain(stdout, self.cap + 1)));
            let stderr = scope.spawn(move || drain(stderr, DEFAULT_CAP));
            let stdout = wait.recv_timeout(self.timeout);
            let truncated = stdout.as_ref().is_ok_and(|stdout| stdout.len() > self.cap);
            if truncated || stdout.is_err() {
                _ = child.kill();
            }
            let success = child.wait().is_ok_and(|status| status.success()) || truncated;
            let Ok(mut stdout) = stdout else {
                let (verb, seconds) = (self.verb(), self.timeout.as_secs());
                return Err(Error::incomplete(format!(
                    "`git {verb}` took over {seconds} s; try it by hand to see why"
                )));
            };
            stdout.truncate(self.cap);
            let stderr = String::from_utf8_lossy(&stderr.join().unwrap_or_default()).into_owned();
            Ok(GitOutput { stdout, stderr, success, truncated })
        })
    }
}

/// Each configured filter's name, and whether it acts on checkout.
pub(super) fn filters(root: &Path) -> Result<BTreeMap<String, bool>> {
    let call = GitCall::new(root, ["config", "-z", "--name-only", "--get-regexp", r"^filter\."]);
    let Ok(keys) = String::from_utf8(call.unlisted(launch::command(root))?.stdout) else {
        return Err(Error::input("a filter's name in this repository's git config is not UTF-8; rename it"));
    };
    let mut filters = BTreeMap::new();
    for (name, key) in keys.split('\0').filter_map(|key| key.strip_prefix("filter.")?.rsplit_once('.')) {
        *filters.entry(name.to_owned()).or_default() |= matches!(key, "smudge" | "process");
    }
    Ok(filters)
}

pub(super) fn disarm_filters(root: &Path, command: &mut Command) -> Result<()> {
    for filter in filters(root)?.keys() {
        // An empty `required` is false.
        for key in ["clean", "smudge", "process", "required"] {
            // Only `--config-env` is right for a name that holds `=`, but it needs git 2.31.
            if filter.contains('=') {
                command.arg(format!("--config-env=filter.{filter}.{key}=NOTHING"))
            } else {
                command.args(["-c", &format!("filter.{filter}.{key}=")])
            };
        }
    }
    Ok(())
}

/// A read error shows as git's own failure, so it is not reported twice.
fn drain(pipe: Option<impl Read>, limit: usize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(limit.min(64 << 10));
    _ = pipe.map(|pipe| pipe.take(limit as u64).read_to_end(&mut bytes));
    bytes
}
