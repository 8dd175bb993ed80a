//! The uses of functions, as a language server gives them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use reqwest::Url;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::checkout::Checkout;
use crate::judge::{self, Answers, Place};
use crate::lsp::Server;

// The protocol's numbers for kinds of symbol.
const CLASS: u8 = 5;
const METHOD: u8 = 6;
const FUNCTION: u8 = 12;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Position {
    line: usize,
    character: usize,
}

#[derive(Deserialize)]
struct Range {
    start: Position,
}

#[derive(Deserialize)]
struct Location {
    uri: String,
    range: Range,
}

#[derive(Deserialize)]
struct Symbol {
    name: String,
    kind: u8,
    #[serde(rename = "selectionRange")]
    name_range: Range,
    #[serde(default)]
    children: Vec<Symbol>,
}

struct File<'a> {
    path: &'a str,
    uri: Url,
    text: String,
    symbols: Vec<Symbol>,
}

pub fn answers(checkout: &Checkout, paths: &[String]) -> Answers {
    let (mut server, files) = open(checkout, paths);
    let product = files.iter().filter(|file| judge::is_product(file.path));
    let functions = product.flat_map(|file| file.functions().map(move |it| (file, it)));
    judge::draw(functions.collect(), |(file, (name, position))| {
        let question = json!({
            "textDocument": { "uri": file.uri.as_str() },
            "position": position,
            "context": { "includeDeclaration": false },
        });
        let locations: Vec<Location> = server.request("textDocument/references", question);
        let uses: BTreeSet<Place> = locations.iter().filter_map(|it| as_use(it, &files)).collect();
        (format!("{}#{name}", file.path), uses)
    })
}

/// Opens every file, since a server searches only the projects that an open file belongs to.
fn open<'a>(checkout: &Checkout, paths: &'a [String]) -> (Server, Vec<File<'a>>) {
    // With the words by which a server says that its index is whole, if it answers before that.
    let (language, mut command, ready) = match checkout.pinned.extension {
        ".py" => ("python", checkout.tool("pyright-langserver", &["--stdio"]), None),
        ".ts" => ("typescript", checkout.tool("typescript-language-server", &["--stdio"]), None),
        ".go" => ("go", checkout.tool("gopls", &[]), None),
        ".php" => ("php", checkout.tool("intelephense", &["--stdio"]), Some("indexingEnded")),
        other => unreachable!("no server is known for {other}"),
    };
    let tree = dunce::canonicalize(checkout.tree()).expect("the tree exists");
    let uri_of = |path: &Path| Url::from_file_path(path).expect("the path is absolute");
    // No server may download a library, or the answers would depend on the day.
    command.env("GOPROXY", "off");
    let initialization = json!({
        "processId": std::process::id(),
        "workspaceFolders": [{ "uri": uri_of(&tree).as_str(), "name": checkout.pinned.repository }],
        "rootUri": uri_of(&tree).as_str(),
        "capabilities": { "textDocument": { "documentSymbol": { "hierarchicalDocumentSymbolSupport": true } } },
        "initializationOptions": {
            "disableAutomaticTypingAcquisition": true,
            // That one would answer from a single file while the project loads.
            "tsserver": { "useSyntaxServer": "never" },
        },
    });
    let mut server = Server::start(&mut command, initialization);
    if let Some(words) = ready {
        server.wait_for(words);
    }

    let files = paths.iter().filter_map(|path| {
        let (uri, text) = (uri_of(&tree.join(path)), checkout.read(path)?);
        let document = json!({ "uri": uri.as_str(), "languageId": language, "version": 1, "text": text });
        server.notify("textDocument/didOpen", json!({ "textDocument": document }));
        let symbols =
            server.request("textDocument/documentSymbol", json!({ "textDocument": { "uri": uri.as_str() } }));
        Some(File { path, uri, text, symbols })
    });
    let files = files.collect();
    (server, files)
}

/// Servers differ on whether a comment or an override refers to a function, so neither is a use.
fn as_use(location: &Location, files: &[File]) -> Option<Place> {
    let uri = Url::parse(&location.uri).ok()?;
    let file = files.iter().find(|file| file.uri == uri)?;
    let Position { line, character } = location.range.start;
    let before: String = file.text.lines().nth(line)?.chars().take(character).collect();
    let is_comment = ["//", "/*", "* "].iter().any(|mark| before.trim_start().starts_with(mark));
    // Of several functions with one name, pyright lists only one as a symbol.
    let is_declaration = before.ends_with("def ") || declares(&file.symbols, location.range.start);
    (!is_comment && !is_declaration).then(|| (file.path.to_owned(), line + 1))
}

fn declares(symbols: &[Symbol], position: Position) -> bool {
    symbols
        .iter()
        .any(|it| it.is_function() && it.name_range.start == position || declares(&it.children, position))
}

impl Symbol {
    fn is_function(&self) -> bool {
        matches!(self.kind, FUNCTION | METHOD)
    }

    /// Leaves out callbacks, computed and private names, and special methods, which no caller names.
    fn has_plain_name(&self) -> bool {
        let is_special = self.name.ends_with("__") || self.name == "__construct";
        !is_special && !self.name.contains([' ', '<', '[', '#', '\'', '"'])
    }
}

impl File<'_> {
    /// Those at the top and those of its classes, each once however many overloads it has.
    fn functions(&self) -> impl Iterator<Item = (String, Position)> {
        let mut functions = BTreeMap::new();
        for top in &self.symbols {
            let (owner, candidates) = match top.kind {
                CLASS => (format!("{}.", top.name), &top.children[..]),
                _ => (String::new(), std::slice::from_ref(top)),
            };
            for symbol in candidates.iter().filter(|it| it.is_function() && it.has_plain_name()) {
                // gopls writes a method as `(*Type).name`.
                let name = symbol.name.replace(['(', '*', ')'], "");
                functions.entry(format!("{owner}{name}")).or_insert(symbol.name_range.start);
            }
        }
        functions.into_iter()
    }
}
