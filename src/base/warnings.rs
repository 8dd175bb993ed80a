//! Says that something was skipped or degraded, wherever the user is looking.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::Write;
use std::sync::{Mutex, PoisonError};

use super::text;

type Listener = Box<dyn Fn(&str) + Send>;

static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
static LISTENER: Mutex<Option<Listener>> = Mutex::new(None);

/// Each distinct warning is given once: to the listener, or else on stderr.
pub fn warn(message: impl Display) {
    let message = message.to_string();
    warn_once(&message, &message);
}

/// For one trouble that shows in several places: only the first message on `topic` is given.
pub fn warn_once(topic: &str, message: impl Display) {
    if !SAID.lock().unwrap_or_else(PoisonError::into_inner).insert(topic.to_owned()) {
        return;
    }
    let message = text::one_line(&message.to_string());
    match &*LISTENER.lock().unwrap_or_else(PoisonError::into_inner) {
        Some(listener) => listener(&message),
        None => _ = writeln!(std::io::stderr(), "warning: {message}"),
    }
}

/// For a view that owns the screen, where a stray line on stderr would tear it.
pub fn listen(listener: impl Fn(&str) + Send + 'static) {
    *LISTENER.lock().unwrap_or_else(PoisonError::into_inner) = Some(Box::new(listener));
}
