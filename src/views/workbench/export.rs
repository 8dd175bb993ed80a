//! Copying and saving what a pane made.
//!
//! A pane hands over a recipe and not its text, which may be behind the files or the last keystroke.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::app::Msg;
use super::context::Context;
use super::dialogs::Dialog;
use super::effect::Tools;
use crate::base::{Error, Result, files, folders, text};
use crate::views::clipboard;

type Recipe = Box<dyn Fn(&Tools) -> Result<String> + Send + Sync>;
/// Is told the path, and whether the user agreed to replace what is there.
type Write = Arc<dyn Fn(&Tools, &Path, bool) -> Result<()> + Send + Sync>;

pub struct Export {
    /// Completes "Copied …" and "Save …".
    what: String,
    recipe: Recipe,
}

impl Export {
    pub fn new(what: &str, recipe: impl Fn(&Tools) -> Result<String> + Send + Sync + 'static) -> Self {
        Self { what: what.to_owned(), recipe: Box::new(recipe) }
    }

    pub fn copy(self, context: &mut Context) {
        let Self { what, recipe } = self;
        context.say(format!("Copying {what}…"));
        context.perform(move |tools| {
            Msg::Done(recipe(tools).and_then(|content| {
                let (place, size) = (clipboard::copy(&content)?, text::size(content.len() as u64));
                Ok(format!("Copied {what} ({size}) to {place}"))
            }))
        });
    }

    /// The suggestion lies outside the repository, where the file would make the map stale.
    pub fn save(self, ending: &str, context: &mut Context) {
        let Self { what, recipe } = self;
        let suggestion = format!("~/{}-{ending}", context.repository_name());
        Saving::offer(context, &format!("Save {what}"), suggestion, move |tools, path, _| {
            let content = recipe(tools)?;
            path.parent()
                .map_or(Ok(()), fs::create_dir_all)
                .map_err(|cause| Error::io("write", path, &cause))?;
            files::save(path, content.as_bytes())
        });
    }
}

/// Where a typed path leads: `~` is the home folder, and a relative path starts at the root.
pub fn resolve(typed: &str, root: &Path) -> Result<PathBuf> {
    Ok(root.join(folders::expand(typed)?))
}

/// Asks where, asks again before replacing, and then writes.
pub struct Saving {
    /// As the user typed it.
    destination: String,
    may_replace: bool,
    write: Write,
}

impl Saving {
    pub fn offer(
        context: &mut Context,
        title: &str,
        suggestion: String,
        write: impl Fn(&Tools, &Path, bool) -> Result<()> + Send + Sync + 'static,
    ) {
        let write: Write = Arc::new(write);
        let detail = "To which file? A relative path starts at the repository's root.";
        context.dialog = Some(Dialog::prompt(title, detail, suggestion, move |destination| {
            Ok(Msg::Save(Self {
                destination: destination.to_owned(),
                may_replace: false,
                write: write.clone(),
            }))
        }));
    }

    pub fn start(self, context: &mut Context) {
        context.say(format!("Writing {}…", self.destination));
        context.perform(move |tools| match resolve(&self.destination, tools.index().repo().root()) {
            // A pipe would block, and a terminal would be drawn over.
            Ok(path)
                if path.exists() && !path.is_file()
                    || self.destination.ends_with(std::path::is_separator) =>
            {
                Msg::Done(Err(Error::path(format!("{} is not a regular file; name one", self.destination))))
            }
            Ok(path) if !self.may_replace && path.symlink_metadata().is_ok() => {
                let question = format!("`{}` exists. Replace it?", self.destination);
                let replace = Msg::Save(Self { may_replace: true, ..self });
                Msg::Open(Box::new(Dialog::confirm("Replace the file", &question, "replace", replace)))
            }
            path => {
                let written = path.and_then(|path| (self.write)(tools, &path, self.may_replace));
                Msg::Done(written.map(|()| format!("Wrote {}", self.destination)))
            }
        });
    }
}
