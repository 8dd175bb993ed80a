//! Which lines are imports, in any language, and the names that a file's imports bind, as the resolver reads them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;

use super::version::FileVersion;
use crate::recover::pattern::pattern;
use crate::source::names::Facts;
use crate::source::outline::Feature;

static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"^\s* (?: (?:pub\S*\s)? (?:use|mod) | import | from | \#\s*include | require\w* ) \s | \b from\s["'] | \b (?:require|import)\("#,
    )
});
static OWN_IMPORT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"^\s* (?: from\s\. | (?:pub\S*\s)? use\s (?:crate|super):: | import\s\{ .* from\s["']\. )"#)
});

/// Whether the line imports names from the project's own code.
pub fn is_own_import(line: &str) -> bool {
    OWN_IMPORT.is_match(line)
}

pub fn is_import(line: &str) -> bool {
    IMPORT.is_match(line)
}

impl FileVersion {
    /// Each name with the line that first binds it.
    pub fn imported_names(&self) -> BTreeMap<&str, usize> {
        let mut names = BTreeMap::new();
        for (name, line) in self.import_facts().into_iter().flat_map(Facts::imports) {
            names.entry(name).or_insert(line);
        }
        names
    }

    pub fn import_lines(&self) -> BTreeSet<usize> {
        self.import_facts().into_iter().flat_map(Facts::imports).map(|(_, line)| line).collect()
    }

    pub fn wildcard_imports(&self) -> usize {
        self.import_facts().map_or(0, Facts::wildcard_count)
    }

    fn import_facts(&self) -> Option<&Facts> {
        (Feature::NamedImports.holds_for(&self.path) && !self.code.as_str().is_empty()).then(|| self.facts())
    }
}
