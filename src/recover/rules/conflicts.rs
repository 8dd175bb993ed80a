//! Files in conflict, and conflict markers that were staged or committed by mistake.

use super::wording::{CITED, code, some_of};
use crate::base::text;
use crate::recover::Claim;
use crate::recover::draft::{DossierDraft, Urgency};
use crate::recover::observe::{CommitLog, FileVersion, Scene, Storage, WorkFile};
use crate::recover::roles::is_document;
use crate::source::repo::PAGE_NAME;

pub fn check(scene: &Scene, draft: &mut DossierDraft) {
    let [mut open, mut stray, mut unmarked, mut one_sided, mut pages, mut healed] =
        [(); 6].map(|()| Vec::new());
    for file in &scene.work {
        let regions = new_regions(file);
        if regions.is_empty() && !file.entry.conflicted {
            continue;
        }
        let (path, line) = (file.path(), regions.first().map(|(first, _)| *first));
        let excerpts =
            regions.iter().take(CITED).map(|(first, last)| file.now().excerpt(*first, *last).marking(*first));
        let claim = Claim::fact(describe(file, &regions)).at(path, line.unwrap_or(1));
        let claim = draft.claim(claim, excerpts.chain([file.entry.record()]).chain(file.diff_records()));
        let is_page = path.name() == PAGE_NAME;
        match line {
            Some(_) if is_page => pages.push((path.to_string(), claim)),
            // A document may show markers as an example.
            Some(line) if !file.entry.conflicted && is_document(path) => {
                stray.push((format!("{path}:{line}"), claim))
            }
            Some(line) => {
                let symbols = some_of(regions.iter().filter_map(|(first, _)| symbol_at(file, *first)));
                let symbols = if symbols.is_empty() { symbols } else { format!(" ({symbols})") };
                open.push((format!("{path}:{line}{symbols}"), claim));
            }
            None if is_page => healed.push((path.to_string(), claim)),
            None if file.entry.in_head.is_none() || file.entry.in_theirs.is_none() => {
                one_sided.push((path.to_string(), claim))
            }
            None if unsearched(file.now()).is_some() => open.push((path.to_string(), claim)),
            None => unmarked.push((path.to_string(), claim)),
        }
    }
    for (path, sides) in &scene.history.contested {
        let [ours, theirs] = sides.each_ref().map(|CommitLog { commits, .. }| some_of(commits));
        let claim = Claim::fact(format!(
            "{path} was changed by {ours} on HEAD's side, and by the incoming {theirs}."
        ));
        draft.claim(claim.at(path, 1), sides.iter().map(|log| log.record.clone()));
    }
    for (found, before, after) in [
        (open, "Resolve the conflict in", ", then `git add` the result"),
        (
            unmarked,
            "Settle the conflict in",
            ", where no markers are left: check the result, then `git add` it",
        ),
        (one_sided, "Decide whether to keep", ", which only one side has, then `git add` the path"),
        (stray, "Check whether the conflict markers at", " are meant"),
        (pages, "Heal the conflict in", " with `warlock pact`"),
        (healed, "Stage", ", where no markers are left, with `git add`"),
    ] {
        let (places, claims): (Vec<_>, Vec<_>) = found.into_iter().unzip();
        draft.recommend(Urgency::Conflict, format!("{before} {}{after}.", some_of(places)), claims);
    }
}

/// Markers break the parse, so a file in conflict is looked up as HEAD has it.
fn symbol_at(file: &WorkFile, line: usize) -> Option<String> {
    let in_head = file.latest.old_line(line).and_then(|line| file.latest.old.outline.enclosing(line));
    let symbol = if file.entry.conflicted { in_head } else { file.now().outline.enclosing(line) };
    symbol.map(|symbol| code(symbol.qualified()))
}

fn describe(file: &WorkFile, regions: &[(usize, usize)]) -> String {
    let place = |(first, last): &(usize, usize)| match symbol_at(file, *first) {
        Some(symbol) => format!("{first}-{last} ({symbol})"),
        None => format!("{first}-{last}"),
    };
    let (path, state) = (file.path(), file.entry.state());
    let marked = format!(
        "{}, at lines {}",
        text::count(regions.len(), "marked region"),
        some_of(regions.iter().map(place))
    );
    match (file.entry.conflicted, regions.is_empty()) {
        (true, true) => match unsearched(file.now()) {
            Some(why) => format!("{path} is {state}, and was not read ({why})."),
            None => format!("{path} is {state}, and holds no conflict markers."),
        },
        (true, false) => format!("{path} is {state}: {marked}."),
        (false, _) => {
            format!("{path} holds conflict markers, though git sees no conflict in it: {marked}.")
        }
    }
}

/// What kind of file it is, if markers cannot show its conflict.
fn unsearched(version: &FileVersion) -> Option<&'static str> {
    version.unread.filter(|_| !matches!(version.storage, Storage::Text | Storage::Utf16))
}

/// Those that the work brought in.
pub fn new_regions(file: &WorkFile) -> Vec<(usize, usize)> {
    let mut regions = regions(file.now());
    regions.retain(|(first, _)| file.entry.conflicted || file.overall.added.contains(first));
    regions
}

/// The first and last line of each region.
pub fn regions(version: &FileVersion) -> Vec<(usize, usize)> {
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
