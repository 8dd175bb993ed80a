//! A function whose parameters changed, and calls that still fit only the old ones.

use std::ops::RangeInclusive;

use super::naming::could_refer_to;
use super::wording::{code, excerpts, places, some_of};
use crate::base::words;
use crate::recover::Claim;
use crate::recover::dossier::Verb;
use crate::recover::draft::{DossierDraft, Urgency};
use crate::recover::observe::{FileVersion, Occurrence, Scene, WorkFile};
use crate::source::outline::Symbol;

const LONGEST_LIST: usize = 60;

pub fn check(scene: &Scene, draft: &mut DossierDraft) {
    let (mut names, mut all_calls, mut claims) = (Vec::new(), Vec::new(), Vec::new());
    for file in scene.sources() {
        for symbol in file.overall.symbols_that(Verb::Changed).filter(|symbol| symbol.kind.is_callable()) {
            let calls = outdated_calls(scene, file, symbol).unwrap_or_default();
            let Some(first) = calls.first() else { continue };
            let (name, path) = (code(symbol.qualified()), file.path());
            let claim = Claim::inference(
                format!(
                    "The parameters of {name} changed in {path}, but it is still called the old way at {}.",
                    places(&calls)
                ),
                "The number of arguments fits the old declaration, and none that exists now.",
                "Calls are matched by name and their arguments are counted; types are not checked.",
            );
            let records = excerpts(&calls).chain(file.diff_records());
            claims.push(draft.claim(claim.at(&first.file.path, first.line), records));
            names.push(code(&symbol.name));
            all_calls.extend(calls);
        }
    }
    let step =
        format!("Update the calls to {}, whose parameters changed: {}.", some_of(names), places(&all_calls));
    draft.recommend(Urgency::Broken, step, claims);
}

fn outdated_calls(scene: &Scene, file: &WorkFile, symbol: &Symbol) -> Option<Vec<Occurrence>> {
    let before = file.overall.old.symbols().iter().find(|old| old.qualified() == symbol.qualified())?;
    let (name, old) = (symbol.name.as_str(), arity(&file.overall.old, before)?);
    if old == arity(file.now(), symbol)? {
        return None;
    }
    let mut declared = Vec::new();
    for other in scene.uses.sources(name) {
        let namesakes = other.symbols().iter().filter(|other| other.name == name && other.kind.is_callable());
        declared.extend(namesakes.filter_map(|namesake| arity(&other, namesake)));
    }
    let is_outdated = |found: &Occurrence| {
        let given = items(&found.file, found.line, name, false).map(|arguments| arguments.len());
        !found.declares(name)
            && !found.file.has_local(name)
            && could_refer_to(found, file, symbol)
            && given
                .is_some_and(|given| old.contains(&given) && !declared.iter().any(|fit| fit.contains(&given)))
    };
    Some(scene.uses.in_code(name).filter(is_outdated).collect())
}

/// How many arguments a call may have.
fn arity(version: &FileVersion, symbol: &Symbol) -> Option<RangeInclusive<usize>> {
    Some(arity_of(&items(version, symbol.line, &symbol.name, true)?))
}

fn arity_of(parameters: &[String]) -> RangeInclusive<usize> {
    let is_receiver = |parameter: &str| {
        let name = parameter.split(':').next().unwrap_or_default();
        words::identifiers(name).last().is_some_and(|name| ["self", "cls", "this", "void"].contains(&name))
    };
    let (mut required, mut most) = (0, 0_usize);
    for parameter in parameters
        .iter()
        .filter(|parameter| !is_receiver(parameter) && !["*", "/"].contains(&parameter.as_str()))
    {
        if parameter.starts_with('*') || parameter.contains("...") {
            most = usize::MAX;
        } else {
            most = most.saturating_add(1);
            required += usize::from(!parameter.replace("=>", "").contains('=') && !parameter.contains("?:"));
        }
    }
    required..=most
}

fn items(version: &FileVersion, first: usize, name: &str, has_types: bool) -> Option<Vec<String>> {
    let text: Vec<&str> = (first..first + LONGEST_LIST).map(|line| version.code.line(line)).collect();
    list_after(&text.join("\n"), name, has_types)
}

/// The items of the bracketed list after `name`, without what is nested in them.
fn list_after(text: &str, name: &str, has_types: bool) -> Option<Vec<String>> {
    let is_whole = |at: &usize| !text[..*at].ends_with(words::is_identifier_char);
    let after =
        text.match_indices(name).map(|(at, _)| at).find(is_whole).map(|at| &text[at + name.len()..])?;
    let (between, list) = after.split_once('(')?;
    let is_generic = between.starts_with(['<', '[']) && between.ends_with(['>', ']']);
    let is_assigned = has_types && between.trim_start().starts_with('=');
    if !(between.is_empty() || is_generic || is_assigned) {
        return None;
    }
    let (mut items, mut item) = (Vec::new(), String::new());
    let (mut depth, mut quote, mut previous) = (0_usize, None, ' ');
    for c in list.chars() {
        let is_lifetime = has_types && matches!(previous, '&' | '<');
        match c {
            _ if quote.is_some() => quote = quote.filter(|quote| c != *quote || previous == '\\'),
            '"' | '`' | '\'' if c != '\'' || !is_lifetime => (quote, item) = (Some(c), item + "_"),
            '(' | '[' | '{' => (depth, item) = (depth + 1, item + "_"),
            '<' if has_types => depth += 1,
            '>' if has_types && !matches!(previous, '-' | '=') => depth = depth.checked_sub(1)?,
            ')' | ',' if depth == 0 => {
                items.extend(
                    Some(std::mem::take(&mut item).trim().to_owned()).filter(|item| !item.is_empty()),
                );
                if c == ')' {
                    // A spread argument stands for any number.
                    let is_spread = |item: &String| {
                        item.starts_with("...") || item.starts_with("*a") || item.starts_with("**")
                    };
                    return (has_types || !items.iter().any(is_spread)).then_some(items);
                }
            }
            ')' | ']' | '}' => depth = depth.checked_sub(1)?,
            _ if depth == 0 => item.push(c),
            _ => {}
        }
        previous = c;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parameters_are_counted_in_each_language() {
        for (declaration, expected) in [
            ("fn send<T>(&'a mut self, to: Map<A, B>, then: impl Fn(u8, u8) -> u8,\n)", 2..=2),
            ("def send(self, to, *, copies=(1, 2), sep=','):", 1..=3),
            ("def send(to, **options):", 1..=usize::MAX),
            ("const send = async (to: (a, b) => void, cc?: string) => {", 1..=2),
            ("int send(void)", 0..=0),
        ] {
            assert_eq!(arity_of(&list_after(declaration, "send", true).unwrap()), expected, "{declaration}");
        }
    }

    #[test]
    fn only_a_call_has_arguments() {
        let count = |line| list_after(line, "send", false).map(|arguments| arguments.len());
        assert_eq!(count("resend(1); send(\"a, b\", [1, 2], a < b)"), Some(3));
        assert_eq!([count("send()"), count("map(send, (1))"), count("send(*args)")], [Some(0), None, None]);
    }
}
