//! Who uses what: `refs` by declaration, `impact` and `grep`.

mod command;
mod grep;
mod impact;
mod languages;
mod left_behind;
mod refs;

use serde_json::Value;

use crate::support::Sandbox;

/// Each file opens with a line `--- path`.
fn project(files: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    split(files).for_each(|(path, text)| sandbox.write(path, format!("{text}\n")));
    sandbox
}

fn committed(files: &str) -> Sandbox {
    let sandbox = project(files);
    sandbox.commit("start");
    sandbox
}

#[track_caller]
fn impact(sandbox: &Sandbox, args: &[&str]) -> Value {
    sandbox.warlock(&[&["impact", "--json"], args].concat()).succeeds().json()
}

fn split(files: &str) -> impl Iterator<Item = (&str, &str)> {
    files.split("\n--- ").skip(1).map(|file| file.split_once('\n').unwrap_or((file, "")))
}

const SHOP: &str = "
--- pyproject.toml
[tool.pytest.ini_options]
--- shop/locks.py
class Lock:
    def release(self):
        log_event('released')


class FileLock(Lock):
    def release(self):
        pass


def log_event(text: str):
    pass
--- shop/builds.py
class Build:
    def release(self):
        pass
--- shop/jobs.py
from shop.builds import Build
from shop.locks import Lock, log_event


def finish(lock: Lock):
    lock.release()


def ship():
    Build().release()
    log_event('shipped')
--- shop/plugin.py
def tidy(thing):
    thing.release()
--- tests/test_jobs.py
from shop.jobs import finish


def test_finish():
    finish(None)
--- tests/test_builds.py
from shop.builds import Build


def test_build():
    Build().release()";
