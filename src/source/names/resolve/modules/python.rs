//! Python's modules. The search path is taken to be the folders that hold the topmost packages.

use super::manifests::{folders_from, joined};
use crate::source::names::resolve::project::FileId;
use crate::source::names::resolve::resolver::Resolver;
use crate::source::names::resolve::value::{Module, Value};

impl<'r> Resolver<'r> {
    pub(super) fn python_import(&self, file: FileId, written: &'r str) -> Value<'r> {
        let dotted = written.trim_start_matches('.');
        let relative = dotted.replace('.', "/");
        let root = match written.len() - dotted.len() {
            0 => self.python_root(file, dotted.split('.').next().unwrap_or_default()),
            dots => Some(joined(self.folder(file), &"../".repeat(dots - 1))),
        };
        let Some(root) = root else { return Value::Outside(dotted.rsplit('.').next().unwrap_or_default()) };
        let path = joined(&root, &relative);
        Value::Module(self.python_module(&path).unwrap_or_else(|| Module::Absent(path.into())))
    }

    /// The folder in which a top-level module lies.
    fn python_root(&self, file: FileId, top: &str) -> Option<String> {
        let is_package = |folder: &str| self.project.file(&joined(folder, "__init__.py")).is_some();
        let outside_packages =
            folders_from(self.folder(file)).filter(|folder| folder.is_empty() || !is_package(folder));
        let roots: Vec<String> = outside_packages
            .flat_map(|folder| ["", "src", "lib"].map(|inner| joined(folder, inner)))
            .collect();
        let holds_file =
            |root: &&String| matches!(self.python_module(&joined(root, top)), Some(Module::Scope(_)));
        let elsewhere = || {
            let folders = self.folders_named(top);
            let parents =
                folders.iter().filter(|folder| is_package(folder)).map(|folder| joined(folder, ".."));
            parents.filter(|parent| !is_package(parent)).min_by_key(String::len)
        };
        let holds_folder = || roots.iter().find(|root| self.project.has_folder(&joined(root, top))).cloned();
        roots.iter().find(holds_file).cloned().or_else(elsewhere).or_else(holds_folder)
    }

    pub(in crate::source::names::resolve) fn python_module(&self, path: &str) -> Option<Module> {
        let files = [
            joined(path, "__init__.py"),
            format!("{path}.py"),
            joined(path, "__init__.pyi"),
            format!("{path}.pyi"),
        ];
        self.first_module(files)
            .or_else(|| self.project.has_folder(path).then(|| Module::Folder(path.into())))
    }
}
