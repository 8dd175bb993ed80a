//! What the Pack pane holds.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use crate::base::tokens::Tokenizer;
use crate::base::{Digest, RepoPath, text};
use crate::search::pack::{Excluded, Pack, PackRequest, Reason};
use crate::views::workbench::context::Badges;
use crate::views::workbench::effect::Remote;
use crate::views::workbench::widgets::{Field, Line, Tabs};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PackView {
    Included,
    Excluded,
    Preview,
}

/// What is asked for, and the scan that it was packed after.
pub type Packing = (PackRequest, u64);
/// A pack's text, and the bytes of it that are on the screen.
pub type Colouring = (Digest, Range<usize>);

pub struct Packed {
    /// Its excluded files are in the order of [`nearness`], less the `unrelated` ones.
    pub pack: Arc<Pack>,
    /// How many files match nothing in the task.
    pub unrelated: usize,
    pub digest: Digest,
    pub lit: Badges,
}

pub struct PackPane {
    pub(super) task: Field,
    pub(super) budget: usize,
    pub(super) tokenizer: Tokenizer,
    pub(super) diff: bool,
    pub(super) dropped: BTreeSet<RepoPath>,
    pub(super) packed: Remote<Packing, Packed>,
    pub(super) coloured: Remote<Colouring, Vec<Line>>,
    pub(super) tabs: Tabs<PackView>,
}

impl Packed {
    pub fn new(mut pack: Pack) -> Self {
        let unrelated = pack.excluded.extract_if(.., |it| it.reason == Reason::NoRoom { rank: None }).count();
        pack.excluded.sort_by_key(nearness);
        let lit = pack.included.iter().map(|file| (file.path.clone(), text::grouped(file.tokens as u64)));
        Self { unrelated, digest: Digest::of(&pack.text), lit: Arc::new(lit.collect()), pack: Arc::new(pack) }
    }
}

/// What the user asked about comes first, then the near misses by rank, and then what can never be packed.
fn nearness(excluded: &Excluded) -> (u8, usize) {
    match excluded.reason {
        Reason::Dropped | Reason::NoRoomForPin => (0, 0),
        Reason::NoRoom { rank } => (1, rank.unwrap_or(usize::MAX)),
        _ => (2, 0),
    }
}

impl PackPane {
    /// The length of the open list. The preview is not one.
    pub(super) fn items(&self) -> Option<usize> {
        let pack = &self.packed.value()?.pack;
        match self.tabs.current() {
            PackView::Included => Some(pack.included.len()),
            PackView::Excluded => Some(pack.excluded.len()),
            PackView::Preview => None,
        }
    }

    pub(super) fn text_in_view(&self) -> Option<Colouring> {
        let Packed { pack, digest, .. } = self.packed.value()?;
        let bytes = match self.tabs.current() {
            PackView::Included => pack.included.get(self.tabs.cursor(pack.included.len()))?.span.clone(),
            PackView::Preview => 0..pack.text.len(),
            PackView::Excluded => return None,
        };
        Some((*digest, bytes))
    }
}
