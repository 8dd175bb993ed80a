use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::process::ExitStatus;

use super::output;
use crate::base::{Error, Exit, Result};
use crate::recover::TestWatch;
use crate::tokens::shrink::{self, Invocation, Streams};

/// Run a command with its output shrunk for an agent to read
///
/// Leaves out passing tests, progress, install steps, escape codes and repeated log lines, and reduces large
/// JSON to its shape, a sample and the outliers. Failures, errors and warnings stay; of tests that fail in the
/// same way, one is shown and the rest are named. Short output, diffs and search results pass untouched. The
/// last line names the handle with which `warlock expand` gives the rest.
///
/// The last test run is remembered for `recover` and `handoff`.
///
/// No shell is added, and the command's exit status and signals pass through. With no command, filters stdin.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  warlock run -- cargo test
  warlock run -- sh -c 'npm ci && npm test'
  warlock run < build.log")]
pub struct Args {
    /// The program and its arguments
    #[arg(trailing_var_arg = true)]
    command: Vec<OsString>,
}

pub fn run(args: Args) -> Result<Exit> {
    let folder = std::env::current_dir().unwrap_or_default();
    if args.command.is_empty() && io::stdin().is_terminal() {
        return Err(Error::input("name a command, as in `warlock run -- cargo test`, or pipe output in"));
    }
    if args.command.is_empty() || args.command == ["-"] {
        return shrink::filter(
            io::stdin(),
            &Invocation::unknown(&folder),
            &mut WatchedStdout,
            &output::warnings(),
        )
        .map(|()| Exit::Done);
    }
    let (mut out, mut err) = (WatchedStdout, io::stderr());
    let streams = Streams { out: &mut out, err: if streams_are_joined() { None } else { Some(&mut err) } };
    let (invocation, warnings) = (Invocation::of_arguments(&args.command, &folder), output::warnings());
    let tests = TestWatch::begin(&invocation, &warnings);
    let finished = shrink::run(&args.command, &invocation, streams, &warnings)?;
    if let Some(tests) = tests {
        tests.end(&finished, &warnings);
    }
    Ok(pass_on(finished.status))
}

/// A writer learns that its reader has gone only by writing, and a filter may have nothing to write for ever, as
/// in `warlock run -- yes | head`. This one also finds out when it is flushed.
struct WatchedStdout;

impl Write for WatchedStdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        io::stdout().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        if reader_is_gone() { Err(io::ErrorKind::BrokenPipe.into()) } else { io::stdout().flush() }
    }
}

#[cfg(unix)]
fn reader_is_gone() -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    let stdout = io::stdout();
    let mut watched = [PollFd::new(&stdout, PollFlags::empty())];
    poll(&mut watched, Some(&Timespec::default())).is_ok()
        && watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
}

#[cfg(not(unix))]
fn reader_is_gone() -> bool {
    false
}

#[cfg(unix)]
fn streams_are_joined() -> bool {
    match (rustix::fs::fstat(io::stdout()), rustix::fs::fstat(io::stderr())) {
        (Ok(out), Ok(err)) => (out.st_dev, out.st_ino) == (err.st_dev, err.st_ino),
        _ => false,
    }
}

#[cfg(not(unix))]
fn streams_are_joined() -> bool {
    io::stdout().is_terminal() && io::stderr().is_terminal()
}

/// A command that a signal ended takes warlock with it, so that the caller sees what it would have seen.
fn pass_on(status: ExitStatus) -> Exit {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        use rustix::process::{Resource, Rlimit, setrlimit};
        // A core of warlock's would overwrite the command's own.
        _ = setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
        _ = signal_hook::low_level::emulate_default_handler(signal);
        return Exit::PassedOn(u8::try_from(128 + signal).unwrap_or(u8::MAX));
    }
    Exit::PassedOn(status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(u8::MAX))
}
