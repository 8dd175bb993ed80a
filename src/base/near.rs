//! What somebody may have meant by a name or a path that does not exist.

use std::collections::BTreeSet;

use super::text;

const MOST: usize = 5;

/// The labels of the closest candidates, closest first. Each candidate is a label and the text to compare.
pub fn closest<'a, Label: Ord>(
    wanted: &str,
    candidates: impl Iterator<Item = (Label, &'a str)>,
) -> Vec<Label> {
    let wanted = wanted.to_lowercase();
    let ranked: BTreeSet<(usize, Label)> = candidates
        .filter_map(|(label, text)| Some((distance(&wanted, &text.to_lowercase())?, label)))
        .collect();
    let best = ranked.first().map_or(0, |(distance, _)| *distance);
    ranked
        .into_iter()
        .take_while(|(distance, _)| best > 0 || *distance == 0)
        .take(MOST)
        .map(|(_, label)| label)
        .collect()
}

/// A slip of the fingers is closer than a part of a longer name.
fn distance(wanted: &str, candidate: &str) -> Option<usize> {
    let allowed = (wanted.len() / 4).clamp(1, 3);
    let extra = wanted.len().abs_diff(candidate.len());
    let slips =
        (extra <= allowed).then(|| strsim::osa_distance(wanted, candidate)).filter(|slips| *slips <= allowed);
    slips.or_else(|| (wanted.len() >= 3 && candidate.contains(wanted)).then_some(allowed + extra))
}

/// Ends an error: the near matches, or else the remedy.
pub fn advice(matches: &[String], otherwise: &str) -> String {
    if matches.is_empty() {
        otherwise.to_owned()
    } else {
        format!("near matches: {}", text::one_line(&matches.join(", ")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slips_come_before_longer_names_and_strangers_never() {
        let names = ["next_delay_ms", "reset", "next_delay", "text_relay_x"];
        assert_eq!(
            closest("next_dela", names.into_iter().map(|name| (name, name))),
            ["next_delay", "next_delay_ms"]
        );
    }
}
