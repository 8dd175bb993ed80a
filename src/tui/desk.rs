//! What all panes share: one map, one selection, one focus, and the queue of effects.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use super::app::Msg;
use super::atlas::{Atlas, Node};
use super::dialogs::Dialog;
use super::effect::{Effect, Tools};
use super::keys::Keymap;
use super::panes::PaneId;
use super::theme::Tone;
use super::widgets::Line;
use crate::base::{Cancel, RepoPath, Result, text};
use crate::workbench::clipboard;

/// Files that a pane lights up in the tree, each with a short badge.
pub type Lit = Arc<BTreeMap<RepoPath, String>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Focus {
    Tree,
    Pane,
}

/// Whether keys go to the text field of whatever has the focus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Typing {
    No,
    /// A pane offered its empty field. Until something is typed, digits still change panes.
    Invited,
    Yes,
}

pub struct Desk {
    pub root: PathBuf,
    pub keys: Keymap,
    /// `None` until the first scan is over.
    pub atlas: Option<Arc<Atlas>>,
    pub selection: RepoPath,
    pub marks: BTreeSet<RepoPath>,
    pub showing: PaneId,
    pub focus: Focus,
    pub typing: Typing,
    pub dialog: Option<Dialog>,
    /// Stands in place of the key hints until the next key.
    pub notice: Option<Line>,
    pub warnings: Vec<String>,
    /// When the message that is being handled arrived.
    pub now: Instant,
    /// Stops whatever is running when the workbench ends.
    pub closing: Cancel,
    pub effects: Vec<Effect>,
}

impl Desk {
    pub fn new(root: PathBuf, selection: RepoPath, keys: Keymap) -> Self {
        Self {
            root,
            keys,
            atlas: None,
            selection,
            marks: BTreeSet::new(),
            showing: PaneId::Page,
            focus: Focus::Tree,
            typing: Typing::No,
            dialog: None,
            notice: None,
            warnings: Vec::new(),
            now: Instant::now(),
            closing: Cancel::new(),
            effects: Vec::new(),
        }
    }

    pub fn repository_name(&self) -> String {
        self.root.file_name().unwrap_or(self.root.as_os_str()).to_string_lossy().into_owned()
    }

    /// A path as titles show it.
    pub fn name_of(&self, path: &RepoPath) -> String {
        if path.is_root() { self.repository_name() } else { path.to_string() }
    }

    pub fn selected(&self) -> Option<&Node> {
        self.atlas.as_ref()?.node(&self.selection)
    }

    /// The selection if it is a directory, and otherwise the directory that it is in.
    pub fn selected_directory(&self) -> RepoPath {
        match self.selected() {
            Some(node) if !node.is_directory => self.selection.parent().unwrap_or_default(),
            _ => self.selection.clone(),
        }
    }

    /// Moves the selection from a pane. A path that the tree lacks leaves it where it is.
    pub fn select(&mut self, path: &RepoPath) {
        if self.focus == Focus::Pane && self.atlas.as_ref().is_some_and(|atlas| atlas.node(path).is_some()) {
            self.selection = path.clone();
        }
    }

    pub fn say(&mut self, message: impl Display) {
        self.notice = Some(Line::prose(Tone::Text, message));
    }

    pub fn report(&mut self, outcome: Result<String>) {
        let notice = match outcome {
            Ok(done) => Line::of(Tone::Fresh, "✓ ").and(Tone::Text, done),
            Err(error) => Line::of(Tone::Error, format!("✗ {error}")),
        };
        self.notice = Some(notice.wrapped(2));
    }

    pub fn perform(&mut self, work: impl FnOnce(&Tools) -> Msg + Send + 'static) {
        self.effects.push(Effect::Perform(Box::new(work)));
    }

    pub fn edit(&mut self, path: &RepoPath, line: Option<usize>) {
        self.effects.push(Effect::Edit(path.under(&self.root), line));
    }

    /// `what` completes "Copied …".
    pub fn copy(&mut self, what: impl Display, content: String) {
        let what = format!("Copied {what} ({})", text::size(content.len() as u64));
        self.perform(move |_| Msg::Done(clipboard::copy(&content).map(|place| format!("{what} to {place}"))));
    }
}
