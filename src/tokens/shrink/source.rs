//! Output as a series of events, so that a filter can act while a command is silent.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use crate::base::Warnings;

const CHUNK: usize = 64 << 10;
const CHUNKS_IN_FLIGHT: usize = 8;
const TICK: Duration = Duration::from_millis(500);
/// How long to wait for the end of the output once the command itself has ended.
const GRACE: Duration = Duration::from_secs(2);
/// After this much silence nothing is held back, since it may be what names a hung test.
pub const STALL_PATIENCE: Duration = Duration::from_secs(10);

pub enum StreamEvent {
    Bytes(Vec<u8>),
    /// Comes twice a second, with the time since the last bytes.
    Tick {
        quiet: Duration,
    },
}

pub type StreamEvents<'a> = &'a mut dyn Iterator<Item = StreamEvent>;

/// For input that never keeps its reader waiting.
pub fn stored(input: impl Read, warnings: &Warnings) -> impl Iterator<Item = StreamEvent> {
    chunks(input, warnings.clone()).map(StreamEvent::Bytes)
}

fn chunks(mut input: impl Read, warnings: Warnings) -> impl Iterator<Item = Vec<u8>> {
    let mut buffer = vec![0; CHUNK];
    std::iter::from_fn(move || {
        loop {
            match input.read(&mut buffer) {
                Ok(length) => return (length > 0).then(|| buffer[..length].to_vec()),
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                Err(cause) => {
                    warnings.add(format!("cannot read the rest of the output: {cause}"));
                    return None;
                }
            }
        }
    })
}

pub struct Live {
    chunks: Receiver<Vec<u8>>,
    command_ended: Arc<AtomicBool>,
    last_bytes: Option<Instant>,
    next_tick: Instant,
    waited_since_end: Duration,
    warnings: Warnings,
}

impl Live {
    pub fn new(
        input: impl Read + Send + 'static,
        command_ended: Arc<AtomicBool>,
        warnings: &Warnings,
    ) -> Self {
        let (sender, receiver) = mpsc::sync_channel(CHUNKS_IN_FLIGHT);
        let mut chunks = chunks(input, warnings.clone());
        // When nobody listens any more the pipe closes, and its writer finds out as it would without warlock.
        std::thread::spawn(move || chunks.try_for_each(|chunk| sender.send(chunk)));
        let next_tick = Instant::now() + TICK;
        Self {
            chunks: receiver,
            command_ended,
            last_bytes: None,
            next_tick,
            waited_since_end: Duration::ZERO,
            warnings: warnings.clone(),
        }
    }

    fn tick(&mut self) -> StreamEvent {
        self.next_tick = Instant::now() + TICK;
        StreamEvent::Tick { quiet: self.last_bytes.map_or(Duration::ZERO, |last| last.elapsed()) }
    }
}

impl Iterator for Live {
    type Item = StreamEvent;

    fn next(&mut self) -> Option<StreamEvent> {
        if self.waited_since_end > GRACE {
            self.warnings.add("the command left a process running that holds its output, which is no longer read; redirect it",
            );
            return None;
        }
        let (started, ended) = (Instant::now(), self.command_ended.load(Ordering::Relaxed));
        let Some(patience) = self.next_tick.checked_duration_since(started) else { return Some(self.tick()) };
        let received = self.chunks.recv_timeout(patience);
        if ended {
            self.waited_since_end += started.elapsed();
        }
        match received {
            Ok(chunk) => {
                if self.last_bytes.replace(Instant::now()).is_none() {
                    self.next_tick = Instant::now() + TICK;
                }
                Some(StreamEvent::Bytes(chunk))
            }
            Err(RecvTimeoutError::Timeout) => Some(self.tick()),
            Err(RecvTimeoutError::Disconnected) => None,
        }
    }
}
