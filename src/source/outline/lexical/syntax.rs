//! How each family of languages writes comments and strings.

/// Where an opening mark counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Anywhere,
    /// After white space, as `#` in a shell, where `$#` is code.
    WordStart,
    /// Not after a letter or digit, as `'` in YAML, where `it's` opens nothing.
    OutsideWord,
    /// After white space or an opening mark, as Perl's `q{`, where `$q{key}` is code.
    Term,
    /// First on its line, after any indentation.
    LineStart,
    /// First on its line, and not indented.
    Margin,
    /// After `= ` or `=> `, where a quote cannot be part of a regular expression.
    Value,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MarkForm {
    LineComment,
    BlockComment,
    NestedComment,
    /// Ends with its line, or is no string at all.
    String,
    MultilineString,
    /// A backslash escapes nothing.
    RawString,
    /// PowerShell's, where a backtick escapes and `$(…)` may hold more strings.
    BacktickString,
    /// The lines below `<<TAG`, down to the one that holds the tag.
    Heredoc,
    /// `$tag$…$tag$`.
    DollarString,
    /// Perl's `q{…}`, whose brackets nest.
    NestedString,
    /// Runs to the end of its line.
    LineString,
    /// A multiline string that is documentation when it is a statement of its own.
    Docstring,
    /// One character; the same quote may also start a lifetime or a symbol.
    Character,
    /// `r#"…"#`: closed by as many `#` as opened it.
    FencedString,
    /// `R"tag(…)tag"`.
    TaggedString,
    /// A template whose `${…}` holds code.
    Template,
    Regex,
    /// Code that only looks like a comment, such as `#[attribute]` in PHP.
    Code,
}

#[derive(Clone, Copy)]
pub struct Mark {
    pub open: &'static str,
    pub close: &'static str,
    pub form: MarkForm,
    pub place: Place,
}

/// The first mark that fits wins, so a longer one comes before its prefix.
pub type Syntax = &'static [Mark];

const fn pair(form: MarkForm, open: &'static str, close: &'static str) -> Mark {
    Mark { open, close, form, place: Place::Anywhere }
}

const fn line(open: &'static str) -> Mark {
    pair(MarkForm::LineComment, open, "")
}

const fn block(open: &'static str, close: &'static str) -> Mark {
    pair(MarkForm::BlockComment, open, close)
}

const fn nested(open: &'static str, close: &'static str) -> Mark {
    pair(MarkForm::NestedComment, open, close)
}

const fn bracketed(open: &'static str, close: &'static str) -> Mark {
    pair(MarkForm::NestedString, open, close).at(Place::Term)
}

const fn quote(form: MarkForm, mark: &'static str) -> Mark {
    pair(form, mark, mark)
}

impl Mark {
    const fn at(self, place: Place) -> Self {
        Self { place, ..self }
    }
}

const SLASHES: Mark = line("//");
const STARS: Mark = block("/*", "*/");
const HASH: Mark = line("#");
const SPACED_HASH: Mark = HASH.at(Place::WordStart);
const DASHES: Mark = line("--");
const TAG: Mark = block("<!--", "-->");
const DOUBLE: Mark = quote(MarkForm::String, "\"");
const SINGLE: Mark = quote(MarkForm::String, "'");
const LOOSE_SINGLE: Mark = SINGLE.at(Place::OutsideWord);
const CHARACTER: Mark = quote(MarkForm::Character, "'");
const TRIPLE: Mark = quote(MarkForm::MultilineString, "\"\"\"");
const TRIPLE_SINGLE: Mark = quote(MarkForm::MultilineString, "'''");
const SHEBANG: Mark = line("#!/").at(Place::Margin);
const TEMPLATE: Mark = quote(MarkForm::Template, "`");
const HEREDOC: Mark = pair(MarkForm::Heredoc, "<<", "");
const LONG_DOUBLE: Mark = quote(MarkForm::MultilineString, "\"");
const URL: Mark = pair(MarkForm::Code, "://", "");

pub const NONE: Syntax = &[];
pub const RUST: Syntax = &[
    SLASHES,
    nested("/*", "*/"),
    pair(MarkForm::FencedString, "r", "\""),
    quote(MarkForm::MultilineString, "\""),
    CHARACTER,
];
pub const PYTHON: Syntax =
    &[HASH, quote(MarkForm::Docstring, "\"\"\""), quote(MarkForm::Docstring, "'''"), DOUBLE, SINGLE];
pub const JAVASCRIPT: Syntax =
    &[SLASHES, STARS, SHEBANG, DOUBLE, LOOSE_SINGLE, TEMPLATE, quote(MarkForm::Regex, "/")];
pub const GO: Syntax = &[SLASHES, STARS, DOUBLE, CHARACTER, quote(MarkForm::RawString, "`")];
pub const C: Syntax = &[SLASHES, STARS, pair(MarkForm::TaggedString, "R\"", "\""), DOUBLE, CHARACTER];
pub const JAVA: Syntax = &[SLASHES, STARS, TRIPLE, DOUBLE, CHARACTER];
pub const C_SHARP: Syntax = &[
    SLASHES,
    STARS,
    quote(MarkForm::RawString, "\"\"\""),
    pair(MarkForm::RawString, "@\"", "\""),
    DOUBLE,
    CHARACTER,
];
pub const RUBY: Syntax = &[block("=begin", "\n=end").at(Place::Margin), HASH, HEREDOC, DOUBLE, LOOSE_SINGLE];
/// Kotlin, Swift, Scala, Dart and their like, whose block comments nest.
pub const KOTLIN: Syntax =
    &[SLASHES, nested("/*", "*/"), SHEBANG, TRIPLE, TRIPLE_SINGLE, DOUBLE, LOOSE_SINGLE];
pub const BRACES: Syntax = &[SLASHES, STARS, SHEBANG, TRIPLE, TRIPLE_SINGLE, DOUBLE, LOOSE_SINGLE];
pub const ZIG: Syntax = &[SLASHES, pair(MarkForm::LineString, "\\\\", ""), DOUBLE, CHARACTER];
pub const GLEAM: Syntax = &[SLASHES, LONG_DOUBLE];
pub const PHP: Syntax = &[
    SLASHES,
    STARS,
    TAG,
    pair(MarkForm::Code, "#[", ""),
    HASH,
    pair(MarkForm::Heredoc, "<<<", ""),
    DOUBLE,
    LOOSE_SINGLE,
];
pub const HCL: Syntax = &[SLASHES, STARS, HASH, HEREDOC, DOUBLE];
pub const NIX: Syntax = &[STARS, SPACED_HASH, quote(MarkForm::RawString, "''"), LONG_DOUBLE];
pub const SHELL: Syntax = &[SPACED_HASH, pair(MarkForm::Code, "<<<", ""), HEREDOC, DOUBLE, LOOSE_SINGLE];
pub const SPACED_HASHES: Syntax = &[SPACED_HASH, DOUBLE, LOOSE_SINGLE];
pub const FISH: Syntax = &[pair(MarkForm::Code, "\\\"", ""), SPACED_HASH, LONG_DOUBLE, LOOSE_SINGLE];
pub const R: Syntax =
    &[HASH, LONG_DOUBLE, quote(MarkForm::MultilineString, "'"), quote(MarkForm::String, "`")];
pub const HASHES: Syntax = &[pair(MarkForm::Code, "\\#", ""), HASH, DOUBLE, LOOSE_SINGLE];
pub const PERL: Syntax = &[
    block("=pod", "\n=cut").at(Place::Margin),
    block("=head", "\n=cut").at(Place::Margin),
    block("=over", "\n=cut").at(Place::Margin),
    block("=item", "\n=cut").at(Place::Margin),
    block("=begin", "\n=cut").at(Place::Margin),
    block("=encoding", "\n=cut").at(Place::Margin),
    block("__END__", "\0").at(Place::Margin),
    pair(MarkForm::Code, "$#", ""),
    HASH,
    HEREDOC,
    bracketed("q{", "}"),
    bracketed("qq{", "}"),
    bracketed("qr{", "}"),
    bracketed("q(", ")"),
    bracketed("qq(", ")"),
    bracketed("qw(", ")"),
    pair(MarkForm::String, "=~ /", "/"),
    pair(MarkForm::String, "=~ m/", "/"),
    pair(MarkForm::String, "=~ s/", "/"),
    LONG_DOUBLE.at(Place::Value),
    quote(MarkForm::MultilineString, "'").at(Place::Value),
    DOUBLE,
    LOOSE_SINGLE,
];
pub const POWERSHELL: Syntax = &[
    block("<#", "#>"),
    SPACED_HASH,
    pair(MarkForm::RawString, "@\"", "\n\"@"),
    pair(MarkForm::RawString, "@'", "\n'@"),
    pair(MarkForm::Code, "`\"", ""),
    pair(MarkForm::Code, "`'", ""),
    quote(MarkForm::BacktickString, "\""),
    quote(MarkForm::RawString, "'").at(Place::OutsideWord),
];
pub const BATCH: Syntax = &[
    line("::").at(Place::LineStart),
    line("REM ").at(Place::WordStart),
    line("rem ").at(Place::WordStart),
    line("Rem ").at(Place::WordStart),
    line("@REM").at(Place::LineStart),
    line("@rem").at(Place::LineStart),
    DOUBLE,
];
pub const ELIXIR: Syntax = &[
    block("@moduledoc \"\"\"", "\"\"\""),
    block("@typedoc \"\"\"", "\"\"\""),
    block("@doc \"\"\"", "\"\"\""),
    block("@moduledoc ~S\"\"\"", "\"\"\""),
    block("@doc ~S\"\"\"", "\"\"\""),
    line("@moduledoc "),
    line("@typedoc "),
    line("@doc "),
    HASH,
    TRIPLE,
    DOUBLE,
    LOOSE_SINGLE,
];
pub const JULIA: Syntax =
    &[nested("#=", "=#"), HASH, quote(MarkForm::Docstring, "\"\"\""), LONG_DOUBLE, CHARACTER];
pub const NIM: Syntax = &[nested("#[", "]#"), HASH, TRIPLE, DOUBLE, CHARACTER];
pub const COFFEE: Syntax = &[block("###\n", "###"), HASH, TRIPLE, TRIPLE_SINGLE, DOUBLE, LOOSE_SINGLE];
pub const CMAKE: Syntax = &[
    block("#[[", "]]"),
    block("#[=[", "]=]"),
    HASH,
    pair(MarkForm::RawString, "[[", "]]"),
    pair(MarkForm::RawString, "[=[", "]=]"),
    pair(MarkForm::Code, "\\\"", ""),
    LONG_DOUBLE,
];
pub const LUA: Syntax = &[
    block("--[[", "]]"),
    block("--[=[", "]=]"),
    block("--[==[", "]==]"),
    DASHES,
    SHEBANG,
    pair(MarkForm::RawString, "[[", "]]"),
    DOUBLE,
    SINGLE,
];
pub const SQL: Syntax = &[
    DASHES,
    STARS,
    line("# ").at(Place::WordStart),
    pair(MarkForm::MultilineString, "E'", "'").at(Place::OutsideWord),
    quote(MarkForm::RawString, "'"),
    quote(MarkForm::DollarString, "$").at(Place::OutsideWord),
    DOUBLE,
    quote(MarkForm::String, "`"),
    pair(MarkForm::String, "[", "]"),
];
pub const MYSQL: Syntax = &[
    DASHES,
    STARS,
    SPACED_HASH,
    quote(MarkForm::MultilineString, "'"),
    LONG_DOUBLE,
    quote(MarkForm::String, "`"),
];
pub const HASKELL: Syntax = &[nested("{-", "-}"), DASHES, TRIPLE, DOUBLE, CHARACTER];
pub const ADA: Syntax = &[DASHES, STARS, DOUBLE, CHARACTER];
pub const ML: Syntax =
    &[pair(MarkForm::Code, "(*)", ""), nested("(*", "*)"), SLASHES, TRIPLE, LONG_DOUBLE, CHARACTER];
pub const PASCAL: Syntax = &[block("(*", "*)"), block("{", "}"), SLASHES, SINGLE];
pub const LISP: Syntax = &[nested("#|", "|#"), line(";"), quote(MarkForm::Docstring, "\"")];
pub const PERCENT: Syntax = &[pair(MarkForm::Code, "\\%", ""), block("%{\n", "%}"), line("%"), DOUBLE];
pub const ERLANG: Syntax = &[
    pair(MarkForm::Code, "$\"", ""),
    pair(MarkForm::Code, "$%", ""),
    line("%"),
    TRIPLE,
    LONG_DOUBLE,
    SINGLE,
];
pub const FORTRAN: Syntax = &[line("!"), DOUBLE, SINGLE];
pub const BASIC: Syntax = &[line("'"), line("REM ").at(Place::WordStart), DOUBLE];
pub const VIM: Syntax = &[line("\"").at(Place::LineStart), line("\" ").at(Place::WordStart), DOUBLE, SINGLE];
pub const ASSEMBLY: Syntax = &[SLASHES, STARS, line(";"), line("# "), line("@ "), DOUBLE];
pub const CSS: Syntax = &[STARS, URL, line("//").at(Place::WordStart), DOUBLE, LOOSE_SINGLE];
pub const JSON: Syntax = &[SLASHES, STARS, DOUBLE, SINGLE];
pub const TOML: Syntax = &[HASH, TRIPLE, quote(MarkForm::RawString, "'''"), DOUBLE, SINGLE];
pub const INI: Syntax = &[SPACED_HASH, line(";").at(Place::WordStart), line("! ").at(Place::LineStart)];
pub const XML: Syntax = &[TAG];
/// HTML and the template languages that are written inside it.
pub const HTML: Syntax = &[
    TAG,
    block("{# ", "#}"),
    block("{#-", "#}"),
    block("{% comment", "endcomment %}"),
    block("{{!--", "--}}"),
    block("{{--", "--}}"),
    block("{{!", "}}"),
    block("{{/*", "*/"),
    block("{{- /*", "*/"),
    block("<%#", "%>"),
    block("<%--", "--%>"),
    block("@*", "*@"),
];
pub const ASCIIDOC: Syntax = &[block("////\n", "\n////").at(Place::Margin), SLASHES.at(Place::Margin)];
