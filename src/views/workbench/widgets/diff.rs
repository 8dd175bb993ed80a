//! Unified or combined hunks: as coloured rows, and as signs for the gutter of the source.

use std::ops::Range;

use foldhash::HashMap;
use similar::{Algorithm, DiffTag};
use unicode_segmentation::UnicodeSegmentation;

use super::source::{Coloured, GutterSign};
use super::{Document, Line};
use crate::base::RepoPath;
use crate::source::outline::Language;
use crate::views::workbench::target::Target;
use crate::views::workbench::theme::{Background, Tone};

/// Longer lines are not compared word by word.
const LONGEST_COMPARED: usize = 1000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum RowKind {
    Header,
    /// Such as "No newline at end of file".
    Remark,
    Same,
    Removed,
    Added,
}

struct Row<'a> {
    kind: RowKind,
    signs: &'a str,
    text: &'a str,
    /// Its number on each side. On a side that lacks it, that of the line which follows.
    old: usize,
    new: usize,
}

pub struct Diff<'a>(Vec<Row<'a>>);

impl<'a> Diff<'a> {
    /// A header has one more `@` than its lines have signs.
    pub fn parse(hunks: &'a str) -> Self {
        let (mut rows, mut columns, mut old, mut new) = (Vec::new(), 0, 0, 0);
        for line in hunks.lines() {
            if line.starts_with("@@") {
                let marks = &line[..line.len() - line.trim_start_matches('@').len()];
                let (ranges, heading) = line[marks.len()..].split_once(marks).unwrap_or((line, ""));
                (columns, old, new) = (marks.len() - 1, first_line(ranges, '-'), first_line(ranges, '+'));
                rows.push(Row { kind: RowKind::Header, signs: "", text: heading.trim(), old, new });
                continue;
            }
            if columns == 0 && (line.starts_with("--- ") || line.starts_with("+++ ")) {
                continue;
            }
            let are_signs = |signs: &str| columns > 0 && signs.bytes().all(|sign| b" +-".contains(&sign));
            let (kind, signs, text) =
                match line.split_at_checked(columns).filter(|(signs, _)| are_signs(signs)) {
                    Some((signs, text)) if signs.contains('-') => (RowKind::Removed, signs, text),
                    Some((signs, text)) if signs.contains('+') => (RowKind::Added, signs, text),
                    Some((signs, text)) => (RowKind::Same, signs, text),
                    None => (RowKind::Remark, "", line),
                };
            rows.push(Row { kind, signs, text, old, new });
            old += usize::from(matches!(kind, RowKind::Same | RowKind::Removed));
            new += usize::from(matches!(kind, RowKind::Same | RowKind::Added));
        }
        Self(rows)
    }

    /// `+3 -1`.
    pub fn tally(&self) -> Line {
        let count = |kind| self.0.iter().filter(|row| row.kind == kind).count();
        Line::of(Tone::Fresh, format!("+{}", count(RowKind::Added)))
            .and(Tone::Error, format!(" -{}", count(RowKind::Removed)))
    }

    /// Where a line that was removed would stand now.
    pub fn place_of_removed(&self, old: usize) -> Option<usize> {
        self.0.iter().find(|row| row.kind == RowKind::Removed && row.old >= old).map(|row| row.new)
    }

    /// Each run of changed rows, as the positions of its removed rows and of its added ones.
    fn runs(&self) -> impl Iterator<Item = [Vec<usize>; 2]> {
        let is_change = |row: &Row| !matches!(row.kind, RowKind::Same | RowKind::Header);
        let mut end = 0;
        let runs = self.0.chunk_by(move |one, next| is_change(one) && is_change(next)).map(move |run| {
            end += run.len();
            let of_kind =
                |kind| (end - run.len()..end).filter(|at| self.0[*at].kind == kind).collect::<Vec<_>>();
            [RowKind::Removed, RowKind::Added].map(of_kind)
        });
        runs.filter(|[removed, added]| removed.len() + added.len() > 0)
    }

    /// By the numbers of the new text, which has `line_count` lines.
    pub fn gutter(&self, line_count: usize) -> HashMap<usize, GutterSign> {
        let mut signs = HashMap::default();
        for [removed, added] in self.runs() {
            let tone = if removed.is_empty() { Tone::Fresh } else { Tone::Stale };
            signs.extend(
                added.iter().map(|at| (self.0[*at].new, (tone, if removed.is_empty() { "+" } else { "~" }))),
            );
            if let ([first, ..], []) = (&removed[..], &added[..]) {
                let below = self.0[*first].new;
                signs
                    .insert(below.min(line_count), (Tone::Error, if below > line_count { "_" } else { "‾" }));
            }
        }
        signs
    }

    /// Without the whole `texts`, colours come from the hunks alone, which may start inside a string.
    pub fn document(&self, path: &RepoPath, texts: Option<&[String; 2]>) -> Document {
        let fragments = [RowKind::Removed, RowKind::Added].map(|own| {
            let rows =
                self.0.iter().filter(|row| texts.is_none() && (row.kind == own || row.kind == RowKind::Same));
            rows.flat_map(|row| [row.text, "\n"]).collect::<String>()
        });
        let [old, new] =
            texts.unwrap_or(&fragments).each_ref().map(|text| Coloured::new(Language::of(path, text), text));
        let digits = self.0.iter().map(|row| row.old.max(row.new)).max().unwrap_or(0).to_string().len();
        let stressed = self.stressed_words();
        let starts: Vec<usize> = self.runs().filter_map(|run| run.concat().into_iter().min()).collect();

        let (mut document, mut old_rows, mut new_rows) = (Document::default(), 0, 0);
        for (at, row) in self.0.iter().enumerate() {
            let (side, number, rows_before, tone, ground) = match row.kind {
                RowKind::Header if at == 0 && row.text.is_empty() => continue,
                RowKind::Header => {
                    document.push(Line::of(Tone::Muted, row.text).ruled());
                    continue;
                }
                RowKind::Remark => {
                    document.push(Line::prose(Tone::Muted, row.text));
                    continue;
                }
                RowKind::Same => (&new, row.new, new_rows, Tone::Border, None),
                RowKind::Added => (&new, row.new, new_rows, Tone::Fresh, Some(Background::Added)),
                RowKind::Removed => (&old, row.old, old_rows, Tone::Error, Some(Background::Removed)),
            };
            old_rows += usize::from(row.kind != RowKind::Added);
            new_rows += usize::from(row.kind != RowKind::Removed);
            let index = if texts.is_some() { number.saturating_sub(1) } else { rows_before };
            let code = side.line(index, stressed.get(&at).map_or(&[], Vec::as_slice));
            let line = Line::of(tone, format!("{number:digits$} {}", row.signs)).join(code);
            if starts.binary_search(&at).is_ok() {
                document.note_change();
            }
            document.link([line.wrapped(digits + 4).on(ground)], Target::at(path, row.new.max(1)));
        }
        document
    }

    /// What differs within each line that was rewritten in place, by the row's position.
    fn stressed_words(&self) -> HashMap<usize, Vec<Range<usize>>> {
        let balanced = self.runs().filter(|[removed, added]| removed.len() == added.len());
        let pairs = balanced.flat_map(|[removed, added]| removed.into_iter().zip(added));
        let compare = |(old, new): (usize, usize)| {
            let [before, after] = differing_words(self.0[old].text, self.0[new].text)?;
            Some([(old, before), (new, after)])
        };
        pairs.filter_map(compare).flatten().collect()
    }
}

/// An empty range is numbered by the line before it.
fn first_line(ranges: &str, sign: char) -> usize {
    let range = ranges.split(' ').find_map(|range| range.strip_prefix(sign)).unwrap_or_default();
    let (start, length) = range.split_once(',').unwrap_or((range, "1"));
    start.parse().unwrap_or(1) + usize::from(length == "0")
}

/// The bytes of each text that the other lacks. `None` if most of both differ, when stressing them says nothing.
pub fn differing_words(old: &str, new: &str) -> Option<[Vec<Range<usize>>; 2]> {
    if old.len().max(new.len()) > LONGEST_COMPARED {
        return None;
    }
    let texts = [old, new];
    let words = texts.map(|text| text.split_word_bounds().collect::<Vec<_>>());
    let operations = similar::capture_diff_slices(Algorithm::Myers, &words[0], &words[1]);
    let differing = [0, 1].map(|side| {
        let offset = |word: usize| words[side][..word].iter().map(|word| word.len()).sum::<usize>();
        let changed = operations.iter().filter(|operation| operation.tag() != DiffTag::Equal);
        let ranges =
            changed.map(|operation| if side == 0 { operation.old_range() } else { operation.new_range() });
        ranges.map(|range| offset(range.start)..offset(range.end)).collect::<Vec<_>>()
    });
    let is_mostly_kept =
        |side: usize| 2 * differing[side].iter().map(Range::len).sum::<usize>() <= texts[side].trim().len();
    (is_mostly_kept(0) || is_mostly_kept(1)).then_some(differing)
}

#[cfg(test)]
mod tests {
    use super::*;

    const HUNKS: &str =
        "--- a/x.py\n+++ b/x.py\n@@ -1,5 +1,5 @@\n a = 1\n-b = 20\n+b = 30\n c = 3\n+--- d\n e = 5\n-f = 6\n";

    #[test]
    fn the_gutter_tells_added_changed_and_removed_lines_apart() {
        let mut signs: Vec<_> =
            Diff::parse(HUNKS).gutter(5).into_iter().map(|(line, (_, sign))| (line, sign)).collect();
        signs.sort_unstable();
        assert_eq!(signs, [(2, "~"), (4, "+"), (5, "_")]);
    }

    #[test]
    fn rows_are_numbered_and_only_the_changed_word_is_stressed() {
        let document = Diff::parse(HUNKS).document(&RepoPath::from_stored("x.py"), None);
        let rows: Vec<String> = document.lines.iter().map(Line::text).collect();
        assert_eq!(
            rows,
            ["1  a = 1", "2 -b = 20", "2 +b = 30", "3  c = 3", "4 +--- d", "5  e = 5", "5 -f = 6"]
        );
        let stressed = document.lines[2].spans().iter().filter(|(tone, _)| *tone == Tone::Hit);
        assert!(stressed.map(|(_, text)| text).eq(["30"]));
        assert_eq!(document.changes, [1, 4, 6]);
    }

    #[test]
    fn a_combined_hunk_has_a_sign_for_each_parent() {
        let diff = Diff::parse("@@@ -1,1 -1,1 +1,2 @@@ fn run\n +ours\n+ theirs\n- gone\n");
        let rows: Vec<String> =
            diff.document(&RepoPath::from_stored("x"), None).lines.iter().map(Line::text).collect();
        assert_eq!(rows, ["fn run", "1  +ours", "2 + theirs", "1 - gone"]);
    }
}
