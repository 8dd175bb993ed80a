//! TOML. A document that is written out whole loses its CRLFs and regroups its tables, so only the one table is
//! written, or cut out by its span.

use std::ops::Range;

use serde_json::{Value, json};
use toml_edit::{InlineTable, Item, Table};

use super::document::{self, SettingsDocument};
use crate::base::{Error, RepoPath, Result};

pub struct TomlDocument {
    name: RepoPath,
    text: String,
}

impl TomlDocument {
    pub fn parse(name: &RepoPath, text: &str) -> Result<Self> {
        // The parser's own message quotes the line, which may hold a key.
        if let Err(cause) = toml_edit::Document::parse(text) {
            let before = text.bytes().take(cause.span().map_or(0, |span| span.start));
            let line = 1 + before.filter(|byte| *byte == b'\n').count();
            return Err(Error::input(format!("{name} is not valid TOML on line {line}; correct it")));
        }
        Ok(Self { name: name.clone(), text: text.to_owned() })
    }

    fn item(&self, path: &[&str]) -> Option<Item> {
        let document = toml_edit::Document::parse(self.text.as_str()).ok()?;
        path.iter().try_fold(document.as_item(), |item, key| item.get(key)).cloned()
    }

    fn newline(&self) -> &'static str {
        if self.text.contains("\r\n") { "\r\n" } else { "\n" }
    }

    /// A new table ends as the file did, with a newline or without, which tells its removal what to take.
    fn append_table(&mut self, path: &[&str], members: InlineTable) {
        let table = format!("[{}]\n{}", path.join("."), members.into_table());
        let addition = if self.text.is_empty() {
            table
        } else if self.text.ends_with('\n') {
            format!("\n{table}")
        } else {
            format!("\n\n{}", table.trim_end())
        };
        self.text += &addition.replace('\n', self.newline());
    }

    /// Its lines, and the blank line above them.
    fn extent(&self, table: &Table) -> Option<Range<usize>> {
        let header = table.span().filter(|_| !table.is_implicit() && !table.is_dotted())?;
        let spans: Option<Vec<_>> = table.iter().map(|(_, item)| item.as_value()?.span()).collect();
        let last = spans?.iter().map(|span| span.end).fold(header.end, usize::max);
        let end = self.text[last..].find('\n').map_or(self.text.len(), |at| last + at + 1);
        let mut before = &self.text[..header.start];
        if let Some(shorter) = less_newline(before).filter(|shorter| shorter.ends_with('\n')) {
            let ends_the_file = !self.text[..end].ends_with('\n');
            before = less_newline(shorter).filter(|_| ends_the_file).unwrap_or(shorter);
        }
        Some(before.len()..end)
    }

    /// Rewrites the inline table at `path`. `None` if there is none.
    fn edit_inline(&mut self, path: &[&str], change: impl FnOnce(&mut InlineTable)) -> Option<()> {
        let span = self.item(path)?.as_inline_table()?.span()?;
        let mut value: toml_edit::Value = self.text[span.clone()].parse().ok()?;
        change(value.as_inline_table_mut()?);
        let written = value.to_string().replace('\n', self.newline());
        let keeps_comments = written.matches('#').count() == self.text[span.clone()].matches('#').count();
        keeps_comments.then(|| self.text.replace_range(span, &written))
    }

    fn try_add(&mut self, path: &[&str], key: &str, value: &Value) -> Option<()> {
        let members = input(value)?;
        if self.item(path).is_some_and(|item| !item.is_table()) {
            return self.edit_inline(path, |table| _ = table.insert(key, members.into()));
        }
        self.append_table(&[path, &[key]].concat(), members);
        Some(())
    }

    fn try_remove(&mut self, path: &[&str]) -> Option<()> {
        let (key, parent) = path.split_last()?;
        let Item::Table(table) = self.item(path)? else {
            return self.edit_inline(parent, |table| _ = table.remove(key));
        };
        let extent = self.extent(&table).filter(|extent| !self.text[extent.clone()].contains('#'))?;
        self.text.replace_range(extent, "");
        Some(())
    }
}

impl SettingsDocument for TomlDocument {
    fn text(&self) -> &str {
        &self.text
    }

    fn get(&self, path: &[&str]) -> Option<Value> {
        document::member(&toml::from_str(&self.text).ok()?, path).cloned()
    }

    fn is_empty_at(&self, path: &[&str]) -> bool {
        if path.is_empty() {
            return self.text.trim().is_empty();
        }
        self.get(path).is_none_or(|value| value == json!({}))
    }

    /// Only a table can be added.
    fn add(&mut self, path: &[&str], key: Option<&str>, value: &Value) -> Result<()> {
        let added = key.and_then(|key| self.try_add(path, key, value));
        added.ok_or_else(|| document::misshapen(&self.name, path, "a table"))
    }

    fn remove(&mut self, path: &[&str]) -> bool {
        self.try_remove(path).is_some()
    }
}

fn less_newline(text: &str) -> Option<&str> {
    text.strip_suffix("\r\n").or(text.strip_suffix('\n'))
}

fn input(table: &Value) -> Option<InlineTable> {
    let convert = |value| toml::Value::try_from(value).ok()?.to_string().parse::<toml_edit::Value>().ok();
    table.as_object()?.iter().map(|(key, value)| Some((key.as_str(), convert(value)?))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn removing_undoes_adding_in_any_layout() {
        for text in [
            "",
            "\n",
            "# mine",
            "a = 1\r\n\r\n",
            "b.x = 1\nc = 1979-05-27\nb.y = 2\r\n[t.u]\n[v]\n[t]  # last\n",
            "[servers]\nmine = { command = 'x' }",
            "servers.mine.command = 'x'\n",
            "servers = { mine = { command = 'x' } } # inline\n",
            "servers = {}",
        ] {
            let mut edited = TomlDocument::parse(&RepoPath::root(), text).unwrap();
            let entry = json!({"command": "warlock", "args": ["mcp"]});
            edited.add(&["servers"], Some("warlock"), &entry).unwrap();
            assert_eq!(edited.get(&["servers", "warlock"]), Some(entry), "{}", edited.text);
            assert!(edited.remove(&["servers", "warlock"]), "{}", edited.text);
            assert_eq!(edited.text, text);
        }
    }
}
