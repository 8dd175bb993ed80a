//! Java.

use crate::source::names::builder::{Argument, Builder, Held, Hint};
use crate::source::names::model::{
    BindingKind, CLASS, Expr, ExprId, LIST, ParameterForm, ScopeKind, Step, Want,
};
use crate::source::outline::SyntaxNode as Node;

pub fn read(b: &mut Builder, node: Node, hint: Hint) -> ExprId {
    match node.kind() {
        "identifier" => b.name(node, hint.want),
        "type_identifier" => b.name(node, Want::Type),
        "this" => b.receiver(),
        "super" => b.super_receiver(),
        "field_access" if node.has("this") && node.field("field").is_some_and(|it| it.kind() == "this") => {
            b.typed(node.field("object"))
        }
        "field_access" | "scoped_identifier" | "scoped_type_identifier" => {
            let object =
                b.visit_as(node.first(), if hint.want == Want::Type { Want::Type } else { Want::Value });
            b.member(object, node.last(), hint.want)
        }
        "method_invocation" => {
            let callee = match node.field("object").map(|object| b.visit(object)) {
                Some(object) => b.member(object, node.field("name"), Want::Call),
                None => b.name(node.field("name"), Want::Call),
            };
            let callee = b.apply(callee, node.field("type_arguments"));
            b.call(node, callee, arguments(node))
        }
        "method_reference" => {
            let object = b.visit(node.first());
            b.member(object, node.children().skip(1).last(), Want::Call)
        }
        "object_creation_expression" => {
            b.visit(node.first().filter(|outer| outer.field_name().is_empty()));
            let created = b.typed(node.field("type"));
            b.call(node, created, arguments(node));
            anonymous_class(b, node.child("class_body"), created);
            created
        }
        "generic_type" => {
            let generic = b.visit_as(node.first(), Want::Type);
            b.apply(generic, node.child("type_arguments"))
        }
        "array_type" | "array_creation_expression" => {
            let element = b.typed(node.first());
            b.visit_all(node.children().skip(1), Hint::default());
            b.library(LIST, vec![element])
        }
        "wildcard" | "annotated_type" | "parenthesized_expression" => b.visit_as(node.last(), hint),
        "catch_type" | "type_bound" => b.any_of(node.children(), hint),
        "class_literal" => {
            let instance = b.typed(node.first());
            b.library(CLASS, vec![instance])
        }
        "annotation" | "marker_annotation" => {
            let annotation = b.visit_as(node.field("name"), Want::Type);
            for argument in node.field("arguments").into_iter().flat_map(Node::children) {
                b.member(annotation, argument.field("key"), Want::Call);
                b.visit(argument.field("key").and(argument.field("value")).unwrap_or(argument));
            }
            ExprId::UNKNOWN
        }
        "cast_expression" => {
            let declared = b.typed(node.field("type"));
            b.visit_as(node.field("value"), declared);
            declared
        }
        "array_access" => {
            let array = b.visit(node.field("array"));
            b.visit(node.field("index"));
            b.step(array, Step::Index)
        }
        "ternary_expression" => {
            b.visit(node.field("condition"));
            b.any_of(node.children().skip(1), hint)
        }
        "instanceof_expression" => {
            b.visit(node.field("left"));
            let held = Held::annotated(b.typed(node.field("right")));
            b.variable(node.field("name"), held, Some(node.span().end));
            b.visit(node.field("pattern"))
        }
        "type_pattern" => {
            let held = Held::annotated(b.typed(node.first()));
            b.variable(node.last(), held, Some(node.span().end));
            ExprId::UNKNOWN
        }
        "string_literal"
        | "decimal_integer_literal"
        | "decimal_floating_point_literal"
        | "true"
        | "false"
        | "integral_type"
        | "floating_point_type"
        | "boolean_type" => ExprId::LITERAL,
        "null_literal" | "void_type" => ExprId::NOTHING,
        // The constants of an enum stand here without their type.
        "switch_label" if node.has("identifier") => ExprId::UNKNOWN,
        "block" | "for_statement" | "catch_clause" | "try_with_resources_statement" | "switch_block" => {
            b.block(node)
        }
        "enhanced_for_statement" => b.in_block(node, |b| {
            let iterated = b.visit(node.field("value"));
            let element = Held::inferred(b.step(iterated, Step::Element));
            let held = declared_type(b, node).map_or(element, |declared| Held::annotated(b.typed(declared)));
            b.variable(node.field("name"), held, node.field("body").map(|body| body.span().start));
            b.visit(node.field("body"))
        }),
        "return_statement" => b.returns(node.first()),
        _ => read_declaration(b, node, hint),
    }
}

fn read_declaration(b: &mut Builder, node: Node, hint: Hint) -> ExprId {
    match node.kind() {
        "local_variable_declaration"
        | "field_declaration"
        | "constant_declaration"
        | "resource"
        | "catch_formal_parameter" => {
            b.visit(node.child("modifiers"));
            let declared = declared_type(b, node).or(node.child("catch_type"));
            for declarator in node.fields("declarator").chain(node.field("name").map(|_| node)) {
                let held = b.held(declared, declarator.field("value"));
                let from = (!b.here().kind.has_members()).then(|| declarator.span().end);
                b.variable(declarator.field("name"), held, from);
            }
        }
        "lambda_expression" => return function(b, node, hint.expected),
        "method_declaration" | "constructor_declaration" | "annotation_type_element_declaration" => {
            let function = function(b, node, ExprId::UNKNOWN);
            let kind =
                if node.field("type").is_some() { BindingKind::Function } else { BindingKind::Constructor };
            b.bind(node.field("name"), kind, function);
        }
        "class_declaration"
        | "interface_declaration"
        | "enum_declaration"
        | "record_declaration"
        | "annotation_type_declaration" => class(b, node),
        "enum_constant" => {
            let owner = b.receiver();
            b.visit(node.field("arguments"));
            anonymous_class(b, node.field("body"), owner);
            b.variable(node.field("name"), Held::annotated(owner), None);
        }
        "package_declaration" => b.here().name = b.take(node.last()).into(),
        "import_declaration" => {
            let Some(path) = node.first() else { return ExprId::UNKNOWN };
            let imported = imported(b, path);
            b.note_import(node, imported);
            if node.has("asterisk") {
                b.here().wildcards.push(imported);
            } else {
                b.import(path.field("name"), BindingKind::Import, imported);
            }
        }
        _ => _ = b.visit_children(node),
    }
    ExprId::UNKNOWN
}

fn imported(b: &mut Builder, path: Node) -> ExprId {
    let outer = match path.field("scope") {
        Some(scope) => b.deeper(|b| imported(b, scope)),
        None => b.expr(Expr::Package("")),
    };
    b.member(outer, path.field("name").unwrap_or(path), Want::Any)
}

fn arguments(call: Node<'_>) -> impl Iterator<Item = Argument<'_>> {
    call.field("arguments").into_iter().flat_map(Node::children).map(Argument::plain)
}

fn declared_type<'n>(b: &Builder, node: Node<'n>) -> Option<Node<'n>> {
    node.field("type").filter(|declared| b.text(*declared) != "var")
}

fn generics(b: &mut Builder, node: Node) {
    for generic in node.field("type_parameters").into_iter().flat_map(Node::children) {
        let bound = b.typed(generic.child("type_bound"));
        b.generic(generic.child("type_identifier"), bound);
    }
}

fn function(b: &mut Builder, node: Node, expected: ExprId) -> ExprId {
    b.visit(node.child("modifiers"));
    b.in_scope(node, ScopeKind::Function, b.text(node.field("name")), |b| {
        generics(b, node);
        let list = node.field("parameters");
        let lone = list.filter(|list| list.kind() == "identifier");
        for parameter in list.into_iter().flat_map(Node::children).chain(lone) {
            b.visit(parameter.child("modifiers"));
            if let Some(rest) = parameter.child("variable_declarator") {
                let declared = parameter.children().find(|part| part.kind() != "modifiers");
                b.named_parameter(rest.field("name"), declared, ParameterForm::Rest, expected);
            } else {
                let name = parameter.field("name").or(Some(parameter));
                b.named_parameter(name, declared_type(b, parameter), ParameterForm::Required, expected);
            }
        }
        b.result(node.field("type"), expected);
        b.visit(node.child("throws"));
        b.visit(node.field("body"));
    })
}

fn class(b: &mut Builder, node: Node) {
    b.visit(node.child("modifiers"));
    let name = node.field("name");
    let kind = if node.kind() == "interface_declaration" { ScopeKind::Interface } else { ScopeKind::Class };
    let class = b.in_scope(node, kind, b.text(name), |b| {
        generics(b, node);
        b.add_bases(node.field("superclass").into_iter().flat_map(Node::children));
        let interfaces = node.field("interfaces").or(node.child("extends_interfaces")).and_then(Node::first);
        b.add_bases(interfaces.into_iter().flat_map(Node::children));
        for component in node.field("parameters").into_iter().flat_map(Node::children) {
            let value = b.typed(component.field("type"));
            b.variable(component.field("name"), Held::annotated(value), None);
            let accessor = b.in_scope(component, ScopeKind::Function, "", |b| b.here().result = value);
            b.bind(component.field("name"), BindingKind::Function, accessor);
        }
        b.visit_children(node.field("body"));
    });
    b.bind(name, BindingKind::Type, class);
}

fn anonymous_class(b: &mut Builder, body: Option<Node>, base: ExprId) {
    let Some(body) = body else { return };
    b.in_scope(body, ScopeKind::Class, "", |b| {
        b.here().bases.push(base);
        b.visit_children(body);
    });
}
