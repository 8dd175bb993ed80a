//! The tools. Each reads its arguments, calls a capability and renders plain text.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::arguments::{ArgumentType, Parameter};
use super::call::{ServedTree, ToolCall};
use super::reply::ANSWER_BYTES;
use super::trees::root_of;
use crate::base::escapes;
use crate::base::{Error, RepoPath, Result, secrets, text};
use crate::live::LiveRepo;
use crate::map::index::{FileKind, Snapshot};
use crate::recover::{self, Dossier};
use crate::search::lookup;
use crate::search::{impact, pack};
use crate::tokens::shrink;

/// For one file, symbol or stretch of output: about 6,000 tokens.
const READ_BYTES: usize = 24_000;
/// Where several share a reply, none is cut shorter than this.
const LEAST_READ_BYTES: usize = 1000;
const MOST_TARGETS: usize = 20;
/// Leaves room for a last line about the budget.
const PACK_BYTES: usize = ANSWER_BYTES - 200;
const SUMMARY_LINES: usize = 60;

pub struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    pub parameters: &'static [Parameter],
    pub is_always_loaded: bool,
    pub run: fn(&ToolCall<'_>) -> Result<String>,
}

const fn parameter(name: &'static str, shape: ArgumentType, description: &'static str) -> Parameter {
    Parameter { name, shape, description }
}

const TASK: Parameter =
    parameter("task", ArgumentType::RequiredText, "Plain words, a bug report or a stack trace");
const LIMIT: Parameter = parameter("limit", ArgumentType::Number { least: 1, most: 300, default: 50 }, "");
const WITHIN: Parameter = parameter("path", ArgumentType::Text, "Only this file or directory");
const ONE_OR_MORE: ArgumentType = ArgumentType::TextOrTexts { most: MOST_TARGETS };
const ROOT: Parameter = parameter("root", ArgumentType::Text, "");

pub static TOOLS: [Tool; 7] = [
    Tool {
        name: "route",
        description: "Rank the files that a task most likely concerns, with the symbols and lines that matter.",
        parameters: &[
            TASK,
            parameter("top", ArgumentType::Number { least: 1, most: 30, default: 6 }, ""),
            WITHIN,
            parameter("root", ArgumentType::Text, "Another work tree or nested repository"),
        ],
        is_always_loaded: true,
        run: route,
    },
    Tool {
        name: "show",
        description: "Read files, symbols, sections or line ranges, or a directory's map.",
        parameters: &[
            parameter("target", ONE_OR_MORE, "path, path#Symbol, path#Heading or path:10-40"),
            parameter("targets", ArgumentType::Texts { most: MOST_TARGETS }, ""),
            parameter("focus", ArgumentType::Text, "Only the lines around this word"),
            parameter("outline", ArgumentType::Flag, "List the symbols, not the text"),
            parameter("known", ONE_OR_MORE, "An earlier reply's hash, to get one line if unchanged"),
            parameter(
                "budget",
                ArgumentType::Number { least: 0, most: 6000, default: 0 },
                "Tokens for a directory's whole subtree",
            ),
            ROOT,
        ],
        is_always_loaded: true,
        run: show,
    },
    Tool {
        name: "refs",
        description: "List who uses a declaration, resolved by imports and types, with its overrides and calls.",
        parameters: &[
            parameter("name", ArgumentType::RequiredText, "name, Type.name or path#Type.name"),
            parameter("regex", ArgumentType::Flag, "Grep for name instead"),
            LIMIT,
            WITHIN,
            ROOT,
        ],
        is_always_loaded: true,
        run: refs,
    },
    Tool {
        name: "impact",
        description: "What the uncommitted change reaches: callers, those it breaks, and the tests to run.",
        parameters: &[
            parameter("target", ArgumentType::Text, "A file or symbol instead"),
            parameter("base", ArgumentType::Text, "Since this git revision"),
            LIMIT,
            ROOT,
        ],
        is_always_loaded: false,
        run: impact,
    },
    Tool {
        name: "pack",
        description: "Gather the code that a task needs, in one reply within a token budget.",
        parameters: &[
            TASK,
            parameter("budget", ArgumentType::Number { least: 200, most: 14_000, default: 6000 }, ""),
            WITHIN,
            parameter("callers", ArgumentType::Flag, "Add callers and tests"),
            ROOT,
        ],
        is_always_loaded: true,
        run: pack,
    },
    Tool {
        name: "recover",
        description: "Say where interrupted work stands: next steps, changed symbols, facts, inferences, unknowns.",
        parameters: &[
            parameter("file", ArgumentType::Text, "Give this file's claims and diffs instead"),
            parameter("test_log", ArgumentType::Text, "A saved test run in the repository"),
            ROOT,
        ],
        is_always_loaded: false,
        run: recover,
    },
    Tool {
        name: "expand",
        description: "Get back output that `warlock run` left out.",
        parameters: &[
            parameter("handle", ArgumentType::RequiredText, ""),
            parameter("lines", ArgumentType::Text, "Such as 10-40"),
            parameter("grep", ArgumentType::Text, "Only lines that match this regex"),
            parameter(
                "context",
                ArgumentType::Number { least: 0, most: 50, default: 0 },
                "Lines around each match",
            ),
        ],
        is_always_loaded: false,
        run: expand,
    },
];

/// The tree and the part of it that `root` and `path` choose.
fn scoped(call: &ToolCall<'_>) -> Result<(Arc<LiveRepo>, RepoPath)> {
    let path = call.arguments.optional("path");
    let place = call.place(path)?;
    let scope = place.scope(path)?;
    Ok((place.live, scope))
}

/// A bare name is never taken for the folder of a nested repository.
fn as_path(name: &str) -> Option<&str> {
    name.contains(std::path::is_separator).then_some(name)
}

fn route(call: &ToolCall<'_>) -> Result<String> {
    let (live, scope) = scoped(call)?;
    let (task, top) = (call.arguments.text("task"), call.arguments.number("top"));
    let hits = live.answer(
        &call.warnings,
        |snapshot| lookup::hits(&mut live.router(), snapshot, &scope, task, top, &call.warnings),
        |hits| hits.iter().map(|noted| &noted.hit.path).collect(),
    )?;
    Ok(if hits.is_empty() { lookup::NO_HITS.to_owned() } else { lookup::hits_text(&hits) })
}

fn show(call: &ToolCall<'_>) -> Result<String> {
    let arguments = &call.arguments;
    let targets: Vec<&str> = arguments.texts("target").chain(arguments.texts("targets")).collect();
    if targets.is_empty() {
        return Err(Error::input("`target` or `targets` must be given, and not empty"));
    }
    if arguments.flag("outline") && arguments.optional("focus").is_some() {
        return Err(Error::input("an outline has no lines to focus on; leave out `outline` or `focus`"));
    }
    let known: Vec<&str> =
        arguments.texts("known").flat_map(|it| it.split([',', ' '])).filter(|it| !it.is_empty()).collect();
    // A part opens with what it holds, so parts that are too large together are made anew and never cut.
    let mut bytes = READ_BYTES;
    loop {
        let mut snapshots = Snapshots::new();
        let several = lookup::ShownTargets::gather(&targets, &known, |target, known| {
            let place = call.place([target])?;
            let mut shown = show_one(call, &place, (target, known), bytes, &mut snapshots)?;
            let needs_tree = place.is_elsewhere() && targets.len() > 1;
            shown.remarks.extend(needs_tree.then(|| format!("in {}", root_of(&place.live).display())));
            Ok(shown)
        })?;
        several.only().transpose()?;
        let text = several.to_string();
        if several.shows_nothing() {
            return Err(Error::path(text));
        }
        if text.len() <= ANSWER_BYTES || bytes == LEAST_READ_BYTES {
            return Ok(text);
        }
        bytes = (bytes * 2 / 3).max(LEAST_READ_BYTES);
    }
}

/// By root. Where no watch can be trusted, each snapshot is a scan.
type Snapshots = BTreeMap<PathBuf, Arc<Snapshot>>;

fn show_one(
    call: &ToolCall<'_>,
    place: &ServedTree,
    (target, known): (&str, Option<&str>),
    bytes: usize,
    snapshots: &mut Snapshots,
) -> Result<lookup::Shown> {
    let tokens = call.arguments.number("budget").min(bytes / 4);
    let request = lookup::ShowRequest {
        target: place.target(target),
        outline: call.arguments.flag("outline"),
        focus: call.arguments.optional("focus").map(str::to_owned),
        known: known.map(str::to_owned),
        limit: Some(lookup::Limit::Bytes(bytes)),
        budget: (tokens > 0).then_some(tokens),
        ..lookup::ShowRequest::default()
    };
    let root = root_of(&place.live);
    if !snapshots.contains_key(root) {
        snapshots.insert(root.to_owned(), place.live.snapshot(&call.warnings)?);
    }
    lookup::show(place.live.index(), &snapshots[root], &request, &call.warnings)
}

fn refs(call: &ToolCall<'_>) -> Result<String> {
    let (name, limit) = (call.arguments.text("name"), call.arguments.number("limit"));
    if call.arguments.flag("regex") {
        let (live, scope) = scoped(call)?;
        return grep(
            call,
            &live,
            &lookup::GrepRequest { pattern: name.to_owned(), scope, limit, ..Default::default() },
        );
    }
    let path = call.arguments.optional("path");
    let place = call.place(as_path(name).into_iter().chain(path))?;
    let (live, scope) = (&place.live, place.scope(path)?);
    let request = lookup::RefsRequest { name: place.target(name), from: RepoPath::root(), scope, limit };
    let references = live.answer(
        &call.warnings,
        |snapshot| lookup::refs(&mut live.router(), snapshot, &request, &call.warnings),
        |found| {
            let declaring = found.declarations.iter().map(|it| &it.path);
            declaring.chain(found.uses.iter().map(|it| &it.path)).collect()
        },
    )?;
    Ok(references.advice(&request.scope).unwrap_or_else(|| references.to_string()))
}

fn grep(call: &ToolCall<'_>, live: &LiveRepo, request: &lookup::GrepRequest) -> Result<String> {
    let found = live.answer(
        &call.warnings,
        |snapshot| lookup::grep(&mut live.router(), snapshot, request, &call.warnings),
        |found| found.matches.iter().map(|it| &it.path).collect(),
    )?;
    Ok(found.advice(&request.scope).unwrap_or_else(|| found.to_string()))
}

fn impact(call: &ToolCall<'_>) -> Result<String> {
    let target = call.arguments.optional("target");
    let place = call.place(target.and_then(as_path))?;
    let live = &place.live;
    let request = impact::ImpactRequest {
        targets: target.map(|target| place.target(target)).into_iter().collect(),
        base: call.arguments.optional("base").map(str::to_owned),
        from: RepoPath::root(),
        limit: call.arguments.number("limit"),
    };
    let found = live.answer(
        &call.warnings,
        |snapshot| impact::impact(&mut live.router(), snapshot, &request, &call.warnings),
        |found| found.symbols.iter().flat_map(|symbol| &symbol.uses).map(|it| &it.path).collect(),
    )?;
    Ok(found.to_string())
}

fn pack(call: &ToolCall<'_>) -> Result<String> {
    let (live, scope) = scoped(call)?;
    let snapshot = live.snapshot(&call.warnings)?;
    lookup::check_scope(live.index(), &snapshot, &scope)?;
    let asked = call.arguments.number("budget");
    let mut request = pack::PackRequest::new(call.arguments.text("task"), asked);
    request.paths_from_root = true;
    request.callers = call.arguments.flag("callers");
    if snapshot.file(&scope).is_some() {
        request.scope = scope.parent().unwrap_or_default();
        (request.pinned, request.dropped) = (vec![scope], vec![request.scope.clone()]);
    } else {
        request.scope = scope;
    }
    // A pack opens with what it holds, so one that is too large is made anew and never cut.
    loop {
        let pack = live.answer(
            &call.warnings,
            |snapshot| pack::build(&mut live.router(), snapshot, &request, &call.warnings),
            |pack| pack.included.iter().map(|file| &file.path).collect(),
        )?;
        match text::printable(&pack.text).len() {
            0 => return Ok("nothing fits; check `path`, or raise `budget`".to_owned()),
            bytes if bytes > PACK_BYTES => request.budget = pack.used * PACK_BYTES / bytes * 19 / 20,
            _ if request.budget == asked => return Ok(pack.text),
            _ => {
                return Ok(format!(
                    "{}[the budget was lowered to {} to fit one reply]",
                    pack.text, request.budget
                ));
            }
        }
    }
}

fn recover(call: &ToolCall<'_>) -> Result<String> {
    let [test_log, file] = ["test_log", "file"].map(|name| call.arguments.optional(name));
    let place = call.place(file.into_iter().chain(test_log))?;
    let live = &place.live;
    let snapshot = live.snapshot(&call.warnings)?;
    let mut options = recover::CaptureOptions::default();
    if let Some(typed) = test_log {
        let path = place.inside(typed)?;
        if snapshot.file(&path).is_none_or(|file| file.kind != FileKind::Regular) {
            return Err(Error::path(format!(
                "{path} is missing, ignored, secret or a link; for an ignored log, run `warlock recover --test-log`"
            )));
        }
        options.test_logs.push(path.under(live.index().repo().root()));
    }
    let file = file.map(|typed| place.inside(typed)).transpose()?;
    let dossier = Dossier::capture(live.index(), &snapshot, &options)?;
    match file {
        None => Ok(dossier.summary(SUMMARY_LINES)),
        Some(path) => dossier.about(&path).ok_or_else(|| {
            Error::path(format!("{path} is no part of the work in progress; leave `file` out to see what is"))
        }),
    }
}

fn expand(call: &ToolCall<'_>) -> Result<String> {
    let lines = call.arguments.optional("lines").map(str::parse).transpose();
    let selection = shrink::ExpandQuery {
        lines: lines.map_err(|cause| Error::input(format!("`lines`: {cause}")))?,
        pattern: call.arguments.optional("grep").map(str::to_owned),
        context: call.arguments.number("context"),
        max_bytes: Some(READ_BYTES),
        mask_keys: true,
    };
    if selection.context > 0 && selection.pattern.is_none() {
        return Err(Error::input("`context` is the lines around a match; give `grep` too"));
    }
    let mut output = Vec::new();
    shrink::expand(call.arguments.text("handle"), &selection, &mut output, &call.warnings)?;
    if output.is_empty() {
        return Ok("no line matches".to_owned());
    }
    let plain = escapes::plain_text(&output);
    let masked = secrets::mask(&plain.replace("\r\n", "\n")).into_owned();
    if !masked.contains(secrets::MASK) {
        return Ok(masked);
    }
    Ok(format!("{}\n[{}]", masked.trim_end(), secrets::NOTICE))
}
