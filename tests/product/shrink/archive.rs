//! Getting the original back, and what that costs.

use serde_json::Value;

use super::{FAILURE, handle_in, test_log};
use crate::support::Sandbox;

fn archived(sandbox: &Sandbox, output: &[u8]) -> String {
    handle_in(&sandbox.warlock_reading(&["run"], output).succeeds().out).to_owned()
}

#[test]
fn expand_gives_the_original_a_range_or_the_matches() {
    let sandbox = Sandbox::without_git();
    let handle = archived(&sandbox, &test_log(400));
    let expand = |flags: &[&str]| sandbox.warlock(&[&["expand", &handle], flags].concat());
    assert_eq!(expand(&[]).succeeds().bytes, test_log(400));
    assert_eq!(
        expand(&["--lines", "200-201"]).succeeds().out,
        format!("test tax::case_199 ... ok\n{FAILURE}")
    );
    assert_eq!(expand(&["--lines", "402-"]).succeeds().bytes, b"caf\xe9");
    assert_eq!(
        expand(&["--grep", "FAILED$", "-C", "1"]).succeeds().out,
        format!("200-test tax::case_199 ... ok\n201:{FAILURE}202-test tax::case_200 ... ok\n")
    );
    expand(&["--lines", "403"]).fails(1, "only 402 lines");
    expand(&["--lines", "9-3"]).fails(1, "not a range");
    expand(&["--grep", "("]).fails(1, "not a regular expression");
    sandbox.warlock(&["expand", "../../config"]).fails(1, "not a handle");
}

#[test]
fn the_oldest_original_is_evicted_and_its_handle_says_what_to_do() {
    let mut sandbox = Sandbox::without_git();
    sandbox.set_env("WARLOCK_ARCHIVE_MB", "1");
    let [old, recent, oversized] =
        [20_000, 21_000, 45_000].map(|passes| archived(&sandbox, &test_log(passes)));
    sandbox.warlock(&["expand", &old]).fails(2, "run the command again");
    sandbox.warlock(&["expand", &recent]).succeeds();
    assert!(sandbox.warlock(&["expand", &oversized]).succeeds().bytes == test_log(45_000));
}

#[test]
fn processes_share_the_archive() {
    let sandbox = &Sandbox::without_git();
    std::thread::scope(|scope| {
        for passes in [300, 300, 301, 302] {
            scope.spawn(move || {
                let handle = archived(sandbox, &test_log(passes));
                assert_eq!(sandbox.warlock(&["expand", &handle]).succeeds().bytes, test_log(passes));
            });
        }
    });
}

#[cfg(unix)]
#[test]
fn the_archive_is_private() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::without_git();
    let folder = sandbox.home().join(".cache/warlock/output-1");
    let original = folder.join(archived(&sandbox, &test_log(300)));
    assert_eq!(
        [folder, original].map(|path| path.metadata().unwrap().permissions().mode() & 0o777),
        [0o700, 0o600]
    );
}

#[cfg(unix)]
#[test]
fn where_home_cannot_be_written_the_archive_is_in_a_private_temporary_folder() {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};
    let mut sandbox = Sandbox::without_git();
    sandbox.block_home();
    let handle = archived(&sandbox, &test_log(300));
    assert_eq!(sandbox.warlock(&["expand", &handle]).succeeds().bytes, test_log(300));
    let spare = fs::read_dir(&sandbox.env["TMPDIR"]).unwrap().next().unwrap().unwrap().path();
    let is_refused = || {
        let run = sandbox.warlock_reading(&["run"], test_log(301)).succeeds();
        assert!(run.bytes == test_log(301) && run.err.contains("not a folder of yours alone"), "{}", run.err);
        sandbox.warlock(&["expand", &handle]).fails(2, "run the command again");
    };
    fs::set_permissions(&spare, fs::Permissions::from_mode(0o755)).unwrap();
    is_refused();
    fs::set_permissions(&spare, fs::Permissions::from_mode(0o700)).unwrap();
    fs::rename(&spare, sandbox.path("elsewhere")).unwrap();
    symlink(sandbox.path("elsewhere"), &spare).unwrap();
    is_refused();
}

#[test]
fn nothing_is_left_out_that_cannot_be_archived() {
    let mut sandbox = Sandbox::without_git();
    sandbox.block_caches();
    let json = format!("[{}0]", "1234567,".repeat(2000)).into_bytes();
    for output in [test_log(300), json] {
        let run = sandbox.warlock_reading(&["run"], &output).succeeds();
        assert!(run.bytes == output && run.err.contains("cannot be archived"), "{}", run.err);
    }
}

#[test]
fn reading_back_and_running_again_undo_the_saving() {
    let sandbox = Sandbox::without_git();
    let handle = archived(&sandbox, &test_log(400));
    sandbox.warlock(&["expand", &handle]).succeeds();
    archived(&sandbox, &test_log(400));
    let ledger = sandbox.read(sandbox.home().join(".local/share/warlock/savings.jsonl"));
    let rows: Vec<Value> = ledger.lines().map(|row| serde_json::from_str(row).unwrap()).collect();
    assert_eq!(
        rows.iter().map(|row| &row["kind"]).collect::<Vec<_>>(),
        ["removed", "expanded", "removed", "rerun"]
    );
    let original = test_log(400).len().div_ceil(4) as u64;
    let tokens = |row: usize| rows[row]["tokens"].as_u64().unwrap();
    assert!(
        (original - 50..original).contains(&tokens(0)) && tokens(1) >= original && tokens(3) >= original,
        "{ledger}"
    );
}
