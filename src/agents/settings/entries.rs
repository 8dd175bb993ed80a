//! Warlock's entries in an agent's settings file: the MCP server and the hooks.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use super::document::SettingsDocument;
use super::json::JsonDocument;
use super::toml::TomlDocument;
use crate::agents::profile::{HookSetup, ServerSetup, SettingsFile, SettingsFormat};
use crate::agents::{Edit, Hook};
use crate::base::{Error, Result, Warnings};

const BOM: &str = "\u{FEFF}";
const SERVER: &str = "warlock";
const HOOKS: &str = "hooks";
const COMMAND: &str = "command";
/// The first release wrote Claude Code's entry without it.
const ALWAYS_LOAD: &str = "alwaysLoad";

pub struct Entries<'a> {
    file: SettingsFile,
    edit: &'a mut Edit,
    document: Box<dyn SettingsDocument>,
    /// See [`crate::agents::block::Block::found`].
    found: &'a mut BTreeSet<String>,
}

impl<'a> Entries<'a> {
    pub fn new(file: SettingsFile, edit: &'a mut Edit, found: &'a mut BTreeSet<String>) -> Result<Self> {
        Ok(Self { file, document: parse(file, edit)?, edit, found })
    }

    /// `first_time` means that an entry which is already there is the user's own.
    pub fn add_server(&mut self, setup: &ServerSetup, first_time: bool) -> Result<()> {
        let (path, wanted) = ([setup.key, SERVER], (setup.entry)());
        let place = self.place(&path);
        let Some(entry) = self.document.get(&path) else {
            self.found.remove(&place);
            return self.add(&[setup.key], Some(SERVER), &wanted);
        };
        if first_time {
            self.found.insert(place);
            return Ok(());
        }
        let is_ours = !self.found.contains(&place) && essentials(&entry) == essentials(&wanted);
        match (entry.get(ALWAYS_LOAD), wanted.get(ALWAYS_LOAD)) {
            (None, Some(flag)) if is_ours => self.add(&path, Some(ALWAYS_LOAD), flag),
            _ => Ok(()),
        }
    }

    pub fn remove_server(&mut self, setup: &ServerSetup, warnings: &Warnings) {
        let (path, written) = ([setup.key, SERVER], (setup.entry)());
        let Some(entry) = self.document.get(&path) else { return };
        if self.found.contains(&self.place(&path)) {
            return;
        }
        if essentials(&entry) == essentials(&written) && self.remove(&path) {
            self.tell('-', &path, &entry);
        } else {
            warnings.add(format!("the warlock entry in {} has been edited, so it stays", self.file.name));
        }
    }

    pub fn add_hook(&mut self, setup: &HookSetup, hook: Hook) -> Result<()> {
        if is_installed(&*self.document, setup, hook) {
            return Ok(());
        }
        let command = (setup.command)(hook);
        let mut triggers = setup.triggers_of(hook);
        triggers.try_for_each(|trigger| {
            self.add(&[HOOKS, trigger.event], None, &(setup.entry)(trigger, &command))
        })
    }

    /// Only the commands change, so a timeout or a matcher that was edited stays.
    pub fn upgrade_hooks(&mut self, setup: &HookSetup) -> Result<()> {
        for trigger in setup.triggers {
            let (outdated, current) = (trigger.hook.outdated_command(), (setup.command)(trigger.hook));
            let found = handlers(&*self.document, trigger.event);
            for handler in found.iter().filter(|handler| handler.command == outdated) {
                let member = [&handler.path()[..], &[COMMAND]].concat();
                if self.document.remove(&member) {
                    self.tell('-', &member, &json!(outdated));
                    self.add(&handler.path(), Some(COMMAND), &json!(current))?;
                }
            }
        }
        Ok(())
    }

    pub fn remove_hook(&mut self, setup: &HookSetup, hook: Hook, warnings: &Warnings) {
        let commands = [(setup.command)(hook), hook.outdated_command()];
        for trigger in setup.triggers_of(hook) {
            // From the last, so that the positions of the others hold.
            let found = handlers(&*self.document, trigger.event);
            for handler in found.iter().rev().filter(|handler| hook.is_run_by(&handler.command)) {
                let path = handler.path();
                let is_alone =
                    self.document.get(&path[..path.len() - 1]).is_some_and(|list| list.get(1).is_none());
                if commands.contains(&handler.command)
                    && self.remove(if is_alone { &path[..3] } else { &path })
                {
                    self.tell('-', &path[..2], &json!({COMMAND: handler.command}));
                } else {
                    let (event, file) = (trigger.event, self.file.name);
                    warnings.add(format!("the {event} hook in {file} has been edited, so it stays"));
                }
            }
        }
    }

    fn place(&self, path: &[&str]) -> String {
        [&[self.file.name], path].concat().join("/")
    }

    fn tell(&mut self, sign: char, path: &[&str], value: &Value) {
        *self.edit.entries.get_or_insert_default() += &format!("{sign}{}: {value}\n", path.join("."));
    }

    fn add(&mut self, path: &[&str], key: Option<&str>, value: &Value) -> Result<()> {
        for depth in (0..=path.len()).filter(|_| self.edit.after.is_some()) {
            let above = &path[..depth];
            if self.document.get(above).is_some() && self.document.is_empty_at(above) {
                self.found.insert(self.place(above));
            }
        }
        self.document.add(path, key, value)?;
        self.tell('+', &[path, key.as_slice()].concat(), value);
        self.save();
        Ok(())
    }

    /// Takes with it whatever it leaves empty, up to the file itself, unless that was found empty.
    fn remove(&mut self, path: &[&str]) -> bool {
        if !self.document.remove(path) {
            return false;
        }
        self.save();
        for above in (0..path.len()).rev().map(|depth| &path[..depth]) {
            if !self.document.is_empty_at(above) || self.found.contains(&self.place(above)) {
                break;
            }
            if above.is_empty() {
                self.edit.after = None;
            } else if self.document.remove(above) {
                self.save();
            }
        }
        true
    }

    fn save(&mut self) {
        let had_bom = self.edit.before.as_ref().is_some_and(|before| before.starts_with(BOM.as_bytes()));
        self.edit.after = Some([if had_bom { BOM } else { "" }, self.document.text()].concat().into_bytes());
    }
}

/// Whether the file, as it will be, runs `hook`. One that cannot be read does not.
pub fn has_hook(edit: &Edit, setup: &HookSetup, hook: Hook) -> bool {
    parse(setup.file, edit).is_ok_and(|document| is_installed(&*document, setup, hook))
}

fn parse(file: SettingsFile, edit: &Edit) -> Result<Box<dyn SettingsDocument>> {
    let name = &edit.path;
    let text = str::from_utf8(edit.after.as_deref().unwrap_or(file.blank.as_bytes())).ok();
    let text = text
        .filter(|text| !text.contains('\0'))
        .ok_or_else(|| Error::input(format!("{name} is not UTF-8, which agents expect; save it as UTF-8")))?;
    let text = text.strip_prefix(BOM).unwrap_or(text);
    Ok(match file.syntax {
        SettingsFormat::Json | SettingsFormat::Jsonc => Box::new(JsonDocument::parse(name, file, text)?),
        SettingsFormat::Toml => Box::new(TomlDocument::parse(name, text)?),
    })
}

/// One command that an agent runs on an event.
struct Handler {
    keys: Vec<String>,
    command: String,
}

impl Handler {
    fn path(&self) -> Vec<&str> {
        self.keys.iter().map(String::as_str).collect()
    }
}

/// An event lists handlers, or groups of them.
fn handlers(document: &dyn SettingsDocument, event: &str) -> Vec<Handler> {
    let items =
        |list: Option<&Value>| list.and_then(Value::as_array).cloned().unwrap_or_default().into_iter();
    let mut found = Vec::new();
    let mut add = |keys: &[&str], handler: &Value| {
        if let Some(command) = handler[COMMAND].as_str() {
            let keys = keys.iter().map(|key| (*key).to_owned()).collect();
            found.push(Handler { keys, command: command.to_owned() });
        }
    };
    for (position, item) in items(document.get(&[HOOKS, event]).as_ref()).enumerate() {
        let position = position.to_string();
        add(&[HOOKS, event, &position], &item);
        for (inner, handler) in items(item.get(HOOKS)).enumerate() {
            add(&[HOOKS, event, &position, HOOKS, &inner.to_string()], &handler);
        }
    }
    found
}

fn is_installed(document: &dyn SettingsDocument, setup: &HookSetup, hook: Hook) -> bool {
    let mut found = setup.triggers_of(hook).flat_map(|trigger| handlers(document, trigger.event));
    found.any(|handler| hook.is_run_by(&handler.command))
}

/// A program that rewrites the file may spell out what was implied.
fn essentials(entry: &Value) -> Map<String, Value> {
    let implied = json!({"type": "stdio", "env": {}, "enabled": true, ALWAYS_LOAD: true});
    let mut members = entry.as_object().cloned().unwrap_or_default();
    members.retain(|key, value| implied.get(key) != Some(value));
    members
}
