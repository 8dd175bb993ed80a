//! The one decoder, and the ways in which foreign text is made safe to show.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

/// How far git looks for a NUL before it calls a file text.
pub const BINARY_PROBE: usize = 8000;

pub fn has_nul_in_probe(bytes: &[u8]) -> bool {
    memchr::memchr(0, &bytes[..bytes.len().min(BINARY_PROBE)]).is_some()
}

pub struct Decoded {
    /// With CRLF as LF.
    pub text: String,
    /// The name of the encoding, unless it is one of Unicode's, which are certain.
    pub guess: Option<&'static str>,
}

impl Decoded {
    /// `None` is binary.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        if has_nul_in_probe(bytes) && Encoding::for_bom(bytes).is_none() {
            return None;
        }
        // A byte order mark overrules the encoding that is given.
        let (text, encoding, _) = likeliest_encoding(bytes).decode(bytes);
        if has_nul_in_probe(text.as_bytes()) {
            return None;
        }
        let has_cr = memchr::memchr(b'\r', text.as_bytes()).is_some();
        let text = if has_cr { text.replace("\r\n", "\n") } else { text.into_owned() };
        Some(Self { text, guess: (encoding.output_encoding() != UTF_8).then(|| encoding.name()) })
    }
}

fn likeliest_encoding(bytes: &[u8]) -> &'static Encoding {
    /// The detector takes its prior from a domain. A western one keeps a lone `£` or `µ` Latin-1.
    const WESTERN_DOMAIN: &[u8] = b"fr";
    // The detector would say the same, but only after it had scored every other encoding.
    if str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Allow)
}

/// The text alone. `None` is binary.
pub fn decode(bytes: &[u8]) -> Option<String> {
    Decoded::of(bytes).map(|decoded| decoded.text)
}

/// Control characters, and those that reorder or break the text around them.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FEFF}')
}

/// Keeps line ends and tabs, and replaces whatever else could drive a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    let unsafe_char = |c| is_unprintable(c) && c != '\n' && c != '\t';
    if text.contains(unsafe_char) { text.replace(unsafe_char, "\u{FFFD}").into() } else { text.into() }
}

/// Like [`printable`], for a file's own text: it keeps the form feeds that divide some sources into pages.
pub fn printable_source(text: &str) -> Cow<'_, str> {
    let unsafe_char = |c| is_unprintable(c) && !matches!(c, '\n' | '\t' | '\x0c');
    if text.contains(unsafe_char) { text.replace(unsafe_char, "\u{FFFD}").into() } else { text.into() }
}

/// Collapses every run of white space and unprintable characters into one space.
pub fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || is_unprintable(c));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// At most `limit` characters, ending in `…` where something was cut.
pub fn clip(text: &str, limit: usize) -> Cow<'_, str> {
    if text.chars().nth(limit).is_none() {
        return text.into();
    }
    let kept: String = text.chars().take(limit.saturating_sub(1)).collect();
    if limit == 0 { kept.into() } else { format!("{}…", kept.trim_end()).into() }
}

/// `900 B`, `4.2 KB` or `1.5 MB`.
pub fn size(bytes: u64) -> String {
    let kilobytes = bytes as f64 / 1024.0;
    match bytes {
        ..1024 => format!("{bytes} B"),
        _ if kilobytes < 1023.95 => format!("{kilobytes:.1} KB"),
        _ => format!("{:.1} MB", kilobytes / 1024.0),
    }
}

/// About the number of bytes that [`size`] was given.
pub fn parse_size(shown: &str) -> Option<u64> {
    let (number, unit) = shown.split_once(' ')?;
    let power = ["B", "KB", "MB"].iter().position(|known| *known == unit)?;
    Some((number.parse::<f64>().ok()? * f64::from(1 << (10 * power))) as u64)
}

/// `1,234,567`.
pub fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `1 file`, `2 files`, `3 directories`, `4 passes`.
pub fn count(number: usize, noun: &str) -> String {
    let amount = grouped(number as u64);
    match noun.strip_suffix('y') {
        _ if number == 1 => format!("1 {noun}"),
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{amount} {stem}ies"),
        _ if noun.ends_with(['s', 'x']) || noun.ends_with("ch") || noun.ends_with("sh") => {
            format!("{amount} {noun}es")
        }
        _ => format!("{amount} {noun}s"),
    }
}

/// `a`, `a and b`, or `a, b and c`.
pub fn list(items: &[impl AsRef<str>]) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// `a, b, c and 4 more`, without repeats.
pub fn up_to(most: usize, items: impl IntoIterator<Item = impl ToString>) -> String {
    let mut seen = foldhash::HashSet::default();
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    items.retain(|item| seen.insert(item.clone()));
    if items.len() > most {
        let rest = items.split_off(most).len();
        items.push(format!("{rest} more"));
    }
    list(&items)
}

/// A Markdown fence that nothing inside `content` can close.
pub fn fence_for(content: &str) -> String {
    let longest_run = content.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat((longest_run + 1).max(3))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_saved_form_decodes_alike() {
        let utf16: Vec<u8> = "\u{FEFF}café\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in ["café\n".as_bytes(), "\u{FEFF}café\r\n".as_bytes(), b"caf\xe9\n", &utf16] {
            assert_eq!(decode(bytes).as_deref(), Some("café\n"));
        }
        assert_eq!(decode(b"\x89PNG\r\n\x1a\n\0"), None);
    }

    #[test]
    fn a_legacy_encoding_is_detected_and_named() {
        for (encoding, comment) in [
            (encoding_rs::WINDOWS_1252, "£5"),
            (encoding_rs::WINDOWS_1252, "5 µs"),
            (encoding_rs::WINDOWS_1252, "naïve"),
            (encoding_rs::WINDOWS_1251, "Читает файл настроек"),
            (encoding_rs::SHIFT_JIS, "設定ファイルを読み込む機能"),
            (encoding_rs::GBK, "读取配置文件并返回结果"),
            (encoding_rs::EUC_KR, "설정 파일을 읽습니다"),
        ] {
            let source = format!("// {comment}\nint read_settings(void);\n");
            let decoded = Decoded::of(&encoding.encode(&source).0).unwrap();
            assert_eq!((decoded.text, decoded.guess), (source, Some(encoding.name())));
        }
    }

    #[test]
    fn sizes_round_into_the_next_unit() {
        assert_eq!([1023, 1024, 1_048_575].map(size), ["1023 B", "1.0 KB", "1.0 MB"]);
    }

    #[test]
    fn clipping_counts_characters() {
        assert_eq!([clip("血条血条", 4), clip("血条血条", 3), clip("ab", 0)], ["血条血条", "血条…", ""]);
    }
}
