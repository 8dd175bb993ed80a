use crate::base::{Error, Exit, Result};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> Result<Exit> {
    Err(Error::input("this build has no `ui` command"))
}
