//! Go's packages: those of the repository's modules, and those that it vendors.

use super::manifests::{folders_from, joined};
use crate::source::names::resolve::project::FileId;
use crate::source::names::resolve::resolver::Resolver;
use crate::source::names::resolve::value::{Module, Value};

impl<'r> Resolver<'r> {
    pub(super) fn go_import(&self, file: FileId, written: &'r str) -> Value<'r> {
        let in_module = |manifest: FileId| {
            let rest = written.strip_prefix(self.manifest(manifest)["module"].as_str()?)?;
            let folder = joined(self.folder(manifest), rest);
            ((rest.is_empty() || rest.starts_with('/')) && self.project.has_folder(&folder)).then_some(folder)
        };
        let vendored = || {
            let mut folders =
                folders_from(self.folder(file)).map(|folder| joined(folder, &format!("vendor/{written}")));
            folders.find(|folder| self.project.has_folder(folder))
        };
        let in_other_module = || self.manifests_holding("go.mod", "module").into_iter().find_map(in_module);
        // Without a `go.mod`, the path ends in that of its folder.
        let by_ending = || {
            let mut endings = written.match_indices('/').map(|(at, _)| &written[at + 1..]);
            let is_old = self.manifests_above(file, "go.mod").next().is_none();
            endings.find(|ending| is_old && self.project.has_folder(ending)).map(str::to_owned)
        };
        let folder = self
            .manifests_above(file, "go.mod")
            .find_map(in_module)
            .or_else(in_other_module)
            .or_else(vendored);
        let module = folder.or_else(by_ending).map(|folder| Module::Folder(folder.into()));
        module.or_else(|| self.absent_go_package(file, written)).map_or(Value::Outside(""), Value::Module)
    }

    /// A path inside the file's own module, unless `go.mod` requires another module that holds it.
    fn absent_go_package(&self, file: FileId, written: &str) -> Option<Module> {
        let manifest = self.manifests_above(file, "go.mod").next()?;
        let rest = written.strip_prefix(self.manifest(manifest)["module"].as_str()?)?;
        let holds_it = |path: &str| path.len() > written.len() - rest.len() && written.starts_with(path);
        let is_required = self.project.text(manifest).split_whitespace().any(holds_it);
        (rest.starts_with('/') && !is_required)
            .then(|| Module::Absent(joined(self.folder(manifest), rest).into()))
    }
}
