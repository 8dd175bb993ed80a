//! Go. A method lies in an extension of its receiver's type, and an embedded field is a base.

use crate::source::names::builder::{Argument, Builder, Held, Hint};
use crate::source::names::model::{
    BindingKind, Expr, ExprId, LIST, MAP, ParameterForm, ScopeId, ScopeKind, SiteRole, Step, TUPLE, Want,
};
use crate::source::outline::SyntaxNode as Node;

pub fn read(b: &mut Builder, node: Node, hint: Hint) -> ExprId {
    // The grammar takes the function in `New[int, string]` for a type.
    let type_or_generic = if hint.want == Want::Any { Want::Any } else { Want::Type };
    match node.kind() {
        "identifier" => b.name(node, hint.want),
        "type_identifier" => b.name(node, type_or_generic),
        "selector_expression" => {
            let operand = b.visit(node.field("operand"));
            b.member(operand, node.field("field"), hint.want)
        }
        "qualified_type" => {
            let package = b.name(node.field("package"), Want::Type);
            b.member(package, node.field("name"), type_or_generic)
        }
        "generic_type" | "type_instantiation_expression" => {
            let generic = b.visit_as(node.field("type"), Want::Any);
            b.apply(generic, node.field("type_arguments"))
        }
        "pointer_type"
        | "parenthesized_type"
        | "parenthesized_expression"
        | "type_elem"
        | "type_constraint"
        | "literal_element" => b.any_of(node.children(), hint),
        "slice_type" | "array_type" | "implicit_length_array_type" | "channel_type" => {
            b.visit(node.field("length"));
            let element = b.typed(node.last());
            b.library(LIST, vec![element])
        }
        "map_type" => {
            let parts = b.all_typed(node.children());
            b.library(MAP, parts)
        }
        "struct_type" | "interface_type" => named_type(b, node, Some(node)),
        "unary_expression" => {
            let operand = b.visit_as(node.field("operand"), hint);
            if node.has("<-") { b.step(operand, Step::Element) } else { operand }
        }
        "index_expression" => {
            let operand = b.visit_as(node.field("operand"), hint);
            b.visit(node.field("index"));
            b.step(operand, Step::Index)
        }
        "slice_expression" => {
            b.visit_all(node.children(), Hint::default()).first().copied().unwrap_or_default()
        }
        "type_assertion_expression" | "type_conversion_expression" => {
            b.visit(node.field("operand"));
            b.typed(node.field("type"))
        }
        "call_expression" => call(b, node),
        "composite_literal" => {
            let value = b.typed(node.field("type"));
            node.field("body").map_or(value, |body| literal(b, body, value, node.has("map_type")))
        }
        "literal_value" => literal(b, node, hint.expected, false),
        "interpreted_string_literal"
        | "raw_string_literal"
        | "int_literal"
        | "float_literal"
        | "true"
        | "false" => ExprId::LITERAL,
        "nil" => ExprId::NOTHING,
        "block"
        | "if_statement"
        | "for_statement"
        | "expression_switch_statement"
        | "expression_case"
        | "default_case"
        | "communication_case" => b.block(node),
        "type_switch_statement" => b.in_block(node, |b| type_switch(b, node)),
        "short_var_declaration" | "var_spec" | "const_spec" => variables(b, node),
        "receive_statement" if node.has(":=") => variables(b, node),
        "range_clause" if node.has(":=") => {
            let ranged = b.visit(node.field("right"));
            for (name, step) in
                node.field("left").into_iter().flat_map(Node::children).zip([Step::Key, Step::Index])
            {
                let held = Held::inferred(b.step(ranged, step));
                b.variable(name, held, Some(node.span().end));
            }
            ExprId::UNKNOWN
        }
        "function_declaration" | "func_literal" | "function_type" | "method_elem" => {
            let function = function(b, node);
            b.bind(node.field("name"), BindingKind::Function, function);
            function
        }
        "method_declaration" => method(b, node),
        "type_spec" => {
            let declared = named_type(b, node, node.field("type"));
            b.bind(node.field("name"), BindingKind::Type, declared);
            ExprId::UNKNOWN
        }
        "type_alias" => {
            let value = b.visit_as(node.field("type"), Want::Type);
            b.bind(node.field("name"), BindingKind::Type, value);
            ExprId::UNKNOWN
        }
        "package_clause" => {
            b.here().name = b.take(node.first()).into();
            ExprId::UNKNOWN
        }
        "import_spec" => import(b, node),
        _ => b.visit_children(node),
    }
}

fn call(b: &mut Builder, node: Node) -> ExprId {
    let given = || node.field("arguments").into_iter().flat_map(Node::children);
    let function = node.field("function");
    if ["new", "make", "append"].contains(&b.text(function)) {
        b.take(function);
        let values = b.visit_all(given(), Want::Any);
        return b.step(values.first().copied().unwrap_or_default(), Step::Instance);
    }
    let callee = b.visit_as(function, Want::Call);
    let callee = b.apply(callee, node.field("type_arguments"));
    // A lone call may hand on several results.
    let is_lone = given().count() == 1;
    let argument =
        |value: Node<'_>| value.kind() == "variadic_argument" || is_lone && value.kind() == "call_expression";
    b.call(
        node,
        callee,
        given().map(|value| Argument { is_spread: argument(value), ..Argument::plain(value) }),
    )
}

fn literal(b: &mut Builder, node: Node, of_type: ExprId, is_map: bool) -> ExprId {
    let element = b.step(of_type, Step::Index);
    for part in node.children() {
        let key = part.field("key").and_then(Node::first);
        if let Some(name) = key.filter(|key| key.kind() == "identifier") {
            // The key of a struct is a field, and that of a map is a value.
            b.label(of_type, name);
            let value = b.name_at(b.text(name), name.span().start, Want::Value);
            b.site(name, b.text(name), value, if is_map { SiteRole::Plain } else { SiteRole::Label });
        } else {
            b.visit(key);
        }
        b.visit_as(part.field("value").unwrap_or(part), element);
    }
    of_type
}

fn type_switch(b: &mut Builder, node: Node) -> ExprId {
    b.visit(node.field("initializer"));
    let switched = b.visit(node.field("value"));
    for case in node.children().filter(|child| child.kind().ends_with("_case")) {
        b.in_block(case, |b| {
            let types = b.all_typed(case.fields("type"));
            let value = if let [only] = types[..] { only } else { switched };
            b.variable(node.field("alias").and_then(Node::first), Held::annotated(value), None);
            b.visit(case.child("statement_list"));
        });
    }
    ExprId::UNKNOWN
}

fn variables(b: &mut Builder, node: Node) -> ExprId {
    let names: Vec<Node> =
        node.field("left").map_or_else(|| node.fields("name").collect(), |left| left.children().collect());
    let right = node.field("right").or(node.field("value"));
    let given: Vec<Node> = match right {
        Some(list) if list.kind() == "expression_list" => list.children().collect(),
        _ => right.into_iter().collect(),
    };
    let declared = node.field("type").map(|declared| b.typed(declared));
    let values = b.visit_all(given.iter().copied(), Hint::default());
    let is_unpacked = names.len() > 1 && matches!(given[..], [only] if only.kind() == "call_expression");
    let from = (b.scope != ScopeId::FILE).then(|| node.span().end);
    for (position, name) in names.into_iter().enumerate() {
        let value = if is_unpacked {
            b.step(values[0], Step::Part(position as u32))
        } else {
            values.get(position).copied().unwrap_or_default()
        };
        b.variable(name, declared.map_or(Held::inferred(value), Held::annotated), from);
    }
    ExprId::UNKNOWN
}

fn generics(b: &mut Builder, node: Node) {
    for declaration in node.field("type_parameters").into_iter().flat_map(Node::children) {
        let bound = b.typed(declaration.field("type"));
        declaration.fields("name").for_each(|name| b.generic(Some(name), bound));
    }
}

fn function(b: &mut Builder, node: Node) -> ExprId {
    b.in_scope(node, ScopeKind::Function, b.text(node.field("name")), |b| {
        generics(b, node);
        // A parameter often has the name of the package of its type, so it is in force only in the body.
        let from = Some(node.field("body").map_or(node.span().end, |body| body.span().start));
        for declaration in node.field("parameters").into_iter().flat_map(Node::children) {
            let form = if declaration.has("...") { ParameterForm::Rest } else { ParameterForm::Required };
            let names: Vec<Option<Node>> = declaration.fields("name").map(Some).collect();
            for name in if names.is_empty() { vec![None] } else { names } {
                let mut held = b.parameter(name, declaration.field("type"), form, ExprId::UNKNOWN);
                if form == ParameterForm::Rest {
                    held.value = b.library(LIST, vec![held.value]);
                }
                b.variable(name, held, from);
            }
        }
        match node.field("result") {
            Some(list) if list.kind() == "parameter_list" => results(b, list, from),
            result => b.result(result, ExprId::UNKNOWN),
        }
        b.visit_children(node.field("body"));
    })
}

fn results(b: &mut Builder, list: Node, from: Option<usize>) {
    let mut parts = Vec::new();
    for declaration in list.children() {
        let value = b.typed(declaration.field("type"));
        declaration.fields("name").for_each(|name| b.variable(name, Held::annotated(value), from));
        parts.extend(std::iter::repeat_n(value, declaration.fields("name").count().max(1)));
    }
    b.here().result_text = b.text(list);
    b.here().result = if let [only] = parts[..] { only } else { b.library(TUPLE, parts) };
}

fn method(b: &mut Builder, node: Node) -> ExprId {
    let Some(receiver) = node.field("receiver").and_then(Node::first) else { return b.visit_children(node) };
    let owner = receiver.descendants().find(|part| part.kind() == "type_identifier");
    b.in_scope(node, ScopeKind::Extension, b.text(owner), |b| {
        let arguments = receiver.descendants().filter(|part| part.kind() == "type_elem");
        arguments.for_each(|argument| b.generic(argument.first(), ExprId::UNKNOWN));
        let value = b.typed(receiver.field("type"));
        b.here().receiver = value;
        b.in_scope(node, ScopeKind::Block, "", |b| {
            b.variable(
                receiver.field("name"),
                Held::annotated(value),
                node.field("body").map(|body| body.span().start),
            );
            let function = function(b, node);
            b.in_parent(|b| b.bind(node.field("name"), BindingKind::Function, function));
        });
    });
    ExprId::UNKNOWN
}

fn named_type(b: &mut Builder, node: Node, definition: Option<Node>) -> ExprId {
    let Some(definition) = definition else { return ExprId::UNKNOWN };
    let kind = if definition.kind() == "interface_type" { ScopeKind::Interface } else { ScopeKind::Class };
    b.in_scope(node, kind, b.text(node.field("name")), |b| {
        generics(b, node);
        match definition.kind() {
            "struct_type" => {
                definition.first().into_iter().flat_map(Node::children).for_each(|it| field(b, it))
            }
            "interface_type" => {
                for element in definition.children() {
                    if element.kind() == "method_elem" {
                        let name = b.text(element.field("name"));
                        b.here().required.push(name);
                        b.visit(element);
                    } else {
                        b.add_bases([element].into_iter());
                    }
                }
            }
            _ => b.add_bases([definition].into_iter()),
        }
    })
}

fn field(b: &mut Builder, node: Node) {
    let Some(declared) = node.field("type") else { return };
    let value = b.typed(declared);
    node.fields("name").for_each(|name| b.variable(name, Held::annotated(value), None));
    if node.field("name").is_none() {
        b.here().bases.push(value);
        let name = [declared]
            .into_iter()
            .chain(declared.descendants())
            .find(|part| part.kind() == "type_identifier");
        b.variable(name, Held::annotated(value), None);
    }
}

fn import(b: &mut Builder, node: Node) -> ExprId {
    let path = b.unquoted(node.field("path"));
    let module = b.expr(Expr::Module(path));
    b.note_import(node, module);
    match node.field("name") {
        Some(dot) if dot.kind() == "dot" => b.here().wildcards.push(module),
        Some(name) => b.bind(name, BindingKind::Import, module),
        None => _ = b.bind_as(node, package_name(path), BindingKind::Import, module),
    }
    ExprId::UNKNOWN
}

/// By convention: `yaml` for `gopkg.in/yaml.v3`, and `git` for `github.com/go-git/go-git/v5`.
fn package_name(path: &str) -> &str {
    let is_version =
        |part: &&str| part.strip_prefix('v').is_some_and(|number| number.parse::<u8>().is_ok_and(|n| n > 1));
    let last = path.rsplit('/').find(|part| !is_version(part)).unwrap_or(path);
    last.trim_start_matches("go-").split(['.', '-']).next().unwrap_or(last)
}
