//! What one operation skipped or degraded, for its view to show beside the result.

use std::fmt::{self, Display};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foldhash::HashSet;

use super::{Error, text};

/// A view makes one for each operation and hands it down, so warnings outlast an error and no
/// operation silences another's. Clones share their contents.
#[derive(Clone, Default)]
pub struct Warnings {
    said: Arc<Mutex<Said>>,
    listener: Option<Arc<Listener>>,
}

type Listener = dyn Fn(&str) + Send + Sync;

#[derive(Default)]
struct Said {
    topics: HashSet<String>,
    messages: Vec<String>,
}

impl Warnings {
    /// For work that takes long, whose warnings are to be seen as they arise.
    pub fn heard_by(listener: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { said: Arc::default(), listener: Some(Arc::new(listener)) }
    }

    /// A repeat is dropped.
    pub fn add(&self, message: impl Display) {
        let message = message.to_string();
        self.add_once(&message, &message);
    }

    /// For one trouble that shows in several places: only the first message on `topic` is kept.
    pub fn add_once(&self, topic: &str, message: impl Display) {
        let mut said = self.said();
        if !said.topics.insert(topic.to_owned()) {
            return;
        }
        let message = text::one_line(&message.to_string());
        if let Some(listener) = &self.listener {
            listener(&message);
        }
        said.messages.push(message);
    }

    /// For a file that a scan listed. One that has gone since, as an editor's swap file does, is missed by nobody.
    pub fn add_unless_gone(&self, cause: &Error, consequence: &str) {
        if !cause.is_not_found() {
            self.add(format!("{cause}; {consequence}"));
        }
    }

    pub fn add_all(&self, messages: impl IntoIterator<Item = impl Display>) {
        messages.into_iter().for_each(|message| self.add(message));
    }

    /// Gives the warnings so far, oldest first, and forgets them.
    pub fn take(&self) -> Vec<String> {
        std::mem::take(&mut *self.said()).messages
    }

    fn said(&self) -> MutexGuard<'_, Said> {
        self.said.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Warnings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(&self.said().messages).finish()
    }
}

#[cfg(test)]
mod tests {
    use std::io::ErrorKind;

    use super::*;

    #[test]
    fn a_file_that_has_gone_is_no_warning_and_one_that_is_refused_is() {
        let warnings = Warnings::default();
        for (path, kind) in [(".a.swp", ErrorKind::NotFound), ("locked.py", ErrorKind::PermissionDenied)] {
            warnings.add_unless_gone(&Error::io("read", path, &kind.into()), "not searched");
        }
        assert_eq!(
            warnings.take(),
            ["cannot read locked.py: permission denied; check its owner and mode; not searched"]
        );
    }
}
