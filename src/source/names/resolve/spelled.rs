//! Names in a language whose scopes are not followed: an import, a qualifier or being the only one decides.

use std::rc::Rc;

use super::project::FileId;
use super::resolver::Resolver;
use super::value::{Declaration, Meaning, Value};
use crate::base::words;
use crate::source::names::model::{BindingKind, Expr, ScopeId, ScopeKind};
use crate::source::names::written::is_receiver;
use crate::source::outline::part;

impl<'r> Resolver<'r> {
    pub(super) fn by_spelling(
        &self,
        file: FileId,
        name: &'r str,
        qualifier: Option<&str>,
        is_called: bool,
    ) -> Meaning<'r> {
        let declarers = self.declarers(name);
        let others = declarers.iter().copied().filter(|other| *other != file && self.can_refer(file, *other));
        let mut all = self.declared_in(others.chain([file]), name);
        // In a parsed file, what a function declares is its own.
        all.retain(|it| !matches!(self.scope(it.owner()).kind, ScopeKind::Function | ScopeKind::Block));
        if self.dialect(file).is_some() {
            all.retain(|it| it.binding.kind == BindingKind::Function && self.place_of(it).is_none());
        }
        let owner = |it: &Declaration<'r>| self.scope(it.owner()).name;
        let module = |it: &Declaration<'r>| part::subject(self.project.path(it.file));
        let sole = |is_meant: &dyn Fn(&Declaration<'r>) -> bool| {
            let meant: Vec<Declaration> = all.iter().copied().filter(is_meant).collect();
            // A header and its source declare one thing.
            let is_one = meant
                .windows(2)
                .all(|pair| owner(&pair[0]) == owner(&pair[1]) && module(&pair[0]) == module(&pair[1]));
            (is_one && !meant.is_empty()).then(|| Meaning::of(meant, &Rc::default()))
        };
        let is_telling = words::is_distinctive(name)
            || qualifier.is_none() && (is_called || name.starts_with(char::is_uppercase));
        let by_place = match qualifier {
            Some(receiver) if is_receiver(receiver) => sole(&|it| it.file == file),
            Some("") => None,
            Some(written) => sole(&|it| {
                let owner = owner(it);
                owner.rsplit(['.', ':']).next() == Some(written)
                    || it.binding.scope == ScopeId::FILE && module(it) == written
            }),
            None if is_telling => {
                sole(&|it| it.file == file).or_else(|| sole(&|it| self.names_in_an_import(file, it.file)))
            }
            None => None,
        };
        by_place.or_else(|| sole(&|_| is_telling)).unwrap_or_else(|| Meaning::other(Value::Unknown))
    }

    /// Whether an import of one file names the other, which is all that a namespace's import tells.
    fn names_in_an_import(&self, file: FileId, other: FileId) -> bool {
        let (facts, module) =
            (self.facts(file), part::subject(self.project.path(other)).replace(['_', '-'], ""));
        let names_it = |written: &str| {
            written
                .split(['/', '.', ':', '\\'])
                .any(|part| part.replace(['_', '-'], "").eq_ignore_ascii_case(&module))
        };
        facts
            .scope(ScopeId::FILE)
            .wildcards
            .iter()
            .any(|import| matches!(facts.expr(*import), Expr::Module(written) if names_it(written)))
    }
}
