//! Rust. An `impl` is an extension of its type, and what a macro is given is read as code.

use crate::source::names::builder::{Argument, Builder, Held, Hint};
use crate::source::names::model::{
    BindingKind, Expr, ExprId, LIST, ParameterForm, ScopeKind, SiteRole, Step, TUPLE, Want,
};
use crate::source::outline::SyntaxNode as Node;

const POSITIONS: [&str; 8] = ["0", "1", "2", "3", "4", "5", "6", "7"];

pub fn read(b: &mut Builder, node: Node, hint: Hint) -> ExprId {
    match node.kind() {
        "identifier" | "type_identifier" if b.text(node) == "Self" => {
            b.take(node);
            let receiver = b.receiver();
            b.step(receiver, Step::Class)
        }
        "identifier" => b.name(node, hint.want),
        "type_identifier" => b.name(node, Want::Type),
        "self" if hint.want != Want::Type => {
            b.take(node);
            b.receiver()
        }
        "self" | "super" | "crate" => {
            let keyword = b.take(node);
            b.name_at(keyword, node.span().start, Want::Type)
        }
        "scoped_identifier" | "scoped_type_identifier" => {
            let want = if hint.want == Want::Type { Want::Type } else { Want::Any };
            let path = node.field("path").map(|path| b.visit_as(path, Want::Type));
            segment(b, path, node.field("name"), want)
        }
        "field_expression" => {
            let value = b.visit(node.field("value"));
            b.member(value, node.field("field"), hint.want)
        }
        "generic_type" | "generic_function" | "generic_type_with_turbofish" => {
            let generic = b.visit_as(node.first(), hint);
            b.apply(generic, node.field("type_arguments"))
        }
        "reference_type"
        | "pointer_type"
        | "abstract_type"
        | "dynamic_type"
        | "bracketed_type"
        | "type_binding"
        | "reference_expression"
        | "unary_expression"
        | "parenthesized_expression"
        | "else_clause"
        | "unsafe_block"
        | "async_block" => b.visit_as(node.last(), hint),
        "qualified_type" => {
            b.visit(node.field("type"));
            b.visit_as(node.field("alias"), Want::Type)
        }
        "bounded_type" | "trait_bounds" => {
            b.any_of(node.children().filter(|it| it.kind() != "lifetime"), hint)
        }
        "array_type" => {
            b.visit(node.field("length"));
            let element = b.typed(node.field("element"));
            b.library(LIST, vec![element])
        }
        "tuple_type" => {
            let parts = b.all_typed(node.children());
            b.library(TUPLE, parts)
        }
        "tuple_expression" => {
            let parts = b.visit_all(node.children(), Hint::default());
            b.library(TUPLE, parts)
        }
        "primitive_type" | "string_literal" | "raw_string_literal" | "integer_literal" | "float_literal"
        | "boolean_literal" | "char_literal" => ExprId::LITERAL,
        "lifetime" | "label" | "mutable_specifier" | "visibility_modifier" => {
            b.take(node);
            ExprId::UNKNOWN
        }
        "try_expression" | "await_expression" => {
            let inner = b.visit(node.first());
            b.step(inner, if node.has("?") { Step::Unwrap } else { Step::Await })
        }
        "index_expression" => {
            let parts = b.visit_all(node.children(), Hint::default());
            let indexed = parts.first().copied().unwrap_or_default();
            if node.has("range_expression") { indexed } else { b.step(indexed, Step::Index) }
        }
        "type_cast_expression" => {
            b.visit(node.field("value"));
            b.typed(node.field("type"))
        }
        "call_expression" => {
            let callee = b.visit_as(node.field("function"), Want::Call);
            let given = node.field("arguments").into_iter().flat_map(Node::children);
            b.call(node, callee, given.filter(|it| it.kind() != "attribute_item").map(Argument::plain))
        }
        "struct_expression" => struct_expression(b, node),
        "macro_invocation" => invocation(b, node),
        // What stands in these follows no grammar.
        "token_tree" | "attribute_item" | "inner_attribute_item" => ExprId::UNKNOWN,
        "return_expression" | "break_expression" | "continue_expression" => {
            b.visit_children(node);
            ExprId::NOTHING
        }
        _ => read_statement(b, node, hint),
    }
}

fn read_statement(b: &mut Builder, node: Node, hint: Hint) -> ExprId {
    match node.kind() {
        "block" => b.in_block(node, |b| items(b, node)),
        "source_file" | "declaration_list" => items(b, node),
        "expression_statement" => {
            let value = b.visit(node.first());
            if node.has(";") { ExprId::NOTHING } else { value }
        }
        "let_declaration" | "let_condition" => {
            let held = b.held(node.field("type"), node.field("value"));
            b.visit(node.field("alternative"));
            pattern(b, node.field("pattern"), held, node.span().end);
            ExprId::UNKNOWN
        }
        "if_expression" | "while_expression" => b.in_block(node, |b| {
            b.visit(node.field("condition"));
            b.any_of(node.children().filter(|part| part.field_name() != "condition"), hint)
        }),
        "for_expression" => b.in_block(node, |b| {
            let iterated = b.visit(node.field("value"));
            let held = Held::inferred(b.step(iterated, Step::Element));
            pattern(b, node.field("pattern"), held, node.field("body").unwrap_or(node).span().start);
            b.visit(node.field("body"))
        }),
        "match_expression" => {
            let held = Held::inferred(b.visit(node.field("value")));
            let arms = node.field("body").into_iter().flat_map(Node::children);
            let values = arms.map(|arm| b.in_block(arm, |b| match_arm(b, arm, held))).collect();
            b.either(values)
        }
        "closure_expression" | "function_type" => function(b, node, hint.expected),
        _ => read_item(b, node),
    }
}

fn read_item(b: &mut Builder, node: Node) -> ExprId {
    let name = node.field("name");
    match node.kind() {
        "function_item" | "function_signature_item" => {
            let function = function(b, node, ExprId::UNKNOWN);
            b.bind(name, BindingKind::Function, function);
        }
        "struct_item" | "union_item" | "enum_item" | "enum_variant" | "trait_item" => {
            let kind = if node.kind() == "trait_item" { ScopeKind::Interface } else { ScopeKind::Class };
            let owner = (node.kind() == "enum_variant").then(|| b.expr(Expr::Declared(b.scope)));
            let declared = b.in_scope(node, kind, b.text(name), |b| {
                generics(b, node);
                b.here().bases.extend(owner);
                b.add_bases(node.field("bounds").into_iter().flat_map(Node::children));
                b.visit(node.field("body"));
                b.visit(node.field("value"));
            });
            b.bind(name, BindingKind::Type, declared);
        }
        "ordered_field_declaration_list" => {
            for (declared, position) in node.fields("type").zip(POSITIONS) {
                let value = b.typed(declared);
                b.bind_as(declared, position, BindingKind::Variable, value);
            }
        }
        "field_declaration" | "const_item" | "static_item" => {
            let held = b.held(node.field("type"), node.field("value"));
            b.variable(name, held, None);
        }
        "type_item" | "associated_type" => {
            let alias = b.in_scope(node, ScopeKind::Alias, b.text(name), |b| {
                generics(b, node);
                b.here().result = b.typed(node.field("type").or(node.field("bounds")));
            });
            b.bind(name, BindingKind::Type, alias);
        }
        "impl_item" => implementation(b, node),
        "mod_item" => module(b, node, None),
        "use_declaration" => use_tree(b, node, None, node.field("argument")),
        "extern_crate_declaration" => {
            let written = b.take(name);
            let module = b.expr(Expr::Module(written));
            b.note_import(node, module);
            b.bind(node.field("alias").or(name), BindingKind::Import, module);
        }
        "macro_definition" => b.bind(name, BindingKind::Function, ExprId::UNKNOWN),
        _ => _ = b.visit_children(node),
    }
    ExprId::UNKNOWN
}

/// Gives the value of the last.
fn items(b: &mut Builder, node: Node) -> ExprId {
    let (mut last, mut path) = (ExprId::NOTHING, None);
    for item in node.children() {
        match item.kind() {
            "attribute_item" if b.text(item.first().and_then(Node::first)) == "path" => {
                path = item.first().and_then(|attribute| attribute.field("value"));
            }
            "mod_item" => b.deeper(|b| module(b, item, path.take())),
            _ => last = b.visit(item),
        }
    }
    last
}

fn module(b: &mut Builder, node: Node, path: Option<Node>) {
    let name = b.text(node.field("name"));
    let module = match (node.field("body"), path) {
        (Some(body), _) => b.in_scope(node, ScopeKind::Namespace, name, |b| _ = b.visit(body)),
        (None, Some(path)) => {
            let file = format!("./{}", b.unquoted(path));
            b.expr(Expr::Module(&file))
        }
        (None, None) => {
            let inline =
                b.enclosing(|scope| scope.kind == ScopeKind::Namespace).map_or(".", |id| b.scope_name(id));
            let file = format!("./{inline}/{name}");
            b.expr(Expr::Module(&file))
        }
    };
    if node.field("body").is_none() {
        b.note_import(node, module);
    }
    b.bind(node.field("name"), BindingKind::Type, module);
}

fn segment(b: &mut Builder, path: Option<ExprId>, name: Option<Node>, want: Want) -> ExprId {
    match path {
        Some(path) => b.member(path, name, want),
        None => b.visit_as(
            name,
            if name.is_some_and(|name| name.kind() == "identifier") { want } else { Want::Type },
        ),
    }
}

/// A path inside a `use`, after the `prefix` of the braces around it.
fn use_path(b: &mut Builder, prefix: Option<ExprId>, node: Node, want: Want) -> ExprId {
    if let Some(prefix) = prefix.filter(|_| node.kind() == "self") {
        return prefix;
    }
    let outer = node.field("path").map(|path| b.deeper(|b| use_path(b, prefix, path, Want::Type)));
    segment(b, outer.or(prefix), node.field("name").or(Some(node)), want)
}

fn use_tree(b: &mut Builder, statement: Node, prefix: Option<(ExprId, Node)>, node: Option<Node>) {
    let Some(node) = node else { return };
    let outer = prefix.map(|(path, _)| path);
    let last_name = |path| Node::field(path, "name").unwrap_or(path);
    b.deeper(|b| match node.kind() {
        "use_list" => node.children().for_each(|part| use_tree(b, statement, prefix, Some(part))),
        "scoped_use_list" => {
            let path = node.field("path").map(|path| (use_path(b, outer, path, Want::Type), last_name(path)));
            use_tree(b, statement, path.or(prefix), node.field("list"));
        }
        "use_wildcard" => {
            let path = node.first().map(|path| use_path(b, outer, path, Want::Type));
            if let Some(opened) = path.or(outer) {
                b.note_import(statement, opened);
                b.here().wildcards.push(opened);
            }
        }
        _ => {
            let path = if node.kind() == "use_as_clause" { node.field("path") } else { None }.unwrap_or(node);
            let imported = use_path(b, outer, path, Want::Any);
            b.note_import(statement, imported);
            let name = prefix.filter(|_| path.kind() == "self").map_or(last_name(path), |(_, name)| name);
            b.import(node.field("alias").unwrap_or(name), BindingKind::Import, imported);
        }
    });
}

fn generics(b: &mut Builder, node: Node) {
    let listed = node.field("type_parameters").into_iter().flat_map(Node::children);
    for generic in listed.filter(|generic| generic.kind() != "lifetime_parameter") {
        let bound = b.typed(generic.field("bounds"));
        b.generic(generic.field("name"), bound);
    }
    for predicate in node.child("where_clause").into_iter().flat_map(Node::children) {
        let bound = b.typed(predicate.field("bounds"));
        b.visit(predicate.field("left"));
        b.constrain(b.text(predicate.field("left")), bound);
    }
}

fn implementation(b: &mut Builder, node: Node) {
    let declared = node.field("type");
    let owner = b.text(declared).split('<').next().and_then(|path| path.rsplit([':', ' ', '&']).next());
    b.in_scope(node, ScopeKind::Extension, owner.unwrap_or_default(), |b| {
        generics(b, node);
        b.here().receiver = b.typed(declared);
        b.add_bases(node.fields("trait"));
        b.visit(node.field("body"));
    });
}

fn function(b: &mut Builder, node: Node, expected: ExprId) -> ExprId {
    b.in_scope(node, ScopeKind::Function, b.text(node.field("name")), |b| {
        generics(b, node);
        let listed = node.field("parameters").into_iter().flat_map(Node::all_children);
        for parameter in
            listed.filter(|it| it.kind() == "_" || it.is_named() && !it.kind().ends_with("comment"))
        {
            let is_type = node.kind() == "function_type";
            let (bound, declared) = match parameter.kind() {
                "attribute_item" => continue,
                "parameter" => (parameter.field("pattern"), parameter.field("type")),
                _ => ((!is_type).then_some(parameter), is_type.then_some(parameter)),
            };
            let is_receiver = bound.is_some_and(|bound| bound.kind().starts_with("self"));
            let held = b.parameter(
                bound,
                declared,
                if is_receiver { ParameterForm::Receiver } else { ParameterForm::Required },
                expected,
            );
            if is_receiver {
                b.take(bound);
            } else {
                pattern(b, bound, held, parameter.span().end);
            }
        }
        b.result(node.field("return_type"), expected);
        if node.kind() == "closure_expression" {
            b.returns(node.field("body"))
        } else {
            b.visit(node.field("body"))
        };
    })
}

fn match_arm(b: &mut Builder, arm: Node, held: Held) -> ExprId {
    let Some(guarded) = arm.field("pattern") else { return b.visit(arm) };
    let bound = guarded.first().filter(|bound| bound.field_name() != "condition");
    pattern(b, bound, held, guarded.span().start);
    b.visit(guarded.field("condition"));
    b.visit(arm.field("value"))
}

fn pattern(b: &mut Builder, node: Option<Node>, held: Held, from: usize) {
    let Some(node) = node else { return };
    let parts =
        || node.all_children().filter(|it| it.kind() == "_" || it.is_named() && it.field_name() != "type");
    b.deeper(|b| match node.kind() {
        "identifier" if !b.text(node).starts_with(char::is_uppercase) => b.variable(node, held, Some(from)),
        "ref_pattern" | "mut_pattern" | "reference_pattern" | "or_pattern" | "captured_pattern" => {
            parts().for_each(|part| pattern(b, Some(part), held, from));
        }
        "tuple_pattern" | "slice_pattern" => {
            let is_gapped = node.has("remaining_field_pattern");
            for (position, part) in (0..).zip(parts()) {
                let value =
                    if is_gapped { ExprId::UNKNOWN } else { b.step(held.value, Step::Part(position)) };
                pattern(b, Some(part), Held::inferred(value), from);
            }
        }
        "tuple_struct_pattern" => {
            let variant = b.visit_as(node.field("type"), Want::Call);
            for (part, position) in parts().zip(POSITIONS) {
                let value = match b.text(node.field("type")) {
                    "Some" | "Ok" | "Poll::Ready" | "Ready" => b.step(held.value, Step::Unwrap),
                    "Err" => b.step(held.value, Step::Part(1)),
                    _ => b.expr(Expr::Member { of: variant, name: position, want: Want::Value }),
                };
                pattern(b, Some(part), Held::inferred(value), from);
            }
        }
        "struct_pattern" => {
            let owner = b.typed(node.field("type"));
            for field in parts() {
                let held = Held::inferred(b.member(owner, field.field("name"), Want::Value));
                match field.field("pattern") {
                    None => b.variable(field.field("name"), held, Some(from)),
                    inner => pattern(b, inner, held, from),
                }
            }
        }
        _ => _ = b.visit(node),
    });
}

fn struct_expression(b: &mut Builder, node: Node) -> ExprId {
    let value = b.typed(node.field("name"));
    for field in node.field("body").into_iter().flat_map(Node::children) {
        if field.kind().ends_with("field_initializer") && !field.has("..") {
            b.label(value, field.field("field").or(field.last()));
        }
        b.visit(field.last());
    }
    value
}

fn invocation(b: &mut Builder, node: Node) -> ExprId {
    let path = node.field("macro");
    if let Some(last) = path.map(|path| path.field("name").unwrap_or(path)) {
        // A macro is in force by the order of the text and by attributes, so it is found by its name.
        let name = b.text(last);
        let expr = b.expr(Expr::Spelled { name, qualifier: None, is_called: true });
        b.site(last, name, expr, SiteRole::Plain);
    }
    let Some(tokens) = node.child("token_tree") else { return ExprId::UNKNOWN };
    // In round or square brackets the tokens read as a tuple or an array, and in braces as items.
    let span = tokens.span();
    let span = if tokens.has("{") { span.start + 1..span.end.saturating_sub(1) } else { span };
    b.parse(span, |b, root| _ = b.visit(root));
    match b.text(path) {
        "vec" => b.library(LIST, Vec::new()),
        "format" => ExprId::LITERAL,
        "panic" | "todo" | "unimplemented" | "unreachable" => ExprId::NOTHING,
        _ => ExprId::UNKNOWN,
    }
}
