//! What all panes share: one map, one selection, one focus, and the queue of effects.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use super::app::Msg;
use super::dialogs::Dialog;
use super::effect::{Effect, Tools};
use super::file_tree::{FileTree, Node};
use super::grades::Grades;
use super::keymap::Keymap;
use super::pane_id::PaneId;
use super::search::Search;
use super::target::Target;
use super::theme::Tone;
use super::widgets::Line;
use crate::base::{Cancel, RepoPath, Result};

use crate::map::index::{Directory, Freshness};

/// Files that a pane lights up in the tree, each with a short badge.
pub type Badges = Arc<BTreeMap<RepoPath, String>>;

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
    /// Into the search of the pane, which stands in place of the key hints.
    Search,
}

impl Target {
    pub fn selection(context: &Context) -> Option<Self> {
        Some(Self::whole(&context.selection))
    }
}

pub struct Context {
    pub root: PathBuf,
    pub keys: Keymap,
    /// `None` until the first scan is over.
    pub file_tree: Option<Arc<FileTree>>,
    /// They may be a scan behind, so they never say whether something is stale.
    pub grades: Arc<Grades>,
    pub selection: RepoPath,
    /// Where a pane has asked to jump.
    pub destination: Option<Target>,
    pub search: Search,
    pub is_pacting: bool,
    pub marks: BTreeSet<RepoPath>,
    pub showing: PaneId,
    pub focus: Focus,
    pub typing: Typing,
    pub dialog: Option<Dialog>,
    /// Stands in place of the key hints until the next key.
    pub notice: Option<Line>,
    /// Those that no scan vouches for, which stay until the user clears them.
    past_warnings: Vec<String>,
    /// The scan's own, which the user has cleared while their cause lasts.
    dismissed: Vec<String>,
    /// For every dossier, whichever pane asks for it.
    pub test_logs: Vec<PathBuf>,
    /// How much of what was given to [`Self::perform`] has not ended.
    performing: usize,
    /// The user has quit, and is waiting for that work.
    is_leaving: bool,
    /// When the message that is being handled arrived.
    pub now: Instant,
    /// Stops whatever is running when the workbench ends.
    pub closing: Cancel,
    pub effects: Vec<Effect>,
}

impl Context {
    pub fn new(root: PathBuf, selection: RepoPath, keys: Keymap) -> Self {
        Self {
            root,
            keys,
            file_tree: None,
            grades: Arc::default(),
            destination: None,
            search: Search::default(),
            is_pacting: false,
            selection,
            marks: BTreeSet::new(),
            showing: PaneId::Page,
            focus: Focus::Tree,
            typing: Typing::No,
            dialog: None,
            notice: None,
            past_warnings: Vec::new(),
            dismissed: Vec::new(),
            test_logs: Vec::new(),
            performing: 0,
            is_leaving: false,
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
        self.file_tree.as_ref()?.node(&self.selection)
    }

    /// The selection if it is a directory, and otherwise the directory that it is in. Of a chain of
    /// directories that share a row, it is the first.
    pub fn selected_directory(&self) -> RepoPath {
        let Some(file_tree) = &self.file_tree else { return self.selection.clone() };
        let lineage = file_tree.find(&self.selection).into_iter().flat_map(|at| file_tree.lineage(at));
        let directory = lineage.into_iter().find(|at| file_tree.nodes[*at].is_directory);
        directory.map_or(&self.selection, |at| &file_tree.nodes[file_tree.row_start(at)].path).clone()
    }

    /// Whether a file differs from what the pact read. In a folded directory, only its grade tells.
    pub fn has_changed(&self, path: &RepoPath) -> bool {
        let Some(node) = self.file_tree.as_ref().and_then(|file_tree| file_tree.node(path)) else {
            return true;
        };
        let is_untold = node.folded && node.state == Freshness::Unpacted;
        node.state == Freshness::Stale || is_untold && self.grades.of(path).is_some()
    }

    /// Selects `path`, or the nearest directory above it that the tree has.
    pub fn select_near(&mut self, path: &RepoPath) {
        let is_in_tree =
            |path: &RepoPath| self.file_tree.as_ref().is_some_and(|file_tree| file_tree.find(path).is_some());
        if let Some(nearest) = [path.clone()].into_iter().chain(path.ancestors()).find(is_in_tree) {
            self.selection = nearest;
        }
    }

    pub fn warnings(&self) -> impl Iterator<Item = &String> {
        let lasting = self.file_tree.iter().flat_map(|file_tree| &file_tree.warnings);
        lasting.filter(|warning| !self.dismissed.contains(warning)).chain(&self.past_warnings)
    }

    /// A page that cannot be read stays among them, since it is why the tree is not green.
    pub fn clear_warnings(&mut self) {
        self.past_warnings.clear();
        let Some(file_tree) = &self.file_tree else { return };
        let of_pages: Vec<String> =
            file_tree.snapshot().directories().iter().filter_map(Directory::obstacle).collect();
        self.dismissed =
            file_tree.warnings.iter().filter(|warning| !of_pages.contains(warning)).cloned().collect();
    }

    /// A warning that is known already does not take the status line again.
    pub fn warn(&mut self, warning: String) {
        if self.announce_if_new(&warning) {
            self.past_warnings.push(warning);
        }
    }

    fn announce_if_new(&mut self, warning: &String) -> bool {
        let is_new = self.warnings().chain(&self.dismissed).all(|known| known != warning);
        if is_new {
            self.notice = Some(Line::of(Tone::Stale, format!("! {warning}")).wrapped(2));
        }
        is_new
    }

    pub fn adopt(&mut self, file_tree: Option<Arc<FileTree>>) {
        for warning in file_tree.iter().flat_map(|file_tree| &file_tree.warnings) {
            self.announce_if_new(warning);
            self.past_warnings.retain(|past| past != warning);
        }
        self.dismissed
            .retain(|dismissed| file_tree.iter().any(|file_tree| file_tree.warnings.contains(dismissed)));
        self.file_tree = file_tree;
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
        self.performing += 1;
        self.effects.push(Effect::Perform(Box::new(|tools| Msg::Performed(Box::new(work(tools))))));
    }

    /// A failure or a question calls off a quit that was waiting, or nobody would see it.
    pub fn note_performed(&mut self, outcome: &Msg) {
        self.performing -= 1;
        self.is_leaving &= !matches!(outcome, Msg::Done(Err(_)) | Msg::Open(_));
        if self.is_leaving && self.performing == 0 {
            self.effects.push(Effect::Quit);
        }
    }

    /// The notice goes, and with it a quit that was waiting.
    pub fn take_new_key(&mut self) {
        (self.notice, self.is_leaving) = (None, false);
    }

    pub fn quit(&mut self) {
        match self.performing {
            0 => self.effects.push(Effect::Quit),
            _ => {
                self.is_leaving = true;
                self.say("Finishing, and then quitting…");
            }
        }
    }
}
