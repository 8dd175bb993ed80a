//! The built-in describer, held to the same name check as a model.

use foldhash::HashSet;

use super::describer::{Describer, DirectoryAnswer, DirectoryQuestion, PassInput, Setback, Written};
use crate::base::{RepoPath, Warnings, text, words};
use crate::map::describe::check::{Checked, Checker, Fault, names_in};
use crate::map::describe::{Listing, builtin};
use crate::map::index::Author;

pub struct Builtin<'a>(pub &'a Warnings);

impl Describer for Builtin<'_> {
    fn file(&self, reading: &PassInput) -> Result<Written, Setback> {
        Ok(file(reading, self.0))
    }

    fn directory(&self, question: &DirectoryQuestion) -> Result<DirectoryAnswer, Setback> {
        let fresh = purpose(question, self.0);
        let stands = |standing: &&Written| {
            standing.author.was_paid() || is_supported(standing, &fresh, &question.listing)
        };
        let children = question
            .children
            .iter()
            .map(|child| (child.name.clone(), Written { author: Author::Builtin, ..child.purpose.clone() }));
        let purpose = question.standing.as_ref().filter(stands).unwrap_or(&fresh).clone();
        Ok(DirectoryAnswer { purpose, children: children.collect() })
    }
}

pub fn file(reading: &PassInput, warnings: &Warnings) -> Written {
    let draft = builtin::file_line(&reading.path, &reading.text, &reading.outline);
    // Most lines name nothing, and then the code need not be stripped again to check them.
    if names_in(&draft).is_empty() {
        return Written { prose: Checked::trusted(&draft), author: Author::Builtin };
    }
    accept(&reading.path, reading.checker().check_names(&draft), warnings)
}

pub fn purpose(question: &DirectoryQuestion, warnings: &Warnings) -> Written {
    let DirectoryQuestion { listing, censuses, .. } = question;
    let draft = builtin::purpose(listing, censuses);
    accept(&listing.path, Checker::of_directory(listing).check_names(&draft), warnings)
}

fn accept(path: &RepoPath, checked: Result<Checked, Vec<Fault>>, warnings: &Warnings) -> Written {
    let prose = checked.unwrap_or_else(|faults| {
        let faults: Vec<String> = faults.iter().map(Fault::to_string).collect();
        warnings.add(format!(
            "{path} has no description, since the built-in one failed its check: {}",
            text::list(&faults)
        ));
        Checked::trusted("Not described.")
    });
    Written { prose, author: Author::Builtin }
}

/// A built-in purpose is made of the words below it, so it stands while they are all still there.
fn is_supported(standing: &Written, fresh: &Written, listing: &Listing) -> bool {
    let entries = listing.files.iter().chain(&listing.directories);
    let below = entries
        .flat_map(|entry| [&entry.name, &entry.prose].into_iter().chain(&entry.names))
        .map(String::as_str);
    let mut unsupported: HashSet<String> = words::content_stems(standing.prose.as_str()).collect();
    let mut present =
        [fresh.prose.as_str(), listing.path.as_str()].into_iter().chain(below).flat_map(words::content_stems);
    present.any(|stem| unsupported.remove(&stem) && unsupported.is_empty())
}
