//! The headings of a document. Each spans its section, down to the next of its level or above.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::nesting::Nesting;
use crate::base::text;
use crate::source::outline::Kind;
use crate::source::outline::raw::{RawDeclaration, RawOutline};
use crate::source::outline::span::{blank_out, offset_in};

struct Heading {
    level: usize,
    title: String,
    start: usize,
}

/// Records the sections, and returns the headings alone, as Markdown.
fn record(headings: Vec<Heading>, length: usize, found: &mut RawOutline) -> String {
    let mut nesting = Nesting::default();
    let mut listed = String::new();
    for Heading { level, title, start } in headings {
        let title = text::one_line(&title);
        let title = text::clip(&title, 60);
        nesting.reach(usize::MAX, start, true, found);
        nesting.reach(level, start, false, found);
        nesting.open(level, RawDeclaration::new(&title, Kind::Heading, start, start..start), found);
        listed += &format!("{} {title}\n", "#".repeat(level));
    }
    nesting.reach(usize::MAX, length, true, found);
    nesting.finish(found);
    listed
}

pub fn markdown(text: &str, found: &mut RawOutline) -> String {
    let options = Options::ENABLE_YAML_STYLE_METADATA_BLOCKS
        | Options::ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS
        | Options::ENABLE_HEADING_ATTRIBUTES;
    let mut headings = Vec::new();
    let mut open: Option<Heading> = None;
    let (mut in_front_matter, mut in_image) = (false, false);
    for (event, span) in Parser::new_ext(text, options).into_offset_iter() {
        match (event, &mut open) {
            (Event::Start(Tag::Heading { level, .. }), _) => {
                open = Some(Heading { level: level as usize, title: String::new(), start: span.start });
            }
            // The badges beside a title are no part of it.
            (Event::Start(Tag::Image { .. }), _) => in_image = true,
            (Event::End(TagEnd::Image), _) => in_image = false,
            (Event::Text(_), Some(heading)) if in_image && !heading.title.is_empty() => {}
            (Event::Text(words) | Event::Code(words), Some(heading)) => heading.title += &words,
            (Event::SoftBreak, Some(heading)) => heading.title.push(' '),
            (Event::End(TagEnd::Heading(_)), _) => headings.extend(open.take()),
            (Event::Start(Tag::MetadataBlock(_)), _) => in_front_matter = true,
            (Event::End(TagEnd::MetadataBlock(_)), _) => in_front_matter = false,
            // Site generators show the title in the front matter as the first heading.
            (Event::Text(matter), None) if in_front_matter => {
                let title = matter.lines().find_map(|line| line.strip_prefix("title:"));
                let title = title.map(|title| title.trim().trim_matches(['"', '\'']).to_owned());
                headings.extend(title.map(|title| Heading { level: 1, title, start: 0 }));
            }
            _ => {}
        }
    }
    headings.retain(|heading| !heading.title.trim().is_empty());
    record(headings, text.len(), found)
}

/// A title over a rule, where each new kind of rule is a level deeper, or after `=` signs.
pub fn ruled(text: &str, found: &mut RawOutline) -> String {
    let code = blank_out(text, &found.comments);
    let lines: Vec<&str> = code.lines().map(str::trim_end).collect();
    let rule = |line: &str| {
        let mark = line.chars().next().filter(|mark| "=-~^\"*+#`'".contains(*mark))?;
        (line.len() >= 3 && line.chars().all(|c| c == mark)).then_some(mark)
    };
    let (mut styles, mut headings) = (Vec::new(), Vec::new());
    for (number, line) in lines.iter().enumerate().filter(|(_, line)| line.contains(char::is_alphanumeric)) {
        let above = number.checked_sub(1).map_or("", |above| lines[above]);
        let below = lines.get(number + 1).filter(|below| below.len() >= line.trim().chars().count());
        let start = offset_in(&code, if rule(above).is_some() { above } else { line });
        let unmarked = line.trim_start_matches('=');
        if let Some(mark) =
            below.and_then(|below| rule(below)).filter(|_| above.is_empty() || rule(above).is_some())
        {
            let style = (mark, rule(above));
            let level = styles.iter().position(|known| *known == style).unwrap_or(styles.len());
            styles.extend((level == styles.len()).then_some(style));
            headings.push(Heading { level: level + 1, title: (*line).to_owned(), start });
        } else if above.is_empty()
            && unmarked.starts_with(' ')
            && (1..=6).contains(&(line.len() - unmarked.len()))
        {
            headings.push(Heading { level: line.len() - unmarked.len(), title: unmarked.to_owned(), start });
        }
    }
    record(headings, text.len(), found)
}
