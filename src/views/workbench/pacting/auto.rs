//! Auto-refresh: tells a [`Refresher`] of scans and of time, and waits for the user's dialogs.

use super::Msg;
use crate::live::{EDIT_PAUSE, Reach, Refresher};
use crate::map::pact::Options;
use crate::model::Settings;
use crate::views::workbench::desk::Desk;
use crate::views::workbench::effect::Effect;

pub struct Auto {
    pub refresher: Refresher,
    /// The edition of the files that was last seen.
    edition: Option<u64>,
    /// The scan in which nothing was left to do.
    examined: Option<u64>,
}

impl Auto {
    pub fn new(model: Option<Settings>) -> Self {
        let refresher = Refresher::new(Options { model, ..Options::default() }, Reach::Stale);
        Self { refresher, edition: None, examined: None }
    }

    /// The pact to start now, if any.
    pub fn next(&mut self, desk: &mut Desk, is_running: bool) -> Option<Options> {
        let atlas = desk.atlas.clone()?;
        if self.edition.replace(atlas.edition) != Some(atlas.edition) {
            self.refresher.note_edit(desk.now);
            desk.effects.push(Effect::After(EDIT_PAUSE, Msg::Wake));
        }
        let must_wait = is_running || desk.dialog.is_some() || !self.refresher.edits_have_paused(desk.now);
        if must_wait || self.examined == Some(atlas.scan) {
            return None;
        }
        let next = self.refresher.next(&atlas.map);
        self.examined = next.is_none().then_some(atlas.scan);
        next
    }
}
