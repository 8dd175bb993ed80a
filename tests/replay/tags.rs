//! The functions and types of some files, as Universal Ctags or a grammar's own tags query finds them.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use serde::Deserialize;
use serde_json::Value;
use tree_sitter::{Language, Parser, Query, QueryCursor, StreamingIterator};

use crate::checkout::{Checkout, stdout_of};

pub enum Tagger {
    /// With its name for the language.
    Ctags(&'static str),
    /// With the name of its crate.
    Grammar(&'static str, Language),
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub struct Tag {
    pub path: String,
    pub line: usize,
    pub name: String,
}

/// In the words of warlock, Ctags and the queries alike.
pub fn is_function_or_type(kind: &str) -> bool {
    let functions = ["function", "method", "macro"];
    let types = ["class", "struct", "enum", "interface", "trait", "type", "typealias", "object"];
    functions.contains(&kind) || types.contains(&kind)
}

impl Tagger {
    pub fn tags(&self, checkout: &Checkout, paths: &[String]) -> BTreeSet<Tag> {
        match self {
            Self::Ctags(language) => by_ctags(language, checkout, paths),
            Self::Grammar(package, language) => by_query(&tags_query(package), language, checkout, paths),
        }
    }
}

fn by_ctags(language: &str, checkout: &Checkout, paths: &[String]) -> BTreeSet<Tag> {
    let language = format!("--language-force={language}");
    let flags =
        ["--options=NONE", "--output-format=json", "--fields=+nK", "--extras=-{anonymous}", &language];
    let rows = stdout_of(checkout.tool("ctags", &flags).args(paths).output().expect("ctags starts"));
    let rows = rows.lines().map(|row| serde_json::from_str::<Value>(row).expect("it prints JSON"));
    // Kotlin's lambdas are not marked as anonymous.
    let named = rows.filter(|row| row["name"] != "<lambda>");
    let wanted = named.filter(|row| row["kind"].as_str().is_some_and(is_function_or_type));
    wanted.map(|row| Tag::deserialize(row).expect("a tag has these fields")).collect()
}

fn by_query(query: &str, language: &Language, checkout: &Checkout, paths: &[String]) -> BTreeSet<Tag> {
    let query = Query::new(language, query).expect("the query fits its grammar");
    let mut parser = Parser::new();
    parser.set_language(language).expect("the grammar fits the parser");
    let mut tags = BTreeSet::new();
    for path in paths {
        let Some(text) = checkout.read(path) else { continue };
        let tree = parser.parse(&text, None).expect("nothing cancels it");
        QueryCursor::new().matches(&query, tree.root_node(), text.as_bytes()).for_each(|found| {
            let labels = found.captures().iter().map(|it| query.capture_names()[it.index as usize]);
            if !labels.filter_map(|label| label.strip_prefix("definition.")).any(is_function_or_type) {
                return;
            }
            let names =
                found.nodes_for_capture_index(query.capture_index_for_name("name").expect("tags have names"));
            tags.extend(names.map(|node| Tag {
                path: path.clone(),
                line: node.start_position().row + 1,
                name: text[node.byte_range()].to_owned(),
            }));
        });
    }
    tags
}

/// From the crate's files, since not every crate exports it.
fn tags_query(package: &str) -> String {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["metadata", "--format-version=1", "--frozen", "--filter-platform=host-tuple"]);
    let output = cargo.current_dir(env!("CARGO_MANIFEST_DIR")).output().expect("cargo is installed");
    let metadata: Value = serde_json::from_str(&stdout_of(output)).expect("it prints JSON");
    let mut packages = metadata["packages"].as_array().into_iter().flatten();
    let manifest = packages.find(|it| it["name"] == package).and_then(|it| it["manifest_path"].as_str());
    let query = Path::new(manifest.expect("it is a dependency")).with_file_name("queries/tags.scm");
    fs::read_to_string(query).expect("the crate ships its query")
}
