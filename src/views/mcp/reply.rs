//! The text of a reply: within the size that clients take, and ending with the call's warnings.

use std::fmt::Write;

use crate::base::text;

/// Under the 25,000 tokens at which clients refuse a reply, even for dense text.
const REPLY_BYTES: usize = 60_000;
const WARNINGS_SHOWN: usize = 5;
const WARNING_BYTES: usize = 380;
const LABEL_BYTES: usize = 780;
/// What is left for the answer when the label and the warnings take all that they may.
pub const ANSWER_BYTES: usize = REPLY_BYTES - (WARNINGS_SHOWN + 1) * (WARNING_BYTES + 20) - LABEL_BYTES;

/// `label` says which tree answered.
pub fn compose(answer: &str, label: Option<&str>, warnings: &[String]) -> String {
    let mut reply = capped(answer);
    if let Some(label) = label {
        _ = write!(reply, "\n[{}]", clipped(&text::printable(&text::one_line(label)), LABEL_BYTES));
    }
    for warning in warnings.iter().take(WARNINGS_SHOWN) {
        _ = write!(reply, "\n[warning: {}]", clipped(warning, WARNING_BYTES));
    }
    if warnings.len() > WARNINGS_SHOWN {
        _ = write!(reply, "\n[and {}]", text::count(warnings.len() - WARNINGS_SHOWN, "more warning"));
    }
    reply
}

fn clipped(line: &str, bytes: usize) -> String {
    let kept = &line[..line.floor_char_boundary(bytes)];
    format!("{kept}{}", if kept.len() < line.len() { "…" } else { "" })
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
