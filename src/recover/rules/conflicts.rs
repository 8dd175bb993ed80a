//! Files in conflict, and conflict markers that were staged or committed by mistake.

use super::{CITED, code, some_of};
use crate::base::text;
use crate::recover::Claim;
use crate::recover::findings::{Findings, Urgency};
use crate::recover::observe::{Scene, Version, WorkFile};
use crate::repo::PAGE_NAME;

pub fn check(scene: &Scene, findings: &mut Findings) {
    let (mut open, mut unmarked, mut pages) = (Vec::new(), Vec::new(), Vec::new());
    for file in &scene.work {
        let mut regions = regions(file.now());
        regions.retain(|(first, _)| file.entry.conflicted || file.overall.added.contains(first));
        if regions.is_empty() && !file.entry.conflicted {
            continue;
        }
        let (path, line) = (file.path(), regions.first().map(|(first, _)| *first));
        let excerpts = regions.iter().take(CITED).map(|(first, last)| file.now().excerpt(*first, *last));
        let claim = Claim::fact(describe(file, &regions)).at(path, line.unwrap_or(1));
        let claim = findings.claim(claim, excerpts.chain([file.entry.record()]));
        match line {
            _ if path.name() == PAGE_NAME => pages.push((path.to_string(), claim)),
            Some(line) => open.push((format!("{path}:{line}"), claim)),
            None => unmarked.push((path.to_string(), claim)),
        }
    }
    for (found, before, after) in [
        (open, "Resolve the conflict in", ", then `git add` the result"),
        (
            unmarked,
            "Settle the conflict in",
            ", where no markers are left: check the result, then `git add` it",
        ),
        (pages, "Heal the conflict in", " with `warlock pact`"),
    ] {
        let (places, claims): (Vec<_>, Vec<_>) = found.into_iter().unzip();
        findings.recommend(Urgency::Conflict, format!("{before} {}{after}.", some_of(places)), claims);
    }
}

fn describe(file: &WorkFile, regions: &[(usize, usize)]) -> String {
    let place = |(first, last): &(usize, usize)| match file.now().outline.enclosing(*first) {
        Some(symbol) => format!("{first}-{last} ({})", code(symbol.qualified())),
        None => format!("{first}-{last}"),
    };
    let (path, state) = (file.path(), file.entry.state());
    let marked = format!(
        "{}, at lines {}",
        text::count(regions.len(), "marked region"),
        some_of(regions.iter().map(place))
    );
    match (file.entry.conflicted, regions.is_empty()) {
        (true, true) => format!("{path} is {state}, and holds no conflict markers."),
        (true, false) => format!("{path} is {state}: {marked}."),
        (false, _) => {
            format!("{path} still holds conflict markers, though git counts it as resolved: {marked}.")
        }
    }
}

/// The first and last line of each region.
pub fn regions(version: &Version) -> Vec<(usize, usize)> {
    let (mut regions, mut opened) = (Vec::new(), None);
    for (line, text) in version.text.numbered() {
        if text.starts_with("<<<<<<<") {
            opened = Some(line);
        } else if text.starts_with(">>>>>>>") {
            regions.extend(opened.take().map(|first| (first, line)));
        }
    }
    regions
}
