//! The words that open a declaration.

use crate::source::outline::Kind::{
    self, Class, Constant, Enum, Function, Interface, Macro, Module, Struct, Trait, Type, Variable,
};

/// Each list of words is separated by spaces.
pub struct Openers {
    declaring: &'static [(Kind, &'static str)],
    modifiers: &'static str,
    /// `name() {` at the margin is a function.
    pub has_bare_functions: bool,
}

impl Openers {
    const fn new(declaring: &'static [(Kind, &'static str)], modifiers: &'static str) -> Self {
        Self { declaring, modifiers, has_bare_functions: false }
    }

    pub fn kind_after(&self, word: &str) -> Option<Kind> {
        self.declaring
            .iter()
            .find(|(_, words)| words.split(' ').any(|known| known == word))
            .map(|(kind, _)| *kind)
    }

    pub fn is_modifier(&self, word: &str) -> bool {
        self.modifiers.split(' ').any(|modifier| modifier == word)
    }
}

/// For the languages that have no grammar, in lower case.
pub const UNPARSED: Openers = Openers::new(
    &[
        (
            Function,
            "fn def func function function! sub proc procedure subroutine defn defn- defun define rpc cdef cpdef task modifier",
        ),
        (Class, "class record contract library @interface @implementation entity"),
        (Struct, "data struct union message model input table defstruct defrecord resource"),
        (Enum, "enum"),
        (Interface, "interface @protocol service defprotocol"),
        (Trait, "trait"),
        (Type, "type newtype scalar"),
        (Module, "module"),
        (Macro, "macro defmacro"),
        (Constant, "const"),
        (Variable, "let var val defvar defcustom variable output option signal"),
    ],
    "pub export declare public private protected internal final abstract static async extern inline override \
     partial readonly local virtual mutable rec global shared friend pure elemental recursive",
);

// The rest serve only where a grammar has failed, as in a half-typed file.

pub const COMMON: Openers = Openers::new(
    &[
        (Function, "fn def func function function*"),
        (Class, "class record"),
        (Struct, "struct union"),
        (Enum, "enum"),
        (Interface, "interface"),
        (Trait, "trait"),
        (Type, "type"),
        (Module, "mod module"),
        (Macro, "macro_rules!"),
        (Constant, "const"),
        (Variable, "let var"),
    ],
    "pub export default declare public private protected internal final abstract sealed static async unsafe \
     extern inline override partial readonly virtual ref mut",
);
pub const BASH: Openers = Openers { has_bare_functions: true, ..Openers::new(&[(Function, "function")], "") };
pub const DART: Openers = Openers::new(
    &[(Class, "class"), (Trait, "mixin"), (Enum, "enum")],
    "abstract base final interface sealed",
);
pub const ELIXIR: Openers =
    Openers::new(&[(Function, "def defp"), (Macro, "defmacro"), (Module, "defmodule")], "");
pub const KOTLIN: Openers = Openers::new(
    &[(Function, "fun"), (Class, "class object"), (Interface, "interface")],
    "public private protected internal open abstract sealed data enum inner override suspend inline operator actual",
);
pub const LUA: Openers = Openers::new(&[(Function, "function")], "local");
pub const PHP: Openers = Openers::new(
    &[(Function, "function"), (Class, "class"), (Interface, "interface"), (Trait, "trait"), (Enum, "enum")],
    "public private protected abstract final readonly static",
);
pub const SCALA: Openers = Openers::new(
    &[(Function, "def"), (Class, "class object"), (Trait, "trait"), (Enum, "enum")],
    "private protected abstract final sealed case implicit inline override",
);
pub const SWIFT: Openers = Openers::new(
    &[
        (Function, "func"),
        (Class, "class actor"),
        (Struct, "struct"),
        (Enum, "enum"),
        (Interface, "protocol"),
        (Variable, "let var"),
    ],
    "public open internal private fileprivate final static override mutating nonisolated",
);
