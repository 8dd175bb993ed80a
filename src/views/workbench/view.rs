//! The frame around the tree and the pane: tabs above, states and key hints below.

use ratatui::Frame;
use ratatui::layout::{Margin, Rect};

use super::app::App;
use super::context::{Focus, Typing};
use super::dialogs::Dialog;
use super::file_tree::{self, STATES};
use super::keymap::Action;
use super::panes::PaneId;
use super::search::Search;
use super::theme::{Background, Tone};
use super::widgets::{Canvas, Line, take_bottom, take_left, take_top};
use crate::base::text;

/// Below this width only the side that has the focus is shown.
const NARROW: u16 = 60;
const LONGEST_NOTICE: usize = 4;

/// Returns whether drawing changed something that the rest of the state must catch up with.
pub fn draw(app: &mut App, frame: &mut Frame) -> bool {
    let screen = frame.area();
    let (status, hints) = (status(app), hints(app));
    let App { context, tree, panes, pacting, themes, scan_failure, zoomed, tree_width, places, .. } = app;
    let finder = context.search.lend();
    let mut dialog = context.dialog.take();
    let mut canvas = Canvas::new(frame.buffer_mut(), &themes.current, &context.keys);
    let inset = |area: Rect| area.inner(Margin::new(1, 0));
    canvas.clear(screen);

    let mut body = screen;
    draw_tabs(&mut canvas, take_top(&mut body, 1), context.showing);
    let notice = context.notice.as_ref().map(|notice| notice.rows(inset(screen).width.into()));
    let footer_rows = notice.as_ref().map_or(1, |rows| rows.len().clamp(1, LONGEST_NOTICE));
    let mut footer = inset(take_bottom(&mut body, footer_rows));
    match notice {
        Some(rows) => canvas.lines(&mut footer, &rows),
        None if context.typing == Typing::Search => {
            canvas.typing = dialog.is_none();
            context.search.field.draw(&mut canvas, footer, "/", "search this pane");
        }
        None => draw_hints(&mut canvas, footer, &hints, context.typing),
    }
    let bar = take_bottom(&mut body, 1);
    (places.tree, places.pane) = (body, body);

    let tree_width = match (screen.width < NARROW, context.focus) {
        _ if *zoomed => 0,
        (true, Focus::Tree) => screen.width,
        (true, Focus::Pane) => 0,
        (false, _) => places.fitting_tree_width(tree_width.unwrap_or((screen.width / 6 + 15).min(52))),
    };
    places.tree = take_left(&mut body, tree_width.into());
    places.pane = body;
    for (side, area) in [(Focus::Tree, places.tree), (Focus::Pane, places.pane)] {
        canvas.focused = context.focus == side && dialog.is_none();
        canvas.typing = canvas.focused && matches!(context.typing, Typing::Invited | Typing::Yes);
        canvas.finder = finder.clone().filter(|_| side == Focus::Pane);
        match (side, &scan_failure) {
            _ if area.is_empty() => {}
            (Focus::Tree, failure) => tree.draw(&mut canvas, area, context, failure.is_some()),
            (Focus::Pane, None) => panes.get(context.showing).draw(&mut canvas, area, context),
            (Focus::Pane, Some(error)) => {
                let inside =
                    canvas.frame(area, &Line::of(Tone::Error, "Cannot read the repository"), &Line::blank());
                canvas.failure(inside, error);
            }
        }
    }
    context.search.take_back(canvas.finder.take());
    canvas.line(
        inset(bar),
        &search_status(&context.search)
            .map_or(status.clone(), |search| status.right(Line::of(Tone::Text, "  ").join(search))),
    );
    canvas.shade(bar, Background::Bar);
    if let Some(dialog) = &mut dialog {
        canvas.fade(places.tree.union(places.pane));
        canvas.clear(footer);
        canvas.buttons.clear();
        (canvas.focused, canvas.typing) = (true, true);
        match dialog {
            Dialog::Pact => pacting.draw(&mut canvas, screen, context),
            dialog => dialog.draw(&mut canvas, screen),
        }
    }
    let Canvas { caret, buttons, is_unsettled, .. } = canvas;
    places.buttons = buttons;
    context.dialog = dialog;
    if let Some(caret) = caret {
        frame.set_cursor_position(caret);
    }
    is_unsettled
}

fn search_status(search: &Search) -> Option<Line> {
    let (tone, words) = if search.has_missed() { (Tone::Error, "no match for ") } else { (Tone::Hit, "/") };
    search.is_active().then(|| Line::of(tone, format!("{words}{}", text::clip(&search.field.text(), 12))))
}

fn draw_tabs(canvas: &mut Canvas, mut area: Rect, showing: PaneId) {
    let key = |pane| canvas.keys.key(Action::Show(pane)).map(|key| format!("{key} ")).unwrap_or_default();
    let tab =
        |pane: PaneId, is_short: bool| match pane == showing {
            true => Line::of(Tone::Title, format!(" {}", key(pane)))
                .and(Tone::Strong, format!("{} ", pane.title())),
            false if is_short => Line::of(Tone::Muted, format!(" {}", key(pane))),
            false => Line::of(Tone::Accent, format!(" {}", key(pane)))
                .and(Tone::Muted, format!("{} ", pane.title())),
        };
    let needed = PaneId::ALL.iter().map(|pane| tab(*pane, false).width()).sum::<usize>();
    let [brand, sign] = [" ◆ warlock  ", " ◆ "].map(|name| Line::of(Tone::Title, name));
    let brand = if needed + brand.width() <= area.width.into() { brand } else { sign };
    let spare = usize::from(area.width).checked_sub(needed + brand.width());
    let tabs = PaneId::ALL.map(|pane| (pane, tab(pane, spare.is_none())));
    canvas.line(take_left(&mut area, brand.width()), &brand);
    for (pane, tab) in tabs {
        let place = take_left(&mut area, tab.width());
        canvas.button(place, &tab, Action::Show(pane));
        if pane == showing {
            canvas.shade(place, Background::Tab);
        }
        take_left(&mut area, (spare.unwrap_or(0) / PaneId::ALL.len()).min(1));
    }
}

fn status(app: &App) -> Line {
    let context = &app.context;
    let mut left = match &context.file_tree {
        None if app.scan_failure.is_some() => Line::of(Tone::Error, "✗ states unknown"),
        None => Line::of(Tone::Muted, "scanning…"),
        Some(file_tree) => STATES.iter().zip(file_tree.counts).fold(Line::blank(), |line, (state, count)| {
            let (tone, glyph) = file_tree::look(*state);
            let tone = if count == 0 { Tone::Muted } else { tone };
            line.and(tone, format!("{glyph} {count} {}  ", state.label()))
        }),
    };
    if !context.marks.is_empty() {
        left = left.and(Tone::Accent, format!("✓ {} marked  ", context.marks.len()));
    }
    if context.file_tree.as_ref().is_some_and(|file_tree| file_tree.is_polled) {
        left = left.and(Tone::Stale, "! polling  ");
    } else if let warnings @ 1.. = context.warnings().count() {
        left = left.and(Tone::Stale, format!("! {}  ", text::count(warnings, "warning")));
    }
    left.right(app.panes.run.brief().unwrap_or_else(|| app.pacting.brief()))
}

fn hints(app: &mut App) -> Vec<(Action, &'static str)> {
    let context = &app.context;
    let of_pane = app.panes.get(context.showing).hints(context);
    match (context.typing, context.focus) {
        (Typing::No, Focus::Pane) => {
            let ways_on = if context.search.is_active() {
                vec![
                    (Action::NextStale, "next"),
                    (Action::PreviousStale, "previous"),
                    (Action::Back, "end the search"),
                ]
            } else if app.trail.unbroken > 0 {
                vec![(Action::Back, "back")]
            } else {
                Vec::new()
            };
            let unclaimed =
                of_pane.into_iter().filter(|(action, _)| *action != Action::Back || ways_on.is_empty());
            ways_on
                .iter()
                .copied()
                .chain(unclaimed)
                .chain([(Action::Focus, "tree"), (Action::Palette, "actions")])
                .collect()
        }
        (Typing::No, Focus::Tree) => {
            // The tree is offered a key first.
            let of_tree = app.tree.hints(context);
            let unclaimed = of_pane.into_iter().filter(|(action, _)| {
                *action != Action::Back || of_tree.iter().all(|(claimed, _)| claimed != action)
            });
            unclaimed
                .chain(of_tree.iter().copied())
                .chain([
                    (Action::Focus, "pane"),
                    (Action::Palette, "actions"),
                    (Action::Symbols, "symbols"),
                    (Action::Grep, "grep"),
                ])
                .collect()
        }
        (_, Focus::Tree) => vec![(Action::Open, "keep the filter"), (Action::Back, "clear it")],
        (_, Focus::Pane) => {
            vec![(Action::Open, "open"), (Action::Back, "stop typing"), (Action::Focus, "tree")]
        }
    }
}

/// Help and quit keep their place at the right, whatever else fits.
fn draw_hints(canvas: &mut Canvas, mut area: Rect, hints: &[(Action, &str)], typing: Typing) {
    let lasting = [(Action::Help, "help"), (Action::Quit, "quit")];
    let lasting = if typing == Typing::No { &lasting[..] } else { &[] };
    let widths =
        lasting.iter().filter_map(|(action, label)| canvas.hint(*action, label)).map(|hint| hint.width() + 2);
    let room = usize::from(area.width).saturating_sub(widths.sum());
    canvas.hints(take_left(&mut area, room), hints);
    take_left(&mut area, 2);
    canvas.hints(area, lasting);
}
