//! Where in the repository a file's imports lead.

use std::ops::RangeInclusive;
use std::rc::Rc;

use super::project::FileId;
use super::resolver::Resolver;
use super::value::{Module, Value};
use crate::source::names::model::{Expr, ExprId, ImportPath};

/// One path that an import names.
pub struct Import<'r> {
    /// Those of its whole statement.
    pub lines: RangeInclusive<usize>,
    /// The name that it takes out of a module, unless it is of a module as a whole.
    pub member: Option<&'r str>,
    /// For the path and then each shorter one, the module of the repository that it is.
    pub steps: Vec<Option<Origin>>,
}

#[derive(Clone, PartialEq)]
pub enum Origin {
    File(FileId),
    Folder(Rc<str>),
    /// Nothing is at this path, which lacks its ending.
    Absent(Rc<str>),
}

impl<'r> Resolver<'r> {
    pub fn imports(&self, file: FileId) -> Vec<Import<'r>> {
        let facts = self.facts(file);
        let member_at = |path: ExprId| match facts.expr(path) {
            Expr::Member { of, name, .. } if of.0 < path.0 => Some((of, name)),
            _ => None,
        };
        let follow = |import: &ImportPath| {
            let steps = std::iter::successors(Some(import.path), |path| Some(member_at(*path)?.0));
            Import {
                lines: import.lines(),
                member: member_at(import.path).map(|(_, name)| name),
                steps: steps.map(|step| self.origin(file, step)).collect(),
            }
        };
        facts.import_paths().iter().map(follow).collect()
    }

    fn origin(&self, file: FileId, path: ExprId) -> Option<Origin> {
        match self.value(file, path) {
            Value::Module(Module::Scope(place)) => Some(Origin::File(place.file)),
            Value::Module(Module::Folder(folder)) => Some(Origin::Folder(folder)),
            Value::Module(Module::Absent(stem)) => Some(Origin::Absent(stem)),
            _ => None,
        }
    }
}
