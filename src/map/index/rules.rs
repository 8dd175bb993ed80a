//! The rules of a `.warlockignore` or a `.warlockfold`.

use std::io::ErrorKind;

use super::pattern::Pattern;
use super::reader::FileReader;
use crate::base::{Error, RepoPath, Result, Warnings, text};

/// Each rule is tried on each path, as in git.
const MOST_RULES: usize = 10_000;

#[derive(Default)]
pub struct Rules(Vec<Pattern>);

impl Rules {
    /// A missing file has no rules.
    pub fn read(path: &RepoPath, reader: &FileReader, warnings: &Warnings) -> Result<Self> {
        let bytes = match reader.raw(path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Vec::new(),
            read => read.map_err(|cause| Error::io("read", path.to_string(), &cause))?,
        };
        let lines = text::decode(&bytes)
            .ok_or_else(|| Error::input(format!("{path} is not text; save it as UTF-8")))?;
        let mut patterns = Vec::new();
        for (number, line) in (1..).zip(lines.split(['\n', '\r'])) {
            match Pattern::parse(line) {
                Ok(None) => continue,
                Ok(Some(pattern)) => patterns.push(pattern),
                Err(cause) => warnings.add(format!("{path}:{number} is skipped: {cause}; correct that line")),
            }
            if lists_alternatives(line) {
                warnings.add(format!(
                    "{path}:{number} matches its braces literally, as git does; give each alternative a line"
                ));
            }
            if patterns.len() > MOST_RULES {
                let most = text::count(MOST_RULES, "rule");
                return Err(Error::input(format!(
                    "{path} has over {most}; name directories, or use wildcards"
                )));
            }
        }
        Ok(Self(patterns))
    }

    /// What the last rule that matches says: `true` unless it starts with `!`. `path` is from the rules' directory.
    pub fn verdict(&self, path: &str, is_directory: bool) -> Option<bool> {
        if self.0.is_empty() {
            return None;
        }
        let path = RepoPath::from_stored(path);
        let bytes = path.to_bytes();
        let names: Vec<&[u8]> = bytes.split(|byte| *byte == b'/').collect();
        self.0.iter().rfind(|pattern| pattern.matches(&names, is_directory)).map(|pattern| !pattern.negated)
    }
}

/// `*.{png,jpg}`, by which its author means what a shell would.
fn lists_alternatives(line: &str) -> bool {
    let inside = line
        .split_once('{')
        .filter(|(before, _)| !before.ends_with('\\'))
        .and_then(|(_, rest)| rest.split_once('}'));
    inside.is_some_and(|(inside, _)| inside.contains(','))
}
