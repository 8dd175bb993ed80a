//! Reads an agent's settings file. A missing one sets nothing, and so does a broken one, with a warning.

use std::path::Path;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::de::DeserializeOwned;

use crate::base::{Warnings, files};

static STRING_OR_COMMENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"("(?:\\.|[^"\\])*")|//.*|/\*(?s:.*?)\*/"#).expect("the pattern is a constant")
});

pub fn json<T: DeserializeOwned + Default>(path: &Path, warnings: &Warnings) -> T {
    read(path, warnings, |text| serde_json::from_str(text).map_err(|cause| cause.line()))
}

pub fn json_with_comments<T: DeserializeOwned + Default>(path: &Path, warnings: &Warnings) -> T {
    let kept = |found: &Captures| match found.get(1) {
        Some(string) => string.as_str().to_owned(),
        None => found[0].matches('\n').collect(),
    };
    read(path, warnings, |text| {
        serde_json::from_str(&STRING_OR_COMMENT.replace_all(text, kept)).map_err(|cause| cause.line())
    })
}

pub fn toml<T: DeserializeOwned + Default>(path: &Path, warnings: &Warnings) -> T {
    read(path, warnings, |text| {
        toml::from_str(text).map_err(|cause| {
            let before = text.bytes().take(cause.span().map_or(0, |span| span.start));
            1 + before.filter(|byte| *byte == b'\n').count()
        })
    })
}

/// `parse` fails with a line's number. A parser's own message may quote a value, and settings hold keys.
fn read<T: Default>(path: &Path, warnings: &Warnings, parse: impl Fn(&str) -> Result<T, usize>) -> T {
    if !path.is_file() {
        return T::default();
    }
    let parse = |text: String| parse(&text).map_err(|line| format!("{}:{line} is invalid", path.display()));
    files::read_text(path).map_err(|error| error.to_string()).and_then(parse).unwrap_or_else(|problem| {
        warnings.add(format!("settings are left out: {problem}; correct the file"));
        T::default()
    })
}
