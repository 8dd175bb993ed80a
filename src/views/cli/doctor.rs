use std::path::{Path, PathBuf};

use serde::Serialize;

use super::output;
use super::table::Table;
use crate::base::config::Config;
use crate::base::{Error, Exit, RepoPath, Result, System, Warnings, files, folders, near, runtime, text};
use crate::map::index::{Freshness, Index, Map};
use crate::map::pact;
use crate::model::{self, Client, Flags, Offer, Prices, Settings, dollars};
use crate::tokens::usage;
use crate::views::workbench;

/// Show what is configured, stored and reachable, and what to fix
///
/// Tests each configured model with one tiny call that holds nothing of your code. A model that may
/// charge for it is called only if you agree. Exits 3 if anything needs fixing.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  warlock doctor
  warlock doctor --provider ollama --model qwen3:4b
  warlock doctor --profile hosted --yes --json")]
pub struct Args {
    /// A directory in the repository to look at
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Print the checks as JSON
    #[arg(long)]
    json: bool,
    /// Call a model that may charge for it, without asking
    #[arg(long, short)]
    yes: bool,
    #[command(flatten)]
    model: Flags,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum State {
    Ok,
    Note,
    Problem,
}

#[derive(Serialize)]
struct Check {
    name: &'static str,
    state: State,
    detail: String,
}

#[derive(Default, Serialize)]
struct Checkup {
    passed: bool,
    checks: Vec<Check>,
    #[serde(skip)]
    warnings: Warnings,
}

pub fn run(args: Args) -> Result<Exit> {
    let warnings = output::warnings();
    let mut checkup = Checkup { warnings: warnings.clone(), ..Checkup::default() };
    let opened = match Index::open(&args.path) {
        Err(error) if !args.path.is_dir() => return Err(error),
        opened => opened,
    };
    let root = opened.as_ref().map_or(args.path.clone(), |(index, _)| index.repo().root().to_owned());
    checkup.record("repository", opened.and_then(|(index, _)| repository(&index, &warnings)));
    checkup.record(
        "cache",
        folders::cache().and_then(|folder| stored(&folder, "`warlock clean` drops this repository's")),
    );
    checkup.record("data", folders::data().and_then(|folder| stored(&folder, "notes and ledgers")));
    checkup.record("agent_logs", agent_logs());
    checkup.batches();
    checkup.variables();
    let config = Config::load().and_then(|config| Prices::load(&config).map(|prices| (config, prices)));
    let mut help = None;
    match &config {
        Err(error) => checkup.add("config", State::Problem, error),
        Ok((config, prices)) => {
            let state = if config.path().exists() { "" } else { " (absent, so the defaults hold)" };
            checkup.add("config", State::Ok, format!("{}{state}", folders::shown(config.path())));
            checkup.record("workbench", workbench::check_settings(config, &warnings));
            if let Some(ignored) = Settings::ignored(&args.model, config) {
                checkup.add("settings", State::Note, ignored);
            }
            match Settings::resolve(&args.model, config, &warnings) {
                Err(error) => checkup.add("describer", State::Problem, error),
                Ok(Some(settings)) => checkup.model(&settings, prices, &root, args.yes),
                Ok(None) => {
                    checkup.add("describer", State::Ok, "built-in: no model and no network");
                    for offer in Offer::find_all() {
                        checkup.add(
                            "found",
                            State::Note,
                            format!("{}, which is not used; try {}", offer.evidence, offer.command_line()),
                        );
                    }
                    help = Some(model::setup_help(config));
                }
            }
            checkup.profiles(config, &root);
        }
    }
    checkup.passed = checkup.checks.iter().all(|check| check.state != State::Problem);
    if args.json { output::print_json(&checkup) } else { output::print(checkup.render(help)) }?;
    Ok(if checkup.passed { Exit::Done } else { Exit::CheckFailed })
}

impl Checkup {
    fn add(&mut self, name: &'static str, state: State, detail: impl ToString) {
        self.checks.push(Check { name, state, detail: text::one_line(&detail.to_string()) });
    }

    fn record(&mut self, name: &'static str, outcome: Result<String>) {
        match outcome {
            Ok(detail) => self.add(name, State::Ok, detail),
            Err(error) => self.add(name, State::Problem, error),
        }
    }

    fn model(&mut self, settings: &Settings, prices: &Prices, project: &Path, yes: bool) {
        let (label, address, jobs) =
            (settings.label(), settings.address(), text::count(settings.jobs, "job"));
        let calls = settings.max_calls.map(|cap| format!(", at most {}", text::count(cap as usize, "call")));
        let cost = settings.max_cost.map(|cap| format!(", at most {}", dollars(cap)));
        let caps = calls.unwrap_or_default() + &cost.unwrap_or_default();
        self.add("describer", State::Ok, format!("{label} at {address}, {jobs}{caps}"));
        if let Some(route) = settings.key_route() {
            self.add("key", State::Ok, route);
        }
        match settings.unpriced_model() {
            Some(model) => self.add(
                "prices",
                State::Note,
                format!("{model} is unpriced; add it under [prices] to see costs"),
            ),
            None => self.add("prices", State::Ok, format!("as of {}, under any of your own", prices.as_of)),
        }
        if let Some((name, lack)) = lack(settings, project, &self.warnings) {
            return self.add(name, State::Problem, lack);
        }
        let passes = settings.distinct_passes();
        let question =
            format!("Test {label} with {}, which it may charge for?", text::count(passes.len(), "tiny call"));
        if !(yes || !settings.may_charge() || output::confirm(&question).unwrap_or(false)) {
            return self.add("model", State::Note, "not tested, since a call may be charged for; pass --yes");
        }
        for pass in passes {
            self.record("model", probe(&settings.for_probe(pass), project, &self.warnings));
        }
    }

    fn batches(&mut self) {
        for batch in pact::uncollected_batches(&self.warnings) {
            let (name, files) = (batch.name(), text::count(batch.requests.len(), "file"));
            let project = folders::shown(Path::new(&batch.project));
            let remedy = "`warlock pact` there collects it";
            self.add(
                "batch",
                State::Note,
                format!("{name} of {files} from {project} is still out; {remedy}"),
            );
        }
    }

    /// A mistyped cap is no cap.
    fn variables(&mut self) {
        const PREFIX: &str = "WARLOCK_";
        let known = Flags::variables();
        for name in std::env::vars_os().filter_map(|(name, _)| System::HERE.variable_name(&name)) {
            let Some(setting) = name.strip_prefix(PREFIX) else { continue };
            let candidates = known.iter().map(|(_, known)| (known, known.trim_start_matches(PREFIX)));
            if let Some(meant) = near::closest(setting, candidates).first().filter(|meant| ***meant != name) {
                self.add("settings", State::Problem, format!("{name} is not read; did you mean {meant}?"));
            }
        }
    }

    /// Checked as far as that needs no call. A key may be exported only when its profile is used.
    fn profiles(&mut self, config: &Config, project: &Path) {
        for name in Settings::profiles(config) {
            match Settings::resolve(
                &Flags { profile: Some(name.clone()), ..Flags::default() },
                config,
                &self.warnings,
            ) {
                Ok(None) => self.add("profile", State::Ok, format!("{name}: built-in")),
                Ok(Some(settings)) => match lack(&settings, project, &self.warnings) {
                    Some((_, lack)) => self.add("profile", State::Note, format!("{name}: {lack}")),
                    None => self.add("profile", State::Ok, format!("{name}: {}", settings.label())),
                },
                Err(error) => self.add("profile", State::Problem, format!("{name}: {error}")),
            }
        }
    }

    fn render(&self, help: Option<String>) -> String {
        let mut table = Table::new(&["State", "Check", "Detail"]);
        for Check { name, state, detail } in &self.checks {
            let state = match state {
                State::Ok => "ok",
                State::Note => "note",
                State::Problem => "FIX",
            };
            table.add([state, name, detail].map(str::to_owned));
        }
        format!("{table}{}", help.map(|help| format!("\n{help}\n")).unwrap_or_default())
    }
}

fn repository(index: &Index, warnings: &Warnings) -> Result<String> {
    let map = Map::new(index.snapshot(warnings)?);
    let states = [Freshness::Fresh, Freshness::Stale, Freshness::Unpacted]
        .map(|state| format!("{} {}", map.count(&RepoPath::root(), state), state.label()));
    let kind = if index.repo().git().is_some() { "git" } else { "not git" };
    let files = text::count(map.snapshot().files().len(), "file");
    Ok(format!("{} ({kind}, {files}): {}", folders::shown(index.repo().root()), states.join(", ")))
}

fn stored(folder: &Path, remark: &str) -> Result<String> {
    let writable = files::create_private_folder(folder).and_then(|()| tempfile::tempfile_in(folder));
    writable.map_err(|cause| Error::io("write in", folder, &cause))?;
    let files = walkdir::WalkDir::new(folder).into_iter().flatten().filter_map(|entry| entry.metadata().ok());
    let bytes = files.filter(|file| file.is_file()).map(|file| file.len()).sum();
    Ok(format!("{} ({}; {remark})", folders::shown(folder), text::size(bytes)))
}

fn agent_logs() -> Result<String> {
    let found = usage::default_folders()?.into_iter().filter(|(_, folder)| folder.is_dir());
    let found: Vec<String> = found.map(|(_, folder)| folders::shown(&folder)).collect();
    Ok(if found.is_empty() { "none for `warlock usage` to read".to_owned() } else { text::list(&found) })
}

/// What no call can do without, and the name of its check.
fn lack(settings: &Settings, project: &Path, warnings: &Warnings) -> Option<(&'static str, String)> {
    let remedy = "install it, or give --provider-command its full path";
    let program = settings.missing_program().map(|name| ("program", format!("cannot find {name}; {remedy}")));
    program.or_else(|| Some(("key", Client::new(settings, project, warnings).err()?.to_string())))
}

fn probe(settings: &Settings, project: &Path, warnings: &Warnings) -> Result<String> {
    runtime::block_on(Client::new(settings, project, warnings)?.report_on_probe())?
}
