//! A snapshot as the resolver sees it. The search index finds the files, and their facts are worked out
//! when a question first needs them.

mod files;
mod restored;
mod stored;

pub use files::{Workspace, code_text, is_searchable};
pub use restored::Restored;
pub use stored::{Age, facts_of};
