//! What a stretch of code is, as far as its colour goes.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenClass {
    Plain,
    Comment,
    Keyword,
    /// A string, a number or a constant.
    Literal,
    Type,
    Function,
}
