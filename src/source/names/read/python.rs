//! Python. A name is in force throughout its function, and an assignment is its declaration.

use crate::source::names::builder::{Argument, Builder, Held, Hint};
use crate::source::names::model::{
    BindingKind, Expr, ExprId, LIST, ParameterForm, ScopeKind, Step, TUPLE, Want,
};
use crate::source::outline::SyntaxNode as Node;

pub fn read(b: &mut Builder, node: Node, hint: Hint) -> ExprId {
    match node.kind() {
        "identifier" | "attribute" if hint.want == Want::Type && last_name(b.text(node)) == "Self" => {
            b.receiver()
        }
        "identifier" => b.name(node, hint.want),
        "attribute" => {
            let object = b.visit(node.field("object"));
            b.member(object, node.field("attribute"), hint.want)
        }
        "member_type" => {
            let object = b.visit(node.first());
            b.member(object, node.last(), hint.want)
        }
        "call" => call(b, node),
        "subscript" => subscript(b, node, hint),
        "generic_type" => {
            let generic = b.name(node.first(), Want::Type);
            b.apply(generic, node.child("type_parameter"))
        }
        "type" | "parenthesized_expression" | "expression_statement" => b.any_of(node.children(), hint),
        "boolean_operator" | "union_type" => b.any_of(node.children(), hint),
        "binary_operator" if hint.want == Want::Type => b.any_of(node.children(), hint),
        "conditional_expression" => {
            let parts = b.visit_all(node.children(), hint);
            b.either(parts.into_iter().step_by(2).collect())
        }
        "await" => {
            let awaited = b.visit(node.first());
            b.step(awaited, Step::Await)
        }
        "string" if hint.want == Want::Type => forward_reference(b, node),
        "string" | "concatenated_string" | "integer" | "float" | "true" | "false" => {
            b.take(node.child("string_start"));
            b.visit_children(node);
            ExprId::LITERAL
        }
        "none" => ExprId::NOTHING,
        "list" if hint.want == Want::Type => {
            let parts = b.all_typed(node.children());
            b.library(TUPLE, parts)
        }
        "list" | "set" => {
            let element = b.any_of(node.children(), Hint::default());
            b.library(LIST, vec![element])
        }
        "tuple" | "expression_list" => {
            let parts = b.visit_all(node.children(), Hint::default());
            b.library(TUPLE, parts)
        }
        "dictionary" => {
            b.visit_children(node);
            b.library("dict", Vec::new())
        }
        "list_comprehension" | "set_comprehension" | "generator_expression" | "dictionary_comprehension" => {
            comprehension(b, node)
        }
        "block" => b.block(node),
        "assignment" => assignment(b, node),
        "named_expression" => {
            let value = b.visit(node.field("value"));
            b.variable(node.field("name"), Held::inferred(value), Some(node.span().end));
            value
        }
        "for_statement" | "for_in_clause" => for_loop(b, node),
        "with_item" => alias(b, node.first(), Step::Enter),
        "except_clause" => b.in_block(node, |b| {
            node.children().for_each(|child| _ = alias(b, Some(child), Step::Instance));
            ExprId::UNKNOWN
        }),
        "return_statement" => b.returns(node.first()),
        "function_definition" | "lambda" => function(b, node, &[], hint),
        "decorated_definition" => decorated(b, node),
        "class_definition" => class(b, node),
        "import_statement" | "import_from_statement" => import(b, node),
        "type_alias_statement" => {
            let value = b.visit_as(node.field("right"), Want::Type);
            let name =
                node.field("left").and_then(|left| left.descendants().find(|it| it.kind() == "identifier"));
            b.bind(name, BindingKind::Type, value);
            ExprId::UNKNOWN
        }
        // The grammar reads the patterns of a `match` as dotted names, which may bind or may refer.
        "case_pattern" => ExprId::UNKNOWN,
        _ => b.visit_children(node),
    }
}

fn last_name(dotted: &str) -> &str {
    dotted.rsplit(['.', '@']).next().unwrap_or(dotted)
}

fn call(b: &mut Builder, node: Node) -> ExprId {
    let (function, list) = (node.field("function"), node.field("arguments"));
    let first = list.and_then(Node::first);
    match last_name(b.text(function)) {
        "super" => {
            b.visit(list);
            return b.super_receiver();
        }
        "cast" if list.is_some_and(|list| list.children().count() == 2) => {
            b.visit(function);
            b.visit(list.and_then(Node::last));
            return b.typed(first);
        }
        "TypeVar" => {
            b.visit(function);
            let is_bound = |argument: &Node| b.text(argument.field("name")) == "bound";
            let bound = list.into_iter().flat_map(Node::children).find(is_bound);
            let bound = b.typed(bound.and_then(|bound| bound.field("value")));
            return b.expr(Expr::Generic { at: node.span().start as u32, bound });
        }
        _ => {}
    }
    let callee = b.visit_as(function, Want::Call);
    let Some(list) = list else { return ExprId::UNKNOWN };
    if list.kind() != "argument_list" {
        return b.call(node, callee, [Argument::plain(list)].into_iter());
    }
    b.call(node, callee, list.children().map(argument))
}

fn argument(node: Node) -> Argument {
    match node.kind() {
        "keyword_argument" => {
            Argument { value: node.field("value"), label: node.field("name"), is_spread: false }
        }
        kind => Argument { is_spread: kind.ends_with("_splat"), ..Argument::plain(node) },
    }
}

fn subscript(b: &mut Builder, node: Node, hint: Hint) -> ExprId {
    let value = b.visit_as(node.field("value"), hint);
    let is_typing = ["Optional", "Union", "Callable"].contains(&last_name(b.text(node.field("value"))));
    if last_name(b.text(node.field("value"))) == "Literal" {
        return ExprId::LITERAL;
    }
    if hint.want == Want::Type || is_typing {
        let arguments = b.all_typed(node.fields("subscript"));
        return b.expr(Expr::Apply(value, arguments));
    }
    b.visit_all(node.fields("subscript"), Hint::default());
    if node.has("slice") { value } else { b.step(value, Step::Index) }
}

fn forward_reference(b: &mut Builder, node: Node) -> ExprId {
    let mut written = ExprId::UNKNOWN;
    if let Some(content) = node.child("string_content") {
        b.parse(content.span(), |b, root| written = b.visit_as(root.first(), Want::Type));
    }
    written
}

fn comprehension(b: &mut Builder, node: Node) -> ExprId {
    let mut element = ExprId::UNKNOWN;
    b.in_scope(node, ScopeKind::Block, "", |b| {
        b.visit_all(node.children().skip(1), Hint::default());
        element = b.visit(node.field("body"));
    });
    b.library(LIST, vec![element])
}

fn for_loop(b: &mut Builder, node: Node) -> ExprId {
    let iterated = b.visit(node.field("right"));
    let element = b.step(iterated, Step::Element);
    let from = node.field("body").map(|body| body.span().start);
    let bind = |b: &mut Builder| target(b, node.field("left"), Held::inferred(element), from);
    if from.is_some() {
        b.in_block(node, bind)
    } else {
        bind(b)
    }
    b.visit(node.field("body"));
    b.visit(node.field("alternative"))
}

/// `value as name`, in a `with` or an `except`.
fn alias(b: &mut Builder, node: Option<Node>, step: Step) -> ExprId {
    let Some(pattern) = node.filter(|node| node.kind() == "as_pattern") else { return b.visit(node) };
    let value = b.visit(pattern.first());
    let held = Held::inferred(b.step(value, step));
    target(b, pattern.field("alias").and_then(Node::first), held, Some(pattern.span().end));
    ExprId::UNKNOWN
}

fn assignment(b: &mut Builder, node: Node) -> ExprId {
    let (declared, value) = (node.field("type"), node.field("right"));
    let held = if last_name(b.text(declared)) == "TypeAlias" {
        Held::inferred(b.visit_as(value, Want::Type))
    } else {
        b.held(declared, value)
    };
    target(b, node.field("left"), held, Some(node.span().end));
    held.value
}

fn target(b: &mut Builder, node: Option<Node>, held: Held, from: Option<usize>) {
    let Some(node) = node else { return };
    match node.kind() {
        "identifier" => b.variable(node, held, from),
        "pattern_list" | "tuple_pattern" | "list_pattern" | "tuple" | "list" => {
            for (position, part) in (0..).zip(node.children()) {
                let held = Held::inferred(b.step(held.value, Step::Part(position)));
                b.deeper(|b| target(b, Some(part), held, from));
            }
        }
        "list_splat_pattern" => b.variable(node.first(), Held::default(), from),
        _ => {
            b.visit(node);
            if node.kind() == "attribute" && b.text(node.field("object")) == "self" {
                b.assign_member(node.field("attribute"), held);
            }
        }
    }
}

fn decorated(b: &mut Builder, node: Node) -> ExprId {
    let decorators = || node.children().filter(|child| child.kind() == "decorator");
    b.visit_all(decorators(), Hint::default());
    let names: Vec<&str> = decorators().map(|decorator| last_name(b.text(decorator.first()))).collect();
    match node.field("definition") {
        Some(definition) if definition.kind() == "function_definition" => {
            function(b, definition, &names, Hint::default())
        }
        definition => b.visit(definition),
    }
}

fn function(b: &mut Builder, node: Node, decorators: &[&str], hint: Hint) -> ExprId {
    let name = node.field("name");
    let is_method =
        b.here().kind == ScopeKind::Class && name.is_some() && !decorators.contains(&"staticmethod");
    let is_of_class = decorators.contains(&"classmethod") || b.text(name) == "__new__";
    let function = b.in_scope(node, ScopeKind::Function, b.text(name), |b| {
        generics(b, node);
        let mut parameters = node.field("parameters").into_iter().flat_map(Node::children).peekable();
        if let Some(first) = parameters.next_if(|first| is_method && !b.text(*first).starts_with('*')) {
            let receiver = b.receiver();
            let value = if is_of_class { b.step(receiver, Step::Class) } else { receiver };
            b.visit_as(first.field("type"), Want::Type);
            b.variable(first.first().unwrap_or(first), Held::annotated(value), None);
        }
        let mut is_keyword = false;
        parameters.for_each(|node| parameter(b, node, hint.expected, &mut is_keyword));
        b.result(node.field("return_type"), hint.expected);
        if name.is_some() {
            b.visit_children(node.field("body"))
        } else {
            b.returns(node.field("body"))
        };
    });
    let (kind, value) = if decorators.iter().any(|name| name.ends_with("property")) {
        (BindingKind::Function, b.step(function, Step::Result))
    } else if decorators.iter().any(|name| ["setter", "deleter"].contains(name)) {
        (BindingKind::Function, ExprId::NOTHING)
    } else if b.text(name) == "__init__" {
        (BindingKind::Constructor, function)
    } else {
        (BindingKind::Function, function)
    };
    b.bind(name, kind, value);
    function
}

fn parameter(b: &mut Builder, node: Node, expected: ExprId, is_keyword: &mut bool) {
    if node.kind().ends_with("_separator") {
        *is_keyword |= node.kind() == "keyword_separator";
        return;
    }
    let pattern =
        if node.kind() == "typed_parameter" { node.first() } else { node.field("name") }.unwrap_or(node);
    let is_rest = pattern.kind().ends_with("splat_pattern");
    *is_keyword |= pattern.kind() == "dictionary_splat_pattern";
    let default = node.field("value");
    // A default is worked out where the function is declared.
    b.in_parent(|b| _ = b.visit(default));
    if is_rest {
        b.parameter(pattern.first(), node.field("type"), ParameterForm::Rest, ExprId::UNKNOWN);
        let held = Held::inferred(b.library(if *is_keyword { "dict" } else { LIST }, Vec::new()));
        b.variable(pattern.first(), held, None);
    } else {
        let form = if default.is_some() { ParameterForm::Optional } else { ParameterForm::Required };
        b.named_parameter(Some(pattern), node.field("type"), form, expected);
    }
    b.here().parameters.last_mut().into_iter().for_each(|parameter| parameter.is_keyword = *is_keyword);
    *is_keyword |= is_rest;
}

fn generics(b: &mut Builder, node: Node) {
    for written in node.field("type_parameters").into_iter().flat_map(Node::children).filter_map(Node::first)
    {
        let is_bounded = written.kind() == "constrained_type";
        let bound = b.typed(written.last().filter(|_| is_bounded));
        b.generic(if is_bounded { written.first() } else { Some(written) }, bound);
    }
}

fn class(b: &mut Builder, node: Node) -> ExprId {
    let listed = || node.field("superclasses").into_iter().flat_map(Node::children);
    let is_option = |base: &Node| base.kind() == "keyword_argument";
    b.visit_all(listed().filter(is_option).filter_map(|option| option.field("value")), Hint::default());
    let bases = b.all_typed(listed().filter(|base| !is_option(base)));
    // `Generic[T]` and `Base[T]` both make a type parameter of `T`.
    let arguments = listed().flat_map(|base| base.fields("subscript")).filter(|it| it.kind() == "identifier");
    let variables = arguments.map(|name| b.name_at(b.text(name), name.span().start, Want::Type)).collect();
    let is_protocol =
        listed().any(|base| last_name(b.text(base.field("value").unwrap_or(base))) == "Protocol");
    let class = b.in_scope(node, ScopeKind::Class, b.text(node.field("name")), |b| {
        (b.here().bases, b.here().generics) = (bases, variables);
        generics(b, node);
        b.visit_children(node.field("body"));
        if is_protocol {
            b.here().kind = ScopeKind::Interface;
        }
    });
    b.bind(node.field("name"), BindingKind::Type, class);
    ExprId::UNKNOWN
}

fn import(b: &mut Builder, node: Node) -> ExprId {
    let from =
        node.field("module_name").map(|module| b.take(module)).map(|module| b.expr(Expr::Module(module)));
    if node.has("wildcard_import") {
        b.here().wildcards.extend(from);
        from.inspect(|module| b.note_import(node, *module));
    }
    for imported in node.fields("name") {
        let (path, alias) = (imported.field("name").unwrap_or(imported), imported.field("alias"));
        let whole = match from {
            Some(module) => b.member(module, path, Want::Any),
            None => {
                let dotted = b.take(path);
                b.expr(Expr::Module(dotted))
            }
        };
        b.note_import(node, whole);
        // `import a.b` binds `a`.
        let binds_top = from.is_none() && alias.is_none();
        let value = if binds_top { b.expr(Expr::Module(b.text(path.first()))) } else { whole };
        b.import(alias.or(path.first()), BindingKind::Import, value);
    }
    ExprId::UNKNOWN
}
