//! Finding code: the files of a task, one symbol or its uses, and all that fits a budget.

pub mod impact;
pub mod lookup;
pub mod pack;
pub mod route;
pub mod workspace;
