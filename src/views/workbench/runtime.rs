//! The event loop. It sleeps until a message arrives, and carries out what each update asks for.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crossterm::event;

use super::app::{App, Msg};
use super::effect::{self, Effect, Lane, Tools};
use super::file_tree::FileTree;
use super::reload::Reloader;
use super::screen::{self, Screen};
use super::settings::Settings;
use super::signals::{self, Signal};
use super::view;
use crate::base::config::Config;
use crate::base::{Exit, RepoPath, Result};
use crate::live::{LiveRepo, Worker};
use crate::map::index::Index;
use crate::model::Offer;

/// Progress is drawn no more often than this. A key is answered at once.
const FRAME: Duration = Duration::from_millis(16);
/// With no time at all, crossterm does not look for a key.
const GLANCE: Duration = Duration::from_micros(50);

pub fn run(index: Index, start: RepoPath) -> Result<Exit> {
    let (inbox, messages) = mpsc::channel();
    let post = |inbox: &Sender<Msg>| {
        let inbox = inbox.clone();
        move |message| _ = inbox.send(message)
    };
    let (signal, scanned) = (post(&inbox), post(&inbox));
    let warnings = effect::shown_as_they_arise(&inbox);
    let (reloaded, to_warn) = (post(&inbox), inbox.clone());
    let reloader = Reloader::start(
        move || effect::shown_as_they_arise(&to_warn),
        move |settings| reloaded(Msg::Reloaded(Box::new(settings))),
    );
    let settings = Settings::read(&Config::load()?, &warnings)?;
    let mouse = settings.mouse;
    let app = App::new(index.repo().root().to_owned(), start, settings, Offer::find_all(), &warnings);

    signals::listen(move |received| signal(Msg::Signal(received)))?;
    let screen = Screen::open(mouse)?;
    let mut previous = None;
    let live = LiveRepo::with_subscriber(index, move |update| {
        let file_tree = FileTree::after(previous.as_deref(), update).map(Arc::new);
        previous = file_tree.as_ref().ok().cloned().or(previous.take());
        scanned(Msg::Scanned(file_tree));
    });
    let mut runtime = Runtime {
        app,
        screen,
        reloader,
        read_on: read_input(inbox.clone()),
        is_reading: true,
        tools: Arc::new(Tools::new(live, inbox)),
        lanes: BTreeMap::new(),
        performer: None,
        pact: None,
        timers: Vec::new(),
        exit: None,
    };
    let outcome = runtime.serve(&messages);
    screen::release();
    runtime.app.context.closing.cancel();
    runtime.performer.into_iter().chain(runtime.pact).for_each(|thread| _ = thread.join());
    outcome
}

/// Reads on only when told to, so that it never takes a key that was meant for the editor.
fn read_input(inbox: Sender<Msg>) -> Sender<()> {
    let (read_on, permission) = mpsc::channel();
    thread::spawn(move || {
        while let Ok(event) = event::read()
            && inbox.send(Msg::Input(event)).is_ok()
            && permission.recv().is_ok()
        {}
        _ = inbox.send(Msg::Signal(Signal::End));
    });
    read_on
}

struct Runtime {
    app: App,
    screen: Screen,
    reloader: Reloader,
    read_on: Sender<()>,
    /// The input thread has leave to take the next key.
    is_reading: bool,
    tools: Arc<Tools>,
    lanes: BTreeMap<Lane, Worker>,
    /// The last in a chain of threads, each of which waits for the one before.
    performer: Option<JoinHandle<()>>,
    pact: Option<JoinHandle<()>>,
    timers: Vec<(Instant, Msg)>,
    exit: Option<Exit>,
}

impl Runtime {
    fn serve(&mut self, messages: &Receiver<Msg>) -> Result<Exit> {
        let (mut draw_at, mut drawn) = (Some(Instant::now()), Instant::now());
        loop {
            if draw_at.is_some_and(|due| due <= Instant::now()) {
                self.draw()?;
                (draw_at, drawn) = (None, Instant::now());
            }
            let Some(message) = self.next_message(messages, draw_at) else { continue };
            let is_input = matches!(message, Msg::Input(_) | Msg::Due(_));
            self.is_reading &= !is_input;
            self.handle(message)?;
            if let Some(exit) = self.exit {
                return Ok(exit);
            }
            // The next key acts on the row that the search finds, which only a frame can tell.
            if self.app.context.search.is_seeking() {
                self.draw()?;
            }
            // While keys are queued, as when one is held down, they share a frame.
            let is_urgent = is_input && !event::poll(GLANCE).unwrap_or(false);
            draw_at = Some(if is_urgent { drawn } else { drawn + FRAME });
        }
    }

    fn draw(&mut self) -> Result<()> {
        if self.paint()? {
            self.handle(Msg::Drawn)?;
            self.paint()?;
        }
        Ok(())
    }

    /// One frame. Returns whether the state must catch up with it.
    fn paint(&mut self) -> Result<bool> {
        let mut is_unsettled = false;
        self.screen.draw(|frame| is_unsettled = view::draw(&mut self.app, frame))?;
        Ok(is_unsettled)
    }

    fn next_message(&mut self, messages: &Receiver<Msg>, draw_at: Option<Instant>) -> Option<Msg> {
        // A key that has waited acts on what is on the screen, as any other does.
        if !self.is_reading
            && draw_at.is_none()
            && let Some(key) = self.app.due_key()
        {
            return Some(Msg::Due(key));
        }
        self.read_on_if_safe();
        let now = Instant::now();
        if let Some(due) = self.timers.iter().position(|(due, _)| *due <= now) {
            return Some(self.timers.remove(due).1);
        }
        let glance_at = (!self.is_reading).then_some(now + FRAME);
        let wake = self.timers.iter().map(|(due, _)| *due).chain(draw_at).chain(glance_at).min();
        messages.recv_timeout(wake.map_or(Duration::MAX, |wake| wake.saturating_duration_since(now))).ok()
    }

    /// A key that waits may open the editor, so meanwhile the input thread reads only what is there already.
    fn read_on_if_safe(&mut self) {
        if !self.is_reading && (self.app.type_ahead.is_empty() || event::poll(GLANCE).unwrap_or(true)) {
            self.is_reading = true;
            _ = self.read_on.send(());
        }
    }

    fn handle(&mut self, message: Msg) -> Result<()> {
        match message {
            Msg::Signal(Signal::End) => self.exit = Some(Exit::Cancelled),
            Msg::Signal(Signal::Suspend) => signals::suspend(),
            Msg::Signal(Signal::Resumed) => {
                self.screen.take()?;
                self.tools.live.rescan();
            }
            Msg::Scanned(_) => {
                let effects = self.app.update(message, Instant::now());
                // The new states are on the screen before grading and colouring compete for the processor.
                let is_unsettled = self.paint()?;
                effects.into_iter().try_for_each(|effect| self.carry_out(effect))?;
                if is_unsettled {
                    self.handle(Msg::Drawn)?;
                }
            }
            message => {
                for effect in self.app.update(message, Instant::now()) {
                    self.carry_out(effect)?;
                }
            }
        }
        Ok(())
    }

    fn carry_out(&mut self, effect: Effect) -> Result<()> {
        let tools = Arc::clone(&self.tools);
        match effect {
            Effect::Load(lane, job) => {
                let worker = self.lanes.entry(lane).or_insert_with(Worker::start);
                worker.submit(move |cancel| tools.post(job(&tools, cancel)));
            }
            Effect::Perform(work) => {
                let earlier = self.performer.take();
                self.performer = Some(thread::spawn(move || {
                    _ = earlier.map(JoinHandle::join);
                    tools.post(work(&tools));
                }));
            }
            Effect::Pact(work) => self.pact = Some(thread::spawn(move || tools.post(work(&tools)))),
            Effect::After(delay, message) => {
                self.timers.push((Instant::now() + delay, Msg::Pacting(message)))
            }
            Effect::Edit(path, line) => {
                screen::release();
                if let Err(error) = screen::run_editor(&path, line) {
                    tools.post(Msg::Done(Err(error)));
                }
                self.screen.take()?;
                // The file may lie outside the repository, where nothing watches it.
                self.tools.live.rescan();
            }
            Effect::Rescan => {
                self.tools.live.rescan();
                self.reloader.look();
            }
            Effect::UseMouse(mouse) => self.screen.use_mouse(mouse)?,
            Effect::Follow(file) => self.tools.live.follow(file),
            Effect::Suspend => signals::suspend(),
            Effect::Quit => self.exit = Some(Exit::Done),
        }
        Ok(())
    }
}
