//! The full-screen workbench.

use crate::base::{Error, Exit, Result};

pub fn run(_: &std::path::Path) -> Result<Exit> {
    Err(Error::input("this build has no workbench"))
}
