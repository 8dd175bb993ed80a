//! The thread that keeps a repository's snapshot up to date, and sleeps while nothing changes.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use notify::{Event, EventKindMask, RecommendedWatcher, Watcher as _};

use super::barrier::Cookie;
use super::changes::Changes;
use super::watches::Watches;
use crate::base::{Error, Result, Warnings};
use crate::map::index::{Index, Snapshot, Way};

/// One save is several events within this time.
const QUIET: Duration = Duration::from_millis(8);
/// A flood of events still gets an update this often, unless updates are slower than that.
const PATIENCE: Duration = Duration::from_millis(100);
const POLL: Duration = Duration::from_secs(2);
/// After this long the cookie's event is given up for lost.
const BARRIER_PATIENCE: Duration = Duration::from_secs(2);
/// So many queued signals are taken in before an answer, so that calls made together share one update.
const MOST_GATHERED: usize = 1024;

#[derive(Clone)]
pub struct Update {
    pub snapshot: Result<Arc<Snapshot>>,
    /// Whether the files differ from those of the update before. Pages and git's state do not count.
    pub edited: bool,
    /// The system refused a watch, so changes show late.
    pub is_polled: bool,
    pub warnings: Vec<String>,
}

pub type Subscriber = Box<dyn FnMut(Update) + Send>;

enum Signal {
    Event(notify::Result<Event>),
    Ask(Sender<Update>),
    Rescan,
    Follow(PathBuf),
    Stop,
}

/// Watches until it is dropped.
pub struct Watcher(Sender<Signal>);

impl Watcher {
    /// A subscriber is told as soon as can be, and after every change. Without one, changes are only noted
    /// until somebody asks.
    pub fn start(index: &Index, subscriber: Option<Subscriber>) -> Self {
        let (sender, signals) = mpsc::channel();
        let (index, events) = (index.clone(), sender.clone());
        thread::spawn(move || {
            let mut latest = Latest { index, subscriber, snapshot: None, took: Duration::ZERO };
            // Setting the watches takes as long as a scan, so the first update does not wait for it.
            if latest.subscriber.is_some() {
                let first = latest.scan(None);
                latest.announce(&first);
            }
            Listener::new(latest, signals, events).run();
        });
        Self(sender)
    }

    /// The state of the files, with no change missing that was made before this call.
    pub fn ask(&self) -> Result<Update> {
        let (reply, answer) = mpsc::channel();
        _ = self.0.send(Signal::Ask(reply));
        answer.recv().map_err(|_| Error::incomplete("the file watcher has stopped; start warlock again"))
    }

    pub fn follow(&self, file: PathBuf) {
        _ = self.0.send(Signal::Follow(file));
    }

    pub fn rescan(&self) {
        _ = self.0.send(Signal::Rescan);
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        _ = self.0.send(Signal::Stop);
    }
}

/// The last snapshot that could be taken, and who is told of the next.
struct Latest {
    index: Index,
    subscriber: Option<Subscriber>,
    snapshot: Option<Arc<Snapshot>>,
    took: Duration,
}

impl Latest {
    fn scan(&mut self, refusal: Option<&str>) -> Update {
        let warnings = Warnings::default();
        let snapshot = self.index.snapshot(&warnings);
        self.adopt(snapshot, &warnings, refusal)
    }

    fn adopt(
        &mut self,
        snapshot: Result<Arc<Snapshot>>,
        warnings: &Warnings,
        refusal: Option<&str>,
    ) -> Update {
        let mut edited = false;
        if let Ok(new) = &snapshot {
            warnings.add_all(new.warnings());
            edited = self.snapshot.replace(new.clone()).is_none_or(|old| old.hash() != new.hash());
        }
        // One who asks gets a scan in any case, so only a subscriber is the worse for a refused watch.
        warnings.add_all(refusal.filter(|_| self.subscriber.is_some()));
        Update { snapshot, edited, is_polled: refusal.is_some(), warnings: warnings.take() }
    }

    fn announce(&mut self, update: &Update) {
        if let Some(subscriber) = &mut self.subscriber {
            subscriber(update.clone());
        }
    }
}

struct Listener {
    latest: Latest,
    changes: Changes,
    cookie: Option<Cookie>,
    signals: Receiver<Signal>,
    askers: Vec<Sender<Update>>,
    /// When the changes that the subscriber has yet to hear of began, and when they last went on.
    unannounced: Option<(Instant, Instant)>,
    is_stopped: bool,
}

impl Listener {
    fn new(latest: Latest, signals: Receiver<Signal>, events: Sender<Signal>) -> Self {
        // Reads are left out, or each scan would cause the next.
        let kinds = EventKindMask::CORE | EventKindMask::ACCESS_CLOSE;
        let config = notify::Config::default().with_event_kinds(kinds).with_follow_symlinks(false);
        let system = RecommendedWatcher::new(move |event| _ = events.send(Signal::Event(event)), config);
        let mut watches = Watches::new(latest.index.repo().clone(), system);
        let cookie = Cookie::new(|file| watches.add_file(file));
        let mut changes = Changes::new(watches);
        changes.watch_what_was_scanned(latest.snapshot.as_deref());
        let mut listener = Self {
            latest,
            changes,
            cookie,
            signals,
            askers: Vec::new(),
            unannounced: None,
            is_stopped: false,
        };
        listener.note_change();
        listener
    }

    fn run(mut self) {
        loop {
            self.wait();
            // Whoever asks from here on may have made a change that this round's barrier does not cover.
            let askers = std::mem::take(&mut self.askers);
            if !askers.is_empty() && !self.catch_up() {
                self.changes.require_scan();
            }
            if self.is_stopped {
                return;
            }
            let update = self.update();
            askers.into_iter().for_each(|asker| _ = asker.send(update.clone()));
        }
    }

    /// Returns once somebody asks, or the subscriber is due an update.
    fn wait(&mut self) {
        // However large the repository, updates take at most a third of one core.
        let rest = self.latest.took * 2;
        let poll_at = self.changes.watches.must_poll().then(|| Instant::now() + POLL.max(rest * 4));
        while self.askers.is_empty() && !self.is_stopped {
            let settled_at =
                self.unannounced.map(|(first, last)| (last + QUIET).min(first + PATIENCE.max(rest)));
            let due = settled_at.or(poll_at).filter(|_| self.latest.subscriber.is_some());
            let wait = due.map_or(Duration::MAX, |due| due.saturating_duration_since(Instant::now()));
            if wait.is_zero() {
                return;
            }
            match self.signals.recv_timeout(wait) {
                Ok(signal) => self.take_in(signal),
                Err(RecvTimeoutError::Timeout) => return,
                Err(RecvTimeoutError::Disconnected) => self.is_stopped = true,
            }
        }
        for _ in 0..MOST_GATHERED {
            let Ok(signal) = self.signals.try_recv() else { break };
            self.take_in(signal);
        }
    }

    /// Takes in every event up to now. False if it cannot be sure that those were all the changes.
    fn catch_up(&mut self) -> bool {
        if !self.changes.watches.holds_the_root() {
            self.changes.start_over();
        }
        let is_reliable = self.changes.watches.sees_every_change();
        let has_outdated_link = self.latest.snapshot.as_deref().is_some_and(Snapshot::has_outdated_hard_link);
        if !is_reliable || has_outdated_link || !self.cookie.as_mut().is_some_and(Cookie::touch) {
            return false;
        }
        let deadline = Instant::now() + BARRIER_PATIENCE;
        while let Some(wait) = deadline.checked_duration_since(Instant::now())
            && let Ok(signal) = self.signals.recv_timeout(wait)
        {
            let event = if let Signal::Event(Ok(event)) = &signal { Some(event) } else { None };
            if event.zip(self.cookie.as_ref()).is_some_and(|(event, cookie)| cookie.is_answered_by(event)) {
                return true;
            }
            let has_overflowed = event.is_some_and(Event::need_rescan);
            self.take_in(signal);
            if has_overflowed {
                break;
            }
        }
        // Its event may yet come, and must not pass for the answer to a later write.
        self.cookie = Cookie::new(|file| self.changes.watches.add_file(file));
        false
    }

    fn take_in(&mut self, signal: Signal) {
        match signal {
            Signal::Ask(asker) => self.askers.push(asker),
            Signal::Stop => self.is_stopped = true,
            Signal::Rescan => {
                self.changes.require_scan();
                self.note_change();
            }
            Signal::Follow(file) => {
                if self.changes.follow(file) {
                    self.note_change();
                }
            }
            Signal::Event(Ok(event)) => {
                let is_the_cookies = self.cookie.as_ref().is_some_and(|cookie| cookie.owns(&event));
                if !is_the_cookies && self.changes.note(&event, self.latest.snapshot.as_deref()) {
                    self.note_change();
                }
            }
            Signal::Event(Err(cause)) => {
                self.changes.watches.give_up(&cause);
                self.note_change();
            }
        }
    }

    fn note_change(&mut self) {
        let now = Instant::now();
        self.unannounced = Some((self.unannounced.map_or(now, |(first, _)| first), now));
    }

    fn update(&mut self) -> Update {
        let started = Instant::now();
        let is_news = self.unannounced.take().is_some();
        let update = match self.patch() {
            Some(patched) => self.latest.adopt(Ok(patched), &Warnings::default(), None),
            None => self.scan(),
        };
        if is_news || update.edited || update.is_polled {
            self.latest.announce(&update);
            self.latest.took = started.elapsed();
        }
        update
    }

    fn patch(&mut self) -> Option<Arc<Snapshot>> {
        let touched = self.changes.take().filter(|_| !self.changes.watches.must_poll())?;
        let snapshot = self.latest.snapshot.as_ref()?;
        if touched.is_empty() { Some(snapshot.clone()) } else { snapshot.patched(&touched).map(Arc::new) }
    }

    fn scan(&mut self) -> Update {
        let update = self.latest.scan(self.changes.watches.refusal());
        // Another process can renew shared lines without touching the work tree.
        let is_shared = self.latest.snapshot.as_ref().is_some_and(|snapshot| snapshot.way() == Way::Shared);
        let renewals = self.latest.index.renewals_file().ok().filter(|_| is_shared);
        let follows_more = renewals.is_some_and(|file| self.changes.follow(file));
        if self.changes.watch_what_was_scanned(self.latest.snapshot.as_deref()) || follows_more {
            self.note_change();
        }
        // The snapshot from before a failure is too old to patch.
        if update.snapshot.is_err() {
            self.changes.require_scan();
        }
        update
    }
}
