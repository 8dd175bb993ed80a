//! What the workbench asks of every pane.

use ratatui::layout::Rect;

use crate::views::workbench::context::{Badges, Context};
use crate::views::workbench::keymap::Action;
use crate::views::workbench::target::Target;
use crate::views::workbench::widgets::{Canvas, Field, Pointer};

pub type Hints = Vec<(Action, &'static str)>;

pub trait Pane {
    /// Asks for whatever is out of date. It runs after every message.
    fn sync(&mut self, _: &mut Context) {}

    /// Whether the rows that a key would act on have yet to arrive. Rows that are only a scan behind will do.
    fn is_loading(&self) -> bool {
        false
    }

    /// Whether `action` meant something here. With the focus in the tree, a pane gets what the tree left.
    fn act(&mut self, action: Action, context: &mut Context) -> bool;

    fn point(&mut self, pointer: Pointer, context: &mut Context);

    fn draw(&mut self, canvas: &mut Canvas, area: Rect, context: &Context);

    /// The keys most worth knowing now, the most useful first.
    fn hints(&self, context: &Context) -> Hints;

    /// The path under the pane's cursor, if it has one there.
    fn target(&self, context: &Context) -> Option<Target> {
        Target::selection(context)
    }

    /// Whether the selection follows [`Self::target`] while the pane has the focus.
    fn leads_the_selection(&self) -> bool {
        true
    }

    fn field(&mut self) -> Option<&mut Field> {
        None
    }

    /// Whether there is nothing to do here but type.
    fn invites_typing(&self) -> bool {
        false
    }

    /// Whether there is nothing to do here before a file is picked in the tree.
    fn needs_tree(&self) -> bool {
        false
    }

    fn lit(&self) -> Badges {
        Badges::default()
    }
}
