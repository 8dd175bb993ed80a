//! Files whose bytes git changes between the work tree and a blob. Warlock makes no such change itself.

use std::collections::BTreeMap;

use super::Git;
use super::git::terminated;
use crate::base::{RepoPath, Result};

/// Of several on one file, the last is reported.
const ATTRIBUTES: [&str; 3] = ["ident", "working-tree-encoding", "filter"];

pub struct Conversion {
    pub attribute: String,
    /// False for a filter that only cleans, after which a checkout holds the blob as it is.
    pub on_checkout: bool,
}

impl Git {
    pub fn conversions<'a>(
        &self,
        paths: impl IntoIterator<Item = &'a RepoPath>,
    ) -> Result<BTreeMap<RepoPath, Conversion>> {
        let input = terminated(paths);
        if input.is_empty() {
            return Ok(BTreeMap::new());
        }
        let filters = super::call::filters(self.root())?;
        let output = self.call([["check-attr", "-z", "--stdin"], ATTRIBUTES].concat()).stdin(input).read()?;
        let fields: Vec<&[u8]> = output.split(|byte| *byte == 0).collect();
        let conversion = |row: &[&[u8]]| {
            let on_checkout = match (row[1], row[2]) {
                (_, b"unspecified" | b"unset") => return None,
                (b"filter", name) => *filters.get(str::from_utf8(name).ok()?)?,
                _ => true,
            };
            let attribute = String::from_utf8_lossy(row[1]).into();
            Some((RepoPath::from_bytes(row[0]), Conversion { attribute, on_checkout }))
        };
        Ok(fields.chunks_exact(3).filter_map(conversion).collect())
    }
}
