//! One reading of a file: its digest and size, and its text if it is worth reading.

use std::borrow::Cow;
use std::io::{self, Read};

use memchr::memmem;
use serde::{Deserialize, Serialize};

use super::noise::{self, Unread};
use crate::base::{Digest, Hasher, RepoPath, secrets, text};

const CHUNK: usize = 64 << 10;

#[derive(Clone, Debug)]
pub struct Content {
    pub digest: Digest,
    pub size: u64,
    pub body: Body,
    /// What showed that the file is not worth reading, such as "NUL bytes". Empty for text.
    pub signal: &'static str,
    /// The masked text of a lock, generated or minified file, for whoever asks for it by name.
    pub noisy_text: Option<String>,
    /// The encoding that the text was read in, if that was a guess.
    pub guessed_encoding: Option<&'static str>,
    /// The text as it is written, where masking changed it.
    original: Option<String>,
}

#[derive(Clone, Debug)]
pub enum Body {
    /// Decoded, with LF line ends and credentials masked.
    Text(String),
    Unread(Unread),
}

impl Content {
    /// A longer file is hashed but not read.
    pub const SIZE_LIMIT: u64 = 4 << 20;

    pub fn from_bytes(path: &RepoPath, bytes: &[u8]) -> Self {
        if secrets::is_never_opened(path.name()) {
            return Self::secret(path);
        }
        Self::classify(path, bytes, Fingerprint::of_bytes(bytes))
    }

    pub(super) fn from_reader(path: &RepoPath, mut file: impl Read) -> io::Result<Self> {
        // Twice the limit, so that a file within it is read whole whatever its line ends.
        let mut head = Vec::new();
        file.by_ref().take(2 * Self::SIZE_LIMIT + 2).read_to_end(&mut head)?;
        let fingerprint = Fingerprint::of(head.as_slice().chain(file))?;
        Ok(Self::classify(path, &head, fingerprint))
    }

    fn classify(path: &RepoPath, bytes: &[u8], Fingerprint { digest, size, .. }: Fingerprint) -> Self {
        let unread = |why, signal| Self::unread(digest, size, why, signal);
        if secrets::is_secret_file(path.as_str()) {
            return unread(Unread::Secret, "its name");
        }
        let too_large = size > Self::SIZE_LIMIT;
        let read = if too_large { &bytes[..bytes.len().min(text::BINARY_PROBE)] } else { bytes };
        let Some(text::Decoded { text, guess: guessed_encoding }) = text::Decoded::of(read) else {
            return unread(Unread::Binary, "NUL bytes");
        };
        let noise = noise::detect(path, &text);
        if let Some((why @ (Unread::Binary | Unread::Empty), signal)) = noise {
            return unread(why, signal);
        }
        if too_large {
            return unread(Unread::TooLarge, "over 4 MB");
        }
        let (text, original) = match secrets::mask_file(path.as_str(), &text) {
            Cow::Owned(masked) => (masked, Some(text)),
            Cow::Borrowed(_) => (text, None),
        };
        match noise {
            Some((why, signal)) => {
                Self { noisy_text: Some(text), guessed_encoding, original, ..unread(why, signal) }
            }
            None => Self {
                digest,
                size,
                body: Body::Text(text),
                signal: "",
                noisy_text: None,
                guessed_encoding,
                original,
            },
        }
    }

    /// Stands for the name alone, so that a page tells nothing about what the file holds.
    pub fn secret(path: &RepoPath) -> Self {
        Self::unread(Hasher::new("secret").add(path.name()).finish(), 0, Unread::Secret, "its name")
    }

    /// Hashed as git stores it, so a checkout that cannot make links has the same digest.
    pub fn link(target: &[u8]) -> Self {
        Self::unread(Digest::of(target), target.len() as u64, Unread::Link, "its file type")
    }

    pub fn submodule() -> Self {
        Self::unread(Hasher::new("submodule").finish(), 0, Unread::Submodule, "git's index")
    }

    fn unread(digest: Digest, size: u64, why: Unread, signal: &'static str) -> Self {
        Self {
            digest,
            size,
            body: Body::Unread(why),
            signal,
            noisy_text: None,
            guessed_encoding: None,
            original: None,
        }
    }

    pub fn text(&self) -> Option<&str> {
        match &self.body {
            Body::Text(text) => Some(text),
            Body::Unread(_) => None,
        }
    }

    /// Like [`Self::text`], and also of a lock, generated or minified file.
    pub fn any_text(&self) -> Option<&str> {
        self.text().or(self.noisy_text.as_deref())
    }

    /// [`Self::any_text`] with its credentials in place, to compare and count but never to show.
    /// Masking keeps line numbers, so a line found here is shown by taking that line of the masked text.
    pub fn unmasked(&self) -> Option<&str> {
        self.original.as_deref().or(self.any_text())
    }

    /// The lines in which something was masked, counted from 1.
    pub fn masked_lines(&self) -> Vec<usize> {
        let texts = self.original.as_deref().zip(self.any_text());
        texts.map(|(real, masked)| secrets::masked_lines(real, masked)).unwrap_or_default()
    }
}

/// What `status` needs to know about a file's bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint {
    /// Of the content with CRLF read as LF, unless it is binary. So is `size`.
    pub digest: Digest,
    pub size: u64,
    /// It starts with `#!`.
    pub script: bool,
}

impl Fingerprint {
    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self::of(bytes).expect("reading a slice cannot fail")
    }

    /// Streams, so that a file of any size takes the same memory.
    pub fn of(mut reader: impl Read) -> io::Result<Self> {
        let mut hasher = blake3::Hasher::new();
        let mut chunk = Vec::with_capacity(CHUNK + 1);
        let mut full = reader.by_ref().take(CHUNK as u64).read_to_end(&mut chunk)? == CHUNK;
        let (binary, script) = (text::has_nul_in_probe(&chunk), chunk.starts_with(b"#!"));
        loop {
            // A final CR waits for the next chunk, which may begin with its LF.
            let waiting = (full && chunk.ends_with(b"\r")).then(|| chunk.pop()).flatten();
            let mut start = 0;
            for line_end in memmem::find_iter(&chunk, "\r\n").take_while(|_| !binary) {
                hasher.update(&chunk[start..line_end]);
                start = line_end + 1;
            }
            hasher.update(&chunk[start..]);
            if !full {
                return Ok(Self { digest: hasher.finalize().into(), size: hasher.count(), script });
            }
            chunk.clear();
            chunk.extend(waiting);
            full = reader.by_ref().take(CHUNK as u64).read_to_end(&mut chunk)? == CHUNK;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn crlf_reads_as_lf_wherever_a_chunk_ends() {
        for length in CHUNK - 2..=CHUNK + 1 {
            let line = "x".repeat(length);
            let windows = Fingerprint::of_bytes(format!("{line}\r\n{line}\r").as_bytes());
            assert_eq!(windows.digest, Digest::of(format!("{line}\n{line}\r")));
            assert_eq!(windows.size, 2 * length as u64 + 2);
        }
    }

    #[test]
    fn a_binary_file_is_hashed_as_it_is() {
        assert_eq!(Fingerprint::of_bytes(b"\0\r\n").digest, Digest::of(b"\0\r\n"));
    }
}
