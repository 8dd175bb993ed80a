//! The search of whatever the pane shows. The lists and texts carry it out as they are drawn.

use regex::RegexBuilder;

use super::widgets::{Field, Finder, Seek};

#[derive(Default)]
pub struct Search {
    pub field: Field,
    /// What `finder` was made for.
    sought: String,
    finder: Option<Finder>,
    has_missed: bool,
}

impl Search {
    /// Follows the field. Case counts only once a capital is typed.
    pub fn sync(&mut self) {
        let typed = self.field.text();
        if typed == self.sought {
            return;
        }
        let ignores_case = !typed.contains(char::is_uppercase);
        let pattern = RegexBuilder::new(&regex::escape(&typed)).case_insensitive(ignores_case).build();
        let pattern = pattern.ok().filter(|_| !typed.is_empty());
        self.finder = pattern.map(|pattern| Finder { pattern, seek: Some(Seek::Here) });
        self.has_missed = false;
        self.sought = typed;
    }

    pub fn is_active(&self) -> bool {
        self.finder.is_some()
    }

    pub fn is_seeking(&self) -> bool {
        self.finder.as_ref().is_some_and(|finder| finder.seek.is_some())
    }

    pub fn has_missed(&self) -> bool {
        self.has_missed
    }

    pub fn seek(&mut self, seek: Seek) {
        if let Some(finder) = &mut self.finder {
            finder.seek = Some(seek);
        }
    }

    /// For the canvas, while the pane is drawn.
    pub fn lend(&mut self) -> Option<Finder> {
        let lent = self.finder.clone();
        if let Some(finder) = self.finder.as_mut().filter(|finder| finder.seek.is_some()) {
            finder.seek = None;
            self.has_missed = false;
        }
        lent
    }

    /// A seek that is left over has found nothing.
    pub fn take_back(&mut self, lent: Option<Finder>) {
        self.has_missed |= lent.is_some_and(|finder| finder.seek.is_some());
    }
}
