//! The command that starts git: no shell, no lock, no network, and none of the repository's hooks.

use std::path::Path;
use std::process::Command;
use std::{env, io};

use crate::base::{Error, System};

const SETTINGS: &[&str] = &[
    "advice.sparseIndexExpanded=false",
    "color.ui=false",
    "core.fsmonitor=false",
    "core.hooksPath=/dev/null",
    "core.quotePath=false",
    "diff.autoRefreshIndex=false",
    "diff.orderFile=/dev/null",
    "diff.submodule=short",
    "gc.auto=0",
    "i18n.logOutputEncoding=UTF-8",
    "log.follow=false",
    "log.showSignature=false",
    "status.submoduleSummary=false",
];
/// Enough to find git and the user's own settings, such as `safe.directory`.
const INHERITED: &[&str] = &[
    "DEVELOPER_DIR",
    "HOME",
    "HOMEDRIVE",
    "HOMEPATH",
    "PATH",
    "SUDO_UID",
    "SYSTEMROOT",
    "TEMP",
    "TMPDIR",
    "USERPROFILE",
    "XDG_CONFIG_HOME",
];

pub fn command(root: &Path) -> Command {
    let is_inherited = |name: String| INHERITED.contains(&name.as_str()) || name.starts_with("GIT_CONFIG_");
    let mut command = Command::new("git");
    command
        .current_dir(root)
        .env_clear()
        .envs(env::vars_os().filter(|(name, _)| System::HERE.variable_name(name).is_some_and(is_inherited)))
        .envs([("LC_ALL", "C"), ("GIT_ALLOW_PROTOCOL", ""), ("GIT_NO_LAZY_FETCH", "1"), ("NOTHING", "")])
        .env("GIT_WORK_TREE", root)
        .envs(root.parent().map(|above| ("GIT_CEILING_DIRECTORIES", above)))
        .args(["--no-pager", "--no-optional-locks"])
        .args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
    command
}

pub fn cannot_start(cause: &io::Error) -> Error {
    Error::path(format!("cannot run git: {cause}; check that it is installed"))
}
