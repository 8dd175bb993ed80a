//! Results go to stdout and everything else to stderr. A closed pipe is not an error.

use std::fmt::Display;
use std::io::{self, BufRead, IsTerminal, Write};

use serde::Serialize;

use crate::base::{Error, Result, Warnings, json};

/// For text that warlock styles: colours are dropped in a pipe and under `NO_COLOR`.
pub fn print(text: impl Display) -> Result<()> {
    finish(anstream::stdout().write_all(text.to_string().as_bytes()))
}

/// For content that must arrive byte for byte.
pub fn print_exact(bytes: impl AsRef<[u8]>) -> Result<()> {
    finish(io::stdout().write_all(bytes.as_ref()))
}

pub fn print_json(members: &impl Serialize) -> Result<()> {
    print_exact(json::document(members)?)
}

/// For a command that prints one document after another.
pub fn print_json_line(members: &impl Serialize) -> Result<()> {
    print_exact(json::line(members)?)
}

fn finish(written: io::Result<()>) -> Result<()> {
    match written.and_then(|()| io::stdout().flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(Error::io("write", "stdout", &cause)),
        _ => Ok(()),
    }
}

/// One line on stderr.
pub fn note(line: impl Display) {
    _ = writeln!(anstream::stderr(), "{line}");
}

/// For one operation, whose warnings go to stderr as they arise.
pub fn warnings() -> Warnings {
    Warnings::heard_by(warn)
}

pub fn warn(warning: &str) {
    note(format!("warning: {warning}"));
}

pub fn can_ask() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// Asks on the terminal. Without one it fails and points to `--yes`, so that no script agrees by accident.
pub fn confirm(question: &str) -> Result<bool> {
    if !can_ask() {
        return Err(Error::input("this needs your consent and there is no terminal to ask on; pass --yes"));
    }
    _ = write!(io::stderr(), "{question} [y/N] ");
    let mut answer = String::new();
    io::stdin().lock().read_line(&mut answer).map_err(|cause| Error::io("read", "stdin", &cause))?;
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}
