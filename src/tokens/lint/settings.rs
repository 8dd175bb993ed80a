//! Reads an agent's settings file. A missing one sets nothing, and so does a broken one, with a warning.

use serde::de::DeserializeOwned;
use std::path::Path;

use crate::base::{Warnings, files};

pub fn json<T: DeserializeOwned + Default>(path: &Path, warnings: &Warnings) -> T {
    read(path, warnings, |text| serde_json::from_str(text).map_err(|cause| cause.line()))
}

pub fn json_with_comments<T: DeserializeOwned + Default>(path: &Path, warnings: &Warnings) -> T {
    read(path, warnings, |text| {
        jsonc_parser::parse_to_serde_value(text, &Default::default()).map_err(|cause| cause.line_display())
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
