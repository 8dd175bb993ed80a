//! A directory's page without its receipts, after the reasons why it is stale.

use std::cmp::Reverse;

use crate::base::{RepoPath, text};
use crate::map::drift::{Drift, Drifted};
use crate::map::index::page::Line as PageLine;
use crate::map::index::{Author, Change, ChangeKind, Freshness, Map, Page, PageFile};
use crate::source::outline::part::Part;
use crate::source::repo::PAGE_NAME;
use crate::views::workbench::change::drift_badge;
use crate::views::workbench::file_tree;
use crate::views::workbench::grades::{Grades, drift_look};
use crate::views::workbench::target::Target;
use crate::views::workbench::theme::Tone;
use crate::views::workbench::widgets::{Document, Line};

const CHANGES_SHOWN: usize = 200;

/// For a directory that wants a page and has none: how many files and pages a pact of `scope` would take.
pub fn unpacted(map: &Map, path: &RepoPath, scope: &RepoPath) -> Option<(usize, usize)> {
    let directory = map.snapshot().directory(path)?;
    let pages = || map.directories_within(scope).filter(|directory| !directory.folded).count();
    let lacks_page = directory.page == PageFile::Absent && !directory.folded && !directory.chained;
    lacks_page.then(|| (directory.subtree.len(), pages()))
}

pub fn document(map: &Map, grades: &Grades, path: &RepoPath) -> Document {
    let Some((status, directory)) = map.directory(path).zip(map.snapshot().directory(path)) else {
        return Document::default();
    };
    if let Some(obstacle) = obstacle(map, path).filter(|_| directory.wants_page()) {
        return vec![obstacle].into();
    }
    let mut document = changes(map, grades, path);
    if status.folded {
        document.lines.extend(folded(map, path));
    } else if directory.chained {
        let below = map.snapshot().page_entries(directory).map(|(name, _)| name).collect::<String>();
        let explanation =
            format!("It holds only `{below}/`, so it needs no page: the line above names both.");
        document.link(
            [Line::blank().and_markup(Tone::Muted, &explanation).wrapped(0)],
            Target::whole(&path.join(&below)),
        );
    } else if let Some(page) = map.page(path) {
        document.append(of_page(map, grades, &page));
        document.section(authors(map, path));
    }
    document
}

fn of_page(map: &Map, grades: &Grades, page: &Page) -> Document {
    let mut document =
        Document::from(page.purposes.iter().map(|purpose| prose(purpose).wrapped(0)).collect::<Vec<_>>());
    if map.changes_within(&page.path).any(|change| change.path == page.path) {
        let remark = "The page above has not caught up with this one, and is stale for it.";
        document.push(Line::prose(Tone::Muted, remark));
    }
    for (title, entries) in [("Directories", &page.directories), ("Files", &page.files)] {
        if !entries.is_empty() {
            document.section(Line::heading(title));
        }
        for line in entries {
            document.link(entry(map, grades, page, line), Target::whole(&page.path.join(&line.name)));
        }
    }
    document
}

fn authors(map: &Map, path: &RepoPath) -> Line {
    let written = map.directory(path).map(|status| status.lines).unwrap_or_default();
    let authors = [
        (written.model, "by a model"),
        (written.builtin + written.measured, "built-in"),
        (written.repaired, "repaired"),
    ];
    let authors =
        authors.iter().filter(|(lines, _)| *lines > 0).map(|(lines, author)| format!("{lines} {author}"));
    Line::prose(Tone::Muted, format!("Lines: {}", authors.collect::<Vec<_>>().join(", ")))
}

/// Marks a line that a model wrote, or kept failing to write.
pub fn signature(author: Author) -> Line {
    match author {
        Author::Model => Line::of(Tone::Accent, format!(" {}", file_tree::MODEL_GLYPH)),
        Author::Repaired => Line::of(Tone::Stale, " (repaired)"),
        Author::Builtin | Author::Measured => Line::blank(),
    }
}

/// Why a directory's page can be neither read nor written.
pub fn obstacle(map: &Map, path: &RepoPath) -> Option<Line> {
    let directory = map.snapshot().directory(path)?;
    let obstacle = directory.page.obstacle(&directory.page_path())?;
    Some(Line::of(Tone::Error, format!("✗ {obstacle}")).wrapped(2))
}

/// Those that matter most come first: by drift, then the product before its tests, and what is gone before what is new.
fn changes(map: &Map, grades: &Grades, path: &RepoPath) -> Document {
    // A change of the directory's own line stales the page above, and not this one.
    let is_folded = map.directory(path).is_some_and(|status| status.folded);
    let own = map.changes_within(path).filter(|change| is_folded || change.path != *path);
    let mut rows: Vec<(&Change, Option<&Drifted>)> = Vec::new();
    for change in own {
        match grades.folded_in(&change.path) {
            [] => rows
                .push((change, grades.of(&change.path).filter(|graded| graded.change.kind == change.kind))),
            files => rows.extend(files.iter().map(|file| (&file.change, Some(file)))),
        }
    }
    let is_listed_where_it_went =
        |graded: &Drifted| graded.moved_to.as_ref().is_some_and(|to| to.is_within(path));
    rows.retain(|(_, graded)| !graded.is_some_and(is_listed_where_it_went));
    if rows.is_empty() {
        return Document::default();
    }
    rows.sort_by_cached_key(|(change, graded)| {
        let drift = graded.map_or(Drift::Unknown, |graded| graded.drift);
        let of_kind =
            [ChangeKind::Removed, ChangeKind::Edited, ChangeKind::Added].map(|kind| change.kind != kind);
        (Reverse(drift), Part::of(&change.path), of_kind)
    });

    let heading = Line::of(Tone::Stale, text::count(rows.len(), "change") + " since the pact").ruled();
    let mut document = Document::from(vec![heading]);
    for (change, graded) in rows.iter().take(CHANGES_SHOWN) {
        let is_of_page = change.path.name() == PAGE_NAME;
        let target = Target::whole(if is_of_page { &change.holder } else { &change.path });
        document.link([change_row(map, path, change, *graded)], target);
    }
    if let more @ 1.. = rows.len().saturating_sub(CHANGES_SHOWN) {
        document.push(Line::of(Tone::Muted, format!("and {} more", text::grouped(more as u64))));
    }
    document.push(Line::blank());
    document
}

fn change_row(map: &Map, directory: &RepoPath, change: &Change, graded: Option<&Drifted>) -> Line {
    let is_moved = graded.is_some_and(|graded| graded.moved_from.is_some() || graded.moved_to.is_some());
    let is_conflicted = || map.page(&change.holder).is_some_and(|page| page.is_conflicted);
    let (tone, label) = match change.kind {
        _ if is_moved => (Tone::Stale, "moved"),
        ChangeKind::DamagedPage if is_conflicted() => (Tone::Error, "conflicted"),
        ChangeKind::Unreadable | ChangeKind::DamagedPage | ChangeKind::Removed => {
            (Tone::Error, change.kind.label())
        }
        _ => (Tone::Stale, change.kind.label()),
    };
    let below = change.path.relative_to(directory).filter(|below| !below.is_root());
    let row = Line::of(tone, format!("{label:11}")).and_path(below.as_ref().unwrap_or(&change.path));
    row.right(graded.map(|graded| drift_badge(graded.drift)).unwrap_or_default())
}

/// A folded directory, or a file in one, is spoken for by one line on the nearest page above.
pub fn folded(map: &Map, path: &RepoPath) -> Vec<Line> {
    let is_folded = |path: &RepoPath| map.directory(path).is_none_or(|directory| directory.folded);
    let top = path.ancestors().take_while(is_folded).last().unwrap_or_else(|| path.clone());
    let page = top.parent().and_then(|holder| map.page(&holder));
    let line = page.as_ref().and_then(|page| page.directory(top.name(), None));
    let explanation = format!(
        "`{top}/` is folded: it has one line on the page above it, and no page of its own. Its files are still watched, routed to and packed. `.warlockfold` changes that."
    );
    let line = line.into_iter().flat_map(|line| [prose(line).wrapped(0), Line::blank()]);
    line.chain([Line::blank().and_markup(Tone::Muted, &explanation).wrapped(0)]).collect()
}

fn prose(line: &PageLine) -> Line {
    Line::blank().and_markup(Tone::Text, &line.prose).join(signature(line.author))
}

fn entry(map: &Map, grades: &Grades, page: &Page, line: &PageLine) -> Vec<Line> {
    let (path, name) = (page.path.join(&line.name), RepoPath::from_stored(&line.name));
    let has_changed = map.changes_within(&path).next().is_some();
    let title = match &line.size {
        Some(size) => {
            let state = if has_changed { Freshness::Stale } else { Freshness::Fresh };
            let drift = grades.of(&path).filter(|_| has_changed).map(|graded| drift_look(graded.drift));
            let (tone, glyph) = drift.unwrap_or((file_tree::look(state).0, file_tree::file_glyph(state)));
            let glyph = Line::of(tone, format!("{glyph} "));
            glyph.and(Tone::Strong, name).and(Tone::Muted, format!("  {size}"))
        }
        None => {
            let (tone, glyph) =
                file_tree::look(map.directory(&path).map_or(Freshness::Stale, |below| below.state));
            Line::of(tone, format!("{glyph} ")).and(Tone::Strong, format!("{name}/"))
        }
    };
    let indented = |line: Line| Line::of(Tone::Text, "  ").join(line).wrapped(2);
    let more = if line.more > 0 { format!(" (+{})", line.more) } else { String::new() };
    let names =
        (!line.names.is_empty()).then(|| indented(Line::of(Tone::Muted, line.names.join(", ") + &more)));
    [title, indented(prose(line))].into_iter().chain(names).collect()
}
