//! Folds what is too bulky to be worth pages: large trees of samples or test cases, and huge directories.
//!
//! Pages that stand there already overrule this, since a directory must not lose them, nor a tree turn stale,
//! by growing or by an upgrade.

use super::{Directory, File};
use crate::source::outline::part::Part;

/// With more files than this, even shortened lines make a page that nobody reads.
const MOST_FILES: usize = 1000;
/// A tree of samples that would get more pages than this gets one line.
const MOST_SAMPLE_PAGES: usize = 24;
/// Where samples are this much of a repository's files, they are what it is for.
const PERCENT_OF_A_COLLECTION: usize = 90;

const SAMPLES: &[&str] =
    &["demo", "demos", "example", "examples", "playground", "playgrounds", "sample", "samples"];
/// These hold inputs for tests wherever they stand.
const TEST_INPUTS: &[&str] =
    &["__testfixtures__", "test-cases", "test-data", "test-fixtures", "test_cases", "test_data", "testcases"];
/// These do so among tests.
const INPUTS_AMONG_TESTS: &[&str] = &["baselines", "cases", "data", "fixture", "golden", "snapshots"];
/// Below these, a folder such as `com/example` spells a package.
const PACKAGE_FOLDERS: &[&str] = &["com", "java", "kotlin", "net", "org", "scala"];

/// `is_kept` says whether a directory has a page, or is unfolded by `.warlockfold`.
pub fn fold(directories: &mut [Directory], files: &[File], is_kept: &dyn Fn(usize, &Directory) -> bool) {
    for at in 1..directories.len() {
        let top = &directories[at];
        let is_huge = top.files.len() > MOST_FILES;
        if top.folded || !is_huge && !holds_samples(top, files) {
            continue;
        }
        let below = directories[at..].iter().take_while(|directory| directory.path.is_within(&top.path));
        let tree = at..at + below.count();
        let mut paged = tree.clone().filter(|at| !directories[*at].folded);
        let is_bulky = is_huge || paged.clone().count() > MOST_SAMPLE_PAGES;
        if is_bulky && !paged.any(|at| is_kept(at, &directories[at])) {
            directories[tree].iter_mut().for_each(|directory| directory.folded = true);
        }
    }
}

fn holds_samples(directory: &Directory, files: &[File]) -> bool {
    let name = directory.path.name();
    let is_among_tests = || Part::of_script(&directory.path.join("code")) == Part::Test;
    let is_named_so = SAMPLES.contains(&name)
        || TEST_INPUTS.contains(&name)
        || INPUTS_AMONG_TESTS.contains(&name) && is_among_tests();
    is_named_so
        && !directory.path.as_str().split('/').any(|folder| PACKAGE_FOLDERS.contains(&folder))
        && 100 * directory.subtree.len() < PERCENT_OF_A_COLLECTION * files.len()
}
