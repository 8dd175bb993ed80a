//! Reading the map, as a user or a script would.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;

use super::Sandbox;

impl Sandbox {
    /// Runs a built-in pact, which must succeed, and returns its report.
    #[track_caller]
    pub fn pact(&self) -> Value {
        self.warlock(&["pact", "--json"]).succeeds().json()
    }

    /// `status --json`, by directory.
    #[track_caller]
    pub fn status(&self) -> BTreeMap<String, Value> {
        let status = self.warlock(&["status", "--json"]).succeeds().json();
        let directories = status["directories"].as_array().unwrap().iter();
        directories
            .map(|directory| (directory["path"].as_str().unwrap().to_owned(), directory.clone()))
            .collect()
    }

    #[track_caller]
    pub fn directories_that_are(&self, state: &str) -> Vec<String> {
        self.status()
            .into_iter()
            .filter(|(_, directory)| directory["state"] == state)
            .map(|(path, _)| path)
            .collect()
    }

    #[track_caller]
    pub fn assert_all_fresh(&self) {
        self.warlock(&["check"]).succeeds();
        assert_eq!(self.directories_that_are("unpacted"), [""; 0]);
    }

    /// The text of every page, by directory.
    pub fn all_pages(&self) -> BTreeMap<String, String> {
        let pages = self.contents("").into_iter().filter(|(path, _)| path.ends_with("WARLOCK.md"));
        let directory =
            |path: &Path| path.parent().unwrap().strip_prefix(&self.repo).unwrap().display().to_string();
        let named = |path: String| if path.is_empty() { ".".to_owned() } else { path };
        pages.map(|(path, bytes)| (named(directory(&path)), String::from_utf8_lossy(&bytes).into())).collect()
    }

    /// A file's one line, with its receipt.
    #[track_caller]
    pub fn page_line(&self, file: &str) -> String {
        let file = Path::new(file);
        let page = self.read(file.with_file_name("WARLOCK.md"));
        let opening = format!("- `{}` (", file.file_name().unwrap().display());
        let lines: Vec<&str> = page.lines().filter(|line| line.starts_with(&opening)).collect();
        assert_eq!(lines.len(), 1, "{page}");
        lines[0].to_owned()
    }
}
