//! A pattern to mark in the rows, and a move to one of its matches that is still to be made.

use regex::Regex;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seek {
    /// The cursor stays if it is on a match.
    Here,
    Next,
    Previous,
}

#[derive(Clone)]
pub struct Finder {
    pub pattern: Regex,
    pub seek: Option<Seek>,
}

impl Finder {
    /// The item to move to, going round the ends. The seek is used up only if there is one.
    pub fn find(
        &mut self,
        from: usize,
        length: usize,
        mut text_of: impl FnMut(usize) -> String,
    ) -> Option<usize> {
        let seek = self.seek?;
        let item = |step: usize| match seek {
            Seek::Here => (from + step) % length,
            Seek::Next => (from + step + 1) % length,
            Seek::Previous => (from + length - step - 1) % length,
        };
        let found = (0..length).map(item).find(|item| self.pattern.is_match(&text_of(*item)))?;
        self.seek = None;
        Some(found)
    }
}
