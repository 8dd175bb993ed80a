//! The Markdown of a pack.

use std::fmt::Write;

use super::excerpt::cost_of;
use super::exclusion::Excluded;
use crate::base::tokens::Tokenizer;
use crate::base::{RepoPath, secrets, text};
use crate::search::route::PACK_TITLE;

use crate::source::outline::Language;

const TABLE_HEAD: &str = "## Contents\n\n| # | File | Tokens |\n| --- | --- | --- |\n";
const TREE_FROM_FILES: usize = 16;
const TREE_PERCENT: usize = 5;
/// A pasted report would otherwise take the room of the code that it is about.
const TASK_PERCENT: usize = 2;
const SHORTEST_TASK: usize = 300;

/// One file's part of the pack.
pub struct Section {
    /// From the packed directory.
    pub path: RepoPath,
    pub tokens: usize,
    pub text: String,
}

/// All that surrounds the files. As the budget shrinks the table goes, and then the header.
pub struct Frame {
    task: String,
    budget: usize,
    tokenizer: Tokenizer,
    has_header: bool,
    pub has_table: bool,
    /// Stands between the summary and the table.
    pub brief: String,
    /// Stands between the table and the files.
    pub preamble: String,
}

impl Frame {
    pub fn new(task: &str, budget: usize, tokenizer: Tokenizer) -> Self {
        let room = (budget.saturating_mul(4 * TASK_PERCENT) / 100).max(SHORTEST_TASK);
        let mut task = text::clip(&text::one_line(&secrets::mask(task)), room).into_owned();
        if holds_tag_or_link(&task) {
            let fence = text::fence_for(&task);
            task = format!("{fence} {task} {fence}");
        }
        let (brief, preamble) = Default::default();
        let mut frame = Self { task, budget, tokenizer, has_header: true, has_table: false, brief, preamble };
        let header = tokenizer.count(&frame.render_as(&[], &[], 0, budget));
        frame.has_header = budget >= 2 * header;
        frame.has_table = budget >= 4 * (header + tokenizer.count(TABLE_HEAD));
        frame
    }

    /// What the table costs before it has a row.
    pub fn table_cost(&self) -> usize {
        if self.has_table { cost_of(TABLE_HEAD, self.tokenizer) } else { 0 }
    }

    /// What a file adds besides its text.
    pub fn overhead(&self, path: &RepoPath) -> String {
        let row = if self.has_table { row(10, path, 1000) } else { String::new() };
        row + &block(&heading(path), &language(path), "")
    }

    /// Adds a tree of the relevant files, if they are many and it is small.
    pub fn add_tree(&mut self, relevant: impl ExactSizeIterator<Item = RepoPath>) {
        let limit = self.budget.saturating_mul(TREE_PERCENT) / 100;
        if !self.has_table || !(TREE_FROM_FILES..=limit).contains(&relevant.len()) {
            return;
        }
        let mut paths: Vec<RepoPath> = relevant.collect();
        paths.sort();
        let (mut tree, mut previous) = (String::new(), Vec::new());
        for path in &paths {
            let parts: Vec<String> = path.to_string().split('/').map(Into::into).collect();
            let shared = parts.iter().zip(&previous).take_while(|(part, earlier)| part == earlier).count();
            for (depth, part) in parts.iter().enumerate().skip(shared) {
                let slash = if depth + 1 < parts.len() { "/" } else { "" };
                _ = writeln!(tree, "{}{part}{slash}", "  ".repeat(depth));
            }
            previous = parts;
        }
        let section = block("Project Structure", "text", &tree);
        if self.tokenizer.count(&section) <= limit {
            self.preamble.insert_str(0, &section);
        }
    }

    /// The whole output and its tokens. The summary states that count, and so helps to make it.
    pub fn render(&self, sections: &[Section], omissions: &[Excluded], excluded: usize) -> (String, usize) {
        let mut stated = self.budget;
        let mut attempts = 0;
        loop {
            let text = self.render_as(sections, omissions, excluded, stated);
            let used = self.tokenizer.count(&text);
            attempts += 1;
            if used == stated || attempts == 5 {
                return (text, used);
            }
            stated = used;
        }
    }

    fn render_as(
        &self,
        sections: &[Section],
        omissions: &[Excluded],
        excluded: usize,
        used: usize,
    ) -> String {
        let Self { task, budget, .. } = self;
        let mut out = String::new();
        let mut texts =
            sections.iter().map(|section| &section.text).chain([task, &self.brief, &self.preamble]);
        let has_mask = texts.any(|text| text.contains(secrets::MASK));
        if self.has_header {
            // Fixed widths keep the length from depending on the count.
            let (width, percent) = (budget.to_string().len(), (100.0 * used as f64 / *budget as f64).round());
            _ = writeln!(out, "{PACK_TITLE}\n**Task:** {task}\n");
            _ = writeln!(out, "- **Files:** {} included, {excluded} excluded", sections.len());
            _ = writeln!(out, "- **Tokens:** {used:>width$} / {budget} ({percent:>3}%)\n");
        }
        for Excluded { path, reason, .. } in omissions {
            _ = writeln!(out, "Left out: {}, {reason}.\n", code_span(path));
        }
        if has_mask {
            _ = writeln!(out, "Note: {}.\n", secrets::NOTICE);
        }
        out.push_str(&self.brief);
        if self.has_table && !sections.is_empty() {
            out.push_str(TABLE_HEAD);
            out.extend(
                (1..).zip(sections).map(|(number, section)| row(number, &section.path, section.tokens)),
            );
            out.push('\n');
        }
        if self.has_header {
            out.push_str("---\n\n");
        }
        out.push_str(&self.preamble);
        out.extend(sections.iter().map(|section| section.text.as_str()));
        out
    }
}

fn row(number: usize, path: &RepoPath, tokens: usize) -> String {
    format!("| {number} | {} | {tokens} |\n", code_span(path))
}

/// Scripts find a file by `## path`, so only a path that Markdown would act on is quoted.
pub fn heading(path: &RepoPath) -> String {
    let plain = path.to_string();
    let has_entity = plain.split_once('&').is_some_and(|(_, rest)| rest.contains(';'));
    let has_emphasis = plain.matches('*').count() > 1 || plain.matches('~').count() > 1;
    let is_markup = holds_tag_or_link(&plain)
        || has_entity
        || has_emphasis
        || plain.contains('`')
        || plain.ends_with(" #");
    if is_markup { code_span(path) } else { plain }
}

fn holds_tag_or_link(text: &str) -> bool {
    text.contains("](")
        || text
            .split('<')
            .skip(1)
            .any(|rest| rest.starts_with(|c: char| c.is_alphabetic() || "/!?".contains(c)))
}

fn code_span(path: &RepoPath) -> String {
    format!("`{}`", path.escaped(|c| text::is_unprintable(c) || matches!(c, '`' | '|')))
}

/// `body` ends in a line end. Nothing in it can close the fence.
pub fn block(heading: &str, language: &str, body: &str) -> String {
    let fence = text::fence_for(body);
    format!("## {heading}\n{fence}{language}\n{body}{fence}\n\n")
}

pub fn language(path: &RepoPath) -> String {
    let is_plain = |name: &String| name.len() <= 10 && name.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let known = Language::of_path(path).and_then(|language| language.fence).map(str::to_owned);
    known.or_else(|| path.extension().filter(is_plain)).unwrap_or_else(|| "text".to_owned())
}
