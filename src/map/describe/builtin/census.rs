//! How much code a file or a directory holds, in each role and language. It takes paths and sizes alone.

use std::collections::BTreeMap;

use super::known;
use crate::base::{RepoPath, words};
use crate::source::outline::part::Part;
use crate::source::outline::{Language, Role};

/// One generated or bundled file must not outweigh a directory of written ones.
const HEAVIEST_FILE: u64 = 64 << 10;
/// Tests often outweigh what they test many times, so that sets the role from a small share on.
const LEAST_PERCENT_FOR_ROLE: [(Part, u64); 2] = [(Part::Product, 5), (Part::Example, 30)];
/// At the root, these serve a project and are not what it is for.
const TOOLING: [&str; 10] =
    ["build", "build-logic", "buildSrc", "ci", "fuzzing", "hack", "packaging", "script", "scripts", "xtask"];

/// Bytes of code. A script or a header has no language, since its name does not tell which.
#[derive(Clone, Debug, Default)]
pub struct Census(BTreeMap<(Part, Option<&'static str>), u64>);

impl Census {
    pub fn of_file(path: &RepoPath, size: u64, is_script: bool) -> Self {
        let language = Language::of_path(path).filter(|language| language.role == Role::Program);
        // Some data, such as a lock file, opens with `#!` too.
        let is_script = is_script && path.extension().is_none();
        if language.is_none() && !is_script || known::file(path).is_some() {
            return Self::default();
        }
        let language = language.filter(|_| !path.name().ends_with(".h"));
        let name = language.map(|language| language.base_name);
        Self(BTreeMap::from([((role_of(path), name), size.min(HEAVIEST_FILE))]))
    }

    pub fn add(&mut self, other: &Self) {
        for (key, bytes) in &other.0 {
            *self.0.entry(*key).or_default() += bytes;
        }
    }

    pub fn total(&self) -> u64 {
        self.0.values().sum()
    }

    pub fn bytes(&self, role: Part) -> u64 {
        self.languages(role).map(|(_, bytes)| bytes).sum()
    }

    /// `None` where there is no code.
    pub(super) fn role(&self) -> Option<Part> {
        let total = self.total();
        let roles = self.0.keys().map(|(role, _)| *role);
        let has_share =
            |(role, percent): &(Part, u64)| total > 0 && 100 * self.bytes(*role) >= percent * total;
        let tested = LEAST_PERCENT_FOR_ROLE.into_iter().find(has_share).map(|(role, _)| role);
        tested.or_else(|| roles.rev().max_by_key(|role| self.bytes(*role)))
    }

    /// The heaviest, and a second if it weighs half as much.
    pub(super) fn main_languages(&self, role: Part) -> Vec<&'static str> {
        let mut named: Vec<(&str, u64)> =
            self.languages(role).filter_map(|(language, bytes)| Some((language?, bytes))).collect();
        named.sort_by_key(|(_, bytes)| std::cmp::Reverse(*bytes));
        let heaviest = named.first().map_or(0, |(_, bytes)| *bytes);
        named.iter().take(2).filter(|(_, bytes)| 2 * bytes >= heaviest).map(|(name, _)| *name).collect()
    }

    fn languages(&self, wanted: Part) -> impl Iterator<Item = (Option<&'static str>, u64)> {
        let in_role = self.0.iter().filter(move |((role, _), _)| *role == wanted);
        in_role.map(|((_, language), bytes)| (*language, *bytes))
    }
}

pub(super) fn is_benchmark(path: &str) -> bool {
    words::split(path).any(|word| word.starts_with("bench") || word == "perf")
}

/// The part that a source file plays, with the tools and benchmarks at a project's root set apart.
fn role_of(path: &RepoPath) -> Part {
    let top = path.directory().split('/').next().unwrap_or_default();
    let is_for_tests = top.split(['-', '_']).any(|word| ["test", "testing", "tests"].contains(&word));
    match Part::of_script(path) {
        Part::Product if is_for_tests => Part::Test,
        Part::Product if is_benchmark(top) => Part::Example,
        Part::Product if TOOLING.contains(&top) || known::configured_tool(path).is_some() => Part::Support,
        part => part,
    }
}
