//! A merge, rebase or the like that git is in the middle of.

use std::io::Read;

use super::session::Session;
use crate::base::{files, folders};
use crate::recover::evidence::{Evidence, EvidenceSource};
use crate::recover::limits::LIMITS;
use crate::recover::redact;
use crate::source::repo::Git;

pub struct Operation {
    /// The git command that started it.
    pub command: &'static str,
    /// Completes "A rebase is in progress: …".
    pub detail: String,
    pub stage: Stage,
    pub record: Evidence,
}

pub enum Stage {
    /// Bringing commits in. If it stopped at some, the ranges that hold HEAD's side and theirs.
    Applying(Option<[&'static str; 2]>),
    /// With the words for an old commit and a new one, which the user may have chosen.
    Bisecting([String; 2]),
    Bisected,
}

/// An operation's command, detail and stage.
type Found = (&'static str, String, Stage);

/// Reads the files in which git keeps an operation's state, and remembers them as evidence.
struct Probe<'a> {
    session: &'a Session,
    git: &'a Git,
    seen: Vec<(String, String)>,
}

/// Innermost first: a rebase may stop in a merge, and anything may happen during a bisect.
pub fn in_progress(session: &Session, git: &Git) -> Vec<Operation> {
    type Detector = fn(&mut Probe) -> Option<Found>;
    let detectors: [Detector; 4] = [merge, pick, rebase, bisect];
    let detect = |detector: Detector| {
        let mut probe = Probe { session, git, seen: Vec::new() };
        let (command, detail, stage) = detector(&mut probe)?;
        let content: String = probe.seen.iter().map(|(name, text)| format!("{name}: {text}\n")).collect();
        let record =
            Evidence::new(EvidenceSource::GitOperation, &format!(".git/{}", probe.seen.first()?.0), &content);
        Some(Operation { command, detail, stage, record })
    };
    detectors.into_iter().filter_map(detect).collect()
}

/// A git that crashed leaves its lock behind, and every later one that would write refuses to run.
pub fn index_lock(git: &Git) -> Option<Evidence> {
    let lock = Some(git.dir().join("index.lock")).filter(|lock| lock.exists())?;
    let shown = if git.dir().ends_with(".git") {
        ".git/index.lock".to_owned()
    } else {
        folders::shown(&lock).to_string()
    };
    Some(Evidence::new(EvidenceSource::GitOperation, &shown, "The file exists."))
}

impl Probe<'_> {
    fn file(&mut self, name: &str) -> Option<String> {
        let mut bytes = Vec::new();
        let file = files::open_regular(&self.git.dir().join(name)).ok()?;
        file.take(LIMITS.file_bytes).read_to_end(&mut bytes).ok()?;
        let text = redact::names(String::from_utf8_lossy(&bytes).trim());
        self.seen.push((name.to_owned(), text.clone()));
        Some(text)
    }

    /// The commit that a name such as `REVERT_HEAD` stands for. In a reftable it is not a file.
    fn commit(&mut self, name: &str) -> Option<String> {
        if ![name, "reftable"].iter().any(|name| self.git.dir().join(name).exists()) {
            return None;
        }
        let shown = self
            .session
            .git(self.git, &["log", "-1", "--abbrev=7", "--format=%h \"%s\"", name, "--"])
            .ok()?;
        let shown = redact::content(String::from_utf8_lossy(&shown).trim());
        self.seen.push((name.to_owned(), shown.clone()));
        Some(shown)
    }
}

fn merge(probe: &mut Probe) -> Option<Found> {
    let other = probe.file("MERGE_HEAD")?;
    let message = probe.file("MERGE_MSG").unwrap_or(other);
    let mut parts = vec![format!("\"{}\"", message.lines().next().unwrap_or_default())];
    parts.extend(probe.file("MERGE_AUTOSTASH").map(set_aside));
    Some(("merge", parts.join(", "), Stage::Applying(Some(["MERGE_HEAD..HEAD", "HEAD..MERGE_HEAD"]))))
}

fn pick(probe: &mut Probe) -> Option<Found> {
    let stopped = [("cherry-pick", "CHERRY_PICK_HEAD"), ("revert", "REVERT_HEAD")]
        .into_iter()
        .find_map(|(command, name)| Some((command, probe.commit(name)?)));
    let queue = probe.file("sequencer/todo");
    // The first line of the queue is the commit at which it stopped.
    let waiting = queue.as_ref().map(|queue| format!("{} more to apply", queue.lines().skip(1).count()));
    let Some((command, commit)) = stopped else {
        let command = if queue?.starts_with("revert") { "revert" } else { "cherry-pick" };
        return Some((command, waiting?, Stage::Applying(None)));
    };
    let parts: Vec<String> = [format!("stopped at {commit}")].into_iter().chain(waiting).collect();
    let sides = (command == "cherry-pick").then_some(["CHERRY_PICK_HEAD..HEAD", "CHERRY_PICK_HEAD^!"]);
    Some((command, parts.join(", "), Stage::Applying(sides)))
}

fn rebase(probe: &mut Probe) -> Option<Found> {
    let backends = [("rebase-merge", "msgnum", "end"), ("rebase-apply", "next", "last")];
    let (folder, step, steps) =
        backends.into_iter().find(|(folder, ..)| probe.git.dir().join(folder).is_dir())?;
    let mut file = |name: &str| probe.file(&format!("{folder}/{name}"));
    let mut parts = Vec::new();
    if let Some((branch, onto)) = file("head-name").zip(file("onto")) {
        parts.push(format!("{} onto {onto:.7}", branch.trim_start_matches("refs/heads/")));
    }
    parts.extend(file(step).zip(file(steps)).map(|(step, steps)| format!("step {step} of {steps}")));
    let autostash = file("autostash").map(set_aside);
    let command = if file("applying").is_some() { "am" } else { "rebase" };
    let stopped = probe.commit("REBASE_HEAD").map(|commit| format!("stopped at {commit}"));
    let sides = stopped.is_some().then_some(["REBASE_HEAD..HEAD", "REBASE_HEAD^!"]);
    parts.extend(stopped.into_iter().chain(autostash));
    Some((command, parts.join(", "), Stage::Applying(sides)))
}

fn set_aside(stash: String) -> String {
    format!("uncommitted work is set aside in {stash:.7}")
}

fn bisect(probe: &mut Probe) -> Option<Found> {
    // Some versions of git put the terms in quotes.
    let log = probe.file("BISECT_LOG")?.replace('\'', "");
    let start = probe.file("BISECT_START").unwrap_or_default();
    let terms = probe.file("BISECT_TERMS").unwrap_or_default();
    let (new, old) = terms.split_once('\n').unwrap_or(("bad", "good"));
    let marked = |term: &str| log.lines().filter(|line| line.starts_with(&format!("# {term}:"))).count();
    let verdict = format!("# first {new} commit: [");
    let (progress, stage) = match log.lines().find_map(|line| line.strip_prefix(&verdict)) {
        Some(culprit) => (format!("the first {new} commit is {culprit:.7}"), Stage::Bisected),
        None => (
            format!("{} marked {old} and {} {new}", marked(old), marked(new)),
            Stage::Bisecting([old, new].map(str::to_owned)),
        ),
    };
    Some(("bisect", format!("begun from {start}, {progress}"), stage))
}
