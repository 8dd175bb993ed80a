//! The Ask pane: the files that a task concerns, as it is typed.

use std::ops::RangeInclusive;
use std::sync::Arc;

use ratatui::layout::Rect;

use super::{Hints, Pane, Target};
use crate::base::{Error, RepoPath, Result, text};
use crate::map::index::Snapshot;
use crate::search::route::Hit;
use crate::views::workbench::context::{Badges, Context, Focus};
use crate::views::workbench::effect::Tools;
use crate::views::workbench::effect::{Lane, Remote, Reply};
use crate::views::workbench::export::Export;
use crate::views::workbench::keymap::Action;
use crate::views::workbench::theme::Tone;
use crate::views::workbench::widgets::{Browser, Canvas, Field, Line, Pointer, chart, source, take_top};
use crate::views::workbench::{app, file_tree};

const HITS: usize = 20;
/// Only the best are lit, or the tree would be all light.
const LIT_HITS: usize = 9;
/// Lines shown above the symbol that the preview goes to.
const LEAD_IN: usize = 2;

/// A task, and the scan that it was asked of.
type Question = (String, u64);
/// A file, the lines to light in it, and the edition of the files.
type Excerpt = (RepoPath, Vec<RangeInclusive<usize>>, u64);

pub enum AskMsg {
    Hits(Reply<Question, Vec<Hit>>),
    Preview(Reply<Excerpt, Vec<Line>>),
}

pub struct AskPane {
    task: Field,
    hits: Remote<Question, Vec<Hit>>,
    preview: Remote<Excerpt, Vec<Line>>,
    browser: Browser,
    /// Which of the selected hit's symbols the preview and the editor go to.
    symbol: usize,
    lit: Badges,
}

impl AskPane {
    pub fn new() -> Self {
        Self {
            task: Field::default(),
            hits: Remote::new(Lane::Ask),
            preview: Remote::new(Lane::Preview),
            browser: Browser::default(),
            symbol: 0,
            lit: Badges::default(),
        }
    }

    pub fn task(&self) -> String {
        self.task.text()
    }

    fn hits(&self) -> &[Hit] {
        self.hits.value().map_or(&[], Vec::as_slice)
    }

    fn hit(&self) -> Option<&Hit> {
        self.hits().get(self.browser.list.at)
    }

    fn line(&self) -> Option<usize> {
        Some(self.hit()?.symbols.get(self.symbol)?.start)
    }

    pub fn receive(&mut self, message: AskMsg) {
        match message {
            AskMsg::Hits(reply) => {
                let task = |pane: &Self| pane.hits.key().map(|(task, _)| task.clone());
                let (asked, selected) = (task(self), self.hit().map(|hit| hit.path.clone()));
                self.hits.receive(reply);
                let ranks = self.hits().iter().take(LIT_HITS).zip(1..);
                self.lit =
                    Arc::new(ranks.map(|(hit, rank)| (hit.path.clone(), format!("#{rank}"))).collect());
                // After a save the same question keeps its place; a new one starts at its best hit.
                match self.hits().iter().position(|hit| Some(&hit.path) == selected.as_ref()) {
                    Some(place) if asked == task(self) => self.browser.list.at = place,
                    _ => {
                        self.browser = Browser { reading: self.browser.reading, ..Browser::default() };
                        self.start_at_first_symbol();
                    }
                }
            }
            AskMsg::Preview(reply) => {
                let shown = self.preview.key().map(|(path, ..)| path.clone());
                if self.preview.receive(reply) && self.preview.key().map(|(path, ..)| path) != shown.as_ref()
                {
                    self.go_to_symbol();
                }
            }
        }
    }

    fn start_at_first_symbol(&mut self) {
        self.symbol = 0;
        self.go_to_symbol();
    }

    fn go_to_symbol(&mut self) {
        self.browser.reader.go_to(self.line().map_or(0, |line| line.saturating_sub(1 + LEAD_IN)));
    }

    fn export(&self) -> Export {
        let task = self.task();
        Export::new("the hits", move |tools| {
            let hits = find_hits(tools, &tools.snapshot()?, task.trim())?;
            if hits.is_empty() {
                Err(Error::input("no file matches, so nothing was copied; try other words"))
            } else {
                Ok(hits.iter().map(Hit::to_string).collect::<Vec<_>>().join("\n"))
            }
        })
    }

    /// Why the hit was chosen, and its symbols.
    fn reasons(&self, hit: &Hit) -> Vec<Line> {
        let symbols =
            hit.symbols.iter().enumerate().fold(Line::labelled("see", 5), |line, (number, symbol)| {
                let tone = if number == self.symbol { Tone::Hit } else { Tone::Code };
                line.and(tone, &symbol.name).and(Tone::Muted, format!(":{}-{}  ", symbol.start, symbol.end))
            });
        let why = Line::labelled("why", 5).and_markup(Tone::Text, &hit.why);
        if hit.symbols.is_empty() { vec![why] } else { vec![why, symbols] }
    }
}

fn find_hits(tools: &Tools, snapshot: &Arc<Snapshot>, task: &str) -> Result<Vec<Hit>> {
    tools.live.router().route(snapshot, &RepoPath::root(), task, HITS, &tools.warnings())
}

impl Pane for AskPane {
    fn sync(&mut self, context: &mut Context) {
        let Some(file_tree) = context.file_tree.clone() else { return };
        let snapshot = Arc::clone(file_tree.snapshot());
        let question = (self.task.text().trim().to_owned(), file_tree.scan);
        self.hits.want(
            question,
            context,
            |reply| app::Msg::Ask(AskMsg::Hits(reply)),
            move |(task, _), tools, _| {
                // With no task yet, the time goes into the index that the first one will need.
                if task.is_empty() {
                    tools.live.router().prepare(&snapshot, &tools.warnings()).map(|()| Vec::new())
                } else {
                    find_hits(tools, &snapshot, task)
                }
            },
        );
        let Some(hit) = self.hit() else { return };
        let lit = hit.symbols.iter().map(|symbol| symbol.start..=symbol.end).collect();
        let excerpt = (hit.path.clone(), lit, file_tree.edition);
        self.preview.want(
            excerpt,
            context,
            |reply| app::Msg::Ask(AskMsg::Preview(reply)),
            |(path, lit, _), tools, _| Ok(source::of_content(path, &tools.index().repo().read(path)?, lit)),
        );
    }

    fn is_loading(&self) -> bool {
        let awaits_hits = !self.task().trim().is_empty() && self.hits.lags_in(|(task, _)| task);
        awaits_hits || self.browser.reading && self.preview.lags_in(|(path, ..)| path)
    }

    fn act(&mut self, action: Action, context: &mut Context) -> bool {
        let (before, length) = (self.browser.list.at, self.hits().len());
        let symbols = self.hit().map_or(0, |hit| hit.symbols.len());
        match action {
            Action::Open if self.browser.reading => context.destination = self.target(context),
            Action::Retry if self.hits.has_failed() => self.hits.forget(),
            Action::Copy if context.focus == Focus::Pane && !self.task().trim().is_empty() => {
                self.export().copy(context)
            }
            Action::NextView | Action::PreviousView if symbols > 0 => {
                self.symbol =
                    (self.symbol + if action == Action::NextView { 1 } else { symbols - 1 }) % symbols;
                self.go_to_symbol();
            }
            _ => {
                let is_handled = self.browser.step(action, Some(length));
                if self.browser.list.at != before {
                    self.start_at_first_symbol();
                }
                return is_handled;
            }
        }
        true
    }

    fn point(&mut self, pointer: Pointer, _: &mut Context) {
        let before = self.browser.list.at;
        self.browser.point(pointer, Some(self.hits().len()));
        if self.browser.list.at != before {
            self.start_at_first_symbol();
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, _: &Context) {
        let corner = match self.hits().len() {
            _ if self.hits.is_pending() => "…".to_owned(),
            0 => String::new(),
            hits => text::count(hits, "file"),
        };
        let mut inside = canvas.frame(area, &Line::of(Tone::Strong, "Ask"), &Line::of(Tone::Muted, corner));
        self.task.draw(canvas, take_top(&mut inside, 1), "›", "a task, a bug report or a stack trace");
        self.browser.reading &= !canvas.typing;
        if !self.browser.reading {
            canvas.line(take_top(&mut inside, 1), &Line::blank().ruled());
        }
        let (Some(hit), Some(hits)) = (self.hit(), self.hits.value()) else {
            let title = |words: &str| Line::of(Tone::Strong, words);
            let promise = "Say what you need to do. The files that it concerns appear as you type, and light up in the tree.";
            return match self.hits.outcome() {
                Some(Err(error)) => canvas.failure(inside, error),
                _ if self.task.text().trim().is_empty() => {
                    canvas.notice(inside, title("Ask the map"), promise, &[])
                }
                _ if self.hits.is_pending() => canvas.loading(inside, "Reading the repository"),
                _ => canvas.notice(
                    inside,
                    title("No file matches"),
                    "Try words that the code itself would use.",
                    &[],
                ),
            };
        };
        let best = hits.first().map_or(0.0, |best| best.score);
        let item = |number: usize| {
            let hit = &hits[number];
            let (tone, glyph) = file_tree::look(hit.state);
            let name = Line::of(Tone::Muted, format!("{:>2} ", number + 1)).and(tone, format!("{glyph} "));
            [
                name.and_path(&hit.path).right(chart::gauge(Tone::Accent, hit.score, best, 5)),
                Line::of(Tone::Text, "     ").and_markup(Tone::Muted, &hit.line),
            ]
        };
        let heading = [vec![Line::blank().and_path(&hit.path).ruled()], self.reasons(hit)].concat();
        let failure = self.preview.outcome().and_then(|outcome| outcome.as_ref().err());
        let failure: Vec<Line> = failure.iter().map(|error| Line::prose(Tone::Error, error)).collect();
        let is_current = self.preview.key().is_some_and(|(path, ..)| *path == hit.path);
        let preview = self.preview.value().unwrap_or(&failure);
        self.browser.draw(
            canvas,
            inside,
            (hits.len(), item),
            (&heading, if is_current { preview } else { &[] }),
        );
    }

    fn hints(&self, context: &Context) -> Hints {
        match (context.focus, self.hit()) {
            (Focus::Tree, _) | (_, None) => vec![(Action::Type, "ask")],
            _ if self.browser.reading => {
                vec![
                    (Action::Back, "hits"),
                    (Action::Open, "source"),
                    (Action::NextView, "next symbol"),
                    (Action::Edit, "edit here"),
                ]
            }
            _ => vec![
                (Action::Open, "preview"),
                (Action::Edit, "edit"),
                (Action::Type, "ask"),
                (Action::Mark, "mark"),
                (Action::Copy, "copy"),
            ],
        }
    }

    fn target(&self, _: &Context) -> Option<Target> {
        self.hit().map(|hit| Target { path: hit.path.clone(), line: self.line() })
    }

    fn field(&mut self) -> Option<&mut Field> {
        Some(&mut self.task)
    }

    fn invites_typing(&self) -> bool {
        self.task.is_empty()
    }

    fn lit(&self) -> Badges {
        Arc::clone(&self.lit)
    }
}
