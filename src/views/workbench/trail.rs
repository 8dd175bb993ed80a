//! Jumps to a place in the code, and the way back.

use super::app::App;
use super::context::{Focus, Typing};
use super::dialogs::Dialog;
use super::keymap::Group;
use super::panes::PaneId;
use super::panes::page::Bookmark;
use super::picker::{Picked, Picker};
use super::search::Search;
use super::target::Target;
use crate::base::RepoPath;

const LONGEST: usize = 50;

/// Where a jump started.
struct Origin {
    showing: PaneId,
    focus: Focus,
    selection: RepoPath,
    page: Bookmark,
    picker: Option<Box<Picker>>,
}

#[derive(Default)]
pub struct Trail {
    origins: Vec<Origin>,
    /// How many of the last jumps were made without leaving the Page pane since. Esc takes these back.
    pub unbroken: usize,
    /// A selection that has left the tree, as a file does for a moment when git or an editor replaces it.
    /// Any key or click gives it up.
    pub vanished: Option<(RepoPath, Bookmark)>,
}

impl App {
    pub fn go(&mut self, target: Target, picker: Option<Box<Picker>>) {
        let context = &mut self.context;
        let (showing, focus, selection) = (context.showing, context.focus, context.selection.clone());
        self.trail.origins.push(Origin {
            showing,
            focus,
            selection,
            page: self.panes.page.bookmark(),
            picker,
        });
        if self.trail.origins.len() > LONGEST {
            self.trail.origins.remove(0);
        }
        self.trail.unbroken += 1;
        context.select_near(&target.path);
        (context.showing, context.focus, context.typing) = (PaneId::Page, Focus::Pane, Typing::No);
        context.search = Search::default();
        self.panes.page.open(target, context);
    }

    pub fn go_back(&mut self) {
        let context = &mut self.context;
        let Some(origin) = self.trail.origins.pop() else {
            return context.say("There is no jump to go back from.");
        };
        self.trail.unbroken = self.trail.unbroken.saturating_sub(1);
        (context.showing, context.focus, context.selection) =
            (origin.showing, origin.focus, origin.selection);
        (context.typing, context.search) = (Typing::No, Search::default());
        self.panes.page.return_to(origin.page);
        context.dialog = origin.picker.map(|mut picker| {
            picker.reopen();
            Dialog::Pick(picker)
        });
    }

    /// Brings the tree up to date, which moves a selection that it lacks to the directory above.
    pub fn sync_tree(&mut self) {
        let context = &mut self.context;
        let has_returned = |(path, _): &mut (RepoPath, Bookmark)| {
            context.file_tree.as_ref().is_some_and(|file_tree| file_tree.find(path).is_some())
        };
        if let Some((selection, page)) = self.trail.vanished.take_if(has_returned) {
            context.selection = selection;
            self.panes.page.return_to(page);
        }
        let selected = context.selection.clone();
        self.tree.sync(context, self.panes.get(context.showing).lit());
        if context.selection != selected {
            self.trail.vanished.get_or_insert_with(|| (selected, self.panes.page.bookmark()));
        }
    }

    /// Brings an open picker up to date, and carries out what was picked in it, which may open another.
    pub fn sync_picker(&mut self) {
        while let Some(Dialog::Pick(mut picker)) =
            self.context.dialog.take_if(|open| matches!(open, Dialog::Pick(_)))
        {
            match picker.sync(&mut self.context) {
                None => return self.context.dialog = Some(Dialog::Pick(picker)),
                Some(Picked::Go(target)) => {
                    self.go(target, Some(picker).filter(|it| it.is_worth_returning_to()))
                }
                Some(Picked::Ask(query)) => self.context.dialog = Some(Dialog::pick(Picker::new(query))),
                Some(Picked::Act(action, group)) => {
                    if let Group::Pane(pane) = group
                        && pane != self.context.showing
                    {
                        self.show(pane);
                    }
                    self.act(action);
                }
            }
        }
    }
}
