//! The modules of a language whose rules are not followed: a path, tried below each folder above the file.

use super::manifests::{folders_from, joined};
use crate::source::names::resolve::project::FileId;
use crate::source::names::resolve::resolver::Resolver;
use crate::source::names::resolve::value::Value;
use crate::source::outline::Feature;

/// What is commonly on a search path.
const ROOTS: [&str; 5] = ["", "lib", "src", "include", "lua"];

impl<'r> Resolver<'r> {
    pub(super) fn spelled_import(&self, file: FileId, written: &'r str) -> Value<'r> {
        let own = self.project.path(file);
        if Feature::HoldsScripts.holds_for(own) {
            return self.ecmascript_import(file, written);
        }
        let ending = own.extension().unwrap_or_default();
        let spellings = [
            written.to_owned(),
            format!("{written}.{ending}"),
            format!("{}.{ending}", written.replace('.', "/")),
        ];
        let roots = folders_from(self.folder(file)).flat_map(|folder| ROOTS.map(|root| joined(folder, root)));
        let paths = roots.flat_map(|root| spellings.each_ref().map(|spelling| joined(&root, spelling)));
        self.first_module(paths).map_or(Value::Unknown, Value::Module)
    }
}
