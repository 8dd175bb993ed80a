use std::cell::Cell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::output;
use super::table::Table;
use crate::base::config::Config;
use crate::base::stats::Interval;
use crate::base::text::{self, grouped};
use crate::base::{Error, Exit, Result, interrupt, runtime};
use crate::map::index::Index;
use crate::model::dollars;
use crate::tokens::trial::{
    Arm, ArmComparison, ArmSummary, Attempt, Difference, Measures, Trial, TrialReport, TrialTask,
    TrialVerdict,
};

/// Compare ways of running an agent, on the same tasks
///
/// Each arm's command runs once for each task, in a fresh copy of this work tree, with the task on stdin
/// and in $WARLOCK_TASK. Then the checker runs there, and exit 0 is a success. Tokens and cost come from
/// the agent's logs or its JSON output. Each arm is compared with the first, task by task.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  warlock trial --tasks tasks.txt --check 'cargo test' \\
    --arm 'plain=claude -p' --arm 'mapped=warlock init --yes && warlock pact && claude -p'")]
pub struct Args {
    /// One task on each line, as text or as {"task": "...", "check": "..."}
    #[arg(long, value_name = "FILE")]
    tasks: PathBuf,
    /// A name and a shell command; give two or more
    #[arg(long = "arm", value_name = "NAME=COMMAND", value_parser = arm, required = true)]
    arms: Vec<Arm>,
    /// The shell command that judges a task without a checker of its own
    #[arg(long, value_name = "COMMAND")]
    check: Option<String>,
    /// A shell command that prepares each copy, and is not measured
    #[arg(long, value_name = "COMMAND")]
    setup: Option<String>,
    /// How often each arm tries each task
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    repeat: u16,
    /// End a command after this long; the attempt has then failed
    #[arg(long, value_name = "SECONDS", default_value_t = 1800, value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
    /// Keep what each command prints in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print the report, with every attempt, as JSON
    #[arg(long)]
    json: bool,
    /// Start without asking
    #[arg(long, short)]
    yes: bool,
}

fn arm(typed: &str) -> Result<Arm, &'static str> {
    let is_name =
        |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
    let parts =
        typed.split_once('=').filter(|(name, command)| is_name(name.trim()) && !command.trim().is_empty());
    let (name, command) = parts.ok_or("write NAME=COMMAND, with letters, digits, `-` and `_` in the name")?;
    Ok(Arm { name: name.trim().to_owned(), command: command.to_owned() })
}

pub fn run(args: Args) -> Result<Exit> {
    let names: BTreeSet<&String> = args.arms.iter().map(|arm| &arm.name).collect();
    if names.len() < args.arms.len().max(2) {
        return Err(Error::input("a trial needs two or more arms with different names; pass --arm for each"));
    }
    let config = Config::load()?;
    let (index, start) = Index::open(Path::new("."))?;
    let trial = Trial {
        tasks: TrialTask::read_all(&args.tasks, args.check.as_deref())?,
        output: args.out.as_deref().map(unused_folder).transpose()?,
        start,
        arms: args.arms,
        setup: args.setup,
        repeats: args.repeat.into(),
        timeout: Duration::from_secs(args.timeout.into()),
    };
    let plan = format!("Run your commands {} times, at whatever they cost?", trial.attempts());
    if !args.yes && !output::confirm(&plan)? {
        return Err(Error::cancelled());
    }
    let warnings = output::warnings();
    if trial.tasks.len() < 6 {
        warnings.add("fewer than 6 tasks can show no difference, however large it is");
    }
    if let Some(folder) = &trial.output {
        std::fs::create_dir_all(folder).map_err(|cause| Error::io("create", folder, &cause))?;
    }
    let (cancel, done) = (interrupt::cancel_on_signal(), Cell::new(0));
    let progress = |attempt: &Attempt| {
        done.set(done.get() + 1);
        output::note(format!("[{}/{}] {}", done.get(), trial.attempts(), outcome(attempt)));
    };
    let report = runtime::block_on(trial.run(&index, &config, &cancel, &warnings, progress))??;
    if args.json {
        output::print_json(&report)?;
    } else if !report.attempts.is_empty() {
        output::print(render(&report))?;
    }
    report.stopped.map_or(Ok(Exit::Done), Err)
}

/// An earlier trial's output was paid for, so it is not written over.
fn unused_folder(folder: &Path) -> Result<PathBuf> {
    let mut entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    if entries.any(|entry| entry.file_name().to_string_lossy().ends_with(".command.out")) {
        let folder = folder.display();
        return Err(Error::input(format!(
            "{folder} holds an earlier trial's output; give --out another folder"
        )));
    }
    std::path::absolute(folder).map_err(|cause| Error::io("find", folder, &cause))
}

fn outcome(attempt: &Attempt) -> String {
    let result = match (attempt.success, attempt.timed_out) {
        (true, _) => "passed",
        (_, true) => "timed out",
        _ => "failed",
    };
    let spent = attempt
        .spent
        .map(|spent| format!(", {} tokens, {}", grouped(spent.usage.total()), spent.cost_label()));
    let exit =
        attempt.exit_code.filter(|code| *code != 0).map(|code| format!(" (the command exited {code})"));
    let (spent, exit) = (spent.unwrap_or_default(), exit.unwrap_or_default());
    format!("task {}, {}: {result} in {:.1} s{spent}{exit}", attempt.task, attempt.arm, attempt.seconds)
}

/// How to write an amount of 0 or more.
type Unit = fn(f64) -> String;

fn labelled<T>(measures: &Measures<T>) -> [(&'static str, Unit, Option<&T>); 4] {
    [
        ("success", |share| format!("{:.0}%", share * 100.0), measures.success.as_ref()),
        ("tokens", |tokens| grouped(tokens.round() as u64), measures.tokens.as_ref()),
        ("cost", dollars, measures.cost.as_ref()),
        ("time", |seconds| format!("{seconds:.1} s"), measures.seconds.as_ref()),
    ]
}

fn render(report: &TrialReport) -> String {
    let mut parts: Vec<String> =
        report.arms.iter().map(summary).chain(report.comparisons.iter().map(comparison)).collect();
    let unmeasured = report.attempts.iter().filter(|attempt| attempt.spent.is_none()).count();
    if unmeasured > 0 {
        let attempts = text::count(unmeasured, "attempt");
        parts.push(format!(
            "No token counts for {attempts}: the command wrote no agent log and printed no usage.\n"
        ));
    }
    parts.join("\n")
}

fn summary(arm: &ArmSummary) -> String {
    let mut table = Table::new(&[
        &format!("{}, {}", arm.name, text::count(arm.attempts, "attempt")),
        ">Mean",
        "95% interval",
    ]);
    for (name, unit, mean) in labelled(&arm.means) {
        let cells = mean.map(|Interval { value, low, high }| {
            [unit(*value), format!("{} to {}", unit(*low), unit(*high))]
        });
        table.add(
            [name.to_owned()].into_iter().chain(cells.unwrap_or(["not measured".to_owned(), String::new()])),
        );
    }
    table.to_string()
}

fn comparison(comparison: &ArmComparison) -> String {
    let title = format!("{} against {}", comparison.arm, comparison.baseline);
    let mut table = Table::new(&[&title, ">Tasks", ">Difference", "95% interval", "Verdict"]);
    for (name, unit, difference) in labelled(&comparison.differences) {
        let Some(Difference { tasks, interval, baseline_mean, verdict }) = difference else { continue };
        let signed = |amount: f64| format!("{}{}", if amount < 0.0 { '-' } else { '+' }, unit(amount.abs()));
        let direction = if *verdict == TrialVerdict::Higher { "higher" } else { "lower" };
        let verdict = match verdict {
            TrialVerdict::NoDifferenceShown => "no difference shown".to_owned(),
            _ if name == "success" || *baseline_mean == 0.0 => direction.to_owned(),
            _ => format!("{:.0}% {direction}", 100.0 * interval.value.abs() / baseline_mean),
        };
        let range = format!("{} to {}", signed(interval.low), signed(interval.high));
        table.add([name.to_owned(), tasks.to_string(), signed(interval.value), range, verdict]);
    }
    table.to_string()
}
