//! What makes a declaration public.

use super::header::Header;
use super::tree::Tree;
use crate::source::outline::Kind;
use crate::source::outline::span::slice;

const HIDING: [&str; 3] = ["private", "protected", "fileprivate"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Visibility {
    /// One of these words before its name.
    Marked(&'static [&'static str]),
    /// As `Marked` in a file that marks anything. An application marks nothing, so there it is `Assumed`.
    MarkedIfAny(&'static [&'static str]),
    Exported,
    Capitalised,
    /// Anything not hidden by its surroundings, a leading underscore, `private` or one of these words.
    Assumed(&'static [&'static str]),
    /// As `Assumed`, but `static` hides a function and a class starts out private.
    Linkage,
}

/// What a declaration's surroundings say about it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Access {
    #[default]
    Unstated,
    /// It needs no mark to be public, as in a trait or after `export`.
    Open,
    /// As after `private:`.
    Closed,
}

/// A declaration outside any function.
pub struct Candidate<'a> {
    pub name: &'a str,
    pub kind: Kind,
    pub header: &'a Header,
    pub access: Access,
    pub is_member: bool,
}

impl Visibility {
    /// The rule for the file that has this tree.
    pub fn in_file(self, text: &str, tree: &Tree) -> Self {
        let Self::MarkedIfAny(marks) = self else { return self };
        let mut keywords = tree.nodes.iter().filter(|node| !node.named).map(|node| slice(text, &node.span()));
        if keywords.any(|word| marks.contains(&word)) { Self::Marked(marks) } else { Self::Assumed(&[]) }
    }

    pub fn is_public(self, Candidate { name, kind, header, access, is_member }: Candidate) -> bool {
        let is_hidden =
            || access == Access::Closed || name.starts_with(['_', '#']) || header.says_any(&HIDING);
        match self {
            Self::Marked(marks) | Self::MarkedIfAny(marks) => {
                header.says_any(marks) || (access == Access::Open || kind == Kind::Variant) && !is_hidden()
            }
            Self::Exported => (access == Access::Open || is_member || kind == Kind::Method) && !is_hidden(),
            Self::Capitalised => name.starts_with(char::is_uppercase),
            Self::Assumed(hiding) => !is_hidden() && !header.says_any(hiding),
            Self::Linkage => !is_hidden() && (is_member || !header.says_any(&["static"])),
        }
    }

    /// For the members of a block such as `public extension`.
    pub fn access_in_extension(self, header: &Header) -> Access {
        match self {
            Self::Marked(marks) if header.says_any(marks) => Access::Open,
            _ if header.says_any(&HIDING) => Access::Closed,
            _ => Access::Unstated,
        }
    }

    /// For the members of a declaration.
    pub fn access_in(self, kind: Kind, is_public: bool) -> Access {
        match kind {
            Kind::Trait | Kind::Interface if is_public => Access::Open,
            Kind::Class if self == Self::Linkage => Access::Closed,
            _ => Access::Unstated,
        }
    }
}
