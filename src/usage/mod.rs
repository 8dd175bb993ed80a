//! Where a coding agent's tokens and money go, and what warlock saved net of its own cost.

pub mod savings;
