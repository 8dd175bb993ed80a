//! A new import of one of the project's own files, which does not exist.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::wording::{code, some_of};
use crate::base::RepoPath;
use crate::recover::Claim;
use crate::recover::draft::{DossierDraft, Urgency};
use crate::recover::observe::Scene;
use crate::recover::pattern::pattern;

/// Captures the last part of the module's path in Rust, Python and JavaScript, and how far it first climbs.
static OWN_MODULE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"^ (?:pub\S*\s)? mod\s (\w+); | ^\s* from\s \. (?<dots>\.*) (?:\w+\.)* (\w+) \s import
        | ^ (?: import | export | \} ) [^"'`]* from\s ["'] (?<folders>\. [^"']*/) ([\w-]+) [^"'/]* ["']"#,
    )
});

pub fn check(scene: &Scene, draft: &mut DossierDraft) {
    let (mut wanted, mut claims) = (BTreeMap::new(), Vec::new());
    for file in scene.sources() {
        for (line, _, text) in file.overall.added_lines() {
            let Some(parts) = OWN_MODULE.captures(text) else { continue };
            let part = |name| parts.name(name).map_or("", |part| part.as_str());
            let module = parts.iter().flatten().last().map_or("", |part| part.as_str());
            let levels_up = part("dots").len() + part("folders").matches("../").count();
            let path = file.path();
            let home = path.ancestors().nth(levels_up).unwrap_or_default();
            let is_named_so = |other: &RepoPath| {
                other.as_str().split('/').any(|part| part.split('.').next() == Some(module))
            };
            if file.now().code.line(line - 1).contains("#[path")
                || scene.snapshot().files_within(&home).iter().any(|file| is_named_so(&file.path))
            {
                continue;
            }
            let claim = Claim::inference(
                format!(
                    "{path}:{line} imports the module {}, which seems not to be written yet.",
                    code(module)
                ),
                "The import is of the project's own code, and no file or directory where it points has that name.",
                "The file may be generated, or ignored by git.",
            );
            claims.push(draft.claim(claim.at(path, line), [file.now().around(line)]));
            wanted.entry(module).or_insert_with(|| format!("{} ({path}:{line})", code(module)));
        }
    }
    draft.recommend(
        Urgency::Broken,
        format!("Write the missing module: {}.", some_of(wanted.values())),
        claims,
    );
}
