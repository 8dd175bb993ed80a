//! Two documents that say the same thing with different numbers, commands or states.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;

use super::plans;
use super::wording::quote;
use crate::base::patterns::spaced_pattern;
use crate::base::words;
use crate::recover::Claim;
use crate::recover::draft::{DossierDraft, Urgency};
use crate::recover::observe::{FileVersion, Scene};

/// What a statement may differ in and still be about the same thing.
static VALUE: LazyLock<Regex> = LazyLock::new(|| {
    spaced_pattern(
        r"(?i) \b (?: (?<number> v? \d+ (?:\.\d+)* ) [a-z]{0,2}
            | (?<no> (?:not\ (?:yet\ )?|in|un) (?:complete|completed|done|finished|implemented|started|supported|enabled|required)
                | in\ progress | pending | todo | disabled | optional | false | not | never )
            | (?<yes> complete | completed | done | finished | implemented | supported | enabled | required | true ) ) \b
        | ` (?<command> [a-z][\w-]*\ [^`]+ ) `",
    )
});

struct Statement<'a> {
    document: &'a FileVersion,
    line: usize,
    sentence: &'a str,
    values: Vec<String>,
}

pub fn check(scene: &Scene, draft: &mut DossierDraft) {
    let mut by_subject: BTreeMap<BTreeSet<String>, Vec<Statement>> = BTreeMap::new();
    for document in &scene.documents {
        for (line, sentence) in sentences(document.masked().as_str()) {
            if let Some((subject, values)) = parse(sentence) {
                by_subject.entry(subject).or_default().push(Statement { document, line, sentence, values });
            }
        }
    }
    for statements in by_subject.values() {
        // A sentence that one document repeats with other values is a template, not a position.
        let is_template = statements.windows(2).any(|pair| pair[0].document.path == pair[1].document.path);
        let Some(one) = statements.first().filter(|_| !is_template) else { continue };
        let Some(other) = statements.iter().find(|other| other.values != one.values) else { continue };
        let [first, second] = [one, other].map(|said| format!("{}:{}", said.document.path, said.line));
        let claim = Claim::unknown(
            format!(
                "Which is right is unknown: {first} says {}, but {second} says {}.",
                quote(one.sentence),
                quote(other.sentence)
            ),
            "The two documents disagree, and being newer does not make one true.",
        );
        let claim = claim.limited("They may be about different things.").at(&one.document.path, one.line);
        let claim = draft.claim(claim, [one, other].map(|said| said.document.around(said.line)));
        draft.recommend(
            Urgency::Loose,
            format!("Check {first} and {second} against the code: they seem to disagree."),
            [claim],
        );
    }
}

/// Prose only: examples, tables and headings repeat their wording by design.
fn sentences(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut fenced = false;
    let prose = text.lines().zip(1..).filter(move |(line, _)| {
        fenced ^= line.trim_start().starts_with("```");
        !fenced
            && !line.starts_with(['#', '|', '`', '\t'])
            && !line.starts_with("    ")
            && !line.starts_with(".. ")
            && !line.contains("](")
    });
    let lines: Vec<&str> = text.lines().collect();
    // The rest of a wrapped sentence does not say what it is about.
    let goes_on = move |line: usize| {
        line > 1 && lines[line - 2].trim_end().ends_with(|c: char| c.is_alphanumeric() || ",`".contains(c))
    };
    prose.flat_map(move |(text, line)| {
        let is_wrapped = text.starts_with(char::is_lowercase) && goes_on(line);
        text.split_inclusive(". ").skip(is_wrapped.into()).map(move |sentence| (line, sentence.trim()))
    })
}

/// What a sentence is about, and what it says of that.
fn parse(sentence: &str) -> Option<(BTreeSet<String>, Vec<String>)> {
    let item = plans::item(sentence);
    let said = item.map_or(sentence, |(_, text)| text);
    let mut values = Vec::from_iter(item.filter(|(ticked, _)| !ticked).map(|_| "no".to_owned()));
    let mut has_stance = item.is_some();
    for value in VALUE.captures_iter(said) {
        has_stance = true;
        values.extend(value.name("no").map(|_| "no".to_owned()));
        values.extend(value.name("number").or(value.name("command")).map(|value| value.as_str().to_owned()));
    }
    let subject: BTreeSet<String> = words::content_stems(&VALUE.replace_all(said, " ")).collect();
    let is_labelled = said.contains(": ") || said.contains(" is ");
    (has_stance && subject.len() >= if is_labelled { 1 } else { 2 }).then_some((subject, values))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rest_of_a_wrapped_sentence_is_no_statement() {
        let said: Vec<_> = sentences("It can be set to\nany number but 1. It is 2 now.").collect();
        assert_eq!(said, [(1, "It can be set to"), (2, "It is 2 now.")]);
    }

    #[test]
    fn a_disagreement_is_one_subject_with_two_values() {
        let disagree = |a, b| parse(a).zip(parse(b)).is_some_and(|(a, b)| a.0 == b.0 && a.1 != b.1);
        assert!(disagree("The server listens on port 8080.", "Server listens on port 3000"));
        assert!(disagree("- [x] Add refunds", "- [ ] Add refunds"));
        assert!(disagree("Refunds are complete for cards.", "Refunds for cards are not yet implemented."));
        assert!(disagree("Run the tests with `make check`.", "Run the tests with `cargo test`."));
        assert!(!disagree("Status: done", "Status: complete"));
        assert!(!disagree("The server listens on port 8080.", "The database listens on port 5432."));
    }
}
