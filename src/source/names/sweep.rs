//! Finds the names that a reader passed over, so that a gap in a grammar makes a use doubtful and never lost.

use std::ops::Range;

use super::model::SiteRole;
use crate::base::words;
use crate::source::outline::{Outline, SyntaxNode};

const QUOTES: [char; 3] = ['"', '\'', '`'];
/// Tokens that hold prose, apart from those with `string` in their kind.
const PROSE: [&str; 6] =
    ["jsx_text", "regex_pattern", "text", "heredoc_body", "nowdoc_body", "escape_sequence"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Byte {
    Code,
    Prose,
    Claimed,
}

/// What is known of each byte of a text.
pub struct Coverage(Vec<Byte>);

impl Coverage {
    pub fn new(text: &str) -> Self {
        Self(vec![Byte::Code; text.len()])
    }

    pub fn claim(&mut self, span: Range<usize>) {
        self.mark(span, Byte::Claimed);
    }

    fn mark(&mut self, span: Range<usize>, byte: Byte) {
        self.0.get_mut(span).unwrap_or_default().fill(byte);
    }

    /// Sets keywords and the text of strings apart from names.
    pub fn note_tokens(&mut self, root: SyntaxNode) {
        for node in root.descendants() {
            let kind = node.kind();
            let is_text = kind.contains("string") && (kind.ends_with("content") || node.first().is_none());
            if !node.is_named() {
                self.claim(node.span());
            } else if is_text || PROSE.contains(&kind) {
                self.mark(node.span(), Byte::Prose);
            }
        }
    }

    /// Each with its offset.
    pub fn leftovers<'t>(&self, text: &'t str, outline: &Outline) -> Vec<(usize, &'t str, SiteRole<'t>)> {
        let leftover = |name: &'t str| {
            let at = name.as_ptr().addr() - text.as_ptr().addr();
            let role = match self.0[at] {
                Byte::Claimed => return None,
                Byte::Code => SiteRole::Plain,
                Byte::Prose => {
                    is_quoted_name(&text[..at], &text[at + name.len()..]).then_some(SiteRole::Quoted)?
                }
            };
            let is_number = name.starts_with(|c: char| c.is_ascii_digit());
            (!is_number && !outline.is_comment(at)).then_some((at, name, role))
        };
        words::identifiers(text).filter_map(leftover).collect()
    }
}

/// `"save"`, `"shop.cart.save"`, `"Cart@save"` and `"{save}"` may be looked up; a word in a sentence is not.
fn is_quoted_name(before: &str, after: &str) -> bool {
    let is_in_path = |c: char| words::is_identifier_char(c) || ".:\\@#".contains(c);
    let is_whole = after.starts_with(QUOTES) && before.trim_end_matches(is_in_path).ends_with(QUOTES);
    is_whole || before.ends_with('{') && after.starts_with(['}', ':'])
}
