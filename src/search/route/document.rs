//! All that the index keeps about one file, so that a question never has to read or parse it.

use std::ops::Range;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::terms::{Counts, FIELD_COUNT, Field, Lexicon, PREFIX_LENGTHS, Term, stable_hash, telling_words};
use crate::base::binary::encode;
use crate::base::{Digest, RepoPath};
use crate::map::describe::{ListedNames, builtin};
use crate::source::outline::part::{self, Part};
use crate::source::outline::{self, LISTED_NAMES, Outline, Symbol};
use crate::source::repo::{Body, Content, Unread};

/// The first line of a pack.
pub const PACK_TITLE: &str = "# Context Bundle\n";

/// Part of every key. It changes with the layout of [`Document`], and with what is counted in it.
const LAYOUT: u64 = 8;
const LEADING_NAMES: usize = 8;

/// A file to be searched.
#[derive(Clone, Debug)]
pub struct Source {
    pub path: RepoPath,
    pub digest: Digest,
    pub size: u64,
    pub model_line: Option<ModelLine>,
}

/// What a model wrote of a file on its page. Its words help to find the file even after an edit.
#[derive(Clone, Debug)]
pub struct ModelLine {
    pub prose: String,
    /// It was written for the file as it is now.
    pub is_current: bool,
}

impl Source {
    pub(super) fn key(&self) -> u64 {
        self.key_with(self.digest)
    }

    /// Another release may read the same content differently, so it indexes it anew.
    pub(super) fn key_with(&self, digest: Digest) -> u64 {
        let line = self.model_line.as_ref().map_or(0, |line| stable_hash(&line.prose));
        stable_hash(self.path.as_str()) ^ digest.prefix() ^ line ^ LAYOUT ^ stable_hash(outline::EDITION)
    }
}

/// Why a file is found by its path alone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Noise {
    /// With the signal that showed it.
    Unread(Unread, Box<str>),
    OwnOutput,
}

/// How a file's text stands to its bytes.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum TextForm {
    Absent,
    /// They are the same, provided that its lines end in LF.
    Verbatim,
    /// Decoding or masking changes them.
    Altered,
}

impl TextForm {
    fn of(content: &Content) -> Self {
        match content.any_text() {
            None => Self::Absent,
            Some(text) if Digest::of(text) == content.digest => Self::Verbatim,
            Some(_) => Self::Altered,
        }
    }
}

/// What every question needs to know about every file.
#[derive(Clone, Serialize, Deserialize)]
pub struct Member {
    #[serde(with = "postcard::fixint::le")]
    pub key: u64,
    pub size: u64,
    pub part: Part,
    pub noise: Option<Noise>,
    pub text: TextForm,
    /// How many terms each field holds.
    lengths: [u32; FIELD_COUNT],
}

impl Member {
    pub fn length(&self, fields: &[Field]) -> u32 {
        fields.iter().map(|field| self.lengths[*field as usize]).sum()
    }

    pub fn is_searchable(&self) -> bool {
        self.noise != Some(Noise::OwnOutput)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LineKind {
    Blank,
    Comment,
    Code,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct LineStats {
    pub kind: LineKind,
    pub words: u32,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Document {
    pub vocabulary: Vec<(Term, Counts)>,
    /// The text, as places in the vocabulary.
    pub words: Vec<u32>,
    pub lines: Vec<LineStats>,
    /// In the order of their first lines.
    pub symbols: Vec<Symbol>,
    /// The names that it hands on, as they are spelled.
    pub exports: Vec<Term>,
    /// Its built-in routing line.
    pub line: String,
    /// The first names that its line lists.
    pub leading_names: Vec<String>,
    /// In bytes. `None` where they alone do not give the code, as in a notebook.
    pub comments: Option<Vec<Range<usize>>>,
}

/// A document on its way into a segment.
pub struct Prepared {
    pub member: Member,
    pub vocabulary: Vec<(Term, Counts)>,
    pub encoded: Vec<u8>,
}

#[derive(Default)]
struct Tally {
    places: HashMap<Term, u32>,
    vocabulary: Vec<(Term, Counts)>,
    lengths: [u32; FIELD_COUNT],
}

impl Tally {
    #[inline]
    fn count(&mut self, term: Term, field: Field) -> u32 {
        let place = *self.places.entry(term).or_insert_with(|| {
            self.vocabulary.push((term, Counts::default()));
            self.vocabulary.len() as u32 - 1
        });
        self.vocabulary[place as usize].1.add(field);
        place
    }

    /// Counts the words of `text` and its unsplit identifiers, and reports each word's place.
    fn read(&mut self, text: &str, field: Field, lexicon: &mut Lexicon, mut placed: impl FnMut(u32)) {
        lexicon.each_identifier(text, |identifier| {
            identifier.words.iter().for_each(|word| placed(self.count(*word, field)));
            identifier.whole.inspect(|whole| _ = self.count(*whole, field));
            self.lengths[field as usize] += identifier.words.len() as u32;
        });
    }

    /// Generated code declares names that the rest uses, so a search for a name must find it.
    fn read_generated(&mut self, text: &str, lexicon: &mut Lexicon) {
        lexicon.each_identifier(text, |identifier| {
            if let Some(term) = identifier.most_telling() {
                self.count(term.in_generated_code(), Field::Text);
            }
        });
    }

    fn count_prefixes(&mut self, text: &str) {
        for word in telling_words(text) {
            PREFIX_LENGTHS
                .filter_map(|length| Term::prefix(word, length))
                .for_each(|prefix| _ = self.count(prefix, Field::Prefix));
        }
    }

    fn read_path(&mut self, path: &RepoPath, lexicon: &mut Lexicon) {
        let mut parts = part::module_parts(path);
        // A hyphen joins the words of a file's name as an underscore does those of an identifier.
        let name = parts.next().unwrap_or_default().replace('-', "_");
        self.read(&name, Field::FileName, lexicon, drop);
        parts.for_each(|folder| self.read(&folder.replace('-', "_"), Field::Folder, lexicon, drop));
        let endings = path.name().trim_start_matches('.').split_once('.').map_or("", |(_, endings)| endings);
        self.read(endings, Field::Folder, lexicon, drop);
        self.count_prefixes(path.as_str());
    }

    fn read_outline(&mut self, outline: &Outline, lexicon: &mut Lexicon) {
        for symbol in outline.symbols.iter().filter(|symbol| !symbol.test) {
            self.read(&symbol.name, Field::Names, lexicon, drop);
            self.count(Term::exact(&symbol.name), Field::Declared);
            self.lengths[Field::Declared as usize] += 1;
        }
        for name in outline.declared_names().into_iter().take(LISTED_NAMES) {
            self.read(name, Field::Line, lexicon, drop);
            self.count_prefixes(name);
        }
        for import in &outline.imports {
            self.read(&import.replace('-', "_"), Field::Import, lexicon, drop);
        }
    }
}

impl Document {
    pub(super) fn prepare(source: &Source, content: &Content, lexicon: &mut Lexicon) -> Prepared {
        let path = &source.path;
        let (mut tally, mut document) = (Tally::default(), Self::default());
        let noise = match &content.body {
            Body::Unread(why) => {
                document.line = builtin::unread_line(path, *why);
                if let (Unread::Generated, Some(text)) = (why, &content.noisy_text) {
                    tally.read_generated(text, lexicon);
                }
                Some(Noise::Unread(*why, content.signal.into()))
            }
            Body::Text(text) if is_own_output(text) => Some(Noise::OwnOutput),
            Body::Text(text) => {
                document.read(path, text, &mut tally, lexicon);
                None
            }
        };
        tally.read_path(path, lexicon);
        // It counts as a comment at the head of the file would, and as the file's line.
        if let Some(ModelLine { prose, .. }) = &source.model_line {
            tally.read(prose, Field::Text, lexicon, drop);
            tally.read(prose, Field::Line, lexicon, drop);
        }
        document.vocabulary = tally.vocabulary;
        let member = Member {
            key: source.key_with(content.digest),
            size: content.size.min(Content::SIZE_LIMIT),
            part: Part::of_text(path, content.text().unwrap_or_default()),
            noise,
            text: TextForm::of(content),
            lengths: tally.lengths,
        };
        Prepared { member, encoded: encode(&document), vocabulary: document.vocabulary }
    }

    fn read(&mut self, path: &RepoPath, text: &str, tally: &mut Tally, lexicon: &mut Lexicon) {
        let outline = Outline::of(path, text);
        tally.places.reserve(text.len().isqrt() * 4);
        let mut end = 0;
        for line in text.split_inclusive('\n') {
            end += line.len();
            let before = self.words.len();
            tally.read(line, Field::Text, lexicon, |place| self.words.push(place));
            let kind = match line.trim_start().len() {
                0 => LineKind::Blank,
                rest if outline.is_comment(end - rest) => LineKind::Comment,
                _ => LineKind::Code,
            };
            self.lines.push(LineStats { kind, words: (self.words.len() - before) as u32 });
        }
        self.line = builtin::file_line(path, text, &outline);
        tally.read(&self.line, Field::Line, lexicon, drop);
        let listed = ListedNames::of(path, &outline).at_most(LEADING_NAMES);
        self.leading_names = listed.names.into_iter().map(str::to_owned).collect();
        tally.read_outline(&outline, lexicon);
        self.comments = outline.plain_comments().map(<[_]>::to_vec);
        self.exports = outline.exports.iter().map(|name| Term::exact(name)).collect();
        self.symbols = outline.symbols;
    }

    /// What a name most likely stands for here: of those so spelled outside tests, a type or else the longest.
    pub(super) fn declaration(&self, name: &str) -> Option<&Symbol> {
        let spelled = self.symbols.iter().filter(|symbol| symbol.name == name && !symbol.test);
        spelled.rev().max_by_key(|symbol| (symbol.kind.is_type(), symbol.end.saturating_sub(symbol.start)))
    }

    /// `None` if it is damaged.
    pub(super) fn decode(encoded: &[u8]) -> Option<Self> {
        let document: Self = postcard::from_bytes(encoded).ok()?;
        let words: usize = document.lines.iter().map(|line| line.words as usize).sum();
        (words == document.words.len()).then_some(document)
    }

    /// Readies a stored document for another segment. The vocabulary is the first thing in it.
    pub(super) fn carry(member: &Member, encoded: Vec<u8>) -> Option<Prepared> {
        let (vocabulary, _) = postcard::take_from_bytes(&encoded).ok()?;
        Some(Prepared { member: member.clone(), vocabulary, encoded })
    }
}

/// A pack or its manifest would otherwise be the best match for the task that it was made for.
fn is_own_output(text: &str) -> bool {
    let is_pack =
        text.strip_prefix(PACK_TITLE).is_some_and(|rest| rest.trim_start().starts_with("**Task:**"));
    let keys = || text.lines().skip(1).take(2).filter_map(|line| line.split('"').nth(1));
    is_pack || text.starts_with('{') && keys().eq(["budget", "used"]) && text.contains("\"excluded\": [")
}
