//! Which command of a Node package takes test files. Its `test` script may only build or check types.

use super::runner::{self, Runner};
use crate::base::RepoPath;
use crate::map::index::Snapshot;

/// Each package that runs the files that it is given, and its command. `--no` keeps `npx` from installing it.
const TEST_PACKAGES: [(&str, &str); 4] = [
    ("vitest", "npx --no vitest run"),
    ("jest", "npx --no jest"),
    ("mocha", "npx --no mocha"),
    ("ava", "npx --no ava"),
];
/// Other programs and subcommands that take test files.
const TAKERS: [&str; 7] = ["--test", "test", "tap", "tape", "jasmine", "uvu", "_mocha"];
/// How many scripts are followed that each end by running the next.
const LONGEST_CHAIN: usize = 4;

/// Files go to the last command of a script.
pub fn script_takes_files(snapshot: &Snapshot, package: &RepoPath) -> bool {
    let manifest = runner::json(&runner::read(snapshot, package).unwrap_or_default());
    let last_command = |name: &str| manifest["scripts"][name].as_str()?.rsplit(['&', ';', '|']).next();
    // npm alone wants `--` before the arguments of a script.
    let next_script = |command: &&str| match command.split_whitespace().collect::<Vec<_>>()[..] {
        ["npm", "run", name, "--", ..]
        | ["pnpm" | "yarn" | "bun", "run", name, ..]
        | ["pnpm" | "yarn", name, ..] => last_command(name),
        _ => None,
    };
    let last = std::iter::successors(last_command("test"), next_script).take(LONGEST_CHAIN).last();
    let mut words = last.unwrap_or_default().split_whitespace();
    let is_handed_to_packages =
        words.clone().any(|word| ["-r", "--recursive", "--workspaces", "turbo", "lerna"].contains(&word))
            && !words.clone().any(is_test_package);
    !is_handed_to_packages && words.any(|word| is_test_package(word) || TAKERS.contains(&word))
}

fn is_test_package(word: &str) -> bool {
    TEST_PACKAGES.iter().any(|(name, _)| word.split('/').any(|part| part.split('.').next() == Some(name)))
}

/// The test package that this one depends on, run by itself.
pub fn direct_runner(snapshot: &Snapshot, package: &RepoPath) -> Option<Runner> {
    let manifest = runner::json(&runner::read(snapshot, package)?);
    let depends_on =
        |name: &str| ["devDependencies", "dependencies"].iter().any(|list| manifest[list][name].is_string());
    let (_, command) = TEST_PACKAGES.into_iter().find(|(name, _)| depends_on(name))?;
    Some(Runner::taking_paths(package, command))
}
