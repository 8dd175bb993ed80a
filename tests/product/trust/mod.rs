//! Green is never false and nothing paid for is lost, in repositories as people keep them.

mod crashes;
mod drift;
mod files;
mod freshness;
mod git;
mod ignoring;
mod random_edits;
mod staged;
mod teams;
mod ways;
