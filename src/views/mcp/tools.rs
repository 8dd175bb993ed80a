//! The tools. Each reads its arguments, calls a capability and renders plain text.

use std::path::Path;
use std::sync::Arc;

use super::arguments::{Arguments, Parameter, Shape};
use super::reply::ANSWER_BYTES;
use crate::base::{Error, RepoPath, Result, Warnings, secrets, text};
use crate::live::LiveRepo;
use crate::map::index::{FileKind, Snapshot};
use crate::recover::{self, Dossier};
use crate::search::lookup;
use crate::search::{impact, pack};
use crate::tokens::shrink;

/// For one file, symbol or stretch of output: about 6,000 tokens.
const READ_BYTES: usize = 24_000;
/// Leaves room for a last line about the budget.
const PACK_BYTES: usize = ANSWER_BYTES - 200;
const SUMMARY_LINES: usize = 60;

pub struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    pub parameters: &'static [Parameter],
    pub run: fn(&Call<'_>) -> Result<String>,
}

const fn parameter(name: &'static str, shape: Shape, description: &'static str) -> Parameter {
    Parameter { name, shape, description }
}

const TASK: Parameter = parameter("task", Shape::RequiredText, "Plain words, a bug report or a stack trace");
const LIMIT: Parameter = parameter("limit", Shape::Number { least: 1, most: 300, default: 50 }, "");
const WITHIN: Parameter = parameter("path", Shape::Text, "Only this file or directory");

pub static TOOLS: [Tool; 7] = [
    Tool {
        name: "route",
        description: "Rank the files that a task most likely concerns, with the symbols and lines that matter.",
        parameters: &[TASK, parameter("top", Shape::Number { least: 1, most: 30, default: 6 }, ""), WITHIN],
        run: route,
    },
    Tool {
        name: "show",
        description: "Read one file, symbol, Markdown section or line range, or a directory's map page.",
        parameters: &[
            parameter("target", Shape::RequiredText, "path, path#Symbol, path#Heading or path:10-40"),
            parameter("outline", Shape::Flag, "List the symbols, not the text"),
            parameter("known", Shape::Text, "An earlier reply's hash, to get one line if unchanged"),
            parameter(
                "budget",
                Shape::Number { least: 0, most: 6000, default: 0 },
                "Tokens for a directory's whole subtree",
            ),
        ],
        run: show,
    },
    Tool {
        name: "refs",
        description: "List who uses a declaration, resolved by imports and types, with its overrides and calls.",
        parameters: &[
            parameter("name", Shape::RequiredText, "name, Type.name or path#Type.name"),
            parameter("regex", Shape::Flag, "Grep for name instead"),
            LIMIT,
            WITHIN,
        ],
        run: refs,
    },
    Tool {
        name: "impact",
        description: "What the uncommitted change reaches: callers, those it breaks, and the tests to run.",
        parameters: &[
            parameter("target", Shape::Text, "A file or symbol instead"),
            parameter("base", Shape::Text, "Since this git revision"),
            LIMIT,
        ],
        run: impact,
    },
    Tool {
        name: "pack",
        description: "Gather the code that a task needs, in one reply within a token budget.",
        parameters: &[
            TASK,
            parameter("budget", Shape::Number { least: 200, most: 14_000, default: 6000 }, ""),
            WITHIN,
        ],
        run: pack,
    },
    Tool {
        name: "recover",
        description: "Say where interrupted work stands: next steps, changed symbols, facts, inferences, unknowns.",
        parameters: &[
            parameter("file", Shape::Text, "Give this file's claims and diffs instead"),
            parameter("test_log", Shape::Text, "A saved test run in the repository"),
        ],
        run: recover,
    },
    Tool {
        name: "expand",
        description: "Get back output that `warlock run` left out.",
        parameters: &[
            parameter("handle", Shape::RequiredText, ""),
            parameter("lines", Shape::Text, "Such as 10-40"),
            parameter("grep", Shape::Text, "Only lines that match this regex"),
            parameter("context", Shape::Number { least: 0, most: 50, default: 0 }, "Lines around each match"),
        ],
        run: expand,
    },
];

pub struct Call<'a> {
    pub live: &'a LiveRepo,
    pub arguments: Arguments,
    pub warnings: Warnings,
}

impl Call<'_> {
    fn snapshot(&self) -> Result<Arc<Snapshot>> {
        self.live.snapshot(&self.warnings)
    }

    fn inside(&self, typed: &str) -> Result<RepoPath> {
        let repo = self.live.index().repo();
        repo.locate(&repo.root().join(Path::new(typed)))
    }
}

fn route(call: &Call<'_>) -> Result<String> {
    let scope = call.inside(call.arguments.text("path"))?;
    let (task, top) = (call.arguments.text("task"), call.arguments.number("top"));
    let hits = call.live.answer(
        &call.warnings,
        |snapshot| lookup::hits(&mut call.live.router(), snapshot, &scope, task, top, &call.warnings),
        |hits| hits.iter().map(|noted| &noted.hit.path).collect(),
    )?;
    Ok(if hits.is_empty() { lookup::NO_HITS.to_owned() } else { lookup::hits_text(&hits) })
}

fn show(call: &Call<'_>) -> Result<String> {
    let request = lookup::ShowRequest {
        target: call.arguments.text("target").to_owned(),
        outline: call.arguments.flag("outline"),
        known: call.arguments.optional("known").map(str::to_owned),
        limit: Some(lookup::Limit::Bytes(READ_BYTES)),
        budget: Some(call.arguments.number("budget")).filter(|tokens| *tokens > 0),
        ..lookup::ShowRequest::default()
    };
    Ok(lookup::show(call.live.index(), &call.snapshot()?, &request, &call.warnings)?.to_string())
}

fn refs(call: &Call<'_>) -> Result<String> {
    let scope = call.inside(call.arguments.text("path"))?;
    let (name, limit) = (call.arguments.text("name"), call.arguments.number("limit"));
    if call.arguments.flag("regex") {
        return grep(
            call,
            &lookup::GrepRequest { pattern: name.to_owned(), scope, limit, ..Default::default() },
        );
    }
    let request = lookup::RefsRequest { name: name.to_owned(), from: RepoPath::root(), scope, limit };
    let references = call.live.answer(
        &call.warnings,
        |snapshot| lookup::refs(&mut call.live.router(), snapshot, &request, &call.warnings),
        |found| {
            let declaring = found.declarations.iter().map(|it| &it.path);
            declaring.chain(found.uses.iter().map(|it| &it.path)).collect()
        },
    )?;
    Ok(references.advice(&request.scope).unwrap_or_else(|| references.to_string()))
}

fn grep(call: &Call<'_>, request: &lookup::GrepRequest) -> Result<String> {
    let found = call.live.answer(
        &call.warnings,
        |snapshot| lookup::grep(&mut call.live.router(), snapshot, request, &call.warnings),
        |found| found.matches.iter().map(|it| &it.path).collect(),
    )?;
    Ok(found.advice(&request.scope).unwrap_or_else(|| found.to_string()))
}

fn impact(call: &Call<'_>) -> Result<String> {
    let request = impact::ImpactRequest {
        targets: call.arguments.optional("target").map(str::to_owned).into_iter().collect(),
        base: call.arguments.optional("base").map(str::to_owned),
        from: RepoPath::root(),
        limit: call.arguments.number("limit"),
    };
    let found = call.live.answer(
        &call.warnings,
        |snapshot| impact::impact(&mut call.live.router(), snapshot, &request, &call.warnings),
        |found| found.symbols.iter().flat_map(|symbol| &symbol.uses).map(|it| &it.path).collect(),
    )?;
    Ok(found.to_string())
}

fn pack(call: &Call<'_>) -> Result<String> {
    let (snapshot, scope) = (call.snapshot()?, call.inside(call.arguments.text("path"))?);
    lookup::check_scope(call.live.index(), &snapshot, &scope)?;
    let asked = call.arguments.number("budget");
    let mut request = pack::PackRequest::new(call.arguments.text("task"), asked);
    request.paths_from_root = true;
    if snapshot.file(&scope).is_some() {
        request.scope = scope.parent().unwrap_or_default();
        (request.pinned, request.dropped) = (vec![scope], vec![request.scope.clone()]);
    } else {
        request.scope = scope;
    }
    // A pack opens with what it holds, so one that is too large is made anew and never cut.
    loop {
        let pack = call.live.answer(
            &call.warnings,
            |snapshot| pack::build(&mut call.live.router(), snapshot, &request, &call.warnings),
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

fn recover(call: &Call<'_>) -> Result<String> {
    let snapshot = call.snapshot()?;
    let mut options = recover::CaptureOptions::default();
    if let Some(typed) = call.arguments.optional("test_log") {
        let path = call.inside(typed)?;
        if snapshot.file(&path).is_none_or(|file| file.kind != FileKind::Regular) {
            return Err(Error::path(format!(
                "{path} is missing, ignored, secret or a link; for an ignored log, run `warlock recover --test-log`"
            )));
        }
        options.test_logs.push(path.under(call.live.index().repo().root()));
    }
    let file = call.arguments.optional("file").map(|typed| call.inside(typed)).transpose()?;
    let dossier = Dossier::capture(call.live.index(), &snapshot, &options)?;
    match file {
        None => Ok(dossier.summary(SUMMARY_LINES)),
        Some(path) => dossier.about(&path).ok_or_else(|| {
            Error::path(format!("{path} is no part of the work in progress; leave `file` out to see what is"))
        }),
    }
}

fn expand(call: &Call<'_>) -> Result<String> {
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
    let plain = anstream::adapter::strip_str(&String::from_utf8_lossy(&output)).to_string();
    let masked = secrets::mask(&plain.replace("\r\n", "\n")).into_owned();
    if !masked.contains(secrets::MASK) {
        return Ok(masked);
    }
    Ok(format!("{}\n[{}]", masked.trim_end(), secrets::NOTICE))
}
