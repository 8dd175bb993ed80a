//! The line for a source file: what it is, what it does, how it meets the world, what else it is about.

use foldhash::HashMap;

use super::facts;
use super::prose::{Prose, code, codes, distinct, quotation};
use super::topics::Topics;
use super::vocabulary::{action, article, is_telling, spoken, words_of};
use crate::base::{RepoPath, text};
use crate::describe::check::holds_name;
use crate::outline::part::{self, Part};
use crate::outline::{Kind, Outline, Symbol};

/// How many names a page lists after the prose.
const LISTED_NAMES: usize = 16;
/// What the first sentence may take, so that there is room for the others.
const LEAD_ROOM: usize = 170;
/// So many phrases are weighed; a larger file adds time and nothing else.
const MOST_WEIGHED: usize = 400;
/// Bases that say nothing of what a type is for.
const PLAIN_BASES: &str = "ABC Any AsFd AsHandle AsMut AsRawFd AsRawHandle AsRawSocket AsRef AsSocket Borrow Clone Cloneable \
    Copy Debug Default Deref DerefMut Display Drop Enum Eq Extend From FromIterator FromRawFd FromRawHandle FromRawSocket \
    FromStr Generic Hash IDisposable Into IntoIterator IntoRawFd IntoRawSocket Object Omit Ord Partial PartialEq PartialOrd \
    Pick Pointer Record RefUnwindSafe Send Serializable Sync TryFrom Unpin UnwindSafe object";

pub fn describe(path: &RepoPath, text: &str, outline: &Outline, prose: &mut Prose) {
    let part = Part::of_script(path);
    let product = outline.without_tests();
    let has_only_tests = product.symbols.is_empty() && !outline.symbols.is_empty();
    let is_test = part == Part::Test || has_only_tests;
    let outline = if is_test { outline } else { &product };
    let code = outline.code(text);
    let mut topics = Topics::of(&code);
    let listed = outline.declared_names();
    topics.discount(&format!("{} {}", path.as_str(), listed[..listed.len().min(LISTED_NAMES)].join(" ")));
    let mut file = File { path, outline, code: &code, topics, prose };
    if is_test && file.say_tests() {
        return;
    }
    let setting = match part {
        _ if is_test => Some("test support".to_owned()),
        Part::Example if path.as_str().contains("bench") => Some("a benchmark".to_owned()),
        Part::Example => Some("an example".to_owned()),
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
            "build.rs" => "the build script".to_owned(),
            "setup.py" => "the packaging script".to_owned(),
            _ if language == "notebook" => "a notebook".to_owned(),
            _ if is_numbered && (is_in("migrations") || is_in("migrate")) => {
                "a database migration".to_owned()
            }
            _ if name.contains(".config.") || name.starts_with('.') => {
                let tool = self.path.name().split('.').find(|part| !part.is_empty())?;
                format!("configuration for {}", code(tool)?)
            }
            _ if text.starts_with("#!/") || ["shell", "PowerShell", "batch"].contains(&language) => {
                format!("{} {language} script", article(language))
            }
            _ if name == "__main__.py" || self.outline.symbols.iter().any(is_main) => {
                "an entry point".to_owned()
            }
            _ if language == "Python" && self.code.contains("\nif __name__ ==") => {
                "an entry point".to_owned()
            }
            _ if name.ends_with(".d.ts") || name.ends_with(".pyi") => "type declarations".to_owned(),
            _ if language.starts_with('C') && (name.ends_with(".h") || name.ends_with(".hpp")) => {
                "a header".to_owned()
            }
            _ => return None,
        })
    }

    fn say_lead(&mut self, setting: Option<String>) {
        let subject = self.subject();
        let opening = match (&setting, &subject) {
            (Some(setting), Some(subject)) => format!("{setting}: {subject}"),
            (Some(only), None) | (None, Some(only)) => only.clone(),
            (None, None) => String::new(),
        };
        self.topics.mark_said(&opening);
        let actions = self.actions(LEAD_ROOM.min(self.prose.room()).saturating_sub(opening.len() + 20));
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

    /// The declarations that the file is built around, as in "the `Cache` class, a `Store`".
    fn subject(&self) -> Option<String> {
        let mut members: HashMap<&str, u32> = HashMap::default();
        for symbol in &self.outline.symbols {
            *members.entry(symbol.parent.as_deref().unwrap_or("")).or_default() +=
                1 + u32::from(symbol.kind.is_callable());
        }
        let stem = words_of(part::subject(self.path));
        let weigh = |symbol: &'a Symbol| {
            let words = words_of(&symbol.name);
            let is_namesake = words.concat() == stem.concat();
            let is_akin = stem.iter().all(|word| words.contains(word));
            let size = members.get(symbol.name.as_str()).copied().unwrap_or(0)
                + self.topics.uses(&symbol.name).min(10) / 2
                + 2;
            let weight = match symbol.kind {
                Kind::Type => size / 2,
                kind if kind.is_type() => size,
                Kind::Module if symbol.end > symbol.start && is_namesake => size / 2,
                // One that names an action is told among the actions.
                Kind::Function | Kind::Macro | Kind::Variable | Kind::Constant
                    if is_namesake && symbol.parent.is_none() =>
                {
                    4
                }
                Kind::Function | Kind::Macro
                    if symbol.public && !symbol.local && action(&symbol.name).is_none() =>
                {
                    2
                }
                _ => return None,
            };
            let kinship = if is_namesake { 8 } else { 1 + u32::from(is_akin) };
            Some((weight * kinship * (1 + u32::from(symbol.public)), symbol))
        };
        let mut ranked: Vec<(u32, &Symbol)> =
            self.symbols().filter(|symbol| symbol.name != "main").filter_map(weigh).collect();
        ranked.sort_by_key(|(weight, _)| std::cmp::Reverse(*weight));
        let &(best, first) = ranked.first()?;
        let peers = ranked
            .iter()
            .filter(|(weight, symbol)| 2 * weight >= best && symbol.kind.is_type() == first.kind.is_type());
        let peers: Vec<&Symbol> = peers.map(|(_, symbol)| *symbol).take(12).collect();
        let names = codes(peers.iter().map(|symbol| symbol.name.as_str()), 3);
        let base = self.base_of(&first.name);
        let is_shared = |base: &str| peers.iter().take(3).all(|peer| self.base_of(&peer.name) == Some(base));
        let kind = match first.kind {
            _ if peers.iter().take(3).any(|peer| peer.kind != first.kind) && first.kind.is_type() => "type",
            Kind::Function if self.is_component(first) => "component",
            Kind::Variable => "value",
            kind => kind.as_str(),
        };
        let kinds = if kind == "class" { "classes".to_owned() } else { format!("{kind}s") };
        Some(match (names.as_slice(), base.filter(|base| is_shared(base)).and_then(code)) {
            ([], _) => return None,
            ([name], Some(base)) => format!("the {name} {kind}, {} {base}", article(&base)),
            ([name], None) => format!("the {name} {kind}"),
            (_, Some(base)) if peers.len() > 3 => format!("kinds of {base}, such as {}", text::list(&names)),
            _ if peers.len() > 3 => format!("{kinds} such as {}", text::list(&names)),
            _ => format!("the {} {kinds}", text::list(&names)),
        })
    }

    fn is_component(&self, function: &Symbol) -> bool {
        function.name.starts_with(char::is_uppercase)
            && self.path.extension().is_some_and(|extension| extension.ends_with("sx"))
    }

    fn base_of(&self, name: &str) -> Option<&'a str> {
        let bases =
            self.outline.bases.iter().filter(|(owner, _)| owner == name).map(|(_, base)| base.as_str());
        let is_plain = |base: &str| base == name || PLAIN_BASES.split_whitespace().any(|plain| plain == base);
        bases.take(20).find(|base| !is_plain(base)).filter(|base| holds_name(self.code, base))
    }

    fn actions(&mut self, room: usize) -> Vec<String> {
        let functions: Vec<&Symbol> =
            self.symbols().filter(|symbol| symbol.kind.is_callable()).take(MOST_WEIGHED).collect();
        // C has no namespaces, so its names open with that of their library, as in `uv_tcp_bind`.
        let has_prefixes = self.language() == "C";
        let phrase = |symbol: &&Symbol| {
            let said = action(&symbol.name)
                .or_else(|| has_prefixes.then(|| action_after_prefix(&symbol.name))?)?;
            let is_accessor = said.starts_with("get ") || said.starts_with("set ");
            Some((said, if is_accessor { 1 } else { 20 + 60 * u32::from(symbol.public) }))
        };
        let phrases: Vec<(String, u32)> = functions.iter().filter_map(phrase).collect();
        let mut chosen = self.topics.choose(phrases.iter().cloned(), 5, room);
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
            passed = imports
                .iter()
                .take(50)
                .filter_map(|import| import.rsplit('.').next())
                .filter(is_foreign)
                .collect();
        }
        let is_barrel = passed.is_empty() && symbols.is_empty() && self.code.starts_with("export *");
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
            () if all(|kind| kind == Kind::Constant) => ("the constant", "constants such as"),
            () if all(Kind::is_value) => ("sets", "sets values such as"),
            () => ("defines", "defines"),
        };
        if !self.prose.say_list(if names.len() == 1 { one } else { many }, &names) {
            let is_blank = self.code.is_empty();
            self.prose.say(&if is_blank {
                "holds only comments".to_owned()
            } else {
                format!("{} code that declares nothing", self.language())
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
                || symbol.kind.is_callable() && !symbol.local && (symbol.test || named_so())
        };
        let title = |symbol: &Symbol| {
            let mut words = words_of(&symbol.name);
            words.retain(|word| !["test", "tests"].contains(&word.as_str()));
            let is_title = symbol.name.contains(' ') || !symbol.name.is_ascii();
            let said = quotation(&if is_title { symbol.name.clone() } else { spoken(&words) }, 60)?;
            Some((said, 1 + 60 * u32::from(symbol.kind == Kind::Test && symbol.parent.is_none())))
        };
        let cases: Vec<&Symbol> = self.outline.symbols.iter().filter(is_case).take(MOST_WEIGHED).collect();
        if cases.is_empty() && !self.code.contains("test!(") && !self.code.contains("TEST_IMPL(") {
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
        let titles = self.topics.choose(cases.into_iter().filter_map(title), 3, 150);
        self.prose.say_with(lead.trim_end_matches(" of "), ", such as", &titles);
        self.say_things();
        true
    }

    fn say_facts(&mut self, text: &str) {
        for (opening, names) in facts::of(self.path, text, self.code, self.outline).into_iter().take(2) {
            let fitting = names.iter().scan(0, |length, name| {
                *length += name.len();
                (*length <= 60).then(|| name.clone())
            });
            let names = distinct(fitting, 4);
            if self.prose.say_list(opening, &names) {
                self.topics.mark_said(&names.join(" "));
            }
        }
    }

    fn say_things(&mut self) {
        const OPENING: &str = "deals with";
        let room = self.prose.room().saturating_sub(OPENING.len() + 3);
        let things = self.topics.choose(self.topics.things(), 5, room);
        self.prose.say_list(OPENING, &things);
    }
}

/// `uv_tcp_bind` gives `bind the TCP`, as `bind_tcp` would.
fn action_after_prefix(name: &str) -> Option<String> {
    let words = words_of(name);
    (1..words.len().min(4)).find_map(|verb| {
        let object = if verb + 1 == words.len() { &words[1..verb] } else { &words[verb + 1..] };
        action(&[&words[verb..=verb], object].concat().join("_"))
    })
}
