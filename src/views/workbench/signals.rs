//! Signals, as requests to the event loop.

use crate::base::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(unix), expect(dead_code, reason = "only Unix has job control"))]
pub enum Signal {
    Suspend,
    Resumed,
    End,
}

#[cfg(unix)]
pub fn listen(deliver: impl Fn(Signal) + Send + 'static) -> Result<()> {
    use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};

    let mut signals =
        signal_hook::iterator::Signals::new([SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP])
            .map_err(|cause| crate::base::Error::incomplete(format!("cannot listen for signals: {cause}")))?;
    std::thread::spawn(move || {
        for signal in signals.forever() {
            match (signal, super::screen::is_taken()) {
                (SIGCONT, _) => deliver(Signal::Resumed),
                (SIGTSTP, true) => deliver(Signal::Suspend),
                (SIGTSTP, false) => _ = signal_hook::low_level::emulate_default_handler(SIGTSTP),
                // These were typed at the editor, which shares the process group.
                (SIGINT | SIGQUIT, false) => {}
                _ => deliver(Signal::End),
            }
        }
    });
    Ok(())
}

/// Stops the whole job, as Ctrl-z does outside raw mode. [`Signal::Resumed`] follows on `fg`.
#[cfg(unix)]
pub fn suspend() {
    super::screen::release();
    _ = rustix::process::kill_current_process_group(rustix::process::Signal::TSTP);
}

#[cfg(not(unix))]
pub fn listen(_: impl Fn(Signal) + Send + 'static) -> Result<()> {
    Ok(())
}

#[cfg(not(unix))]
pub fn suspend() {}
