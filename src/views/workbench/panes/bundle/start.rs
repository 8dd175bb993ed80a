//! Starting a bundle's two files from the template.

use std::path::{Path, PathBuf};

use super::BundleMsg;
use super::state::Files;
use crate::base::{RepoPath, Result};
use crate::bundle;
use crate::views::workbench::context::Context;
use crate::views::workbench::dialogs::Dialog;
use crate::views::workbench::effect::Tools;
use crate::views::workbench::panes::{page, recovery};
use crate::views::workbench::{app, export};

const SUMMARY_LINES: usize = 60;

/// What the message starts as.
#[derive(Clone)]
pub enum Seed {
    Page(RepoPath),
    /// With these test logs.
    Recovery(Vec<PathBuf>),
    Blank,
}

pub enum Step {
    Name(Seed),
    Create(Seed, String),
}

pub fn offer(context: &mut Context) {
    let directory = context.selected_directory();
    let choices = [
        (format!("The page of `{}`", context.name_of(&directory)), Seed::Page(directory)),
        ("The recovery summary".to_owned(), Seed::Recovery(context.test_logs.clone())),
        ("Nothing yet".to_owned(), Seed::Blank),
    ];
    let choices = choices.map(|(label, seed)| (label, app::Msg::Bundle(BundleMsg::Start(Step::Name(seed)))));
    context.dialog = Some(Dialog::choose("New bundle", "What is the message?", choices.into()));
}

impl Step {
    pub fn take(self, context: &mut Context) {
        match self {
            Self::Name(seed) => {
                let question = "Name it. The files will be `NAME.message.json` and `NAME.levels.txt`.";
                context.dialog =
                    Some(Dialog::prompt("New bundle", question, "brief".to_owned(), move |name| {
                        Ok(app::Msg::Bundle(BundleMsg::Start(Self::Create(seed.clone(), name.to_owned()))))
                    }));
            }
            Self::Create(seed, name) => context.perform(move |tools| match create(&seed, &name, tools) {
                Ok(files) => app::Msg::Bundle(BundleMsg::Started(files)),
                Err(error) => app::Msg::Done(Err(error)),
            }),
        }
    }
}

fn create(seed: &Seed, name: &str, tools: &Tools) -> Result<Files> {
    let text = match seed {
        Seed::Page(directory) => page::flagged_text(tools, directory)?,
        Seed::Recovery(test_logs) => recovery::capture(tools, test_logs)?.summary(SUMMARY_LINES),
        Seed::Blank => String::new(),
    };
    let root: &Path = tools.index().repo().root();
    let message = export::resolve(&format!("{name}.message.json"), root)?;
    let levels = export::resolve(&format!("{name}.levels.txt"), root)?;
    bundle::start(&message, &levels, text.trim_end())?;
    Ok(Files::Sources { message: Some(message), levels: Some(levels) })
}
