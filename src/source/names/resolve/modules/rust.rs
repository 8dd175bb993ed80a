//! Rust's modules, by where their files lie, and the crates of the workspace.

use super::manifests::joined;
use crate::source::names::resolve::project::FileId;
use crate::source::names::resolve::resolver::Resolver;
use crate::source::names::resolve::value::{Module, Value};

/// Files whose submodules lie beside them.
const FOLDER_FILES: [&str; 3] = ["mod.rs", "lib.rs", "main.rs"];

impl<'r> Resolver<'r> {
    /// `written` is a crate's name, or a path from the file's own module.
    pub(super) fn rust_import(&self, file: FileId, written: &'r str) -> Value<'r> {
        if !written.starts_with("./") {
            return self.rust_crate(written).map_or(Value::Outside(written), Value::Module);
        }
        let path = self.project.path(file);
        let own_folder = path
            .as_str()
            .strip_suffix(".rs")
            .filter(|_| !FOLDER_FILES.contains(&path.name()) && !written.ends_with(".rs"));
        // The root of a test or an example has any name, and its submodules beside it.
        let stems = own_folder.into_iter().chain([path.directory()]).map(|folder| joined(folder, written));
        let stems: Vec<String> = stems.collect();
        let files =
            stems.iter().flat_map(|stem| [format!("{stem}.rs"), format!("{stem}/mod.rs"), stem.clone()]);
        Value::Module(self.first_module(files).unwrap_or_else(|| Module::Absent(stems[0].as_str().into())))
    }

    fn rust_crate(&self, name: &str) -> Option<Module> {
        let word = name.split('_').max_by_key(|word| word.len())?;
        let mut manifests = self.manifests_holding("Cargo.toml", word);
        manifests.extend(self.manifests_holding("Cargo.toml", name));
        manifests.into_iter().find_map(|file| {
            let manifest = self.manifest(file);
            let declared = manifest["lib"]["name"].as_str().or(manifest["package"]["name"].as_str())?;
            let root = joined(self.folder(file), manifest["lib"]["path"].as_str().unwrap_or("src/lib.rs"));
            self.first_module((declared.replace('-', "_") == name).then_some(root))
        })
    }

    /// The file that declares this one as its submodule.
    pub(in crate::source::names::resolve) fn rust_parent(&self, file: FileId) -> Option<FileId> {
        let path = self.project.path(file);
        let module = match path.name() {
            "lib.rs" | "main.rs" => return None,
            "mod.rs" => path.directory(),
            _ => path.as_str().strip_suffix(".rs")?,
        };
        let (folder, name) = module.rsplit_once('/').unwrap_or(("", module));
        let paths = FOLDER_FILES.map(|own| joined(folder, own)).into_iter().chain([format!("{folder}.rs")]);
        let parents: Vec<FileId> = paths.filter_map(|path| self.project.file(&path)).collect();
        // A macro or a `#[path]` may hide the declaration.
        let is_source = folder.split('/').any(|part| part == "src") && !folder.ends_with("/bin");
        parents
            .iter()
            .find(|parent| self.facts(**parent).declares(name))
            .or(parents.first().filter(|_| is_source))
            .copied()
    }
}
