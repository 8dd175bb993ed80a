//! Finds the files that a task points to, by path, by module name or in a stack frame.

use foldhash::HashMap;

use super::document::Source;
use super::task::Mention;
use crate::base::RepoPath;
use crate::source::outline::part::module_parts;

/// What a task says about one file's location.
#[derive(Clone, Default)]
pub struct Pointer {
    /// From 0 to 1: less where other files fit the same words equally well.
    pub by_path: f32,
    pub by_module: f32,
    pub frames: Vec<Frame>,
}

/// A line that a stack frame, a compiler or a link gives.
#[derive(Clone)]
pub struct Frame {
    pub line: usize,
    /// Its place among the task's mentions.
    pub place: usize,
    /// It is this file, and not a library's file of the same name.
    pub is_certain: bool,
}

/// What follows one of these in a path is an installed library.
const LIBRARY_FOLDERS: &[&str] =
    &["cargo", "dist-packages", "gems", "node_modules", "python3", "rustc", "site-packages"];

struct Fit {
    file: usize,
    /// How many parts agree.
    depth: usize,
    is_path: bool,
}

pub fn resolve(mentions: &[Mention], sources: &[Source], eligible: &[bool]) -> HashMap<usize, Pointer> {
    let mut by_part: HashMap<&str, Vec<(usize, usize)>> = HashMap::default();
    for (at, mention) in mentions.iter().enumerate() {
        mention
            .parts
            .iter()
            .enumerate()
            .for_each(|(part, name)| by_part.entry(name).or_default().push((at, part)));
    }
    let mut fits: Vec<Vec<Fit>> = mentions.iter().map(|_| Vec::new()).collect();
    for (file, Source { path, .. }) in
        sources.iter().enumerate().filter(|(file, _)| !mentions.is_empty() && eligible[*file])
    {
        let uses = |part: Option<&str>| part.and_then(|part| by_part.get(part)).into_iter().flatten();
        let agreeing = |own: &mut dyn Iterator<Item = &str>, (at, part): (usize, usize)| {
            own.zip(mentions[at].parts[..=part].iter().rev())
                .take_while(|(own, theirs)| own == theirs)
                .count()
        };
        let path_parts = || parts_from_the_end(path);
        let name_parts = path.name().split('.').filter(|part| !part.is_empty()).count().max(2);
        for &(at, part) in uses(path_parts().next()) {
            let depth = agreeing(&mut path_parts(), (at, part));
            fits[at].extend((depth >= name_parts).then_some(Fit { file, depth, is_path: true }));
        }
        for &(at, part) in uses(module_parts(path).next()) {
            let depth = agreeing(&mut module_parts(path), (at, part));
            fits[at].extend((depth >= 2).then_some(Fit { file, depth, is_path: false }));
        }
    }

    let mut pointers: HashMap<usize, Pointer> = HashMap::default();
    for (at, mut fits) in fits.into_iter().enumerate() {
        let best = fits.iter().map(|fit| (fit.is_path, fit.depth)).max();
        fits.retain(|fit| Some((fit.is_path, fit.depth)) == best);
        for fit in &fits {
            let pointer = pointers.entry(fit.file).or_default();
            let certainty = if fit.is_path { &mut pointer.by_path } else { &mut pointer.by_module };
            *certainty = certainty.max(1.0 / fits.len() as f32);
            if let Some(line) = mentions[at].line.filter(|_| fit.is_path && fits.len() == 1) {
                let is_certain = is_certain(&mentions[at], &sources[fit.file].path, fit.depth);
                pointer.frames.push(Frame { line: line as usize, place: at, is_certain });
            }
        }
    }
    pointers
}

/// One path must hold all of the other. Of a library's path, all that follows its folder must agree.
fn is_certain(mention: &Mention, path: &RepoPath, agreeing: usize) -> bool {
    let in_library = mention.parts.iter().rev().position(|part| LIBRARY_FOLDERS.contains(&part.as_str()));
    agreeing >= in_library.unwrap_or(mention.parts.len().min(parts_from_the_end(path).count()))
}

fn parts_from_the_end(path: &RepoPath) -> impl Iterator<Item = &str> {
    path.as_str().rsplit(['/', '.']).filter(|part| !part.is_empty())
}
