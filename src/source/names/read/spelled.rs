//! Any language, from its outline: its declarations, its imports, and each word outside its comments.

use foldhash::HashMap;

use crate::base::words;
use crate::source::names::builder::Builder;
use crate::source::names::facts::Facts;
use crate::source::names::model::{
    Arguments, Binding, BindingKind, Expr, ExprId, ImportPath, Parameter, ParameterForm, Scope, ScopeId,
    ScopeKind, Site, SiteRole,
};
use crate::source::outline::{Kind, Outline, Parse, Role, Symbol};

/// A list of arguments is followed no further than this.
const LONGEST_LIST: usize = 2_000;
const MEMBER_MARKS: [&str; 4] = ["::", "->", ".", ":"];

pub fn read(text: &str, outline: &Outline) -> Facts {
    let lines = outline.code_lines(text, |_| true);
    let code: String = lines.iter().flat_map(|(_, line)| [line, "\n"]).collect();
    let mut builder = Builder::new(&code, None);
    for written in &outline.imports {
        let path = builder.expr(Expr::Module(written));
        builder.here().wildcards.push(path);
        // An outline keeps no place for an import.
        if let Some(line) =
            lines.iter().find(|(_, line)| line.contains(written)).map(|(number, _)| *number as u32)
        {
            builder.add_import(ImportPath { first_line: line, last_line: line, path });
        }
    }
    let is_program = outline.language.is_some_and(|language| language.role == Role::Program);
    let mut undeclared: HashMap<(usize, &str), Vec<&Symbol>> = HashMap::default();
    for symbol in outline.symbols.iter().rev().filter(|symbol| symbol.kind != Kind::Test) {
        undeclared.entry((symbol.line, &symbol.name)).or_default().push(symbol);
    }
    let (mut owners, mut start) = (HashMap::default(), 0);
    for (number, line) in &lines {
        let line_span = start..start + line.len();
        start = line_span.end + 1;
        for name in names(&code[line_span.clone()]) {
            let at = name.as_ptr().addr() - code.as_ptr().addr();
            let (before, after) = (&code[line_span.start..at], &code[at + name.len()..]);
            if let Some(symbol) = undeclared.get_mut(&(*number, name)).and_then(Vec::pop) {
                declare(&mut builder, &mut owners, outline, symbol, at, after);
            } else if is_program {
                let site = site(&mut builder, *number, name, before, after);
                builder.add_site(name, site);
            } else {
                builder.add_site(
                    name,
                    Site { line: *number as u32, expr: ExprId::UNKNOWN, role: SiteRole::Plain },
                );
            }
        }
    }
    builder.finish(None, outline, outline.parse == Parse::Errors)
}

/// Each identifier, and each longer name that starts with it in some language: `valid?`, `Get-Item`.
fn names(line: &str) -> impl Iterator<Item = &str> {
    words::identifiers(line).filter(|name| !name.starts_with(|c: char| c.is_ascii_digit())).flat_map(|name| {
        let at = name.as_ptr().addr() - line.as_ptr().addr();
        let rest = &line[at..];
        let is_first = !line[..at].ends_with('-');
        let joined =
            is_first.then(|| rest.find(|c| !words::is_identifier_char(c) && c != '-').unwrap_or(rest.len()));
        let joined = rest[..joined.unwrap_or(name.len())].trim_end_matches('-');
        let end = joined.len() + usize::from(rest[joined.len()..].starts_with(['?', '!']));
        [name].into_iter().chain((end > name.len()).then(|| &rest[..end]))
    })
}

fn declare<'t>(
    builder: &mut Builder<'t>,
    owners: &mut HashMap<&'t str, ScopeId>,
    outline: &'t Outline,
    symbol: &'t Symbol,
    at: usize,
    after: &'t str,
) {
    let mut class = |builder: &mut Builder<'t>, name: &'t str| {
        *owners.entry(name).or_insert_with(|| {
            let bases = outline.bases.iter().filter(|(owner, _)| owner == name);
            let spelled = |(_, base): &'t (String, String)| Expr::Spelled {
                name: base,
                qualifier: None,
                is_called: true,
            };
            let bases = bases.map(|base| builder.expr(spelled(base))).collect();
            let line = symbol.line as u32;
            builder.add_scope(Scope {
                kind: ScopeKind::Class,
                name: name.into(),
                line,
                bases,
                ..Scope::default()
            })
        })
    };
    let scope = symbol.parent.as_deref().map_or(ScopeId::FILE, |parent| class(builder, parent));
    let (kind, declared) = if symbol.kind.is_callable() {
        let parameters = list(after, true).map(|items| items.into_iter().filter_map(parameter).collect());
        let function = |parameters| Scope { kind: ScopeKind::Function, parameters, ..Scope::default() };
        (BindingKind::Function, parameters.map(|parameters| builder.add_scope(function(parameters))))
    } else if symbol.kind.is_type() || symbol.kind == Kind::Module {
        (BindingKind::Type, Some(class(builder, &symbol.name)))
    } else {
        (BindingKind::Variable, None)
    };
    let value = declared.map_or(ExprId::UNKNOWN, |scope| builder.expr(Expr::Declared(scope)));
    let (line, at) = (symbol.line as u32, at as u32);
    builder.add_binding(
        &symbol.name,
        Binding { scope, kind, line, at, from: 0, until: u32::MAX, value, is_annotated: false },
    );
}

fn site<'t>(
    builder: &mut Builder<'t>,
    line: usize,
    name: &'t str,
    before: &'t str,
    after: &'t str,
) -> Site<'t> {
    const LOOKED_BACK: usize = 200;
    let (line, before) =
        (line as u32, &before[before.floor_char_boundary(before.len().saturating_sub(LOOKED_BACK))..]);
    if is_in_string(before) {
        return Site { line, expr: ExprId::UNKNOWN, role: SiteRole::Quoted };
    }
    let owner = MEMBER_MARKS.iter().find_map(|mark| before.strip_suffix(mark));
    let qualifier = owner.map(|owner| &owner[owner.trim_end_matches(words::is_identifier_char).len()..]);
    let items = list(after, false);
    let expr = builder.expr(Expr::Spelled { name, qualifier, is_called: items.is_some() });
    let call = |items: Vec<&str>| {
        let is_spread = items.iter().any(|item| {
            item.starts_with("...")
                || item.ends_with("...")
                || item.starts_with("*a")
                || item.starts_with("**")
        });
        let more_lines = items.iter().map(|item| item.matches('\n').count() as u32).sum();
        SiteRole::Call(Arguments {
            positional: items.len() as u32,
            is_spread,
            more_lines,
            ..Arguments::default()
        })
    };
    Site { line, expr, role: items.map_or(SiteRole::Plain, call) }
}

fn is_in_string(before: &str) -> bool {
    let is_interpolated = before.rfind(['{', '(']) > before.rfind(['}', ')', '"']);
    !before.matches('"').count().is_multiple_of(2) && !is_interpolated
}

fn parameter(item: &str) -> Option<Parameter<'_>> {
    let item = item.trim();
    let name =
        item.split([':', '=']).next().and_then(|head| words::identifiers(head).last()).unwrap_or_default();
    let form = if ["self", "this"].contains(&name) || item.starts_with('&') {
        ParameterForm::Receiver
    } else if item.starts_with('*') || item.contains("...") {
        ParameterForm::Rest
    } else if item.starts_with(['{', '[']) {
        // Dart lists its optional parameters in brackets.
        ParameterForm::Rest
    } else if item.replace("=>", "").contains('=') || item.contains("\\\\") {
        ParameterForm::Optional
    } else {
        ParameterForm::Required
    };
    (item != "void").then_some(Parameter { name, form, ..Parameter::default() })
}

/// The items of the bracketed list with which `text` opens, after any type parameters.
fn list(text: &str, has_types: bool) -> Option<Vec<&str>> {
    let text = &text[..text.floor_char_boundary(LONGEST_LIST)];
    let (between, list) = text.starts_with(['(', '<', '[']).then(|| text.split_once('('))??;
    if !between.is_empty() && !between.ends_with(['>', ']']) {
        return None;
    }
    let (mut items, mut start) = (Vec::new(), 0);
    let (mut depth, mut quote, mut previous) = (0_usize, None, ' ');
    for (at, c) in list.char_indices() {
        let is_escaped = std::mem::replace(&mut previous, c) == '\\';
        if quote.is_some() {
            quote = quote.filter(|quote| c != *quote || is_escaped);
            continue;
        }
        match c {
            '"' | '`' | '\'' => quote = Some(c),
            '(' | '[' | '{' => depth += 1,
            '<' if has_types => depth += 1,
            '>' if has_types && !list[..at].ends_with(['-', '=']) => depth = depth.checked_sub(1)?,
            ')' | ',' if depth == 0 => {
                items.extend(
                    Some(list[start..at].trim_start_matches(' ')).filter(|item| !item.trim().is_empty()),
                );
                if c == ')' {
                    return Some(items);
                }
                start = at + 1;
            }
            ')' | ']' | '}' => depth = depth.checked_sub(1)?,
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_split_only_at_its_own_commas() {
        assert_eq!(list(r#"(a, f(b, c), "d, )") + 1"#, false), Some(vec!["a", "f(b, c)", r#""d, )""#]));
        assert_eq!(list("<T>(map<K, V> all, int n)", true), Some(vec!["map<K, V> all", "int n"]));
        assert_eq!(
            [list("()", false), list(" = f(a)", false), list("(a", false)],
            [Some(vec![]), None, None]
        );
    }
}
