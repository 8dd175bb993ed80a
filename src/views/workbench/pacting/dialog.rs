//! What each key does in the plan dialog.

use super::auto::Auto;
use super::sampling::Sampling;
use super::setup::{self, Setup, SetupOutcome};
use super::{Detour, Order, Pacting, Proposal, Question, WAYS, cap, has_paid_lines};
use crate::base::{RepoPath, Result};
use crate::map::index::Way;
use crate::map::pact::Options;
use crate::views::workbench::context::Context;
use crate::views::workbench::dialogs::Dialog;
use crate::views::workbench::keymap::Action;
use crate::views::workbench::panes::run::RunPane;

impl Pacting {
    /// A key in the plan dialog, which stays open unless this closes it.
    pub fn answer(&mut self, action: Action, context: &mut Context, run: &mut RunPane) {
        self.is_accepted = false;
        context.dialog = Some(Dialog::Pact);
        if self.detour.is_some() {
            return self.answer_detour(action, context);
        }
        let proposal = &mut self.proposal;
        match action {
            Action::Open | Action::Yes if self.offer_at.is_some() => self.set_up(context),
            Action::Back | Action::No | Action::Quit => context.dialog = None,
            Action::Open | Action::Yes => self.accept(context, run),
            Action::Down | Action::Right | Action::Focus => self.move_cursor(1),
            Action::Up | Action::Left => self.move_cursor(self.rows() - 1),
            Action::StaleOnly => proposal.stale_only = !proposal.stale_only,
            Action::Sample => self.try_a_sample(context),
            Action::Pages => proposal.pages = proposal.pages.map(next_way),
            Action::Force => proposal.force = !proposal.force,
            Action::PactAll => proposal.scope = RepoPath::root(),
            Action::Retry => self.planned.forget(),
            Action::Cap if self.offer_at.is_none() && matches!(self.model(), Ok(Some(_))) => {
                self.ask_for_cap(context)
            }
            _ => {}
        }
    }

    /// The describers, then the offers, then another server.
    pub(super) fn rows(&self) -> usize {
        self.describers.len() + self.offers.len() + 1
    }

    pub(super) fn cursor(&self) -> usize {
        self.offer_at.map_or(self.proposal.describer, |at| self.describers.len() + at)
    }

    fn move_cursor(&mut self, rows_down: usize) {
        let row = (self.cursor() + rows_down) % self.rows();
        self.offer_at = row.checked_sub(self.describers.len());
        if self.offer_at.is_none() {
            self.proposal.describer = row;
        }
    }

    fn set_up(&mut self, context: &Context) {
        let Proposal { scope, force, stale_only, pages, .. } = self.proposal.clone();
        let options = Options { scope, force, stale_only, pages, ..Options::default() };
        let offer = self.offer_at.and_then(|at| self.offers.get(at)).cloned();
        self.detour = Some(Detour::Setup(Box::new(Setup::new(offer, options, context))));
    }

    pub(super) fn can_sample(&self) -> bool {
        self.ready().is_some_and(|summary| summary.estimate.is_some() && summary.file_passes > 0)
    }

    fn try_a_sample(&mut self, context: &mut Context) {
        if let Some(options) = self.options().ok().filter(|_| self.can_sample()) {
            self.samplings += 1;
            self.detour = Some(Detour::Sampling(Box::new(Sampling::start(options, self.samplings, context))));
        }
    }

    fn answer_detour(&mut self, action: Action, context: &mut Context) {
        let stays = match &mut self.detour {
            Some(Detour::Setup(setup)) => matches!(setup.act(action, context), SetupOutcome::Stay),
            Some(Detour::Sampling(sampling)) => sampling.act(action),
            None => false,
        };
        if !stays {
            self.detour = None;
            self.proposal.edition += 1;
        }
    }

    pub(super) fn take_saved(&mut self, saved: Result<setup::Saved>, context: &mut Context) {
        match (saved, &mut self.detour) {
            (Ok((describers, name)), _) => {
                let at = describers.iter().position(|it| it.profile.as_ref() == Some(&name));
                self.adopt(describers, context);
                (self.proposal.describer, self.offer_at, self.detour) = (at.unwrap_or(0), None, None);
                context.report(Ok(format!("Saved as the profile {name}.")));
            }
            (Err(cause), Some(Detour::Setup(setup))) => setup.fail_to_save(cause),
            (Err(cause), _) => context.report(Err(cause)),
        }
    }

    fn ask_for_cap(&mut self, context: &mut Context) {
        (context.dialog, self.asking) = (Some(cap::prompt()), Some(Question::Cap));
    }

    pub(super) fn accept(&mut self, context: &mut Context, run: &mut RunPane) {
        // Until the first scan is over, it is not known which way the pages are to be kept in.
        self.is_accepted = context.file_tree.is_none();
        if self.is_accepted {
            return;
        }
        self.offer_ways(context);
        let Ok(options) = self.options() else { return };
        if self.proposes_auto && options.model.as_ref().is_some_and(|model| !model.has_cap()) {
            return self.ask_for_cap(context);
        }
        // Where nothing can be spent or lost, Enter need not wait for the plan.
        let agreed = match self.ready() {
            _ if self.plan().is_some_and(Result::is_err) => return,
            _ if options.model.is_none() && !has_paid_lines(context) => None,
            Some(summary) => Some(summary.clone()),
            None => return self.is_accepted = true,
        };
        if self.proposes_auto {
            let Some(file_tree) = &context.file_tree else { return };
            self.auto = Some(Auto::after_accepted_plan(&options, &file_tree.map));
        }
        let scope = self.ready().map_or(options.scope.clone(), |summary| summary.scope.clone());
        let order = Order { options: Options { scope, ..options }, agreed, is_unasked: false };
        context.dialog = None;
        self.planned.forget();
        run.start(order, context);
    }
}

fn next_way(way: Way) -> Way {
    let after = WAYS.iter().cycle().skip_while(|(listed, _)| *listed != way).nth(1);
    after.map_or(way, |(next, _)| *next)
}
