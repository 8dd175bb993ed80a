//! The branches of C#'s `#if`, of which its grammar reads only the first.

use crate::source::outline::span::{Span, blank_out, offset_in};

/// Bounds on the work that one file's conditionals can cause.
const MOST_VARIANTS: usize = 16;
const DEEPEST_CONDITIONAL: usize = 32;

/// Copies of the source in which other branches are taken, until each has been. Two branches may hold
/// two beginnings of one declaration, and so cannot be read together.
pub fn other_branches(source: &str) -> Vec<String> {
    let mut variants = Vec::new();
    let Some(Conditionals { branches, directives }) = Conditionals::read(source) else { return variants };
    let way_to = |index: usize| std::iter::successors(Some(index), |&inner| branches[inner].within);
    let is_read_already = |index: &usize| way_to(*index).all(|branch| branches[branch].first == branch);
    let mut unread: Vec<usize> = (0..branches.len()).filter(|index| !is_read_already(index)).collect();
    while !unread.is_empty() && variants.len() < MOST_VARIANTS {
        // The branch that each conditional takes, at the index of its first.
        let mut taken: Vec<Option<usize>> = vec![None; branches.len()];
        unread.retain(|&index| {
            let is_free =
                way_to(index).all(|branch| taken[branches[branch].first].is_none_or(|it| it == branch));
            if is_free {
                way_to(index).for_each(|branch| taken[branches[branch].first] = Some(branch));
            }
            !is_free
        });
        let is_left_out =
            |(index, branch): &(usize, &Branch)| taken[branch.first].unwrap_or(branch.first) != *index;
        let left_out = branches.iter().enumerate().filter(is_left_out).map(|(_, branch)| &branch.span);
        variants.push(blank_out(source, left_out.chain(&directives)));
    }
    variants
}

struct Branch {
    span: Span,
    /// The index of the first branch of its conditional.
    first: usize,
    /// The index of the branch that holds its conditional.
    within: Option<usize>,
}

#[derive(Default)]
struct Conditionals {
    branches: Vec<Branch>,
    /// Without the comments that follow them.
    directives: Vec<Span>,
}

impl Conditionals {
    /// `None` if the directives do not pair up.
    fn read(source: &str) -> Option<Self> {
        let Self { mut branches, mut directives } = Self::default();
        let mut open: Vec<usize> = Vec::new();
        for line in source.lines() {
            let Some(directive) = line.trim_start().strip_prefix('#') else { continue };
            let word = directive.trim_start().split(|c: char| !c.is_alphabetic()).next()?;
            let start = offset_in(source, line);
            let first = match word {
                "if" if open.len() == DEEPEST_CONDITIONAL => return None,
                "if" => branches.len(),
                "elif" | "else" | "endif" => {
                    let ended = &mut branches[open.pop()?];
                    ended.span.end = start;
                    ended.first
                }
                _ => continue,
            };
            let end = start + line.find("//").unwrap_or(line.len());
            directives.push(start..end);
            if word != "endif" {
                branches.push(Branch { span: end..source.len(), first, within: open.last().copied() });
                open.push(branches.len() - 1);
            }
        }
        open.is_empty().then_some(Self { branches, directives })
    }
}
