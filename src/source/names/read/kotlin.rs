//! Kotlin. A companion's members count as those of its class.

use crate::source::names::builder::{Argument, Builder, Held, Hint};
use crate::source::names::model::{BindingKind, CLASS, Expr, ExprId, ParameterForm, ScopeKind, Step, Want};
use crate::source::outline::SyntaxNode as Node;

const TYPES: [&str; 5] =
    ["user_type", "nullable_type", "function_type", "parenthesized_type", "non_nullable_type"];

pub fn read(b: &mut Builder, node: Node, hint: Hint) -> ExprId {
    match node.kind() {
        "identifier" => match b.text(node) {
            "null" => ExprId::NOTHING,
            "true" | "false" => ExprId::LITERAL,
            _ => b.name(node, hint.want),
        },
        "this_expression" => node.first().map(|label| b.typed(label)).unwrap_or_else(|| b.receiver()),
        "super_expression" => b.super_receiver(),
        "navigation_expression" => {
            let object = b.visit(node.first());
            let want = if node.has("::") { Want::Any } else { hint.want };
            if b.text(node.last()) != "class" {
                return b.member(object, node.last(), want);
            }
            let instance = b.step(object, Step::Instance);
            b.library(CLASS, vec![instance])
        }
        "callable_reference" => match node.child("user_type").map(|owner| b.typed(owner)) {
            Some(owner) => b.member(owner, node.child("identifier"), Want::Any),
            None => b.name(node.last(), Want::Any),
        },
        "call_expression" => call(b, node),
        "infix_expression" => {
            let left = b.visit(node.first());
            let callee = b.member(left, node.children().nth(1), Want::Call);
            b.call(node, callee, node.children().skip(2).map(Argument::plain))
        }
        "constructor_invocation" => {
            let class = b.visit_as(node.first(), Want::Type);
            b.call(node, class, arguments(node));
            class
        }
        "user_type" => user_type(b, node),
        "nullable_type"
        | "parenthesized_type"
        | "type_projection"
        | "parenthesized_expression"
        | "annotated_lambda"
        | "delegation_specifier"
        | "function_body" => b.visit_all(node.children(), hint).pop().unwrap_or_default(),
        "explicit_delegation" => b.visit_all(node.children(), Want::Any).first().copied().unwrap_or_default(),
        "unary_expression" => b.visit_as(node.field("argument"), hint),
        "binary_expression" if node.has("?:") => b.any_of(node.children(), hint),
        "as_expression" => {
            b.visit(node.field("left"));
            b.typed(node.field("right"))
        }
        "index_expression" => {
            let parts = b.visit_all(node.children(), Hint::default());
            b.step(parts.first().copied().unwrap_or_default(), Step::Index)
        }
        "string_literal" | "multiline_string_literal" | "number_literal" | "float_literal" => {
            b.visit_children(node);
            ExprId::LITERAL
        }
        "return_expression" | "throw_expression" => {
            b.visit_children(node);
            ExprId::NOTHING
        }
        "block" => b.block(node),
        "for_statement" | "when_subject" => {
            let bound = node.children().find(|child| child.kind().ends_with("variable_declaration"));
            let Some(bound) = bound else { return b.visit_children(node) };
            let mut rest = node.children().filter(|child| child.span().start >= bound.span().end);
            let value = b.visit(rest.next());
            if node.kind() == "when_subject" {
                variable(b, bound, value, Some(node.span().end));
                return ExprId::UNKNOWN;
            }
            b.in_block(node, |b| {
                let element = b.step(value, Step::Element);
                let body = rest.next();
                variable(b, bound, element, body.map(|body| body.span().start));
                b.visit(body)
            })
        }
        "catch_block" => b.in_block(node, |b| {
            let held = b.held(declared_type(node), None);
            b.variable(node.child("identifier"), held, None);
            b.visit(node.child("block"))
        }),
        "lambda_literal" => lambda(b, node, hint.expected, ExprId::UNKNOWN),
        "anonymous_function" | "secondary_constructor" => function(b, node),
        "function_type" => b.in_scope(node, ScopeKind::Function, "", |b| {
            for parameter in node.child("function_type_parameters").into_iter().flat_map(Node::children) {
                let declared =
                    if parameter.kind() == "parameter" { declared_type(parameter) } else { Some(parameter) };
                b.parameter(None, declared, ParameterForm::Required, ExprId::UNKNOWN);
            }
            b.result(node.last(), ExprId::UNKNOWN);
        }),
        _ => read_declaration(b, node),
    }
}

fn read_declaration(b: &mut Builder, node: Node) -> ExprId {
    match node.kind() {
        "function_declaration" | "property_declaration" => extension(b, node),
        "class_declaration" | "object_declaration" | "object_literal" => return class(b, node),
        "companion_object" => _ = b.visit_children(node.child("class_body")),
        "enum_entry" => {
            let owner = b.receiver();
            b.visit(node.child("value_arguments"));
            b.in_scope(node, ScopeKind::Class, "", |b| {
                b.here().bases.push(owner);
                b.visit_children(node.child("class_body"));
            });
            b.variable(node.child("identifier"), Held::annotated(owner), None);
        }
        "type_alias" => {
            let alias = b.in_scope(node, ScopeKind::Alias, b.text(node.field("type")), |b| {
                generics(b, node);
                b.here().result = b.typed(node.last());
            });
            b.bind(node.field("type"), BindingKind::Type, alias);
        }
        "package_header" => b.here().name = b.take(node.first()).into(),
        "import" => {
            let Some(path) = node.first() else { return ExprId::UNKNOWN };
            let root = b.expr(Expr::Package(""));
            let imported = path.children().fold(root, |outer, name| b.member(outer, name, Want::Any));
            b.note_import(node, imported);
            if node.has("*") {
                b.here().wildcards.push(imported);
            } else {
                b.import(node.after("as").or(path.last()), BindingKind::Import, imported);
            }
        }
        _ => _ = b.visit_children(node),
    }
    ExprId::UNKNOWN
}

/// The type after the colon.
fn declared_type(node: Node) -> Option<Node> {
    let colon = node.child(":")?.span().start;
    node.children().find(|child| child.span().start > colon && TYPES.contains(&child.kind()))
}

fn user_type(b: &mut Builder, node: Node) -> ExprId {
    let mut written = None;
    for part in node.children() {
        written = match (part.kind(), written) {
            ("identifier", None) => Some(b.name(part, Want::Type)),
            ("identifier", Some(outer)) => Some(b.member(outer, part, Want::Type)),
            ("type_arguments", Some(generic)) => Some(b.apply(generic, part)),
            _ => written,
        };
    }
    written.unwrap_or_default()
}

fn arguments(call: Node<'_>) -> impl Iterator<Item = Argument<'_>> {
    call.child("value_arguments").into_iter().flat_map(Node::children).map(|argument| Argument {
        value: argument.last(),
        label: argument.first().filter(|_| argument.has("=")),
        is_spread: argument.has("spread_expression"),
    })
}

fn call(b: &mut Builder, node: Node) -> ExprId {
    let trailing = node.child("annotated_lambda");
    // `f(a) { … }` is read as a call of a call.
    let is_split = |first: &Node| {
        trailing.is_some() && first.kind() == "call_expression" && !node.has("value_arguments")
    };
    let call = node.first().filter(is_split).unwrap_or(node);
    let (function, block) = (call.first(), trailing.and_then(|trailing| trailing.child("lambda_literal")));
    if let Some((function, block)) = function.filter(|it| it.kind() == "navigation_expression").zip(block)
        && let name @ ("let" | "also" | "use" | "takeIf" | "apply" | "run") = b.text(function.last())
    {
        let object = b.visit(function.first());
        let is_receiver = ["apply", "run"].contains(&name);
        let expected = b.library("Consumer", vec![object]);
        let block =
            b.deeper(|b| lambda(b, block, expected, if is_receiver { object } else { ExprId::UNKNOWN }));
        return if ["let", "use", "run"].contains(&name) { b.step(block, Step::Result) } else { object };
    }
    let callee = b.visit_as(function, Want::Call);
    let callee = b.apply(callee, call.child("type_arguments"));
    b.call(node, callee, arguments(call).chain(trailing.map(Argument::plain)))
}

fn lambda(b: &mut Builder, node: Node, expected: ExprId, receiver: ExprId) -> ExprId {
    b.in_scope(node, ScopeKind::Function, "", |b| {
        b.here().receiver = receiver;
        let list = node.child("lambda_parameters");
        for (position, parameter) in (0..).zip(list.into_iter().flat_map(Node::children)) {
            let value = b.step(expected, Step::Parameter(position));
            variable(b, parameter, value, None);
        }
        if list.is_none() {
            let value = b.step(expected, Step::Parameter(0));
            b.bind_as(node, "it", BindingKind::Variable, value);
        }
        let statements = node.children().filter(|child| child.kind() != "lambda_parameters");
        b.here().result = b.visit_all(statements, Hint::default()).pop().unwrap_or_default();
    })
}

fn variable(b: &mut Builder, node: Node, value: ExprId, from: Option<usize>) {
    if node.kind() == "multi_variable_declaration" {
        for (position, part) in (0..).zip(node.children()) {
            let value = b.step(value, Step::Part(position));
            variable(b, part, value, from);
        }
        return;
    }
    let held =
        declared_type(node).map_or(Held::inferred(value), |declared| Held::annotated(b.typed(declared)));
    b.variable(node.child("identifier"), held, from);
}

fn generics(b: &mut Builder, node: Node) {
    for generic in node.child("type_parameters").into_iter().flat_map(Node::children) {
        let bound = b.typed(declared_type(generic));
        b.generic(generic.child("identifier"), bound);
    }
}

/// A function or a property, inside an extension if a type stands before its name.
fn extension(b: &mut Builder, node: Node) {
    b.visit(node.child("modifiers"));
    let name =
        node.field("name").or(node.children().find(|child| child.kind().ends_with("variable_declaration")));
    let Some(name) = name else { return };
    let declare = |b: &mut Builder| {
        if node.kind() == "property_declaration" {
            return property(b, node, name);
        }
        let function = function(b, node);
        b.bind(name, BindingKind::Function, function);
    };
    let is_extended = |child: &Node| TYPES.contains(&child.kind()) && child.span().end <= name.span().start;
    let Some(extended) = node.children().find(is_extended) else { return declare(b) };
    b.in_scope(node, ScopeKind::Extension, "", |b| {
        generics(b, node);
        b.here().receiver = b.typed(extended);
        declare(b);
    });
}

fn property(b: &mut Builder, node: Node, name: Node) {
    let mut value = b.visit(node.after("="));
    for part in node.children() {
        match part.kind() {
            "getter" | "setter" => {
                let accessor = function(b, part);
                if part.kind() == "getter" && value == ExprId::UNKNOWN {
                    value = b.step(accessor, Step::Result);
                }
            }
            "property_delegate" => {
                let call = part.first().filter(|call| b.text(call.first()) == "lazy");
                let given = b.visit(call.map_or(Some(part), |call| call.child("annotated_lambda")));
                value = b.step(given, Step::Result);
            }
            _ => {}
        }
    }
    let from = (b.here().kind == ScopeKind::Function).then(|| node.span().end);
    variable(b, name, value, from);
}

fn function(b: &mut Builder, node: Node) -> ExprId {
    let is_extension = b.here().kind == ScopeKind::Extension;
    b.in_scope(node, ScopeKind::Function, b.text(node.field("name")), |b| {
        if !is_extension {
            generics(b, node);
        }
        // The defaults of an `actual` function stand in its `expect`.
        let is_actual = b.text(node.child("modifiers")).split_whitespace().any(|word| word == "actual");
        let usual = if is_actual { ParameterForm::Optional } else { ParameterForm::Required };
        let mut form = usual;
        for part in node.child("function_value_parameters").into_iter().flat_map(Node::children) {
            match part.kind() {
                "parameter_modifiers" if b.text(part).contains("vararg") => form = ParameterForm::Rest,
                "parameter_modifiers" => _ = b.visit(part),
                "parameter" => {
                    b.named_parameter(
                        part.child("identifier"),
                        declared_type(part),
                        std::mem::replace(&mut form, usual),
                        ExprId::UNKNOWN,
                    );
                }
                _ => {
                    b.visit(part);
                    b.here()
                        .parameters
                        .last_mut()
                        .into_iter()
                        .for_each(|parameter| parameter.form = ParameterForm::Optional);
                }
            }
        }
        b.result(declared_type(node), ExprId::UNKNOWN);
        b.visit(node.child("constructor_delegation_call"));
        match node.child("function_body") {
            Some(body) if body.has("=") => b.returns(Some(body)),
            body => b.visit(body.or(node.child("block"))),
        };
    })
}

fn class(b: &mut Builder, node: Node) -> ExprId {
    b.visit(node.child("modifiers"));
    let name = node.field("name");
    let kind = if node.has("interface") { ScopeKind::Interface } else { ScopeKind::Class };
    let class = b.in_scope(node, kind, b.text(name), |b| {
        generics(b, node);
        let list = node.child("primary_constructor").and_then(|it| it.child("class_parameters"));
        let constructor = b.in_scope(list.unwrap_or(node), ScopeKind::Function, "", |b| {
            for parameter in list.into_iter().flat_map(Node::children) {
                b.visit(parameter.child("modifiers"));
                let (name, default) = (parameter.child("identifier"), parameter.after("="));
                b.visit(default);
                let is_rest = b.text(parameter.child("modifiers")).contains("vararg");
                let form = if default.is_some() { ParameterForm::Optional } else { ParameterForm::Required };
                let held = b.parameter(
                    name,
                    declared_type(parameter),
                    if is_rest { ParameterForm::Rest } else { form },
                    ExprId::UNKNOWN,
                );
                b.in_parent(|b| b.variable(name, held, None));
            }
        });
        b.bind(name.filter(|_| list.is_some()), BindingKind::Constructor, constructor);
        b.add_bases(node.child("delegation_specifiers").into_iter().flat_map(Node::children));
        b.visit_children(node.child("class_body").or(node.child("enum_class_body")));
    });
    b.bind(name, BindingKind::Type, class);
    b.step(class, Step::Instance)
}
