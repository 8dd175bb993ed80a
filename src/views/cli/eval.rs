use std::fmt::Write;
use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use super::output;
use crate::base::config::Config;
use crate::base::stats::Interval;
use crate::base::{Error, Exit, RepoPath, Result, Warnings, text};
use crate::map::index::Index;
use crate::model::{self, Client, Settings};
use crate::search::pack::{self, PackScore};
use crate::search::route::Intent;
use crate::search::route::eval::{
    self, BM25, EvalOptions, Evaluation, Outcome, Quiz, QuizResult, ROUTE, Score, Suite, SuiteResult,
};

use crate::views::budget;

/// Score `route` and the map on this repository's own history
///
/// A question is a commit's message, and its answer the source files that the commit modified. Each ranker
/// sees the repository as it stood just before, read from git's objects: the work tree is not touched.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  warlock eval
  warlock eval src --questions 200 --misses
  warlock eval --ask-model --provider ollama --model qwen3:8b
  warlock eval ~/clones --suite tests/ranking/suite.toml")]
pub struct Args {
    /// Ask only about changes in this directory; with --suite, the folder of clones
    #[arg(default_value = ".")]
    path: PathBuf,
    /// How many commits to ask about, newest first
    #[arg(long, short = 'n', value_name = "N", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    questions: u32,
    /// Take the questions from this revision's past
    #[arg(long, value_name = "REVISION", default_value = "HEAD")]
    tip: String,
    /// List the questions that `route` got wrong
    #[arg(long)]
    misses: bool,
    /// Score the repositories and commits that this file lists
    #[arg(long, value_name = "FILE", conflicts_with_all = ["tip", "ask_model", "provider", "model"])]
    suite: Option<PathBuf>,
    /// Fit route's weights on the suite, and print them
    #[arg(long, requires = "suite", conflicts_with_all = ["json", "misses"])]
    fit: bool,
    /// Score packs of these budgets on the suite, such as 2000 8000
    #[arg(long, value_name = "TOKENS", num_args = 1.., value_parser = budget::parse, requires = "suite",
        conflicts_with_all = ["fit", "misses"])]
    pack: Vec<usize>,
    /// Also ask the model to pick the file and symbol from a directory's page, and from its file list
    #[arg(long)]
    ask_model: bool,
    /// Print the result, with every question, as JSON
    #[arg(long)]
    json: bool,
    /// Call the model without asking first
    #[arg(long, short)]
    yes: bool,
    #[command(flatten)]
    model: model::Flags,
}

#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    evaluation: &'a Evaluation,
    model: &'a Option<QuizResult>,
}

pub fn run(args: Args) -> Result<Exit> {
    if let Some(file) = &args.suite {
        return run_suite(file, &args);
    }
    // A model that is merely configured is not asked: only one that this command line calls for.
    let is_called_for = args.ask_model || args.model.provider.is_some() || args.model.model.is_some();
    let warnings = output::warnings();
    let settings =
        if is_called_for { Settings::resolve(&args.model, &Config::load()?, &warnings)? } else { None };
    if args.ask_model && settings.is_none() {
        return Err(Error::input("--ask-model needs a model; pass --provider and --model, or configure one"));
    }
    let (index, scope) = Index::open(&args.path)?;
    let options = EvalOptions {
        scope,
        tip: args.tip.clone(),
        questions: args.questions as usize,
        quiz: settings.is_some(),
    };
    let (evaluation, quiz) = with_progress(|progress| eval::run(&index, &options, &warnings, progress))?;

    if !args.json {
        output::print(
            table(&evaluation) + &if args.misses { misses(&evaluation.questions) } else { String::new() },
        )?;
    }
    let quizzed = settings
        .map(|settings| ask_model(quiz, &settings, &index, args.yes, &warnings))
        .transpose()?
        .flatten();
    match &quizzed {
        _ if args.json => output::print_json(&Document { evaluation: &evaluation, model: &quizzed })?,
        Some(result) => output::print(model_table(result))?,
        None => {}
    }
    match quizzed.and_then(|result| result.stopped) {
        Some(cause) => Err(Error::incomplete(format!("some questions got no answer: {cause}"))),
        None => Ok(Exit::Done),
    }
}

fn run_suite(file: &Path, args: &Args) -> Result<Exit> {
    let (suite, warnings) = (Suite::open(file, &args.path, args.questions as usize)?, output::warnings());
    if args.fit {
        output::print(with_progress(|progress| eval::fit(&suite, &warnings, progress))?)?;
        return Ok(Exit::Done);
    }
    if !args.pack.is_empty() {
        let scores = with_progress(|progress| pack::evaluate(&suite, &args.pack, &warnings, progress))?;
        if args.json {
            output::print_json(&serde_json::json!({"budgets": args.pack, "sets": scores}))?;
        } else {
            output::print(pack_table(&args.pack, &scores))?;
        }
        return Ok(Exit::Done);
    }
    let result = with_progress(|progress| suite.measure(&warnings, progress))?;
    if args.json {
        output::print_json(&result)?;
    } else {
        let missed = result.sets.iter().filter(|_| args.misses).map(|set| misses(&set.questions));
        output::print(suite_table(&result) + &missed.collect::<String>())?;
    }
    Ok(Exit::Done)
}

fn with_progress<T>(work: impl FnOnce(&(dyn Fn(usize, usize) + Sync)) -> T) -> T {
    let style = ProgressStyle::with_template("question {pos}/{len}").expect("the template is a constant");
    let bar = ProgressBar::no_length().with_style(style);
    let outcome = work(&|done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64 + 1);
    });
    bar.finish_and_clear();
    outcome
}

fn ask_model(
    mut quiz: Quiz,
    settings: &Settings,
    index: &Index,
    is_agreed: bool,
    warnings: &Warnings,
) -> Result<Option<QuizResult>> {
    let plan = quiz.plan(settings, warnings);
    if quiz.is_empty() {
        output::note("the model was not asked: no question concerns a directory of three files or more");
        return Ok(None);
    }
    output::note(plan);
    if !is_agreed && !output::confirm("Go ahead?")? {
        return Ok(None);
    }
    quiz.run(settings, Client::new(settings, index.repo().root(), warnings)?).map(Some)
}

fn row(label: &str, cells: &[String]) -> String {
    let row: String = cells.iter().map(|cell| format!("  {cell:19}")).collect();
    format!("{label:9}{}\n", row.trim_end())
}

fn cell(share: Option<Interval>) -> String {
    let spell = |Interval { value, low, high }| {
        format!("{:.1}% ({:.0}-{:.0})", 100.0 * value, 100.0 * low, 100.0 * high)
    };
    share.map_or_else(|| "-".to_owned(), spell)
}

fn table(Evaluation { tip, rankers, questions }: &Evaluation) -> String {
    let mut table =
        format!("{} up to {tip:.10}, with 95% intervals\n\n", text::count(questions.len(), "question"));
    table += &row("", &["top pick right", "one in top 5", "all in top 10"].map(Into::into));
    for score in rankers {
        table += &row(score.name, &[score.top_pick, score.one_in_5, score.all_in_10].map(Some).map(cell));
    }
    table
}

fn suite_table(SuiteResult { sets, pools }: &SuiteResult) -> String {
    let shares = |score: &Score| [score.top_pick, score.one_in_5, score.all_in_10, score.ndcg_10];
    let mut table = String::new();
    for (kind, heading) in [(Intent::Change, "Changes"), (Intent::Search, "Searches")] {
        if sets.iter().all(|set| set.kind != kind) {
            continue;
        }
        let columns = ["top pick right", "one in top 5", "all in top 10", "NDCG@10"].map(Into::into);
        table += if table.is_empty() { "" } else { "\n" };
        table += &row(&format!("{:47}", format!("{heading}, with 95% intervals")), &columns);
        for group in sets.iter().chain(pools).filter(|group| group.kind == kind) {
            let is_pool = group.questions.is_empty();
            for score in group.rankers.iter().filter(|it| it.name == ROUTE || is_pool && it.name == BM25) {
                let name = if is_pool { format!("all: {}", score.name) } else { text::one_line(&group.name) };
                let label = format!("{name:30} {:10} {:5}", group.split, group.question_count);
                table += &row(&label, &shares(score).map(Some).map(cell));
            }
        }
    }
    table
}

fn pack_table(budgets: &[usize], scores: &[PackScore]) -> String {
    let columns: Vec<String> = budgets.iter().map(|budget| text::count(*budget, "token")).collect();
    let mut table = row(&format!("{:47}", "Touched lines in a pack, with 95% intervals"), &columns);
    for PackScore { name, split, question_count, held } in scores {
        let label = format!("{:30} {:10} {question_count:5}", text::one_line(name), split.label());
        table += &row(&label, &held.iter().copied().map(cell).collect::<Vec<_>>());
    }
    table
}

fn misses(questions: &[Outcome]) -> String {
    let mut list = String::new();
    for question in questions.iter().filter(|question| question.found(ROUTE, 5) == 0) {
        let spell = |paths: &[_]| paths.iter().take(4).map(RepoPath::to_string).collect::<Vec<_>>().join(" ");
        _ = writeln!(list, "\n{:.10} {}", question.commit, text::one_line(&question.title));
        _ = writeln!(
            list,
            "  modified  {}\n  picked    {}",
            spell(&question.answer),
            spell(&question.picks[ROUTE])
        );
    }
    list
}

fn model_table(QuizResult { model, questions, views, .. }: &QuizResult) -> String {
    let mut table = format!("\n{} put to {model}\n\n", text::count(*questions, "question"));
    table += &row("", &["file right", "symbol right"].map(Into::into));
    table.extend(views.iter().map(|view| row(view.name, &[view.file, view.symbol].map(cell))));
    table
}
