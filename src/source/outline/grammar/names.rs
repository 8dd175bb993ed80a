//! The plain name in what a query captured.

use crate::base::words;
use crate::source::outline::span::unquote;

/// `a::Cache<T>::get` and `A.Cache.get` give `Cache` and `get`. A quoted name or an operator stays whole.
pub fn split(written: &str) -> (Option<&str>, &str) {
    let unquoted = unquote(written);
    if unquoted.len() < written.len() || !written.contains(char::is_alphanumeric) {
        return (None, unquoted);
    }
    let parts = written.rsplit_once("::").or_else(|| written.rsplit_once('.'));
    let (qualifier, name) = parts.filter(|(_, name)| !name.is_empty()).unwrap_or(("", written));
    // A symbol is written `:name`, and a key `name:`.
    let name = name.trim().trim_matches(':');
    let without_generics = name.split(['<', '[']).next().filter(|bare| !bare.is_empty());
    (last(qualifier), without_generics.unwrap_or(name))
}

/// As [`split`], for C++, where `Cache::operator<` is a name too.
pub fn split_declarator(written: &str) -> (Option<&str>, &str) {
    let Some((before, after)) = written.split_once("operator") else { return split(written) };
    if before.ends_with(words::is_identifier_char) || after.starts_with(words::is_identifier_char) {
        return split(written);
    }
    (last(before), &written[before.len()..])
}

/// `&'a mut io::Reader<T>` and `(*Reader)` give `Reader`.
pub fn last(written: &str) -> Option<&str> {
    words::identifiers(written.trim_start_matches("(*").split(['<', '[', '(']).next()?).last()
}
