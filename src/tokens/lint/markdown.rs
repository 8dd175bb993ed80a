//! The parts of an instruction file that point at something.

use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use crate::base::folders;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PointerForm {
    /// `@path` in prose.
    Import,
    /// Anything in backticks.
    Span,
    Link,
    /// A line of a code block.
    Block,
}

#[derive(Debug, PartialEq, Eq)]
pub struct DocPointer {
    pub form: PointerForm,
    pub text: String,
    pub line: usize,
}

pub struct Import {
    pub written: String,
    pub line: usize,
    /// It need not exist.
    pub target: PathBuf,
}

/// The `@imports` in `source`, which is the text of `file`.
pub fn imports(source: &str, file: &Path) -> Vec<Import> {
    let import = |pointer: DocPointer| {
        let target = file.parent()?.join(folders::expand(&pointer.text).ok()?);
        Some(Import { written: pointer.text, line: pointer.line, target })
    };
    pointers(source)
        .into_iter()
        .filter(|pointer| pointer.form == PointerForm::Import)
        .filter_map(import)
        .collect()
}

pub fn pointers(source: &str) -> Vec<DocPointer> {
    let line_ends: Vec<usize> = memchr::memchr_iter(b'\n', source.as_bytes()).collect();
    let (mut pointers, mut in_block) = (Vec::new(), false);
    for (event, range) in Parser::new(source).into_offset_iter() {
        let mut add = |form, text: &str, offset: usize| {
            let line = 1 + line_ends.partition_point(|end| *end < offset);
            pointers.push(DocPointer { form, text: text.trim().to_owned(), line });
        };
        match event {
            Event::Start(Tag::CodeBlock(_)) => in_block = true,
            Event::End(TagEnd::CodeBlock) => in_block = false,
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                add(PointerForm::Link, &dest_url, range.start)
            }
            Event::Code(code) => add(PointerForm::Span, &code, range.start),
            Event::Text(_) if in_block => {
                let mut offset = range.start;
                for line in source[range].split_inclusive('\n') {
                    add(PointerForm::Block, line, offset);
                    offset += line.len();
                }
            }
            // The parser ends a run of text at each `_`, so the path is read from the source.
            Event::Text(_) => {
                for (at, _) in source[range.clone()].match_indices('@') {
                    let (before, after) = source.split_at(range.start + at);
                    if before.is_empty() || before.ends_with(char::is_whitespace) {
                        let word = after[1..].split(char::is_whitespace).next().unwrap_or_default();
                        let path = word.split('#').next().unwrap_or_default();
                        add(
                            PointerForm::Import,
                            path.trim_end_matches(['.', ',', ';', ':', ')']),
                            before.len(),
                        );
                    }
                }
            }
            _ => {}
        }
    }
    pointers
}

/// Less the HTML comments that stand as blocks. Their line ends stay, so that every line keeps its number.
pub fn without_comments(source: &str) -> String {
    let (mut kept, mut copied) = (String::new(), 0);
    for (event, range) in Parser::new(source).into_offset_iter() {
        let block = source[range.clone()].trim_start();
        if event == Event::Start(Tag::HtmlBlock)
            && block.starts_with("<!--")
            && let Some((comment, rest)) = block.split_once("-->")
        {
            kept += &source[copied..range.start];
            kept.extend(comment.matches('\n'));
            copied = range.end - rest.len();
        }
    }
    kept + &source[copied..]
}

/// The value of `key` in the front matter; empty where it is a list on the lines below.
pub fn front_matter<'a>(source: &'a str, key: &str) -> Option<&'a str> {
    let mut lines = source.lines().map(str::trim_end);
    lines.next().filter(|first| *first == "---")?;
    lines
        .take_while(|line| *line != "---")
        .find_map(|line| Some(line.strip_prefix(key)?.strip_prefix(':')?.trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_comment_that_is_a_block_is_dropped() {
        let kept = "a <!-- inline -->\n\n```\n<!-- code -->\n```\n";
        assert_eq!(without_comments(&format!("<!-- one\ntwo --> b\n{kept}")), format!("\n b\n{kept}"));
    }

    #[test]
    fn only_prose_imports() {
        let source =
            "@a.md\nSee @docs/_b_c.md#top, me@host.md and `@no.md`.\n\n```\n@nor.md\n```\n<!-- @this.md -->";
        let imports = pointers(source).into_iter().filter(|pointer| pointer.form == PointerForm::Import);
        let imports: Vec<_> = imports.map(|pointer| (pointer.text, pointer.line)).collect();
        assert_eq!(imports, [("a.md".to_owned(), 1), ("docs/_b_c.md".to_owned(), 2)]);
    }
}
