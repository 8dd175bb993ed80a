//! The code below each directory of a snapshot, counted once and only when a purpose needs it.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use crate::map::describe::builtin::Census;
use crate::map::index::{Directory, File, Snapshot};

pub struct Censuses {
    snapshot: Arc<Snapshot>,
    /// By position in the snapshot.
    subtrees: Vec<OnceLock<Census>>,
}

impl Censuses {
    pub fn new(snapshot: Arc<Snapshot>) -> Self {
        Self { subtrees: vec![OnceLock::new(); snapshot.directories().len()], snapshot }
    }

    /// By the entry's name. A folded directory has none, since what it holds is not the project's own code.
    pub fn of_entries(&self, directory: &Directory) -> BTreeMap<String, Census> {
        let of_file =
            |file: &File| (file.path.name().to_owned(), Census::of_file(&file.path, file.size, file.script));
        let mut entries: BTreeMap<String, Census> = self.snapshot.files_in(directory).map(of_file).collect();
        for (name, child) in self.snapshot.page_entries(directory).filter(|(_, child)| child.wants_page()) {
            if let Some(at) = self.snapshot.position(&child.path) {
                entries.insert(name.to_owned(), self.of_subtree(at).clone());
            }
        }
        entries
    }

    fn of_subtree(&self, at: usize) -> &Census {
        self.subtrees[at].get_or_init(|| {
            let mut whole = Census::default();
            self.of_entries(&self.snapshot.directories()[at]).values().for_each(|census| whole.add(census));
            whole
        })
    }
}
