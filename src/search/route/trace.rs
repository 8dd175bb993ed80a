//! Where a stack trace ends, among the repository's own files.

use foldhash::HashMap;

use super::document::Source;
use super::places::Pointer;
use crate::source::outline::Feature;

/// The files that have a frame, from the one in which the trace ends outwards.
pub fn innermost_first(pointers: &HashMap<usize, Pointer>, sources: &[Source]) -> Vec<usize> {
    let depth = |(file, pointer): (&usize, &Pointer)| {
        let places = pointer.frames.iter().filter(|frame| frame.is_certain).map(|frame| frame.place as isize);
        let is_reversed = Feature::InnermostFrameLast.holds_for(&sources[*file].path);
        Some((places.map(|place| if is_reversed { -place } else { place }).min()?, *file))
    };
    let mut files: Vec<(isize, usize)> = pointers.iter().filter_map(depth).collect();
    files.sort_unstable();
    files.into_iter().map(|(_, file)| file).collect()
}
