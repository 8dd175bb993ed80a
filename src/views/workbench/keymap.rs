//! The one table of key bindings. Dispatch, the hints and the help screen all read it.

use std::collections::BTreeMap;

use crossterm::event::KeyEvent;
use serde::Deserialize;

use super::keystroke::Keystroke;
use super::pane_id::PaneId;
use crate::base::{Warnings, near};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Down,
    Up,
    Left,
    Right,
    Top,
    Bottom,
    PageDown,
    PageUp,
    ScrollDown,
    ScrollUp,
    Open,
    Back,
    Focus,
    Show(PaneId),
    NextView,
    PreviousView,
    Type,
    Zoom,
    WiderTree,
    NarrowerTree,
    Palette,
    Symbols,
    Grep,
    JumpBack,
    NextChange,
    PreviousChange,
    Definition,
    Uses,
    Filter,
    StaleOnly,
    NamesOnly,
    NextStale,
    PreviousStale,
    ExpandAll,
    CollapseAll,
    Mark,
    ClearMarks,
    Pact,
    PactAll,
    Unpact,
    AutoRefresh,
    Retry,
    Edit,
    Copy,
    Write,
    Theme,
    Help,
    Suspend,
    Quit,
    ClearWarnings,
    MoreBudget,
    LessBudget,
    SetBudget,
    Drop,
    WithDiff,
    Tokenizer,
    Kind,
    Sort,
    TestLog,
    WriteJson,
    PickMessage,
    PickLevels,
    OpenBundle,
    NewBundle,
    FillGaps,
    HereOnly,
    Yes,
    No,
    Force,
    Cap,
    Sample,
    Pages,
}

/// A heading of the help screen. It also says where a binding applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Moving,
    Panes,
    Tree,
    Code,
    Map,
    General,
    /// While this pane is showing, wherever the focus is.
    Pane(PaneId),
    /// While a dialog is open. These hide any other meaning of their keys.
    Dialog,
}

impl Group {
    pub fn title(self) -> &'static str {
        match self {
            Self::Moving => "Moving",
            Self::Panes => "Panes",
            Self::Tree => "Tree",
            Self::Code => "Code",
            Self::Map => "Map",
            Self::General => "General",
            Self::Pane(pane) => pane.title(),
            Self::Dialog => "Dialogs",
        }
    }

    fn is_global(self) -> bool {
        !matches!(self, Self::Pane(_) | Self::Dialog)
    }

    fn clashes_with(self, other: Self) -> bool {
        let is_dialog = self == Self::Dialog || other == Self::Dialog;
        self == other || !is_dialog && (self.is_global() || other.is_global())
    }
}

/// The action, its name in `[keys]`, its default keys, and what the help screen says of it.
type Row = (Action, &'static str, &'static str, &'static str);

#[rustfmt::skip]
const TABLE: &[(Group, &[Row])] = &[
    (Group::Map, &[
        (Action::Pact, "pact", "p", "pact the selection"),
        (Action::PactAll, "pact_all", "P", "pact the repository"),
        (Action::Unpact, "unpact", "u", "remove its pages"),
        (Action::AutoRefresh, "auto_refresh", "a", "refresh after edits"),
        (Action::Retry, "retry", "r", "retry, or reload"),
    ]),
    (Group::Moving, &[
        (Action::Down, "down", "j down ctrl-n", "down"),
        (Action::Up, "up", "k up ctrl-p", "up"),
        (Action::Left, "left", "h left", "collapse, or go out"),
        (Action::Right, "right", "l right", "expand, or go in"),
        (Action::Top, "top", "g home", "to the top"),
        (Action::Bottom, "bottom", "G end", "to the bottom"),
        (Action::PageDown, "page_down", "ctrl-d pagedown", "half a page down"),
        (Action::PageUp, "page_up", "ctrl-u pageup", "half a page up"),
        (Action::ScrollDown, "scroll_down", "J", "scroll the text down"),
        (Action::ScrollUp, "scroll_up", "K", "scroll the text up"),
        (Action::Open, "open", "enter", "open, or accept"),
        (Action::Back, "back", "esc", "step back, or cancel"),
    ]),
    (Group::Tree, &[
        (Action::Filter, "filter", "/", "filter, or search"),
        (Action::StaleOnly, "stale_only", "s", "show only what is stale"),
        (Action::NamesOnly, "names_only", "S", "show only names drift"),
        (Action::NextStale, "next_stale", "n", "next stale, or match"),
        (Action::PreviousStale, "previous_stale", "N", "previous stale, or match"),
        (Action::ExpandAll, "expand_all", "L", "expand all below"),
        (Action::CollapseAll, "collapse_all", "H", "collapse all"),
        (Action::Mark, "mark", "space", "mark; a pack pins marks"),
        (Action::ClearMarks, "clear_marks", "M", "clear the marks"),
    ]),
    (Group::Code, &[
        (Action::Symbols, "symbols", "@", "find any symbol"),
        (Action::Grep, "grep", "F", "grep, as you type"),
        (Action::JumpBack, "jump_back", "ctrl-o backspace", "back from a jump"),
        (Action::NextChange, "next_change", "}", "next changed lines"),
        (Action::PreviousChange, "previous_change", "{", "previous changed lines"),
    ]),
    (Group::Panes, &[
        (Action::Show(PaneId::Page), "page", "1", "Page: what the map says"),
        (Action::Show(PaneId::Run), "run", "2", "Run: a pact's progress"),
        (Action::Show(PaneId::Ask), "ask", "3", "Ask: a task's files"),
        (Action::Show(PaneId::Pack), "pack", "4", "Pack: code in a budget"),
        (Action::Show(PaneId::Recovery), "recovery", "5", "Recovery: unfinished work"),
        (Action::Show(PaneId::Bundle), "bundle", "6", "Bundle: ten lengths"),
        (Action::Show(PaneId::Usage), "usage", "7", "Usage: tokens and cost"),
        (Action::Show(PaneId::Activity), "activity", "8", "Activity: what happened"),
        (Action::Focus, "focus", "tab backtab", "focus the tree or the pane"),
        (Action::NextView, "next_view", "]", "the pane's next view"),
        (Action::PreviousView, "previous_view", "[", "its previous view"),
        (Action::Type, "type", "i", "type in the pane's field"),
        (Action::Zoom, "zoom", "z", "hide or show the tree"),
        (Action::WiderTree, "wider_tree", ">", "move the divider right"),
        (Action::NarrowerTree, "narrower_tree", "<", "move the divider left"),
    ]),
    (Group::General, &[
        (Action::Palette, "palette", ":", "find an action by name"),
        (Action::Edit, "edit", "e", "open in $EDITOR"),
        (Action::Copy, "copy", "y", "copy"),
        (Action::Write, "write", "w", "write the pane to a file"),
        (Action::Theme, "theme", "t", "next theme"),
        (Action::Help, "help", "? f1", "this help"),
        (Action::Suspend, "suspend", "ctrl-z", "suspend"),
        (Action::Quit, "quit", "q ctrl-c", "quit"),
    ]),
    (Group::Pane(PaneId::Page), &[
        (Action::Definition, "definition", "d", "go to a definition"),
        (Action::Uses, "uses", "f", "list the uses"),
    ]),
    (Group::Pane(PaneId::Run), &[
        (Action::ClearWarnings, "clear_warnings", "x", "clear the warnings"),
    ]),
    (Group::Pane(PaneId::Pack), &[
        (Action::MoreBudget, "more_budget", "+ =", "a larger budget"),
        (Action::LessBudget, "less_budget", "-", "a smaller budget"),
        (Action::SetBudget, "set_budget", "b", "type a budget"),
        (Action::Drop, "drop", "x", "drop or restore a file"),
        (Action::WithDiff, "with_diff", "d", "add uncommitted changes"),
        (Action::Tokenizer, "tokenizer", "T", "estimated or o200k tokens"),
    ]),
    (Group::Pane(PaneId::Recovery), &[
        (Action::Kind, "kind", "f", "one kind of claim"),
        (Action::Sort, "sort", "o", "order of the claims"),
        (Action::TestLog, "test_log", "T", "add or remove a test log"),
        (Action::WriteJson, "write_json", "W", "write the dossier as JSON"),
    ]),
    (Group::Pane(PaneId::Bundle), &[
        (Action::PickMessage, "pick_message", "m", "selection is the message"),
        (Action::PickLevels, "pick_levels", "v", "selection has the versions"),
        (Action::OpenBundle, "open_bundle", "o", "selection is a bundle"),
        (Action::NewBundle, "new_bundle", "c", "create from a template"),
        (Action::FillGaps, "fill_gaps", "f", "fill missing levels"),
    ]),
    (Group::Pane(PaneId::Usage), &[
        (Action::HereOnly, "here_only", "f", "this repository, or all"),
    ]),
    (Group::Dialog, &[
        (Action::Yes, "yes", "y", "yes"),
        (Action::No, "no", "n", "no"),
        (Action::Force, "force", "f", "plan: describe all again"),
        (Action::Cap, "cap", "c", "plan: cap calls or cost"),
        (Action::Sample, "sample", "t", "plan: try five files"),
        (Action::Pages, "pages", "v", "plan: how to keep pages"),
    ]),
];

pub struct Binding {
    pub action: Action,
    pub group: Group,
    pub name: &'static str,
    pub help: &'static str,
    pub keys: Vec<Keystroke>,
}

/// What `[keys]` may give an action.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a key in quotes, or a list of them")]
pub enum Choice {
    One(String),
    Several(Vec<String>),
}

pub struct Keymap(Vec<Binding>);

impl Keymap {
    /// A chosen key leaves the action that had it by default. The error says what to correct.
    pub fn new(choices: &BTreeMap<String, Choice>, warnings: &Warnings) -> Result<Self, String> {
        let mut bindings = Vec::new();
        for &(group, rows) in TABLE {
            for &(action, name, defaults, help) in rows {
                let spellings: Vec<&str> = match choices.get(name) {
                    Some(Choice::One(key)) => vec![key],
                    Some(Choice::Several(keys)) => keys.iter().map(String::as_str).collect(),
                    None => defaults.split(' ').collect(),
                };
                let keys = spellings.into_iter().map(str::parse).collect::<Result<_, _>>();
                bindings.push(Binding {
                    action,
                    group,
                    name,
                    help,
                    keys: keys.map_err(|cause| format!("`{name}`: {cause}"))?,
                });
            }
        }
        let mut keymap = Self(bindings);
        choices.keys().try_for_each(|name| keymap.claim_keys(name, choices, warnings))?;
        if keymap.key(Action::Quit).is_none() {
            return Err("`quit` has no key left; give it one".to_owned());
        }
        Ok(keymap)
    }

    fn claim_keys(
        &mut self,
        name: &str,
        choices: &BTreeMap<String, Choice>,
        warnings: &Warnings,
    ) -> Result<(), String> {
        let Some(chosen) = self.0.iter().find(|binding| binding.name == name) else {
            let known = self.0.iter().map(|binding| (binding.name.to_owned(), binding.name));
            let advice = near::advice(&near::closest(name, known), "docs/workbench.md lists them");
            return Err(format!("unknown action `{name}`; {advice}"));
        };
        let (group, keys) = (chosen.group, chosen.keys.clone());
        for other in self.0.iter_mut().filter(|other| other.name != name && other.group.clashes_with(group)) {
            let Some(shared) = other.keys.iter().find(|key| keys.contains(key)).copied() else { continue };
            if choices.contains_key(other.name) {
                return Err(format!("`{name}` and `{}` both have {shared}; change one", other.name));
            }
            other.keys.retain(|key| !keys.contains(key));
            if other.keys.is_empty() {
                warnings.add(format!(
                    "`{name}` took {shared}, so `{}` has no key; give it one in [keys]",
                    other.name
                ));
            }
        }
        Ok(())
    }

    /// What a key does while `place`, a pane or a dialog, is showing.
    pub fn action(&self, event: KeyEvent, place: Group) -> Option<Action> {
        let key = Keystroke::from(event);
        let bound = || self.0.iter().filter(|binding| binding.keys.contains(&key));
        let binding = bound().find(|binding| binding.group == place);
        binding.or_else(|| bound().find(|binding| binding.group.is_global())).map(|binding| binding.action)
    }

    /// The first key of an action, which is the one that hints show.
    pub fn key(&self, action: Action) -> Option<Keystroke> {
        self.0.iter().find(|binding| binding.action == action)?.keys.first().copied()
    }

    /// For a sentence such as "press p".
    pub fn spell(&self, action: Action) -> String {
        self.key(action).map_or_else(|| "(no key)".to_owned(), |key| key.to_string())
    }

    pub fn bindings(&self) -> &[Binding] {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use crossterm::event::KeyCode;

    use super::*;

    fn keymap(toml: &str) -> Result<Keymap, String> {
        Keymap::new(&toml::from_str(toml).unwrap(), &Warnings::default())
    }

    #[test]
    fn no_two_defaults_clash() {
        let Keymap(bindings) = keymap("").unwrap();
        for (at, one) in bindings.iter().enumerate() {
            for other in &bindings[..at] {
                let shares_key = one.keys.iter().any(|key| other.keys.contains(key));
                assert!(
                    !(shares_key && one.group.clashes_with(other.group)),
                    "{} and {}",
                    one.name,
                    other.name
                );
                assert!(one.name != other.name && one.action != other.action, "{}", one.name);
            }
        }
    }

    #[test]
    fn the_manual_names_every_action() {
        let manual = include_str!("../../../docs/workbench.md");
        for binding in keymap("").unwrap().bindings() {
            assert!(manual.contains(&format!("`{}`", binding.name)), "{}", binding.name);
        }
    }

    #[test]
    fn a_chosen_key_leaves_its_old_action() {
        let keymap = keymap("pact = ['j', 'ctrl-p']").unwrap();
        let press = |c| keymap.action(KeyCode::Char(c).into(), Group::Pane(PaneId::Page));
        assert_eq!([press('j'), press('p')], [Some(Action::Pact), None]);
        assert_eq!(keymap.spell(Action::Down), "↓");
    }

    #[test]
    fn faults_name_the_remedy() {
        for (toml, words) in [
            ("pcat = 'x'", "near matches: pact"),
            ("stale-only = 'x'", "near matches: stale_only"),
            ("pact = 'x'\nedit = 'x'", "both have x"),
            ("pact = 'hyper-x'", "`hyper-x` is not a key"),
            ("quit = []", "no key left"),
        ] {
            assert!(keymap(toml).is_err_and(|fault| fault.contains(words)), "{toml}");
        }
    }
}
