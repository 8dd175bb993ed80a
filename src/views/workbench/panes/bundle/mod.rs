//! The Bundle pane: one message at ten lengths, checked while its files are edited.

mod draw;
mod start;
mod state;

use ratatui::layout::Rect;

pub use self::state::BundlePane;
use self::state::{BundleInputs, Files, shown, with_keys};
use super::{Hints, Pane};
use crate::base::Error;
use crate::bundle::{Existing, FillMissing, LEVELS, Ladder, Origin};
use crate::views::workbench::app;
use crate::views::workbench::context::{Context, Focus};
use crate::views::workbench::effect::{Effect, Lane, Remote, Reply};
use crate::views::workbench::export::{Export, Saving};
use crate::views::workbench::keymap::Action;
use crate::views::workbench::widgets::{Browser, Canvas, Pointer};

pub enum BundleMsg {
    Read(Box<Reply<BundleInputs, Ladder>>),
    Start(start::Step),
    Started(Files),
}

impl BundlePane {
    pub fn new() -> Self {
        Self {
            files: Files::NONE,
            fill: FillMissing::Error,
            ladder: Remote::new(Lane::Bundle),
            browser: Browser::default(),
        }
    }

    pub fn receive(&mut self, message: BundleMsg, context: &mut Context) {
        match message {
            BundleMsg::Read(reply) => _ = self.ladder.receive(*reply),
            BundleMsg::Start(step) => step.take(context),
            BundleMsg::Started(files) => {
                context.report(Ok(format!(
                    "Created the files. Press {} to write the versions.",
                    context.keys.spell(Action::Edit)
                )));
                self.work_on(files, context);
            }
        }
    }

    fn work_on(&mut self, files: Files, context: &mut Context) {
        if files.is_complete() {
            context.focus = Focus::Pane;
        }
        context.effects.extend(
            [0, 1]
                .into_iter()
                .filter_map(|level| files.holding(level))
                .map(|file| Effect::Follow(file.to_owned())),
        );
        self.files = files;
        self.ladder.forget();
        self.browser = Browser::default();
        self.browser.list.at = 1;
    }

    fn pick(&mut self, action: Action, context: &mut Context) {
        if context.selected().is_none_or(|node| node.is_directory) {
            return context.say("Select a file in the tree first.");
        }
        let picked = context.selection.under(&context.root);
        let (message, levels) = match self.files.clone() {
            Files::Sources { message, levels } => (message, levels),
            Files::Bundle(_) => (None, None),
        };
        let files = match action {
            Action::PickMessage => Files::Sources { message: Some(picked), levels },
            Action::PickLevels => Files::Sources { message, levels: Some(picked) },
            _ => Files::Bundle(picked),
        };
        self.work_on(files, context);
    }

    /// Goes to the first fault if there is one, and otherwise to the selected level.
    fn edit(&self, context: &mut Context) -> Option<()> {
        let (ladder, level) = (self.ladder.value(), self.browser.list.at);
        let fault = ladder.and_then(|ladder| ladder.faults.first()).filter(|fault| fault.line.is_some());
        let line = ladder.and_then(|ladder| match ladder.rungs.get(level)?.origin {
            Origin::Given { line } => Some(line),
            _ => None,
        });
        let (file, line) = fault
            .map_or(Some((self.files.holding(level)?, line)), |fault| Some((&fault.file, fault.line)))?;
        context.effects.push(Effect::Edit(file.to_owned(), line));
        Some(())
    }

    fn export(&self, level: usize) -> Export {
        let (files, fill) = (self.files.clone(), self.fill);
        Export::new(&format!("level {level}"), move |_| {
            let rung =
                files.read(fill)?.rungs.into_iter().nth(level).filter(|rung| rung.origin != Origin::Missing);
            rung.map(|rung| rung.text)
                .ok_or_else(|| Error::input(format!("level {level} is missing; write it first")))
        })
    }

    fn write(&self, context: &mut Context) {
        let (Files::Sources { message: Some(message), levels: Some(levels) }, fill) =
            (self.files.clone(), self.fill)
        else {
            return context.say("To write a bundle, pick a message and its levels.");
        };
        if let Some(fault) = self.ladder.value().and_then(|ladder| ladder.faults.first()) {
            return context
                .say(format!("Nothing is written while there is an error: {}", with_keys(fault, context)));
        }
        let name = message.file_stem().unwrap_or_default().to_string_lossy();
        let prefix = name.strip_suffix("message").map_or_else(|| format!("{name}."), str::to_owned);
        let suggestion = shown(&message.with_file_name(format!("{prefix}bundle.json")), context);
        Saving::offer(context, "Write the bundle", suggestion, move |_, output, may_replace| {
            // Read again, since the files may have changed while the question was open.
            let existing = if may_replace { Existing::Replace } else { Existing::Refuse };
            Ladder::load(&message, &levels, fill)?.write(output, existing).map(drop)
        });
    }
}

impl Pane for BundlePane {
    fn sync(&mut self, context: &mut Context) {
        let Some(scan) =
            context.file_tree.as_ref().map(|file_tree| file_tree.scan).filter(|_| self.files.is_complete())
        else {
            return;
        };
        let deliver = |reply| app::Msg::Bundle(BundleMsg::Read(Box::new(reply)));
        self.ladder.want(
            (self.files.clone(), self.fill, scan),
            context,
            deliver,
            |(files, fill, _), _, _| files.read(*fill),
        );
    }

    fn is_loading(&self) -> bool {
        self.ladder.lags_in(|(files, fill, _)| (files, fill))
    }

    fn act(&mut self, action: Action, context: &mut Context) -> bool {
        let rung = self.ladder.value().and_then(|ladder| ladder.rungs.get(self.browser.list.at));
        match (action, rung) {
            (Action::PickMessage | Action::PickLevels | Action::OpenBundle, _) => self.pick(action, context),
            (Action::NewBundle, _) => start::offer(context),
            (Action::FillGaps, _) if self.fill == FillMissing::Error => self.fill = FillMissing::RepeatLast,
            (Action::FillGaps, _) => self.fill = FillMissing::Error,
            (Action::Write, _) => self.write(context),
            (Action::Edit, _) if context.focus == Focus::Pane => return self.edit(context).is_some(),
            (Action::Copy, Some(rung)) if context.focus == Focus::Pane => {
                self.export(rung.level).copy(context)
            }
            _ => return self.browser.step(action, rung.map(|_| LEVELS)),
        }
        true
    }

    fn point(&mut self, pointer: Pointer, _: &mut Context) {
        self.browser.point(pointer, Some(LEVELS));
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, context: &Context) {
        draw::pane(self, canvas, area, context);
    }

    fn hints(&self, context: &Context) -> Hints {
        let picking =
            [(Action::PickMessage, "message"), (Action::PickLevels, "levels"), (Action::OpenBundle, "open")];
        let hints: &[_] = match (&self.files, context.focus) {
            (files, focus) if focus == Focus::Tree || !files.is_complete() => &picking,
            (Files::Bundle(_), _) => &[(Action::Open, "compare"), (Action::Copy, "copy")],
            _ => &[
                (Action::Write, "write"),
                (Action::Edit, "edit"),
                (Action::FillGaps, "fill gaps"),
                (Action::Open, "compare"),
                (Action::Copy, "copy"),
            ],
        };
        [hints, &[(Action::NewBundle, "create")]].concat()
    }

    fn needs_tree(&self) -> bool {
        !self.files.is_complete()
    }
}
