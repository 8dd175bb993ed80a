//! Classes the tokens of a parse. Grammars name their nodes much alike, so one rule serves them all.

use super::definition::Grammar;
use super::tree::{Budget, Shape, Tree};
use crate::source::outline::parse::Limit;
use crate::source::outline::span::slice;
use crate::source::outline::token::TokenClass;

const QUOTED: [&str; 8] = ["string", "char", "character", "heredoc", "regex", "rune", "sigil", "atom"];
const CONSTANT: [&str; 15] = [
    "int",
    "integer",
    "float",
    "floating",
    "real",
    "number",
    "imaginary",
    "symbol",
    "true",
    "false",
    "boolean",
    "nil",
    "null",
    "none",
    "undefined",
];
const EMBEDDED: [&str; 4] = ["interpolation", "interpolated", "substitution", "expansion"];
const BUILT_IN_TYPES: [&str; 7] = [
    "type_identifier",
    "primitive_type",
    "predefined_type",
    "integral_type",
    "floating_point_type",
    "boolean_type",
    "void_type",
];
const NAMED_KEYWORDS: [&str; 7] = ["self", "this", "super", "crate", "modifier", "specifier", "builtin"];
const NAMES: [&str; 4] = ["identifier", "name", "constant", "alias"];

/// What a kind of node means for the text that it covers.
#[derive(Clone, Copy)]
enum Rule {
    /// All of it, whatever lies inside.
    Whole(TokenClass),
    /// What the nodes inside it leave.
    Around(TokenClass),
    /// Only if nothing lies inside.
    Leaf(TokenClass),
    Name,
    Nothing,
}

/// The class of each byte.
pub fn classes(text: &str, grammar: &Grammar) -> Result<Vec<TokenClass>, Limit> {
    let shape = Shape { language: (grammar.language)(), has_field_patterns: Vec::new() };
    let tree = Tree::parse(&grammar.patches.apply(text), 0, &shape, &Budget::for_text(text))?;
    let kinds = 0..shape.language.node_kind_count() as u16;
    let rule_of = |kind| {
        rule(
            shape.language.node_kind_for_id(kind).unwrap_or_default(),
            shape.language.node_kind_is_named(kind),
        )
    };
    let rules: Vec<Rule> = kinds.map(rule_of).collect();

    let mut classes = vec![TokenClass::Plain; text.len()];
    let mut at = 0;
    while let Some(node) = tree.nodes.get(at) {
        let (span, is_leaf) = (node.span(), node.after() == at + 1);
        let rule = rules.get(usize::from(node.kind)).copied().unwrap_or(Rule::Nothing);
        let class = match rule {
            Rule::Whole(class) | Rule::Around(class) => Some(class),
            Rule::Leaf(class) => is_leaf.then_some(class),
            Rule::Name => is_leaf.then(|| name(slice(text, &span), slice(text, &(span.end..text.len())))),
            Rule::Nothing => None,
        };
        if let (Some(class), Some(covered)) = (class, classes.get_mut(span)) {
            covered.fill(class);
        }
        at = if matches!(rule, Rule::Whole(_)) { node.after() } else { at + 1 };
    }
    Ok(classes)
}

fn rule(kind: &str, is_named: bool) -> Rule {
    let says = |words: &[&str]| kind.split('_').any(|word| words.contains(&word));
    if !is_named {
        let word = kind.trim_start_matches(['#', '@']);
        let is_word = word.len() > 1 && word.chars().all(|c| c.is_ascii_alphabetic() || c == '_');
        return if is_word { Rule::Leaf(TokenClass::Keyword) } else { Rule::Nothing };
    }
    if says(&["comment", "shebang"]) {
        Rule::Whole(TokenClass::Comment)
    } else if BUILT_IN_TYPES.contains(&kind) {
        Rule::Whole(TokenClass::Type)
    } else if says(&QUOTED) {
        Rule::Around(TokenClass::Literal)
    } else if says(&EMBEDDED) {
        Rule::Around(TokenClass::Plain)
    } else if says(&CONSTANT) {
        Rule::Leaf(TokenClass::Literal)
    } else if says(&NAMED_KEYWORDS) {
        Rule::Leaf(TokenClass::Keyword)
    } else if says(&NAMES) {
        Rule::Name
    } else {
        Rule::Nothing
    }
}

/// A grammar knows no declarations, so a name goes by what follows it and by its case.
fn name(name: &str, following: &str) -> TokenClass {
    let is_capitalised = name.starts_with(char::is_uppercase);
    if following.starts_with('(') || following.starts_with("!(") {
        TokenClass::Function
    } else if is_capitalised && name.len() > 1 && !name.contains(char::is_lowercase) {
        TokenClass::Literal
    } else if is_capitalised {
        TokenClass::Type
    } else {
        TokenClass::Plain
    }
}
