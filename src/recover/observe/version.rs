//! One version of one file: outlined, and addressed by line.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use super::session::Session;
use crate::base::{RepoPath, secrets, text, words};
use crate::map::index::{File, FileKind, Snapshot};
use crate::recover::evidence::{Evidence, EvidenceSource};
use crate::recover::limits::LIMITS;
use crate::recover::redact;
use crate::recover::roles::is_document;
use crate::source::names::{self, Facts};
use crate::source::outline::{Dialect, Feature, Kind, Outline, Symbol};
use crate::source::repo::{PAGE_NAME, Unread, detect_noise};

const LINES_AROUND: usize = 3;
const OPENING_LINES: usize = 60;

#[derive(Default)]
pub struct FileVersion {
    pub path: RepoPath,
    pub exists: bool,
    /// What kind of file it is, if the rules do not look into it.
    pub unread: Option<&'static str>,
    pub storage: Storage,
    /// As it really is. Whatever is shown comes from [`Self::masked`].
    pub text: NumberedText,
    /// The same lines, without their comments and docstrings.
    pub code: NumberedText,
    pub outline: Outline,
    pub syntax_error: Option<usize>,
    is_lock: bool,
    masked: OnceCell<NumberedText>,
    facts: OnceCell<Facts>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Storage {
    #[default]
    Text,
    /// Text to an editor, and binary to git.
    Utf16,
    /// The id of a commit, which only git's diff holds.
    Submodule,
    /// There is no text to show: it is binary, secret, excluded or too large.
    Withheld,
}

#[derive(Default)]
pub struct NumberedText {
    whole: String,
    spans: Vec<Range<usize>>,
}

impl NumberedText {
    fn new(whole: String) -> Self {
        let mut start = 0;
        let span = |line: &str| {
            start += line.len();
            start - line.len()..start - usize::from(line.ends_with('\n'))
        };
        Self { spans: whole.split_inclusive('\n').map(span).collect(), whole }
    }

    pub fn as_str(&self) -> &str {
        &self.whole
    }

    pub fn line_count(&self) -> usize {
        self.spans.len()
    }

    /// Counted from 1. Empty past either end.
    pub fn line(&self, number: usize) -> &str {
        self.spans.get(number.wrapping_sub(1)).map_or("", |span| &self.whole[span.clone()])
    }

    pub fn numbered(&self) -> impl Iterator<Item = (usize, &str)> {
        (1..=self.spans.len()).map(|number| (number, self.line(number)))
    }
}

impl FileVersion {
    pub fn absent(path: &RepoPath) -> Self {
        Self { path: path.clone(), ..Self::default() }
    }

    pub fn withheld(path: &RepoPath, why: &'static str) -> Self {
        Self { storage: Storage::Withheld, ..Self::unparsed(path, why, String::new()) }
    }

    pub fn too_large(session: &Session, path: &RepoPath) -> Self {
        session.warn(format!("Did not read {path}, which is over {}.", text::size(LIMITS.file_bytes)));
        Self::withheld(path, Unread::TooLarge.label())
    }

    pub fn link(path: &RepoPath, target: &[u8]) -> Self {
        Self::unparsed(path, Unread::Link.label(), String::from_utf8_lossy(target).into_owned())
    }

    pub fn submodule(path: &RepoPath) -> Self {
        Self { storage: Storage::Submodule, ..Self::unparsed(path, Unread::Submodule.label(), String::new()) }
    }

    fn unparsed(path: &RepoPath, why: &'static str, text: String) -> Self {
        Self { exists: true, unread: Some(why), text: NumberedText::new(text), ..Self::absent(path) }
    }

    pub fn read(session: &Session, snapshot: &Snapshot, file: &File) -> Self {
        if secrets::is_secret_file(file.path.as_str()) {
            return Self::withheld(&file.path, Unread::Secret.label());
        }
        match file.kind {
            FileKind::Link => Self::withheld(&file.path, Unread::Link.label()),
            FileKind::Submodule => Self::submodule(&file.path),
            _ => Self::read_regular(session, snapshot, &file.path, file.size),
        }
    }

    pub fn read_regular(session: &Session, snapshot: &Snapshot, path: &RepoPath, size: u64) -> Self {
        if size > LIMITS.file_bytes {
            return Self::too_large(session, path);
        }
        match session.attempt(snapshot.read_bytes(path)) {
            Some(bytes) => Self::of(path, &bytes),
            None => Self::withheld(path, "unreadable file"),
        }
    }

    pub fn of(path: &RepoPath, bytes: &[u8]) -> Self {
        let Some(text) = text::decode(bytes) else { return Self::withheld(path, Unread::Binary.label()) };
        let storage = if text::has_nul_in_probe(bytes) { Storage::Utf16 } else { Storage::Text };
        if path.name() == PAGE_NAME {
            return Self { storage, ..Self::unparsed(path, "generated page", text) };
        }
        match detect_noise(path, &text) {
            None | Some((Unread::Empty, _)) => Self { storage, ..Self::parsed(path, text) },
            Some((why @ (Unread::Binary | Unread::Minified), _)) => Self::withheld(path, why.label()),
            Some((why, _)) => {
                Self { storage, is_lock: why == Unread::Lock, ..Self::unparsed(path, why.label(), text) }
            }
        }
    }

    fn parsed(path: &RepoPath, text: String) -> Self {
        let mut outline = Outline::of(path, &text);
        let code = outline.blanked(&text);
        outline.symbols.retain(|symbol| !symbol.local);
        for symbol in &mut outline.symbols {
            if symbol.kind == Kind::Heading {
                symbol.parent = None;
            }
            // A key, a heading or a test's title is free text, and its name goes into claims.
            let is_text = matches!(symbol.kind, Kind::Heading | Kind::Key);
            for name in symbol.parent.iter_mut().chain([&mut symbol.name]) {
                if is_text || !name.chars().all(words::is_identifier_char) {
                    *name = redact::content(name);
                }
            }
        }
        Self {
            exists: true,
            syntax_error: outline.error_line(path, &text),
            text: NumberedText::new(text),
            code: NumberedText::new(code),
            outline,
            ..Self::absent(path)
        }
    }

    /// The file is masked whole, since a private key cannot be recognised from its middle.
    pub fn masked(&self) -> &NumberedText {
        let mask = if self.is_lock { redact::lock_file } else { redact::file };
        self.masked.get_or_init(|| NumberedText::new(mask(&self.path, self.text.as_str())))
    }

    pub fn facts(&self) -> &Facts {
        self.facts.get_or_init(|| names::read(&self.path, self.text.as_str(), Some(self.outline.clone())))
    }

    /// Each name that an import binds, with the line that first does.
    pub fn imported_names(&self) -> BTreeMap<&str, usize> {
        let mut names = BTreeMap::new();
        for (name, line) in self.import_facts().into_iter().flat_map(Facts::imported_names) {
            names.entry(name).or_insert(line);
        }
        names
    }

    /// Whether it is imported as a part of a package, and not as a file.
    pub fn has_packages(&self) -> bool {
        self.facts().dialect().is_some_and(|dialect| dialect.has_packages() || dialect == Dialect::Go)
    }

    pub fn wildcard_imports(&self) -> usize {
        self.import_facts().map_or(0, Facts::wildcard_count)
    }

    fn import_facts(&self) -> Option<&Facts> {
        (Feature::NamedImports.holds_for(&self.path) && !self.code.as_str().is_empty()).then(|| self.facts())
    }

    /// The lines of the import that holds `line`, if one does.
    pub fn import_at(&self, line: usize) -> Option<RangeInclusive<usize>> {
        self.facts().import_at(line)
    }

    pub fn credential_lines(&self) -> Vec<usize> {
        redact::credential_lines(&self.path, self.text.as_str())
    }

    pub fn declares(&self, name: &str) -> bool {
        self.outline.symbols.iter().any(|symbol| symbol.name == name)
    }

    pub fn identifiers_in(&self, symbol: &Symbol) -> impl Iterator<Item = &str> + use<'_> {
        (symbol.start..=symbol.end).flat_map(|line| words::identifiers(self.code.line(line)))
    }

    /// Lines `first` to `last`, counted from 1.
    pub fn excerpt(&self, first: usize, last: usize) -> Evidence {
        let source = if is_document(&self.path) { EvidenceSource::Document } else { EvidenceSource::File };
        Evidence::excerpt(source, &self.path, self.masked().as_str(), first, last)
    }

    pub fn around(&self, line: usize) -> Evidence {
        self.excerpt(line.saturating_sub(LINES_AROUND), line + LINES_AROUND).marking(line)
    }

    pub fn opening(&self, source: EvidenceSource) -> Evidence {
        Evidence::excerpt(source, &self.path, self.masked().as_str(), 1, OPENING_LINES)
    }

    pub fn symbols(&self) -> &[Symbol] {
        &self.outline.symbols
    }
}
