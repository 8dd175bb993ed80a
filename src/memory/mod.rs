//! What one conversation leaves for the next: notes that go stale with their files, and the handoff.

mod handoff;
mod notes;
mod store;

pub use handoff::Handoff;
pub use notes::{Note, NoteState, add, adopt, list, notes_on, remove};
