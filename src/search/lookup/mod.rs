//! Reading only what is needed: one symbol, section, range, outline or page, where a name is used, and
//! the files of a task.

mod hits;
mod notes;
mod page;
mod refs;
mod show;
mod shown;
mod subtree;
mod symbols;
mod target;

pub use hits::{NO_HITS, NotedHit, hits};
pub use notes::NoteLines;
pub use refs::refs;
pub use show::{Limit, Request, show};
pub use target::check_scope;
