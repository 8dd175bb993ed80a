//! `cargo bench --bench replay -- FIGURE CLONES`: the figures that come from public repositories.

mod affected;
mod checkout;
mod compiler;
mod judge;
mod language_server;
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

const CHI: Pinned = Pinned::new("go-chi/chi", "735ae2b87f", ".go");
const CLICK: Pinned = Pinned::new("pallets/click", "2c8cd3ac95", ".py");
const FLASK: Pinned = Pinned::new("pallets/flask", "2ac89889f4", ".py");
const GSON: Pinned = Pinned::new("google/gson", "9835b6f901", ".java");
const HONO: Pinned = Pinned::new("honojs/hono", "28a9c12891", ".ts");
const LAZYGIT: Pinned = Pinned::new("jesseduffield/lazygit", "ea91639546", ".go");
const RIPGREP: Pinned = Pinned::new("BurntSushi/ripgrep", "3fce3b5bb0", ".rs");
const STARLETTE: Pinned = Pinned::new("encode/starlette", "cb8f84f528", ".py");
const TOKIO: Pinned = Pinned::new("tokio-rs/tokio", "ea91b33ca5", ".rs");

#[derive(Clone, Copy, ValueEnum)]
enum Figure {
    /// What shared pages cost a team, in conflicts and in diff
    Merges,
    /// Whether `impact` names the tests that a commit's author touched
    Affected,
    /// The bytes of pages for 100 bytes of source
    Weight,
    /// Whether `refs` gives the uses that a language server or a compiler gives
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
        Figure::Affected => affected::measure(open),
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
