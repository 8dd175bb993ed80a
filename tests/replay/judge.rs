//! Draws functions at random, and has a tool that knows their language give their real uses.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::json;

use crate::checkout::Checkout;
use crate::{compiler, language_server};

const FUNCTIONS: usize = 80;
const SEED: u64 = 1;

/// A path, and a line counted from 1.
pub type Place = (String, usize);

/// The uses of each function, by the name that `refs` takes for it.
pub type Answers = BTreeMap<String, BTreeSet<Place>>;

/// They are kept by commit, since a judge takes minutes and no build of warlock changes what it says.
pub fn answers(checkout: &Checkout, paths: &[String]) -> Answers {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("references");
    let kept = folder.join(checkout.pinned.commit).with_extension("json");
    if let Some(answers) = fs::read(&kept).ok().and_then(|json| serde_json::from_slice(&json).ok()) {
        return answers;
    }
    let answers = match checkout.pinned.extension {
        ".rs" => compiler::answers(checkout, paths),
        _ => language_server::answers(checkout, paths),
    };
    assert!(answers.len() == FUNCTIONS, "the judge found uses of only {} functions", answers.len());
    fs::create_dir_all(folder).expect("the target folder is writable");
    fs::write(kept, json!(answers).to_string()).expect("the target folder is writable");
    answers
}

pub fn is_product(path: &str) -> bool {
    static OTHER: LazyLock<Regex> = LazyLock::new(|| {
        let pattern =
            r"(^|/)(_*(tests?|examples?)_*|[\w-]*-tests?|benchmarks|docs|scripts|site)/|[._](test|spec)\.";
        Regex::new(pattern).unwrap()
    });
    !OTHER.is_match(path)
}

/// Judges the functions in a random order, until enough of them have a use.
pub fn draw<F>(mut functions: Vec<F>, judge: impl FnMut(F) -> (String, BTreeSet<Place>)) -> Answers {
    fastrand::Rng::with_seed(SEED).shuffle(&mut functions);
    functions.into_iter().map(judge).filter(|(_, uses)| !uses.is_empty()).take(FUNCTIONS).collect()
}
