//! What the index says about a task's terms, and BM25 over it.

use super::catalog::Postings;
use super::corpus::Corpus;
use super::document::Member;
use super::task::{Clue, ClueShape, Task};
use super::terms::{Counts, Field, PREFIX_LENGTHS, Term};
use crate::base::Result;
use crate::source::outline::part::Part;

#[derive(Clone, Copy)]
pub struct Bm25 {
    /// How slowly repeats stop counting.
    pub k1: f32,
    /// How much a long field is discounted.
    pub b: f32,
}

pub fn idf(holders: usize, population: usize) -> f32 {
    (1.0 + (population.saturating_sub(holders) as f32 + 0.5) / (holders as f32 + 0.5)).ln()
}

pub struct Retrieval<'a> {
    pub task: Task,
    /// For each file, unless it is left out of the search.
    pub members: Vec<Option<&'a Member>>,
    /// The files that set the scale of every signal: product code, and what else the task asks for.
    pub focus: Vec<bool>,
    pub population: usize,
    /// For each clue.
    pub postings: Vec<Postings>,
}

impl<'a> Retrieval<'a> {
    pub fn gather(corpus: Corpus<'a>, task: Task, eligible: &[bool]) -> Result<Self> {
        let member = |file| corpus.member(file).filter(|member| eligible[file] && member.is_searchable());
        let members: Vec<Option<&Member>> = (0..eligible.len()).map(member).collect();
        let look_up = |terms: &[Term]| -> Result<Vec<Postings>> {
            let mut postings = corpus.postings(terms)?;
            postings.iter_mut().for_each(|list| list.retain(|(file, _)| members[*file as usize].is_some()));
            Ok(postings)
        };
        let mut postings = look_up(&task.clues.iter().map(|clue| clue.term).collect::<Vec<_>>())?;

        // A last word that no file holds may be half typed, and then stands for the names that start with it.
        let is_a_word =
            |(_, counts): &(u32, Counts)| counts.get(Field::Text) > 0 || counts.sum(Field::PATH) > 0;
        if let [words] = &task.lines[..]
            && let Some(&last) = words.last().filter(|last| !postings[**last].iter().any(is_a_word))
        {
            let typed: String = task.clues[last].spelling.chars().take(*PREFIX_LENGTHS.end()).collect();
            let starts = look_up(&[Term::exact(&typed.to_lowercase())])?.concat();
            let starts = starts.into_iter().filter(|(_, counts)| counts.get(Field::Prefix) > 0);
            postings[last] = starts
                .map(|(file, counts)| (file, Counts::of(Field::Text, counts.get(Field::Prefix))))
                .collect();
        }
        let mut retrieval = Self { task, members, focus: Vec::new(), population: 0, postings };
        retrieval.focus_on(|part| part == Part::Product);
        Ok(retrieval)
    }

    /// Where there are no such files, every file is in focus.
    pub fn focus_on(&mut self, is_wanted: impl Fn(Part) -> bool) {
        let is_in_focus =
            |member: &Option<&Member>| member.is_some_and(|it| it.noise.is_none() && is_wanted(it.part));
        self.focus = self.members.iter().map(is_in_focus).collect();
        if !self.focus.contains(&true) {
            self.focus = self.members.iter().map(Option::is_some).collect();
        }
        self.population = self.focus.iter().filter(|is_in| **is_in).count();
    }

    /// One weight for each clue: zero for other shapes, and for words that carry no meaning.
    pub fn weights(&self, shape: ClueShape, weigh: impl Fn(usize, &Clue) -> f32) -> Vec<f32> {
        let clues = self.task.clues.iter().enumerate();
        clues
            .map(|(at, clue)| if clue.shape == shape && !clue.is_filler { weigh(at, clue) } else { 0.0 })
            .collect()
    }

    /// How many files in focus hold a clue in one of `fields`.
    pub fn holders(&self, clue: usize, fields: &[Field]) -> usize {
        let holds = |(file, counts): &&(u32, Counts)| self.focus[*file as usize] && counts.sum(fields) > 0;
        self.postings[clue].iter().filter(holds).count()
    }

    pub fn idf(&self, clue: usize, fields: &[Field]) -> f32 {
        idf(self.holders(clue, fields), self.population)
    }

    /// A score for each file, with `fields` read as one.
    pub fn bm25(&self, weights: &[f32], fields: &[Field], Bm25 { k1, b }: Bm25) -> Vec<f32> {
        let mut scores = vec![0.0; self.members.len()];
        let length = |file: usize| self.members[file].map_or(0, |member| member.length(fields));
        let total: u64 =
            (0..scores.len()).filter(|file| self.focus[*file]).map(|file| u64::from(length(file))).sum();
        let average = (total as f32 / self.population.max(1) as f32).max(1.0);
        for (clue, weight) in weights.iter().enumerate().filter(|(_, weight)| **weight > 0.0) {
            let weight = weight * self.idf(clue, fields) * (k1 + 1.0);
            for (file, counts) in self.postings[clue].iter().filter(|(_, counts)| counts.sum(fields) > 0) {
                let (file, count) = (*file as usize, counts.sum(fields) as f32);
                let stretch = 1.0 - b + b * length(file) as f32 / average;
                scores[file] += weight * count / (count + k1 * stretch);
            }
        }
        scores
    }

    /// Each weight is shared among the files that declare that name.
    pub fn declarations(&self, weights: &[f32]) -> Vec<f32> {
        let mut scores = vec![0.0; self.members.len()];
        for (clue, weight) in weights.iter().enumerate().filter(|(_, weight)| **weight > 0.0) {
            let share = weight / self.holders(clue, &[Field::Declared]).max(1) as f32;
            for (file, _) in self.postings[clue].iter().filter(|(_, counts)| counts.get(Field::Declared) > 0)
            {
                scores[*file as usize] += share;
            }
        }
        scores
    }

    /// The files that declare the task's bare name. A plain word in lower case may be a subject and no name.
    pub fn declaring_bare_name(&self) -> Vec<usize> {
        let clue = self.task.bare_name().and_then(|name| self.task.find(name, ClueShape::Spelling));
        let is_a_name = |clue: &Clue| clue.as_code || clue.spelling.contains(char::is_uppercase);
        let postings =
            clue.filter(|at| is_a_name(&self.task.clues[*at])).into_iter().flat_map(|at| &self.postings[at]);
        postings
            .filter(|(_, counts)| counts.get(Field::Declared) > 0)
            .map(|(file, _)| *file as usize)
            .collect()
    }

    /// The weightiest clues that a file holds in `fields`, as the task spells them.
    pub fn held(&self, file: usize, weights: &[f32], fields: &[Field], most: usize) -> Vec<&str> {
        let holds = |clue: &usize| {
            let is_here =
                |(holder, counts): &(u32, Counts)| *holder as usize == file && counts.sum(fields) > 0;
            weights[*clue] > 0.0 && self.postings[*clue].iter().any(is_here)
        };
        let worth = |clue| (weights[clue] * self.idf(clue, fields), clue);
        let mut held: Vec<(f32, usize)> = (0..weights.len()).filter(holds).map(worth).collect();
        held.sort_by(|a, b| b.0.total_cmp(&a.0));
        held.truncate(most);
        held.sort_by_key(|(_, clue)| *clue);
        held.into_iter().map(|(_, clue)| self.task.clues[clue].spelling.as_str()).collect()
    }
}
