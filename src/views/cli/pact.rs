use std::path::PathBuf;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use serde::Serialize;

use super::output;
use crate::base::config::Config;
use crate::base::{Cancel, Error, Exit, Result, Warnings, interrupt, text};
use crate::live::{self, LiveRepo, Mandate, RefreshStep, Refresher};
use crate::map::index::{Index, Map, Way};
use crate::map::pact::{Batching, JobEvent, Options, Plan, Report, Summary};
use crate::model::{self, Offer, Settings};

const OTHER_WAYS: &str = "These pages are exact: commit them, and every edit rewrites a line. `--pages shared` suits a team, \
since its pages seldom conflict, and `--pages local` hides them from git.";
const CANCEL_CHECK: Duration = Duration::from_millis(200);

/// Describe a directory and all below it, and write their pages
///
/// Only files that changed since their page was written are described again. The describer is the
/// built-in one unless you choose a model, and a run that calls a model shows its plan and asks first.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  warlock pact
  warlock pact src --provider ollama --model qwen3:4b
  warlock pact --provider anthropic --model claude-haiku-4-5 --dry-run
  warlock pact --staged        (in a pre-commit hook)")]
pub struct Args {
    /// The directory to make fresh
    #[arg(default_value = ".")]
    path: PathBuf,
    /// How to keep the pages from now on [default: as they are kept, or else exact]
    #[arg(long, value_name = "WAY", value_enum)]
    pages: Option<Way>,
    /// Show the plan, and change nothing
    #[arg(long, conflicts_with = "watch")]
    dry_run: bool,
    /// Describe unchanged files too (the built-in describer still keeps a model's lines)
    #[arg(long, conflicts_with = "watch")]
    force: bool,
    /// With a model, mend only what is stale, and leave the other built-in lines
    #[arg(long, conflicts_with = "force")]
    stale_only: bool,
    /// Describe what is about to be committed, and stage the pages
    #[arg(long, conflicts_with = "watch")]
    staged: bool,
    /// Keep running, and refresh whenever edits pause (a model needs a cap, which covers the whole watch)
    #[arg(long)]
    watch: bool,
    /// Send file passes through Anthropic's batch API at half price, and wait for them
    #[arg(long, conflicts_with = "watch")]
    batch: bool,
    /// Send the batch and stop; a later pact collects it
    #[arg(long, requires = "batch")]
    no_wait: bool,
    /// Give up on a batch that cannot be collected, and pay for its files again
    #[arg(long)]
    abandon_batches: bool,
    /// Print the result as JSON; with --watch, one line for each pact
    #[arg(long)]
    json: bool,
    /// Call the model without asking
    #[arg(long, short)]
    yes: bool,
    #[command(flatten)]
    model: model::Flags,
}

pub fn run(args: Args) -> Result<Exit> {
    let bars = MultiProgress::new();
    let model = Settings::resolve(&args.model, &Config::load()?, &output::warnings())?;
    if args.watch && model.as_ref().is_some_and(|model| !model.has_cap()) {
        return Err(Error::input("--watch with a model spends unattended; add --max-cost or --max-calls"));
    }
    if args.batch && !model.as_ref().is_some_and(Settings::can_batch) {
        return Err(Error::input("--batch needs Anthropic's API; add --provider anthropic"));
    }
    let batching = match (args.batch, args.no_wait) {
        (false, _) => Batching::Off,
        (true, false) => Batching::Wait,
        (true, true) => Batching::Leave,
    };
    let (index, scope) = Index::open(&args.path)?;
    let options = Options {
        scope,
        force: args.force,
        stale_only: args.stale_only,
        staged: args.staged,
        model,
        pages: args.pages,
        batching,
        abandon_batches: args.abandon_batches,
        threads: args.model.jobs,
    };
    let warnings = warnings_above(&bars);
    let snapshot = if args.staged { index.staged_snapshot(&warnings)? } else { index.snapshot(&warnings)? };
    let mut plan = Plan::new(&index, snapshot, options.clone(), &warnings)?;
    if plan.options().scope != options.scope {
        output::note(format!(
            "{} is folded, so the pact is of {}, whose page holds its line",
            options.scope,
            plan.options().scope
        ));
    }
    if args.dry_run {
        let summary = plan.summary();
        return if args.json { print_json(&summary, &args) } else { output::print(table(&summary)) }
            .map(|()| Exit::Done);
    }
    if options.model.is_some() && !agrees(&mut plan, &args)? {
        return Err(Error::new(Exit::Cancelled, "cancelled; nothing was sent"));
    }
    let cancel = interrupt::cancel_on_signal();
    if args.watch {
        return watch(index, plan.options(), &args, &bars, &cancel);
    }
    let report = carry_out(&plan, &args, &bars, &cancel)?;
    if plan.is_first()
        && args.pages.is_none()
        && plan.way() == Way::Exact
        && index.repo().git().is_some()
        && output::can_ask()
    {
        output::note(OTHER_WAYS);
    }
    if plan.is_first() && options.model.is_none() && args.model.provider.is_none() && !args.json {
        name_offers();
    }
    let exit = if report.failed.is_empty() { Exit::Done } else { Exit::Incomplete };
    report.stopped.map_or(Ok(exit), Err)
}

fn name_offers() {
    let found: Vec<String> = Offer::find_all().into_iter().map(|offer| offer.evidence).collect();
    if !found.is_empty() {
        let found = text::list(&found);
        output::note(format!(
            "A model writes better lines, and this machine has {found}. None was used; to try one, run `warlock` and press p."
        ));
    }
}

fn warnings_above(bars: &MultiProgress) -> Warnings {
    let bars = bars.clone();
    Warnings::heard_by(move |warning| bars.suspend(|| output::warn(warning)))
}

fn agrees(plan: &mut Plan, args: &Args) -> Result<bool> {
    let summary = plan.summary();
    plan.hold_to(&summary);
    if summary.calls() == 0 && !args.watch {
        return Ok(true);
    }
    if args.yes || output::can_ask() {
        output::note(table(&summary).trim_end());
    }
    if args.yes { Ok(true) } else { output::confirm("Go ahead?") }
}

fn table(summary: &Summary) -> String {
    summary.rows().iter().map(|(label, value)| format!("{label:21} {value}\n")).collect()
}

fn print_json(result: &impl Serialize, args: &Args) -> Result<()> {
    #[derive(Serialize)]
    struct Document<T> {
        #[serde(flatten)]
        result: T,
        dry_run: bool,
    }
    let document = Document { result, dry_run: args.dry_run };
    if args.watch { output::print_json_line(&document) } else { output::print_json(&document) }
}

fn carry_out(plan: &Plan, args: &Args, bars: &MultiProgress, cancel: &Cancel) -> Result<Report> {
    let style = ProgressStyle::with_template("{bar:28.green/dim} {pos}/{len}  {eta} left  {wide_msg}");
    let bar =
        ProgressBar::no_length().with_style(style.expect("the template is a constant").progress_chars("━━─"));
    let bar = bars.add(bar);
    let say = |line: String| bars.suspend(|| output::note(line));

    let report = plan.run(cancel, &|event| match event {
        JobEvent::Progress(progress) => {
            bar.update(|state| {
                state.set_len(progress.total as u64);
                state.set_pos(state.pos().max(progress.done as u64));
            });
            progress.spent.inspect(|spent| bar.set_message(spent.cost_label()));
        }
        JobEvent::Waiting(why) => say(why),
        JobEvent::Repaired(trouble) => say(format!("repaired {}: {}", trouble.path, trouble.reason)),
        JobEvent::Failed(trouble) => say(format!("failed {}: {}", trouble.path, trouble.reason)),
        JobEvent::Throttled(throttle) => bar.set_message(format!("waiting: {}", throttle.reason)),
        JobEvent::Accepted { .. } | JobEvent::SentBack(_) | JobEvent::Granted(_) => {}
    });
    bar.finish_and_clear();
    let report = report?;
    match args.json {
        true => print_json(&report, args)?,
        false if plan.is_empty() && report.is_complete() => output::print("Already fresh.\n")?,
        false => output::print(format!("{}.\n", report.headline()))?,
    }
    Ok(report)
}

fn watch(
    index: Index,
    options: &Options,
    args: &Args,
    bars: &MultiProgress,
    cancel: &Cancel,
) -> Result<Exit> {
    let (sender, updates) = mpsc::channel();
    let live = LiveRepo::with_subscriber(index, move |update| _ = sender.send(update));
    output::note(format!("watching {}; Ctrl-C stops", options.scope));
    let mut refresher = Refresher::new(options.clone(), Mandate::Everything);
    let (mut has_news, mut is_first) = (true, true);
    while !cancel.is_cancelled() {
        if has_news && refresher.edits_have_paused(Instant::now()) {
            has_news = refresh(&live, &mut refresher, args, bars, cancel)?;
        }
        for update in updates.recv_timeout(CANCEL_CHECK).into_iter().chain(updates.try_iter()) {
            if !std::mem::take(&mut is_first) && update.edited {
                refresher.note_edit(Instant::now());
            }
            has_news = true;
        }
    }
    Ok(Exit::Cancelled)
}

/// Takes one step, and says whether another may be due.
fn refresh(
    live: &LiveRepo,
    refresher: &mut Refresher,
    args: &Args,
    bars: &MultiProgress,
    cancel: &Cancel,
) -> Result<bool> {
    let (of_scan, warnings) = (Warnings::default(), warnings_above(bars));
    // In the middle of a branch switch, the next edit may well mend a failure.
    let Ok(snapshot) = live.snapshot(&of_scan).inspect_err(|cause| warnings.add(cause)) else {
        return Ok(false);
    };
    let map = Map::new(snapshot.clone());
    let options = match refresher.next(&map, &refresher.holds(live.index(), &map)) {
        RefreshStep::Pact(options) => *options,
        RefreshStep::Held(hold) => {
            warnings.add(format!("pages are left stale: {hold}"));
            return Ok(false);
        }
        RefreshStep::Idle => return Ok(false),
    };
    warnings.add_all(of_scan.take());
    match live::unattended_plan(live.index(), snapshot, options, &warnings) {
        Ok(plan) if plan.is_empty() => {}
        Ok(plan) => refresher.settle(&mut carry_out(&plan, args, bars, cancel)?)?,
        Err(cause) => warnings.add(cause),
    }
    Ok(true)
}
