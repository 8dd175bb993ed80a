//! Recent commits, stashes, and the commits that belong to the work in progress.

use std::fmt;
use std::sync::LazyLock;

use regex::Regex;

use super::git_diff::DiffRequest;
use super::operation::{Operation, Stage};
use super::session::Session;
use crate::base::patterns::pattern;
use crate::base::{RepoPath, text};
use crate::recover::evidence::{Evidence, EvidenceSource, Recency};
use crate::recover::limits::LIMITS;
use crate::recover::redact;
use crate::source::repo::{Blob, Git, Status};

const RECENT: usize = 10;
/// Files in conflict whose history is looked up, since each costs two walks of it.
const CONTESTED: usize = 10;
const FORMAT: &str = "--format=%h %cs %s";
/// Where finished work goes. The first that exists is taken.
const TRUNKS: [&str; 7] = [
    "refs/remotes/origin/HEAD",
    "refs/remotes/origin/main",
    "refs/remotes/origin/master",
    "refs/heads/main",
    "refs/heads/master",
    "refs/heads/trunk",
    "refs/heads/develop",
];

#[derive(Clone, Debug)]
pub struct LoggedCommit {
    pub id: String,
    pub date: String,
    pub subject: String,
}

/// `1a2b3c4 "Its subject"`.
impl fmt::Display for LoggedCommit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} \"{}\"", self.id, text::clip(&self.subject, 72))
    }
}

impl LoggedCommit {
    pub fn is_provisional(&self) -> bool {
        static PROVISIONAL: LazyLock<Regex> = LazyLock::new(|| {
            let source = r"(?i)^\W*(?:(?:fixup|squash|amend)!|(?:tmp|temp|checkpoint|savepoint)\s*(?:$|[:\]]))|\bwip\b|work in progress";
            pattern(source)
        });
        PROVISIONAL.is_match(&self.subject)
    }
}

/// Commits, newest first, and the output that they were read from.
pub struct CommitLog {
    pub commits: Vec<LoggedCommit>,
    pub record: Evidence,
}

impl CommitLog {
    fn read(session: &Session, git: &Git, most: usize, range: &[&str]) -> Option<Self> {
        let end: &[&str] = if range.contains(&"--") { &[] } else { &["--"] };
        let lines = session
            .git_lines(git, &[&["log", "--abbrev=7", FORMAT, &format!("-{most}")], range, end].concat());
        let commits: Vec<LoggedCommit> = lines
            .iter()
            .map(|line| {
                let mut fields = line.splitn(3, ' ').map(str::to_owned);
                let [id, date, subject] = [(); 3].map(|()| fields.next().unwrap_or_default());
                LoggedCommit { id, date, subject: redact::content(&subject) }
            })
            .collect();
        let rows: Vec<String> =
            commits.iter().map(|it| format!("{} {} {}", it.id, it.date, it.subject)).collect();
        let record =
            Evidence::new(EvidenceSource::GitLog, &format!("git log {}", range.join(" ")), &rows.join("\n"));
        (!commits.is_empty()).then(|| Self { commits, record: record.with_recency(Recency::Historical) })
    }
}

pub struct Stash {
    /// `stash@{0}`.
    pub name: String,
    pub date: String,
    /// `WIP on main: …`, or `On main: …` if it was given a message.
    pub subject: String,
    pub files: Vec<String>,
    pub record: Evidence,
}

/// The commits that HEAD has and `base` lacks.
pub struct OwnCommits {
    pub base: String,
    pub log: CommitLog,
    pub files: Vec<CommittedFile>,
}

pub struct CommittedFile {
    pub path: RepoPath,
    pub renamed_from: Option<RepoPath>,
    pub in_base: Option<Blob>,
    pub in_head: Option<Blob>,
}

impl OwnCommits {
    /// For `git diff`.
    pub fn span(&self) -> String {
        format!("{}...HEAD", self.base)
    }
}

impl CommittedFile {
    pub fn request(&self, span: Option<&str>) -> DiffRequest {
        DiffRequest {
            span: span.map(str::to_owned),
            renamed_from: self.renamed_from.clone(),
            path: self.path.clone(),
        }
    }
}

#[derive(Default)]
pub struct GitHistory {
    pub recent: Option<CommitLog>,
    pub own: Option<OwnCommits>,
    /// Commits that only a detached HEAD holds.
    pub adrift: Option<CommitLog>,
    /// For a file in conflict, the commits that changed it on HEAD's side and on the incoming one.
    pub contested: Vec<(RepoPath, [CommitLog; 2])>,
    pub stash_count: usize,
    pub stashes: Vec<Stash>,
}

impl GitHistory {
    pub fn read(session: &Session, git: &Git, status: &Status, operations: &[Operation]) -> Self {
        let (stash_count, stashes) = stashes(session, git);
        let mut history = Self { stash_count, stashes, ..Self::default() };
        if status.commit.is_none() {
            return history;
        }
        history.recent = CommitLog::read(session, git, RECENT, &["HEAD"]);
        // A rebase holds its own commits, and nothing holds one that is made during a bisect.
        let is_applying = operations.iter().any(|operation| matches!(operation.stage, Stage::Applying(_)));
        if status.branch.is_none() && !is_applying {
            let range = ["HEAD", "--not", "--branches", "--remotes", "--tags"];
            history.adrift = CommitLog::read(session, git, LIMITS.commits, &range);
        }
        if let Some(operation) = operations.first() {
            if let Stage::Applying(Some(sides)) = operation.stage {
                history.contested = contested(session, git, status, sides);
            }
            return history;
        }
        let bases = history.bases(session, git, status);
        history.own = bases.into_iter().find_map(|base| own_commits(session, git, base));
        history
    }

    /// Where the work may have begun, best first.
    fn bases(&self, session: &Session, git: &Git, status: &Status) -> Vec<String> {
        let mut bases = Vec::new();
        if let Some(branch) = &status.branch {
            let listing =
                [&["for-each-ref", "--format=%(refname) %(refname:short) %(symref:short)"], &TRUNKS[..]];
            let refs = session.git_lines(git, &listing.concat());
            let short_name = |trunk: &&str| {
                let row = refs.iter().find(|row| row.split(' ').next() == Some(trunk))?;
                row.split_whitespace().last().map(str::to_owned)
            };
            let is_elsewhere =
                |trunk: &String| trunk != branch && trunk.strip_prefix("origin/") != Some(branch);
            bases.extend(TRUNKS.iter().find_map(short_name).filter(is_elsewhere));
            let is_ahead = status.distance.is_some_and(|(ahead, _)| ahead > 0);
            bases.extend(status.upstream.clone().filter(|_| is_ahead));
        }
        let recent = self.recent.as_ref().map_or(&[][..], |log| &log.commits);
        let adrift = self.adrift.as_ref().map_or(0, |log| log.commits.len());
        let unsettled = recent.iter().take_while(|commit| commit.is_provisional()).count().max(adrift);
        bases.extend(recent.get(unsettled).filter(|_| unsettled > 0).map(|commit| commit.id.clone()));
        // A ref may be named so that git would take it for an option.
        bases.retain(|base| !base.starts_with('-'));
        bases
    }
}

fn contested(
    session: &Session,
    git: &Git,
    status: &Status,
    sides: [&str; 2],
) -> Vec<(RepoPath, [CommitLog; 2])> {
    let mut conflicted: Vec<&RepoPath> =
        status.entries.iter().filter(|entry| entry.conflicted).map(|entry| &entry.path).collect();
    if conflicted.len() > CONTESTED {
        session.warn(format!(
            "Looked up the commits behind only {CONTESTED} of {} conflicts.",
            conflicted.len()
        ));
        conflicted.truncate(CONTESTED);
    }
    let logs = |path: &RepoPath| {
        let literal = format!(":(literal){}", path.as_str());
        let [ours, theirs] = sides.map(|side| CommitLog::read(session, git, RECENT, &[side, "--", &literal]));
        Some((path.clone(), [ours?, theirs?]))
    };
    conflicted.into_iter().take_while(|_| session.has_time_for("reading history")).filter_map(logs).collect()
}

fn own_commits(session: &Session, git: &Git, base: String) -> Option<OwnCommits> {
    let log = CommitLog::read(session, git, LIMITS.commits + 1, &[&format!("{base}..HEAD")])?;
    if log.commits.len() > LIMITS.commits {
        let limit = LIMITS.commits;
        session.warn(format!(
            "HEAD has over {limit} commits that {base} lacks, so they are not compared with it."
        ));
        return None;
    }
    let args = ["diff", "--raw", "-z", "--no-abbrev", "--find-renames", &format!("{base}...HEAD"), "--"];
    let output = session.attempt(session.git(git, &args))?;
    let mut records = output.split(|byte| *byte == 0);
    let mut files = Vec::new();
    while let Some((row, first_path)) = records.next().zip(records.next()) {
        let row = String::from_utf8_lossy(row);
        let fields: Vec<&str> = row.trim_start_matches(':').split(' ').collect();
        let [old_mode, new_mode, old, new, letter] = fields[..] else { break };
        let new_path = if letter.starts_with(['R', 'C']) { records.next() } else { None };
        files.push(CommittedFile {
            path: RepoPath::from_bytes(new_path.unwrap_or(first_path)),
            renamed_from: new_path.map(|_| RepoPath::from_bytes(first_path)),
            in_base: Blob::new(old_mode, old),
            in_head: Blob::new(new_mode, new),
        });
    }
    Some(OwnCommits { base, log, files })
}

/// How many there are, and the newest of them. `git status` counts them only from version 2.35.
fn stashes(session: &Session, git: &Git) -> (usize, Vec<Stash>) {
    if session.git_lines(git, &["for-each-ref", "--format=%(refname)", "refs/stash"]).is_empty() {
        return Default::default();
    }
    let mut rows = session
        .git_lines(git, &["log", "--walk-reflogs", "--format=%P%x09%H%x09%cs%x09%gs", "refs/stash", "--"]);
    let count = rows.len();
    session.limit(&mut rows, LIMITS.commits, "stash");
    let stash = |(at, row): (usize, &String)| {
        let [parents, id, date, subject] = row.splitn(4, '\t').collect::<Vec<_>>()[..] else { return None };
        let parents: Vec<&str> = parents.split(' ').collect();
        let mut files = session.git_lines(git, &["diff", "--name-only", parents.first()?, id, "--"]);
        if let Some(untracked) = parents.get(2) {
            files.extend(session.git_lines(git, &["ls-tree", "-r", "--name-only", untracked]));
        }
        let subject = match subject.split_once(": ") {
            Some((branch, message)) => format!("{branch}: {}", redact::content(message)),
            None => redact::content(subject),
        };
        let name = format!("stash@{{{at}}}");
        let content = format!("{date} {subject}\n{}", files.join("\n"));
        let record =
            Evidence::new(EvidenceSource::GitStash, &name, &content).with_recency(Recency::Historical);
        Some(Stash { name, date: date.to_owned(), subject, files, record })
    };
    let in_time = rows.iter().enumerate().take_while(|_| session.has_time_for("reading stashes"));
    (count, in_time.filter_map(stash).collect())
}
