//! The causes that have been told, and the tests that are yet to be named under each.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use super::formats::{ListedTest, Test};
use crate::base::{Digest, text};

/// After this many tests the names are given, so that memory stays flat.
const MOST_HELD: usize = 10_000;
const INDENT: &str = "  ";

#[derive(Default)]
pub struct Roll {
    groups: Vec<Group>,
    by_cause: HashMap<Digest, usize>,
    /// For each key, the tests that have it, in the order of their reports: where each is in `groups`, or
    /// nothing if its report was given. A runner's closing list has the same order.
    uncalled: HashMap<String, VecDeque<Option<(usize, usize)>>>,
    entered: HashSet<(Digest, String)>,
    tests: usize,
    names: usize,
}

struct Group {
    /// The test whose report was given.
    told: String,
    others: Vec<String>,
}

impl Roll {
    /// Gives the bytes that are saved if the report is to be left out. Its tests are then named in its place.
    /// With `recaps`, the runner may print a test's report a second time.
    pub fn enter(
        &mut self,
        tests: &[Test],
        cause: Option<Digest>,
        bytes: usize,
        recaps: bool,
    ) -> Option<usize> {
        let first = tests.first()?;
        self.tests += tests.len();
        if let Some(cause) = cause.filter(|_| recaps)
            && !self.entered.insert((cause, first.name.clone()))
        {
            return Some(bytes);
        }
        let known = cause.and_then(|cause| self.by_cause.get(&cause).copied());
        let saved = known.and_then(|at| bytes.checked_sub(self.groups[at].cost_of(tests)));
        if let Some(cause) = cause.filter(|_| known.is_none()) {
            self.by_cause.insert(cause, self.groups.len());
            self.groups.push(Group { told: first.name.clone(), others: Vec::new() });
        }
        for test in tests {
            let place = known.filter(|_| saved.is_some()).map(|at| (at, self.groups[at].others.len()));
            if let Some((at, _)) = place {
                self.groups[at].others.push(test.name.clone());
                self.names += 1;
            }
            self.uncalled.entry(test.key.clone()).or_default().push_back(place);
        }
        saved
    }

    /// Gives the bytes that are saved if the line with this mention is to be left out. The test then takes the
    /// name that it has there, with which it can be run again.
    pub fn call(&mut self, mention: &ListedTest, bytes: usize) -> Option<usize> {
        let (group, at) = self.uncalled.get_mut(&mention.key)?.pop_front()??;
        let name = &mut self.groups[group].others[at];
        let saved = (bytes + name.len()).checked_sub(mention.id.len())?;
        name.clone_from(&mention.id);
        Some(saved)
    }

    pub fn has_names(&self) -> bool {
        self.names > 0
    }

    pub fn is_full(&self) -> bool {
        self.tests >= MOST_HELD
    }

    pub fn take_names(&mut self) -> String {
        let mut names = String::new();
        for group in self.groups.iter_mut().filter(|group| !group.others.is_empty()) {
            names += &group.heading(group.others.len());
            names.extend(group.others.drain(..).map(|name| format!("{INDENT}{name}\n")));
        }
        self.uncalled.clear();
        self.names = 0;
        if self.is_full() {
            *self = Self::default();
        }
        names
    }
}

impl Group {
    fn heading(&self, count: usize) -> String {
        format!("warlock: {} failed in the same way as {}:\n", text::count(count, "more test"), self.told)
    }

    /// No less than the bytes that naming them adds.
    fn cost_of(&self, tests: &[Test]) -> usize {
        let heading = if self.others.is_empty() { self.heading(MOST_HELD).len() } else { 0 };
        heading + tests.iter().map(|test| INDENT.len() + test.name.len() + 1).sum::<usize>()
    }
}
