//! JavaScript and TypeScript, apart from their imports and exports.

use crate::source::names::builder::{Argument, Builder, Held, Hint};
use crate::source::names::model::{
    BindingKind, CALL_SIGNATURE, Expr, ExprId, LIST, ParameterForm, ScopeKind, Step, TUPLE, Want,
};
use crate::source::outline::SyntaxNode as Node;

use super::ecmascript_modules as modules;

pub fn read(b: &mut Builder, node: Node, hint: Hint) -> ExprId {
    match node.kind() {
        "identifier" | "shorthand_property_identifier" => b.name(node, hint.want),
        "this" | "this_type" => b.receiver(),
        "super" => b.super_receiver(),
        "member_expression" => {
            let object = b.visit(node.field("object"));
            b.member(object, node.field("property"), hint.want)
        }
        "subscript_expression" => {
            let object = b.visit(node.field("object"));
            match node.field("index") {
                Some(key) if key.kind() == "string" => b.member(object, key.first(), hint.want),
                index => {
                    b.visit(index);
                    b.step(object, Step::Index)
                }
            }
        }
        "call_expression" | "new_expression" => call(b, node),
        "parenthesized_expression" | "non_null_expression" | "instantiation_expression" => {
            b.visit_all(node.children(), hint).first().copied().unwrap_or_default()
        }
        "await_expression" => {
            let awaited = b.visit(node.first());
            b.step(awaited, Step::Await)
        }
        "as_expression" | "satisfies_expression" => {
            let declared = b.typed(node.children().nth(1));
            let value = b.visit_as(node.first(), declared);
            if node.kind() == "as_expression" && !node.has("const") { declared } else { value }
        }
        "ternary_expression" => {
            b.visit(node.field("condition"));
            b.any_of(node.children().skip(1), hint)
        }
        "binary_expression" if node.has("||") || node.has("??") => b.any_of(node.children(), hint),
        "assignment_expression" | "augmented_assignment_expression" => assignment(b, node),
        "string" | "template_string" | "number" | "true" | "false" | "regex" => {
            b.visit_children(node);
            ExprId::LITERAL
        }
        "null" | "undefined" => ExprId::NOTHING,
        "array" => {
            let expected = b.step(hint.expected, Step::Element);
            let element = b.any_of(node.children(), expected);
            b.library(LIST, vec![element])
        }
        "object" => object(b, node, hint.expected),
        "statement_block" | "for_statement" | "switch_body" => b.block(node),
        "for_in_statement" | "catch_clause" => b.in_block(node, |b| {
            let iterated = b.visit(node.field("right"));
            let element = if node.has("of") { b.step(iterated, Step::Element) } else { ExprId::UNKNOWN };
            pattern(b, node.field("left").or(node.field("parameter")), Held::inferred(element));
            b.visit(node.field("body"))
        }),
        "variable_declarator" => variable(b, node),
        "return_statement" => b.returns(node.first()),
        "function_declaration" | "generator_function_declaration" | "function_signature" => {
            let function = function(b, node, ExprId::UNKNOWN);
            b.bind(node.field("name"), BindingKind::Function, function);
            function
        }
        "arrow_function" | "function_expression" | "generator_function" => b.in_block(node, |b| {
            let function = function(b, node, hint.expected);
            b.bind(node.field("name"), BindingKind::Function, function);
            function
        }),
        "class_declaration"
        | "abstract_class_declaration"
        | "class"
        | "interface_declaration"
        | "enum_declaration" => class(b, node),
        "method_definition" | "method_signature" | "abstract_method_signature" => {
            method(b, node, ExprId::UNKNOWN)
        }
        "enum_body" => {
            for member in node.children() {
                if member.kind() == "property_identifier" {
                    b.variable(member, Held::default(), None);
                } else {
                    b.visit(member);
                }
            }
            ExprId::UNKNOWN
        }
        "public_field_definition" | "field_definition" | "property_signature" | "enum_assignment" => {
            b.visit_all(node.fields("decorator"), Hint::default());
            let held = b.held(node.field("type"), node.field("value"));
            b.variable(node.field("name").or(node.field("property")), held, None);
            ExprId::UNKNOWN
        }
        "internal_module" | "module" => {
            let name = node.field("name");
            let namespace = b.in_scope(node, ScopeKind::Namespace, b.text(name), |b| {
                _ = b.visit_children(node.field("body"))
            });
            b.bind(name, BindingKind::Type, namespace);
            ExprId::UNKNOWN
        }
        "import_statement" => modules::import(b, node),
        "export_statement" => modules::export(b, node),
        "jsx_attribute" => {
            b.label(ExprId::UNKNOWN, node.first());
            b.visit(node.children().nth(1))
        }
        "jsx_opening_element" | "jsx_self_closing_element" | "jsx_closing_element" => {
            // A tag in lower case is the browser's.
            let tag = node.field("name").filter(|tag| tag.kind() == "identifier");
            let is_built_in = b.text(tag).starts_with(char::is_lowercase);
            b.take(tag.filter(|_| is_built_in));
            b.visit_all(node.children().skip(usize::from(is_built_in)), Hint::default());
            ExprId::UNKNOWN
        }
        _ => read_type(b, node, hint),
    }
}

fn read_type(b: &mut Builder, node: Node, hint: Hint) -> ExprId {
    match node.kind() {
        "type_identifier" => b.name(node, Want::Type),
        "nested_type_identifier" | "nested_identifier" => {
            let module = b.visit_as(node.first(), Want::Any);
            b.member(module, node.last(), Want::Type)
        }
        "generic_type" => {
            let generic = b.visit_as(node.field("name"), Want::Type);
            b.apply(generic, node.field("type_arguments"))
        }
        "type_annotation" | "parenthesized_type" | "readonly_type" | "union_type" | "intersection_type"
        | "constraint" | "default_type" | "literal_type" | "optional_type" => b.any_of(node.children(), hint),
        "conditional_type" => {
            b.visit_all(node.children().take(2), hint);
            b.any_of(node.children().skip(2), hint)
        }
        "predefined_type" => match b.take(node) {
            "any" | "unknown" | "object" => ExprId::UNKNOWN,
            "void" | "never" => ExprId::NOTHING,
            _ => ExprId::LITERAL,
        },
        "array_type" => {
            let element = b.typed(node.first());
            b.library(LIST, vec![element])
        }
        "tuple_type" => {
            let parts = b.all_typed(node.children().map(|part| {
                part.field("type").filter(|_| part.has(":") || part.has("type_annotation")).unwrap_or(part)
            }));
            b.library(TUPLE, parts)
        }
        "type_query" => b.visit(node.first()),
        "lookup_type" => {
            let object = b.typed(node.first());
            match node.last().and_then(Node::first).filter(|key| key.kind() == "string") {
                Some(key) => b.member(object, key.first(), Want::Value),
                None => {
                    b.visit(node.last());
                    b.step(object, Step::Index)
                }
            }
        }
        "object_type" => b.in_scope(node, ScopeKind::Interface, "", |b| _ = b.visit_children(node)),
        "function_type" => function(b, node, ExprId::UNKNOWN),
        "call_signature" => {
            let function = function(b, node, ExprId::UNKNOWN);
            b.bind_as(node, CALL_SIGNATURE, BindingKind::Function, function);
            function
        }
        "type_alias_declaration" => {
            let alias = b.in_scope(node, ScopeKind::Alias, b.text(node.field("name")), |b| {
                generics(b, node);
                b.here().result = b.typed(node.field("value"));
            });
            b.bind(node.field("name"), BindingKind::Type, alias);
            ExprId::UNKNOWN
        }
        _ => b.visit_children(node),
    }
}

fn call(b: &mut Builder, node: Node) -> ExprId {
    if let Some(module) = modules::loaded(b, node) {
        return module;
    }
    let callee = b.visit_as(node.field("function").or(node.field("constructor")), Want::Call);
    let callee = b.apply(callee, node.field("type_arguments"));
    let list = node.field("arguments");
    // A tagged template has no list of arguments.
    if list.is_some_and(|list| list.kind() != "arguments") {
        b.visit(list);
        return b.step(callee, Step::Result);
    }
    let argument =
        |value| Argument { is_spread: Node::kind(value) == "spread_element", ..Argument::plain(value) };
    let result = b.call(node, callee, list.into_iter().flat_map(Node::children).map(argument));
    if node.kind() == "new_expression" { b.step(callee, Step::Instance) } else { result }
}

fn assignment(b: &mut Builder, node: Node) -> ExprId {
    let (Some(left), right) = (node.field("left"), node.field("right")) else {
        return b.visit_children(node);
    };
    if modules::assigned_export(b, left, right) {
        return ExprId::UNKNOWN;
    }
    let (object, property) = (left.field("object"), left.field("property"));
    let is_function =
        right.is_some_and(|right| ["arrow_function", "function_expression"].contains(&right.kind()));
    if is_function && object.is_some_and(|object| b.text(object.field("property")) == "prototype") {
        let owner = object.and_then(|object| object.field("object"));
        let constructor = b.visit(owner);
        let receiver = b.step(constructor, Step::Instance);
        return b.in_scope(node, ScopeKind::Extension, b.text(owner), |b| {
            b.here().receiver = receiver;
            let function = b.visit(right);
            b.bind(property, BindingKind::Function, function);
        });
    }
    let assigned = b.visit(left);
    let value = b.visit_as(right, assigned);
    if left.kind() == "identifier" {
        b.reassign(left, value);
    } else if b.text(object) == "this" {
        b.assign_member(property, Held::inferred(value));
    }
    value
}

fn variable(b: &mut Builder, node: Node) -> ExprId {
    let (name, declared, value) = (node.field("name"), node.field("type"), node.field("value"));
    if !modules::required(b, name, value) {
        let held = if declared.or(value).is_none() {
            Held::inferred(ExprId::NOTHING)
        } else {
            b.held(declared, value)
        };
        pattern(b, name, held);
    }
    ExprId::UNKNOWN
}

fn pattern(b: &mut Builder, node: Option<Node>, held: Held) {
    let Some(node) = node else { return };
    b.deeper(|b| match node.kind() {
        "identifier" | "shorthand_property_identifier_pattern" => b.variable(node, held, None),
        "assignment_pattern" | "object_assignment_pattern" => {
            b.visit(node.field("right"));
            pattern(b, node.field("left"), held);
        }
        "rest_pattern" => pattern(b, node.first(), held),
        "array_pattern" => {
            for part in node.children() {
                let commas =
                    node.all_children().filter(|it| it.kind() == "," && it.span().start < part.span().start);
                let held = Held::inferred(b.step(held.value, Step::Part(commas.count() as u32)));
                pattern(b, Some(part), held);
            }
        }
        "object_pattern" => {
            for part in node.children() {
                let key = part.field("key").or(part.field("left")).unwrap_or(part);
                let value = if key.first().is_none() {
                    b.member(held.value, key, Want::Value)
                } else {
                    ExprId::UNKNOWN
                };
                pattern(b, part.field("value").or(Some(part)), Held::inferred(value));
            }
        }
        _ => _ = b.visit(node),
    });
}

fn object(b: &mut Builder, node: Node, expected: ExprId) -> ExprId {
    let object = b.in_scope(node, ScopeKind::Object, "", |b| {
        b.here().bases.extend((expected != ExprId::UNKNOWN).then_some(expected));
        for part in node.children() {
            match part.kind() {
                "pair" if part.field("key").is_some_and(|key| key.kind() == "property_identifier") => {
                    let wanted = b.label(expected, part.field("key"));
                    let value = b.visit_as(part.field("value"), wanted);
                    b.variable(part.field("key"), Held::inferred(value), None);
                }
                "shorthand_property_identifier" => {
                    b.label(expected, part);
                    let value = b.visit(part);
                    b.variable(part, Held::inferred(value), None);
                }
                "method_definition" => {
                    let name = b.text(part.field("name"));
                    let wanted = b.expr(Expr::Member { of: expected, name, want: Want::Value });
                    method(b, part, wanted);
                }
                "spread_element" => {
                    let spread = b.visit(part.first());
                    b.here().bases.push(spread);
                }
                _ => _ = b.visit(part),
            }
        }
    });
    b.step(object, Step::Instance)
}

fn generics(b: &mut Builder, node: Node) {
    for generic in node.field("type_parameters").into_iter().flat_map(Node::children) {
        let (bound, default) = (b.typed(generic.field("constraint")), b.typed(generic.field("value")));
        b.generic(generic.field("name"), if bound == ExprId::UNKNOWN { default } else { bound });
    }
}

fn function(b: &mut Builder, node: Node, expected: ExprId) -> ExprId {
    b.in_scope(node, ScopeKind::Function, b.text(node.field("name")), |b| {
        // Such a function has a `this` of its own, which only its caller knows.
        if node.kind() == "function_expression"
            && b.enclosing(|scope| scope.kind == ScopeKind::Extension).is_none()
        {
            b.here().receiver = ExprId::NOTHING;
        }
        generics(b, node);
        let listed = node.field("parameters").into_iter().flat_map(Node::children);
        listed.chain(node.field("parameter")).for_each(|node| parameter(b, node, expected));
        b.result(node.field("return_type"), expected);
        match node.field("body") {
            Some(body) if body.kind() == "statement_block" => b.visit_children(body),
            body => b.returns(body),
        };
    })
}

fn parameter(b: &mut Builder, node: Node, expected: ExprId) {
    let (bound, declared) = (node.field("pattern").unwrap_or(node), node.field("type"));
    if bound.kind() == "this" {
        b.here().receiver = b.typed(declared);
        return;
    }
    b.visit_all(node.fields("decorator"), Hint::default());
    let default = node.field("value");
    let form = if bound.kind() == "rest_pattern" {
        ParameterForm::Rest
    } else if default.is_some() || ["optional_parameter", "assignment_pattern"].contains(&node.kind()) {
        ParameterForm::Optional
    } else {
        ParameterForm::Required
    };
    let name = bound.field("left").or(Some(bound)).filter(|name| name.kind() == "identifier");
    let held = b.parameter(name, declared, form, expected);
    b.visit_as(default, held.value);
    pattern(b, Some(bound), held);
    if node.has("accessibility_modifier") || node.has("readonly") {
        b.in_parent(|b| b.variable(name, held, None));
    }
}

fn method(b: &mut Builder, node: Node, expected: ExprId) -> ExprId {
    let (name, function) = (node.field("name"), function(b, node, expected));
    if name.is_some_and(|name| name.kind() == "computed_property_name") {
        return b.visit(name);
    }
    let kind = if b.text(name) == "constructor" { BindingKind::Constructor } else { BindingKind::Function };
    let value = if node.has("get") {
        b.step(function, Step::Result)
    } else if node.has("set") {
        ExprId::NOTHING
    } else {
        function
    };
    b.bind(name, kind, value);
    function
}

fn class(b: &mut Builder, node: Node) -> ExprId {
    b.visit_all(node.fields("decorator"), Hint::default());
    let kind = if node.kind() == "interface_declaration" { ScopeKind::Interface } else { ScopeKind::Class };
    let class = b.in_scope(node, kind, b.text(node.field("name")), |b| {
        generics(b, node);
        let heritage = node.child("class_heritage").into_iter().flat_map(Node::children);
        for clause in heritage.chain(node.child("extends_type_clause")) {
            if ["implements_clause", "extends_type_clause"].contains(&clause.kind()) {
                b.add_bases(clause.children());
                continue;
            }
            let base =
                b.visit(if clause.kind() == "extends_clause" { clause.field("value") } else { Some(clause) });
            let base = b.apply(base, clause.field("type_arguments"));
            let base = b.step(base, Step::Instance);
            b.here().bases.push(base);
        }
        for member in node.field("body").into_iter().flat_map(Node::children) {
            if member.kind() == "property_identifier" {
                b.variable(member, Held::default(), None);
            } else {
                b.visit(member);
            }
        }
    });
    b.bind(node.field("name"), BindingKind::Type, class);
    class
}
