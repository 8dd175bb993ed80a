//! How far a task names a file, or what the file declares.

use super::document::Document;
use super::task::{Clue, ClueShape, Task};
use super::terms::{Term, telling_words};
use crate::base::RepoPath;
use crate::source::outline::part;

/// A file's word of so many letters can abbreviate the task's, as `auth` does "authentication".
const SHORTEST_ABBREVIATION: usize = 3;
/// A task's word of so many letters can be a part of the file's, as "path" is of `realpath`.
const SHORTEST_PART: usize = 4;
/// Two words that share so many first letters are of one family, though their stems differ.
const FAMILY_LETTERS: usize = 6;
/// A private declaration's size counts for so much beside a public one's.
const PRIVATE: f32 = 0.5;
/// Handing a name on is worth less than any declaration of it.
const EXPORTED: f32 = 0.3;

/// A file's name, without its folder and endings, beside a task.
pub struct Naming<'a> {
    task: &'a Task,
    /// Each word of the name, and the task's if it says that word.
    words: Vec<(&'a str, Option<&'a Clue>)>,
    /// The task says the name as one word, or as two side by side.
    is_said_whole: bool,
}

impl<'a> Naming<'a> {
    pub fn of(task: &'a Task, path: &'a RepoPath) -> Self {
        let name = part::module_parts(path).next().unwrap_or_default();
        let said =
            |spelling, shape| task.find(spelling, shape).map(|at| &task.clues[at]).filter(|it| !it.is_filler);
        Self {
            task,
            words: telling_words(name).map(|word| (word, said(word, ClueShape::Word))).collect(),
            is_said_whole: [ClueShape::Word, ClueShape::Compound, ClueShape::Pair]
                .iter()
                .any(|it| said(name, *it).is_some()),
        }
    }

    fn said(&self) -> impl Iterator<Item = &Clue> {
        self.words.iter().filter_map(|(_, clue)| *clue)
    }

    /// A sibling's name has a word that the task lacks.
    fn is_complete(&self) -> bool {
        self.is_said_whole || !self.words.is_empty() && self.said().count() == self.words.len()
    }

    pub fn in_title(&self) -> f32 {
        f32::from(self.is_complete() && self.said().all(|clue| clue.in_title))
    }

    /// A search starts with its subject: 1 for a name that opens it, a half for one after another word, and so on.
    pub fn earliness(&self) -> f32 {
        let Some(first) = self.said().map(|clue| clue.position).min().filter(|_| self.is_complete()) else {
            return 0.0;
        };
        1.0 / self.task.words().filter(|clue| clue.position <= first).count() as f32
    }

    /// The share of its words that the title does not say, but has in a longer or a shorter form.
    pub fn resemblance(&self) -> f32 {
        if self.is_said_whole {
            return 0.0;
        }
        let title: Vec<String> =
            self.task.words().filter(|clue| clue.in_title).map(|clue| clue.spelling.to_lowercase()).collect();
        let unsaid =
            self.words.iter().filter(|(_, clue)| clue.is_none()).map(|(word, _)| word.to_lowercase());
        let alike = unsaid.filter(|word| title.iter().any(|said| are_alike(word, said)));
        alike.count() as f32 / self.words.len().max(1) as f32
    }
}

fn are_alike(word: &str, said: &str) -> bool {
    word.len() >= SHORTEST_ABBREVIATION && said.starts_with(word)
        || said.len() >= SHORTEST_PART && (word.starts_with(said) || word.ends_with(said))
        || word.get(..FAMILY_LETTERS).is_some_and(|start| said.starts_with(start))
}

/// Where several files declare a bare name, the longest declaration is most likely the one that is meant.
pub fn declaration_size(task: &Task, document: &Document) -> f32 {
    let Some(name) = task.bare_name() else { return 0.0 };
    match document.declaration(name) {
        Some(symbol) => {
            let lines = symbol.end.saturating_sub(symbol.start) + 1;
            (lines as f32).ln_1p() * if symbol.public { 1.0 } else { PRIVATE }
        }
        None if document.exports.contains(&Term::exact(name)) => EXPORTED,
        None => 0.0,
    }
}

/// Whether the task names one of its declarations together with what that belongs to, as in `Cart.total`.
pub fn declares_a_member(task: &Task, document: &Document) -> bool {
    let mut pairs = task.mentions.iter().flat_map(|mention| mention.parts.array_windows());
    pairs.any(|[owner, name]| {
        document.symbols.iter().any(|it| it.name == *name && it.parent.as_ref() == Some(owner) && !it.test)
    })
}
