//! One version of one file: redacted, outlined, and addressed by line.

use std::ops::Range;

use super::roles::is_document;
use super::session::Session;
use crate::base::{RepoPath, secrets, text, words};
use crate::map::index::{File, Snapshot};
use crate::recover::evidence::{Evidence, EvidenceSource, redact};
use crate::recover::limits::LIMITS;
use crate::source::outline::{Kind, Outline, Symbol};
use crate::source::repo::{Body, Content, Unread};

const LINES_AROUND: usize = 3;
const OPENING_LINES: usize = 60;

#[derive(Default)]
pub struct FileVersion {
    pub path: RepoPath,
    pub exists: bool,
    /// What kind of file it is, if it is one that is not read.
    pub unread: Option<&'static str>,
    pub text: NumberedText,
    /// The same lines, without their comments and docstrings.
    pub code: NumberedText,
    pub outline: Outline,
    /// Names declared inside functions, which the outline here leaves out.
    locals: Vec<String>,
    pub syntax_error: Option<usize>,
    /// Where a credential of a known shape was masked.
    pub credential_lines: Vec<usize>,
}

#[derive(Default)]
pub struct NumberedText {
    whole: String,
    spans: Vec<Range<usize>>,
}

impl NumberedText {
    fn new(foreign: &str) -> Self {
        let (whole, mut start) = (redact(foreign), 0);
        let span = |line: &str| {
            start += line.len();
            start - line.len()..start - usize::from(line.ends_with('\n'))
        };
        Self { spans: whole.split_inclusive('\n').map(span).collect(), whole }
    }

    pub fn as_str(&self) -> &str {
        &self.whole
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

    pub fn unread(path: &RepoPath, why: &'static str) -> Self {
        Self { exists: true, unread: Some(why), ..Self::absent(path) }
    }

    pub fn too_large(session: &Session, path: &RepoPath) -> Self {
        session.warn(format!("Did not read {path}, which is over {}.", text::size(LIMITS.file_bytes)));
        Self::unread(path, Unread::TooLarge.label())
    }

    pub fn read(session: &Session, snapshot: &Snapshot, file: &File) -> Self {
        if file.size > LIMITS.file_bytes {
            return Self::too_large(session, &file.path);
        }
        match session.attempt(snapshot.read(file)) {
            Some(content) => Self::of(&file.path, content),
            None => Self::unread(&file.path, "unreadable file"),
        }
    }

    pub fn of(path: &RepoPath, content: Content) -> Self {
        let text = match content.body {
            Body::Text(text) => text,
            Body::Unread(Unread::Empty) => String::new(),
            Body::Unread(why) => return Self::unread(path, why.label()),
        };
        let mut outline = Outline::of(path, &text);
        let code = outline.blanked(&text);
        let locals =
            outline.symbols.extract_if(.., |symbol| symbol.local).map(|symbol| symbol.name).collect();
        for name in
            outline.symbols.iter_mut().flat_map(|symbol| symbol.parent.iter_mut().chain([&mut symbol.name]))
        {
            *name = redact(name);
        }
        for heading in outline.symbols.iter_mut().filter(|symbol| symbol.kind == Kind::Heading) {
            heading.parent = None;
        }
        let masked = text.lines().zip(1..).filter(|(line, _)| line.contains(secrets::MASK));
        let masked: Vec<usize> = masked.map(|(_, number)| number).collect();
        Self {
            exists: true,
            // A mask may stand where the syntax wants a number or a quote.
            syntax_error: outline.error_line(path, &text).filter(|line| !masked.contains(line)),
            credential_lines: masked,
            text: NumberedText::new(&text),
            code: NumberedText::new(&code),
            outline,
            locals,
            ..Self::absent(path)
        }
    }

    pub fn declares(&self, name: &str) -> bool {
        self.outline.symbols.iter().any(|symbol| symbol.name == name)
    }

    pub fn has_local(&self, name: &str) -> bool {
        self.locals.iter().any(|local| local == name)
    }

    pub fn mentions(&self, name: &str) -> bool {
        words::identifiers(self.code.as_str()).any(|word| word == name)
    }

    pub fn identifiers_in(&self, symbol: &Symbol) -> impl Iterator<Item = &str> + use<'_> {
        (symbol.start..=symbol.end).flat_map(|line| words::identifiers(self.code.line(line)))
    }

    pub fn excerpt(&self, first: usize, last: usize) -> Evidence {
        let source = if is_document(&self.path) { EvidenceSource::Document } else { EvidenceSource::File };
        Evidence::excerpt(source, &self.path, self.text.as_str(), first, last)
    }

    pub fn around(&self, line: usize) -> Evidence {
        self.excerpt(line.saturating_sub(LINES_AROUND), line + LINES_AROUND)
    }

    pub fn opening(&self, source: EvidenceSource) -> Evidence {
        Evidence::excerpt(source, &self.path, self.text.as_str(), 1, OPENING_LINES)
    }

    pub fn symbols(&self) -> &[Symbol] {
        &self.outline.symbols
    }
}
