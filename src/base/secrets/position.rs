//! Values that only their place in a list ties to a name: in a call, a parallel assignment, an `INSERT` or a table.

use super::judge;
use super::literal::{self, BLANKS, first_line, last_line, quoted, until};
use super::name::{self, Suspicion};
use crate::base::words;

/// Of one row of an `INSERT`, or its list of columns.
const LONGEST_ROW: usize = 4096;

/// The string that is a call's argument at `place`, counted from 1.
pub fn argument(arguments: &str, place: usize, suspicion: Suspicion) -> Option<&str> {
    let value = string(items(arguments).0.get(place - 1)?)?;
    judge::is_credential(value, "", suspicion).then_some(value)
}

/// The string that `user, password = "app", "value"` gives to the name between `before` and `after`.
pub fn assigned_in_parallel<'a>(before: &str, after: &'a str) -> Option<&'a str> {
    let is_in_names = |c: char| words::is_identifier_char(c) || " ,.$@".contains(c);
    let line = last_line(before);
    let (lead, earlier) = line.split_at(line.trim_end_matches(is_in_names).len());
    let (later, rest) = after.split_at(until(after, |c| !is_in_names(c)).len());
    let place = earlier.matches(',').count();
    let name_count = place + 1 + later.matches(',').count();
    let is_in_call = lead.ends_with(['=', ':', '"', '\'']) || lead.ends_with('(') && !rest.starts_with(')');
    if name_count == 1 || is_in_call {
        return None;
    }

    let assigned = first_line(rest.trim_start_matches([')', ']', ' ', ':']).strip_prefix('=')?);
    let assigned = assigned.trim_start_matches(BLANKS);
    let (values, _) = items(assigned.strip_prefix(['(', '[']).unwrap_or(assigned));
    let is_value = |item: &&str| !item.is_empty() && !item.trim_start_matches(is_in_names).starts_with('=');
    let is_parallel = values.len() == name_count && values.iter().all(is_value);
    string(values.get(place).filter(|_| is_parallel)?)
}

/// The credentials in the rows of the statement that `rest` continues after `INSERT INTO`, and how much of it was read.
pub fn inserted(rest: &str) -> (Vec<&str>, usize) {
    let table = until(literal::ahead(rest, 0), |c| "(;".contains(c));
    let Some((names, after_names)) = tuple(&rest[table.len()..]) else { return (Vec::new(), 0) };
    let columns = Columns::of(&names);
    let is_values = |(word, _): &(&str, &str)| word.eq_ignore_ascii_case("values");
    let keyword = after_names.trim_start().split_at_checked("values".len()).filter(is_values);
    let mut next_row = keyword.map(|(_, rows)| rows).filter(|_| !columns.0.is_empty());

    let (mut found, mut unread) = (Vec::new(), after_names);
    while let Some((row, after_row)) = next_row.and_then(tuple) {
        found.extend(columns.credentials(&row, string));
        unread = after_row;
        next_row = after_row.trim_start().strip_prefix(',');
    }
    (found, rest.len() - unread.len())
}

/// The credentials in a file of delimited values, whose first line names the columns.
pub fn tabled(text: &str) -> Vec<&str> {
    let count_in_header = |delimiter: &char| first_line(text).matches(*delimiter).count();
    let delimiter = ['\t', ';', ','].into_iter().max_by_key(count_in_header).unwrap_or(',');
    let (names, mut unread) = cells(text, delimiter);
    let columns = Columns::of(&names);
    let mut found = Vec::new();
    while !columns.0.is_empty() && !unread.is_empty() {
        let row;
        (row, unread) = cells(unread, delimiter);
        found.extend(columns.credentials(&row, |cell| Some(first_line(cell).trim())));
    }
    found
}

/// Those that may hold a credential, each with its position.
struct Columns<'a>(Vec<(usize, &'a str, Suspicion)>);

impl<'a> Columns<'a> {
    fn of(names: &[&'a str]) -> Self {
        let suspected = |(at, name): (usize, &&'a str)| Some((at, *name, name::suspicion(name)?));
        Self(names.iter().enumerate().filter_map(suspected).collect())
    }

    fn credentials(
        &self,
        row: &[&'a str],
        value_of: fn(&str) -> Option<&str>,
    ) -> impl Iterator<Item = &'a str> {
        self.0.iter().take_while(|(at, ..)| *at < row.len()).filter_map(move |(at, name, suspicion)| {
            value_of(row[*at]).filter(|value| judge::is_credential(value, name, *suspicion))
        })
    }
}

fn string(item: &str) -> Option<&str> {
    quoted(item).map(|string| string.inside)
}

/// The items in the parentheses that `text` starts with, and what follows them.
fn tuple(text: &str) -> Option<(Vec<&str>, &str)> {
    let inside = text.trim_start().strip_prefix('(')?;
    let row = &inside[..inside.floor_char_boundary(LONGEST_ROW)];
    let (items, rest) = items(row);
    Some((items, &inside[row.len() - rest.len()..]))
}

/// The items of a list that commas divide, up to a bracket that it did not open or a `;`, and what follows that.
fn items(list: &str) -> (Vec<&str>, &str) {
    let (mut items, mut item, mut rest, mut depth) = (Vec::new(), list, list, 0);
    while let Some(at) = rest.find(|c| "\"'`\\()[]{},;".contains(c)) {
        let from_mark = &rest[at..];
        if let Some(string) = quoted(from_mark) {
            rest = string.rest;
            continue;
        }
        rest = &from_mark[1..];
        match from_mark.as_bytes()[0] {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' if depth > 0 => depth -= 1,
            mark @ (b',' | b')' | b']' | b'}' | b';') if depth == 0 => {
                items.push(item[..item.len() - from_mark.len()].trim());
                if mark != b',' {
                    return (items, rest);
                }
                item = rest;
            }
            _ => {}
        }
    }
    items.push(item.trim());
    (items, "")
}

/// The first row of a table, without the quotes around its cells, and the rows below it.
fn cells(table: &str, delimiter: char) -> (Vec<&str>, &str) {
    let (mut cells, mut rest) = (Vec::new(), table);
    loop {
        // Within quotes a quote is doubled, so the cell ends at the first separator after an even number of them.
        let is_quoted = rest.starts_with('"');
        let mut is_open = false;
        let end = rest.find(|c| {
            is_open ^= is_quoted && c == '"';
            !is_open && (c == delimiter || c == '\n')
        });
        let (cell, separator) = rest.split_at(end.unwrap_or(rest.len()));
        cells.push(cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"')).unwrap_or(cell));
        match separator.strip_prefix(delimiter) {
            Some(next) => rest = next,
            None => return (cells, separator.strip_prefix('\n').unwrap_or(separator)),
        }
    }
}
