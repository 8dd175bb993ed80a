//! How the tree looks.

use ratatui::layout::Rect;

use super::{Keeping, Tree};
use crate::base::{RepoPath, text};
use crate::map::drift::Drift;
use crate::map::index::Freshness;
use crate::views::workbench::context::Context;
use crate::views::workbench::file_tree::{self, FileTree, Node};
use crate::views::workbench::grades::drift_look;
use crate::views::workbench::theme::Tone;
use crate::views::workbench::widgets::{Canvas, Line, middle, take_top};

/// From this width, files show their sizes.
const ROOMY: u16 = 34;
/// Indentation gives way so that a name keeps about this much.
const NAME_WIDTH: usize = 16;

impl Tree {
    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect, context: &Context, has_failed: bool) {
        let title = match self.keeping {
            Keeping::Stale => Line::of(Tone::Strong, "Stale only"),
            Keeping::NamesDrift => Line::of(Tone::Strong, "Names drift only"),
            Keeping::All if self.partly_shown.is_empty() => Line::of(Tone::Strong, "Files"),
            Keeping::All if self.lit.is_empty() => Line::of(Tone::Hit, "Some hidden"),
            Keeping::All => Line::of(Tone::Hit, "Hits only"),
        };
        let corner = match (self.matches.value(), &context.file_tree) {
            _ if self.matches.is_pending() => "…".to_owned(),
            (Some(matches), _) => format!("{} found", text::grouped(matches.files as u64)),
            (None, Some(file_tree)) => text::grouped(file_tree.snapshot().files().len() as u64),
            (None, None) => String::new(),
        };
        let mut inside = canvas.frame(area, &title, &Line::of(Tone::Muted, corner));
        self.room = inside.height.into();
        if canvas.typing || !self.filter.is_empty() {
            self.filter.draw(canvas, take_top(&mut inside, 1), "/", "part of a path");
        }
        let file_tree = match &self.file_tree {
            _ if has_failed => return,
            Some(file_tree) => file_tree,
            None => return canvas.loading(inside, "Scanning"),
        };
        let mut list = std::mem::take(&mut self.list);
        list.draw(canvas, inside, self.rows.len(), |row| [self.row(file_tree, row, inside.width, context)]);
        self.list = list;
        if self.rows.len() == 1 && file_tree.nodes.first().is_some_and(|root| self.is_open(root)) {
            let reason = match self.keeping {
                _ if !self.filter.is_empty() => "No path matches.",
                Keeping::Stale => "Nothing is stale.",
                Keeping::NamesDrift => "No line is known to be wrong.",
                Keeping::All => "There are no files yet.",
            };
            take_top(&mut inside, 1);
            canvas.notice(inside, Line::of(Tone::Muted, reason), "", &[]);
        }
    }

    fn row(&self, file_tree: &FileTree, row: usize, width: u16, context: &Context) -> Line {
        // A chain has the state of its first directory, which covers the others.
        let (at, start) = (self.rows[row], file_tree.row_start(self.rows[row]));
        let (node, first) = (&file_tree.nodes[at], &file_tree.nodes[start]);
        let (tone, glyph) = look(first, context);
        let guides = Line::of(Tone::Border, guides(node.depth.saturating_sub(1), width.into()));
        let (lead, name_tone, name) = if node.depth == 0 {
            (guides.and(tone, format!("{glyph} ")), Tone::Strong, context.repository_name())
        } else if node.is_directory {
            let shows_children = self.rows.get(row + 1).is_some_and(|next| *next < node.end);
            let arrow = if shows_children && !self.partly_shown.contains(&at) { "▾ " } else { "▸ " };
            let chain = node.path.relative_to(&first.path.parent().unwrap_or_default()).unwrap_or_default();
            (guides.and(Tone::Muted, arrow).and(tone, format!("{glyph} ")), tone, format!("{chain}/"))
        } else {
            let unlit = if context.has_changed(&node.path) { tone } else { Tone::Text };
            let name_tone = if self.lit.contains_key(&node.path) { Tone::Hit } else { unlit };
            (
                guides.and(tone, format!("  {glyph} ")),
                name_tone,
                RepoPath::from_stored(node.path.name()).to_string(),
            )
        };
        let remark = if file_tree.nodes[start..=at].iter().any(|node| context.marks.contains(&node.path)) {
            Line::of(Tone::Title, "✓")
        } else if self.partly_shown.contains(&at) {
            let hidden = file_tree
                .children(at)
                .filter(|child| self.rows.binary_search(&file_tree.row_end(*child)).is_err());
            Line::of(Tone::Muted, format!("+{}", hidden.count()))
        } else {
            self.remark(first, width, context)
        };
        let room = usize::from(width).saturating_sub(lead.width());
        // A size gives way to the name. Any other remark says more than the middle of a name does.
        let is_size = !node.is_directory && remark.spans().iter().all(|(tone, _)| *tone == Tone::Muted);
        let beside = room.saturating_sub(remark.width() + usize::from(remark.width() > 0));
        if is_size && Line::of(name_tone, &name).width() > beside {
            return lead.and(name_tone, middle(&name, room));
        }
        lead.and(name_tone, middle(&name, beside)).right(remark)
    }

    fn remark(&self, node: &Node, width: u16, context: &Context) -> Line {
        match self.lit.get(&node.path) {
            Some(badge) => Line::of(Tone::Hit, badge),
            None if node.is_directory && node.state != Freshness::Fresh && node.changes > 0 => {
                let (tone, glyph) = drift_look(Drift::Names);
                let sign = if context.grades.holds_names_drift(&node.path) {
                    format!("{glyph} ")
                } else {
                    String::new()
                };
                Line::of(tone, sign).and(Tone::Stale, node.changes)
            }
            None if node.state == Freshness::Unpacted && node.progress.0 > 0 => {
                Line::of(Tone::Fresh, node.progress.0).and(Tone::Muted, format!("/{}", node.progress.1))
            }
            None if node.by_model => Line::of(Tone::Accent, file_tree::MODEL_GLYPH),
            None if width < ROOMY => Line::blank(),
            None if node.is_directory && node.folded => Line::of(Tone::Muted, "folded"),
            None if node.is_directory => Line::blank(),
            None => Line::of(Tone::Muted, text::size(node.size)),
        }
    }
}

/// A changed file has the look of its drift, once that is graded.
fn look(node: &Node, context: &Context) -> (Tone, &'static str) {
    if node.is_directory {
        return file_tree::look(node.state);
    }
    let graded = context.grades.of(&node.path).filter(|_| context.has_changed(&node.path));
    let ungraded = (file_tree::look(node.state).0, file_tree::file_glyph(node.state));
    graded.map_or(ungraded, |graded| drift_look(graded.drift))
}

/// The first levels take two columns and deeper ones take one, so no row starts left of its parent.
fn guides(levels: usize, width: usize) -> String {
    let wide = levels.min(width.saturating_sub(NAME_WIDTH + 2) / 2);
    "│ ".repeat(wide) + &"│".repeat((levels - wide).min(NAME_WIDTH / 2))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deeper_row_is_never_indented_less() {
        for width in [10, 24, 60] {
            let indents: Vec<usize> = (0..40).map(|levels| guides(levels, width).chars().count()).collect();
            assert!(indents.is_sorted() && indents[39] < width, "{width}: {indents:?}");
        }
    }
}
