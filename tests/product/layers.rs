//! Imports point down, and never form a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

/// Lowest first. Folders of one layer may use each other, but not in a circle.
const LAYERS: [&[&str]; 8] = [
    &["base"],
    &["model", "source"],
    &["map"],
    &["search"],
    &["bundle", "recover", "tokens"],
    &["live"],
    &["agents"],
    &["views"],
];
/// The first of each must not use the second, although the layers would allow it.
const STRANGERS: [(&str, &str); 6] = [
    ("model", "source"),
    ("source::outline", "source::repo"),
    ("source::names", "source::repo"),
    ("map::describe", "model"),
    ("map::describe", "map::index"),
    ("map::index", "map::describe::builtin"),
];
/// Its panes make the messages that its one update function takes.
const MAY_FORM_A_CIRCLE: &str = "views::workbench";

static USE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^(pub(?:\(\w+\))? )?use ([\w:]+?)(?:::\{([^}]*)\})?(?: as \w+)?;").unwrap()
});
static PATH: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\b\w+(?:::\w+)+").unwrap());

/// For each file, by its module path, the other files that it names. A re-export is followed to its source.
fn imports() -> BTreeMap<String, BTreeSet<String>> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = walkdir::WalkDir::new(&source).min_depth(2).into_iter().flatten().filter_map(|entry| {
        let path = entry
            .path()
            .strip_prefix(&source)
            .ok()?
            .to_str()?
            .strip_suffix(".rs")?
            .replace(['/', '\\'], "::");
        let text = std::fs::read_to_string(entry.path()).ok()?;
        Some((path.trim_end_matches("::mod").to_owned(), text.split("#[cfg(test)]").next()?.to_owned()))
    });
    let files: BTreeMap<String, String> = files.collect();
    let absolute = |module: &str, path: &str| {
        let (first, rest) = path.split_once("::")?;
        let mut parts: Vec<&str> = module.split("::").collect();
        match first {
            "crate" => return Some(rest.to_owned()),
            "self" | "super" => {}
            child if files.contains_key(&format!("{module}::{child}")) => {}
            _ => return None,
        }
        for part in path.split("::").filter(|part| *part != "self") {
            if part == "super" {
                parts.pop();
            } else {
                parts.push(part);
            }
        }
        Some(parts.join("::"))
    };
    let (mut named, mut exports) = (BTreeMap::new(), BTreeMap::new());
    for (module, code) in &files {
        let rest = USE.replace_all(code, "");
        let mut paths: Vec<String> =
            PATH.find_iter(&rest).filter_map(|path| absolute(module, path.as_str())).collect();
        for import in USE.captures_iter(code) {
            let members = import.get(3).map_or(vec![""], |list| {
                list.as_str().split(',').filter_map(|member| member.split_whitespace().next()).collect()
            });
            for path in members.iter().filter_map(|member| {
                absolute(module, format!("{}::{member}", &import[2]).trim_end_matches(':'))
            }) {
                exports.insert(format!("{module}::{}", path.rsplit("::").next().unwrap()), path.clone());
                paths.extend(import.get(1).is_none().then_some(path));
            }
        }
        named.insert(module, paths);
    }
    let home = |path: &String| {
        let mut path = path.clone();
        while !files.contains_key(&path) {
            path = exports.get(&path).cloned().or_else(|| Some(path.rsplit_once("::")?.0.to_owned()))?;
        }
        Some(path)
    };
    let used = |(module, paths): (&String, Vec<String>)| {
        (module.clone(), paths.iter().filter_map(home).filter(|other| other != module).collect())
    };
    named.into_iter().map(used).collect()
}

fn folder(module: &str) -> &str {
    module.split("::").next().unwrap()
}

fn is_within(module: &str, outer: &str) -> bool {
    format!("{module}::").starts_with(&format!("{outer}::"))
}

/// What is left once everything that is in no circle has been taken away.
fn circles(mut imports: BTreeMap<String, BTreeSet<String>>) -> BTreeMap<String, BTreeSet<String>> {
    loop {
        let before = imports.clone();
        let is_used = |module: &String| before.values().any(|used| used.contains(module));
        imports.values_mut().for_each(|used| used.retain(|other| before.contains_key(other)));
        imports.retain(|module, used| !used.is_empty() && is_used(module));
        if imports == before {
            return imports;
        }
    }
}

#[test]
fn no_module_uses_one_above_it_or_one_that_it_must_not_know() {
    let layer = |module: &str| LAYERS.iter().position(|layer| layer.contains(&folder(module)));
    let imports = imports();
    assert!(imports["views::cli::check"].contains("map::index::map"), "re-exports are followed");
    for (module, used) in imports {
        assert!(layer(&module).is_some(), "give {module} a layer");
        for other in used {
            let are_strangers =
                STRANGERS.iter().any(|(one, two)| is_within(&module, one) && is_within(&other, two));
            assert!(layer(&other) <= layer(&module) && !are_strangers, "{module} uses {other}");
        }
    }
}

#[test]
fn no_folders_and_no_files_use_each_other_in_a_circle() {
    let mut files = imports();
    let mut folders: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (module, used) in &files {
        let others = used.iter().map(|other| folder(other)).filter(|other| *other != folder(module));
        folders.entry(folder(module).to_owned()).or_default().extend(others.map(str::to_owned));
    }
    files.retain(|module, _| !is_within(module, MAY_FORM_A_CIRCLE));
    assert_eq!((circles(folders), circles(files)), Default::default());
}
