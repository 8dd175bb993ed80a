//! The Pack pane: a task's code inside a token budget, rebuilt on every key and every save.

mod draw;
mod state;

use std::collections::BTreeSet;
use std::sync::Arc;

use ratatui::layout::Rect;

pub use self::state::PackPane;
use self::state::{Colouring, PackView, Packed, Packing};
use super::{Hints, Pane, Target};
use crate::base::tokens::Tokenizer;
use crate::base::{Error, RepoPath, Result};
use crate::map::index::Snapshot;
use crate::search::pack::{self, BadPin, DiffNeedsGit, Pack, PackRequest};
use crate::views::budget;
use crate::views::workbench::app;
use crate::views::workbench::context::{Badges, Context, Focus};
use crate::views::workbench::dialogs::Dialog;
use crate::views::workbench::effect::{Lane, Remote, Reply, Tools};
use crate::views::workbench::export::Export;
use crate::views::workbench::keymap::Action;
use crate::views::workbench::widgets::{Canvas, Field, Line, Pointer, Tabs, source};

const BUDGETS: [usize; 13] =
    [500, 1000, 2000, 4000, 6000, 8000, 12_000, 16_000, 32_000, 64_000, 128_000, 200_000, 1_000_000];

pub enum PackMsg {
    Packed(Box<Reply<Packing, Packed>>),
    Coloured(Box<Reply<Colouring, Vec<Line>>>),
    Budget(usize),
}

impl PackPane {
    pub fn new(budget: usize) -> Self {
        Self {
            task: Field::default(),
            budget,
            tokenizer: Tokenizer::default(),
            diff: false,
            dropped: BTreeSet::new(),
            packed: Remote::new(Lane::Pack),
            coloured: Remote::new(Lane::PackText),
            tabs: Tabs::new(&[
                (PackView::Included, "Included"),
                (PackView::Excluded, "Excluded"),
                (PackView::Preview, "Preview"),
            ]),
        }
    }

    /// Starts from a task that was typed elsewhere, unless it has its own.
    pub fn suggest(&mut self, task: String) {
        if self.task.is_empty() {
            self.task = Field::holding(task);
        }
    }

    pub fn receive(&mut self, message: PackMsg, context: &mut Context) {
        match message {
            PackMsg::Packed(reply) => {
                let task = |pane: &Self| pane.packed.key().map(|(request, _)| request.task.clone());
                let asked = task(self);
                self.packed.receive(*reply);
                // The cursor stays on a file that a pin has moved.
                let mut included = self.packed.value().into_iter().flat_map(|packed| &packed.pack.included);
                let kept = included.position(|file| file.path == context.selection);
                let is_same_task = asked == task(self);
                let list = &mut self.tabs.body_of(PackView::Included).list;
                list.at = if is_same_task { kept.unwrap_or(list.at) } else { 0 };
            }
            PackMsg::Coloured(reply) => _ = self.coloured.receive(*reply),
            PackMsg::Budget(budget) => self.budget = budget,
        }
    }

    /// `None` while there is neither a task nor a mark.
    fn request(&self, context: &Context) -> Option<PackRequest> {
        // A mark on a deleted file waits for its return.
        let exists = |path: &&RepoPath| {
            context.file_tree.as_ref().is_some_and(|file_tree| file_tree.find(path).is_some())
        };
        let request = PackRequest {
            tokenizer: self.tokenizer,
            diff: self.diff,
            pinned: context.marks.iter().filter(exists).cloned().collect(),
            dropped: self.dropped.iter().cloned().collect(),
            ..PackRequest::new(self.task.text().trim(), self.budget)
        };
        (!request.task.is_empty() || !request.pinned.is_empty()).then_some(request)
    }

    fn toggle_drop(&mut self, context: &mut Context) {
        let target =
            if context.focus == Focus::Pane { self.target(context) } else { Target::selection(context) };
        let Some(Target { path, .. }) = target else { return context.say("No file is selected here.") };
        if self.dropped.remove(&path) {
            return context.say(format!("{path} may be packed again."));
        }
        context.marks.remove(&path);
        context.say(format!("Dropped {path}."));
        self.dropped.insert(path);
    }
}

fn build(tools: &Tools, snapshot: &Arc<Snapshot>, request: &PackRequest) -> Result<Pack> {
    pack::build(&mut tools.live.router(), snapshot, request, &tools.warnings()).map_err(|error| {
        error.worded(|pin: &BadPin| pin.with_remedy("unmark it in the tree")).worded(|_: &DiffNeedsGit| {
            "without git there are no uncommitted changes; turn the diff off".to_owned()
        })
    })
}

fn export(request: PackRequest) -> Export {
    Export::new("the pack", move |tools| match build(tools, &tools.snapshot()?, &request)?.text {
        text if text.is_empty() => Err(Error::input("the pack is empty; raise the budget")),
        text => Ok(text),
    })
}

impl Pane for PackPane {
    fn sync(&mut self, context: &mut Context) {
        // Marking a dropped file takes the drop back.
        self.dropped.retain(|path| !context.marks.contains(path));
        let Some(file_tree) = context.file_tree.clone() else { return };
        let Some(request) = self.request(context) else { return self.packed.forget() };
        self.packed.want(
            (request, file_tree.scan),
            context,
            |reply| app::Msg::Pack(PackMsg::Packed(Box::new(reply))),
            move |(request, _), tools, _| build(tools, file_tree.snapshot(), request).map(Packed::new),
        );
        let Some((wanted, packed)) = self.text_in_view().zip(self.packed.value()) else { return };
        let (pack, deliver) =
            (Arc::clone(&packed.pack), |reply| app::Msg::Pack(PackMsg::Coloured(Box::new(reply))));
        self.coloured.want(wanted, context, deliver, move |(_, bytes), _, _| {
            Ok(source::markdown(pack.text.get(bytes.clone()).unwrap_or_default()))
        });
    }

    fn is_loading(&self) -> bool {
        let awaits_text = self.tabs.body().reading && self.coloured.is_pending();
        awaits_text || self.packed.lags_in(|(request, _)| request)
    }

    fn act(&mut self, action: Action, context: &mut Context) -> bool {
        match action {
            Action::MoreBudget => {
                self.budget = BUDGETS.into_iter().find(|step| *step > self.budget).unwrap_or(self.budget)
            }
            Action::LessBudget => {
                self.budget = BUDGETS.into_iter().rfind(|step| *step < self.budget).unwrap_or(self.budget)
            }
            Action::SetBudget => {
                context.dialog = Some(Dialog::prompt(
                    "Budget",
                    "How many tokens may the pack hold?",
                    String::new(),
                    |typed| Ok(app::Msg::Pack(PackMsg::Budget(budget::parse(typed)?))),
                ));
            }
            Action::Open if self.tabs.body().reading => context.destination = self.target(context),
            Action::Drop => self.toggle_drop(context),
            Action::WithDiff => self.diff = !self.diff,
            Action::Tokenizer if self.tokenizer == Tokenizer::O200k => self.tokenizer = Tokenizer::Estimate,
            Action::Tokenizer => self.tokenizer = Tokenizer::O200k,
            Action::Copy | Action::Write => match self.request(context).map(export) {
                Some(export) if action == Action::Copy => export.copy(context),
                Some(export) => export.save("pack.md", context),
                None => context.say("The pack is empty. Type a task, or mark a file."),
            },
            Action::Retry if self.packed.has_failed() => self.packed.forget(),
            _ => return self.tabs.step(action, self.items()),
        }
        true
    }

    fn point(&mut self, pointer: Pointer, _: &mut Context) {
        self.tabs.point(pointer, self.items());
    }

    fn target(&self, _: &Context) -> Option<Target> {
        let (pack, at) = (&self.packed.value()?.pack, self.tabs.cursor(self.items()?));
        match self.tabs.current() {
            PackView::Included => pack.included.get(at).map(|file| Target::whole(&file.path)),
            _ => pack.excluded.get(at).map(|entry| Target::whole(&entry.path)),
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, context: &Context) {
        draw::pane(self, canvas, area, context);
    }

    fn hints(&self, _: &Context) -> Hints {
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

    fn lit(&self) -> Badges {
        self.packed.value().map(|packed| Arc::clone(&packed.lit)).unwrap_or_default()
    }
}
