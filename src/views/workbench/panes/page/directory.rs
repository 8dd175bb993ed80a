//! A directory's page without its receipts, after the reasons why it is stale.

use super::{Sheet, signature};
use crate::base::{RepoPath, text};
use crate::map::index::page::Line as PageLine;
use crate::map::index::{Change, ChangeKind, Freshness, Map, Page};
use crate::views::workbench::file_tree;
use crate::views::workbench::theme::Tone;
use crate::views::workbench::widgets::Line;

const CHANGES_SHOWN: usize = 200;

pub fn sheet(map: &Map, path: &RepoPath) -> Sheet {
    let Some(status) = map.directory(path) else { return Sheet::Unpacted(0, 0) };
    let mut lines = changes(map, path);
    if status.folded {
        lines.extend(folded(map, path));
        return Sheet::Directory(lines);
    }
    if let Some(directory) = map.snapshot().directory(path).filter(|directory| directory.chained) {
        let below = map.snapshot().page_entries(directory).map(|(name, _)| name).collect::<String>();
        let explanation =
            format!("It holds only `{below}/`, so it needs no page: the line above names both.");
        lines.push(Line::blank().and_markup(Tone::Muted, &explanation).wrapped(0));
        return Sheet::Directory(lines);
    }
    let Some(page) = map.page(path) else {
        if let Some(obstacle) = obstacle(map, path) {
            return Sheet::Directory(vec![obstacle]);
        }
        let pages = map.directories_within(path).filter(|directory| !directory.folded).count();
        return Sheet::Unpacted(map.snapshot().files_within(path).len(), pages);
    };
    lines.extend(page.purposes.iter().map(|purpose| prose(purpose).wrapped(0)));
    for (title, entries) in [("Directories", &page.directories), ("Files", &page.files)] {
        if !entries.is_empty() {
            lines.extend([Line::blank(), Line::heading(title)]);
            lines.extend(entries.iter().flat_map(|line| entry(map, &page, line)));
        }
    }
    let written = status.lines;
    let authors = [
        (written.model, "by a model"),
        (written.builtin + written.measured, "built-in"),
        (written.repaired, "repaired"),
    ];
    let authors =
        authors.iter().filter(|(lines, _)| *lines > 0).map(|(lines, author)| format!("{lines} {author}"));
    lines.extend([
        Line::blank(),
        Line::prose(Tone::Muted, format!("Lines: {}", authors.collect::<Vec<_>>().join(", "))),
    ]);
    Sheet::Directory(lines)
}

/// Why a directory's page can be neither read nor written.
pub fn obstacle(map: &Map, path: &RepoPath) -> Option<Line> {
    let directory = map.snapshot().directory(path)?;
    let obstacle = directory.page.obstacle(&directory.page_path())?;
    Some(Line::of(Tone::Error, format!("✗ {obstacle}")).wrapped(2))
}

fn changes(map: &Map, path: &RepoPath) -> Vec<Line> {
    let changes: Vec<&Change> = map.changes_within(path).collect();
    if changes.is_empty() {
        return Vec::new();
    }
    let row = |change: &&Change| {
        let tone = match change.kind {
            ChangeKind::Unreadable | ChangeKind::DamagedPage | ChangeKind::Removed => Tone::Error,
            _ => Tone::Stale,
        };
        let below = change.path.relative_to(path).filter(|below| !below.is_root());
        Line::of(tone, format!("{:11}", change.kind.label())).and_path(below.as_ref().unwrap_or(&change.path))
    };
    let heading = Line::of(Tone::Stale, text::count(changes.len(), "change") + " since the pact").ruled();
    let more = changes.len().checked_sub(CHANGES_SHOWN).filter(|more| *more > 0);
    let more = more.map(|more| Line::of(Tone::Muted, format!("and {} more", text::grouped(more as u64))));
    [heading]
        .into_iter()
        .chain(changes.iter().take(CHANGES_SHOWN).map(row))
        .chain(more)
        .chain([Line::blank()])
        .collect()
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

fn entry(map: &Map, page: &Page, line: &PageLine) -> Vec<Line> {
    let (path, name) = (page.path.join(&line.name), RepoPath::from_stored(&line.name));
    let has_changed = map.changes_within(&path).next().is_some();
    let title = match &line.size {
        Some(size) => {
            let state = if has_changed { Freshness::Stale } else { Freshness::Fresh };
            let glyph = Line::of(file_tree::look(state).0, format!("{} ", file_tree::file_glyph(state)));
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
