//! Whether a name in a line of code can stand for a given symbol. The rules about names share this.

use crate::base::{RepoPath, words};
use crate::recover::observe::{FileVersion, Occurrence, WorkFile, is_distinctive, is_import};
use crate::source::outline::{Kind, Language, Symbol, part};

/// What stands before and after each whole `name` in a line, unless it is quoted or a keyword argument.
pub fn mentions<'a>(line: &'a str, name: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    let sides = line.match_indices(name).map(move |(at, _)| (&line[..at], &line[at + name.len()..]));
    sides.filter(|(before, after)| {
        let is_whole =
            !before.ends_with(words::is_identifier_char) && !after.starts_with(words::is_identifier_char);
        let is_keyword = after.starts_with('=') && !after.starts_with("==") && !before.ends_with('.');
        is_whole && !is_quoted(before) && !is_keyword
    })
}

/// Whether what follows `before` in its line lies inside a string.
pub fn is_quoted(before: &str) -> bool {
    let is_interpolated = before.rfind('{') > before.rfind(['}', '"', '\'']);
    // A lone `'` may be a lifetime or an apostrophe, but not right after these.
    let opens_single = |at: usize| before[..at].ends_with(['(', '[']) || before[..at].ends_with("from ");
    let in_single =
        !before.matches('\'').count().is_multiple_of(2) && before.rfind('\'').is_some_and(opens_single);
    (in_single || !before.matches('"').count().is_multiple_of(2)) && !is_interpolated
}

/// Whether a file has a variable or a parameter of its own by this name.
pub fn binds(version: &FileVersion, name: &str) -> bool {
    let is_binding = |line: &str| {
        let Some((before, after)) = line.split_once(name) else { return false };
        let is_declared = ["let ", "mut ", "const ", "var "].iter().any(|keyword| before.ends_with(keyword));
        let is_first = before.trim().is_empty() || before.ends_with(['(', ',']) || before.ends_with(", ");
        let is_first = is_first || ["self.", "this."].contains(&before.trim());
        is_declared && !after.starts_with(words::is_identifier_char)
            || is_first && [" = ", " := ", ": ", "?: "].iter().any(|sign| after.starts_with(sign))
    };
    version.has_local(name) || version.code.as_str().lines().any(is_binding)
}

/// A plain word such as `close` counts only where it is plainly this symbol.
pub fn could_refer_to(found: &Occurrence, file: &WorkFile, symbol: &Symbol) -> bool {
    let (line, name) = (found.code(), &symbol.name);
    let is_at_home = found.file.path == *file.path();
    let module = part::subject(file.path());
    let qualified_by =
        |owner: &str| [".", "::"].iter().any(|dot| line.contains(&format!("{owner}{dot}{name}")));
    let is_plain = match symbol.parent.as_deref() {
        Some(owner) => {
            qualified_by(owner) || is_at_home && ["self", "Self", "this"].into_iter().any(qualified_by)
        }
        None => {
            let is_bare = !line.contains(&format!(".{name}"));
            let is_called = line.contains(&format!("{name}(")) || name.starts_with(char::is_uppercase);
            let imports =
                |line: &str| is_import(line) && line.contains(module) && line.contains(name.as_str());
            let is_in_scope = is_at_home || found.file.code.as_str().lines().any(imports);
            qualified_by(module) || imports(line) || is_in_scope && is_bare && is_called
        }
    };
    // Unrelated types often have a field of the same name, and Rust's own a method such as `is_some`.
    let is_elsewhere = || {
        (symbol.kind == Kind::Field || symbol.kind == Kind::Method && file.path().name().ends_with(".rs"))
            && symbol.parent.as_ref().is_some_and(|owner| !is_at_home && !found.file.mentions(owner))
    };
    share_a_language(&found.file.path, file.path()) && (is_plain || is_distinctive(name) && !is_elsewhere())
}

/// Whether a name in one file can refer to a declaration in the other.
pub fn share_a_language(a: &RepoPath, b: &RepoPath) -> bool {
    match [a, b].map(Language::of_path) {
        [Some(a), Some(b)] => a.can_refer_to(b),
        _ => a.extension() == b.extension(),
    }
}
