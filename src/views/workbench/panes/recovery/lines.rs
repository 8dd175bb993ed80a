//! A dossier's parts as toned lines.

use crate::base::RepoPath;
use crate::recover::{ChangedFile, Claim, ClaimKind, Dossier, Evidence, EvidenceSource};
use crate::views::workbench::theme::Tone;
use crate::views::workbench::widgets::{Diff, Line, source};

/// Under a claim, this much of each record is shown. The Evidence view has all of it.
const CITED_LINES: usize = 200;
/// The overview gives this many claims of each kind.
const LEADING_CLAIMS: usize = 6;
const LABEL: usize = 8;

pub fn tone_of(kind: ClaimKind) -> Tone {
    match kind {
        ClaimKind::Fact => Tone::Code,
        ClaimKind::Inference => Tone::Literal,
        ClaimKind::Unknown => Tone::Unpacted,
    }
}

pub fn overview(dossier: &Dossier) -> Vec<Line> {
    let mut lines = vec![Line::blank(), Line::prose(Tone::Strong, &dossier.overview.headline)];
    let mut section = |title: &str, body: Vec<Line>| {
        if !body.is_empty() {
            lines.extend([Line::blank(), Line::heading(title)].into_iter().chain(body));
        }
    };
    let steps = dossier.recommendations.iter().zip(1..);
    let step = |text: &str, number: usize| {
        Line::of(Tone::Title, format!("{number}. ")).and_markup(Tone::Text, text).wrapped(3)
    };
    section("Next steps", steps.map(|(recommendation, number)| step(&recommendation.text, number)).collect());
    for (kind, title) in ClaimKind::ALL.into_iter().zip(["Facts", "Inferences", "Unknown"]) {
        let claims: Vec<&Claim> = dossier.claims.iter().filter(|claim| claim.kind == kind).collect();
        let bullet =
            |claim: &&Claim| Line::of(tone_of(kind), "• ").and_markup(Tone::Text, &claim.text).wrapped(2);
        let more = claims.len().checked_sub(LEADING_CLAIMS).filter(|more| *more > 0);
        let more = more.map(|more| Line::of(Tone::Muted, format!("  and {more} more under Claims")));
        section(title, claims.iter().take(LEADING_CLAIMS).map(bullet).chain(more).collect());
    }
    let warning = |warning: &String| Line::of(Tone::Stale, format!("! {warning}")).wrapped(2);
    section("Warnings", dossier.warnings.iter().map(warning).collect());
    lines
}

pub fn claim_row(claim: &Claim) -> Line {
    Line::of(tone_of(claim.kind), format!("{:10}", claim.kind.label())).and_markup(Tone::Text, &claim.text)
}

pub fn claim(dossier: &Dossier, claim: &Claim) -> Vec<Line> {
    let mut lines = vec![Line::blank().and_markup(Tone::Strong, &claim.text).wrapped(0)];
    let step = dossier.step_of(claim).and_then(|step| dossier.recommendations.get(step));
    let notes = [
        ("because", claim.rationale.as_str()),
        ("but", &claim.limits),
        ("next", step.map_or("", |step| &step.text)),
    ];
    let notes = notes.into_iter().filter(|(_, note)| !note.is_empty());
    lines.extend(notes.map(|(label, note)| Line::labelled(label, LABEL).and_markup(Tone::Text, note)));
    for record in claim.evidence.iter().filter_map(|id| dossier.record(id)) {
        lines.extend([Line::blank(), Line::of(Tone::Code, &record.id).ruled(), locator(record)]);
        let content = content(record, &claim.marks_in(record));
        let more =
            (content.len() > CITED_LINES).then(|| Line::of(Tone::Muted, "… the rest is under Evidence"));
        lines.extend(content.into_iter().take(CITED_LINES).chain(more));
    }
    lines
}

pub fn change_row(change: &ChangedFile) -> Line {
    let row = Line::of(Tone::Stale, format!("{:2} ", change.code)).and_path(&change.path);
    if !change.has_counts() {
        return row;
    }
    let added = Line::of(Tone::Fresh, format!("+{}", change.added));
    row.right(added.and(Tone::Error, format!(" -{}", change.removed)))
}

pub fn change(dossier: &Dossier, change: &ChangedFile) -> Vec<Line> {
    let origin = change.renamed_from.as_ref().map(|old| format!(", from {old}")).unwrap_or_default();
    let mut lines =
        vec![Line::labelled("state", LABEL).and(Tone::Text, format!("{}{origin}", change.description))];
    if !change.symbols.is_empty() {
        let names = change.symbols.iter().map(|symbol| format!("{symbol} "));
        lines.push(names.fold(Line::labelled("symbols", LABEL), |line, name| line.and(Tone::Code, name)));
    }
    for diff in &change.diffs {
        lines.push(Line::heading(diff.area.label()));
        if let Some(record) = dossier.record(&diff.evidence) {
            lines.push(locator(record));
            lines.extend(diff_of(record));
        }
    }
    lines
}

pub fn record_row(record: &Evidence) -> Line {
    Line::of(Tone::Code, format!("{:14}", record.source.label())).and(Tone::Text, &record.locator)
}

pub fn record(record: &Evidence) -> Vec<Line> {
    let facts =
        [locator(record), Line::prose(Tone::Muted, format!("sha256 {}", record.sha256)), Line::blank()];
    facts.into_iter().chain(content(record, &[])).collect()
}

fn locator(record: &Evidence) -> Line {
    let flags = [(record.redacted, " · redacted"), (record.truncated, " · cut short")];
    let line =
        Line::prose(Tone::Text, &record.locator).and(Tone::Muted, format!(" · {}", record.freshness.label()));
    flags.into_iter().filter(|(is_set, _)| *is_set).fold(line, |line, (_, flag)| line.and(Tone::Stale, flag))
}

fn content(record: &Evidence, marked: &[usize]) -> Vec<Line> {
    match (record.source, record.path.as_ref().zip(record.line)) {
        (EvidenceSource::GitDiff, _) => diff_of(record),
        (_, Some((path, first))) => source::numbered(path, &record.content, first, |line| {
            marked.contains(&line).then_some(source::LIT)
        }),
        (_, None) => source::plain(None, &record.content),
    }
}

fn diff_of(record: &Evidence) -> Vec<Line> {
    Diff::parse(&record.content).document(record.path.as_ref().unwrap_or(&RepoPath::root()), None).lines
}
