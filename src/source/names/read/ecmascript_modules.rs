//! The imports and exports of JavaScript and TypeScript, as modules and as CommonJS write them.

use crate::source::names::builder::Builder;
use crate::source::names::model::{BindingKind, DEFAULT_EXPORT, Expr, ExprId, SiteRole, Want};
use crate::source::outline::SyntaxNode as Node;

fn module(b: &mut Builder, statement: Node, source: Option<Node>) -> ExprId {
    let written = b.unquoted(source);
    let module = b.expr(Expr::Module(written));
    b.note_import(statement, module);
    module
}

/// Binds `local` to what a module exports as a whole.
fn import_default(b: &mut Builder, module: ExprId, local: Node) {
    let imported = b.expr(Expr::Member { of: module, name: DEFAULT_EXPORT, want: Want::Any });
    b.site(local, DEFAULT_EXPORT, imported, SiteRole::Plain);
    b.import(local, BindingKind::Import, imported);
}

pub fn import(b: &mut Builder, node: Node) -> ExprId {
    let clause = node.child("import_clause").or(node.child("import_require_clause"));
    let module = module(b, node, node.field("source").or(clause.and_then(|clause| clause.field("source"))));
    for part in clause.into_iter().flat_map(Node::children) {
        match part.kind() {
            "identifier" => import_default(b, module, part),
            "namespace_import" => b.bind(part.first(), BindingKind::Import, module),
            "named_imports" => {
                for specifier in part.children() {
                    let imported = b.member(module, specifier.field("name"), Want::Any);
                    b.note_import(node, imported);
                    b.import(
                        specifier.field("alias").or(specifier.field("name")),
                        BindingKind::Import,
                        imported,
                    );
                }
            }
            _ => {}
        }
    }
    ExprId::UNKNOWN
}

pub fn export(b: &mut Builder, node: Node) -> ExprId {
    let from = node.field("source").map(|source| module(b, node, Some(source)));
    if let Some(clause) = node.child("export_clause") {
        for specifier in clause.children() {
            let name = specifier.field("name");
            let exported = match from {
                Some(module) => b.member(module, name, Want::Any),
                None => b.name(name, Want::Any),
            };
            b.import(specifier.field("alias").or(name), BindingKind::Export, exported);
        }
    } else if let Some(module) = from {
        match node.child("namespace_export") {
            Some(namespace) => b.bind(namespace.first(), BindingKind::Export, module),
            None => b.here().wildcards.push(module),
        }
    } else if node.has("default") || node.has("=") {
        b.visit_all(node.fields("decorator"), Want::Value);
        export_default(b, node.last());
    } else {
        b.visit_children(node);
    }
    ExprId::UNKNOWN
}

fn export_default(b: &mut Builder, node: Option<Node>) {
    let Some(node) = node else { return };
    let mut value = b.visit_as(node, Want::Any);
    if let Some(name) = node.field("name") {
        value = b.name_at(b.text(name), name.span().start, Want::Any);
    }
    b.bind_as(node, DEFAULT_EXPORT, BindingKind::Export, value);
}

/// The module of `require("…")` or `import("…")`.
pub fn loaded(b: &mut Builder, call: Node) -> Option<ExprId> {
    let source = call.field("arguments")?.first().filter(|source| source.kind() == "string")?;
    ["require", "import"].contains(&b.text(call.field("function"))).then(|| module(b, call, Some(source)))
}

/// Reads a variable that is given a module, or a part of one, as an import. False if it is any other.
pub fn required(b: &mut Builder, pattern: Option<Node>, value: Option<Node>) -> bool {
    let Some((pattern, value)) = pattern.zip(value) else { return false };
    let call = if value.kind() == "await_expression" { value.first() } else { value.field("object") }
        .unwrap_or(value);
    let Some(module) = loaded(b, call) else { return false };
    if let Some(property) = value.field("property") {
        let imported = b.member(module, property, Want::Any);
        b.import(Some(pattern).filter(|it| it.kind() == "identifier"), BindingKind::Import, imported);
    } else if pattern.kind() == "object_pattern" {
        for part in pattern.children().filter(|part| part.kind() != "rest_pattern") {
            let imported = b.member(module, part.field("key").unwrap_or(part), Want::Any);
            b.import(part.field("value").unwrap_or(part), BindingKind::Import, imported);
        }
    } else if value.kind() == "await_expression" {
        b.bind(pattern, BindingKind::Import, module);
    } else {
        import_default(b, module, pattern);
    }
    true
}

/// Reads an assignment to `module.exports` or to a member of it. False if it is any other.
pub fn assigned_export(b: &mut Builder, left: Node, right: Option<Node>) -> bool {
    let is_exports = |b: &Builder, node: Option<Node>| ["exports", "module.exports"].contains(&b.text(node));
    if is_exports(b, left.field("object")) {
        export_member(b, left.field("property"), right);
    } else if !is_exports(b, Some(left)) {
        return false;
    } else if let Some(object) = right.filter(|right| right.kind() == "object") {
        for part in object.children() {
            let name = part.field("key").or(part.field("name")).unwrap_or(part);
            export_member(b, Some(name), part.field("value").or(Some(part)));
        }
    } else {
        export_default(b, right);
    }
    true
}

fn export_member(b: &mut Builder, name: Option<Node>, value: Option<Node>) {
    let exported = b.visit_as(value, Want::Any);
    match value.map(Node::kind) {
        // Reading a method binds it.
        Some("method_definition" | "spread_element") => {}
        Some("identifier" | "shorthand_property_identifier" | "member_expression") => {
            b.import(name, BindingKind::Export, exported);
        }
        _ => b.bind(name, BindingKind::Variable, exported),
    }
}
