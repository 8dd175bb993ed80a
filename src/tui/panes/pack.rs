//! The Pack pane: a task's code inside a token budget, rebuilt on every key and every save.

use std::collections::BTreeSet;
use std::sync::Arc;

use ratatui::layout::Rect;

use super::{Hints, Pane};
use crate::base::tokens::Tokenizer;
use crate::base::{RepoPath, text};
use crate::pack::{self, Pack, Request};
use crate::tui::app;
use crate::tui::desk::{Desk, Focus, Lit};
use crate::tui::dialogs::Dialog;
use crate::tui::effect::{Lane, Remote, Reply};
use crate::tui::keys::Action;
use crate::tui::saving::Saving;
use crate::tui::theme::Tone;
use crate::tui::widgets::{Browser, Canvas, Field, Line, Pointer, Reader, Views, chart, source, take_top};

const BUDGETS: [usize; 13] =
    [500, 1000, 2000, 4000, 6000, 8000, 12_000, 16_000, 32_000, 64_000, 128_000, 200_000, 1_000_000];

#[derive(Clone, Copy, PartialEq, Eq)]
enum View {
    Included,
    Excluded,
    Preview,
}

/// Everything that a pack depends on.
#[derive(Clone, PartialEq, Eq)]
pub struct Order {
    task: String,
    budget: usize,
    tokenizer: Tokenizer,
    diff: bool,
    pinned: Vec<RepoPath>,
    dropped: Vec<RepoPath>,
    scan: u64,
}

pub struct Packed {
    pack: Pack,
    preview: Vec<Line>,
    /// For each included file, its lines in the preview.
    parts: Vec<std::ops::Range<usize>>,
    lit: Lit,
}

pub enum Msg {
    Packed(Box<Reply<Order, Packed>>),
    Budget(usize),
}

pub struct PackPane {
    /// A copy or a save that was asked for.
    handing_over: Option<Action>,
    task: Field,
    budget: usize,
    tokenizer: Tokenizer,
    diff: bool,
    dropped: BTreeSet<RepoPath>,
    packed: Remote<Order, Packed>,
    views: Views<View>,
    included: Browser,
    excluded: Browser,
    preview: Reader,
}

impl PackPane {
    pub fn new(budget: usize) -> Self {
        Self {
            handing_over: None,
            task: Field::default(),
            budget,
            tokenizer: Tokenizer::default(),
            diff: false,
            dropped: BTreeSet::new(),
            packed: Remote::new(Lane::Pack),
            views: Views::new(&[
                (View::Included, "Included"),
                (View::Excluded, "Excluded"),
                (View::Preview, "Preview"),
            ]),
            included: Browser::default(),
            excluded: Browser::default(),
            preview: Reader::default(),
        }
    }

    /// Starts from a task that was typed elsewhere, unless it has its own.
    pub fn suggest(&mut self, task: String) {
        if self.task.is_empty() {
            self.task = Field::holding(task);
        }
    }

    pub fn receive(&mut self, message: Msg, desk: &mut Desk) {
        match message {
            Msg::Packed(reply) => {
                let task = |pane: &Self| pane.packed.key().map(|order| order.task.clone());
                let asked = task(self);
                self.packed.receive(*reply);
                // The cursor stays on a file that a pin has moved.
                let mut included = self.packed.value().into_iter().flat_map(|packed| &packed.pack.included);
                let kept = included.position(|file| file.path == desk.selection);
                self.included.list.at =
                    if asked == task(self) { kept.unwrap_or(self.included.list.at) } else { 0 };
                self.follow(desk);
            }
            Msg::Budget(budget) => self.budget = budget,
        }
    }

    fn browser(&mut self) -> Option<(&mut Browser, usize)> {
        let pack = &self.packed.value()?.pack;
        match self.views.current() {
            View::Included => Some((&mut self.included, pack.included.len())),
            View::Excluded => Some((&mut self.excluded, pack.excluded.len())),
            View::Preview => None,
        }
    }

    fn listed(&self) -> Option<&RepoPath> {
        let pack = &self.packed.value()?.pack;
        match self.views.current() {
            View::Included => {
                pack.included.get(self.included.list.at).or(pack.included.last()).map(|file| &file.path)
            }
            View::Excluded => pack.excluded.get(self.excluded.list.at).map(|entry| &entry.path),
            View::Preview => None,
        }
    }

    fn follow(&self, desk: &mut Desk) {
        self.listed().inspect(|path| desk.select(path));
    }

    fn step(&mut self, action: Action) -> bool {
        let is_browsing = self.browser().map(|(browser, length)| browser.step(action, length));
        is_browsing.unwrap_or_else(|| self.preview.step(action)) || self.views.step(action)
    }

    /// Waits for the pack that answers the latest keystroke.
    fn hand_over(&mut self, desk: &mut Desk) {
        let Some(action) = self.handing_over.take_if(|_| !self.packed.is_pending()) else { return };
        match self.packed.value().map(|packed| packed.pack.text.clone()) {
            Some(text) if !text.is_empty() && action == Action::Copy => desk.copy("the pack", text),
            Some(text) if !text.is_empty() => Saving::offer_text(desk, "Save the pack", "pack.md", text),
            _ => desk.say("The pack is empty."),
        }
    }

    fn gauge(&self, width: usize) -> Line {
        let used = self.packed.value().map_or(0, |packed| packed.pack.used);
        let unit = if self.tokenizer == Tokenizer::O200k { "o200k tokens" } else { "tokens" };
        let figures = Line::of(Tone::Strong, format!(" {}", text::grouped(used as u64)))
            .and(Tone::Muted, format!(" of {} {unit}", text::grouped(self.budget as u64)))
            .and(Tone::Accent, if self.diff { " +diff" } else { "" });
        chart::gauge(Tone::Accent, used as f64, self.budget as f64, width.saturating_sub(figures.width()))
            .join(figures)
    }
}

impl Packed {
    fn new(pack: Pack) -> Self {
        let lines: Vec<&str> = pack.text.lines().collect();
        let line_at = |offset: usize| pack.text.bytes().take(offset).filter(|byte| *byte == b'\n').count();
        let parts = pack
            .included
            .iter()
            .map(|file| line_at(file.span.start)..line_at(file.span.end).min(lines.len()))
            .collect();
        let lit = pack.included.iter().map(|file| (file.path.clone(), text::grouped(file.tokens as u64)));
        Self { preview: source::markdown(&pack.text), parts, lit: Arc::new(lit.collect()), pack }
    }
}

fn parse_budget(typed: &str) -> Result<app::Msg, String> {
    let digits = typed.to_lowercase().replace([',', '_', ' '], "");
    let (number, scale) = digits.strip_suffix('k').map_or((&*digits, 1), |thousands| (thousands, 1000));
    let budget = number
        .parse::<usize>()
        .ok()
        .and_then(|number| number.checked_mul(scale))
        .filter(|budget| *budget > 0);
    Ok(app::Msg::Pack(Msg::Budget(budget.ok_or("Type a whole number above 0, such as 8000 or 32k.")?)))
}

impl Pane for PackPane {
    fn sync(&mut self, desk: &mut Desk) {
        let (Some(atlas), task) = (desk.atlas.clone(), self.task.text().trim().to_owned()) else { return };
        if task.is_empty() && desk.marks.is_empty() {
            self.packed.forget();
            return self.hand_over(desk);
        }
        // Marking a dropped file takes the drop back. A mark on a deleted file waits for its return.
        self.dropped.retain(|path| !desk.marks.contains(path));
        let order = Order {
            task,
            budget: self.budget,
            tokenizer: self.tokenizer,
            diff: self.diff,
            pinned: desk.marks.iter().filter(|path| atlas.find(path).is_some()).cloned().collect(),
            dropped: self.dropped.iter().cloned().collect(),
            scan: atlas.scan,
        };
        self.packed.want(
            order,
            desk,
            |reply| app::Msg::Pack(Msg::Packed(Box::new(reply))),
            move |order, tools, _| {
                let Order { task, budget, tokenizer, diff, pinned, dropped, .. } = order.clone();
                let request = Request { tokenizer, diff, pinned, dropped, ..Request::new(task, budget) };
                pack::build(&mut tools.router(), atlas.snapshot(), &request).map(Packed::new)
            },
        );
        self.hand_over(desk);
    }

    fn act(&mut self, action: Action, desk: &mut Desk) -> bool {
        let target = self.listed().filter(|_| desk.focus == Focus::Pane).unwrap_or(&desk.selection).clone();
        match action {
            Action::MoreBudget => {
                self.budget = BUDGETS.into_iter().find(|step| *step > self.budget).unwrap_or(self.budget)
            }
            Action::LessBudget => {
                self.budget = BUDGETS.into_iter().rfind(|step| *step < self.budget).unwrap_or(self.budget)
            }
            Action::SetBudget => {
                desk.dialog = Some(Dialog::prompt(
                    "Budget",
                    "How many tokens may the pack hold?",
                    String::new(),
                    parse_budget,
                ));
            }
            Action::Drop if self.dropped.remove(&target) => {
                desk.say(format!("{target} may be packed again."))
            }
            Action::Drop => {
                desk.marks.remove(&target);
                desk.say(format!("Dropped {target}."));
                self.dropped.insert(target);
            }
            Action::Mark if target != desk.selection => {
                desk.say(format!("{target} is not in the file set, so it cannot be pinned."))
            }
            Action::WithDiff => self.diff = !self.diff,
            Action::Tokenizer if self.tokenizer == Tokenizer::O200k => self.tokenizer = Tokenizer::Estimate,
            Action::Tokenizer => self.tokenizer = Tokenizer::O200k,
            Action::Copy | Action::Write => self.handing_over = Some(action),
            Action::Retry if self.packed.has_failed() => self.packed.forget(),
            _ if self.step(action) => self.follow(desk),
            _ => return false,
        }
        true
    }

    fn point(&mut self, pointer: Pointer, desk: &mut Desk) {
        match (pointer, self.browser()) {
            (_, Some((browser, length))) => browser.point(pointer, length),
            (Pointer::Wheel(_, action), None) => _ = self.preview.step(action),
            (Pointer::Click(_), None) => {}
        }
        self.views.point(pointer);
        self.follow(desk);
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, desk: &Desk) {
        let corner = match self.packed.value().map(|packed| &packed.pack) {
            _ if self.packed.is_pending() => "…".to_owned(),
            Some(pack) => {
                format!("{} in, {} out", pack.included.len(), text::grouped(pack.excluded.len() as u64))
            }
            None => String::new(),
        };
        let mut inside = canvas.frame(area, &Line::of(Tone::Strong, "Pack"), &Line::of(Tone::Muted, corner));
        self.task.draw(canvas, take_top(&mut inside, 1), "›", "the task to pack for");
        let gauge = self.gauge(inside.width.into());
        canvas.line(take_top(&mut inside, 1), &gauge);
        let Packed { pack, preview, parts, .. } = match self.packed.outcome() {
            Some(Ok(packed)) => packed,
            Some(Err(error)) => return canvas.failure(inside, error),
            None if self.packed.is_pending() => return canvas.loading(inside, "Packing"),
            None => {
                let promise = "Type a task, and the code that it needs fills the budget. Files marked in the tree are pinned.";
                return canvas.notice(inside, Line::of(Tone::Strong, "Pack a task's context"), promise, &[]);
            }
        };
        self.views.draw(canvas, take_top(&mut inside, 1));
        let heading = |path: &RepoPath, reason: &str| {
            [Line::blank().and_path(path).ruled(), Line::labelled("why", 5).and_markup(Tone::Text, reason)]
        };
        let mark = |path: &RepoPath| match path {
            _ if desk.marks.iter().any(|mark| path.is_within(mark)) => Line::of(Tone::Title, "✓ "),
            _ if self.dropped.contains(path) => Line::of(Tone::Error, "✗ "),
            _ => Line::blank(),
        };
        self.included.list.at = self.included.list.at.min(pack.included.len().saturating_sub(1));
        self.excluded.list.at = self.excluded.list.at.min(pack.excluded.len().saturating_sub(1));
        match (
            self.views.current(),
            pack.included.get(self.included.list.at),
            pack.excluded.get(self.excluded.list.at),
        ) {
            (View::Included, Some(file), _) => {
                let item = |number: usize| {
                    let file = &pack.included[number];
                    let tokens = Line::of(Tone::Muted, file.form)
                        .and(Tone::Literal, format!("{:>7}", text::grouped(file.tokens as u64)));
                    [mark(&file.path).and_path(&file.path).right(tokens)]
                };
                let part = parts
                    .get(self.included.list.at)
                    .and_then(|part| preview.get(part.clone()))
                    .unwrap_or(&[]);
                self.included.draw(
                    canvas,
                    inside,
                    (pack.included.len(), item),
                    (&heading(&file.path, &file.reason), part),
                );
            }
            (View::Excluded, _, Some(entry)) => {
                let item = |number: usize| {
                    let entry = &pack.excluded[number];
                    let slash = if entry.is_directory { "/" } else { "" };
                    [mark(&entry.path)
                        .and_path(&entry.path)
                        .and(Tone::Muted, format!("{slash}  {}", entry.reason))]
                };
                self.excluded.draw(
                    canvas,
                    inside,
                    (pack.excluded.len(), item),
                    (&heading(&entry.path, &entry.reason), &[]),
                );
            }
            (View::Excluded, ..) => {
                canvas.notice(inside, Line::of(Tone::Muted, "Nothing is left out."), "", &[])
            }
            (View::Preview, ..) if !preview.is_empty() => self.preview.draw(canvas, inside, preview),
            _ => {
                let remedy = "No file matches the task, or none fits the budget.";
                canvas.notice(
                    inside,
                    Line::of(Tone::Strong, "Nothing to pack"),
                    remedy,
                    &[(Action::MoreBudget, "a larger budget")],
                );
            }
        }
    }

    fn hints(&self, _: &Desk) -> Hints {
        let mut hints = vec![
            (Action::Type, "task"),
            (Action::MoreBudget, "more"),
            (Action::LessBudget, "less"),
            (Action::Mark, "pin"),
        ];
        if self.packed.value().is_some() {
            hints.extend([(Action::Drop, "drop"), (Action::Copy, "copy"), (Action::Write, "save")]);
        }
        hints.extend([(Action::WithDiff, "diff"), (Action::Tokenizer, "tokenizer")]);
        hints
    }

    fn field(&mut self) -> Option<&mut Field> {
        Some(&mut self.task)
    }

    fn invites_typing(&self) -> bool {
        self.task.is_empty()
    }

    fn lit(&self) -> Lit {
        self.packed.value().map(|packed| Arc::clone(&packed.lit)).unwrap_or_default()
    }
}
