//! What Gemini CLI loads, as its settings have it.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::settings;
use super::sources::{Sources, Start, named_by};
use crate::base::Warnings;

/// It is loaded whatever other names are set.
const NAME: &str = "GEMINI.md";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Layer {
    context: Context,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Context {
    file_name: Option<Names>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Names {
    One(String),
    Several(Vec<String>),
}

pub fn sources(start: &Start) -> Sources {
    let own = named_by("GEMINI_CLI_HOME").unwrap_or(start.home.clone()).join(".gemini");
    let users = start.if_personal(|| names_set_in(&own, start.warnings)).unwrap_or_default();
    let mut names = names_set_in(&start.directory.join(".gemini"), start.warnings).unwrap_or(users.clone());
    names.push(NAME.to_owned());
    // A repository must not choose which of the user's files is opened.
    let (by_user, by_project): (Vec<_>, Vec<_>) =
        names.iter().partition(|name| *name == NAME || users.contains(name));
    let at_home = |names: Vec<&String>| -> Vec<PathBuf> {
        start.if_personal(|| names.iter().map(|name| own.join(name)).collect())
    };
    let mut project = at_home(by_project);
    project.extend(names.iter().flat_map(|name| start.in_each_folder(name)));
    Sources { personal: at_home(by_user), project, ..Sources::default() }
}

pub fn names_set_in(folder: &Path, warnings: &Warnings) -> Option<Vec<String>> {
    let layer: Layer = settings::json_with_comments(&folder.join("settings.json"), warnings);
    match layer.context.file_name? {
        Names::One(name) => Some(vec![name]),
        Names::Several(names) => Some(names).filter(|names| !names.is_empty()),
    }
}
