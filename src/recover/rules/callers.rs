//! A function whose parameters changed, and calls that still fit only the old ones.

use std::ops::RangeInclusive;

use super::{CITED, agree, code, share_a_language, some_of};
use crate::base::words;
use crate::outline::Symbol;
use crate::recover::Claim;
use crate::recover::dossier::Verb;
use crate::recover::findings::{Findings, Urgency};
use crate::recover::observe::{Scene, Use, Version};

const LONGEST_LIST: usize = 60;

pub fn check(scene: &Scene, findings: &mut Findings) {
    let (mut names, mut places, mut claims) = (Vec::new(), Vec::new(), Vec::new());
    for file in scene.sources() {
        for symbol in file.overall.symbols_that(Verb::Changed).filter(|symbol| symbol.kind.is_callable()) {
            let before = file.overall.old.symbols().iter().find(|old| old.qualified() == symbol.qualified());
            let old = before.and_then(|before| arity(&file.overall.old, before));
            let Some((old, new)) = old.zip(arity(file.now(), symbol)).filter(|(old, new)| old != new) else {
                continue;
            };
            let name = symbol.name.as_str();
            let namesakes =
                |other: &Version| other.symbols().iter().filter(|other| other.name == name).count();
            if scene.uses.sources(name).map(|other| namesakes(&other)).sum::<usize>() > 1 {
                continue;
            }
            let fits_only_the_old = |found: &Use| {
                let given = items(&found.file, found.line, name, false).map(|arguments| arguments.len());
                share_a_language(&found.file.path, file.path())
                    && given.is_some_and(|given| old.contains(&given) && !new.contains(&given))
            };
            let is_declaration = |found: &Use| found.file.path == *file.path() && found.line == symbol.line;
            let calls: Vec<Use> = scene
                .uses
                .in_code(name)
                .filter(|found| !is_declaration(found) && fits_only_the_old(found))
                .collect();
            let Some(first) = calls.first() else { continue };
            let (callers, verb) =
                (some_of(calls.iter().map(Use::place)), agree(calls.len(), "calls", "call"));
            let claim = Claim::inference(
                format!(
                    "The parameters of {} changed in {}, but {callers} still {verb} it the old way.",
                    code(symbol.qualified()),
                    file.path()
                ),
                "The number of arguments fits the old declaration and not the new one.",
                "Calls are matched by name and their arguments are counted; types are not checked.",
            );
            let records = calls.iter().take(CITED).map(Use::record).chain(file.diff_records());
            claims.push(findings.claim(claim.at(&first.file.path, first.line), records));
            names.push(code(name));
            places.extend(calls.iter().map(Use::place));
        }
    }
    let step =
        format!("Update the calls to {}, whose parameters changed: {}.", some_of(names), some_of(places));
    findings.recommend(Urgency::Broken, step, claims);
}

/// How many arguments a call may have.
fn arity(version: &Version, symbol: &Symbol) -> Option<RangeInclusive<usize>> {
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

fn items(version: &Version, first: usize, name: &str, has_types: bool) -> Option<Vec<String>> {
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
