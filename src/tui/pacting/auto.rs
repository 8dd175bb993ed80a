//! Refreshes stale pages once edits pause. It never gives a page to a tree that has none.

use std::collections::BTreeMap;

use super::Msg;
use crate::base::{Digest, RepoPath, Result};
use crate::index::Freshness;
use crate::model::Settings;
use crate::pact::{Options, Report};
use crate::tui::desk::Desk;
use crate::tui::effect::Effect;
use crate::workbench::EDIT_PAUSE;

pub struct Auto {
    /// Its caps hold what is left of them, so that they cover all the refreshes together.
    pub model: Option<Settings>,
    /// The edition of the files that was last seen, and whether the edits have paused since.
    edition: Option<(u64, bool)>,
    /// The scan in which nothing was left to do.
    examined: Option<u64>,
    /// What each stale directory held when it was tried, so that a failure is not tried for ever.
    tried: BTreeMap<RepoPath, Digest>,
}

impl Auto {
    pub fn new(model: Option<Settings>) -> Self {
        Self { model, edition: None, examined: None, tried: BTreeMap::new() }
    }

    pub fn note_pause(&mut self, edition: u64) {
        if self.edition == Some((edition, false)) {
            self.edition = Some((edition, true));
        }
    }

    /// The pact to start now, if any.
    pub fn next(&mut self, desk: &mut Desk, is_running: bool) -> Option<Options> {
        let atlas = desk.atlas.clone()?;
        if self.edition.is_none_or(|(edition, _)| edition != atlas.edition) {
            self.edition = Some((atlas.edition, false));
            desk.effects.push(Effect::After(EDIT_PAUSE, Msg::Paused(atlas.edition)));
        }
        let has_paused = self.edition == Some((atlas.edition, true));
        if !has_paused || is_running || desk.dialog.is_some() || self.examined == Some(atlas.scan) {
            return None;
        }
        let state_of = |path: &RepoPath| atlas.map.directory(path).map(|directory| directory.state);
        self.tried.retain(|path, _| state_of(path) == Some(Freshness::Stale));
        let stale = atlas.map.directories().iter().filter(|directory| directory.state == Freshness::Stale);
        let mut topmost = stale.filter(|directory| {
            directory.path.ancestors().all(|above| state_of(&above) != Some(Freshness::Stale))
        });
        let Some(directory) =
            topmost.find(|directory| self.tried.get(&directory.path) != Some(&directory.hash))
        else {
            self.examined = Some(atlas.scan);
            return None;
        };
        self.tried.insert(directory.path.clone(), directory.hash);
        Some(Options { scope: directory.path.clone(), model: self.model.clone(), ..Options::default() })
    }

    /// Takes what a run spent off the caps. A cap, a refused key or Esc ends auto-refresh.
    pub fn goes_on_after(&mut self, outcome: &Result<Report>) -> bool {
        let Ok(report) = outcome else { return false };
        if let (Some(model), Some(spent)) = (&mut self.model, report.spent) {
            model.max_calls = model.max_calls.map(|left| left.saturating_sub(spent.calls));
            model.max_cost = model.max_cost.map(|left| (left - spent.cost.unwrap_or(left)).max(0.0));
        }
        report.stopped.is_none()
    }
}
