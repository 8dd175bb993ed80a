//! Classes a text's tokens for colouring: by its grammar, or else by the lexer and the outline.

use super::language::{Language, Structure};
use super::lexical::lexer;
use super::raw::RawOutline;
use super::span::{Span, offset_in};
use super::symbol::Kind;
use super::token::TokenClass;
use super::{Outline, grammar};

/// The class of each byte.
pub fn highlight(language: &'static Language, text: &str) -> Vec<TokenClass> {
    match language.structure {
        Structure::Parsed(grammar) => {
            grammar::classes(text, grammar).unwrap_or_else(|_| lexed(language, text))
        }
        Structure::Notebook | Structure::Markup => lexed(language, text),
        _ => outlined(language, text),
    }
}

fn lexed(language: &Language, text: &str) -> Vec<TokenClass> {
    let mut found = RawOutline::default();
    lexer::scan(text, 0..text.len(), language.syntax, &mut found);
    with_strings_and_comments(text, &found.strings, &found.comments)
}

fn outlined(language: &'static Language, text: &str) -> Vec<TokenClass> {
    let outline = Outline::in_language(language, text);
    let mut classes = with_strings_and_comments(text, &outline.strings, &outline.comments);
    let lines: Vec<&str> = text.lines().collect();
    for symbol in &outline.symbols {
        let Some(line) = lines.get(symbol.line.wrapping_sub(1)) else { continue };
        let start = offset_in(text, line);
        if symbol.kind == Kind::Heading {
            paint(&mut classes, &(start..start + line.len()), TokenClass::Keyword);
        } else if let Some(at) = line.find(&symbol.name) {
            let class = if symbol.kind.is_type() { TokenClass::Type } else { TokenClass::Function };
            paint(&mut classes, &(start + at..start + at + symbol.name.len()), class);
        }
    }
    classes
}

fn with_strings_and_comments(text: &str, strings: &[Span], comments: &[Span]) -> Vec<TokenClass> {
    let mut classes = vec![TokenClass::Plain; text.len()];
    strings.iter().for_each(|span| paint(&mut classes, span, TokenClass::Literal));
    comments.iter().for_each(|span| paint(&mut classes, span, TokenClass::Comment));
    classes
}

fn paint(classes: &mut [TokenClass], span: &Span, class: TokenClass) {
    classes.get_mut(span.clone()).unwrap_or_default().fill(class);
}

#[cfg(test)]
mod tests {
    use super::TokenClass::{Comment, Function, Keyword, Literal, Plain, Type};
    use super::*;

    fn assert_classes(extension: &str, text: &str, wanted: &[(&str, TokenClass)]) {
        let classes = highlight(Language::with_pattern(extension).unwrap(), text);
        for (token, class) in wanted {
            let start = text.find(token).unwrap();
            let found = &classes[start..start + token.len()];
            assert!(found.iter().all(|it| it == class), "{extension}: `{token}` is {found:?}");
        }
    }

    #[test]
    fn every_grammar_tells_keywords_strings_and_comments() {
        for (extension, keyword, text) in [
            (".rs", "fn", "fn run() { go(\"if x\"); } // note\n"),
            (".py", "def", "def run():\n    go(\"if x\")  # note\n"),
            (".js", "function", "function run() { go(\"if x\"); } // note\n"),
            (".ts", "function", "function run(): void { go(\"if x\"); } // note\n"),
            (".tsx", "function", "function run() { return <b>{go(\"if x\")}</b>; } // note\n"),
            (".go", "func", "package a\nfunc run() { go1(\"if x\") } // note\n"),
            (".java", "class", "class A { void run() { go(\"if x\"); } } // note\n"),
            (".kt", "fun", "fun run() { go(\"if x\") } // note\n"),
            (".scala", "def", "def run() = go(\"if x\") // note\n"),
            (".swift", "func", "func run() { go(\"if x\") } // note\n"),
            (".dart", "return", "int run() { return go(\"if x\"); } // note\n"),
            (".c", "return", "int run() { return go(\"if x\"); } // note\n"),
            (".cpp", "return", "int run() { return go(\"if x\"); } // note\n"),
            (".cs", "class", "class A { void run() { go(\"if x\"); } } // note\n"),
            (".php", "function", "<?php function run() { go(\"if x\"); } // note\n"),
            (".rb", "def", "def run()\n  go(\"if x\") # note\nend\n"),
            (".lua", "function", "function run() go(\"if x\") end -- note\n"),
            (".ex", "do", "def run() do\n  go(\"if x\") # note\nend\n"),
            (".sh", "while", "while true; do echo \"if x\"; done # note\n"),
        ] {
            assert_classes(extension, text, &[(keyword, Keyword), ("if x", Literal), ("note", Comment)]);
        }
    }

    #[test]
    fn what_spans_lines_or_lies_inside_a_string_keeps_its_class() {
        let python = "'''one\nreturn two'''\nsay(f\"sum {total + 41}\", Basket, end)\n";
        let wanted = [("return two", Literal), ("say", Function), ("total", Plain), ("41", Literal)];
        assert_classes(".py", python, &wanted);
        assert_classes(".py", python, &[("Basket", Type), ("end", Plain)]);
        assert_classes(".rs", "fn é<'a>(x: &'a u32) {}\n/* one\nlet */", &[("u32", Type), ("let", Comment)]);
    }

    #[test]
    fn a_language_without_a_grammar_goes_by_the_lexer() {
        let wanted = [("port", Function), ("\"80\"", Literal), ("# why", Comment)];
        assert_classes(".toml", "port = \"80\" # why\n", &wanted);
        assert_classes(".md", "# Title\nit's text\n", &[("# Title", Keyword), ("it's text", Plain)]);
    }
}
