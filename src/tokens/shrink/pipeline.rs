//! One stream from its first byte to its last line. Nothing is left out unless the original is archived.

use std::io::{self, Write};

use super::account::{self, CountedOutput};
use super::archive::Recording;
use super::gate::{self, Gate};
use super::omitted::Omitted;
use super::source::{self, STALL_PATIENCE, StreamEvent, StreamEvents};
use super::{Invocation, json, verbatim};
use crate::base::{Error, Result, Warnings, text};

/// How much is read, if it comes at once, before the kind of output is judged.
const HEAD: usize = 256 << 10;

pub fn shrink(
    events: StreamEvents,
    invocation: &Invocation,
    out: &mut dyn Write,
    warnings: &Warnings,
) -> Result<()> {
    let mut pipeline = Pipeline { invocation, out: CountedOutput::new(out), warnings };
    match pipeline.run(&mut events.fuse()).and_then(|()| pipeline.out.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::io("write", "the output", &cause))
        }
        _ => Ok(()),
    }
}

struct Pipeline<'a> {
    invocation: &'a Invocation,
    out: CountedOutput<'a>,
    warnings: &'a Warnings,
}

impl Pipeline<'_> {
    fn run(&mut self, events: StreamEvents) -> io::Result<()> {
        if self.invocation.searches_or_diffs() {
            return self.copy(events);
        }
        let (mut head, mut tick, mut ended) = (Vec::new(), None, false);
        while head.len() < HEAD && tick.is_none() && !ended {
            match events.next() {
                Some(StreamEvent::Bytes(chunk)) => head.extend(chunk),
                Some(event) => tick = (!head.is_empty()).then_some(event),
                None => ended = true,
            }
        }
        let untouched = ended && head.len() as u64 <= gate::SHORT || verbatim::must_pass(&head);
        let is_json = !untouched && json::may_open_large_document(&head);
        let events = &mut std::iter::once(StreamEvent::Bytes(head)).chain(tick).chain(events);
        match (untouched, is_json) {
            (true, _) => self.copy(events),
            (_, true) => self.json(events),
            _ => self.lines(events),
        }
    }

    fn copy(&mut self, events: StreamEvents) -> io::Result<()> {
        for event in events {
            if let StreamEvent::Bytes(chunk) = event {
                self.out.write_all(&chunk)?;
                self.out.flush()?;
            }
        }
        Ok(())
    }

    fn json(&mut self, events: StreamEvents) -> io::Result<()> {
        let (mut recording, mut extent) = (Recording::default(), json::JsonExtent::default());
        let (mut whole, mut stalled) = (true, false);
        while whole && let Some(event) = events.next() {
            match event {
                StreamEvent::Bytes(chunk) => {
                    extent.feed(&chunk);
                    whole = recording.add(&chunk).is_ok() && !recording.is_full() && !extent.is_overrun();
                }
                StreamEvent::Tick { quiet } => {
                    stalled = quiet > STALL_PATIENCE;
                    whole = !stalled;
                }
            }
            self.out.flush()?;
        }
        let size = usize::try_from(recording.bytes()).unwrap_or(usize::MAX);
        let summary = if whole && size >= json::LARGE { json::summarise(recording.replay()?) } else { None };
        if let Some((summary, omitted)) = summary
            && gate::is_worthwhile(size, size.saturating_sub(summary.len()))
            && let Ok(handle) = recording.keep(self.warnings).inspect_err(|cause| self.warn_unarchived(cause))
        {
            self.out.write_all(summary.as_bytes())?;
            return self.conclude(&recording, &omitted, &handle);
        }
        let replay = &mut source::stored(recording.replay()?, self.warnings).chain(events);
        // Line filters would cut a document into something that no longer says what it lacks.
        if stalled || json::is_one_document(recording.replay()?) {
            self.copy(replay)
        } else {
            self.lines(replay)
        }
    }

    fn lines(&mut self, events: StreamEvents) -> io::Result<()> {
        let (mut recording, mut gate) = (Recording::default(), Gate::default());
        loop {
            let event = events.next();
            let mut archived = Ok(());
            match &event {
                Some(StreamEvent::Bytes(chunk)) => {
                    archived = recording.add(chunk);
                    gate.feed(chunk);
                }
                Some(StreamEvent::Tick { quiet }) => gate.filter.pause(*quiet),
                None => gate.filter.finish(),
            }
            if archived.is_ok() && recording.bytes() > gate::SHORT && gate.should_open() {
                archived = recording.save().map(|()| gate.open());
            }
            if let Err(cause) = archived {
                self.fall_back(&cause, &mut gate, &recording)?;
                return self.copy(events);
            }
            let Some(event) = event else { break };
            gate.advance(matches!(event, StreamEvent::Tick { .. }), &mut self.out)?;
            self.out.flush()?;
        }
        if !gate.is_open() {
            return gate.give_original(&mut self.out);
        }
        match recording.keep(self.warnings) {
            Ok(handle) => {
                gate.advance(true, &mut self.out)?;
                self.conclude(&recording, &gate.filter.kept().omitted, &handle)
            }
            Err(cause) => self.fall_back(&cause, &mut gate, &recording),
        }
    }

    fn fall_back(&mut self, cause: &Error, gate: &mut Gate, recording: &Recording) -> io::Result<()> {
        self.warn_unarchived(cause);
        if !gate.is_open() {
            return gate.give_original(&mut self.out);
        }
        self.out.end_line()?;
        io::copy(&mut recording.replay()?, &mut self.out).map(drop)
    }

    fn conclude(&mut self, recording: &Recording, omitted: &Omitted, handle: &str) -> io::Result<()> {
        let extent = if recording.is_full() {
            format!("the first {}", text::size(recording.bytes()))
        } else {
            format!("the original ({})", text::count(recording.lines(), "line"))
        };
        self.out.end_line()?;
        writeln!(
            self.out,
            "warlock left out {}; for {extent}, run: warlock expand {handle}",
            omitted.phrase()
        )?;
        account::credit(self.invocation, recording.tokens(), &self.out, self.warnings);
        Ok(())
    }

    fn warn_unarchived(&self, cause: &Error) {
        self.warnings.add(format!("the output is given whole, since it cannot be archived: {cause}"));
    }
}
