//! The languages whose scopes and types are followed, and how their rules for names differ.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Dialect {
    CSharp,
    EcmaScript,
    Go,
    Java,
    Kotlin,
    Php,
    Python,
    Rust,
}

impl Dialect {
    /// A file names the namespace that it belongs to, wherever it lies.
    pub fn has_packages(self) -> bool {
        matches!(self, Self::CSharp | Self::Java | Self::Kotlin | Self::Php)
    }

    /// A member can be named without `this`.
    pub fn has_implicit_receiver(self) -> bool {
        matches!(self, Self::CSharp | Self::Java | Self::Kotlin)
    }

    /// A class without a constructor has that of its base.
    pub fn inherits_constructors(self) -> bool {
        matches!(self, Self::EcmaScript | Self::Php | Self::Python)
    }

    /// A variable is in force throughout its function, and an assignment declares it.
    pub fn has_function_scope(self) -> bool {
        matches!(self, Self::Php | Self::Python)
    }

    /// A method and a variable can have one name, and a call tells which is meant.
    pub fn keeps_methods_apart(self, among_members: bool) -> bool {
        matches!(self, Self::Java | Self::Php) || among_members && self == Self::Rust
    }
}
