//! One reader for each language whose scopes and types are followed, and one for all the others.

mod csharp;
mod ecmascript;
mod ecmascript_modules;
mod go;
mod java;
mod kotlin;
mod php;
mod python;
mod rust;
mod spelled;

use super::builder::{Builder, NodeVisitor};
use super::facts::Facts;
use super::model::ScopeKind;
use crate::base::RepoPath;
use crate::source::outline::{Dialect, Language, Outline};

/// Part of the key of stored facts. Raise it when a file may read differently.
pub const EDITION: u32 = 7;

/// `recalled` saves a parse, if the file's symbols and comments are at hand.
pub fn read(path: &RepoPath, text: &str, recalled: Option<Outline>) -> Facts {
    // PHP's parser takes a Blade template for plain text, and would pass over the calls in it.
    let language = Language::of(path, text).filter(|_| !path.name().ends_with(".blade.php"));
    let Some((dialect, parser)) = language.and_then(|language| language.syntax_parser(text)) else {
        return spelled::read(text, &Outline::of(path, text));
    };
    let reader: NodeVisitor = match dialect {
        Dialect::CSharp => csharp::read,
        Dialect::EcmaScript => ecmascript::read,
        Dialect::Go => go::read,
        Dialect::Java => java::read,
        Dialect::Kotlin => kotlin::read,
        Dialect::Php => php::read,
        Dialect::Python => python::read,
        Dialect::Rust => rust::read,
    };
    let mut builder = Builder::new(text, Some((&parser, reader)));
    if dialect.has_packages() {
        builder.here().kind = ScopeKind::Package;
    }
    let mut has_syntax_error = false;
    let is_parsed = builder.parse(0..text.len(), |builder, root| {
        has_syntax_error = root.is_in_broken_tree();
        builder.visit(root);
    });
    if !is_parsed {
        return spelled::read(text, &Outline::of(path, text));
    }
    builder.finish(Some(dialect), &recalled.unwrap_or_else(|| Outline::of(path, text)), has_syntax_error)
}
