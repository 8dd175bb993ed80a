use std::io::{self, Write};

use clap::Command;
use clap_mangen::Man;

use super::output;
use crate::base::{Error, Exit, Result};

/// Print the manual page
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  warlock man | man -l -\n  warlock man > ~/.local/share/man/man1/warlock.1"
)]
pub struct Args {}

pub fn run(_: Args, root: Command) -> Result<Exit> {
    let mut root = root.disable_help_subcommand(true);
    root.build();
    let mut page = Vec::new();
    let man = Man::new(root.clone());
    let sections = [
        Man::render_title,
        Man::render_name_section,
        Man::render_synopsis_section,
        Man::render_description_section,
    ];
    let written = sections.iter().try_for_each(|section| section(&man, &mut page));
    written
        .and_then(|()| commands(&root, &mut page))
        .map_err(|cause| Error::io("write", "the manual", &cause))?;
    output::print_exact(page).map(|()| Exit::Done)
}

/// One page for everything: each command is a section, and its own sections become subsections.
fn commands(parent: &Command, page: &mut Vec<u8>) -> io::Result<()> {
    for command in
        parent.get_subcommands().filter(|command| !command.is_hide_set() && command.get_name() != "help")
    {
        let man = Man::new(command.clone());
        let mut part = Vec::new();
        for section in
            [Man::render_synopsis_section, Man::render_description_section, Man::render_options_section]
        {
            section(&man, &mut part)?;
        }
        writeln!(page, ".SH \"{}\"", command.get_bin_name().unwrap_or_default().to_uppercase())?;
        page.extend(String::from_utf8_lossy(&part).replace("\n.SH ", "\n.SS ").into_bytes());
        if let Some(examples) = command.get_after_help() {
            writeln!(
                page,
                ".PP\n.nf\n{}\n.fi",
                examples.to_string().replace('\\', "\\e").replace('-', "\\-")
            )?;
        }
        commands(command, page)?;
    }
    Ok(())
}
