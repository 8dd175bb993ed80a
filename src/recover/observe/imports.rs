//! The names that a file's imports bind. An outline has their paths, but not their lines or aliases.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;

use super::version::FileVersion;
use crate::recover::pattern::pattern;
use crate::source::outline::Feature;

static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"^\s* (?: (?:pub\S*\s)? (?:use|mod) | import | from | \#\s*include | require\w* ) \s | \b from\s["'] | \b (?:require|import)\("#,
    )
});
static OPENING: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^\s* (?: (?:pub\S*\s)? use | (?:from\s[\w.]+\s)? import ) \s"));
static BOUND: LazyLock<Regex> = LazyLock::new(|| pattern(r"(\w+|\*) \s* (?: [,;)}] | $ | \s from \b )"));
static PARENT_OF_SELF: LazyLock<Regex> = LazyLock::new(|| pattern(r"(\w+) :: \{ \s* self \s* [,}]"));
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
    pub fn import_lines(&self) -> BTreeSet<usize> {
        lists(self.code.as_str()).map(|(_, number)| number).collect()
    }

    /// Each name with the line that first binds it. A wildcard is `*`.
    pub fn imported_names(&self) -> BTreeMap<&str, usize> {
        if !Feature::NamedImports.holds_for(&self.path) {
            return BTreeMap::new();
        }
        bound(self.code.as_str(), Feature::ImportsBindPackage.holds_for(&self.path))
    }
}

/// Each line of an import, which may run over several, with its number and without its keyword or strings.
fn lists(code: &str) -> impl Iterator<Item = (&str, usize)> {
    let mut depth = 0;
    code.lines().zip(1..).filter_map(move |(line, number)| {
        let start = OPENING.find(line).map(|opening| opening.end()).or((depth > 0).then_some(0))?;
        let list = line[start..].split(['"', '\'']).next().unwrap_or_default();
        depth = (depth + list.matches(['(', '{']).count()).saturating_sub(list.matches([')', '}']).count());
        Some((list, number))
    })
}

fn bound(code: &str, binds_package: bool) -> BTreeMap<&str, usize> {
    let mut names = BTreeMap::new();
    for (list, number) in lists(code) {
        for parent in PARENT_OF_SELF.captures_iter(list).filter_map(|parts| parts.get(1)) {
            names.entry(parent.as_str()).or_insert(number);
        }
        for name in BOUND.captures_iter(list).filter_map(|parts| parts.get(1)) {
            // Python's `import a.b` binds `a`, and others' `a.b` may need it.
            let is_submodule = binds_package && list[..name.start()].ends_with('.');
            if !is_submodule && !["_", "self", "from"].contains(&name.as_str()) {
                names.entry(name.as_str()).or_insert(number);
            }
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_import_binds_its_last_parts_or_their_aliases() {
        for (code, expected) in [
            ("use a::{\n    b::{self, C},\n    d as e, F as _,\n};\nlet g = h;", &["C", "b", "e"][..]),
            ("from .a import (\n    b,\n    c as d,\n)\nimport os.path, sys\ne = f", &["b", "d", "sys"]),
            ("import A, { type B } from './c';\nimport * as d from 'e'\nimport 'f.css';", &["A", "B", "d"]),
            ("from a import *", &["*"]),
        ] {
            assert_eq!(Vec::from_iter(bound(code, true).into_keys()), expected, "{code}");
        }
    }
}
