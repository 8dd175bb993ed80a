//! What a package's manifest calls it.

use serde_json::Value;

use crate::base::RepoPath;
use crate::source::outline::Outline;

pub struct Manifest {
    pub ecosystem: &'static str,
    pub name: Option<String>,
    pub description: Option<String>,
}

impl Manifest {
    /// `None` if this is not the manifest of a package.
    pub fn read(path: &RepoPath, text: &str, outline: &Outline) -> Option<Self> {
        let toml = || toml::from_str(text).unwrap_or_default();
        let json = || serde_json::from_str(text).unwrap_or_default();
        let by_labels = |ecosystem, name, description: Option<&str>| {
            let code = outline.code(text);
            let description = description.and_then(|label| value_after(&code, label));
            Self { ecosystem, name: value_after(&code, name), description }
        };
        Some(match path.name() {
            "Cargo.toml" => Self::of_document("Rust", &toml(), &["/package"]),
            "pyproject.toml" => Self::of_document("Python", &toml(), &["/project", "/tool/poetry"]),
            "package.json" | "jsr.json" | "deno.json" => Self::of_document("JavaScript", &json(), &[""]),
            "composer.json" => Self::of_document("PHP", &json(), &[""]),
            "pubspec.yaml" => Self {
                ecosystem: "Dart",
                name: top_level_value(text, outline, "name"),
                description: top_level_value(text, outline, "description"),
            },
            "mix.exs" => by_labels("Elixir", "app:", Some("description:")),
            "Package.swift" => by_labels("Swift", "name:", None),
            "go.mod" => Self { ecosystem: "Go", name: go_module(&outline.code(text)), description: None },
            "pom.xml" => Self::of_pom(&outline.code(text)),
            name if name.ends_with(".rockspec") => by_labels("Lua", "package =", Some("summary =")),
            _ => return None,
        })
    }

    /// The project's own elements come before those of its dependencies, and after those of its parent.
    fn of_pom(xml: &str) -> Self {
        let own = xml.split_once("</parent>").map_or(xml, |(_, after)| after);
        let own = own.split("<dependenc").next().unwrap_or(own).split("<build>").next().unwrap_or(own);
        let element =
            |name: &str| Some(own.split_once(&format!("<{name}>"))?.1.split('<').next()?.trim().to_owned());
        Self { ecosystem: "Maven", name: element("artifactId"), description: element("description") }
    }

    fn of_document(ecosystem: &'static str, document: &Value, tables: &[&str]) -> Self {
        let value = |key: &str| {
            let found = tables.iter().find_map(|table| document.pointer(&format!("{table}/{key}"))?.as_str());
            found.map(str::to_owned)
        };
        Self { ecosystem, name: value("name"), description: value("description") }
    }
}

pub fn names_a_package(path: &RepoPath) -> bool {
    Manifest::read(path, "", &Outline::default()).is_some()
}

/// `chi` for `module github.com/go-chi/chi/v5`.
fn go_module(code: &str) -> Option<String> {
    let path = code.lines().find_map(|line| line.strip_prefix("module "))?;
    let is_version = |part: &str| part.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok());
    path.trim().trim_matches('"').rsplit('/').find(|part| !is_version(part)).map(str::to_owned)
}

/// The string or the atom after the first `label`. Anything else is computed, and says nothing.
fn value_after(code: &str, label: &str) -> Option<String> {
    let rest = code.split_once(label)?.1.trim_start();
    let value = match rest.chars().next()? {
        quote @ ('"' | '\'') => rest[1..].split(quote).next()?,
        ':' => rest[1..].split([',', ']', '\n']).next()?,
        _ => return None,
    };
    Some(value.to_owned())
}

/// A YAML scalar, which may go on over several lines.
fn top_level_value(text: &str, outline: &Outline, key: &str) -> Option<String> {
    let entry = outline.symbols.iter().find(|symbol| symbol.name == key && symbol.parent.is_none())?;
    let code = outline.blanked(text);
    let lines: Vec<&str> = code.lines().take(entry.end).skip(entry.start - 1).collect();
    let written = lines.join(" ");
    let value = written.split_once(':')?.1.trim_start_matches([' ', '>', '|', '-']);
    Some(value.trim_end().trim_matches(['"', '\'']).to_owned())
}
