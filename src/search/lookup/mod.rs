//! Reading only what is needed: one symbol, section, range, outline or page, where a name is used, and
//! the files of a task.

mod definitions;
mod focus;
mod grep;
mod hits;
mod near_names;
mod notes;
mod page;
mod references;
mod refs;
mod several;
mod show;
mod shown;
mod subject;
mod subtree;
mod symbols;
mod target;
mod topic;
mod uses;

pub use definitions::definitions;
pub use grep::{GrepRequest, grep};
pub use hits::{NO_HITS, hits, hits_text};
pub use references::count_uses;
pub use refs::{RefsRequest, refs};
pub use several::ShownTargets;
pub use show::{Limit, ShowRequest, show};
pub use shown::Shown;
pub(super) use subject::{Name, Subject, at_path};
pub use target::check_scope;
pub use topic::note_topic;
pub use uses::{Declaration, Use};
pub(super) use uses::{order, quote};
