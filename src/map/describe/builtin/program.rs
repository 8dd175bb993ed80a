//! The line for a source file: what it is, what it does, how it meets the world, what else it is about.

use super::facts;
use super::prose::{Prose, code, codes, quotation};
use super::subject::{self, action_of};
use super::topics::{STANDS_ALONE, Topics};
use super::vocabulary::{is_telling, spoken, words_of};
use crate::base::RepoPath;
use crate::map::describe::check::holds_name;
use crate::source::outline::part::{self, Part};
use crate::source::outline::{Feature, Kind, LISTED_NAMES, Outline, Symbol};

pub const DEALS_WITH: &str = "Deals with";
/// What the first sentence may take, so that there is room for the others.
const LEAD_ROOM: usize = 170;
/// In less code than this, the words that several declarations do not show are mere locals.
const TOLD_BY_ITS_NAMES: usize = 4000;
/// So many phrases are weighed; a larger file adds time and nothing else.
const MOST_WEIGHED: usize = 400;

pub fn describe(path: &RepoPath, text: &str, outline: &Outline, prose: &mut Prose) {
    let part = Part::of_script(path);
    let product = outline.without_tests();
    let has_only_tests = product.symbols.is_empty() && !outline.symbols.is_empty();
    let is_test = part == Part::Test
        || has_only_tests && outline.symbols.iter().any(|symbol| symbol.kind != Kind::Macro);
    let outline = if is_test || has_only_tests { outline } else { &product };
    let code = outline.code(text);
    let mut topics = Topics::of(&code);
    let listed = outline.declared_names();
    topics.discount(&format!("{} {}", path.as_str(), listed[..listed.len().min(LISTED_NAMES)].join(" ")));
    let mut file = File { path, outline, code: &code, name_count: listed.len(), topics, prose };
    if is_test && file.say_tests() {
        return;
    }
    let setting = match part {
        _ if is_test => Some("test support".to_owned()),
        Part::Example if path.as_str().contains("bench") => Some("benchmark".to_owned()),
        Part::Example => Some("example".to_owned()),
        _ => file.setting(text),
    };
    file.say_lead(setting);
    file.say_facts(text);
    file.say_things();
}

struct File<'a> {
    path: &'a RepoPath,
    outline: &'a Outline,
    code: &'a str,
    name_count: usize,
    topics: Topics<'a>,
    prose: &'a mut Prose,
}

impl<'a> File<'a> {
    fn symbols(&self) -> impl Iterator<Item = &'a Symbol> + use<'a> {
        self.outline.symbols.iter().filter(|symbol| symbol.is_telling())
    }

    fn language(&self) -> &'static str {
        self.outline.language.map_or("source", |language| language.name)
    }

    /// What the file is for, where a convention says so.
    fn setting(&self, text: &str) -> Option<String> {
        let (name, language) = (self.path.name().to_lowercase(), self.language());
        let is_main = |symbol: &Symbol| symbol.kind.is_callable() && symbol.name.eq_ignore_ascii_case("main");
        let is_in = |folder: &str| self.path.directory().rsplit('/').next() == Some(folder);
        let is_numbered = name.trim_start_matches('v').starts_with(char::is_numeric);
        Some(match name.as_str() {
            "build.rs" => "build script".to_owned(),
            "setup.py" => "packaging script".to_owned(),
            _ if language == "notebook" => "notebook".to_owned(),
            _ if is_numbered && (is_in("migrations") || is_in("migrate")) => "database migration".to_owned(),
            _ if name.contains(".config.") || name.starts_with('.') => {
                let tool = self.path.name().split('.').find(|part| !part.is_empty())?;
                format!("configuration for {}", code(tool)?)
            }
            _ if text.starts_with("#!/") || self.outline.language?.has(Feature::Scripting) => {
                format!("{language} script")
            }
            _ if name == "__main__.py" || self.outline.symbols.iter().any(is_main) => {
                "entry point".to_owned()
            }
            _ if language == "Python" && self.code.contains("\nif __name__ ==") => "entry point".to_owned(),
            _ if name.ends_with(".d.ts") || name.ends_with(".pyi") => "type declarations".to_owned(),
            _ if language.starts_with('C') && (name.ends_with(".h") || name.ends_with(".hpp")) => {
                "header".to_owned()
            }
            _ => return None,
        })
    }

    fn say_lead(&mut self, setting: Option<String>) {
        let subject = subject::of(self.path, self.outline, self.code, &self.topics);
        let opening = match (&setting, &subject) {
            (Some(setting), Some(subject)) => format!("{setting}: {subject}"),
            (Some(only), None) | (None, Some(only)) => only.clone(),
            (None, None) => String::new(),
        };
        self.topics.mark_said(&opening);
        let actions =
            self.actions(LEAD_ROOM.min(self.prose.room()).saturating_sub(opening.len() + 20), &opening);
        let handed_on = self.handed_on();
        if !opening.is_empty() {
            self.prose.say_with(&opening, ", with code to", &actions);
        } else if !self.prose.say_list("code to", &actions) && handed_on.is_empty() {
            self.say_values();
        }
        for (opening, names) in handed_on {
            self.topics.mark_said(&names.join(" "));
            self.prose.say_list(opening, &names);
        }
    }

    fn actions(&mut self, room: usize, subject: &str) -> Vec<String> {
        let phrase = |symbol: &Symbol| {
            let said = action_of(symbol, self.outline.language?)?;
            let is_accessor = said.starts_with("get ") || said.starts_with("set ");
            Some((said, if is_accessor { 1 } else { STANDS_ALONE + 60 * u32::from(symbol.public) }))
        };
        let functions =
            self.symbols().filter(|symbol| symbol.kind.is_callable() && !holds_name(subject, &symbol.name));
        let phrases: Vec<(String, u32)> = functions.filter_map(phrase).take(MOST_WEIGHED).collect();
        let mut chosen = self.topics.choose(phrases.iter().cloned(), 5, room);
        // "To parse and parse the header" says one thing twice.
        let fuller = chosen.clone();
        chosen.retain(|said| !fuller.iter().any(|other| other.starts_with(&format!("{said} "))));
        chosen.sort_by_key(|said| phrases.iter().position(|(phrase, _)| phrase == said));
        chosen
    }

    /// The modules that the file gathers, and the names that it only passes on.
    fn handed_on(&self) -> Vec<(&'static str, Vec<String>)> {
        let Outline { symbols, exports, imports, .. } = self.outline;
        let is_stub = |symbol: &Symbol| {
            symbol.kind == Kind::Module && self.language() == "Rust" && symbol.line == symbol.end
        };
        let own_count = self.symbols().filter(|symbol| !is_stub(symbol) && !symbol.kind.is_value()).count();
        let is_foreign =
            |name: &&str| !symbols.iter().any(|symbol| symbol.name == *name) && holds_name(self.code, name);
        let mut passed: Vec<&str> = exports.iter().take(50).map(String::as_str).filter(is_foreign).collect();
        if passed.is_empty() && own_count == 0 && self.path.name() == "__init__.py" {
            let is_own = |import: &&String| {
                import.starts_with('.')
                    || import.split('.').next().is_some_and(|top| holds_name(self.path.as_str(), top))
            };
            let own = imports.iter().take(50).filter(is_own);
            passed = own.filter_map(|import| import.rsplit('.').next()).filter(is_foreign).collect();
        }
        let exports_all =
            |line: &str| ["export *", "export '", "export \""].iter().any(|it| line.starts_with(it));
        let is_barrel = passed.is_empty() && symbols.is_empty() && self.code.lines().any(exports_all);
        let modules = symbols.iter().filter(|symbol| is_stub(symbol)).map(|symbol| symbol.name.as_str());
        let modules = codes(modules, 5);
        let mut lists = vec![
            (if modules.len() == 1 { "gathers the module" } else { "gathers the modules" }, modules),
            ("re-exports", codes(passed.iter().copied(), 5)),
            ("re-exports all of", codes(imports.iter().map(String::as_str).filter(|_| is_barrel), 4)),
        ];
        lists.retain(|(_, names)| !names.is_empty() && names.len() >= own_count.min(5));
        lists
    }

    /// For a file with neither a subject nor an action to tell.
    fn say_values(&mut self) {
        let names = codes(self.outline.declared_names(), 3);
        let all = |is: fn(Kind) -> bool| self.symbols().all(|symbol| is(symbol.kind));
        let (one, many) = match () {
            () if all(|kind| kind == Kind::Constant) => ("the constant", "constants like"),
            () if all(Kind::is_value) => ("sets", "sets values like"),
            () => ("defines", "defines"),
        };
        if !self.prose.say_list(if names.len() == 1 { one } else { many }, &names) {
            let is_blank = self.code.is_empty();
            self.prose.say(&if is_blank {
                "only comments".to_owned()
            } else {
                format!("{} code without declarations", self.language())
            });
        }
    }

    /// False if the file holds no test.
    fn say_tests(&mut self) -> bool {
        let is_case = |symbol: &&Symbol| {
            let named_so = || {
                ["test", "benchmark", "fuzz"].iter().any(|word| symbol.name.to_lowercase().starts_with(word))
            };
            symbol.kind == Kind::Test
                || matches!(symbol.kind, Kind::Function | Kind::Method)
                    && !symbol.local
                    && (symbol.test || named_so())
        };
        let title = |symbol: &Symbol| {
            let mut words = words_of(&symbol.name);
            words.retain(|word| !["test", "tests"].contains(&word.as_str()));
            let is_title = symbol.name.contains(' ') || !symbol.name.is_ascii();
            let said = quotation(&if is_title { symbol.name.clone() } else { spoken(&words) }, 60)?;
            Some((said, STANDS_ALONE + 60 * u32::from(symbol.kind == Kind::Test && symbol.parent.is_none())))
        };
        let mut cases: Vec<&Symbol> =
            self.outline.symbols.iter().filter(is_case).take(MOST_WEIGHED).collect();
        // A project's own macro may declare its tests, and then nothing marks them.
        let is_named_test =
            words_of(self.path.name()).iter().any(|word| ["test", "spec"].contains(&word.as_str()));
        if cases.is_empty() && is_named_test {
            cases = self
                .symbols()
                .filter(|symbol| symbol.kind == Kind::Function && symbol.public)
                .take(MOST_WEIGHED)
                .collect();
        }
        if cases.is_empty() && !is_named_test && !self.code.contains("test!(") {
            return false;
        }
        let is_subject = |name: &&str| {
            words_of(name).iter().any(|word| is_telling(word)) && holds_name(self.path.as_str(), name)
        };
        let whole = part::subject(self.path);
        let lead = match Some(whole).filter(is_subject).and_then(code) {
            Some(subject) => format!("tests of {subject}"),
            None if whole.is_ascii() && !whole.starts_with("test") => {
                format!("tests of {}", spoken(&words_of(whole)))
            }
            None => "tests".to_owned(),
        };
        let titles = self.topics.choose(cases.into_iter().filter_map(title), 4, 200);
        self.prose.say_with(lead.trim_end_matches(" of "), ", such as", &titles);
        if titles.len() < 2 {
            self.say_things();
        }
        true
    }

    fn say_facts(&mut self, text: &str) {
        for fact in facts::of(self.path, text, self.code, self.outline).into_iter().take(2) {
            if fact.say(self.prose) {
                self.topics.mark_said(&fact.2.join(" "));
            }
        }
    }

    fn say_things(&mut self) {
        if self.code.len() < TOLD_BY_ITS_NAMES && self.name_count > 2 {
            return;
        }
        let room = self.prose.room().saturating_sub(DEALS_WITH.len() + 3);
        let most = (3 + self.code.len() / 1000).min(8);
        let things = self.topics.choose(self.topics.things(), most, room);
        self.prose.say_list(DEALS_WITH, &things);
    }
}
