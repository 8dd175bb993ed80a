//! The Recovery pane: where interrupted work stands, from a step to its claims to their evidence.

mod lines;
mod place;

use std::path::PathBuf;
use std::sync::Arc;

use ratatui::layout::Rect;

use super::{Hints, Pane, Target};
use crate::base::{Error, Result, text};
use crate::recover::{CaptureOptions, ClaimKind, ClaimQuery, Dossier};
use crate::views::workbench::app;
use crate::views::workbench::context::{Context, Focus, Typing};
use crate::views::workbench::dialogs::Dialog;
use crate::views::workbench::effect::{Effect, Lane, Remote, Reply, Tools};
use crate::views::workbench::export::{self, Export};
use crate::views::workbench::keymap::Action;
use crate::views::workbench::theme::Tone;
use crate::views::workbench::widgets::{Browser, Canvas, Field, Line, Pointer, Tabs, cells, take_top};

const SUMMARY_LINES: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
enum View {
    Overview,
    Claims,
    Changes,
    Evidence,
}

/// The test logs, and the scan that the capture follows.
type Capture = (Vec<PathBuf>, u64);

/// A capture, and the id of the item under the cursor.
type Detail = (Capture, String);

pub enum RecoveryMsg {
    Captured(Box<Reply<Capture, Arc<Dossier>>>),
    Detail(Box<Reply<Detail, Vec<Line>>>),
    /// The user named this test log, to add it or to remove it.
    LogNamed(PathBuf),
    LogAccepted(PathBuf),
}

pub struct RecoveryPane {
    dossier: Remote<Capture, Arc<Dossier>>,
    detail: Remote<Detail, Vec<Line>>,
    search: Field,
    query: ClaimQuery,
    tabs: Tabs<View>,
}

pub fn capture(tools: &Tools, test_logs: &[PathBuf]) -> Result<Dossier> {
    crate::recover::test_run_files(tools.index()).into_iter().for_each(|file| tools.live.follow(file));
    let options =
        CaptureOptions { test_logs: test_logs.to_vec(), awaits_logs: true, ..CaptureOptions::default() };
    Dossier::capture(tools.index(), &tools.snapshot()?, &options)
}

fn export(what: &str, context: &Context, render: fn(&Dossier) -> String) -> Export {
    let test_logs = context.test_logs.clone();
    Export::new(what, move |tools| capture(tools, &test_logs).map(|dossier| render(&dossier)))
}

fn ask_for_log(context: &mut Context) {
    let root = context.root.clone();
    let question = "Which file holds the output of a test run? Name one again to remove it.";
    context.dialog = Some(Dialog::prompt("Test log", question, String::new(), move |typed| {
        let path = export::resolve(typed, &root).map_err(|error| error.to_string())?;
        Ok(app::Msg::Recovery(RecoveryMsg::LogNamed(path)))
    }));
}

fn toggle_log(log: PathBuf, context: &mut Context) {
    if context.test_logs.contains(&log) {
        context.test_logs.retain(|known| *known != log);
        return context.report(Ok("Removed the test log.".to_owned()));
    }
    context.perform(move |tools| {
        // Reading a pipe would wait for its writer.
        if log.exists() && !log.is_file() {
            let refusal = format!("{} is not a regular file; name a test log", log.display());
            return app::Msg::Done(Err(Error::path(refusal)));
        }
        let options = CaptureOptions { test_logs: vec![log.clone()], ..CaptureOptions::default() };
        match tools.snapshot().and_then(|snapshot| Dossier::capture(tools.index(), &snapshot, &options)) {
            Ok(_) => app::Msg::Recovery(RecoveryMsg::LogAccepted(log)),
            Err(error) => app::Msg::Done(Err(error)),
        }
    });
}

impl RecoveryPane {
    pub fn new() -> Self {
        Self {
            dossier: Remote::new(Lane::Recovery),
            detail: Remote::new(Lane::RecoveryDetail),
            search: Field::default(),
            query: ClaimQuery::default(),
            tabs: Tabs::new(&[
                (View::Overview, "Overview"),
                (View::Claims, "Claims"),
                (View::Changes, "Changes"),
                (View::Evidence, "Evidence"),
            ]),
        }
    }

    pub fn receive(&mut self, message: RecoveryMsg, context: &mut Context) {
        match message {
            RecoveryMsg::Captured(reply) => self.follow(*reply),
            RecoveryMsg::Detail(reply) => _ = self.detail.receive(*reply),
            RecoveryMsg::LogNamed(log) => toggle_log(log, context),
            RecoveryMsg::LogAccepted(log) => {
                context.test_logs.retain(|known| *known != log);
                context.effects.push(Effect::Follow(log.clone()));
                context.test_logs.push(log);
                context.report(Ok("Added the test log.".to_owned()));
            }
        }
    }

    fn follow(&mut self, reply: Reply<Capture, Arc<Dossier>>) {
        let lists = [View::Claims, View::Changes, View::Evidence];
        let (shown, before) = (self.tabs.current(), lists.map(|view| self.identities(view)));
        self.dossier.receive(reply);
        for (view, before) in lists.into_iter().zip(before) {
            let after = self.identities(view);
            let cursor = &mut self.tabs.body_of(view).list.at;
            // A list that the reader has not been through still opens at its top.
            if *cursor > 0 || view == shown {
                *cursor = place::successor(*cursor, &before, &after).unwrap_or(*cursor);
            }
        }
    }

    fn identities(&self, view: View) -> Vec<place::Identity> {
        let Some(dossier) = self.dossier.value() else { return Vec::new() };
        match view {
            View::Overview => Vec::new(),
            View::Claims => dossier.find_claims(&self.query).into_iter().map(place::of_claim).collect(),
            View::Changes => dossier.changes.iter().map(place::of_change).collect(),
            View::Evidence => dossier.evidence.iter().map(place::of_record).collect(),
        }
    }

    /// The length of the open list. The overview is not one.
    fn items(&self) -> Option<usize> {
        let dossier = self.dossier.value()?;
        match self.tabs.current() {
            View::Overview => None,
            View::Claims => Some(dossier.find_claims(&self.query).len()),
            View::Changes => Some(dossier.changes.len()),
            View::Evidence => Some(dossier.evidence.len()),
        }
    }

    fn id_under_cursor(&self) -> Option<String> {
        let (dossier, at) = (self.dossier.value()?, self.tabs.cursor(self.items()?));
        match self.tabs.current() {
            View::Overview => None,
            View::Claims => dossier.find_claims(&self.query).get(at).map(|claim| claim.id.to_string()),
            View::Changes => dossier.changes.get(at).map(|change| change.path.to_string()),
            View::Evidence => dossier.evidence.get(at).map(|record| record.id.to_string()),
        }
    }

    fn sync_detail(&mut self, context: &mut Context) -> Option<()> {
        let wanted = (self.dossier.key()?.clone(), self.id_under_cursor()?);
        let (dossier, query) = (Arc::clone(self.dossier.value()?), self.query.clone());
        let (view, at) = (self.tabs.current(), self.tabs.cursor(self.items()?));
        let deliver = |reply| app::Msg::Recovery(RecoveryMsg::Detail(Box::new(reply)));
        self.detail.want(wanted, context, deliver, move |_, _, _| {
            Ok(match view {
                View::Overview => Vec::new(),
                View::Claims => lines::claim(&dossier, dossier.find_claims(&query)[at]),
                View::Changes => lines::change(&dossier, &dossier.changes[at]),
                View::Evidence => lines::record(&dossier.evidence[at]),
            })
        });
        Some(())
    }

    fn show_claims(&mut self) {
        self.tabs.show(View::Claims);
        *self.tabs.body_of(View::Claims) = Browser::default();
    }

    fn draw_claim_controls(&self, canvas: &mut Canvas, mut row: Rect) {
        let kind = self.query.kind.map_or("all kinds", ClaimKind::label);
        let controls = Line::of(self.query.kind.map_or(Tone::Muted, lines::tone_of), kind)
            .and(Tone::Muted, format!(", by {}", self.query.order.label()));
        canvas.line(row, &Line::blank().right(controls.clone()));
        row.width = row.width.saturating_sub(cells(controls.width() + 1));
        self.search.draw(canvas, row, "/", "search");
    }
}

impl Pane for RecoveryPane {
    fn sync(&mut self, context: &mut Context) {
        if self.query.search != self.search.text() {
            self.query.search = self.search.text();
            self.show_claims();
        }
        let Some(scan) = context.file_tree.as_ref().map(|file_tree| file_tree.scan) else { return };
        let deliver = |reply| app::Msg::Recovery(RecoveryMsg::Captured(Box::new(reply)));
        self.dossier.want((context.test_logs.clone(), scan), context, deliver, |(logs, _), tools, _| {
            capture(tools, logs).map(Arc::new)
        });
        self.sync_detail(context);
    }

    fn is_loading(&self) -> bool {
        let awaits_detail = self.tabs.body().reading && self.detail.lags_in(|(_, id)| id);
        awaits_detail || self.dossier.lags_in(|(logs, _)| logs)
    }

    fn act(&mut self, action: Action, context: &mut Context) -> bool {
        match action {
            Action::TestLog => ask_for_log(context),
            Action::Write => {
                export("the dossier as Markdown", context, Dossier::markdown).save("recovery.md", context)
            }
            Action::WriteJson => {
                export("the dossier as JSON", context, Dossier::json).save("recovery.json", context)
            }
            Action::Copy => {
                export("the summary", context, |dossier| dossier.summary(SUMMARY_LINES)).copy(context)
            }
            Action::Kind => {
                self.query.kind = ClaimKind::ALL.into_iter().find(|kind| Some(*kind) > self.query.kind);
                self.show_claims();
            }
            Action::Sort => {
                self.query.order = self.query.order.next();
                self.show_claims();
            }
            Action::Type => {
                self.show_claims();
                return false;
            }
            Action::Filter
                if matches!(self.tabs.current(), View::Overview | View::Claims)
                    && !self.tabs.body().reading =>
            {
                self.show_claims();
                context.typing = Typing::Yes;
            }
            Action::Open if self.tabs.body().reading => context.destination = self.target(context),
            Action::Open if self.tabs.current() == View::Overview => self.show_claims(),
            Action::Back if !self.search.is_empty() && !self.tabs.body().reading => {
                self.search = Field::default()
            }
            _ => return self.tabs.step(action, self.items()),
        }
        true
    }

    fn point(&mut self, pointer: Pointer, _: &mut Context) {
        self.tabs.point(pointer, self.items());
    }

    fn target(&self, _: &Context) -> Option<Target> {
        let (dossier, at) = (self.dossier.value()?, self.tabs.cursor(self.items()?));
        let (path, line) = match self.tabs.current() {
            View::Overview => None,
            View::Claims => {
                dossier.find_claims(&self.query).get(at).map(|claim| (claim.path.clone(), claim.line))
            }
            View::Changes => dossier.changes.get(at).map(|change| {
                let diff = change.diffs.iter().find_map(|diff| dossier.record(&diff.evidence));
                (Some(change.path.clone()), diff.and_then(|record| record.line))
            }),
            View::Evidence => dossier.evidence.get(at).map(|record| (record.path.clone(), record.line)),
        }?;
        Some(Target { path: path?, line })
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, _: &Context) {
        let (view, at) = (self.tabs.current(), self.tabs.cursor(self.items().unwrap_or(0)));
        let corner = match self.dossier.value() {
            _ if self.dossier.is_pending() => "…".to_owned(),
            dossier => dossier.map(|dossier| text::count(dossier.claims.len(), "claim")).unwrap_or_default(),
        };
        let mut inside =
            canvas.frame(area, &Line::of(Tone::Strong, "Recovery"), &Line::of(Tone::Muted, corner));
        let dossier = match self.dossier.outcome() {
            Some(Ok(dossier)) => dossier,
            Some(Err(error)) => return canvas.failure(inside, error),
            None => return canvas.loading(inside, "Gathering evidence"),
        };
        let is_current = self.detail.key().map(|(_, id)| id) == self.id_under_cursor().as_ref();
        let detail = self.detail.value().filter(|_| is_current).map_or(&[][..], Vec::as_slice);
        let is_reading = self.tabs.draw(canvas, &mut inside).reading;
        if view == View::Claims && !is_reading {
            self.draw_claim_controls(canvas, take_top(&mut inside, 1));
        }
        let body = self.tabs.body_of(view);
        let claims = dossier.find_claims(&self.query);
        let mut nothing = |words: &str| canvas.notice(inside, Line::of(Tone::Muted, words), "", &[]);
        match (view, claims.get(at), dossier.changes.get(at), dossier.evidence.get(at)) {
            (View::Overview, ..) => body.reader.draw(canvas, inside, &lines::overview(dossier)),
            (View::Claims, Some(claim), ..) => {
                let heading = [Line::of(lines::tone_of(claim.kind), claim.kind.label()).ruled()];
                let items = (claims.len(), |number: usize| [lines::claim_row(claims[number])]);
                body.draw(canvas, inside, items, (&heading, detail));
            }
            (View::Changes, _, Some(change), _) => {
                let heading = [Line::blank().and_path(&change.path).ruled()];
                let items =
                    (dossier.changes.len(), |number: usize| [lines::change_row(&dossier.changes[number])]);
                body.draw(canvas, inside, items, (&heading, detail));
            }
            (View::Evidence, .., Some(record)) => {
                let heading = [Line::of(Tone::Code, &record.id).ruled()];
                let items =
                    (dossier.evidence.len(), |number: usize| [lines::record_row(&dossier.evidence[number])]);
                body.draw(canvas, inside, items, (&heading, detail));
            }
            (View::Claims, ..) => nothing("No claim matches."),
            (View::Changes, ..) => nothing("Nothing is changed, staged or untracked."),
            (View::Evidence, ..) => nothing("No evidence was found."),
        }
    }

    fn hints(&self, context: &Context) -> Hints {
        let of_view = match self.tabs.current() {
            _ if context.focus == Focus::Tree => vec![],
            _ if self.tabs.body().reading => {
                vec![(Action::Open, "go there"), (Action::Back, "list"), (Action::Edit, "edit")]
            }
            View::Overview => vec![(Action::Copy, "copy"), (Action::TestLog, "test log")],
            View::Claims => vec![
                (Action::Open, "evidence"),
                (Action::Filter, "search"),
                (Action::Kind, "kind"),
                (Action::Sort, "sort"),
            ],
            View::Changes | View::Evidence => vec![(Action::Open, "read"), (Action::Edit, "edit")],
        };
        [
            vec![(Action::NextView, "next view")],
            of_view,
            vec![(Action::Write, "Markdown"), (Action::WriteJson, "JSON")],
        ]
        .concat()
    }

    fn field(&mut self) -> Option<&mut Field> {
        Some(&mut self.search)
    }
}
