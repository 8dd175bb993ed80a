//! `cargo bench --bench replay -- FIGURE CLONES`: the figures that come from public repositories.

mod affected;
mod checkout;
mod judge;
mod lsp;
mod masking;
mod merges;
mod names;
mod references;
mod shown;
mod tags;

use std::path::PathBuf;

use checkout::Checkout;
use clap::{Parser, ValueEnum};

pub struct Pinned {
    /// `OWNER/NAME`. Its clone is `NAME`.
    repository: &'static str,
    commit: &'static str,
    /// The ending of its source files.
    extension: &'static str,
}

impl Pinned {
    const fn new(repository: &'static str, commit: &'static str, extension: &'static str) -> Self {
        Self { repository, commit, extension }
    }
}

const FLASK: Pinned = Pinned { repository: "pallets/flask", commit: "2ac89889f4", extension: ".py" };
const GSON: Pinned = Pinned { repository: "google/gson", commit: "9835b6f901", extension: ".java" };
const HONO: Pinned = Pinned { repository: "honojs/hono", commit: "28a9c12891", extension: ".ts" };
const LAZYGIT: Pinned =
    Pinned { repository: "jesseduffield/lazygit", commit: "ea91639546", extension: ".go" };
const RIPGREP: Pinned = Pinned { repository: "BurntSushi/ripgrep", commit: "3fce3b5bb0", extension: ".rs" };
const TOKIO: Pinned = Pinned { repository: "tokio-rs/tokio", commit: "ea91b33ca5", extension: ".rs" };

#[derive(Clone, Copy, ValueEnum)]
enum Figure {
    /// What shared pages cost a team, in conflicts and in diff
    Merges,
    /// Whether `impact` names the tests that a commit's author touched
    Affected,
    /// The bytes of pages for 100 bytes of source
    Weight,
    /// Whether `refs` gives the uses that a language server gives
    References,
    /// Whether outlines hold the functions and types that Ctags or a grammar's tags query finds
    Names,
    /// The lines that the secret filter changes
    Masking,
}

#[derive(Parser)]
struct Args {
    figure: Figure,
    /// A folder of clones, each named as its repository is; none is changed
    clones: PathBuf,
    /// For `merges`, the way to keep pages
    #[arg(long, default_value = "shared", value_parser = ["shared", "exact"])]
    pages: String,
    /// For `references` and `names`, list each difference; for `masking`, each masked line
    #[arg(long)]
    list: bool,
    /// Measure this build, such as an earlier release
    #[arg(long, default_value = env!("CARGO_BIN_EXE_warlock"))]
    program: PathBuf,
    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() {
    let args = Args::parse();
    let open = |pinned: Pinned| Checkout::new(&args.clones, pinned, &args.program);
    match args.figure {
        Figure::Merges => merges::measure([FLASK, HONO, LAZYGIT, RIPGREP].map(open), &args.pages),
        Figure::Affected => affected::measure([FLASK, HONO, GSON, TOKIO].map(open)),
        Figure::Weight => weigh([FLASK, HONO, RIPGREP, TOKIO].map(open)),
        Figure::References => references::measure(open, args.list),
        Figure::Names => names::measure(open, args.list),
        Figure::Masking => masking::measure(open, args.list),
    }
}

fn weigh(checkouts: impl IntoIterator<Item = Checkout>) {
    let (mut all_pages, mut all_source) = (0, 0);
    for checkout in checkouts {
        checkout.switch(checkout.pinned.commit);
        checkout.pact_and_commit("exact");
        let pages = checkout.bytes_of("WARLOCK.md");
        let source = checkout.bytes_of(checkout.pinned.extension);
        println!("{:24} {:.1}%", checkout.pinned.repository, percent(pages, source));
        all_pages += pages;
        all_source += source;
    }
    println!("{:24} {:.1}%", "all", percent(all_pages, all_source));
}

/// For something that the person who runs this must supply.
fn give_up(reason: &str) -> ! {
    eprintln!("{reason}");
    std::process::exit(2);
}

fn percent(part: usize, whole: usize) -> f64 {
    100.0 * part as f64 / whole as f64
}
