//! Warlock keeps a map of a repository which can be trusted. The product is the `warlock` binary;
//! `docs/architecture.md` says what each module may and may not know.

mod agents;
mod base;
mod bundle;
mod cli;
mod dashboard;
mod describe;
mod index;
mod lint;
mod lookup;
mod mcp;
mod memory;
mod model;
mod outline;
mod pack;
mod pact;
mod recover;
mod repo;
mod route;
mod shrink;
mod trial;
mod tui;
mod usage;
mod workbench;

/// Runs the command line that this process was started with.
pub fn main() -> std::process::ExitCode {
    cli::main()
}
