//! `cargo bench --bench speed -- FOLDER`: wall time as a ratio to a floor that is measured in the same run.

mod latency;
mod resident;
mod scratch;

use std::cell::Cell;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use clap::Parser;
use scratch::Scratch;

const TASK: &str = "a lookup on a related field returns duplicate rows";
const GIT_STATUS: &[&str] = &["git", "status", "--porcelain"];
const CTAGS: &[&str] = &["ctags", "-R", "--exclude=.git", "-f", "/dev/null"];
const EDITED: &str = "copy0/edited.py";
const COLD_RUNS: usize = 3;
const WARM_RUNS: usize = 21;

#[derive(Parser)]
struct Args {
    /// Any source tree; it is copied and never changed
    folder: PathBuf,
    /// Measure on this many copies of it, side by side
    #[arg(long, default_value_t = 1)]
    copies: usize,
    /// Measure instead how full a pact keeps this many jobs, against a model of fixed latency
    #[arg(long)]
    jobs: Option<usize>,
    /// The name that `refs` and `grep` look for
    #[arg(long, default_value = "bulk_create")]
    name: String,
    /// The file, inside the folder, that `impact` starts from
    #[arg(long, default_value = "django/core/paginator.py")]
    file: String,
    /// Leave out the work that starts with no cache
    #[arg(long)]
    warm: bool,
    /// Measure this build, such as an earlier release
    #[arg(long, default_value = env!("CARGO_BIN_EXE_warlock"))]
    program: String,
    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() {
    let args = Args::parse();
    let scratch = Scratch::new(&args.folder, args.copies, args.program.clone());
    match args.jobs {
        Some(jobs) => latency::measure(&scratch, jobs),
        None => measure(&scratch, &args),
    }
}

fn measure(scratch: &Scratch, args: &Args) {
    if !args.warm {
        let forget = || scratch.forget();
        compare(scratch, "cold route", &["route", "--", TASK], CTAGS, COLD_RUNS, forget);
        compare(scratch, "cold pact", &["pact"], CTAGS, COLD_RUNS, forget);
    }
    scratch.warlock(&["pact"]);
    scratch.warlock(&["route", "--", TASK]);
    scratch.commit();
    // Both tools distrust a file as young as their cache.
    std::thread::sleep(Duration::from_secs(2));
    compare(scratch, "status", &["status"], GIT_STATUS, WARM_RUNS, || ());
    compare(scratch, "route", &["route", "--", TASK], GIT_STATUS, WARM_RUNS, || ());
    let pack = ["pack", "--path", ".", "--task", TASK, "--budget", "8000"];
    compare(scratch, "pack", &pack, GIT_STATUS, WARM_RUNS, || ());
    compare(scratch, "refs", &["refs", &args.name], GIT_STATUS, WARM_RUNS, || ());
    for pattern in [&args.name, r"def \w+_create", "self"] {
        let ripgrep = ["rg", "--line-number", pattern, "."];
        compare(scratch, &format!("grep {pattern}"), &["grep", pattern], &ripgrep, WARM_RUNS, || ());
    }
    let start = format!("copy0/{}", args.file);
    compare(scratch, "impact", &["impact", &start], GIT_STATUS, WARM_RUNS, || ());
    let edits = Cell::new(0);
    compare(scratch, "pact after an edit", &["pact"], GIT_STATUS, WARM_RUNS, || {
        let code = format!("def edit_{}(): pass\n", edits.replace(edits.get() + 1));
        fs::write(scratch.tree().join(EDITED), code).expect("the tree is writable");
    });
    resident::workbench(scratch);
    resident::mcp(scratch);
}

/// The two commands take turns, so that both meet the same machine.
fn compare(scratch: &Scratch, label: &str, args: &[&str], floor: &[&str], runs: usize, prepare: impl Fn()) {
    let (mut ours, mut theirs, mut peak) = (Vec::new(), Vec::new(), 0);
    for _ in 0..runs {
        prepare();
        theirs.push(scratch.run(floor).seconds);
        let cost = scratch.warlock(args);
        ours.push(cost.seconds);
        peak = peak.max(cost.megabytes);
    }
    let (ours, theirs) = (median(ours), median(theirs));
    println!("{label:20} {:5.2} x {:6} {ours:7.3} s {peak:5} MB", ours / theirs, floor[0]);
}

fn median(mut seconds: Vec<f64>) -> f64 {
    seconds.sort_by(f64::total_cmp);
    seconds[seconds.len() / 2]
}
