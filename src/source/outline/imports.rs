//! An import statement as the plain paths that it names.

use super::span::unquote;

/// More than anyone writes in one statement; it bounds the work that nested braces can cause.
const LONGEST_STATEMENT: usize = 8_000;
const OPENING_WORDS: [&str; 4] = ["import ", "use const ", "use function ", "use "];
/// Endings that stand for a module itself, or for all that is in it.
const WILDCARDS: [&str; 5] = ["::self", "::*", ".*", "._", ".given"];

/// `a::{b, c::d as e}` gives `a::b` and `a::c::d`; `a` with the member `b` gives `a.b`.
pub fn paths(written: &str, members: &[&str]) -> Vec<String> {
    let module = unquote(written.trim()).trim_matches(['<', '>']);
    if !members.is_empty() {
        let dot = if module.ends_with('.') { "" } else { "." };
        return members.iter().map(|member| format!("{module}{dot}{member}")).collect();
    }
    if module.len() != written.len() {
        return vec![module.to_owned()];
    }
    // A query captures the whole statement where the grammar has no node for the path.
    let module = OPENING_WORDS.iter().find_map(|words| module.strip_prefix(words)).unwrap_or(module);
    let module = module.trim_end_matches(';');
    let module = &module[..module.floor_char_boundary(LONGEST_STATEMENT)];
    let code =
        module.lines().map(|line| line.split("//").next().unwrap_or(line)).collect::<Vec<_>>().join(" ");
    let code: String =
        code.split("/*").map(|part| part.split_once("*/").map_or(part, |(_, after)| after)).collect();
    let (mut paths, mut prefixes) = (Vec::new(), Vec::new());
    for piece in code.split_inclusive(['{', '}', ',']) {
        let path = piece.trim_end_matches(['{', '}', ',']).split_whitespace().next().unwrap_or("");
        if piece.ends_with('{') {
            prefixes.push(path);
            continue;
        }
        if !path.is_empty() {
            let full = prefixes.concat() + path;
            let whole = WILDCARDS.iter().find_map(|wildcard| full.strip_suffix(wildcard));
            paths.push(whole.unwrap_or(&full).to_owned());
        }
        if piece.ends_with('}') {
            prefixes.pop();
        }
    }
    paths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn braces_are_multiplied_out() {
        let written = "crate::{a::{self, b as c}, // not::this\n d::*, /* nor::this */ e}";
        assert_eq!(paths(written, &[]), ["crate::a", "crate::a::b", "crate::d", "crate::e"]);
    }

    #[test]
    fn members_join_their_module() {
        assert_eq!(
            [paths(".", &["a"]), paths("os", &["path"]), paths("<a/b.h>", &[])].concat(),
            [".a", "os.path", "a/b.h"]
        );
    }
}
