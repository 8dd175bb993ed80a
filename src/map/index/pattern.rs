//! One line of gitignore syntax, with the meaning that git gives it. Glob libraries differ from git in
//! braces, character classes, runs of stars and trailing white space.

pub struct Pattern {
    /// It starts with `!`.
    pub negated: bool,
    directories_only: bool,
    /// It is matched against the whole path, and not against the last name alone.
    anchored: bool,
    segments: Vec<Segment>,
}

/// What stands between two slashes.
#[derive(Clone)]
enum Segment {
    /// `**`
    AnyNames,
    Name(Vec<Token>),
}

/// Like git, it matches bytes and not characters.
#[derive(Clone, PartialEq)]
enum Token {
    Byte(u8),
    AnyByte,
    Class(Box<[bool; 256]>),
    Star,
}

impl Pattern {
    /// `None` for a blank line or a comment. The error says why git would match nothing with it.
    pub fn parse(line: &str) -> Result<Option<Self>, &'static str> {
        let line = without_trailing_spaces(line);
        if line.is_empty() || line.starts_with('#') {
            return Ok(None);
        }
        let glob = line.strip_prefix('!').unwrap_or(line);
        let negated = glob.len() < line.len();
        let directories_only = glob.ends_with('/');
        let glob = glob.strip_suffix('/').unwrap_or(glob);
        let anchored = glob.contains('/');
        let tokens = tokens(glob.strip_prefix('/').unwrap_or(glob).as_bytes())?;

        let segment = |name: &[Token]| {
            let is_deep = anchored && name.len() > 1 && name.iter().all(|token| *token == Token::Star);
            if is_deep { Segment::AnyNames } else { Segment::Name(name.to_vec()) }
        };
        let mut segments: Vec<Segment> =
            tokens.split(|token| *token == Token::Byte(b'/')).map(segment).collect();
        // `folder/**` is what lies in the folder, without the folder itself.
        if matches!(segments.last(), Some(Segment::AnyNames)) {
            segments.push(Segment::Name(vec![Token::Star]));
        }
        Ok(Some(Self { negated, directories_only, anchored, segments }))
    }

    /// `names` are the parts of a path, from the directory that holds the pattern.
    pub fn matches(&self, names: &[&[u8]], is_directory: bool) -> bool {
        let names = if self.anchored { names } else { &names[names.len().saturating_sub(1)..] };
        let is_wild = |segment: &Segment| matches!(segment, Segment::AnyNames);
        (is_directory || !self.directories_only) && fits(&self.segments, names, is_wild, Segment::takes)
    }
}

impl Segment {
    fn takes(&self, name: &&[u8]) -> bool {
        match self {
            Self::AnyNames => true,
            // Most patterns end in a literal, which turns most names away at once.
            Self::Name(tokens) => {
                tokens.last().zip(name.last()).is_some_and(|(token, byte)| token.takes(byte))
                    && fits(tokens, name, |token| *token == Token::Star, Token::takes)
            }
        }
    }
}

impl Token {
    fn takes(&self, byte: &u8) -> bool {
        match self {
            Self::Byte(own) => own == byte,
            Self::Class(members) => members[usize::from(*byte)],
            Self::AnyByte | Self::Star => true,
        }
    }
}

/// Whether `pattern` takes all of `items`, where a wild step takes any number of them. Only the latest wild
/// step is ever retried, so no pattern takes exponential time.
fn fits<S, I>(
    pattern: &[S],
    items: &[I],
    is_wild: impl Fn(&S) -> bool,
    takes: impl Fn(&S, &I) -> bool,
) -> bool {
    let (mut step, mut item, mut retry) = (0, 0, None);
    while item < items.len() {
        match pattern.get(step) {
            Some(wild) if is_wild(wild) => {
                step += 1;
                retry = Some((step, item + 1));
            }
            Some(own) if takes(own, &items[item]) => (step, item) = (step + 1, item + 1),
            _ => {
                let Some(again) = retry else { return false };
                (step, item) = again;
                retry = Some((step, item + 1));
            }
        }
    }
    pattern[step..].iter().all(is_wild)
}

/// A backslash keeps a space, and a tab is always kept.
fn without_trailing_spaces(line: &str) -> &str {
    let trimmed = line.trim_end_matches(' ');
    let backslashes = trimmed.len() - trimmed.trim_end_matches('\\').len();
    &line[..line.len().min(trimmed.len() + backslashes % 2)]
}

fn tokens(mut glob: &[u8]) -> Result<Vec<Token>, &'static str> {
    let mut tokens = Vec::new();
    while let Some(byte) = glob.split_off_first() {
        tokens.push(match byte {
            b'*' => Token::Star,
            b'?' => Token::AnyByte,
            b'[' => Token::Class(class(&mut glob)?),
            b'\\' => Token::Byte(*glob.split_off_first().ok_or("it ends in a backslash")?),
            _ => Token::Byte(*byte),
        });
    }
    Ok(tokens)
}

/// Takes the rest of a class, up to its `]`, off `glob`.
fn class(glob: &mut &[u8]) -> Result<Box<[bool; 256]>, &'static str> {
    let next = |glob: &mut &[u8]| glob.split_off_first().copied().ok_or("its `[` is never closed");
    let is_inverted = matches!(glob.first(), Some(b'!' | b'^'));
    *glob = &glob[usize::from(is_inverted)..];
    let mut members = Box::new([is_inverted; 256]);
    let mut add = |byte: u8| members[usize::from(byte)] = !is_inverted;
    let (mut range_start, mut is_first) = (None, true);
    loop {
        let byte = next(glob)?;
        if byte == b']' && !is_first {
            return Ok(members);
        }
        is_first = false;
        if let (b'-', Some(start)) = (byte, range_start.take())
            && !glob.starts_with(b"]")
        {
            let end = next(glob)?;
            let end = if end == b'\\' { next(glob)? } else { end };
            (start..=end).for_each(&mut add);
        } else if let Some(name) = class_name(glob).filter(|_| byte == b'[') {
            let is_member = named_class(name).ok_or("it names an unknown character class")?;
            (0..=u8::MAX).filter(is_member).for_each(&mut add);
            *glob = &glob[name.len() + "::]".len()..];
        } else {
            let member = if byte == b'\\' { next(glob)? } else { byte };
            add(member);
            range_start = Some(member);
        }
    }
}

/// The name in `:name:]`.
fn class_name(glob: &[u8]) -> Option<&[u8]> {
    let rest = glob.strip_prefix(b":")?;
    rest[..memchr::memchr(b']', rest)?].strip_suffix(b":")
}

fn named_class(name: &[u8]) -> Option<fn(&u8) -> bool> {
    Some(match name {
        b"alnum" => u8::is_ascii_alphanumeric,
        b"alpha" => u8::is_ascii_alphabetic,
        b"blank" => |byte| b" \t".contains(byte),
        b"cntrl" => u8::is_ascii_control,
        b"digit" => u8::is_ascii_digit,
        b"graph" => u8::is_ascii_graphic,
        b"lower" => u8::is_ascii_lowercase,
        b"print" => |byte| (b' '..=b'~').contains(byte),
        b"punct" => u8::is_ascii_punctuation,
        b"space" => |byte| b" \t\n\r".contains(byte),
        b"upper" => u8::is_ascii_uppercase,
        b"xdigit" => u8::is_ascii_hexdigit,
        _ => return None,
    })
}
