//! Whether a parameter's new type takes what its old one did, judged by their spelling.

use crate::base::words;
use crate::source::outline::Dialect;

/// Types that take whatever was passed before.
const TOP_TYPES: [&str; 7] = ["any", "Any", "object", "Object", "unknown", "mixed", "interface{}"];

/// Types that many of the standard ones have. In lower case.
const ABSTRACT_TYPES: [&str; 12] = [
    "abstractset",
    "collection",
    "ienumerable",
    "implasref",
    "implinto",
    "iterable",
    "mapping",
    "mutablemapping",
    "reader",
    "readonlyarray",
    "sequence",
    "writer",
];

/// In lower case.
const PRIMITIVES: &str =
    "bool boolean byte bytes char double float int integer long none null number str string undefined";

pub fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<String>().trim_start_matches(':').to_owned()
}

/// Whether whatever had the `old` type may have the new one, as far as the spelling shows. An alarm for each
/// caller of a function that only became more lenient would bury those that matter.
pub fn admits(new: &str, old: &str, dialect: Option<Dialect>) -> bool {
    let (new, old) = (squeezed(new), squeezed(old));
    let (new_names, old_names) = (type_names(&new), type_names(&old));
    let choices = |text: &str| text.split('|').count();
    let is_union = new.contains(['|', '?']) || new.contains("Optional[") || new.contains("Union[");
    let holds_the_old = old_names.iter().all(|name| name == "optional" || new_names.contains(name));
    let may_spell_out_an_alias = choices(&new) > choices(&old) && old.contains(char::is_uppercase);
    let is_abstract =
        |names: &[String]| names.first().is_some_and(|head| ABSTRACT_TYPES.contains(&head.as_str()));
    let marks = |text: &str| text.replace(|c| words::is_identifier_char(c) || ".:\"'".contains(c), "");
    let is_respelled = new_names == old_names && marks(&new) == marks(&old);
    new.is_empty()
        || old.is_empty()
        || is_respelled
        || is_union && (holds_the_old || may_spell_out_an_alias)
        || is_abstract(&new_names) && new_names.first() != old_names.first()
        || TOP_TYPES.contains(&new.as_str())
        || may_be_related(&new, &old, dialect)
}

/// In lower case, and without the modules that qualify them.
fn type_names(text: &str) -> Vec<String> {
    let paths = text.split(|c| !words::is_identifier_char(c) && !".:".contains(c));
    paths.filter_map(|path| Some(words::identifiers(path).last()?.to_lowercase())).collect()
}

/// Whether one may be an alias or a base of the other. Rust and Go have no bases, and few aliases.
fn may_be_related(new: &str, old: &str, dialect: Option<Dialect>) -> bool {
    let is_primitive = |text| type_names(text).iter().all(|name| PRIMITIVES.split(' ').any(|it| it == name));
    if matches!(dialect, Some(Dialect::Go | Dialect::Rust)) || is_primitive(new) || is_primitive(old) {
        return false;
    }
    let is_one_name = |text: &str| text.chars().all(|c| words::is_identifier_char(c) || ".\"'".contains(c));
    let only_annotates = matches!(dialect, Some(Dialect::EcmaScript | Dialect::Python));
    let last_word = |text| words::split(text).last().map(str::to_lowercase);
    let wraps_it = type_names(new).len() != type_names(old).len();
    last_word(new) == last_word(old) && !wraps_it || only_annotates && !(is_one_name(new) && is_one_name(old))
}

#[cfg(test)]
mod tests {
    use super::*;
    use Dialect::*;

    #[test]
    fn a_type_that_looks_wider_leaves_no_caller_behind() {
        for (new, old, dialect) in [
            ("int | None", "int", Python),
            ("Mapping[str, int]", "typing.Mapping[str, int]", Python),
            ("Mapping", "dict", Python),
            ("dict[str, Any]", "dict", Python),
            (": string|number", ": string", EcmaScript),
            ("Request | string | URL", "RequestInfo | URL", EcmaScript),
            ("Cart?", "Cart", Kotlin),
            ("IDbCommand", "DbCommand", CSharp),
            ("any", "int", Go),
            ("io.Reader", "*os.File", Go),
        ] {
            assert!(admits(new, old, Some(dialect)), "{old} to {new}");
        }
    }

    #[test]
    fn another_type_does() {
        for (new, old, dialect) in [
            ("str | None", "int", Python),
            ("int", "int | None", Python),
            ("list[int]", "int", Python),
            ("Order", "Cart", EcmaScript),
            ("List<Order>", "List<Cart>", Java),
            ("List<Cart>", "Cart", Java),
            ("Option<u8>", "u8", Rust),
            ("int", "string", Go),
            ("*Cart", "Cart", Go),
        ] {
            assert!(!admits(new, old, Some(dialect)), "{old} to {new}");
        }
    }
}
