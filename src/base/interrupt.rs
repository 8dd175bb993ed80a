//! Turns Ctrl-C into a request to stop.

use super::{Cancel, Exit};

/// The first interrupt or termination cancels the token, and a second one ends the process at once.
pub fn cancel_on_signal() -> Cancel {
    let cancel = Cancel::new();
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
        // If the handlers cannot be set, a signal still ends the process, which every write survives.
        if let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGTERM]) {
            let cancel = cancel.clone();
            std::thread::spawn(move || {
                for _ in signals.forever() {
                    if cancel.is_cancelled() {
                        std::process::exit(Exit::Cancelled.code().into());
                    }
                    cancel.cancel();
                }
            });
        }
    }
    cancel
}
