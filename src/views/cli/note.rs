use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde_json::json;

use super::output;
use crate::base::{Error, Exit, Result, Warnings, text};
use crate::map::index::Index;
use crate::map::notes;
use crate::search::lookup;

const MOST_READ: u64 = 1 << 20;

/// Keep notes that go stale when their code changes
///
/// A note is tied to the symbols, files or directories that it names. `route` shows the notes on its
/// hits, and `handoff` carries them to the next conversation. Notes are yours alone: they live in
/// your data folder, not in the repository.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  warlock note add --file src/retry.rs#next_delay 'The wait doubles on purpose'
  warlock note list
  warlock note remove 4be1f07a")]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Write a note and print its id; writing a stale one again makes it fresh
    Add {
        /// What the note is about: a file, a directory or path#Symbol; may be repeated
        #[arg(long, value_name = "PATH")]
        file: Vec<PathBuf>,
        /// The note, or - for stdin
        #[arg(required = true)]
        text: Vec<String>,
    },
    /// List this repository's notes, newest first
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Remove a note
    Remove {
        /// As `note list` shows it
        id: String,
    },
    /// Copy the notes of a repository that has since been moved here
    Adopt {
        /// Where its root was
        old_root: PathBuf,
    },
}

pub fn run(args: Args) -> Result<Exit> {
    let (index, _) = Index::open(Path::new("."))?;
    let warnings = output::warnings();
    match args.action {
        Action::Add { file, text } => {
            let text = if text == ["-"] { read_stdin()? } else { text.join(" ") };
            let topics = file.iter().map(|typed| lookup::note_topic(index.repo(), typed));
            let topics: Vec<_> = topics.collect::<Result<_>>()?;
            output::print(format!(
                "{}\n",
                notes::add(&index, &*index.snapshot(&warnings)?, &text, &topics, &warnings)?.id
            ))
        }
        Action::List { json } => list(&index, json, &warnings),
        Action::Remove { id } => notes::remove(&index, &id, &warnings),
        Action::Adopt { old_root } => output::print(format!(
            "Adopted {}.\n",
            text::count(notes::adopt(&index, &old_root, &warnings)?, "note")
        )),
    }?;
    Ok(Exit::Done)
}

fn read_stdin() -> Result<String> {
    let mut bytes = Vec::new();
    io::stdin()
        .take(MOST_READ)
        .read_to_end(&mut bytes)
        .map_err(|cause| Error::io("read", "stdin", &cause))?;
    text::decode(&bytes).ok_or_else(|| Error::input("the note is not text; send it as UTF-8"))
}

fn list(index: &Index, json: bool, warnings: &Warnings) -> Result<()> {
    let notes = notes::list(index, &*index.snapshot(warnings)?, warnings)?;
    if json {
        return output::print_json(&json!({"notes": notes}));
    }
    if notes.is_empty() {
        output::note(
            "No notes. Write one with `warlock note add`; after moving a repository, see `note adopt`.",
        );
    }
    let line = |note: &notes::Note| format!("{}  {}  {note}\n", text::one_line(&note.id), note.state.label());
    output::print(notes.iter().map(line).collect::<String>())
}
