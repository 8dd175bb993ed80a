//! Every grammar, with its query.

use super::definition::Grammar;
use super::visibility::Visibility::{Assumed, Capitalised, Exported, Linkage, Marked, MarkedIfAny};
use super::{conditionals, patches, skim};
use crate::source::outline::lexical::openers;

macro_rules! grammar {
    ($language:expr, $visibility:expr, $($query:literal),+) => {
        Grammar::new(
            || $language.into(),
            &[$(include_str!(concat!("../../../../assets/queries/", $query, ".scm"))),+],
            $visibility,
        )
    };
}

const JUNIT: &str = "@Test @ParameterizedTest @RepeatedTest @TestFactory";

pub static BASH: Grammar = grammar!(tree_sitter_bash::LANGUAGE, Assumed(&[]), "bash")
    .patches(&patches::BASH)
    .openers(&openers::BASH);

// In C the margin is no guide, since namespaces and conditionals are not indented.
pub static C: Grammar = grammar!(tree_sitter_c::LANGUAGE, Linkage, "c").patches(&patches::C).only_whole();

pub static CPP: Grammar =
    grammar!(tree_sitter_cpp::LANGUAGE, Linkage, "c", "cpp").patches(&patches::C).only_whole();

pub static C_SHARP: Grammar = grammar!(tree_sitter_c_sharp::LANGUAGE, Marked(&["public"]), "c-sharp")
    .variants(conditionals::other_branches)
    .test_marks("[Fact [Theory [Test [TestCase [TestCaseSource [TestClass [TestFixture [TestMethod");

pub static DART: Grammar = grammar!(tree_sitter_dart::LANGUAGE, Assumed(&[]), "dart").openers(&openers::DART);

pub static ELIXIR: Grammar =
    grammar!(tree_sitter_elixir::LANGUAGE, Assumed(&[]), "elixir").openers(&openers::ELIXIR);

pub static GO: Grammar = grammar!(tree_sitter_go::LANGUAGE, Capitalised, "go");

pub static JAVA: Grammar =
    grammar!(tree_sitter_java::LANGUAGE, Marked(&["public"]), "java").test_marks(JUNIT);

pub static JAVASCRIPT: Grammar =
    grammar!(tree_sitter_javascript::LANGUAGE, Exported, "ecmascript", "javascript");

pub static KOTLIN: Grammar = grammar!(tree_sitter_kotlin_ng::LANGUAGE, Assumed(&["internal"]), "kotlin")
    .test_marks(JUNIT)
    .patches(&patches::KOTLIN)
    .openers(&openers::KOTLIN);

pub static LUA: Grammar = grammar!(tree_sitter_lua::LANGUAGE, Assumed(&[]), "lua").openers(&openers::LUA);

// Without the `<?php` at the top, a piece is only markup.
pub static PHP: Grammar = grammar!(tree_sitter_php::LANGUAGE_PHP, Assumed(&[]), "php")
    .test_marks("#[Test")
    .openers(&openers::PHP)
    .only_whole();

pub static PYTHON: Grammar =
    grammar!(tree_sitter_python::LANGUAGE, Assumed(&[]), "python").skim(skim::python);

pub static RUBY: Grammar = grammar!(tree_sitter_ruby::LANGUAGE, Assumed(&[]), "ruby");

pub static RUST: Grammar = grammar!(tree_sitter_rust::LANGUAGE, Marked(&["pub", "macro_export"]), "rust")
    .test_marks("[test] :test] :test( cfg(test) cfg(all(test [bench] [rstest");

pub static SCALA: Grammar =
    grammar!(tree_sitter_scala::LANGUAGE, Assumed(&[]), "scala").test_marks(JUNIT).openers(&openers::SCALA);

pub static SWIFT: Grammar = grammar!(tree_sitter_swift::LANGUAGE, MarkedIfAny(&["public", "open"]), "swift")
    .test_marks("@Test @Suite")
    .patches(&patches::SWIFT)
    .openers(&openers::SWIFT);

pub static TSX: Grammar =
    grammar!(tree_sitter_typescript::LANGUAGE_TSX, Exported, "ecmascript", "typescript");

pub static TYPESCRIPT: Grammar =
    grammar!(tree_sitter_typescript::LANGUAGE_TYPESCRIPT, Exported, "ecmascript", "typescript")
        .resolver_patches(&patches::TYPESCRIPT_SIGNATURES);
