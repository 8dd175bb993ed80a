//! Names, counts and diffs are git's, on histories that are generated from a seed.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::{Dossier, recover, text};
use crate::support::Sandbox;

const PATHS: [&str; 9] = [
    "cart.py",
    "src/queue.rs",
    "uv.lock",
    "notes.txt",
    "src/WARLOCK.md",
    "two words.js",
    "docs/größe.md",
    "say \"hi\".txt",
    "migrations/3f9a1c2b7d4e_add_email_column.py",
];
/// Few and alike, so that there is more than one way to align two versions.
const LINES: [&str; 8] = ["", "}", "total = 1", "total = 2", "def weigh():", "    return 12", "-- a", "++ b"];

#[derive(Clone, Debug)]
enum Edit {
    /// At a place, removes some lines and inserts others.
    Splice(usize, usize, Vec<&'static str>),
    SwitchLineEnds,
    SwitchFinalNewline,
    Delete,
    Link(&'static str),
    MakeExecutable,
    MakeBinary,
    Rename,
    Stage,
    CommitAll,
}

type Step = (&'static str, Edit);

fn steps(most: usize) -> impl Strategy<Value = Vec<Step>> {
    let lines = prop::collection::vec(select(&LINES[..]), 0..4);
    let edit = prop_oneof![
        10 => (0..24_usize, 0..4_usize, lines).prop_map(|(at, removed, lines)| Edit::Splice(at, removed, lines)),
        1 => Just(Edit::SwitchLineEnds),
        1 => Just(Edit::SwitchFinalNewline),
        2 => Just(Edit::Delete),
        1 => select(&["cart.py", "../elsewhere"][..]).prop_map(Edit::Link),
        1 => Just(Edit::MakeExecutable),
        1 => Just(Edit::MakeBinary),
        1 => Just(Edit::Rename),
        5 => Just(Edit::Stage),
        1 => Just(Edit::CommitAll),
    ];
    prop::collection::vec((select(&PATHS[..]), edit), most / 2..most)
}

fn beginning() -> Sandbox {
    let sandbox = Sandbox::new();
    for (file, path) in PATHS.iter().enumerate() {
        let line = |at: usize| match at % 3 {
            0 => format!("item_{file}_{at} = {at}\n"),
            _ => format!("{}\n", LINES[(file + at) % LINES.len()]),
        };
        sandbox.write(path, (0..24).map(line).collect::<String>());
    }
    sandbox.commit("Begin");
    sandbox
}

fn apply(sandbox: &Sandbox, (path, edit): &Step) {
    let place = sandbox.path(path);
    let old = if place.is_symlink() { String::new() } else { fs::read_to_string(&place).unwrap_or_default() };
    let write = |content: &str| {
        _ = fs::remove_file(&place);
        sandbox.write(path, content);
    };
    match edit {
        Edit::Splice(at, removed, inserted) => {
            let mut lines: Vec<String> = old.split_inclusive('\n').map(str::to_owned).collect();
            let span = *at.min(&lines.len())..(at + removed).min(lines.len());
            lines.splice(span, inserted.iter().map(|line| format!("{line}\n")));
            write(&lines.concat());
        }
        Edit::SwitchLineEnds if old.contains('\r') => write(&old.replace('\r', "")),
        Edit::SwitchLineEnds => write(&old.replace('\n', "\r\n")),
        Edit::SwitchFinalNewline if old.ends_with('\n') => write(old.trim_end()),
        Edit::SwitchFinalNewline => write(&(old + "\n")),
        Edit::Delete => _ = fs::remove_file(&place),
        Edit::Link(target) => {
            write("");
            fs::remove_file(&place).and_then(|()| symlink(target, &place)).unwrap();
        }
        Edit::MakeExecutable => {
            write(&old);
            fs::set_permissions(&place, fs::Permissions::from_mode(0o755)).unwrap();
        }
        Edit::MakeBinary => write(&format!("\0\x01\x02\0\0{old}")),
        Edit::Rename => _ = sandbox.try_git(&["mv", path, &path.replacen('.', "_moved.", 1)]),
        Edit::Stage => _ = sandbox.try_git(&["add", "--", path]),
        Edit::CommitAll => commit(sandbox),
    }
}

fn commit(sandbox: &Sandbox) {
    sandbox.git(&["add", "-A"]);
    sandbox.git(&["commit", "-qm", "Go on", "--allow-empty"]);
}

/// The lines of the hunks, without what follows a header's ranges or the carriage returns, which are not shown.
fn hunks(patch: &str) -> Vec<String> {
    let mut lines = Vec::new();
    let mut is_in_hunk = false;
    for line in patch.lines() {
        is_in_hunk &= !line.starts_with("diff --");
        if line.starts_with("@@") {
            is_in_hunk = true;
            lines.push(line[..line.rfind(" @@").unwrap()].to_owned());
        } else if is_in_hunk {
            lines.push(line.replace('\r', ""));
        }
    }
    lines
}

/// Each entry's two letters, its path and its former path.
fn status(sandbox: &Sandbox) -> BTreeSet<(String, String, Option<String>)> {
    let listing = sandbox.git(&["status", "--porcelain", "-z", "--untracked-files=all"]);
    let mut records = listing.split_terminator('\0');
    let mut entries = BTreeSet::new();
    while let Some(record) = records.next() {
        let former = record[..2].contains('R').then(|| records.next().unwrap().to_owned());
        entries.insert((record[..2].to_owned(), record[3..].to_owned(), former));
    }
    entries
}

#[track_caller]
fn assert_agreement(sandbox: &Sandbox) -> Dossier {
    let dossier = recover(sandbox, &[]);
    let changes = dossier.list("changes");
    let uncommitted = changes.iter().filter(|change| change["code"] != "  ").map(|change| {
        let code = text(&change["code"]);
        let former = change["renamed_from"].as_str().filter(|_| code.contains('R'));
        (code.to_owned(), text(&change["path"]).to_owned(), former.map(str::to_owned))
    });
    assert_eq!(uncommitted.collect::<BTreeSet<_>>(), status(sandbox));

    for change in changes {
        let (path, code) = (text(&change["path"]), text(&change["code"]));
        let former = change["renamed_from"].as_str();
        let git_diff = |options: &[&str], is_rename: bool| {
            let paths: Vec<&str> = former.filter(|_| is_rename).into_iter().chain([path]).collect();
            sandbox.try_git(&[&["diff"], options, &["--"], &paths].concat()).out
        };
        let counted = match code {
            "??" => git_diff(&["--numstat", "--no-index", "/dev/null"], false),
            "  " => git_diff(&["--numstat", "main..."], true),
            _ => git_diff(&["--numstat", "HEAD"], code.contains('R')),
        };
        let column =
            |at| counted.lines().filter_map(|row| row.split('\t').nth(at)?.parse::<u64>().ok()).sum::<u64>();
        let counts = ["added", "removed"].map(|name| change[name].as_u64().unwrap());
        assert_eq!(counts, [column(0), column(1)], "{change:#}");

        for diff in change["diffs"].as_array().unwrap() {
            let patch = match text(&diff["area"]) {
                "staged" => git_diff(&["--cached"], code.starts_with('R')),
                "unstaged" => git_diff(&[], false),
                "untracked" => git_diff(&["--no-index", "/dev/null"], false),
                "conflicted" => Some(git_diff(&[], false))
                    .filter(|combined| combined.contains("\n@@@") || combined.contains("Binary files"))
                    .unwrap_or_else(|| git_diff(&["--base"], false)),
                // It has another name in HEAD.
                _ if code.contains('R') => continue,
                _ => git_diff(&["main..."], true),
            };
            let shown = text(&dossier.record(&diff["evidence"])["content"]);
            // Of a file that is binary on one side, git shows the other if it has also changed in type.
            let is_binary = patch.contains("Binary files");
            // Git has nothing to show of a conflict in a file that only one side ever had.
            if !is_binary && !["AU", "UA"].contains(&code) {
                assert_eq!(hunks(shown), hunks(&patch), "{change:#}\n{shown}");
            }
        }
    }
    dossier
}

fn config() -> Config {
    Config {
        cases: 16,
        max_shrink_iters: 0,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn work_on_a_branch(work in steps(30)) {
        let sandbox = beginning();
        sandbox.git(&["switch", "-qc", "feature/SHOP-48213-handle-empty-basket"]);
        work.iter().for_each(|step| apply(&sandbox, step));
        let dossier = assert_agreement(&sandbox);

        let names = sandbox.git(&["diff", "--name-only", "-z", "main..."]);
        for path in names.split_terminator('\0') {
            let mut changes = dossier.list("changes").iter();
            let is_moved = || sandbox.git(&["status", "--porcelain"]).contains("->");
            prop_assert!(changes.any(|change| change["path"] == path) || is_moved(), "{path} is not listed");
        }
        prop_assert!(!dossier.0.to_string().contains("REDACTED"));
    }

    #[test]
    fn a_merge_that_has_stopped(theirs in steps(20), ours in steps(20), mending in steps(4)) {
        let sandbox = beginning();
        sandbox.git(&["branch", "other"]);
        for (branch, work) in [("other", &theirs), ("main", &ours)] {
            sandbox.git(&["switch", "-q", branch]);
            work.iter().for_each(|step| apply(&sandbox, step));
            commit(&sandbox);
        }
        sandbox.try_git(&["merge", "--no-commit", "other"]);
        mending.iter().filter(|(_, edit)| !matches!(edit, Edit::CommitAll)).for_each(|step| apply(&sandbox, step));
        assert_agreement(&sandbox);
    }
}
