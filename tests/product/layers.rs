//! Imports point down, and never form a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use regex::Regex;

/// Lowest first. Modules of one layer may use each other, but not in a circle.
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

/// The other top-level modules that each one names.
fn imports() -> BTreeMap<String, BTreeSet<String>> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let path = Regex::new(r"\bcrate::(\w+)").unwrap();
    let mut imports: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for entry in walkdir::WalkDir::new(&source).min_depth(2).into_iter().flatten() {
        if entry.path().extension().is_some_and(|extension| extension == "rs") {
            let module =
                entry.path().strip_prefix(&source).unwrap().iter().next().unwrap().display().to_string();
            let text = std::fs::read_to_string(entry.path()).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests").next().unwrap();
            let named = path.captures_iter(code).map(|found| found[1].to_owned());
            let used = named.filter(|name| *name != module && layer(name).is_some());
            imports.entry(module.clone()).or_default().extend(used);
        }
    }
    imports
}

fn layer(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&module))
}

#[test]
fn no_module_uses_one_above_it() {
    for (module, used) in imports() {
        assert!(layer(&module).is_some(), "give {module} a layer");
        for other in used {
            assert!(layer(&other) <= layer(&module), "{module} uses {other}");
        }
    }
}

#[test]
fn no_modules_use_each_other_in_a_circle() {
    let mut imports = imports();
    while let Some(leaf) =
        imports.keys().find(|module| imports[*module].iter().all(|used| !imports.contains_key(used))).cloned()
    {
        imports.remove(&leaf);
    }
    assert_eq!(imports, BTreeMap::new());
}
