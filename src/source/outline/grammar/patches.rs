//! Writes over the sound code that a grammar would misread. Only the parser sees the result, and every
//! offset holds, so names are still taken from the source itself.

use std::borrow::Cow;
use std::sync::OnceLock;

use regex::Regex;

pub struct Patches {
    /// A pattern, and the ASCII text that is repeated to cover its one group. They apply in order.
    rules: &'static [(&'static str, &'static str)],
    compiled: OnceLock<Vec<Regex>>,
}

impl Patches {
    const fn new(rules: &'static [(&'static str, &'static str)]) -> Self {
        Self { rules, compiled: OnceLock::new() }
    }

    pub fn apply<'a>(&self, source: &'a str) -> Cow<'a, str> {
        let compile = |(pattern, _): &(&str, &str)| {
            // A Unicode word boundary would send any file that is not ASCII to the slowest engine.
            let pattern = format!("(?m){}", pattern.replace(r"\b", r"(?-u:\b)").replace(r"\w", "[[:word:]]"));
            Regex::new(&pattern).expect("a test applies every patch")
        };
        let patterns = self.compiled.get_or_init(|| self.rules.iter().map(compile).collect());
        let mut patched = Cow::Borrowed(source);
        for (pattern, (_, cover)) in patterns.iter().zip(self.rules) {
            let groups = pattern.captures_iter(&patched).filter_map(|groups| Some(groups.get(1)?.range()));
            for span in groups.collect::<Vec<_>>() {
                let covering: String = cover.chars().cycle().take(span.len()).collect();
                patched.to_mut().replace_range(span, &covering);
            }
        }
        patched
    }
}

pub static NONE: Patches = Patches::new(&[]);

/// A line that ends in a type, any comments, and the space before a `<` that opens a line.
const CALL_SIGNATURE: &str =
    r"^[ \t]*(?:[^/*\s].*)?(?:[>\]}]|\w)[ \t]*\n(?:[ \t]*(?://.*|/?\*.*)?\n)*[ \t]*([ \t])<";

/// With no semicolon before it, a generic call signature is read as the type arguments of the result above.
/// One match takes up the start of the next, so the rule runs twice.
pub static TYPESCRIPT_SIGNATURES: Patches = Patches::new(&[(CALL_SIGNATURE, ";"), (CALL_SIGNATURE, ";")]);

pub static BASH: Patches = Patches::new(&[
    // Bats writes `@test "title" {`, which becomes a pipeline.
    (r"^[ \t]*@test .*( )\{[ \t]*$", "|"),
    // The scanner hands this character to C's `isdigit`, which takes only bytes.
    (r"\{[0-9.]*([^\x00-\x7F])", "_"),
    // An error at the end of a pipeline takes memory in the square of its length, all in one step.
    (r"(?:\|\s*[^|;\n]+\s*){100}(\|)", ";"),
    // `${text:$from:$length}`
    (r"\$\{\w+:([ $][^{}\n]*)\}", "0"),
]);

/// Macros such as the one in `class EXPORT Cache {`, or a lone `BEGIN_NAMESPACE`, and braces that only C++ sees.
pub static C: Patches = Patches::new(&[
    (r#"^#if(?:def | defined ?\(?)__cplusplus\)?\s+(extern "C"\s*\{|\};?).*\s+#endif"#, " "),
    (r"\b(?:class|struct) ([A-Z][A-Z0-9_]+) [A-Za-eg-z_]\w*(?: final)?\s*[:{]", " "),
    (r"^[ \t]*([A-Z_]*_(?:BEGIN|END)_[A-Z_]+|[A-Z_]+_(?:BEGIN|END)|Q_OBJECT)[ \t]*$", " "),
    (
        r"^[ \t]*(?:static |extern |inline )*([A-Z][A-Z0-9]*_[A-Z0-9_]+)[ \t]+[a-zA-Z_][\w:]*[ \t*&]+[a-zA-Z_]",
        " ",
    ),
    (r"\)(?: const)?\s+([A-Z][A-Z0-9]*_[A-Z0-9_]+\([\w.>&*-]*\))\s*\{", " "),
    (r"\w ((?:[A-Z_]+_)?(?:GUARDED_BY|LOCKS_REQUIRED|LOCKS_EXCLUDED)\([\w.>&*-]*\));", " "),
]);

pub static KOTLIN: Patches = Patches::new(&[
    // A primary constructor on a line of its own.
    (
        r"\bclass \w+(?:<.*>)?((?:\s+(?:@[\w.]+(?:\(.*\))?|actual|internal|private|protected|public))*\s+)constructor",
        " ",
    ),
    // At the top of a file `@Keep class Cart` can pass for an annotated infix call, unless a modifier leads.
    (r#"^@(\w+(?:\((?:"[^"\n]*"|[^()"]|\([^()]*\))*\))?)\s"#, "_"),
    (r"^(@_{5})_", "open @"),
    (r"^(@_{3,5})\s", "open  "),
    // A member that shares its line with the end of its class.
    (r"[{;] (?:[a-z@]\w* )*(?:fun|val|var) .*( )\}$", ";"),
    (r"^[ \t]*(@\w+ )[gs]et\(", " "),
    // Names that are, or begin like, a keyword.
    (r"^[ \t]*(as|by|else|get|in|set|where)[0-9_]", "_"),
    (r"^[ \t]*(get|set) [-+]?= ", "_"),
    (r"\b(abstract|external|final|inline|internal|open|override|private|public)(?:[(.:]| = )", "_"),
    // Context parameters, guards in `when`, and `$$"…"`.
    (r"^[ \t]*(context\(.*\))(?:$| fun | va[lr] )", " "),
    (r"^[ \t]*(?:!?is [\w.<>*?]+|else)( if .*?) ->", " "),
    (r#"[ (](\$\$+)""#, " "),
]);

pub static SWIFT: Patches = Patches::new(&[
    // The empty tuple, as in `.success(())`.
    (r"(?:\(|: |return )(\(\))(?:[,)]|$)", "_"),
    (r"^[ \t]*(#(?:error|warning)\(.*\))$", " "),
]);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_patch_keeps_every_offset() {
        for (patches, source, patched) in [
            (&BASH, "echo {語,b}", "echo {___,b}"),
            (&C, "class SHOP_API Till {", "class          Till {"),
            (&KOTLIN, "@Entity(1) class Cart", "open @____ class Cart"),
            (&SWIFT, "done(.success(()))", "done(.success(__))"),
        ] {
            assert_eq!(patches.apply(source), patched);
        }
    }
}
