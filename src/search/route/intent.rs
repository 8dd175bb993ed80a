//! Tells a change that is wanted from a search for code.

use serde::Serialize;

use crate::base::words;

/// A change tends to fall where the last ones fell. A search has no such leaning, and wants the file that is
/// about its subject.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Intent {
    #[default]
    Change,
    Search,
}

const ASKING: &str = "find how locate show what where which who";
/// A request opens with one of these.
const ORDERS: &str = "accept add adjust allow always apply avoid bump call change check clean convert correct \
    create delete deprecate disable do document don drop enable ensure expose extend extract fix handle \
    ignore implement improve include increase introduce keep let make mark migrate move only optimise \
    optimize pass prefer preserve prevent raise reduce refactor reject remove rename replace restore return \
    revert rewrite set simplify skip speed stop support switch treat update upgrade use warn";
/// A complaint holds one of these.
const COMPLAINTS: &str = "again anymore breaks broken bug cannot crash crashes fail failing fails fix fixed \
    fixes flaky hangs ignored incorrect incorrectly instead leaks missing never no not regression should \
    slow too twice unexpected why wrong";

impl Intent {
    /// `title` is the first of so many lines.
    pub fn of(title: &str, lines: usize) -> Self {
        let title = title.to_lowercase();
        let is_in = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
        let mut said =
            title.split_whitespace().map(|word| word.trim_matches(|c| !words::is_identifier_char(c)));
        let opening = said.next().unwrap_or_default();
        if lines > 1 {
            return Self::Change;
        }
        if is_in(ASKING, opening) || said.clone().next().is_none() {
            return Self::Search;
        }
        let is_an_order = ORDERS.split(' ').any(|order| is_form_of(order, opening));
        let complains = said.chain([opening]).any(|word| is_in(COMPLAINTS, word) || word.ends_with("n't"));
        let cites_an_issue =
            title.split('#').skip(1).any(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        let has_label = title.starts_with('[') || title.split(' ').next().is_some_and(|it| it.ends_with(':'));
        if is_an_order || complains || cites_an_issue || has_label { Self::Change } else { Self::Search }
    }
}

/// "Fix", "fixes" or "fixed". A word in "ing" more often names a subject, as in "handling of errors".
fn is_form_of(verb: &str, word: &str) -> bool {
    word.strip_prefix(verb).is_some_and(|ending| ["", "s", "es", "d", "ed"].contains(&ending))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn orders_and_complaints_are_changes() {
        for title in ["Added a limit", "the delay grows too fast", "cart: round down", "it doesn't retry"] {
            assert_eq!(Intent::of(title, 1), Intent::Change, "{title}");
        }
        assert_eq!(Intent::of("Session cookies", 5), Intent::Change);
    }

    #[test]
    fn questions_subjects_and_names_are_searches() {
        for title in ["where is a wrong total caught?", "retry delays", "Update", "Shop::Cart"] {
            assert_eq!(Intent::of(title, 1), Intent::Search, "{title}");
        }
    }
}
