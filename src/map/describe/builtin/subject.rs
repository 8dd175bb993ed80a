//! Which declarations a file is built around.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::prose::{code, codes};
use super::topics::Topics;
use super::vocabulary::{action, words_of};
use crate::base::{RepoPath, text, words};
use crate::map::describe::check::holds_name;
use crate::source::outline::{Feature, Kind, Language, Outline, Symbol, part};

/// Bases that say nothing of what a type is for.
const PLAIN_BASES: &str = "ABC Add Any AnyObject AnyRef AnyVal Codable CustomStringConvertible Decodable Encodable Equatable \
    Hashable NSObject Product Sendable AsFd AsHandle AsMut AsRawFd AsRawHandle AsRawSocket AsRef AsSocket Base Borrow \
    Clone Cloneable Copy Debug Default Deref DerefMut Deserialize Display Drop Enum Eq Extend From FromIterator \
    FromRawFd FromRawHandle FromRawSocket FromStr Generic Hash IDisposable Into IntoIterator IntoRawFd IntoRawSocket \
    Object Omit Ord Partial PartialEq PartialOrd Pick Pointer Record RefUnwindSafe Send Serializable Serialize Sync \
    TryFrom Unpin UnwindSafe object";
/// A type whose name ends like this serves another.
const SERVANTS: [&str; 9] =
    ["Result", "Options", "Error", "Builder", "Config", "Params", "Props", "Init", "Exception"];

/// As in "the `Cache` class, extending `Store`".
pub fn of(path: &RepoPath, outline: &Outline, source: &str, topics: &Topics) -> Option<String> {
    let language = outline.language?;
    let mut members: HashMap<&str, u32> = HashMap::default();
    for symbol in outline.symbols.iter().filter(|symbol| !symbol.local) {
        *members.entry(symbol.parent.as_deref().unwrap_or("")).or_default() +=
            1 + 2 * u32::from(symbol.kind.is_callable());
    }
    let stem = words_of(part::subject(path));
    let has_functions = outline.symbols.iter().any(|symbol| symbol.kind == Kind::Function && symbol.public);
    let weigh = |symbol: &Symbol| {
        let words = words_of(&symbol.name);
        let is_namesake = words.concat() == stem.concat();
        let size = 2
            + members.get(symbol.name.as_str()).copied().unwrap_or(0)
            + topics.uses(&symbol.name).min(10) / 2;
        let is_shape =
            matches!(symbol.kind, Kind::Type | Kind::Interface) || language.has(Feature::PrefixedNames);
        let is_servant = symbol.parent.is_some() && !symbol.public
            || SERVANTS.iter().any(|end| symbol.name.ends_with(end));
        let weight = match symbol.kind {
            // Beside functions, a bare shape is only what they take and return.
            kind if kind.is_type()
                && has_functions
                && !is_namesake
                && (is_shape || is_servant || !symbol.public && size < 12) =>
            {
                return None;
            }
            kind if kind.is_type() => {
                if is_servant || kind == Kind::Type {
                    size / 2
                } else {
                    size
                }
            }
            Kind::Module if symbol.end > symbol.start && is_namesake => size / 2,
            Kind::Function | Kind::Macro if is_namesake && !symbol.local => 1,
            Kind::Variable | Kind::Constant if is_namesake && outline.symbols.len() < 20 => 1,
            // One that names an action is told among the actions.
            Kind::Function if symbol.public && !symbol.local && action_of(symbol, language).is_none() => 2,
            _ => return None,
        };
        let kinship =
            if is_namesake { 8 } else { 1 + u32::from(stem.iter().all(|word| words.contains(word))) };
        Some(weight * kinship * (1 + u32::from(symbol.public)))
    };
    let named = outline.symbols.iter().filter(|symbol| symbol.is_telling() && symbol.name != "main");
    let mut ranked: Vec<(u32, &Symbol)> = named.filter_map(|symbol| Some((weigh(symbol)?, symbol))).collect();
    ranked.sort_by_key(|(weight, _)| Reverse(*weight));
    let best = ranked.first().map_or(0, |(weight, _)| *weight);

    // The type may be declared elsewhere, as in a C++ header.
    let owners = outline
        .symbols
        .iter()
        .filter(|symbol| symbol.kind == Kind::Method)
        .filter_map(|symbol| symbol.parent.as_deref());
    let owner = owners.min_by_key(|owner| Reverse(members.get(owner).copied().unwrap_or(0)));
    let is_foreign = |owner: &&str| !outline.symbols.iter().any(|symbol| symbol.name == *owner);
    if let Some(owner) = owner
        .filter(is_foreign)
        .filter(|owner| owner.len() > 1 && members.get(owner).is_some_and(|size| 2 * size > best))
    {
        return Some(format!("methods of {}", code(owner)?));
    }
    let (_, first) = ranked.first()?;
    let is_peer = |(weight, symbol): &&(u32, &Symbol)| {
        2 * weight >= best && (symbol.kind == first.kind || symbol.kind.is_type() && first.kind.is_type())
    };
    let peers: Vec<&Symbol> = ranked.iter().filter(is_peer).map(|(_, symbol)| *symbol).take(4).collect();
    phrase(&peers, path, outline, source)
}

fn phrase(peers: &[&Symbol], path: &RepoPath, outline: &Outline, source: &str) -> Option<String> {
    let (first, named) = (peers.first()?, &peers[..peers.len().min(3)]);
    let base_of = |symbol: &Symbol| {
        let bases =
            outline.bases.iter().filter(|(owner, _)| *owner == symbol.name).map(|(_, base)| base.as_str());
        let is_plain = |base: &str| base == symbol.name || PLAIN_BASES.split(' ').any(|plain| plain == base);
        bases.take(20).find(|base| !is_plain(base)).filter(|base| holds_name(source, base))
    };
    let base = base_of(first).filter(|base| named.iter().all(|peer| base_of(peer) == Some(base)));
    let is_markup = path.extension().is_some_and(|extension| extension.ends_with("sx"));
    let kind = match first.kind {
        kind if kind.is_type() && named.iter().any(|peer| peer.kind != kind) => "type",
        Kind::Function if is_markup && first.name.starts_with(char::is_uppercase) => "component",
        Kind::Struct => outline.language?.struct_word,
        Kind::Variable => "value",
        kind => kind.as_str(),
    };
    let kinds = if kind == "class" { "classes".to_owned() } else { format!("{kind}s") };
    let is_interface = |base: &str| matches!(words::split(base).next(), Some("I"));
    let link =
        if outline.language?.name == "Rust" && first.kind != Kind::Trait || base.is_some_and(is_interface) {
            "implementing"
        } else {
            "extending"
        };
    let names = codes(named.iter().map(|symbol| symbol.name.as_str()), 3);
    Some(match (names.as_slice(), base.and_then(code)) {
        ([], _) => return None,
        ([name], Some(base)) => format!("the {name} {kind}, {link} {base}"),
        ([name], None) => format!("the {name} {kind}"),
        (_, Some(base)) if peers.len() > 3 => format!("{kinds} {link} {base}, like {}", text::list(&names)),
        _ if peers.len() > 3 => format!("{kinds} like {}", text::list(&names)),
        _ => format!("the {} {kinds}", text::list(&names)),
    })
}

/// C has no namespaces, so its names open with their library's: `uv_tcp_bind` reads as `bind_tcp`.
pub fn action_of(function: &Symbol, language: &Language) -> Option<String> {
    action(&function.name).or_else(|| {
        let words = language.has(Feature::PrefixedNames).then(|| words_of(&function.name))?;
        (1..words.len().min(4)).find_map(|verb| {
            let object = if verb + 1 == words.len() { &words[1..verb] } else { &words[verb + 1..] };
            action(&[&words[verb..=verb], object].concat().join("_"))
        })
    })
}
