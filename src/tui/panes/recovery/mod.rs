//! The Recovery pane: where interrupted work stands, from a step to its claims to their evidence.

mod lines;

use std::path::PathBuf;

use ratatui::layout::Rect;

use super::{Hints, Pane};
use crate::base::{RepoPath, text};
use crate::recover::{ClaimKind, ClaimQuery, Dossier, Options};
use crate::tui::app;
use crate::tui::desk::{Desk, Focus};
use crate::tui::dialogs::Dialog;
use crate::tui::effect::{Lane, Remote, Reply};
use crate::tui::keys::Action;
use crate::tui::saving::{self, Saving};
use crate::tui::theme::Tone;
use crate::tui::widgets::{Browser, Canvas, Field, Line, Pointer, Reader, Views, cells, take_top};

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

pub enum Msg {
    Captured(Box<Reply<Capture, Dossier>>),
    TestLog(PathBuf),
}

pub struct RecoveryPane {
    dossier: Remote<Capture, Dossier>,
    test_logs: Vec<PathBuf>,
    search: Field,
    query: ClaimQuery,
    views: Views<View>,
    overview: Reader,
    /// For the claims, the changes and the evidence.
    browsers: [Browser; 3],
}

impl RecoveryPane {
    pub fn new() -> Self {
        Self {
            dossier: Remote::new(Lane::Recovery),
            test_logs: Vec::new(),
            search: Field::default(),
            query: ClaimQuery::default(),
            views: Views::new(&[
                (View::Overview, "Overview"),
                (View::Claims, "Claims"),
                (View::Changes, "Changes"),
                (View::Evidence, "Evidence"),
            ]),
            overview: Reader::default(),
            browsers: Default::default(),
        }
    }

    pub fn receive(&mut self, message: Msg) {
        match message {
            Msg::Captured(reply) => _ = self.dossier.receive(*reply),
            Msg::TestLog(path) if !self.test_logs.contains(&path) => self.test_logs.push(path),
            Msg::TestLog(_) => {}
        }
    }

    /// The open list and its length. The overview is not one.
    fn browser(&mut self) -> Option<(&mut Browser, usize)> {
        let dossier = self.dossier.value()?;
        let [claims, changes, evidence] = &mut self.browsers;
        let (browser, length) = match self.views.current() {
            View::Overview => return None,
            View::Claims => (claims, dossier.find_claims(&self.query).len()),
            View::Changes => (changes, dossier.changes.len()),
            View::Evidence => (evidence, dossier.evidence.len()),
        };
        browser.list.at = browser.list.at.min(length.saturating_sub(1));
        Some((browser, length))
    }

    /// The file and line that the selected item is about.
    fn place(&mut self) -> Option<(RepoPath, Option<usize>)> {
        let at = self.browser()?.0.list.at;
        let dossier = self.dossier.value()?;
        match self.views.current() {
            View::Overview => None,
            View::Claims => dossier
                .find_claims(&self.query)
                .get(at)
                .and_then(|claim| Some((claim.path.clone()?, claim.line))),
            View::Changes => dossier
                .changes
                .get(at)
                .map(|change| (change.path.clone(), change.symbols.first().map(|symbol| symbol.line))),
            View::Evidence => {
                dossier.evidence.get(at).and_then(|record| Some((record.path.clone()?, record.line)))
            }
        }
    }

    fn follow(&mut self, desk: &mut Desk) {
        self.place().inspect(|(path, _)| desk.select(path));
    }

    fn step(&mut self, action: Action) -> bool {
        let is_browsing = self.browser().map(|(browser, length)| browser.step(action, length));
        is_browsing.unwrap_or_else(|| self.overview.step(action)) || self.views.step(action)
    }

    fn show_claims(&mut self) {
        self.views.show(View::Claims);
        self.browsers[0] = Browser::default();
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
    fn sync(&mut self, desk: &mut Desk) {
        if self.query.search != self.search.text() {
            self.query.search = self.search.text();
            self.show_claims();
        }
        let Some(scan) = desk.atlas.as_ref().map(|atlas| atlas.scan) else { return };
        let deliver = |reply| app::Msg::Recovery(Msg::Captured(Box::new(reply)));
        self.dossier.want((self.test_logs.clone(), scan), desk, deliver, |(test_logs, _), tools, _| {
            Dossier::capture(&tools.index, &Options { test_logs: test_logs.clone(), ..Options::default() })
        });
    }

    fn act(&mut self, action: Action, desk: &mut Desk) -> bool {
        match (action, self.dossier.value()) {
            (Action::Retry, None) => {
                // A log that has gone would fail every capture from now on.
                self.test_logs.clear();
                self.dossier.forget();
            }
            (Action::TestLog, _) => {
                let root = desk.root.clone();
                let question = "Which file holds the output of a test run?";
                desk.dialog = Some(Dialog::prompt("Add a test log", question, String::new(), move |typed| {
                    let path = saving::resolve(typed, &root).map_err(|error| error.to_string())?;
                    Ok(app::Msg::Recovery(Msg::TestLog(path)))
                }));
            }
            (Action::Write, Some(dossier)) => {
                Saving::offer_text(desk, "Export Markdown", "recovery.md", dossier.markdown())
            }
            (Action::WriteJson, Some(dossier)) => {
                Saving::offer_text(desk, "Export JSON", "recovery.json", dossier.json())
            }
            (Action::Copy, Some(dossier)) => desk.copy("the summary", dossier.summary(SUMMARY_LINES)),
            (Action::Write | Action::WriteJson, None) => desk.say("There is no dossier to write yet."),
            (Action::Kind, _) => {
                self.query.kind = ClaimKind::ALL.into_iter().find(|kind| Some(*kind) > self.query.kind);
                self.show_claims();
            }
            (Action::Sort, _) => {
                self.query.order = self.query.order.next();
                self.show_claims();
            }
            (Action::Type | Action::Filter, _) => {
                self.show_claims();
                return false;
            }
            (Action::Open, _) if self.views.current() == View::Overview => self.show_claims(),
            (Action::Edit, _) => match self.place().filter(|_| desk.focus == Focus::Pane) {
                Some((path, line)) => desk.edit(&path, line),
                None => return false,
            },
            (Action::Back, _) if !self.search.is_empty() && !self.browsers[0].reading => {
                self.search = Field::default()
            }
            _ => {
                let is_handled = self.step(action);
                self.follow(desk);
                return is_handled;
            }
        }
        true
    }

    fn point(&mut self, pointer: Pointer, desk: &mut Desk) {
        match (pointer, self.browser()) {
            (_, Some((browser, length))) => browser.point(pointer, length),
            (Pointer::Wheel(_, action), None) => _ = self.overview.step(action),
            (Pointer::Click(_), None) => {}
        }
        self.views.point(pointer);
        self.follow(desk);
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, _: &Desk) {
        let at = self.browser().map_or(0, |(browser, _)| browser.list.at);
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
        self.views.draw(canvas, take_top(&mut inside, 1));
        if self.views.current() == View::Claims && !self.browsers[0].reading {
            self.draw_claim_controls(canvas, take_top(&mut inside, 1));
        }
        let [in_claims, in_changes, in_evidence] = &mut self.browsers;
        let claims = dossier.find_claims(&self.query);
        let mut nothing = |words: &str| canvas.notice(inside, Line::of(Tone::Muted, words), "", &[]);
        match (self.views.current(), claims.get(at), dossier.changes.get(at), dossier.evidence.get(at)) {
            (View::Overview, ..) => self.overview.draw(canvas, inside, &lines::overview(dossier)),
            (View::Claims, Some(claim), ..) => {
                let heading = [Line::of(lines::tone_of(claim.kind), claim.kind.label()).ruled()];
                let items = (claims.len(), |number: usize| [lines::claim_row(claims[number])]);
                in_claims.draw(canvas, inside, items, (&heading, &lines::claim(dossier, claim)));
            }
            (View::Changes, _, Some(change), _) => {
                let heading = [Line::blank().and_path(&change.path).ruled()];
                let items =
                    (dossier.changes.len(), |number: usize| [lines::change_row(&dossier.changes[number])]);
                in_changes.draw(canvas, inside, items, (&heading, &lines::change(dossier, change)));
            }
            (View::Evidence, .., Some(record)) => {
                let heading = [Line::of(Tone::Code, &record.id).ruled()];
                let items =
                    (dossier.evidence.len(), |number: usize| [lines::record_row(&dossier.evidence[number])]);
                in_evidence.draw(canvas, inside, items, (&heading, &lines::record(record)));
            }
            (View::Claims, ..) => nothing("No claim matches."),
            (View::Changes, ..) => nothing("Nothing is changed, staged or untracked."),
            (View::Evidence, ..) => nothing("No evidence was found."),
        }
    }

    fn hints(&self, desk: &Desk) -> Hints {
        let of_view = match self.views.current() {
            _ if desk.focus == Focus::Tree => vec![],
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
