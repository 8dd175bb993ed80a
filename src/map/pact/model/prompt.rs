//! What a model is shown. The instructions are the same in every call, so a provider can cache them.

use std::fmt::Write;
use std::sync::LazyLock;

use foldhash::HashSet;
use serde_json::{Map, Value, json};

use crate::base::{RepoPath, text, tokens, words};
use crate::map::describe::{Entry, Listing, PROSE_LIMIT};
use crate::map::index::Author;
use crate::map::pact::describer::{Child, DirectoryQuestion, PassInput};
use crate::model::{Pass, Request, Settings};
use crate::source::outline::part::Part;

const FILE_INSTRUCTIONS: &str = include_str!("../../../../assets/prompts/file.txt");
const STANDING_INSTRUCTIONS: &str = include_str!("../../../../assets/prompts/standing.txt");
const DIRECTORY_INSTRUCTIONS: &str = include_str!("../../../../assets/prompts/directory.txt");
/// With the instructions, the schema and any faults, a directory's request stays under 16,000 characters.
const LISTING_LIMIT: usize = 11_000;
const FAULTS_LIMIT: usize = 1200;
/// Past either of these, subdirectories take their own purposes as their lines.
const CHILDREN_ASKED: usize = 24;
const CHILD_NAMES_LIMIT: usize = 600;
const TOKENS_PER_ANSWER: u32 = 200;
/// A line that shares this many words in a row with the instructions was copied from them.
const PARROTED_RUN: usize = 6;

/// What was wrong with one line of a reply, or with all of it.
pub struct Refusal {
    pub faults: String,
    /// The line as the model wrote it. A call knows nothing of the one before, so it has to be shown.
    pub draft: String,
}

pub struct DirectoryPrompt {
    pub request: Request,
    /// The lines as they were shown, which is all that the purpose may draw on.
    pub listing: Listing,
    /// The same for each subdirectory whose line is asked for.
    pub asked: Vec<Listing>,
}

pub fn file(reading: &PassInput, settings: &Settings) -> Request {
    let content = content(reading, settings.input_limit_chars());
    let fence = text::fence_for(&content);
    let mut system = FILE_INSTRUCTIONS.to_owned();
    let mut user = format!("Path: {}\n\n{fence}\n{}\n{fence}", reading.path, content.trim_end());
    let mut members = vec![("line".to_owned(), json!({"type": "string"}))];
    if let Some(standing) = &reading.standing {
        // The last paragraph gives the reply's shape, which is another here.
        system.truncate(system.rfind("\n\n").map_or(0, |end| end + 2));
        system += STANDING_INSTRUCTIONS;
        _ = write!(user, "\n\nStanding entry: {}", standing.prose);
        members.insert(0, ("keep".to_owned(), json!({"type": "boolean"})));
    }
    Request { pass: Pass::File, system, user, schema: object(members), max_output_tokens: TOKENS_PER_ANSWER }
}

/// Tests that share a file with the code that they test are the first thing to go.
fn content(PassInput { path, text, outline, .. }: &PassInput, limit: usize) -> String {
    const NOTICE: &str = "… its tests are left out\n";
    let tests = outline.symbols.iter().filter(|symbol| symbol.test).count();
    let is_mixed = (1..outline.symbols.len()).contains(&tests) && Part::of_script(path) != Part::Test;
    if is_mixed && outline.code(text).chars().count() > limit {
        return outline.without_tests().pass_input(text, limit - NOTICE.chars().count()) + NOTICE;
    }
    outline.pass_input(text, limit)
}

pub fn directory(question: &DirectoryQuestion, settings: &Settings) -> DirectoryPrompt {
    let names_length: usize = question.children.iter().map(|child| json_length(&label(&child.name))).sum();
    let few = question.children.len() <= CHILDREN_ASKED && names_length <= CHILD_NAMES_LIMIT;
    let children: Vec<&Child> = question.children.iter().filter(|_| few).collect();
    let standing = question.standing.as_ref().filter(|standing| standing.author == Author::Model);
    let show = |width, stride| {
        let listing = shortened(&question.listing, width, stride);
        let asked: Vec<Listing> =
            children.iter().map(|child| glimpse(child, &question.listing, width)).collect();
        let message = message(&listing, &asked, standing.map(|it| it.prose.as_str()), stride);
        (listing, asked, message)
    };
    // Every line is shortened before any is dropped.
    let widths = std::iter::successors(Some(2 * PROSE_LIMIT), |width| (*width > 0).then(|| width * 3 / 4));
    let strides = std::iter::successors(Some(2_usize), |stride| stride.checked_mul(2));
    let mut tries = widths.map(|width| (width, 1)).chain(strides.map(|stride| (0, stride)));
    let limit = LISTING_LIMIT.min(settings.input_limit_chars());
    let (width, stride) = tries
        .find(|(width, stride)| json_length(&show(*width, *stride).2) <= limit)
        .unwrap_or((0, usize::MAX));
    let (listing, asked, user) = show(width, stride);

    let string = || json!({"type": "string"});
    let lines = object((0..asked.len()).map(|place| (slot(place), string())));
    let members = [("keep", json!({"type": "boolean"})), ("purpose", string()), ("directories", lines)];
    let request = Request {
        pass: Pass::Directory,
        system: DIRECTORY_INSTRUCTIONS.to_owned(),
        user,
        schema: object(members.map(|(name, schema)| (name.to_owned(), schema))),
        max_output_tokens: TOKENS_PER_ANSWER * (1 + asked.len() as u32),
    };
    DirectoryPrompt { request, listing, asked }
}

/// A guess, for a plan made before the lines exist.
pub fn directory_tokens(files: usize, children: usize) -> u64 {
    let listing = LISTING_LIMIT.min(files * PROSE_LIMIT + children * 2 * PROSE_LIMIT);
    (tokens::estimate(DIRECTORY_INSTRUCTIONS) + listing / 4) as u64
}

/// The try's number is part of the text, so that the same faults twice do not find the same saved reply.
pub fn sent_back(first: &Request, tried: usize, refusals: &[Refusal]) -> Request {
    let shown = |Refusal { faults, draft }: &Refusal| match text::one_line(draft) {
        draft if draft.is_empty() => faults.clone(),
        draft => format!("{faults}, where you wrote “{}”", text::clip(&draft, PROSE_LIMIT)),
    };
    let faults = refusals.iter().map(shown).collect::<Vec<_>>().join("; ").replace(['"', '\\'], "'");
    let faults = text::clip(&faults, FAULTS_LIMIT);
    let user = format!(
        "{}\n\nReply {tried} was refused: {faults}. Reply again, keeping what was right and mending those faults.",
        first.user
    );
    Request { user, ..first.clone() }
}

pub fn is_parroted(draft: &str) -> bool {
    fn runs(text: &str) -> Vec<String> {
        let words: Vec<String> = words::identifiers(text).map(str::to_lowercase).collect();
        words.windows(PARROTED_RUN).map(|run| run.join(" ")).collect()
    }
    static TAUGHT: LazyLock<HashSet<String>> =
        LazyLock::new(|| [FILE_INSTRUCTIONS, DIRECTORY_INSTRUCTIONS].into_iter().flat_map(runs).collect());
    runs(draft).iter().any(|run| TAUGHT.contains(run))
}

/// The member of a reply that holds a subdirectory's line. A provider compiles and caches each distinct
/// schema, so none holds a directory's own name.
pub fn slot(place: usize) -> String {
    format!("subdirectory_{}", place + 1)
}

/// Of a subdirectory that is asked about, as the page has it.
pub fn name_of(asked: &Listing) -> &str {
    &asked.directories[0].name
}

/// A file or directory name as a model sees it.
pub fn label(name: &str) -> String {
    RepoPath::from_stored(name).to_string()
}

fn object(members: impl IntoIterator<Item = (String, Value)>) -> Value {
    let properties: Map<String, Value> = members.into_iter().collect();
    let required: Vec<&String> = properties.keys().collect();
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

fn json_length(text: &str) -> usize {
    Value::from(text).to_string().chars().count()
}

/// Every `stride`th entry, each with at most `width` characters of prose and names.
fn shortened(listing: &Listing, width: usize, stride: usize) -> Listing {
    let shorten =
        |entries: &[Entry]| entries.iter().step_by(stride).map(|entry| within(entry, width)).collect();
    Listing {
        path: listing.path.clone(),
        files: shorten(&listing.files),
        directories: shorten(&listing.directories),
    }
}

fn within(entry: &Entry, width: usize) -> Entry {
    let mut room = width;
    let mut fits = |word: &&str| {
        let left = room.checked_sub(word.chars().count() + 1);
        room = left.unwrap_or(0);
        left.is_some()
    };
    let prose = entry.prose.split(' ').take_while(&mut fits).collect::<Vec<_>>().join(" ");
    let names = entry.names.iter().map(String::as_str).take_while(&mut fits).map(str::to_owned).collect();
    Entry { name: entry.name.clone(), prose, names }
}

/// A subdirectory's purpose, and from its page each entry's name and most telling declaration.
fn glimpse(Child { name, listing: child, .. }: &Child, parent: &Listing, width: usize) -> Listing {
    let name = name.as_str();
    let purpose = parent.directories.iter().find(|entry| entry.name == name).map_or("", |entry| &entry.prose);
    let entries = child.directories.iter().chain(&child.files);
    let names = entries
        .flat_map(|entry| [label(&entry.name)].into_iter().chain(entry.names.first().cloned()))
        .collect();
    let entry = within(&Entry { name: name.to_owned(), prose: purpose.to_owned(), names }, width);
    Listing { path: child.path.clone(), files: Vec::new(), directories: vec![entry] }
}

fn message(listing: &Listing, asked: &[Listing], standing: Option<&str>, stride: usize) -> String {
    let mut data = String::new();
    let mut row = |entry: &Entry, slash: &str, verb: &str| {
        data.extend([
            label(&entry.name).as_str(),
            slash,
            if entry.prose.is_empty() { "" } else { ": " },
            &entry.prose,
        ]);
        if !entry.names.is_empty() {
            _ = write!(data, " ({verb} {})", entry.names.join(", "));
        }
        data.push('\n');
    };
    listing.files.iter().for_each(|file| row(file, "", "declares"));
    let is_asked = |entry: &&Entry| asked.iter().any(|child| name_of(child) == entry.name);
    let others = listing.directories.iter().filter(|entry| !is_asked(entry));
    asked
        .iter()
        .flat_map(|child| &child.directories)
        .chain(others)
        .for_each(|directory| row(directory, "/", "holds"));

    let fence = text::fence_for(&data);
    let mut message =
        format!("Directory: {}\n\n{fence}\n{data}{fence}\n", text::clip(&listing.path.to_string(), 200));
    if stride > 1 {
        _ = write!(message, "\nOnly one entry in every {stride} is listed.");
    }
    _ = write!(message, "\nStanding purpose: {}", standing.unwrap_or("none"));
    let names: Vec<String> = asked
        .iter()
        .enumerate()
        .map(|(place, child)| format!("{} is {}/", slot(place), label(name_of(child))))
        .collect();
    _ = write!(
        message,
        "\nSubdirectories asked about: {}",
        if names.is_empty() { "none".to_owned() } else { names.join(", ") }
    );
    message
}
