//! The text of a reply: within the size that clients take, and ending with the call's warnings.

use std::fmt::Write;

use crate::base::text;

/// Under the 25,000 tokens at which clients refuse a reply, even for dense text.
const REPLY_BYTES: usize = 60_000;
const WARNINGS_SHOWN: usize = 5;
const WARNING_BYTES: usize = 380;
/// What is left for the answer when the warnings take all that they may.
pub const ANSWER_BYTES: usize = REPLY_BYTES - (WARNINGS_SHOWN + 1) * (WARNING_BYTES + 20);

pub fn compose(answer: &str, warnings: &[String]) -> String {
    let mut reply = capped(answer);
    for warning in warnings.iter().take(WARNINGS_SHOWN) {
        let kept = &warning[..warning.floor_char_boundary(WARNING_BYTES)];
        let mark = if kept.len() < warning.len() { "…" } else { "" };
        _ = write!(reply, "\n[warning: {kept}{mark}]");
    }
    if warnings.len() > WARNINGS_SHOWN {
        _ = write!(reply, "\n[and {}]", text::count(warnings.len() - WARNINGS_SHOWN, "more warning"));
    }
    reply
}

/// For lists. An answer that opens with what it holds, as those of `show` and `pack` do, is made to fit.
fn capped(answer: &str) -> String {
    const NOTICE: &str = "\n[cut at the size limit; ask for less]";
    let answer = text::printable_source(answer.trim_end());
    if answer.len() <= ANSWER_BYTES {
        return answer.into_owned();
    }
    let kept = &answer[..answer.floor_char_boundary(ANSWER_BYTES - NOTICE.len())];
    kept.rsplit_once('\n').map_or(kept, |(whole_lines, _)| whole_lines).to_owned() + NOTICE
}
