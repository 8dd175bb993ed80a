//! The describer that needs no model. It says only what the names and literals of the comment-free
//! code show, and says it the same way on every machine.

mod census;
mod directory;
mod facts;
mod folded;
mod known;
mod manifest;
mod names;
mod program;
mod prose;
mod spelling;
mod support;
mod tested;

pub use census::Census;
pub use directory::purpose;
pub use folded::folded_line;
pub use names::names_per_line;
use prose::{Prose, article};

use crate::base::RepoPath;
use crate::source::outline::{Outline, Parse};
use crate::source::repo::Unread;

pub fn file_line(path: &RepoPath, text: &str, outline: &Outline) -> String {
    let mut prose = Prose::default();
    if let Parse::Limited(limit) = outline.parse {
        prose.say(&format!("not parsed, because {limit}"));
    }
    if known::is_program(path, outline) {
        program::describe(path, text, outline, &mut prose);
    } else {
        support::describe(path, text, outline, &mut prose);
    }
    if prose.is_empty() {
        prose.say("source code");
    }
    prose.finish()
}

pub fn unread_line(path: &RepoPath, reason: Unread) -> String {
    let mut prose = Prose::default();
    prose.say(&match (reason, known::format(path)) {
        (Unread::Binary, Some(format)) => format!("{} {format}", article(format)),
        (Unread::Binary, None) => "a binary file".to_owned(),
        (Unread::Empty, _) => "an empty file".to_owned(),
        (Unread::Lock, _) => "a lock file".to_owned(),
        (Unread::Link, _) => "a symbolic link, which is not followed".to_owned(),
        (Unread::Secret, _) => "a secret file, which is never read".to_owned(),
        (Unread::Submodule, _) => "a submodule, which is a repository of its own".to_owned(),
        (other, _) => format!("a {}, which is not described", other.label()),
    });
    prose.finish()
}
