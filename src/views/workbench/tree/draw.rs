//! How the tree looks.

use ratatui::layout::Rect;

use super::Tree;
use crate::base::{RepoPath, text};
use crate::map::index::Freshness;
use crate::views::workbench::context::Context;
use crate::views::workbench::file_tree::{self, Node};
use crate::views::workbench::theme::Tone;
use crate::views::workbench::widgets::{Canvas, Line, take_top};

/// From this width, files show their sizes.
const ROOMY: u16 = 34;
/// Indentation gives way so that a name keeps about this much.
const NAME_WIDTH: usize = 16;

impl Tree {
    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect, context: &Context, has_failed: bool) {
        let title = Line::of(Tone::Strong, if self.stale_only { "Stale only" } else { "Files" });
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
        list.draw(canvas, inside, self.rows.len(), |row| {
            let node = &file_tree.nodes[self.rows[row]];
            let shows_children = self.rows.get(row + 1).is_some_and(|next| *next < node.end);
            [self.row(node, shows_children, inside.width, context)]
        });
        self.list = list;
        if self.rows.len() == 1 && file_tree.nodes.first().is_some_and(|root| self.is_open(root)) {
            let reason = match self.stale_only {
                _ if !self.filter.is_empty() => "No path matches.",
                true => "Nothing is stale.",
                false => "There are no files yet.",
            };
            take_top(&mut inside, 1);
            canvas.notice(inside, Line::of(Tone::Muted, reason), "", &[]);
        }
    }

    fn row(&self, node: &Node, shows_children: bool, width: u16, context: &Context) -> Line {
        let guides = guides(node.depth.saturating_sub(1), width.into());
        let (tone, glyph) = file_tree::look(node.state);
        let name = RepoPath::from_stored(node.path.name());
        let badge = self.lit.get(&node.path);
        let line = Line::of(Tone::Border, guides);
        let arrow = if shows_children { "▾ " } else { "▸ " };
        let line = match node.is_directory {
            true if node.depth == 0 => {
                line.and(tone, format!("{glyph} ")).and(Tone::Strong, context.repository_name())
            }
            true => line.and(Tone::Muted, arrow).and(tone, format!("{glyph} {name}/")),
            false => {
                let name_tone = match node.state {
                    _ if badge.is_some() => Tone::Hit,
                    Freshness::Stale => tone,
                    _ => Tone::Text,
                };
                line.and(tone, format!("  {} ", file_tree::file_glyph(node.state))).and(name_tone, name)
            }
        };
        let remark = match badge {
            Some(badge) => Line::of(Tone::Hit, badge),
            None if node.is_directory && node.state != Freshness::Fresh && node.changes > 0 => {
                Line::of(Tone::Stale, node.changes)
            }
            None if node.state == Freshness::Unpacted && node.progress.0 > 0 => {
                Line::of(Tone::Fresh, node.progress.0).and(Tone::Muted, format!("/{}", node.progress.1))
            }
            None if node.by_model => Line::of(Tone::Accent, file_tree::MODEL_GLYPH),
            None if width < ROOMY => Line::blank(),
            None if node.is_directory && node.folded => Line::of(Tone::Muted, "folded"),
            None if node.is_directory => Line::blank(),
            None => Line::of(Tone::Muted, text::size(node.size)),
        };
        line.right(if context.marks.contains(&node.path) { Line::of(Tone::Title, "✓") } else { remark })
    }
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
