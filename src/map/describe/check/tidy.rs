//! Turns any reply into plain prose that adds no structure to a page and that a formatter leaves alone.

use crate::base::text;
use crate::map::describe::PROSE_LIMIT;

/// Outside backticks, Markdown would act on these or a formatter would escape them.
const MARKUP: [char; 9] = ['*', '<', '>', '[', ']', '\\', '~', '|', '$'];

/// One line without the marks that give a page's line its structure: the middle dot sets off the
/// declared names, and a comment holds the receipt.
pub fn flatten(draft: &str) -> String {
    let mut flat = text::one_line(draft).replace('·', ",");
    while ["<!--", "-->", "``"].iter().any(|mark| flat.contains(mark)) {
        flat = text::one_line(&flat.replace("<!--", "").replace("-->", "").replace("``", "`"));
    }
    flat
}

pub fn tidy(draft: &str) -> String {
    let mut flat = flatten(draft);
    if flat.matches('`').count() % 2 == 1 {
        flat.push('`');
    }
    let mut prose = String::with_capacity(flat.len());
    for (index, stretch) in flat.split('`').enumerate() {
        if index % 2 == 1 {
            push_span(&mut prose, stretch.trim());
        } else {
            stretch.split_inclusive(' ').for_each(|word| push_word(&mut prose, word));
        }
    }
    text::one_line(without_block_marker(&prose))
}

/// Tidy, and cut between words where it is too long.
pub fn within_limit(draft: &str) -> String {
    let mut prose = tidy(draft);
    if prose.chars().count() > PROSE_LIMIT {
        prose = prose.chars().take(PROSE_LIMIT).collect();
        prose.truncate(prose.rfind(' ').unwrap_or(0));
        if prose.matches('`').count() % 2 == 1 {
            prose.truncate(prose.rfind('`').unwrap_or(0));
        }
        prose = format!("{}…", prose.trim_end_matches([' ', ',', ';', ':']));
    }
    prose
}

fn push_span(prose: &mut String, code: &str) {
    if !code.is_empty() {
        let gap = if prose.ends_with('`') { " " } else { "" };
        prose.extend([gap, "`", code, "`"]);
    }
}

fn push_word(prose: &mut String, word: &str) {
    let unbolded = word
        .strip_prefix("**")
        .and_then(|rest| rest.split_once("**"))
        .filter(|(inside, _)| inside.chars().all(char::is_alphanumeric));
    if let Some((inside, after)) = unbolded {
        prose.push_str(inside);
        return push_word(prose, after);
    }
    let core =
        word.trim_start_matches(['(', '"', '\'']).trim_end_matches([' ', '.', ',', ';', ':', ')', '"', '\'']);
    let loose_underscore =
        |piece: &str| piece.starts_with('_') || piece.ends_with('_') || piece.contains("__");
    let is_markup = core.contains(MARKUP)
        || core.contains('&') && core.len() > 1 && word.contains(';')
        || core.split(|c: char| !c.is_alphanumeric() && c != '_').any(loose_underscore);
    match word.split_once(core) {
        Some((before, after)) if is_markup => {
            prose.push_str(before);
            push_span(prose, core);
            prose.push_str(after);
        }
        _ => prose.push_str(word),
    }
}

/// A purpose opens its own paragraph, where `#`, `-` or `1.` would start a heading or a list.
fn without_block_marker(mut prose: &str) -> &str {
    loop {
        prose = prose.trim_start();
        let first = prose.split(' ').next().unwrap_or("");
        let numbered =
            first.strip_suffix(['.', ')']).is_some_and(|n| n.bytes().all(|byte| byte.is_ascii_digit()));
        if first.is_empty() || !numbered && !first.chars().all(|c| "#-+=".contains(c)) {
            return prose;
        }
        prose = &prose[first.len()..];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_becomes_code_or_goes() {
        assert_eq!(
            tidy("## 1. Runs **the** __init__ of Vec<T>,\n<!-- x -->"),
            "Runs the `__init__` of `Vec<T>`, x"
        );
        assert_eq!(tidy("Reads `open · declares"), "Reads `open , declares`");
    }

    #[test]
    fn tidying_twice_changes_nothing_and_the_limit_holds() {
        let pieces = ["`", " ", "a", "_", "*", "<!", "--", ">", "-", "#", "1.", "\n", "é", "(", ")", "word "];
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..3000 {
            let draft: String =
                (0..random.usize(..200)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let prose = within_limit(&draft);
            assert_eq!(tidy(&prose), prose, "{draft:?}");
            assert!(prose.chars().count() <= PROSE_LIMIT && !prose.contains("<!--") && !prose.contains('\n'));
        }
    }
}
