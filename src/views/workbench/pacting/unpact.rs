//! Removing pages, once the user has said yes.

use super::PactingMsg;
use crate::base::{RepoPath, text};
use crate::map::index::PageFile;
use crate::map::pact;
use crate::views::workbench::app;
use crate::views::workbench::context::Context;
use crate::views::workbench::dialogs::Dialog;

pub fn ask(context: &mut Context) {
    let (scope, Some(file_tree)) = (context.selected_directory(), &context.file_tree) else { return };
    let (snapshot, place) = (file_tree.snapshot(), context.name_of(&scope));
    let within = |pages: &[RepoPath]| pages.iter().filter(|page| page.is_within(&scope)).count();
    let mapped = snapshot.directories().iter().filter(|directory| directory.path.is_within(&scope));
    let pages = mapped.filter(|directory| matches!(directory.page, PageFile::Ours(_))).count()
        + within(snapshot.leftover_pages());
    // Whose these are shows only once they are read.
    let excluded = match within(snapshot.excluded_pages()) {
        0 if pages == 0 => return context.say(format!("{place} has no pages to remove.")),
        0 => "",
        _ => ", and any that were written for what is now in `.warlockignore`",
    };
    let question = format!("Remove {} at and below `{place}`{excluded}?", text::count(pages, "page"));
    context.dialog =
        Some(Dialog::confirm("Unpact", &question, "remove", app::Msg::Pacting(PactingMsg::Unpact(scope))));
}

/// `postscript` ends the message that says how many were removed.
pub fn start(scope: RepoPath, postscript: &'static str, context: &mut Context) {
    context.perform(move |tools| {
        let removed = tools
            .snapshot()
            .and_then(|snapshot| pact::unpact(tools.index(), &snapshot, &scope, &tools.warnings()));
        app::Msg::Done(removed.map(|pages| format!("Removed {}.{postscript}", text::count(pages, "page"))))
    });
}
