//! C#. A method with a `this` parameter lies in an extension of that parameter's type.

use crate::source::names::builder::{Argument, Builder, Held, Hint};
use crate::source::names::model::{
    BindingKind, CLASS, Expr, ExprId, GLOBAL_USING, LIST, ParameterForm, ScopeKind, Step, TUPLE, Want,
};
use crate::source::outline::SyntaxNode as Node;

/// What stands before a `?.` is bound under this name, since the grammar may put the member deep inside what follows.
const CONDITIONAL_RECEIVER: &str = "?";

pub fn read(b: &mut Builder, node: Node, hint: Hint) -> ExprId {
    match node.kind() {
        "identifier" | "generic_name" => name(b, None, Some(node), hint.want),
        "this" | "this_expression" => b.receiver(),
        "base" | "base_expression" => b.super_receiver(),
        "member_access_expression" | "qualified_name" => {
            let want = if node.kind() == "qualified_name" { Want::Type } else { Want::Value };
            let object = b.visit_as(node.field("expression").or(node.field("qualifier")), want);
            name(b, Some(object), node.field("name"), hint.want)
        }
        "alias_qualified_name" => {
            let root = b.expr(Expr::Package(""));
            name(b, Some(root), node.field("name"), hint.want)
        }
        "conditional_access_expression" => {
            let object = b.visit(node.field("condition"));
            let Some(access) = node.last() else { return object };
            b.in_block(access, |b| {
                b.bind_as(access, CONDITIONAL_RECEIVER, BindingKind::Variable, object);
                b.visit_as(access, hint)
            })
        }
        "member_binding_expression" => {
            let object = b.name_at(CONDITIONAL_RECEIVER, node.span().start, Want::Value);
            name(b, Some(object), node.field("name"), hint.want)
        }
        "invocation_expression" => {
            let callee = b.visit_as(node.field("function"), Want::Call);
            b.call(node, callee, arguments(node))
        }
        "object_creation_expression" | "implicit_object_creation_expression" => {
            creation(b, node, hint.expected)
        }
        "attribute" => {
            b.visit_as(node.field("name"), Want::Type);
            b.visit(node.child("attribute_argument_list"))
        }
        "element_access_expression" => {
            let object = b.visit(node.field("expression"));
            b.visit(node.field("subscript"));
            b.step(object, Step::Index)
        }
        "await_expression" => {
            let awaited = b.visit(node.first());
            b.step(awaited, Step::Await)
        }
        "cast_expression" | "as_expression" => {
            b.visit(node.field("value").or(node.field("left")));
            b.typed(node.field("type").or(node.field("right")))
        }
        "typeof_expression" => {
            let instance = b.typed(node.first());
            b.library(CLASS, vec![instance])
        }
        "parenthesized_expression"
        | "postfix_unary_expression"
        | "nullable_type"
        | "ref_type"
        | "arrow_expression_clause" => b.visit_as(node.first(), hint),
        "conditional_expression" => {
            b.visit(node.field("condition"));
            b.any_of(node.children().skip(1), hint)
        }
        "binary_expression" if node.has("??") => b.any_of(node.children(), hint),
        "assignment_expression" => {
            let assigned = b.visit(node.field("left"));
            b.visit_as(node.field("right"), assigned)
        }
        "array_type" => {
            let element = b.typed(node.field("type"));
            b.library(LIST, vec![element])
        }
        "tuple_type" => {
            let parts = b.all_typed(node.children().filter_map(|part| part.field("type")));
            b.library(TUPLE, parts)
        }
        "predefined_type" if ["object", "dynamic"].contains(&b.text(node)) => ExprId::UNKNOWN,
        "predefined_type" | "string_literal" | "integer_literal" | "real_literal" | "boolean_literal" => {
            ExprId::LITERAL
        }
        "null_literal" => ExprId::NOTHING,
        "modifier" => {
            b.take(node);
            ExprId::UNKNOWN
        }
        // These name members of a type that is not written beside them.
        "subpattern" | "anonymous_object_creation_expression" | "attribute_argument" => {
            b.visit_all(node.children().filter(|part| part.kind() != "identifier"), Hint::default());
            ExprId::UNKNOWN
        }
        "block"
        | "for_statement"
        | "using_statement"
        | "catch_clause"
        | "switch_section"
        | "switch_expression_arm" => b.block(node),
        "foreach_statement" => b.in_block(node, |b| {
            let iterated = b.visit(node.field("right"));
            let element = Held::inferred(b.step(iterated, Step::Element));
            let held = declared_type(node).map_or(element, |declared| Held::annotated(b.typed(declared)));
            b.variable(node.field("left"), held, None);
            b.visit(node.field("body"))
        }),
        "return_statement" => b.returns(node.first()),
        _ => read_declaration(b, node, hint),
    }
}

fn read_declaration(b: &mut Builder, node: Node, hint: Hint) -> ExprId {
    match node.kind() {
        "variable_declaration" => {
            for declarator in node.children().filter(|child| child.kind() == "variable_declarator") {
                let held = b.held(declared_type(node), declarator.after("="));
                b.variable(declarator.field("name"), held, None);
            }
        }
        "declaration_pattern" | "declaration_expression" | "catch_declaration" => {
            let held = b.held(declared_type(node), None);
            b.variable(node.field("name"), held, None);
        }
        "property_declaration" | "event_declaration" | "enum_member_declaration" => {
            attributes(b, node);
            let held = b.held(node.field("type"), node.field("value"));
            b.variable(node.field("name"), held, None);
            b.in_scope(node, ScopeKind::Function, "", |b| {
                b.bind_as(node, "value", BindingKind::Variable, held.value);
                b.visit(node.field("accessors"));
            });
        }
        "lambda_expression" | "anonymous_method_expression" => return function(b, node, hint.expected),
        "method_declaration"
        | "local_function_statement"
        | "constructor_declaration"
        | "delegate_declaration"
        | "operator_declaration"
        | "conversion_operator_declaration"
        | "indexer_declaration" => method(b, node),
        "class_declaration"
        | "struct_declaration"
        | "record_declaration"
        | "interface_declaration"
        | "enum_declaration" => class(b, node),
        "namespace_declaration" | "file_scoped_namespace_declaration" => {
            let (outer, own) = (b.here().name.clone(), b.take(node.field("name")));
            b.in_scope(node, ScopeKind::Package, own, |b| {
                if !outer.is_empty() {
                    b.here().name = format!("{outer}.{own}").into();
                }
                b.visit_all(node.children().skip(1), Hint::default());
            });
        }
        "using_directive" => using(b, node),
        _ => _ = b.visit_children(node),
    }
    ExprId::UNKNOWN
}

fn name(b: &mut Builder, object: Option<ExprId>, node: Option<Node>, want: Want) -> ExprId {
    let Some(node) = node else { return ExprId::UNKNOWN };
    let plain = node.first().unwrap_or(node);
    let named = match object {
        Some(object) => b.member(object, plain, want),
        None => b.name(plain, want),
    };
    b.apply(named, node.child("type_argument_list"))
}

fn arguments(call: Node<'_>) -> impl Iterator<Item = Argument<'_>> {
    let listed = call.child("argument_list").into_iter().flat_map(Node::children);
    listed.map(|it| Argument {
        value: it.last().or(it.child("this")),
        label: it.field("name"),
        is_spread: false,
    })
}

fn declared_type(node: Node) -> Option<Node> {
    node.field("type").filter(|declared| declared.kind() != "implicit_type")
}

fn attributes(b: &mut Builder, node: Node) {
    let is_heading =
        |child: &Node| ["attribute_list", "modifier", "explicit_interface_specifier"].contains(&child.kind());
    b.visit_all(node.children().filter(is_heading), Hint::default());
}

fn has_modifier(b: &Builder, node: Node, word: &str) -> bool {
    node.children().any(|child| child.kind() == "modifier" && b.text(child) == word)
}

fn creation(b: &mut Builder, node: Node, expected: ExprId) -> ExprId {
    let created = node.field("type").map(|declared| b.typed(declared));
    b.call(node, created.unwrap_or_default(), arguments(node));
    let created = created.unwrap_or(expected);
    for part in node.child("initializer_expression").into_iter().flat_map(Node::children) {
        match part
            .field("left")
            .filter(|left| part.kind() == "assignment_expression" && left.kind() == "identifier")
        {
            Some(property) => {
                let wanted = b.member(created, property, Want::Value);
                b.visit_as(part.field("right"), wanted)
            }
            None => b.visit(part),
        };
    }
    created
}

fn using(b: &mut Builder, node: Node) {
    let Some(path) = node.last() else { return };
    let imported = imported(b, path);
    b.note_import(node, imported);
    if let Some(alias) = node.field("name") {
        b.import(alias, BindingKind::Import, imported);
    } else if node.has("global") {
        b.bind_as(node, GLOBAL_USING, BindingKind::Import, imported);
    } else {
        b.here().wildcards.push(imported);
    }
}

fn imported(b: &mut Builder, path: Node) -> ExprId {
    let outer = match path.field("qualifier") {
        Some(qualifier) => b.deeper(|b| imported(b, qualifier)),
        None => b.expr(Expr::Package("")),
    };
    name(b, Some(outer), path.field("name").or(Some(path)), Want::Type)
}

fn generics(b: &mut Builder, node: Node) {
    for generic in node.child("type_parameter_list").into_iter().flat_map(Node::children) {
        b.generic(generic.field("name"), ExprId::UNKNOWN);
    }
    for clause in node.children().filter(|child| child.kind() == "type_parameter_constraints_clause") {
        let name = b.take(clause.first());
        for bound in b.all_typed(clause.children().filter_map(|constraint| constraint.field("type"))) {
            b.constrain(name, bound);
        }
    }
}

fn method(b: &mut Builder, node: Node) {
    let kind = match node.kind() {
        "constructor_declaration" => BindingKind::Constructor,
        "delegate_declaration" => BindingKind::Type,
        _ => BindingKind::Function,
    };
    let first = node.field("parameters").and_then(Node::first);
    let Some(extended) = first.filter(|first| has_modifier(b, *first, "this")) else {
        let function = function(b, node, ExprId::UNKNOWN);
        return b.bind(node.field("name"), kind, function);
    };
    b.in_scope(node, ScopeKind::Extension, "", |b| {
        generics(b, node);
        b.here().receiver = b.typed(extended.field("type"));
        let function = function(b, node, ExprId::UNKNOWN);
        b.bind(node.field("name"), kind, function);
    });
}

fn function(b: &mut Builder, node: Node, expected: ExprId) -> ExprId {
    attributes(b, node);
    let is_extension = b.here().kind == ScopeKind::Extension;
    b.in_scope(node, ScopeKind::Function, b.text(node.field("name")), |b| {
        if !is_extension {
            generics(b, node);
        }
        let Some(list) = node.field("parameters") else {
            b.visit(node.last());
            return;
        };
        if list.kind() == "implicit_parameter" {
            b.named_parameter(Some(list), None, ParameterForm::Required, expected);
        }
        for parameter in list.children().filter(|parameter| parameter.kind() == "parameter") {
            attributes(b, parameter);
            let default = parameter.after("=");
            b.visit(default);
            let form = if has_modifier(b, parameter, "this") {
                ParameterForm::Receiver
            } else if default.is_some() {
                ParameterForm::Optional
            } else {
                ParameterForm::Required
            };
            b.named_parameter(parameter.field("name"), parameter.field("type"), form, expected);
        }
        // The grammar leaves the parts of a `params` parameter in the list itself.
        if let Some(name) = list.field("name") {
            let held = b.parameter(Some(name), list.field("type"), ParameterForm::Rest, expected);
            b.variable(name, held, None);
        }
        b.result(node.field("returns").or(node.field("type")), expected);
        b.visit(node.child("constructor_initializer"));
        b.visit(node.field("accessors"));
        match node.field("body").or(node.field("value")) {
            Some(body) if body.kind() == "block" => b.visit(body),
            body => b.returns(body),
        };
    })
}

fn class(b: &mut Builder, node: Node) {
    attributes(b, node);
    let kind = if node.kind() == "interface_declaration" { ScopeKind::Interface } else { ScopeKind::Class };
    let class = b.in_scope(node, kind, b.text(node.field("name")), |b| {
        b.here().is_partial = has_modifier(b, node, "partial");
        generics(b, node);
        for base in node.child("base_list").into_iter().flat_map(Node::children) {
            match base.kind() {
                "argument_list" => _ = b.visit(base),
                "primary_constructor_base_type" => {
                    b.add_bases(base.children().take(1));
                    b.visit(base.child("argument_list"));
                }
                _ => b.add_bases([base].into_iter()),
            }
        }
        for parameter in node.child("parameter_list").into_iter().flat_map(Node::children) {
            let held = b.held(parameter.field("type"), parameter.after("="));
            b.variable(parameter.field("name"), held, None);
        }
        b.visit_children(node.field("body"));
    });
    b.bind(node.field("name"), BindingKind::Type, class);
}
