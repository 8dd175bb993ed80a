//! The describer that needs no model. It says only what the names and literals of the comment-free
//! code show, and says it the same way on every machine.

mod directory;
mod facts;
mod folded;
mod known;
mod manifest;
mod program;
mod prose;
mod subject;
mod support;
mod topics;
mod vocabulary;

pub use directory::purpose;
pub use folded::folded_line;
use prose::Prose;

use crate::base::RepoPath;
use crate::source::outline::{Outline, Parse, Role};
use crate::source::repo::Unread;

pub fn file_line(path: &RepoPath, text: &str, outline: &Outline) -> String {
    let mut prose = Prose::default();
    if let Parse::Limited(limit) = outline.parse {
        prose.say(&format!("not parsed, because {limit}"));
    }
    let is_program = outline.language.is_some_and(|language| language.role == Role::Program);
    if is_program && known::file(path).is_none() {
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
        (Unread::Binary, Some(format)) => format!("{} {format}", vocabulary::article(format)),
        (Unread::Binary, None) => "a binary file".to_owned(),
        (Unread::Empty, _) if path.name() == "__init__.py" => {
            "an empty file that marks a Python package".to_owned()
        }
        (Unread::Empty, _) => "an empty file".to_owned(),
        (Unread::Lock, _) => "a lock file, which pins the versions of dependencies".to_owned(),
        (Unread::Link, _) => "a symbolic link, which is not followed".to_owned(),
        (Unread::Secret, _) => "a secret file, which is never read".to_owned(),
        (Unread::Submodule, _) => "a submodule, which is a repository of its own".to_owned(),
        (other, _) => format!("a {}, which is not described", other.label()),
    });
    prose.finish()
}
