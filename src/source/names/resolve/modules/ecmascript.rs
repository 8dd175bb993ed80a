//! JavaScript's and TypeScript's modules: relative paths, `tsconfig` paths, and the workspace's packages.

use super::manifests::{folders_from, joined};
use crate::source::names::resolve::project::FileId;
use crate::source::names::resolve::resolver::Resolver;
use crate::source::names::resolve::value::{Module, Value};
use serde_json::Value as Json;

const ENDINGS: [&str; 12] =
    [".ts", ".tsx", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".d.ts", ".vue", ".svelte", ""];
const DEPENDENCIES: [&str; 4] =
    ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];
const NODE_MODULES: [&str; 16] = [
    "assert",
    "buffer",
    "child_process",
    "crypto",
    "events",
    "fs",
    "http",
    "https",
    "net",
    "os",
    "path",
    "process",
    "stream",
    "url",
    "util",
    "zlib",
];
/// Where a build leaves what it makes of `src`.
const BUILT: [&str; 7] = ["dist", "build", "lib", "out", "esm", "cjs", "types"];
/// How many `extends` are followed.
const LONGEST_CHAIN: usize = 8;

impl<'r> Resolver<'r> {
    pub(super) fn ecmascript_import(&self, file: FileId, written: &'r str) -> Value<'r> {
        // A bundler takes options after the path, as in `./logo.svg?raw`.
        let written = written.split_once('?').map_or(written, |(path, _)| path);
        if written.starts_with('.') {
            let path = joined(self.folder(file), written);
            return Value::Module(
                self.script_at(&path).unwrap_or_else(|| Module::Absent(without_ending(&path).into())),
            );
        }
        let end = written
            .match_indices('/')
            .nth(usize::from(written.starts_with('@') && !written.starts_with("@/")));
        let (package, subpath) = written.split_at(end.map_or(written.len(), |(at, _)| at));
        let module = self.by_configuration(file, written).or_else(|| self.in_workspace(package, subpath));
        if let Some(module) = module.or_else(|| self.by_convention(file, package, subpath)) {
            return Value::Module(module);
        }
        // What is no known library may be an alias that only a bundler knows.
        let depends = |manifest: FileId| {
            DEPENDENCIES.iter().any(|list| {
                self.manifest(manifest)[list][package]
                    .as_str()
                    .is_some_and(|version| !version.starts_with("workspace:"))
            })
        };
        let is_library = written.contains(':')
            || NODE_MODULES.contains(&package)
            || self.manifests_above(file, "package.json").any(depends);
        let is_own = || self.own_package(package).is_some();
        if is_library && !is_own() { Value::Outside("") } else { Value::Unknown }
    }

    fn script_at(&self, path: &str) -> Option<Module> {
        // TypeScript imports a source by the name of what it compiles to.
        let stems = [path.to_owned(), without_ending(path).to_owned(), joined(path, "index")];
        self.first_module(stems.iter().flat_map(|stem| ENDINGS.map(|ending| format!("{stem}{ending}"))))
    }

    fn by_configuration(&self, file: FileId, written: &str) -> Option<Module> {
        let nearest = ["tsconfig.json", "tsconfig.app.json", "jsconfig.json"]
            .map(|name| self.manifests_above(file, name));
        let extended = |config: &FileId| {
            let path = joined(self.folder(*config), self.manifest(*config)["extends"].as_str()?);
            self.project.file(&path).or_else(|| self.project.file(&format!("{path}.json")))
        };
        let mut configs = nearest
            .into_iter()
            .flatten()
            .flat_map(|config| std::iter::successors(Some(config), extended).take(LONGEST_CHAIN));
        let by_paths = configs.find_map(|config| {
            let options = &self.manifest(config)["compilerOptions"];
            let base = joined(self.folder(config), options["baseUrl"].as_str().unwrap_or_default());
            let mut targets = mapped(&options["paths"], written);
            targets.extend(options["baseUrl"].is_string().then(|| written.to_owned()));
            targets.iter().find_map(|target| self.script_at(&joined(&base, target)))
        });
        by_paths.or_else(|| {
            let manifest = self.manifests_above(file, "package.json").next()?;
            mapped(&self.manifest(manifest)["imports"], written)
                .iter()
                .find_map(|target| self.source_of(manifest, target))
        })
    }

    fn own_package(&self, package: &str) -> Option<FileId> {
        let manifests = self.manifests_holding("package.json", package);
        manifests.into_iter().find(|manifest| self.manifest(*manifest)["name"] == package)
    }

    fn in_workspace(&self, package: &str, subpath: &str) -> Option<Module> {
        let file = self.own_package(package)?;
        let manifest = self.manifest(file);
        let mut targets = mapped(&manifest["exports"], &format!(".{subpath}"));
        if subpath.is_empty() {
            targets.extend(
                ["source", "types", "module", "main"]
                    .iter()
                    .flat_map(|key| strings(&manifest[key]))
                    .map(str::to_owned),
            );
        }
        targets.push(subpath.to_owned());
        targets.iter().find_map(|target| self.source_of(file, target))
    }

    /// The file at a package's path, or the source from which it would be built.
    fn source_of(&self, manifest: FileId, target: &str) -> Option<Module> {
        let unbuilt: Vec<&str> =
            target.split('/').skip_while(|part| ["", "."].contains(part) || BUILT.contains(part)).collect();
        let folder = self.folder(manifest);
        self.script_at(&joined(folder, &format!("src/{}", unbuilt.join("/"))))
            .or_else(|| self.script_at(&joined(folder, target)))
    }

    /// The aliases that frameworks set up without a word in the repository.
    fn by_convention(&self, file: FileId, alias: &str, subpath: &str) -> Option<Module> {
        let inner = match alias {
            "@" | "~" => ["src", ""],
            "$lib" => ["src/lib", "lib"],
            _ => return None,
        };
        let roots =
            folders_from(self.folder(file)).flat_map(|folder| inner.map(|inner| joined(folder, inner)));
        roots.into_iter().find_map(|root| self.script_at(&joined(&root, subpath)))
    }
}

fn without_ending(path: &str) -> &str {
    [".d.ts"].iter().chain(&ENDINGS).find_map(|ending| path.strip_suffix(ending)).unwrap_or(path)
}

/// The targets of the patterns that match, each of which may hold one `*`.
fn mapped(patterns: &Json, written: &str) -> Vec<String> {
    let mut targets = Vec::new();
    for (pattern, mapping) in patterns.as_object().into_iter().flatten() {
        let starred = match pattern.split_once('*') {
            Some((before, after)) => written.strip_prefix(before).and_then(|rest| rest.strip_suffix(after)),
            None => (pattern == written).then_some(""),
        };
        targets.extend(
            starred
                .into_iter()
                .flat_map(|starred| strings(mapping).into_iter().map(|it| it.replace('*', starred))),
        );
    }
    targets
}

fn strings(value: &Json) -> Vec<&str> {
    match value {
        Json::String(text) => vec![text],
        Json::Array(items) => items.iter().flat_map(strings).collect(),
        Json::Object(conditions) => conditions.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}
