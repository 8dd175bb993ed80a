//! Credentials that the next commit or push could publish.

use super::wording::some_of;
use crate::base::secrets;
use crate::recover::Claim;
use crate::recover::draft::{DossierDraft, Urgency};
use crate::recover::observe::Scene;
use crate::source::outline::part::Part;

pub fn check(scene: &Scene, draft: &mut DossierDraft) {
    let (mut places, mut claims) = (Vec::new(), Vec::new());
    // A credential in a test is usually made up.
    let mut urgency = Urgency::Loose;
    for file in &scene.work {
        let path = file.path();
        // What is staged is committed even if it has since left the disk.
        let edits = || [&file.latest, &file.overall].into_iter().chain(&file.staged);
        let added_line = edits().find_map(|edit| {
            let lines = if edit.added.is_empty() { Vec::new() } else { edit.new.credential_lines() };
            lines.into_iter().find(|line| edit.added.contains(line)).map(|line| (edit, line))
        });
        if secrets::is_secret_file(path.as_str()) && edits().any(|edit| edit.new.exists && !edit.old.exists) {
            let claim = Claim::inference(
                format!("{path} looks like a secret file, and git does not ignore it."),
                "Files of this name usually hold credentials.",
                "It was not opened, and may hold none.",
            );
            claims.push(draft.claim(claim, file.diff_records()));
            places.push(path.to_string());
        } else if let Some((edit, line)) = added_line {
            let claim = Claim::inference(
                format!("{path}:{line} looks as if it adds a credential."),
                "The new line matches the shape of a token, key or password.",
                "It may be a made-up value.",
            );
            claims.push(draft.claim(claim.at(path, line), [edit.new.around(line)]));
            places.push(format!("{path}:{line}"));
        } else {
            continue;
        }
        if file.part != Part::Test {
            urgency = Urgency::Risk;
        }
    }
    draft.recommend(
        urgency,
        format!("Before you commit or push, check for credentials at {}.", some_of(places)),
        claims,
    );
}
