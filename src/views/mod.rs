//! The ways in. Each parses a request, calls an operation and words the result.

mod budget;
pub mod cli;
mod clipboard;
mod dashboard;
mod mcp;
mod workbench;
