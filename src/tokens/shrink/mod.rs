//! Shrinks a command's output before an agent reads it, and keeps the original for `expand`.
//!
//! Filters leave things out and say what: all else is in the tool's own words and order.

mod account;
mod alarm;
mod archive;
mod expand;
mod gate;
mod invocation;
mod json;
mod keys;
mod omitted;
mod pipeline;
mod process;
mod source;
mod text;
mod verbatim;

use std::io::{Read, Write};

pub use expand::{ExpandQuery, LineRange, expand};
pub use invocation::Invocation;
pub use process::{Finished, Streams, run};

use crate::base::{Result, Warnings};

/// Shrinks a stream as it arrives.
pub fn filter(
    input: impl Read + Send + 'static,
    invocation: &Invocation,
    out: &mut dyn Write,
    warnings: &Warnings,
) -> Result<()> {
    pipeline::shrink(&mut source::Live::new(input, Default::default(), warnings), invocation, out, warnings)
}

/// Shrinks output that is already whole. `None` means that it stays as it is.
pub fn shorten(output: &str, invocation: &Invocation, warnings: &Warnings) -> Result<Option<String>> {
    let mut shrunk = Vec::new();
    pipeline::shrink(&mut source::stored(output.as_bytes(), warnings), invocation, &mut shrunk, warnings)?;
    Ok((shrunk.len() < output.len()).then(|| String::from_utf8_lossy(&shrunk).into_owned()))
}
