//! Warlock's entries in an agent's JSON files: the MCP server and the hooks.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::splice::Document;
use super::{Edit, Hook};
use crate::base::Result;
use crate::base::Warnings;

pub const MCP_FILE: &str = ".mcp.json";
pub const SETTINGS_FILE: &str = ".claude/settings.json";
const SERVER: [&str; 2] = ["mcpServers", "warlock"];

pub struct Entries<'a> {
    name: &'static str,
    edit: Edit,
    document: Document,
    /// See [`super::block::Block::found`].
    found: &'a mut BTreeSet<String>,
}

impl<'a> Entries<'a> {
    pub fn new(name: &'static str, edit: Edit, found: &'a mut BTreeSet<String>) -> Result<Self> {
        Ok(Self { name, document: Document::parse(&edit.path, edit.before.as_deref())?, edit, found })
    }

    fn place(&self, path: &[&str]) -> String {
        [&[self.name], path].concat().join("/")
    }

    /// `first_time` means that an entry which is already there is the user's own.
    pub fn add_server(&mut self, first_time: bool) -> Result<()> {
        match self.document.get(&SERVER) {
            None => {
                self.found.remove(&self.place(&SERVER));
                self.add(&SERVER[..1], Some(SERVER[1]), server())
            }
            Some(_) if !first_time => Ok(()),
            Some(_) => {
                self.found.insert(self.place(&SERVER));
                Ok(())
            }
        }
    }

    pub fn remove_server(&mut self, warnings: &Warnings) {
        match self.document.get(&SERVER) {
            _ if self.found.contains(&self.place(&SERVER)) => {}
            Some(entry) if without_defaults(&entry) == server() => {
                self.remove(&SERVER);
                self.tell('-', &SERVER, &server());
            }
            Some(_) => {
                warnings.add(format!("the warlock entry in {} has been edited, so it stays", self.name))
            }
            None => {}
        }
    }

    pub fn add_hook(&mut self, hook: Hook) -> Result<()> {
        match self.find_hook(hook, |command| hook.is_run_by(command)) {
            Some(_) => Ok(()),
            None => self.add(&["hooks", hook.event()], None, hook.entry()),
        }
    }

    pub fn remove_hook(&mut self, hook: Hook, warnings: &Warnings) {
        while let Some([group, handler]) = self.find_hook(hook, |command| command == hook.command()) {
            let path = ["hooks", hook.event(), &group, "hooks", &handler];
            let handlers = self.document.get(&path[..4]);
            let is_alone =
                handlers.as_ref().and_then(Value::as_array).is_some_and(|handlers| handlers.len() == 1);
            self.remove(if is_alone { &path[..3] } else { &path });
            self.tell('-', &path[..2], &hook.entry());
        }
        if self.find_hook(hook, |command| hook.is_run_by(command)).is_some() {
            warnings.add(format!("the {} hook in {} has been edited, so it stays", hook.event(), self.name));
        }
    }

    /// The positions of its group, and of its handler in that group.
    fn find_hook(&self, hook: Hook, is_meant: impl Fn(&str) -> bool) -> Option<[String; 2]> {
        let groups = self.document.get(&["hooks", hook.event()])?;
        groups.as_array()?.iter().enumerate().find_map(|(position, group)| {
            let mut handlers = group["hooks"].as_array()?.iter();
            let handler = handlers.position(|handler| handler["command"].as_str().is_some_and(&is_meant))?;
            Some([position.to_string(), handler.to_string()])
        })
    }

    fn tell(&mut self, sign: char, path: &[&str], value: &Value) {
        *self.edit.entries.get_or_insert_default() += &format!("{sign}{}: {value}\n", path.join("."));
    }

    fn add(&mut self, path: &[&str], key: Option<&str>, value: Value) -> Result<()> {
        for depth in (0..=path.len()).filter(|_| self.edit.before.is_some()) {
            if self.document.is_empty_at(&path[..depth]) {
                self.found.insert(self.place(&path[..depth]));
            }
        }
        self.tell('+', &[path, key.as_slice()].concat(), &value);
        self.document.add(path, key, value)?;
        self.edit.after = Some(self.document.clone().into_bytes());
        Ok(())
    }

    /// Takes with it whatever it leaves empty, up to the file itself, unless that was found empty.
    fn remove(&mut self, mut path: &[&str]) {
        while let Some((_, parent)) = path.split_last() {
            self.document.remove(path);
            if !self.document.is_empty_at(parent) || self.found.contains(&self.place(parent)) {
                self.edit.after = Some(self.document.clone().into_bytes());
                return;
            }
            path = parent;
        }
        self.edit.after = None;
    }

    pub fn finish(self) -> Edit {
        self.edit
    }
}

fn server() -> Value {
    json!({"command": "warlock", "args": ["mcp"]})
}

/// A program that rewrites the file may spell out what was implied.
fn without_defaults(entry: &Value) -> Value {
    let defaults = json!({"type": "stdio", "env": {}});
    let members = entry.as_object().into_iter().flatten();
    members
        .filter(|(key, value)| defaults.get(key) != Some(value))
        .map(|(key, value)| (key.clone(), value.clone()))
        .collect()
}
