//! PHP. A variable keeps its `$` and a property does not. A type may stand in a doc comment.

use crate::source::names::builder::{Argument, Builder, Held, Hint};
use crate::source::names::model::{
    BindingKind, Expr, ExprId, LIST, ParameterForm, Scope, ScopeId, ScopeKind, Step, Want,
};
use crate::source::outline::SyntaxNode as Node;

const PRIMITIVES: [&str; 8] = ["array", "bool", "false", "float", "int", "iterable", "string", "true"];

pub fn read(b: &mut Builder, node: Node, hint: Hint) -> ExprId {
    match node.kind() {
        "name" | "relative_scope" | "qualified_name" | "relative_name" => name(b, node, hint.want),
        "variable_name" => match b.take(node) {
            "$this" => b.receiver(),
            name => b.name_at(name, node.span().start, Want::Value),
        },
        "member_access_expression" | "nullsafe_member_access_expression" => {
            let object = b.visit(node.field("object"));
            member(b, object, node.field("name"), Want::Value)
        }
        "scoped_property_access_expression" | "class_constant_access_expression" => {
            let class = b.visit_as(node.first(), Want::Type);
            let name = node.last().map(|last| last.first().unwrap_or(last));
            if b.text(name) == "class" { class } else { member(b, class, name, Want::Value) }
        }
        "member_call_expression" | "nullsafe_member_call_expression" | "scoped_call_expression" => {
            let object = b
                .visit_as(node.first(), if node.field("scope").is_some() { Want::Type } else { Want::Value });
            let callee = member(b, object, node.field("name"), Want::Call);
            b.call(node, callee, arguments(node))
        }
        "function_call_expression" => {
            let callee = b.visit_as(node.field("function"), Want::Call);
            b.call(node, callee, arguments(node))
        }
        "object_creation_expression" | "attribute" => {
            let created = b.typed(node.first());
            b.call(node, created, arguments(node));
            created
        }
        "binary_expression" if node.has("instanceof") => {
            b.visit(node.field("left"));
            b.typed(node.field("right"));
            ExprId::LITERAL
        }
        "binary_expression" if node.has("??") => b.any_of(node.children(), hint),
        "named_type"
        | "optional_type"
        | "union_type"
        | "intersection_type"
        | "type_list"
        | "parenthesized_expression"
        | "clone_expression" => b.any_of(node.children(), hint),
        "conditional_expression" if node.field("body").is_some() => {
            b.visit(node.field("condition"));
            b.any_of(node.children().skip(1), hint)
        }
        "subscript_expression" => {
            let parts = b.visit_all(node.children(), Hint::default());
            b.step(parts.first().copied().unwrap_or_default(), Step::Index)
        }
        "primitive_type" => documented_part(b, b.text(node), node),
        "null" => ExprId::NOTHING,
        "string" | "encapsed_string" | "integer" | "float" | "boolean" => {
            b.visit_children(node);
            ExprId::LITERAL
        }
        "assignment_expression" => {
            let value = b.visit(node.field("right"));
            assign(b, node.field("left"), value, node.span().end);
            value
        }
        "foreach_statement" => b.in_block(node, |b| {
            let iterated = b.visit(node.first());
            let element = b.step(iterated, Step::Index);
            let bound = node.children().nth(1);
            let pair = bound.filter(|bound| bound.kind() == "pair");
            assign(b, pair.and_then(Node::first), ExprId::UNKNOWN, node.span().start);
            assign(b, pair.and_then(Node::last).or(bound), element, node.span().start);
            b.visit_all(node.children().skip(2), Hint::default());
            ExprId::UNKNOWN
        }),
        "catch_clause" => b.in_block(node, |b| {
            let caught = b.typed(node.field("type"));
            assign(b, node.field("name"), caught, node.span().start);
            b.visit(node.field("body"))
        }),
        "compound_statement" | "colon_block" | "case_statement" => b.in_block(node, |b| statements(b, node)),
        "program" | "declaration_list" | "enum_declaration_list" => statements(b, node),
        "return_statement" => b.returns(node.first()),
        "anonymous_function" | "arrow_function" => function(b, node, "", hint.expected),
        "class_declaration"
        | "interface_declaration"
        | "trait_declaration"
        | "enum_declaration"
        | "anonymous_class" => class(b, node),
        _ => b.visit_children(node),
    }
}

fn statements(b: &mut Builder, node: Node) -> ExprId {
    let mut comment = "";
    for child in node.all_children().filter(|child| child.is_named()) {
        let doc = std::mem::take(&mut comment);
        match child.kind() {
            "comment" => comment = b.text(child),
            _ => b.deeper(|b| statement(b, child, doc)),
        }
    }
    ExprId::UNKNOWN
}

fn statement(b: &mut Builder, node: Node, doc: &str) {
    match node.kind() {
        "function_definition" | "method_declaration" => {
            let (name, function) = (node.field("name"), function(b, node, doc, ExprId::UNKNOWN));
            let kind =
                if b.text(name) == "__construct" { BindingKind::Constructor } else { BindingKind::Function };
            b.bind(name, kind, function);
        }
        "property_declaration" => {
            b.visit(node.field("attributes"));
            let declared = node.field("type").map(|declared| b.typed(declared));
            let declared = documented(b, doc, "@var", "", node).or(declared);
            for property in node.children().filter(|child| child.kind() == "property_element") {
                b.visit(property.field("default_value"));
                let held = declared.map_or(Held::inferred(ExprId::NOTHING), Held::annotated);
                b.variable(property.field("name").and_then(Node::first), held, None);
            }
        }
        "const_declaration" => {
            for constant in node.children().filter(|child| child.kind() == "const_element") {
                let held = b.held(None, constant.children().nth(1));
                b.variable(constant.first(), held, None);
            }
        }
        "enum_case" => {
            let held = Held::annotated(b.receiver());
            b.variable(node.field("name"), held, None);
        }
        "use_declaration" => b.add_bases(node.children().filter(|child| child.kind() != "use_list")),
        "namespace_definition" => {
            let name = b.take(node.field("name")).replace('\\', ".").into();
            let wildcards = vec![b.expr(Expr::Package(""))];
            b.scope = ScopeId::FILE;
            b.scope = b.add_scope(Scope { kind: ScopeKind::Package, name, wildcards, ..Scope::default() });
            node.field("body").into_iter().for_each(|body| _ = statements(b, body));
        }
        "namespace_use_declaration" => {
            let prefix = b.take(node.child("namespace_name"));
            let clauses = node.field("body").unwrap_or(node).children();
            for clause in clauses.filter(|clause| clause.kind() == "namespace_use_clause") {
                let Some(path) = clause.first() else { continue };
                let (last, written) = (path.last().unwrap_or(path), b.take(path));
                let package = package(b, &format!("\\{prefix}\\{written}"), path);
                let imported = b.member(package, last, Want::Any);
                b.note_import(node, imported);
                b.import(clause.field("alias").unwrap_or(last), BindingKind::Import, imported);
            }
        }
        _ => _ = b.visit(node),
    }
}

fn member(b: &mut Builder, object: ExprId, name: Option<Node>, want: Want) -> ExprId {
    if name.is_some_and(|name| name.kind() == "name") {
        return b.member(object, name, want);
    }
    b.visit(name);
    ExprId::UNKNOWN
}

fn name(b: &mut Builder, node: Node, want: Want) -> ExprId {
    match b.text(node) {
        "parent" => b.super_receiver(),
        "self" | "static" => b.receiver(),
        written if written.contains('\\') => {
            b.take(node);
            let package = package(b, written, node);
            b.member(package, node.last(), want)
        }
        _ => b.name(node, want),
    }
}

/// The namespace in which a qualified name ends.
fn package(b: &mut Builder, written: &str, near: Node) -> ExprId {
    let mut parts: Vec<&str> = written.split('\\').filter(|part| !part.is_empty()).collect();
    parts.pop();
    if written.starts_with('\\') {
        return b.expr(Expr::Package(&parts.join(".")));
    }
    if let Some((first, rest)) = parts.split_first().filter(|(first, _)| b.is_imported(first)) {
        let imported = b.name_at(first, near.span().start, Want::Type);
        return rest.iter().fold(imported, |of, name| b.expr(Expr::Member { of, name, want: Want::Type }));
    }
    let own = b.enclosing(|scope| scope.kind == ScopeKind::Package).map_or("", |scope| b.scope_name(scope));
    let path = format!("{own}.{}", parts.join("."));
    b.expr(Expr::Package(path.trim_matches('.')))
}

/// The type after `tag` in a doc comment, on the line that names `variable`.
fn documented(b: &mut Builder, doc: &str, tag: &str, variable: &str, near: Node) -> Option<ExprId> {
    let mut tagged = doc.lines().filter_map(|line| line.split_once(tag)).map(|(_, rest)| rest);
    let line =
        tagged.find(|rest| variable.is_empty() || rest.split_whitespace().any(|word| word == variable))?;
    let written = line.split_whitespace().next()?.split('<').next()?;
    let choices =
        written.split('|').map(|part| documented_part(b, part.trim_start_matches('?'), near)).collect();
    Some(b.either(choices))
}

fn documented_part(b: &mut Builder, written: &str, near: Node) -> ExprId {
    let element = written.trim_end_matches("[]");
    if element != written {
        let element = documented_part(b, element, near);
        return b.library(LIST, vec![element]);
    }
    let name = written.rsplit('\\').next().unwrap_or(written);
    let is_plain =
        name.starts_with(char::is_uppercase) && name.chars().all(crate::base::words::is_identifier_char);
    let class = if ["null", "void", "never"].contains(&written) {
        ExprId::NOTHING
    } else if ["$this", "self", "static"].contains(&written) {
        b.receiver()
    } else if PRIMITIVES.contains(&written) {
        b.library(LIST, Vec::new())
    } else if !is_plain {
        ExprId::UNKNOWN
    } else if name == written {
        b.name_at(name, near.span().start, Want::Type)
    } else {
        let of = package(b, written, near);
        b.expr(Expr::Member { of, name, want: Want::Type })
    };
    b.step(class, Step::Instance)
}

fn arguments(call: Node<'_>) -> impl Iterator<Item = Argument<'_>> {
    call.child("arguments").into_iter().flat_map(Node::children).map(|argument| Argument {
        value: argument.last(),
        label: argument.field("name"),
        is_spread: argument.has("variadic_unpacking") || argument.kind() == "variadic_placeholder",
    })
}

fn assign(b: &mut Builder, target: Option<Node>, value: ExprId, from: usize) {
    let Some(target) = target else { return };
    match target.kind() {
        "variable_name" => b.variable(target, Held::inferred(value), Some(from)),
        "list_literal" | "by_ref" => {
            target.children().for_each(|part| b.deeper(|b| assign(b, Some(part), ExprId::UNKNOWN, from)));
        }
        _ => {
            b.visit(target);
            if b.text(target.field("object")) == "$this" {
                b.assign_member(target.field("name"), Held::inferred(value));
            }
        }
    }
}

fn function(b: &mut Builder, node: Node, doc: &str, expected: ExprId) -> ExprId {
    b.visit(node.field("attributes"));
    b.in_scope(node, ScopeKind::Function, b.text(node.field("name")), |b| {
        for parameter in node.field("parameters").into_iter().flat_map(Node::children) {
            let (name, default) = (parameter.field("name"), parameter.field("default_value"));
            b.visit(default);
            let form = if parameter.kind() == "variadic_parameter" {
                ParameterForm::Rest
            } else if default.is_some() {
                ParameterForm::Optional
            } else {
                ParameterForm::Required
            };
            let mut held = b.parameter(name, parameter.field("type"), form, expected);
            if !held.is_annotated {
                held = documented(b, doc, "@param", b.text(name), parameter).map_or(held, Held::inferred);
            }
            b.variable(name, held, None);
            if parameter.kind() == "property_promotion_parameter" {
                b.in_parent(|b| b.variable(name.and_then(Node::first), held, None));
            }
        }
        b.result(node.field("return_type"), expected);
        if node.field("return_type").is_none()
            && let Some(result) = documented(b, doc, "@return", "", node)
        {
            (b.here().result, b.here().result_text) = (result, " ");
        }
        if node.kind() == "arrow_function" {
            b.returns(node.field("body"))
        } else {
            b.visit(node.field("body"))
        };
    })
}

fn class(b: &mut Builder, node: Node) -> ExprId {
    b.visit(node.field("attributes"));
    b.visit(node.child("arguments"));
    let kind = if node.kind() == "interface_declaration" { ScopeKind::Interface } else { ScopeKind::Class };
    let class = b.in_scope(node, kind, b.text(node.field("name")), |b| {
        let clauses = node.child("base_clause").into_iter().chain(node.child("class_interface_clause"));
        b.add_bases(clauses.flat_map(Node::children));
        b.visit(node.field("body"));
    });
    b.bind(node.field("name"), BindingKind::Type, class);
    class
}
