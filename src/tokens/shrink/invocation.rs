//! What is known about the command that wrote some output.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

const SHELLS: &[&str] = &["bash", "dash", "fish", "sh", "zsh"];
const WRAPPERS: &[&str] =
    &["command", "do", "env", "exec", "nice", "sudo", "then", "time", "timeout", "xargs"];
const SEARCHES_AND_DIFFS: &[&str] = &[
    "ack",
    "ag",
    "colordiff",
    "delta",
    "diff",
    "difft",
    "egrep",
    "fd",
    "fgrep",
    "find",
    "grep",
    "ls",
    "rg",
    "tree",
    "warlock",
];
const VERSION_CONTROL: &[&str] = &["gh", "git", "hg", "jj", "svn"];
const VERSION_CONTROL_VIEWS: &[&str] =
    &["blame", "diff", "format-patch", "grep", "log", "ls-files", "ls-tree", "range-diff", "show", "status"];
/// Programs, and what one-line scripts call.
const FILE_READERS: &[&str] = &[
    "awk",
    "base64",
    "bat",
    "batcat",
    "bzcat",
    "cat",
    "cat-file",
    "column",
    "cut",
    "dd",
    "File.read",
    "fold",
    "gawk",
    "Get-Content",
    "gsed",
    "gunzip",
    "head",
    "hexdump",
    "iconv",
    "jq",
    "json.tool",
    "less",
    "more",
    "nl",
    "od",
    "open",
    "paste",
    "perl",
    "read",
    "read_text",
    "readFileSync",
    "sed",
    "sort",
    "strings",
    "tac",
    "tail",
    "tr",
    "uniq",
    "xmllint",
    "xxd",
    "xzcat",
    "yq",
    "zcat",
];

#[derive(Clone, Debug)]
pub struct Invocation {
    /// Each simple command as its words, from the program's bare name on. None for a pipe.
    commands: Vec<Vec<String>>,
    /// Where each `cd` among them leads, as it is written.
    entered: Vec<String>,
    typed: String,
    folder: PathBuf,
}

impl Invocation {
    pub fn unknown(folder: &Path) -> Self {
        Self::of_script("", folder)
    }

    pub fn of_arguments(arguments: &[OsString], folder: &Path) -> Self {
        let words: Vec<_> = arguments.iter().map(|argument| argument.to_string_lossy()).collect();
        let read = match simple_command(words.iter().map(AsRef::as_ref)).as_slice() {
            [shell, flag, script, ..]
                if SHELLS.contains(&shell.as_str()) && flag.starts_with('-') && flag.ends_with('c') =>
            {
                Self::of_script(script, folder)
            }
            command => Self { commands: vec![command.to_vec()], ..Self::unknown(folder) },
        };
        Self { typed: shell_words::join(&words), ..read }
    }

    /// A rough reading of shell text, good enough to choose a filter. Nothing is run from it.
    pub fn of_script(script: &str, folder: &Path) -> Self {
        let parts = script.split(['|', ';', '&', '\n', '(', ')']);
        let commands = parts.map(|part| simple_command(part.split_whitespace()));
        let (moves, commands): (Vec<_>, Vec<_>) = commands
            .filter(|words| !words.is_empty())
            .partition(|words| ["cd", "pushd"].contains(&words[0].as_str()));
        let target =
            |words: &Vec<String>| words.get(1).map_or("~", |word| word.trim_matches(['"', '\''])).to_owned();
        let entered = moves.iter().map(target).collect();
        Self { commands, entered, typed: script.to_owned(), folder: folder.to_owned() }
    }

    /// Each program with its arguments.
    pub fn commands(&self) -> impl Iterator<Item = (&str, &[String])> {
        let split = self.commands.iter().filter_map(|words| words.split_first());
        split.map(|(program, arguments)| (program.as_str(), arguments))
    }

    pub fn entered(&self) -> &[String] {
        &self.entered
    }

    /// As a shell would take it. It may hold secrets.
    pub fn typed(&self) -> &str {
        &self.typed
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Whether every line that this prints is an answer that was asked for.
    pub(super) fn searches_or_diffs(&self) -> bool {
        self.commands().any(|(program, rest)| {
            SEARCHES_AND_DIFFS.contains(&program)
                || VERSION_CONTROL.contains(&program)
                    && rest.iter().any(|word| VERSION_CONTROL_VIEWS.contains(&word.as_str()))
        })
    }

    /// Whether this may print a file, or a part of something that its author picked out. A reader counts
    /// wherever it stands, since there is no end to what can wrap one: `sh -c`, `docker exec`, `ssh`, a loop.
    pub fn reads_files(&self) -> bool {
        let mut names =
            self.words().flat_map(|word| word.split(|c: char| !c.is_alphanumeric() && !"-_./".contains(c)));
        let is_reader = |name: &str| {
            let mut starts = FILE_READERS.iter().filter_map(|reader| name.strip_suffix(reader));
            starts.any(|start| start.is_empty() || start.ends_with('.') || start.ends_with("bin/"))
        };
        names.any(is_reader)
    }

    /// Names the source in the ledger. Arguments may hold secrets, so it has none.
    pub(super) fn program(&self) -> &str {
        self.commands.first().and_then(|words| words.first()).map_or("stdin", String::as_str)
    }

    pub(super) fn words(&self) -> impl Iterator<Item = &String> {
        self.commands.iter().flatten()
    }
}

fn simple_command<'a>(words: impl Iterator<Item = &'a str>) -> Vec<String> {
    let precedes_program = |word: &&str| {
        WRAPPERS.contains(word)
            || word.contains('=')
            || word.starts_with(|c: char| c == '-' || c.is_ascii_digit())
    };
    let mut words = words.skip_while(precedes_program);
    let program = words.next().and_then(|program| program.rsplit(['/', '\\']).next());
    program.into_iter().chain(words).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_program_is_found_behind_its_wrappers() {
        let of = |script| Invocation::of_script(script, Path::new("."));
        assert_eq!(of("cd api && TOKEN=x timeout 60 /usr/bin/pytest -v 2>&1").program(), "pytest");
        assert!(of("git -C api --no-pager diff").searches_or_diffs());
        assert!(!of("cargo test diff").searches_or_diffs());
    }
}
