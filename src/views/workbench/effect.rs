//! What an update asks the runtime to do. This is the only way in which the workbench does I/O.

use std::path::PathBuf;
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::app::Msg;
use super::context::Context;
use super::journal::Journal;
use super::pacting;
use super::symbol_table::SymbolTable;
use crate::base::{Cancel, Result, Warnings};
use crate::live::LiveRepo;
use crate::map::index::{Index, Snapshot};

type Job = Box<dyn FnOnce(&Tools, &Cancel) -> Msg + Send>;
type Work = Box<dyn FnOnce(&Tools) -> Msg + Send>;

pub enum Effect {
    /// Work that only reads. Within a lane the latest request wins.
    Load(Lane, Job),
    /// What the user asked to have done, such as a save. It runs in the order of asking, and to its end.
    Perform(Work),
    /// It runs beside all else. On the way out it is cancelled and waited for.
    Pact(Work),
    /// Only a pact and auto-refresh keep time.
    After(Duration, pacting::PactingMsg),
    Edit(PathBuf, Option<usize>),
    Rescan,
    /// Scans again whenever this file changes, though it may be no part of the map.
    Follow(PathBuf),
    UseMouse(bool),
    Suspend,
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lane {
    Filter,
    Grades,
    Journal,
    Page,
    Beside,
    Reach,
    Activity,
    Picker,
    PickerPreview,
    Plan,
    Setup,
    Holds,
    Ask,
    Preview,
    Pack,
    PackText,
    Recovery,
    RecoveryDetail,
    Bundle,
    Usage,
}

/// What a job works with, on its own thread.
pub struct Tools {
    pub live: LiveRepo,
    inbox: Sender<Msg>,
    journal: Mutex<Journal>,
    symbol_table: Mutex<SymbolTable>,
}

impl Tools {
    pub fn new(live: LiveRepo, inbox: Sender<Msg>) -> Self {
        Self { live, inbox, journal: Mutex::default(), symbol_table: Mutex::default() }
    }

    pub fn journal(&self) -> MutexGuard<'_, Journal> {
        self.journal.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn symbol_table(&self) -> MutexGuard<'_, SymbolTable> {
        self.symbol_table.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn index(&self) -> &Index {
        self.live.index()
    }

    /// For one operation, whose warnings show as they arise.
    pub fn warnings(&self) -> Warnings {
        shown_as_they_arise(&self.inbox)
    }

    /// The scan's own warnings come with each update, so they are not repeated here.
    pub fn snapshot(&self) -> Result<Arc<Snapshot>> {
        self.live.snapshot(&Warnings::default())
    }

    /// Reports progress before the job is over.
    pub fn post(&self, message: Msg) {
        _ = self.inbox.send(message);
    }
}

/// For work that nobody waits on. In the shared pool it would hold up the scan that follows the next save.
pub fn in_own_pool<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    const MOST_THREADS: usize = 4;
    let threads = (rayon::current_num_threads() / 2).clamp(1, MOST_THREADS);
    match rayon::ThreadPoolBuilder::new().num_threads(threads).build() {
        Ok(pool) => pool.install(work),
        Err(_) => work(),
    }
}

pub fn shown_as_they_arise(inbox: &Sender<Msg>) -> Warnings {
    let inbox = inbox.clone();
    Warnings::heard_by(move |warning| _ = inbox.send(Msg::Warning(warning.to_owned())))
}

pub struct Reply<K, T> {
    key: K,
    outcome: Result<T>,
}

impl<K, T> Reply<K, T> {
    pub fn key(&self) -> &K {
        &self.key
    }
}

/// A value that is worked out in the background from a key, and again whenever the key changes.
/// The last answer stays in view until the next arrives, so nothing flickers.
pub struct Remote<K, T> {
    lane: Lane,
    asked: Option<K>,
    answer: Option<Reply<K, T>>,
}

impl<K: Clone + PartialEq + Send + 'static, T: Send + 'static> Remote<K, T> {
    pub fn new(lane: Lane) -> Self {
        Self { lane, asked: None, answer: None }
    }

    /// `deliver` must lead the reply to [`Self::receive`].
    pub fn want(
        &mut self,
        key: K,
        context: &mut Context,
        deliver: fn(Reply<K, T>) -> Msg,
        work: impl FnOnce(&K, &Tools, &Cancel) -> Result<T> + Send + 'static,
    ) {
        if self.asked.as_ref() != Some(&key) {
            self.asked = Some(key.clone());
            let job = move |tools: &Tools, cancel: &Cancel| {
                deliver(Reply { outcome: work(&key, tools, cancel), key })
            };
            context.effects.push(Effect::Load(self.lane, Box::new(job)));
        }
    }

    /// Whether the reply was taken. One that is out of date is still better than an older one,
    /// unless it failed: it may have failed because it was cancelled.
    pub fn receive(&mut self, reply: Reply<K, T>) -> bool {
        let is_wanted = self.asked.as_ref().is_some_and(|asked| *asked == reply.key || reply.outcome.is_ok());
        if is_wanted {
            self.answer = Some(reply);
        }
        is_wanted
    }

    pub fn forget(&mut self) {
        (self.asked, self.answer) = (None, None);
    }

    /// For when a reply may have been lost.
    pub fn ask_again(&mut self) {
        self.asked = self.key().cloned();
    }

    pub fn has_failed(&self) -> bool {
        self.outcome().is_some_and(Result::is_err)
    }

    pub fn is_pending(&self) -> bool {
        self.asked.as_ref() != self.key()
    }

    /// Whether an answer is on its way to a question that differs in this part from the one in view.
    pub fn lags_in<'a, P: PartialEq>(&'a self, part: impl Fn(&'a K) -> P) -> bool {
        self.asked.as_ref().map(&part) != self.key().map(&part)
    }

    /// The key of the answer that is in view.
    pub fn key(&self) -> Option<&K> {
        self.answer.as_ref().map(|reply| &reply.key)
    }

    pub fn outcome(&self) -> Option<&Result<T>> {
        self.answer.as_ref().map(|reply| &reply.outcome)
    }

    pub fn value(&self) -> Option<&T> {
        self.outcome()?.as_ref().ok()
    }
}
