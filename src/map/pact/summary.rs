//! What a plan would do and cost, worked out without calling a model.

use rayon::prelude::*;
use serde::Serialize;

use super::describer::Written;
use super::file_pass::Need;
use super::model::{Replies, prompt};
use super::plan::{Batching, PageJob, Plan};
use super::report::Trouble;
use crate::base::{RepoPath, Result, text, tokens};
use crate::map::describe::check::{Checked, names_in};
use crate::map::index::page::Line;
use crate::map::index::{Author, File, Page, Way};
use crate::model::{Batch, Pass, Settings, Spent, Usage};

use crate::source::repo::PAGE_NAME;

const TOKENS_PER_LINE: u64 = 60;

/// Its first six members are those of a run's report, so that one reader serves both.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Summary {
    pub file_passes: usize,
    /// At most: a directory whose children keep their purposes needs none.
    pub directory_passes: usize,
    pub reused: usize,
    sent_back: usize,
    repaired: usize,
    /// What is already known to fail.
    pub failed: Vec<Trouble>,
    pub scope: RepoPath,
    pub describer: String,
    pub pages: Way,
    pub pages_to_write: usize,
    pub pages_to_remove: usize,
    pub model_lines_replaced: usize,
    /// If every line is accepted at its first try. `None` for the built-in describer.
    pub estimate: Option<Spent>,
    /// Which key is sent where.
    pub key: Option<String>,
    /// Each is saved before it is replaced or removed.
    pub pages_with_typed_text: Vec<RepoPath>,
    #[serde(skip)]
    files_to_pay_for: usize,
}

/// One file's share of the work.
#[derive(Default)]
struct Forecast {
    /// `None` where its directory needs a pass whatever the line declares.
    line: Option<Line>,
    reused: bool,
    pass: bool,
    /// Its line stays on the page as it is.
    renewed: bool,
    /// `None` if no call is needed.
    input_tokens: Option<u64>,
}

impl Summary {
    /// Labels and values, for a terminal or a dialog.
    pub fn rows(&self) -> Vec<(&'static str, String)> {
        let number = |number: usize| text::grouped(number as u64);
        let mut rows = vec![
            ("Directory", self.scope.to_string()),
            ("Describer", self.describer.clone()),
            ("Pages to write", number(self.pages_to_write)),
            ("Files to describe", number(self.file_passes)),
            ("Lines kept", number(self.reused)),
        ];
        rows.extend((self.pages != Way::Exact).then(|| ("Pages are", self.pages.label().to_owned())));
        let rare =
            [("Pages to remove", self.pages_to_remove), ("Model lines replaced", self.model_lines_replaced)];
        rows.extend(
            rare.into_iter().filter(|(_, count)| *count > 0).map(|(label, count)| (label, number(count))),
        );
        if let Some(estimate @ Spent { calls, usage, .. }) = self.estimate {
            rows.extend([
                ("Calls", format!("up to {}, and more for lines sent back", text::grouped(calls))),
                (
                    "Estimated tokens",
                    format!("{} in, {} out", text::grouped(usage.input), text::grouped(usage.output)),
                ),
                ("Estimated cost", estimate.cost_label()),
            ]);
        }
        rows.extend(self.key.clone().map(|key| ("Key", key)));
        if !self.pages_with_typed_text.is_empty() {
            let pages = text::up_to(3, &self.pages_with_typed_text);
            rows.push(("Typed text", format!("in {pages}; a copy is saved first")));
        }
        rows.extend(self.failed.iter().take(3).map(|trouble| ("Will fail", trouble.reason.clone())));
        rows
    }

    pub fn calls(&self) -> u64 {
        self.estimate.map_or(0, |estimate| estimate.calls)
    }
}

fn one_call(settings: &Settings, pass: Pass, input: u64, lines: u64, price: f64) -> Spent {
    let output = lines * TOKENS_PER_LINE;
    let cost = settings.estimate_cost(pass, input, output).map(|cost| cost * price);
    Spent { estimated_calls: 1, ..Spent::on_one_call(Usage { input, output, ..Usage::default() }, cost) }
}

impl Plan {
    /// From now on the run pays for no more files than `accepted` counted.
    pub fn hold_to(&mut self, accepted: &Summary) {
        self.agreed_files = Some(accepted.files_to_pay_for);
    }

    /// Reads every file that needs a line, and parses those that could reuse one or would go to a model.
    pub fn summary(&self) -> Summary {
        let settings = self.options.model.as_ref();
        let replies = settings.map(|settings| Replies::new(self, settings));
        let mut summary = Summary {
            reused: self.lines_kept,
            scope: self.options.scope.clone(),
            describer: settings.map_or_else(|| "built-in".to_owned(), Settings::label),
            pages_to_remove: self.removals.len(),
            pages: self.way(),
            key: settings.and_then(Settings::key_route),
            pages_with_typed_text: self.pages_with_typed_text(),
            ..Summary::default()
        };
        let mut estimate = Spent::default();
        let file_price = if self.options.batching == Batching::Off { 1.0 } else { Batch::PRICE };
        let files: Vec<_> = self.files_to_describe().collect();
        let forecasts: Vec<_> =
            files.par_iter().map(|(job, file)| self.forecast(job, file, replies.as_ref())).collect();
        let mut forecasts = files.iter().zip(forecasts);

        let mut reworded_children = vec![0; self.snapshot.directories().len()];
        for job in &self.jobs {
            let directory = self.directory(job);
            let mut lines = job.kept.clone();
            let mut all_renewed = true;
            for ((_, file), forecast) in forecasts.by_ref().take(job.to_describe.len()) {
                let forecast = match forecast {
                    Ok(forecast) => forecast,
                    Err(cause) => {
                        summary.failed.push(Trouble { path: file.path.clone(), reason: cause.to_string() });
                        continue;
                    }
                };
                summary.reused += usize::from(forecast.reused);
                summary.file_passes += usize::from(forecast.pass);
                all_renewed &= forecast.renewed;
                let replaces = forecast.pass
                    && !forecast.renewed
                    && settings.is_none()
                    && self.had_paid_line(job, &file.path);
                summary.model_lines_replaced += usize::from(replaces);
                if let (Some(settings), Some(input)) = (settings, forecast.input_tokens) {
                    summary.files_to_pay_for += 1;
                    estimate += one_call(settings, Pass::File, input, 1, file_price);
                }
                lines.extend(forecast.line);
            }
            if let Some(obstacle) = &job.obstacle {
                summary.failed.push(Trouble { path: directory.path.clone(), reason: obstacle.clone() });
                continue;
            }
            let children = reworded_children[job.directory];
            let passes = !job.changes_way && (children > 0 || self.may_need_pass(job, lines));
            let differs = job.differs && !(all_renewed && self.may_stay_as_it_is(job));
            summary.pages_to_write += usize::from(differs || passes && settings.is_some());
            summary.directory_passes += usize::from(passes);
            self.snapshot
                .holder_of(directory)
                .inspect(|holder| reworded_children[*holder] += u64::from(passes));
            if let Some(settings) = settings.filter(|_| passes) {
                let input = prompt::directory_tokens(directory.files.len(), directory.children.len());
                estimate += one_call(settings, Pass::Directory, input, 1 + children, 1.0);
            }
        }
        Summary { estimate: settings.map(|_| estimate), ..summary }
    }

    /// For a shared page whose files' lines all hold: whether it has a line for each entry and for no other.
    fn may_stay_as_it_is(&self, job: &PageJob) -> bool {
        let Some(page) =
            job.standing.as_ref().filter(|page| page.is_shared && page.intact && !job.changes_way)
        else {
            return false;
        };
        let directory = self.directory(job);
        let has_a_line = |(name, _)| page.directory(name, None).is_some();
        !self.options.force
            && page.files.len() == directory.files.len()
            && page.directories.len() == directory.children.len()
            && self.snapshot.page_entries(directory).all(has_a_line)
    }

    fn pages_with_typed_text(&self) -> Vec<RepoPath> {
        let removed: Vec<Page> =
            self.removals.iter().filter_map(|page| self.snapshot.read_page(page)).collect();
        let standing = self.jobs.iter().filter_map(|job| job.standing.as_ref());
        let typed_into = standing.chain(&removed).filter(|page| page.has_stray_text);
        typed_into.map(|page| page.path.join(PAGE_NAME)).collect()
    }

    fn forecast(&self, job: &PageJob, file: &File, replies: Option<&Replies<'_>>) -> Result<Forecast> {
        let is_first = job.standing.is_none() && self.inheritance.line(file.stamp()).is_none();
        if is_first && replies.is_none() {
            let pass = self.snapshot.read(file)?.text().is_some();
            return Ok(Forecast { pass, ..Forecast::default() });
        }
        let reading = match self.need(job, file)? {
            Need::Measured(line) => {
                return Ok(Forecast { line: Some(line), ..Forecast::default() });
            }
            Need::Reused(line) => {
                return Ok(Forecast { line: Some(line), reused: true, ..Forecast::default() });
            }
            Need::Renewed(line, _) => {
                return Ok(Forecast { line: Some(line), pass: true, renewed: true, ..Forecast::default() });
            }
            Need::Pass(reading) => reading,
        };
        let request = replies.and_then(|replies| replies.unanswered(&reading));
        let input_tokens = request
            .map(|request| (tokens::estimate(&request.system) + tokens::estimate(&request.user)) as u64);
        let unwritten = Written { prose: Checked::trusted(""), author: Author::Builtin };
        Ok(Forecast { line: Some(reading.line(&unwritten)), pass: true, input_tokens, ..Forecast::default() })
    }

    /// Leaves aside subdirectories that this run may reword.
    fn may_need_pass(&self, job: &PageJob, lines: Vec<Line>) -> bool {
        let Some(standing) = job.standing.as_ref().filter(|_| job.differs) else {
            return job.standing.is_none();
        };
        let described = lines.len() > job.kept.len();
        let mut directories = Vec::new();
        for (name, child) in self.snapshot.page_entries(self.directory(job)) {
            let vouches = |line: &Line| {
                child.wanted_stamp().is_some_and(|wanted| self.snapshot.vouches(&standing.path, line, wanted))
            };
            let wanted = child.wanted_stamp();
            match standing.directory(name, wanted) {
                Some(line) if !child.wants_page() || vouches(line) && self.options.keeps(line) => {
                    directories.push(line.clone());
                }
                None if child.away => {}
                _ => return true,
            }
        }
        let stamp = Page::new(standing.path.clone(), lines, directories).purpose_stamp();
        let purpose = standing.purposes.iter().find(|purpose| {
            self.snapshot.vouches(&standing.path, purpose, stamp) && self.options.keeps(purpose)
        });
        // A name in the purpose may leave the lines, but only the new lines will tell.
        purpose.is_none_or(|purpose| described && !names_in(&purpose.prose).is_empty())
    }
}
