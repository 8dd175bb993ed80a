//! Reads a target such as `src/a.rs#Cache.get` or `src/a.rs:10-40`.

use std::ops::RangeInclusive;
use std::path::Path;

use crate::base::{Error, RepoPath, Result, near};
use crate::map::index::{File, FileKind, Index, Snapshot};
use crate::source::repo::PAGE_NAME;

pub enum Target<'a> {
    Directory(RepoPath),
    File(&'a File, Selector<'a>),
}

#[derive(Debug, PartialEq, Eq)]
pub enum Selector<'a> {
    Whole,
    Lines(RangeInclusive<usize>),
    Named(&'a str),
}

/// A name may itself hold `#` or `:`, so the longest start of `written` that is on the map is the path.
/// A relative one is tried from `from`, and then from the root, which is how other commands print paths.
pub fn resolve<'a>(
    index: &Index,
    snapshot: &'a Snapshot,
    from: &RepoPath,
    written: &'a str,
) -> Result<Target<'a>> {
    const LONGEST: usize = 4_096;
    if written.trim().is_empty() || written.len() > LONGEST {
        return Err(Error::input("the target is empty or too long; write path, path#Name or path:10-40"));
    }
    let bases = [from.under(index.repo().root()), index.repo().root().to_owned()];
    let places = |path: &str| bases.each_ref().map(|base| index.repo().locate(&base.join(path)));
    for end in [written.len()].into_iter().chain(written.rmatch_indices(['#', ':']).map(|(at, _)| at)) {
        let (path, suffix) = written.split_at(end);
        for path in places(path).into_iter().flatten() {
            if let Some(file) = snapshot.file(&path) {
                return Ok(Target::File(file, part(suffix)?));
            }
            let directory = if path.name() == PAGE_NAME { path.parent().unwrap_or_default() } else { path };
            if suffix.is_empty() && snapshot.directory(&directory).is_some() {
                return Ok(Target::Directory(directory));
            }
        }
    }
    let typed = written.split(['#', ':']).next().unwrap_or(written);
    let [path, _] = places(typed);
    Err(missing(index, snapshot, &path?, typed))
}

/// Fails unless a search can be narrowed to `scope`, a directory or a file.
pub fn check_scope(index: &Index, snapshot: &Snapshot, scope: &RepoPath) -> Result<()> {
    match snapshot.file(scope).map(|file| &file.kind) {
        Some(FileKind::Regular) => Ok(()),
        Some(FileKind::Unreadable(cause)) => Err(Error::clone(cause)),
        Some(_) => Err(Error::path(format!(
            "{scope} is a secret file, a link, a submodule or not checked out, so it is never searched; name another path"
        ))),
        None if scope.is_root() || snapshot.directory(scope).is_some() => Ok(()),
        None => Err(missing(index, snapshot, scope, scope.as_str())),
    }
}

fn missing(index: &Index, snapshot: &Snapshot, path: &RepoPath, typed: &str) -> Error {
    if snapshot.directory(path).is_some() {
        return Error::path(format!("{path} is a directory; name a file before # or :"));
    }
    if let Some(nested) = snapshot.nested_repositories().iter().rfind(|nested| path.is_within(nested)) {
        return Error::path(format!("{nested} is a repository of its own; run warlock inside it"));
    }
    if index.repo().unlinked(path).is_ok_and(|on_disk| on_disk.symlink_metadata().is_ok()) {
        return Error::path(format!(
            "{path} is not on the map: it is ignored by git or .warlockignore, or holds no file"
        ));
    }
    let name = Path::new(typed).file_name().and_then(|name| name.to_str()).unwrap_or(typed);
    let known = snapshot
        .files()
        .iter()
        .map(|file| &file.path)
        .chain(snapshot.directories().iter().map(|it| &it.path));
    let ranked =
        known.map(|known| ((strsim::levenshtein(path.directory(), known.directory()), known), known.name()));
    let matches: Vec<String> =
        near::closest(name, ranked).into_iter().map(|(_, known)| known.to_string()).collect();
    let remedy = "check the path, or find a name with `refs`";
    Error::path(format!("{path} does not exist; {}", near::advice(&matches, remedy)))
}

/// Also takes what other tools print: `:12:5` from a compiler, `#L10-L40` from a browser, `::name` from pytest.
fn part(suffix: &str) -> Result<Selector<'_>> {
    let rest = suffix.trim_start_matches(['#', ':']).trim();
    let is_link = rest.strip_prefix('L').is_some_and(|lines| {
        lines.starts_with(|c: char| c.is_ascii_digit())
            && lines.chars().all(|c| c.is_ascii_digit() || "-L".contains(c))
    });
    if rest.is_empty() {
        return Ok(Selector::Whole);
    }
    if !is_link && (suffix.starts_with('#') || !rest.starts_with(|c: char| c.is_ascii_digit() || c == '-')) {
        return Ok(Selector::Named(rest));
    }
    let lines = rest.split(':').next().unwrap_or(rest).replace('L', "");
    let (first, last) = lines.split_once(['-', '–', ',']).unwrap_or((&lines, &lines));
    match (first.trim().parse(), if last.is_empty() { Ok(usize::MAX) } else { last.trim().parse() }) {
        (Ok(first @ 1..), Ok(last)) if first <= last => Ok(Selector::Lines(first..=last)),
        _ => Err(Error::input(format!(
            "`{rest}` is not a range of lines; write 10-40, 10- or 10, counting from 1"
        ))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_other_tools_print_is_understood() {
        for (suffix, expected) in [
            (":10-40", Selector::Lines(10..=40)),
            (":12:5", Selector::Lines(12..=12)),
            ("#L10-L40", Selector::Lines(10..=40)),
            ("::Cart::total", Selector::Named("Cart::total")),
            ("#2024", Selector::Named("2024")),
            ("#L2Cache", Selector::Named("L2Cache")),
        ] {
            assert_eq!(part(suffix), Ok(expected));
        }
        assert!([":0", ":9-3", ":-4", ":1-x"].iter().all(|suffix| part(suffix).is_err()));
    }
}
