//! Interruptions, rivals and a broken cache.

use std::process::{Child, Stdio};
use std::sync::{Mutex, mpsc};
use std::time::Duration;

use super::freshness::settle;
use crate::support::model::{Model, Reply};
use crate::support::{Run, Sandbox};

fn start(sandbox: &Sandbox, args: &[&str]) -> Child {
    sandbox.command(Sandbox::BINARY, args).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

#[cfg(unix)]
#[test]
fn a_run_that_is_interrupted_or_killed_pays_again_only_for_the_call_in_flight() {
    for (signal, code) in [("-INT", Some(130)), ("-KILL", None)] {
        let sandbox = Sandbox::with_sample();
        let ((arrive, arrived), (_release, released)) = (mpsc::channel(), mpsc::channel::<()>());
        let released = Mutex::new(released);
        let model = Model::new(move |asked| {
            if asked.number == 4 {
                arrive.send(()).unwrap();
                _ = released.lock().unwrap().recv();
            }
            Reply::honest()
        });
        let args = model.args(&["pact", "--jobs", "1"]);
        let run = start(&sandbox, &args);
        arrived.recv_timeout(Duration::from_secs(60)).unwrap();
        assert!(
            sandbox
                .command("sh", &["-c", &format!("kill {signal} {}", run.id())])
                .status()
                .unwrap()
                .success()
        );
        assert_eq!(run.wait_with_output().unwrap().status.code(), code);
        assert_eq!(sandbox.directories_that_are("fresh"), ["shop/cart"]);

        sandbox.warlock(&args).succeeds();
        assert_eq!(model.asked().len(), 9 + 1);
        sandbox.assert_all_fresh();
    }
}

#[test]
fn a_forced_run_that_is_capped_resumes() {
    let (sandbox, model) = (Sandbox::with_sample(), Model::honest());
    sandbox.warlock(&model.args(&["pact"])).succeeds();
    let forced = model.args(&["pact", "--force", "--max-calls", "5"]);
    sandbox.warlock(&forced).exits(4);
    sandbox.warlock(&forced).succeeds();
    assert_eq!(model.asked().len(), 2 * 9);
    sandbox.warlock(&forced).exits(4);
}

#[test]
fn two_pacts_at_once_pay_once() {
    let (sandbox, model) = (Sandbox::with_sample(), Model::honest());
    let runs = [(); 3].map(|()| start(&sandbox, &model.args(&["pact"])));
    for run in runs {
        Run::from(run.wait_with_output().unwrap()).succeeds();
    }
    assert_eq!(model.asked().len(), 9);
    sandbox.assert_all_fresh();
}

#[cfg(unix)]
#[test]
fn a_write_that_runs_out_of_room_leaves_the_old_page_whole() {
    let sandbox = Sandbox::with_sample();
    sandbox.pact();
    sandbox.commit("Start");
    sandbox.replace("site/home.tsx", "HomeBanner", "Hero");
    let before = sandbox.contents("");
    let limited = ["-c", "trap '' XFSZ; ulimit -f 0; exec \"$0\" pact", Sandbox::BINARY];
    let run = Run::from(sandbox.command("sh", &limited).output().unwrap()).exits(4);
    assert!(run.err.contains("cannot write site/WARLOCK.md"), "{}", run.err);
    assert_eq!(sandbox.contents(""), before);
}

#[test]
fn a_temporary_file_left_by_a_crash_is_never_mapped_and_is_cleared() {
    let sandbox = Sandbox::with_sample();
    sandbox.pact();
    let left = sandbox.path("site/.warlock-staged-abc123");
    std::fs::File::create(&left).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    sandbox.assert_all_fresh();
    sandbox.pact();
    assert!(!left.exists());
}

#[test]
fn a_corrupt_cache_is_rebuilt_with_one_warning() {
    let damages: [fn(&mut Vec<u8>); 2] = [
        |bytes| bytes.fill(b'x'),
        |bytes| {
            let name = bytes.windows(9).rposition(|window| window == b"basket.py").unwrap();
            bytes[name + 50] ^= 1;
        },
    ];
    for damage in damages {
        let sandbox = Sandbox::with_sample();
        sandbox.pact();
        settle(&sandbox);
        let (path, mut bytes) = sandbox
            .contents(sandbox.home())
            .into_iter()
            .find(|(path, _)| path.ends_with("index.sqlite"))
            .unwrap();
        damage(&mut bytes);
        sandbox.write(path, bytes);
        sandbox.warlock(&["check"]).fails(0, "is being rebuilt");
        assert_eq!(sandbox.warlock(&["check"]).succeeds().err, "");
    }
}

#[test]
fn an_unwritable_cache_is_done_without_with_one_warning() {
    let (mut sandbox, model) = (Sandbox::with_sample(), Model::honest());
    sandbox.block_caches();
    let run = sandbox.warlock(&model.args(&["pact"])).succeeds();
    assert_eq!(run.err.matches("without a cache").count(), 1, "{}", run.err);
    sandbox.assert_all_fresh();
}

#[test]
fn a_cache_inside_the_repository_does_not_stale_it() {
    let mut sandbox = Sandbox::with_sample();
    sandbox.set_env("HOME", sandbox.repo.clone());
    sandbox.pact();
    settle(&sandbox);
    sandbox.assert_all_fresh();
}
