//! Everything in the dossier, for a pull request or a note.

use crate::base::text;
use crate::recover::{ChangedFile, Claim, ClaimKind, Dossier, Evidence, EvidenceId, EvidenceSource};

impl Dossier {
    pub fn markdown(&self) -> String {
        let captured = self.captured_at.strftime("%F %T UTC");
        let mut blocks = vec![
            "# Recovery dossier".to_owned(),
            inline(&self.overview.headline),
            format!("Captured {captured}."),
        ];
        let mut section = |title: &str, separator: &str, items: Vec<String>| {
            if !items.is_empty() {
                blocks.extend([format!("## {title}"), items.join(separator)]);
            }
        };
        let steps = self.recommendations.iter().zip(1..).map(|(step, number)| {
            let claims: Vec<String> = step.claims.iter().map(|id| format!("`{id}`")).collect();
            format!("{number}. {} ({})", inline(&step.text), claims.join(", "))
        });
        section("Next steps", "\n", steps.collect());
        section("Warnings", "\n", self.warnings.iter().map(|said| format!("- {}", inline(said))).collect());
        for (kind, title) in ClaimKind::ALL.into_iter().zip(["Facts", "Inferences", "Unknowns"]) {
            section(title, "\n", self.claims.iter().filter(|claim| claim.kind == kind).map(claim).collect());
        }
        let reading = self.interpretation.iter().map(|reading| {
            let (model, narrative) = (inline(&reading.model), inline(&reading.narrative));
            format!(
                "Written by {model}, and not verified: {narrative}\n\nCites {}.",
                links(&reading.evidence)
            )
        });
        section("Interpretation", "\n", reading.collect());
        section("Changes", "\n", self.changes.iter().map(change).collect());
        section("Evidence", "\n\n", self.evidence.iter().map(record).collect());
        let limits = serde_json::to_value(self.limits).unwrap_or_default();
        let limits = limits.as_object().into_iter().flatten();
        section("Limits", "\n", limits.map(|(name, value)| format!("- `{name}`: {value}")).collect());
        blocks.join("\n\n") + "\n"
    }
}

fn claim(claim: &Claim) -> String {
    let mut item = format!("- **{}** {} (`{}`)", claim.kind.label(), inline(&claim.text), claim.id);
    let details = [
        ("Why", inline(&claim.rationale)),
        ("Limits", inline(&claim.limits)),
        ("Evidence", links(&claim.evidence)),
    ];
    for (label, detail) in details.iter().filter(|(_, detail)| !detail.is_empty()) {
        item += &format!("\n  - {label}: {detail}");
    }
    item
}

fn change(change: &ChangedFile) -> String {
    let path = inline(&change.path.to_string());
    let mut item = format!("- File {path}: {}", change.description);
    if change.has_counts() {
        item += &format!(", +{} -{}", change.added, change.removed);
    }
    if !change.symbols.is_empty() {
        let symbols: Vec<String> = change.symbols.iter().map(|symbol| format!("`{symbol}`")).collect();
        item += &format!("\n  - Symbols: {}", inline(&symbols.join(", ")));
    }
    for diff in &change.diffs {
        item +=
            &format!("\n  - Diff, {}: {}", diff.area.label(), links(std::slice::from_ref(&diff.evidence)));
    }
    item
}

fn record(record: &Evidence) -> String {
    let mut notes = vec![record.source.label(), record.freshness.label()];
    notes.extend(record.redacted.then_some("redacted"));
    notes.extend(record.truncated.then_some("truncated"));
    let fence = text::fence_for(&record.content);
    format!(
        "### {}\n\nFrom {} ({}). SHA-256 `{}`.\n\n{fence}{}\n{}\n{fence}",
        record.id,
        inline(&record.locator),
        notes.join(", "),
        record.sha256,
        if record.source == EvidenceSource::GitDiff { "diff" } else { "text" },
        record.content.strip_suffix('\n').unwrap_or(&record.content),
    )
}

fn links(ids: &[EvidenceId]) -> String {
    ids.iter().map(|id| format!("[{id}](#{id})")).collect::<Vec<_>>().join(", ")
}

/// Keeps well-formed code spans, and escapes whatever else could become a tag, link or emphasis.
fn inline(said: &str) -> String {
    let spans_pair_up = said.matches('`').count().is_multiple_of(2) && !said.contains("``");
    let chars: Vec<char> = said.chars().collect();
    let (mut escaped, mut in_span) = (String::new(), false);
    for (at, &c) in chars.iter().enumerate() {
        let (before, after) = (at.checked_sub(1).map(|at| chars[at]), chars.get(at + 1).copied());
        let special = match c {
            '`' if spans_pair_up => {
                in_span = !in_span;
                false
            }
            '_' => !(before.is_some_and(char::is_alphanumeric) && after.is_some_and(char::is_alphanumeric)),
            '(' => before == Some(']'),
            '#' | '>' => at == 0,
            _ => matches!(c, '`' | '\\' | '<' | '*' | '~' | '&'),
        };
        escaped.extend((special && !in_span).then_some('\\'));
        escaped.push(c);
    }
    escaped
}

#[cfg(test)]
mod tests {
    use pulldown_cmark::{Event, Parser, Tag, TagEnd};

    use super::*;

    #[test]
    fn repository_text_stays_text() {
        for said in ["<img src=x> ![a](b) *c* __init__.py", "``<b>` `", "\\`<b>`", "# a `<b>` &amp; `"] {
            let markdown = inline(said);
            let is_plain = |event| {
                matches!(
                    event,
                    Event::Text(_)
                        | Event::Code(_)
                        | Event::Start(Tag::Paragraph)
                        | Event::End(TagEnd::Paragraph)
                )
            };
            assert!(Parser::new(&markdown).all(is_plain), "{markdown}");
        }
        assert_eq!(inline("`Vec<T>` in next_delay"), "`Vec<T>` in next_delay");
    }
}
