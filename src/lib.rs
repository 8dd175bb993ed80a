//! Warlock keeps a map of a repository which can be trusted. The product is the `warlock` binary;
//! `docs/architecture.md` says what each module may and may not know.

mod agents;
mod base;
mod bundle;
mod live;
mod map;
mod model;
mod recover;
mod search;
mod source;
mod tokens;
mod views;

/// Runs the command line that this process was started with.
pub fn main() -> std::process::ExitCode {
    views::cli::main()
}
