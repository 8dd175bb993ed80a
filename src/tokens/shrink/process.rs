//! Runs a command as if warlock were not there: no shell, the same stdin, the same signals and status.

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::{Child, Command, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use super::source::{Live, StreamEvent};
use super::{Invocation, pipeline};
use crate::base::{Error, Exit, Result, Warnings, system};

/// As a shell would exit.
const NOT_FOUND: u8 = 127;
const NOT_RUNNABLE: u8 = 126;

const TAIL_BYTES: usize = 256 << 10;

pub struct Finished {
    pub status: ExitStatus,
    /// The end of its stderr, and then that of its stdout, as it wrote them.
    pub tail: Vec<u8>,
    /// Whether that is all that it wrote.
    pub is_whole: bool,
}

/// The last bytes of a stream.
#[derive(Default)]
struct Tail {
    bytes: Vec<u8>,
    is_cut: bool,
}

impl Tail {
    fn note(&mut self, event: &StreamEvent) {
        let StreamEvent::Bytes(chunk) = event else { return };
        if self.bytes.len() > 2 * TAIL_BYTES {
            self.bytes.drain(..self.bytes.len() - TAIL_BYTES);
            self.is_cut = true;
        }
        self.bytes.extend(chunk);
    }

    /// Without the line that was cut, whose rest could be a part of a credential.
    fn lines(&self) -> &[u8] {
        let first_end = || memchr::memchr(b'\n', &self.bytes).unwrap_or(self.bytes.len());
        if self.is_cut { &self.bytes[first_end()..] } else { &self.bytes }
    }
}

pub struct Streams<'a> {
    pub out: &'a mut (dyn Write + Send),
    /// Without one, stderr shares the pipe of stdout, which keeps the two in their exact order.
    pub err: Option<&'a mut (dyn Write + Send)>,
}

pub fn run(
    arguments: &[OsString],
    invocation: &Invocation,
    streams: Streams,
    warnings: &Warnings,
) -> Result<Finished> {
    let (program, arguments) =
        arguments.split_first().ok_or_else(|| Error::input("name a command to run"))?;
    let failed = |cause: io::Error| Error::incomplete(format!("cannot run {}: {cause}", program.display()));
    let ended = Arc::new(AtomicBool::new(false));
    let (out_reader, out_writer) = io::pipe().map_err(failed)?;
    let mut pipes = vec![(out_reader, streams.out)];
    let err_writer = match streams.err {
        Some(err) => {
            let (reader, writer) = io::pipe().map_err(failed)?;
            pipes.push((reader, err));
            writer
        }
        None => out_writer.try_clone().map_err(failed)?,
    };
    let mut relay = Relay::new(&ended).map_err(failed)?;
    let executable = system::executable(program);
    let spawned = Command::new(executable).args(arguments).stdout(out_writer).stderr(err_writer).spawn();
    let mut child = spawned.map_err(|cause| {
        let (code, remedy) = match cause.kind() {
            io::ErrorKind::NotFound => {
                (NOT_FOUND, "it was not found; check PATH, and use `sh -c` for shell syntax".to_owned())
            }
            _ => (NOT_RUNNABLE, format!("{cause}; check that it is a program")),
        };
        Error::new(Exit::PassedOn(code), format!("cannot run {}: {remedy}", program.display()))
    })?;
    thread::scope(|scope| {
        let mut filters = Vec::new();
        for (reader, out) in pipes {
            let events = Live::new(reader, ended.clone(), warnings);
            filters.push(scope.spawn(move || {
                let mut tail = Tail::default();
                let written = pipeline::shrink(
                    &mut events.inspect(|event| tail.note(event)),
                    invocation,
                    out,
                    warnings,
                );
                (written, tail)
            }));
        }
        let status = relay.wait(&mut child).map_err(failed);
        ended.store(true, Ordering::Relaxed);
        let status = status?;
        let mut finished = Finished { status, tail: Vec::new(), is_whole: true };
        for filter in filters {
            let (written, tail) = filter.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            finished.tail = [tail.lines(), b"\n", &finished.tail].concat();
            finished.is_whole &= !tail.is_cut;
            match written {
                // The command would have failed, had it written there itself.
                Err(lost) if status.success() => return Err(lost),
                written => written.unwrap_or_else(|lost| warnings.add(lost)),
            }
        }
        Ok(finished)
    })
}

/// Passes signals on while the command runs. Once it has ended, they end warlock.
#[cfg(unix)]
struct Relay(signal_hook::iterator::SignalsInfo<signal_hook::iterator::exfiltrator::WithRawSiginfo>);

#[cfg(unix)]
impl Relay {
    fn new(ended: &Arc<AtomicBool>) -> io::Result<Self> {
        use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
        let relayed = crate::base::interrupt::heeded(&[SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2]);
        for signal in &relayed {
            signal_hook::flag::register_conditional_default(*signal, ended.clone())?;
        }
        signal_hook::iterator::SignalsInfo::new(relayed.iter().chain(&[SIGCHLD])).map(Self)
    }

    fn wait(&mut self, child: &mut Child) -> io::Result<ExitStatus> {
        use rustix::process::{Pid, Signal, kill_process};
        use signal_hook::consts::{SIGCHLD, SIGINT, SIGQUIT};
        loop {
            if let Some(status) = child.try_wait()? {
                return Ok(status);
            }
            for info in self.0.wait() {
                // What is typed at the terminal reaches the command by itself.
                let was_typed = matches!(info.si_signo, SIGINT | SIGQUIT)
                    && system::System::HERE.was_typed(info.si_code, is_in_foreground());
                if !was_typed
                    && info.si_signo != SIGCHLD
                    && let Some(signal) = Signal::from_named_raw(info.si_signo)
                {
                    _ = kill_process(Pid::from_child(child), signal);
                }
            }
        }
    }
}

#[cfg(unix)]
fn is_in_foreground() -> bool {
    let foreground = std::fs::File::open("/dev/tty").map(rustix::termios::tcgetpgrp);
    matches!(foreground, Ok(Ok(group)) if group == rustix::process::getpgrp())
}

/// The console gives Ctrl-C to the command too, so warlock only has to outlive it.
#[cfg(not(unix))]
struct Relay;

#[cfg(not(unix))]
impl Relay {
    fn new(ended: &Arc<AtomicBool>) -> io::Result<Self> {
        signal_hook::flag::register_conditional_default(signal_hook::consts::SIGINT, ended.clone())?;
        Ok(Self)
    }

    fn wait(&mut self, child: &mut Child) -> io::Result<ExitStatus> {
        child.wait()
    }
}
