//! From an import as it is written to a module, by each language's rules and the project's manifests.

mod ecmascript;
mod go;
mod manifests;
mod python;
mod rust;
mod spelled;

use super::project::FileId;
use super::resolver::Resolver;
use super::value::Value;
use crate::source::outline::Dialect;

impl<'r> Resolver<'r> {
    pub(super) fn module(&self, file: FileId, written: &'r str) -> Value<'r> {
        self.memory.modules.get((file, written), || match self.dialect(file) {
            Some(Dialect::EcmaScript) => self.ecmascript_import(file, written),
            Some(Dialect::Go) => self.go_import(file, written),
            Some(Dialect::Python) => self.python_import(file, written),
            Some(Dialect::Rust) => self.rust_import(file, written),
            Some(_) => Value::Unknown,
            None => self.spelled_import(file, written),
        })
    }
}
