//! Whether a task asks for tests, docs or examples, and what each part is worth when it does not.

use super::retrieval::Retrieval;
use super::task::ClueShape;
use super::terms::Field;
use crate::base::words;
use crate::source::outline::part::Part;

const ASKING: [(Part, &[&str]); 3] = [
    (Part::Test, &["test", "tests"]),
    (
        Part::Docs,
        &[
            "changelog",
            "contribute",
            "contributing",
            "doc",
            "docs",
            "documentation",
            "faq",
            "guide",
            "manual",
            "readme",
            "tutorial",
        ],
    ),
    (Part::Example, &["benchmark", "benchmarks", "demo", "example", "examples"]),
];
/// What follows one of these is an afterthought, as in "fix the total and add a test".
const AFTERTHOUGHTS: &[&str] = &["also", "and", "plus", "with"];
const COMMENT_WORDS: &[&str] = &["block", "blocks", "comment", "comments", "string", "strings"];
/// A word in the names of so many product files is the product's own, as "test" is in a test runner.
const OWN_WORD_PERCENT: usize = 20;
const OWN_WORD_FILES: usize = 8;
const ASKED_FOR: f32 = 2.0;
const CROWDING: f32 = 1.5;
const MOST_CROWDED: usize = 6;

pub struct PartPriors(Vec<Part>);

impl PartPriors {
    /// The prior of a file that the task names.
    pub const NAMED: f32 = 3.0;

    /// The least prior of a file that has a frame in the task's trace.
    pub const IN_TRACE: f32 = -3.0;

    /// `trace` has the files of the task's frames.
    pub fn of(retrieval: &Retrieval, trace: &[usize]) -> Self {
        let title = retrieval.task.title.to_lowercase();
        let request = words::identifiers(&title).take_while(|word| !AFTERTHOUGHTS.contains(word));
        let names_a_test = |word: &str| {
            let clue = retrieval.task.find(word, ClueShape::Spelling);
            word.starts_with("test_")
                && clue.is_none_or(|clue| retrieval.holders(clue, &[Field::Declared]) == 0)
        };
        let request: Vec<&str> = request.map(|word| if names_a_test(word) { "test" } else { word }).collect();
        // As in "test client", where the product declares `TestClient`, or in "doc comment".
        let opens_a_term = |at: usize| {
            let Some([word, next]) = request.get(at..at + 2) else { return false };
            let pair = retrieval.task.find(&format!("{word} {next}"), ClueShape::Pair);
            word.starts_with("doc") && COMMENT_WORDS.contains(next)
                || pair.is_some_and(|pair| retrieval.holders(pair, &[Field::Names, Field::FileName]) > 0)
        };
        let request: Vec<&str> =
            (0..request.len()).filter(|at| !opens_a_term(*at)).map(|at| request[at]).collect();
        let is_the_products_own = |word: &str| {
            let clue = retrieval.task.find(word, ClueShape::Word);
            let holders = clue
                .map_or(0, |clue| retrieval.holders(clue, &[Field::Names, Field::Folder, Field::FileName]));
            holders >= OWN_WORD_FILES && 100 * holders >= OWN_WORD_PERCENT * retrieval.population
        };
        let is_asked =
            |asking: &[&str]| request.iter().any(|word| asking.contains(word) && !is_the_products_own(word));
        let mut asked: Vec<Part> =
            ASKING.into_iter().filter(|(_, asking)| is_asked(asking)).map(|(part, _)| part).collect();
        // A runner's output speaks of tests wherever the fault lies, and its frames tell more.
        if !trace.is_empty() && retrieval.task.lines.len() > 1 {
            asked.retain(|part| *part != Part::Test);
        }
        Self(asked)
    }

    pub fn wants(&self, part: Part) -> bool {
        part == Part::Product || self.0.contains(&part)
    }

    /// Added to a file's score.
    pub fn prior(&self, part: Part) -> f32 {
        match part {
            Part::Product => 0.0,
            _ if self.wants(part) => ASKED_FOR,
            Part::Support => -4.0,
            Part::Example | Part::Foreign => -7.0,
            Part::Test | Part::Docs => -8.0,
        }
    }

    /// Taken from the score of a file with so many of its own part ahead of it. The word "test" may be a
    /// request or a remark, so the best tests lead and the product still shows among them.
    pub fn crowding(part: Part, ahead: usize) -> f32 {
        if part == Part::Product { 0.0 } else { CROWDING * ahead.min(MOST_CROWDED) as f32 }
    }

    /// The most that a signal can be worth, where the best file in focus has 1. Tests and docs repeat
    /// the words of the product, so more of them means nothing; a setting may stand nowhere else.
    pub fn ceiling(part: Part) -> f32 {
        if part == Part::Support { 2.0 } else { 1.0 }
    }
}
