//! Whether a command runs this work tree's tests. Its output cannot tell: `cat old.log` prints a pass too.

use std::path::{Path, PathBuf};

use crate::base::system::canonical;
use crate::tokens::shrink::Invocation;

const RUNNERS: &str = "ava bats ctest gotestsum jest mocha nextest nox pest phpunit py.test pytest rspec tox \
                       unittest vitest";
/// These run a runner that is named after them, or have a `test` command of their own.
const LAUNCHERS: &str = "bazel bun bundle bunx cabal cargo composer coverage dart deno dotnet flutter go hatch \
                         mix node npm npx pdm php pipenv playwright pnpm poetry py python rails ruby stack \
                         swift uv uvx yarn zig";
/// Any task of these may run tests.
const TASK_RUNNERS: &str = "bash dash gradle gradlew just make mvn mvnw rake sbt sh task zsh";
/// What may stand between a launcher and the name of what it launches.
const LEAD_INS: &str = "artisan build clean exec manage.py playwright pnpm python python3 run run-script x";
/// With one of these, a runner runs no test.
const IDLE_FLAGS: &str = "--co --collect-only --fixtures --help --list --listTests --markers --no-run --version \
                          -h -list";
/// What passes through these may have lost its failures.
const LOSSY_FILTERS: &str = "awk egrep grep head rg sed";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RunsTests {
    No,
    /// If it prints a runner's summary.
    Perhaps,
    Yes,
}

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// `python3.12`, `npm.cmd` and `gradlew.bat` are `python`, `npm` and `gradlew`.
fn bare(program: &str) -> &str {
    let name = [".exe", ".cmd", ".bat"].iter().find_map(|ending| program.strip_suffix(ending));
    name.unwrap_or(program).trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')
}

pub fn runs_tests(invocation: &Invocation) -> RunsTests {
    let each = invocation.commands().map(|(program, arguments)| judge(bare(program), arguments));
    let surest = each.max().unwrap_or(RunsTests::No);
    if surest == RunsTests::Perhaps && invocation.reads_files() { RunsTests::No } else { surest }
}

fn judge(program: &str, arguments: &[String]) -> RunsTests {
    let mut words = arguments.iter().map(String::as_str);
    if words.clone().any(|word| is_in(IDLE_FLAGS, word)) {
        return RunsTests::No;
    }
    let (is_launcher, is_task_runner) = (is_in(LAUNCHERS, program), is_in(TASK_RUNNERS, program));
    let launched = words.clone().find(|word| !word.starts_with(['-', '+']) && !is_in(LEAD_INS, word));
    let launches_tests =
        launched.is_some_and(|word| is_in(RUNNERS, word) || word == "test" || word.starts_with("test:"));
    if is_in(RUNNERS, program)
        || (is_launcher || is_task_runner) && launches_tests
        || program == "node" && words.clone().any(|word| word == "--test")
    {
        return RunsTests::Yes;
    }
    let hints = |word: &str| ["test", "spec"].iter().any(|hint| word.contains(hint)) || is_in(RUNNERS, word);
    let is_script = program.ends_with(".sh") || program == "run" || program != "test" && hints(program);
    let may_launch = is_launcher && words.any(|word| hints(word) || is_in("run t", word));
    if is_task_runner || is_script || may_launch { RunsTests::Perhaps } else { RunsTests::No }
}

pub fn filters_output(invocation: &Invocation) -> bool {
    invocation.commands().any(|(program, _)| is_in(LOSSY_FILTERS, program))
}

/// False if the command goes into another folder that is not plainly of this work tree, or names a path in another.
pub fn stays_within(invocation: &Invocation, root: &Path) -> bool {
    let tree_of = |place: &Path| -> Option<PathBuf> {
        let real = canonical(place).ok()?;
        real.ancestors().find(|folder| folder.join(".git").exists()).map(Path::to_owned)
    };
    let mut folder = invocation.folder().to_owned();
    for entered in invocation.entered() {
        folder.push(entered);
        if tree_of(&folder).is_none_or(|tree| tree != root) {
            return false;
        }
    }
    let arguments = invocation.commands().flat_map(|(_, arguments)| arguments);
    let mut paths = arguments.filter_map(|word| word.rsplit('=').next()?.split("::").next());
    paths.all(|path| tree_of(&folder.join(path)).is_none_or(|tree| tree == root))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_test_run_is_told_from_a_command_that_only_mentions_tests() {
        let yes = [
            "cd api && .venv/bin/pytest -q | tail",
            "python3.12 -m unittest",
            "uv run python -m pytest",
            "cargo +nightly nextest run",
            "npm run test:unit",
            "node --test",
            "./mvnw -q clean test",
        ];
        let perhaps = ["make check", "./ci.sh", "python tests/runtests.py", "npx eslint test", "npm t"];
        let no = [
            "cat test.log",
            "docker logs test",
            "ssh ci pytest",
            "cargo test --no-run",
            "pip install pytest",
        ];
        for (scripts, expected) in
            [(&yes[..], RunsTests::Yes), (&perhaps[..], RunsTests::Perhaps), (&no[..], RunsTests::No)]
        {
            for script in scripts {
                assert_eq!(runs_tests(&Invocation::of_script(script, Path::new("."))), expected, "{script}");
            }
        }
    }
}
