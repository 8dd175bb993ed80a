//! The uses of Rust functions, as rustc gives them: it warns at each use of a function that is marked deprecated.

use std::process::Command;
use std::{fs, mem};

use regex::Regex;
use serde_json::Value;

use crate::checkout::{Checkout, stdout_of};
use crate::judge::{self, Answers, Place};

const NOTE: &str = "declared at ";

pub fn answers(checkout: &Checkout, paths: &[String]) -> Answers {
    for path in paths.iter().filter(|path| judge::is_product(path)) {
        deprecate_functions(checkout, path);
    }
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["check", "--locked", "--workspace", "--all-targets", "--message-format=json"]);
    cargo
        .current_dir(checkout.tree())
        .env("CARGO_TARGET_DIR", "../target")
        .env("RUSTFLAGS", "--cap-lints=warn --force-warn=deprecated");
    let messages = stdout_of(cargo.output().expect("cargo is installed"));
    checkout.git(&["checkout", "--quiet", "--", "*.rs"]);

    let mut all = Answers::new();
    // A library's macro can call a method that the caller never names.
    for (function, place) in messages.lines().filter_map(as_use).filter(|(_, (path, _))| paths.contains(path))
    {
        all.entry(function).or_default().insert(place);
    }
    judge::draw(all.into_iter().collect(), |judged| judged)
}

/// Each mark names its function as `path:line`, and moves no line. One on a trait's implementation has no effect.
fn deprecate_functions(checkout: &Checkout, path: &str) {
    let function = Regex::new(r"^\s*(pub(\(.*?\))? )?((const|async|unsafe) )*fn \w").unwrap();
    let Some(text) = checkout.read(path) else { return };
    let (product, tests) = text.split_at(text.find("\nmod tests {").unwrap_or(text.len()));
    let mut marked = String::new();
    // A second mark would be an error, and a test is used only by its harness.
    let mut is_left_out = false;
    for (line, code) in (1..).zip(product.split_inclusive('\n')) {
        is_left_out |= code.contains("#[deprecated") || code.contains("test]");
        if function.is_match(code) && !mem::take(&mut is_left_out) {
            marked += &format!("#[deprecated = \"{NOTE}{path}:{line}\"]");
        }
        marked += code;
    }
    fs::write(checkout.tree().join(path), marked + tests).expect("the scratch folder is writable");
}

fn as_use(message: &str) -> Option<(String, Place)> {
    let message: Value = serde_json::from_str(message).ok()?;
    let warning = &message["message"];
    let (_, function) = warning["message"].as_str()?.split_once(NOTE)?;
    let span = &warning["spans"][0];
    // A path can run over lines, and the name is its end.
    let place = (span["file_name"].as_str()?.to_owned(), span["line_end"].as_u64()? as usize);
    Some((function.to_owned(), place))
}
