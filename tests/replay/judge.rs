//! Draws functions at random, and asks a language server for their real uses.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use regex::Regex;
use reqwest::Url;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::checkout::Checkout;
use crate::lsp::Server;

const FUNCTIONS: usize = 80;
const SEED: u64 = 1;

// The protocol's numbers for kinds of symbol.
const CLASS: u8 = 5;
const METHOD: u8 = 6;
const FUNCTION: u8 = 12;

/// A path, and a line counted from 1.
pub type Place = (String, usize);

/// The uses of each function, by `path#Type.name`.
pub type Answers = BTreeMap<String, BTreeSet<Place>>;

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

/// They are kept by commit, since a server takes minutes and no build of warlock changes what it says.
pub fn answers(checkout: &Checkout, paths: &[String]) -> Answers {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("references");
    let kept = folder.join(checkout.pinned.commit).with_extension("json");
    if let Some(answers) = fs::read(&kept).ok().and_then(|json| serde_json::from_slice(&json).ok()) {
        return answers;
    }
    let answers = draw(checkout, paths);
    assert!(answers.len() == FUNCTIONS, "the server found uses of only {} functions", answers.len());
    fs::create_dir_all(folder).expect("the target folder is writable");
    fs::write(kept, json!(answers).to_string()).expect("the target folder is writable");
    answers
}

fn draw(checkout: &Checkout, paths: &[String]) -> Answers {
    let not_product =
        r"(^|/)(_*(tests?|examples?)_*|[\w-]*-tests?|benchmarks|docs|scripts|site)/|[._](test|spec)\.";
    let not_product = Regex::new(not_product).unwrap();
    let (mut server, files) = open(checkout, paths);
    let product = files.iter().filter(|file| !not_product.is_match(file.path));
    let mut functions: Vec<_> = product.flat_map(|file| file.functions().map(move |it| (file, it))).collect();
    fastrand::Rng::with_seed(SEED).shuffle(&mut functions);

    let judged = functions.into_iter().map(|(file, (name, position))| {
        let question = json!({
            "textDocument": { "uri": file.uri.as_str() },
            "position": position,
            "context": { "includeDeclaration": false },
        });
        let locations: Vec<Location> = server.request("textDocument/references", question);
        let uses: BTreeSet<Place> = locations.iter().filter_map(|it| as_use(it, &files)).collect();
        (format!("{}#{name}", file.path), uses)
    });
    judged.filter(|(_, uses)| !uses.is_empty()).take(FUNCTIONS).collect()
}

/// Opens every file, since a server searches only the projects that an open file belongs to.
fn open<'a>(checkout: &Checkout, paths: &'a [String]) -> (Server, Vec<File<'a>>) {
    let (language, mut command) = match checkout.pinned.extension {
        ".py" => ("python", checkout.tool("pyright-langserver", &["--stdio"])),
        ".ts" => ("typescript", checkout.tool("typescript-language-server", &["--stdio"])),
        ".go" => ("go", checkout.tool("gopls", &[])),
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

    /// Leaves out callbacks, computed and private names, and Python's special methods, which no caller names.
    fn has_plain_name(&self) -> bool {
        !self.name.ends_with("__") && !self.name.contains([' ', '<', '[', '#', '\'', '"'])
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
