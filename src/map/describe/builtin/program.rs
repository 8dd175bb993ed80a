//! The line for a source file says what its names cannot: what kind of file it is, and what it offers the outside.

use super::names;
use super::prose::{Prose, code, codes, commonest, plural, some_of};
use super::spelling::folded;
use super::{census, facts, known, tested};
use crate::base::{RepoPath, words};
use crate::map::describe::check::holds_name;
use crate::source::outline::part::Part;
use crate::source::outline::{DataFormat, Dialect, Feature, Kind, Language, Outline, Symbol};

/// Bases that say nothing of what a type is for.
const PLAIN_BASES: &str = "ABC Add Any AnyObject AnyRef AnyVal AsFd AsHandle AsMut AsRawFd AsRawHandle AsRawSocket AsRef \
    AsSocket Base Borrow Clone Cloneable Codable Copy CustomStringConvertible Debug Decodable Default Deref DerefMut \
    Deserialize Display Drop Encodable Enum Eq Equatable Extend From FromIterator FromRawFd FromRawHandle FromRawSocket \
    FromStr Generic Hash Hashable IDisposable Into IntoIterator IntoRawFd IntoRawSocket NSObject Object Omit Ord Partial \
    PartialEq PartialOrd Pick Pointer Product Record RefUnwindSafe Send Sendable Serializable Serialize Sync TryFrom Unpin \
    UnwindSafe object";
const MOST_HANDED_ON: usize = 4;

pub fn describe(path: &RepoPath, text: &str, outline: &Outline, prose: &mut Prose) {
    let Some(language) = outline.language else { return };
    if tested::is_suite(path, outline) {
        return tested::describe(path, &outline.code(text), outline, prose);
    }
    let part = Part::of_script(path);
    let has_only_tests = !outline.symbols.is_empty() && outline.symbols.iter().all(|symbol| symbol.test);
    if part == Part::Test || has_only_tests {
        prose.say("test code");
        return;
    }
    let outline = &*outline.without_tests();
    let source = Source { path, language, outline, code: &outline.code(text) };
    let kind = match part {
        Part::Example if census::is_benchmark(path.as_str()) => Some("benchmark".to_owned()),
        Part::Example => Some("example".to_owned()),
        _ => source.convention(text).or_else(|| source.handed_on()),
    };
    prose.say(&kind.unwrap_or_else(|| source.shape()));
    facts::say(text, source.code, outline, prose);
}

struct Source<'a> {
    path: &'a RepoPath,
    language: &'static Language,
    outline: &'a Outline,
    /// Without comments and tests.
    code: &'a str,
}

impl Source<'_> {
    fn symbols(&self) -> impl Iterator<Item = &Symbol> {
        self.outline.symbols.iter().filter(|symbol| symbol.is_telling())
    }

    fn declares(&self, name: &str) -> bool {
        self.outline.symbols.iter().any(|symbol| symbol.name == name)
    }

    /// What the file is for, where a convention says so.
    fn convention(&self, text: &str) -> Option<String> {
        let (name, language) = (self.path.name().to_lowercase(), self.language.name);
        if let Some(tool) = known::configured_tool(self.path) {
            return Some(
                code(tool).map_or("configuration".to_owned(), |tool| format!("configuration for {tool}")),
            );
        }
        if text.starts_with("#!/") || self.language.has(Feature::Scripting) {
            // The page names some languages on the line itself.
            let is_named =
                Language::of_path(self.path).is_some_and(|by_name| by_name.has(Feature::NamedOnLines));
            return Some(if is_named { "script".to_owned() } else { format!("{language} script") });
        }
        let folder = self.path.directory().rsplit('/').next().unwrap_or_default();
        let is_numbered = name.trim_start_matches('v').starts_with(char::is_numeric);
        let is_main = |symbol: &Symbol| symbol.kind.is_callable() && symbol.name.eq_ignore_ascii_case("main");
        let runs_itself =
            self.language.dialect == Some(Dialect::Python) && self.code.contains("\nif __name__ ==");
        let conventions = [
            (
                name == "build.rs" && !self.path.directory().split('/').any(|folder| folder == "src"),
                "build script",
            ),
            (name == "setup.py" && self.code.contains("setup("), "packaging script"),
            (self.language.data_format == Some(DataFormat::Notebook), "notebook"),
            (is_numbered && ["migrations", "migrate"].contains(&folder), "database migration"),
            (name == "__main__.py" || runs_itself || self.outline.symbols.iter().any(is_main), "entry point"),
            (name.ends_with(".d.ts") || name.ends_with(".pyi"), "type declarations"),
            (name.ends_with(".h") || name.ends_with(".hpp"), "header"),
        ];
        conventions.into_iter().find(|(holds, _)| *holds).map(|(_, kind)| kind.to_owned())
    }

    /// For a file that mostly passes on what others declare.
    fn handed_on(&self) -> Option<String> {
        let Outline { symbols, exports, imports, .. } = self.outline;
        let own_count = self.symbols().filter(|symbol| !is_stub(symbol) && !symbol.kind.is_value()).count();
        let is_foreign = |name: &&str| !self.declares(name) && holds_name(self.code, name);
        let mut passed: Vec<&str> = exports.iter().take(50).map(String::as_str).filter(is_foreign).collect();
        if passed.is_empty() && own_count == 0 && self.path.name() == "__init__.py" {
            let is_own = |import: &&String| {
                let top = import.split('.').next().unwrap_or_default();
                top.is_empty() || holds_name(self.path.as_str(), top)
            };
            let own = imports.iter().take(50).filter(is_own);
            passed = own.filter_map(|import| import.rsplit('.').next()).filter(is_foreign).collect();
        }
        if passed.len() > own_count {
            // Types tell more than functions, and those more than constants.
            passed.sort_by_key(|name| {
                (!name.contains(char::is_lowercase), !name.starts_with(char::is_uppercase))
            });
            let listed = codes(passed.iter().copied(), MOST_HANDED_ON);
            return Some(format!("re-exports {}", some_of(&listed, passed.len())));
        }
        let exports_all =
            |line: &str| ["export *", "export '", "export \""].iter().any(|it| line.starts_with(it));
        if symbols.is_empty() && self.code.lines().any(exports_all) {
            return Some("re-exports other modules".to_owned());
        }
        (symbols.iter().filter(|symbol| is_stub(symbol)).count() > own_count)
            .then(|| "gathers modules".to_owned())
    }

    /// What sort of thing it mostly declares, as in "class extending `Store`".
    fn shape(&self) -> String {
        let subjects = names::subjects(self.path, self.outline);
        let heaviest = subjects.iter().map(|(_, weight)| *weight).max().unwrap_or(0);
        if let Some(methods) = self.methods_of_foreign_type(subjects.len()) {
            return methods;
        }
        let Some((lead, _)) = subjects.iter().find(|(_, weight)| *weight == heaviest) else {
            return self.without_subject();
        };
        let is_alike = |symbol: &&Symbol| {
            let is_same_sort = symbol.kind == lead.kind || symbol.kind.is_type() && lead.kind.is_type();
            is_same_sort && (symbol.public || !lead.public || lead.kind.is_callable())
        };
        let peers: Vec<&Symbol> = subjects.iter().map(|(symbol, _)| *symbol).filter(is_alike).collect();
        let noun = plural(self.noun(lead, &peers), peers.len());
        let base = self.base_of(lead);
        let Some((link, quoted)) = base.and_then(|base| Some((self.link(lead, base), code(base)?))) else {
            // Go's constructors belong to their types.
            let is_function = |symbol: &Symbol| {
                symbol.kind == Kind::Function && symbol.public && !symbol.name.starts_with("New")
            };
            let functions = subjects.iter().filter(|(symbol, _)| is_function(symbol)).count();
            let has_both = lead.kind.is_type() && functions > 0;
            return if has_both { format!("{noun}, {}", plural("function", functions)) } else { noun };
        };
        let is_shared = peers.iter().all(|peer| self.base_of(peer) == base);
        format!("{} {link} {quoted}", if is_shared { &noun } else { self.noun(lead, &[]) })
    }

    fn noun(&self, lead: &Symbol, peers: &[&Symbol]) -> &'static str {
        let is_markup = self.path.extension().is_some_and(|extension| extension.ends_with("sx"));
        match lead.kind {
            kind if peers.iter().any(|peer| peer.kind != kind) => "type",
            Kind::Function if is_markup && lead.name.starts_with(char::is_uppercase) => "component",
            Kind::Struct => self.language.struct_word,
            kind => kind.as_str(),
        }
    }

    fn base_of(&self, symbol: &Symbol) -> Option<&str> {
        let bases = self.outline.bases.iter().filter(|(owner, _)| *owner == symbol.name);
        let is_plain = |base: &str| PLAIN_BASES.split(' ').any(|plain| plain == base);
        let is_news = |base: &&str| !is_plain(base) && !self.declares(base) && holds_name(self.code, base);
        bases.take(20).map(|(_, base)| base.as_str()).find(is_news)
    }

    /// A grammar gives a type's bases without saying which is a class, so only the word before it can tell.
    fn link(&self, lead: &Symbol, base: &str) -> &'static str {
        let follows = |keyword: &str| holds_name(self.code, &format!("{keyword} {base}"));
        let is_interface = matches!(words::split(base).next(), Some("I"));
        if follows("extends") || self.language.dialect == Some(Dialect::Python) || lead.kind == Kind::Trait {
            "extending"
        } else if follows("implements") || self.language.dialect == Some(Dialect::Rust) || is_interface {
            "implementing"
        } else {
            "based on"
        }
    }

    /// As in Go and C++, where a type's methods can be spread over several files.
    fn methods_of_foreign_type(&self, own_subjects: usize) -> Option<String> {
        let methods = self.symbols().filter(|symbol| symbol.kind == Kind::Method);
        let (owner, count) = *commonest(methods.filter_map(|method| method.parent.as_deref())).first()?;
        let is_foreign = owner.len() > 1 && !self.declares(owner) && holds_name(self.code, owner);
        let is_own_subject = |symbol: &Symbol| {
            folded(&symbol.name) == folded(self.path.name().split('.').next().unwrap_or(""))
        };
        if !is_foreign
            || count < own_subjects
            || self.symbols().any(|it| it.kind.is_type() && is_own_subject(it))
        {
            return None;
        }
        Some(format!("methods of {}", code(owner)?))
    }

    fn without_subject(&self) -> String {
        let kinds: Vec<Kind> = self.symbols().map(|symbol| symbol.kind).collect();
        if self.code.is_empty() {
            "only comments".to_owned()
        } else if kinds.is_empty() || !kinds.iter().all(|kind| kind.is_value()) {
            format!("{} code", self.language.name)
        } else if kinds.iter().all(|kind| *kind == Kind::Constant) {
            plural("constant", kinds.len())
        } else {
            plural("value", kinds.len())
        }
    }
}

/// As Rust's `mod name;` is.
fn is_stub(symbol: &Symbol) -> bool {
    symbol.kind == Kind::Module && symbol.line == symbol.end
}
