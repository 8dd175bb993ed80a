//! The JSON account of a pack, in the shape that other programs already read.

use serde_json::{Value, json};

use super::disk;
use super::packer::Pack;
use super::request::PackRequest;
use crate::base::RepoPath;
use crate::base::tokens::Tokenizer;
use crate::source::repo::Repo;

impl Pack {
    /// Its paths are from the packed directory.
    pub fn manifest(&self, repo: &Repo, request: &PackRequest) -> String {
        let spell = |path: &RepoPath| path.relative_to(&request.scope).unwrap_or_default().escaped(|_| false);
        let included = self.included.iter().map(|file| {
            json!({"path": spell(&file.path), "tokens": file.tokens, "reason": file.reason, "form": file.form})
        });
        let mut excluded = self.excluded.clone();
        disk::name_rules(repo, &mut excluded);
        let excluded = excluded.iter().map(|entry| {
            json!({"path": spell(&entry.path) + if entry.is_directory { "/" } else { "" }, "reason": entry.reason.to_string()})
        });
        let manifest = json!({
            "budget": self.budget,
            "used": self.used,
            "tokenizer": tokenizer_name(request.tokenizer),
            "included": included.collect::<Value>(),
            "excluded": excluded.collect::<Value>(),
        });
        format!("{manifest:#}\n")
    }
}

fn tokenizer_name(tokenizer: Tokenizer) -> String {
    match tokenizer {
        Tokenizer::Estimate => "heuristic".to_owned(),
        encoding => format!("{encoding:?}_base").to_lowercase(),
    }
}
