//! Masks text on its way into a dossier. Whatever is compared, counted or given to git is the real text.

use crate::base::{secrets, text};

/// For what people and programs wrote: files, logs and messages. Line numbers do not change.
pub fn content(foreign: &str) -> String {
    text::printable(&secrets::mask_with_entropy(foreign)).into_owned()
}

/// For text that holds paths, branches and identifiers, which may look random and must stay as they are.
pub fn names(foreign: &str) -> String {
    text::printable(&secrets::mask(foreign)).into_owned()
}

/// The lines, counted from 1, that hold a credential of a known shape.
pub fn credential_lines(real: &str) -> Vec<usize> {
    let masked = secrets::mask(real);
    let pairs = real.lines().zip(masked.lines()).zip(1..);
    pairs.filter(|((real, masked), _)| real != masked).map(|(_, number)| number).collect()
}

pub fn has_mask(shown: &str) -> bool {
    shown.contains(secrets::MASK)
}
