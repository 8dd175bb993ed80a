//! Which files each agent loads at the start of every conversation, by its own documentation.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::sources::{Sources, Start, named_by, rules};
use super::{claude, codex, gemini, markdown, opencode};
use crate::base::{RepoPath, Warnings};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Agent {
    Claude,
    Codex,
    #[value(alias = "vscode")]
    Copilot,
    Cursor,
    Gemini,
    Opencode,
}

const COPILOT_RULE: &str = ".instructions.md";

impl Agent {
    pub fn label(self) -> &'static str {
        match self {
            Self::Claude => "Claude Code",
            Self::Codex => "Codex",
            Self::Copilot => "Copilot",
            Self::Cursor => "Cursor",
            Self::Gemini => "Gemini CLI",
            Self::Opencode => "OpenCode",
        }
    }

    pub(super) fn sources(self, start: &Start) -> Sources {
        match self {
            Self::Claude => claude::sources(start),
            Self::Codex => codex::sources(start),
            Self::Copilot => copilot_sources(start),
            Self::Cursor => cursor_sources(start),
            Self::Gemini => gemini::sources(start),
            Self::Opencode => opencode::sources(start),
        }
    }

    /// The further instruction files that the settings at a repository's `root` name, if they lie inside it.
    pub fn names_set_in(self, root: &Path) -> Vec<String> {
        let unheard = Warnings::default();
        let names = match self {
            Self::Codex => codex::fallbacks_set_in(root, &unheard),
            Self::Gemini => gemini::names_set_in(&root.join(".gemini"), &unheard),
            _ => None,
        };
        let paths = names.into_iter().flatten().filter_map(|name| RepoPath::from_relative(name.as_ref()));
        paths.filter(|path| !path.is_root()).map(|path| path.as_str().to_owned()).collect()
    }

    /// How many imports deep it goes. Copilot states no limit.
    pub fn import_depth(self) -> usize {
        match self {
            Self::Claude => 4,
            Self::Gemini => 5,
            Self::Copilot => 20,
            Self::Codex | Self::Cursor | Self::Opencode => 0,
        }
    }

    /// Whether it takes `@written` in `file` for an import.
    pub(super) fn follows(self, file: &Path, written: &str) -> bool {
        let is_plain_text = file.ends_with("GEMINI.md") || file.to_string_lossy().ends_with(COPILOT_RULE);
        self != Self::Copilot || !is_plain_text && !written.starts_with(['/', '~'])
    }

    /// A rule that is loaded only beside certain files, or on request.
    pub(super) fn is_conditional(self, path: &Path, source: &str) -> bool {
        let is_under = |folder: &str| path.ancestors().any(|above| above.ends_with(folder));
        let field = |key| markdown::front_matter(source, key);
        match self {
            Self::Claude => is_under("rules") && field("paths").is_some(),
            Self::Cursor => is_under(".cursor/rules") && field("alwaysApply") != Some("true"),
            Self::Copilot => {
                let matches_all = |glob: &str| matches!(glob.trim_matches([' ', '"', '\'']), "**" | "**/*");
                path.to_string_lossy().ends_with(COPILOT_RULE)
                    && !field("applyTo").is_some_and(|globs| globs.split(',').any(matches_all))
            }
            Self::Codex | Self::Gemini | Self::Opencode => false,
        }
    }
}

fn copilot_sources(start: &Start) -> Sources {
    let own = named_by("COPILOT_HOME").unwrap_or(start.home.join(".copilot"));
    let personal = start.if_personal(|| {
        [vec![own.join("copilot-instructions.md")], rules(&own.join("instructions"), &[COPILOT_RULE])]
            .concat()
    });
    let names =
        [".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", "GEMINI.md"];
    let mut project: Vec<PathBuf> = names.iter().flat_map(|name| start.in_each_folder(name)).collect();
    for folder in [start.root, &start.directory] {
        project.extend(rules(&folder.join(".github/instructions"), &[COPILOT_RULE]));
    }
    Sources { personal, project, ..Sources::default() }
}

fn cursor_sources(start: &Start) -> Sources {
    let project = [
        start.in_each_folder("AGENTS.md"),
        vec![start.root.join("CLAUDE.md"), start.root.join(".cursorrules")],
        rules(&start.root.join(".cursor/rules"), &[".mdc"]),
    ];
    Sources { project: project.concat(), ..Sources::default() }
}
