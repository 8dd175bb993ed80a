//! The hunks of a unified diff, for text that is compared as it is written and shown masked.

use std::fmt::Write;
use std::hash::Hash;

use similar::udiff::UnifiedHunkHeader;
use similar::{Algorithm, ChangeTag};

const CONTEXT: usize = 3;
/// A deadline would make the output depend on the machine, so longer files get the faster method.
const LONG_LINES: usize = 20_000;

/// Each line is what is compared, and what is shown, with its line end. Empty if nothing differs.
pub fn hunks<Key: Hash + Ord>(old: &[(Key, &str)], new: &[(Key, &str)]) -> String {
    let algorithm = if old.len() + new.len() > LONG_LINES { Algorithm::Patience } else { Algorithm::Myers };
    let [old_keys, new_keys] = [old, new].map(|lines| lines.iter().map(|(key, _)| key).collect::<Vec<_>>());
    let mut text = String::new();
    for hunk in
        similar::group_diff_ops(similar::capture_diff_slices(algorithm, &old_keys, &new_keys), CONTEXT)
    {
        _ = writeln!(text, "{}", UnifiedHunkHeader::new(&hunk));
        for change in hunk.iter().flat_map(|operation| operation.iter_changes(&old_keys, &new_keys)) {
            let shown = match change.tag() {
                ChangeTag::Insert => change.new_index().map(|at| new[at].1),
                ChangeTag::Equal | ChangeTag::Delete => change.old_index().map(|at| old[at].1),
            };
            _ = write!(text, "{}{}", change.tag(), shown.unwrap_or_default());
            if !text.ends_with('\n') {
                text += "\n\\ No newline at end of file\n";
            }
        }
    }
    text
}
