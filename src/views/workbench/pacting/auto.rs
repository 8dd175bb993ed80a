//! Auto-refresh: tells a [`Refresher`] of scans and of time, and waits for the user's dialogs.

use super::PactingMsg;
use crate::live::{EDIT_PAUSE, Holds, Mandate, RefreshStep, Refresher};
use crate::map::index::Map;
use crate::map::pact::Options;
use crate::views::workbench::app;
use crate::views::workbench::context::Context;
use crate::views::workbench::effect::{Effect, Lane, Remote};

pub struct Auto {
    pub refresher: Refresher,
    /// By the scan that they were looked for in.
    pub holds: Remote<u64, Holds>,
    /// The edition of the files that was last seen.
    edition: Option<u64>,
    /// The scan in which nothing was left to do.
    examined: Option<u64>,
}

impl Auto {
    pub fn builtin() -> Self {
        Self::new(Refresher::new(Options::default(), Mandate::Stale))
    }

    pub fn after_accepted_plan(accepted: &Options, map: &Map) -> Self {
        let (model, stale_only) = (accepted.model.clone(), accepted.stale_only);
        Self::new(
            Refresher::new(Options { model, stale_only, ..Options::default() }, Mandate::Stale)
                .after_accepted_plan(map),
        )
    }

    fn new(refresher: Refresher) -> Self {
        Self { refresher, holds: Remote::new(Lane::Holds), edition: None, examined: None }
    }

    /// The pact to start now, if any.
    pub fn next(&mut self, context: &mut Context, is_running: bool) -> Option<Options> {
        let file_tree = context.file_tree.clone()?;
        if self.edition.replace(file_tree.edition) != Some(file_tree.edition) {
            self.refresher.note_edit(context.now);
            context.effects.push(Effect::After(EDIT_PAUSE, PactingMsg::Wake));
        }
        let must_wait =
            is_running || context.dialog.is_some() || !self.refresher.edits_have_paused(context.now);
        if must_wait || self.examined == Some(file_tree.scan) {
            return None;
        }
        let (find, searched) = (self.refresher.hold_finder(), file_tree.clone());
        let deliver = |reply| app::Msg::Pacting(PactingMsg::Holds(reply));
        self.holds.want(file_tree.scan, context, deliver, move |_, tools, _| {
            Ok(find(tools.index(), &searched.map))
        });
        let holds = self.holds.value().filter(|_| !self.holds.is_pending())?;
        match self.refresher.next(&file_tree.map, holds) {
            RefreshStep::Pact(options) => return Some(*options),
            RefreshStep::Held(hold) => context.say(format!("Auto-refresh waits: {hold}.")),
            RefreshStep::Idle => {}
        }
        self.examined = Some(file_tree.scan);
        None
    }
}
