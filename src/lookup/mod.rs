//! Reading only what is needed: one symbol, section, range, outline or page, and where a name is used.

mod page;
mod refs;
mod show;
mod symbols;
mod target;

pub use refs::refs;
pub use show::{Request, show};
