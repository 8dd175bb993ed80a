//! `git status`, in its second porcelain format.

use super::PAGE_NAME;
use super::listing::{LINK_MODE, SUBMODULE_MODE};
use crate::base::RepoPath;

#[derive(Debug, Default)]
pub struct Status {
    /// None before the first commit.
    pub commit: Option<String>,
    /// None when HEAD is detached.
    pub branch: Option<String>,
    pub upstream: Option<String>,
    /// Commits ahead of the upstream and behind it. None if it is gone.
    pub distance: Option<(usize, usize)>,
    pub entries: Vec<StatusEntry>,
    /// Those outside the scope.
    pub elsewhere: Vec<StatusEntry>,
    /// The lines on the branch, as git printed them.
    pub headers: String,
}

/// A file as a commit or the index holds it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Blob {
    pub mode: String,
    pub id: String,
}

impl Blob {
    pub fn new(mode: &str, id: &str) -> Option<Self> {
        id.contains(|digit| digit != '0').then(|| Self { mode: mode.to_owned(), id: id.to_owned() })
    }

    pub fn is_submodule(&self) -> bool {
        self.mode.as_bytes() == SUBMODULE_MODE
    }

    pub fn is_link(&self) -> bool {
        self.mode.as_bytes() == LINK_MODE
    }
}

#[derive(Clone, Debug)]
pub struct StatusEntry {
    pub path: RepoPath,
    pub renamed_from: Option<RepoPath>,
    /// As `git status --short` prints them: the index, then the work tree.
    pub code: [char; 2],
    pub conflicted: bool,
    pub in_head: Option<Blob>,
    pub in_index: Option<Blob>,
    /// In a conflict, whose own side is `in_head`.
    pub in_ancestor: Option<Blob>,
    pub in_theirs: Option<Blob>,
    /// `100644 to 100755`.
    pub mode_change: Option<String>,
}

impl Status {
    pub fn parse(output: &[u8], scope: &RepoPath) -> Self {
        let mut status = Self::default();
        let mut records = output.split(|byte| *byte == 0);
        while let Some(record) = records.next() {
            if let Some(header) = record.strip_prefix(b"# ") {
                status.read_header(&String::from_utf8_lossy(header));
            } else if let Some(mut entry) = StatusEntry::parse(record) {
                if record.starts_with(b"2") {
                    entry.renamed_from = records.next().map(RepoPath::from_bytes);
                }
                // A conflict anywhere blocks work everywhere.
                if entry.conflicted || entry.path.is_within(scope) {
                    status.entries.push(entry)
                } else {
                    status.elsewhere.push(entry)
                }
            }
        }
        status
    }

    fn read_header(&mut self, header: &str) {
        self.headers.extend([header, "\n"]);
        let (key, value) = header.split_once(' ').unwrap_or_default();
        let named = |placeholder| (value != placeholder).then(|| value.to_owned());
        match key {
            "branch.oid" => self.commit = named("(initial)"),
            "branch.head" => self.branch = named("(detached)"),
            "branch.upstream" => self.upstream = named(""),
            "branch.ab" => {
                let (ahead, behind) = value.split_once(" -").unwrap_or_default();
                self.distance = ahead.parse().ok().zip(behind.parse().ok());
            }
            _ => {}
        }
    }

    pub fn everywhere(&self) -> impl Iterator<Item = &StatusEntry> {
        self.entries.iter().chain(&self.elsewhere)
    }

    pub fn short_commit(&self) -> Option<String> {
        self.commit.as_ref().map(|commit| commit.chars().take(7).collect())
    }
}

impl StatusEntry {
    fn parse(record: &[u8]) -> Option<Self> {
        let field_count = match record.first()? {
            b'?' => 2,
            b'1' => 9,
            b'2' => 10,
            b'u' => 11,
            _ => return None,
        };
        let mut fields: Vec<&[u8]> = record.splitn(field_count, |byte| *byte == b' ').collect();
        let path = fields.pop()?;
        let path = RepoPath::from_bytes(path.strip_suffix(b"/").unwrap_or(path));
        let fields: Vec<&str> = fields.iter().map(|field| str::from_utf8(field).unwrap_or("")).collect();
        let mut entry = Self::unchanged(path);
        let code = match fields[..] {
            ["?"] => "??",
            ["u", code, _, ancestor_mode, our_mode, their_mode, _, ancestor, ours, theirs] => {
                entry.in_ancestor = Blob::new(ancestor_mode, ancestor);
                entry.in_theirs = Blob::new(their_mode, theirs);
                (entry.conflicted, entry.in_head) = (true, Blob::new(our_mode, ours));
                code
            }
            [_, code, _, head_mode, index_mode, disk_mode, head, index, ..] => {
                (entry.in_head, entry.in_index) = (Blob::new(head_mode, head), Blob::new(index_mode, index));
                let differs = head_mode != disk_mode && ![head_mode, disk_mode].contains(&"000000");
                entry.mode_change = differs.then(|| format!("{head_mode} to {disk_mode}"));
                code
            }
            _ => return None,
        };
        let mut letters = code.chars().map(|letter| if letter == '.' { ' ' } else { letter });
        entry.code = [letters.next()?, letters.next()?];
        Some(entry)
    }

    pub fn unchanged(path: RepoPath) -> Self {
        Self {
            path,
            renamed_from: None,
            code: [' '; 2],
            conflicted: false,
            in_head: None,
            in_index: None,
            in_ancestor: None,
            in_theirs: None,
            mode_change: None,
        }
    }

    pub fn is_uncommitted(&self) -> bool {
        self.code != [' '; 2]
    }

    /// Pages are generated, and after a pact would outnumber the work itself.
    pub fn is_settled_page(&self) -> bool {
        !self.conflicted && self.path.name() == PAGE_NAME
    }

    pub fn is_untracked(&self) -> bool {
        self.code == ['?'; 2]
    }

    pub fn is_staged(&self) -> bool {
        !self.conflicted && !matches!(self.code[0], ' ' | '?')
    }

    pub fn is_unstaged(&self) -> bool {
        !self.conflicted && !matches!(self.code[1], ' ' | '?')
    }

    /// The code in words.
    pub fn state(&self) -> String {
        let verb = |letter| match letter {
            'A' => "added",
            'C' => "copied",
            'D' => "deleted",
            'R' => "renamed",
            'T' => "changed in type",
            _ => "modified",
        };
        match (self.conflicted, self.code) {
            (true, ['U', 'U']) => "in conflict, modified on both sides".to_owned(),
            (true, ['U', theirs]) => format!("in conflict, {} by them", verb(theirs)),
            (true, [ours, 'U']) => format!("in conflict, {} by us", verb(ours)),
            (true, [both, _]) => format!("in conflict, {} on both sides", verb(both)),
            (_, [' ', ' ']) => "committed".to_owned(),
            (_, ['?', _]) => "new and untracked".to_owned(),
            (_, [' ', 'A']) => "marked to be added, not staged".to_owned(),
            (_, [' ', disk]) => format!("{}, not staged", verb(disk)),
            (_, [index, ' ']) => format!("{} and staged", verb(index)),
            (_, ['M', 'M']) => "modified, partly staged".to_owned(),
            (_, [index, disk]) => format!("{} and staged, then {}", verb(index), verb(disk)),
        }
    }

    /// As `git status --short` prints it.
    pub fn row(&self) -> String {
        let is_rename = !self.is_uncommitted() || self.code.iter().any(|letter| matches!(letter, 'R' | 'C'));
        let origin = self
            .renamed_from
            .as_ref()
            .filter(|_| is_rename)
            .map(|old| format!("{old} -> "))
            .unwrap_or_default();
        format!("{} {origin}{}", String::from_iter(self.code), self.path)
    }
}
