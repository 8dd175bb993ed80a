//! Compares names across their spellings.

/// A name as it compares with one in another spelling: `BufWriter`, `buf_writer` and `buf-writers` are alike.
pub fn folded(name: &str) -> String {
    let mut letters: String =
        name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect();
    if letters.len() > 3 && letters.ends_with('s') {
        letters.pop();
    }
    letters
}

/// How closely a declaration is named for a file or a directory: 2 for the same name, 1 if it holds or opens that name.
pub fn kinship(name: &str, place: &str) -> u32 {
    let place = folded(place.trim_end_matches(char::is_numeric));
    let name = folded(name);
    match place.len() {
        ..2 => 0,
        _ if name == place => 2,
        2 => 0,
        _ => u32::from(name.contains(&place) || name.len() > 3 && place.starts_with(&name)),
    }
}
