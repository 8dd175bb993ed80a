//! One pass over a text for every word near which a credential may stand.

use std::ops::Range;
use std::sync::LazyLock;

use super::catalog::{CATALOG, Input};
use super::files::BareWords;
use super::given::Site;
use super::literal::{self, ahead, behind};
use super::name::Suspicion;
use super::searcher::Searcher;
use super::{judge, marked, position, random, record};
use crate::base::words;

const LONGEST_NAME: usize = 80;

#[derive(Clone, Copy)]
enum Clue {
    Stem,
    ShortStem,
    Issuer,
    WebToken,
    Webhook,
    Url,
    Oracle,
    OracleTool,
    Sql,
    SqlPlugin,
    Insert,
    Command(&'static [String]),
    Reader(Input),
    /// With the place of the argument that is a password.
    Call(usize, Suspicion),
    PrivateKey,
    EncodedKey,
    KubernetesSecret,
}

static CLUES: LazyLock<Searcher<Clue>> = LazyLock::new(|| {
    let mut clues = vec![
        ("eyJ", Clue::WebToken),
        ("://", Clue::Url),
        ("identified by", Clue::Sql),
        ("identified with", Clue::SqlPlugin),
        ("insert into", Clue::Insert),
        ("PRIVATE KEY-----", Clue::PrivateKey),
        ("PRIVATE KEY BLOCK-----", Clue::PrivateKey),
        // `-----BEGIN` in base64.
        ("LS0tLS1CRUdJTi", Clue::EncodedKey),
        ("kind: Secret", Clue::KubernetesSecret),
        ("kind: \"Secret\"", Clue::KubernetesSecret),
        ("\"kind\": \"Secret\"", Clue::KubernetesSecret),
    ];
    clues.extend([":thin:", ":oci:", "connect ", "connect("].map(|word| (word, Clue::Oracle)));
    clues.extend(["expdp ", "impdp ", "sqlldr ", "sqlplus "].map(|word| (word, Clue::OracleTool)));
    // A clue has three bytes, so `pw` is found by what follows it.
    clues.extend(["pw=", "pw ", "pw:", "pw\"", "pw'"].map(|word| (word, Clue::ShortStem)));
    clues.extend(CATALOG.names.stems.iter().filter(|stem| stem.len() > 2).map(|stem| (stem, Clue::Stem)));
    clues.extend(CATALOG.issuers.prefixes.iter().map(|prefix| (prefix, Clue::Issuer)));
    clues.extend(CATALOG.issuers.webhooks.iter().map(|address| (address, Clue::Webhook)));
    clues.extend(CATALOG.commands.iter().map(|(command, flags)| (command.as_str(), Clue::Command(flags))));
    clues.extend(CATALOG.readers.iter().map(|(reader, input)| (reader.as_str(), Clue::Reader(*input))));
    for (calls, suspicion) in
        [(&CATALOG.calls.sure, Suspicion::Strong), (&CATALOG.calls.vague, Suspicion::Fair)]
    {
        clues.extend(calls.iter().map(|(call, place)| (call.as_str(), Clue::Call(*place, suspicion))));
    }
    Searcher::new(clues)
});

/// Where the credentials are, in no order. None spans two lines.
pub fn credentials(text: &str, syntax: BareWords) -> Vec<Range<usize>> {
    let mut scan = Scan {
        text,
        syntax,
        found: Vec::new(),
        name_end: 0,
        key_end: 0,
        rows_end: 0,
        has_read_secrets: false,
    };
    CLUES.search(text, |start, word, clue| {
        if !scan.found.last().is_some_and(|found| found.contains(&start)) {
            scan.follow(*clue, word, start..start + word.len());
        }
    });
    let ats = memchr::memchr_iter(b'@', text.as_bytes());
    let logins = ats.filter_map(|at| marked::dsn_password(behind(text, at), ahead(text, at + 1)));
    let cells = if syntax == BareWords::Table { position::tabled(text) } else { Vec::new() };
    scan.add_whole(logins.chain(cells));
    scan.found
}

/// Long runs that look generated, whatever stands around them.
pub fn random_runs(text: &str) -> impl Iterator<Item = Range<usize>> {
    const SHORTEST: usize = 24;
    let runs =
        text.split(|c| !marked::is_base64(c) && c != '_' && c != '-').filter(|run| run.len() >= SHORTEST);
    // In `NAME=value`, the name is no part of it.
    let values = runs.map(|run| run.trim_end_matches('=').rfind('=').map_or(run, |sign| &run[sign + 1..]));
    values.filter(|run| run.len() >= SHORTEST && random::is_random_alone(run)).map(|run| range_in(text, run))
}

struct Scan<'a> {
    text: &'a str,
    syntax: BareWords,
    found: Vec<Range<usize>>,
    /// How far names, private keys and inserted rows have been read, so that nothing is read twice.
    name_end: usize,
    key_end: usize,
    rows_end: usize,
    has_read_secrets: bool,
}

impl<'a> Scan<'a> {
    fn follow(&mut self, clue: Clue, word: &str, at: Range<usize>) {
        let text = self.text;
        let (from_start, after) = (ahead(text, at.start), ahead(text, at.end));
        let is_exact_word = || from_start.starts_with(word) && opens_word(&text[..at.start]);
        let credential = match clue {
            Clue::Stem => return self.follow_name(at),
            Clue::ShortStem => return self.follow_name(at.start..at.end - 1),
            Clue::PrivateKey => return self.follow_private_key(at.end),
            Clue::Insert => return self.follow_insert(at.end),
            Clue::KubernetesSecret => return self.read_kubernetes_secrets(),
            Clue::Issuer if is_exact_word() => marked::issued_token(from_start, word.len()),
            Clue::WebToken if is_exact_word() => marked::web_token(from_start),
            Clue::Command(flags) if is_exact_word() && after.starts_with(' ') => {
                let passwords = marked::command_passwords(after, flags);
                return passwords.for_each(|password| self.add(password, at.start + literal::REACH));
            }
            Clue::Reader(input) if is_exact_word() => marked::piped_password(behind(text, at.start), input),
            Clue::Issuer | Clue::WebToken | Clue::Command(_) | Clue::Reader(_) => None,
            Clue::Call(place, suspicion) => position::argument(after, place, suspicion),
            Clue::Webhook => marked::webhook(after),
            Clue::Url => marked::url_password(after),
            Clue::Oracle => marked::oracle_password(after),
            Clue::OracleTool => marked::oracle_tool_password(after),
            Clue::Sql => marked::sql_password(after),
            Clue::SqlPlugin => marked::sql_plugin_password(after),
            Clue::EncodedKey => marked::encoded_key(from_start),
        };
        if let Some(credential) = credential {
            self.add(credential, at.start + literal::REACH);
        }
    }

    fn follow_name(&mut self, stem: Range<usize>) {
        let (text, bytes) = (self.text, self.text.as_bytes());
        let is_shouted = bytes[stem.end - 1].is_ascii_uppercase();
        let goes_on = |next: &u8| next.is_ascii_lowercase() || is_shouted && next.is_ascii_uppercase();
        if stem.end <= self.name_end || bytes.get(stem.end).is_some_and(goes_on) {
            return;
        }
        let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_-.".contains(byte);
        let mut start =
            stem.start - bytes[..stem.start].iter().rev().take(LONGEST_NAME).take_while(is_in_name).count();
        let end = stem.end + bytes[stem.end..].iter().take(LONGEST_NAME).take_while(is_in_name).count();
        if start < stem.start && text[..start].ends_with('\\') {
            start += 1;
        }
        self.name_end = end;
        let after = ahead(text, end);
        let site = Site { before: behind(text, start), name: &text[start..end], after, syntax: self.syntax };
        for credential in site.credentials() {
            self.add(credential, end + literal::REACH);
        }
    }

    fn follow_private_key(&mut self, header_end: usize) {
        let is_footer = literal::last_line(behind(self.text, header_end))
            .rsplit("-----")
            .nth(1)
            .is_some_and(|label| label.starts_with("END"));
        if header_end >= self.key_end && !is_footer {
            let (runs, length) = marked::key_material(&self.text[header_end..]);
            self.add_whole(runs);
            self.key_end = header_end + length;
        }
    }

    fn follow_insert(&mut self, keyword_end: usize) {
        if keyword_end >= self.rows_end {
            let (credentials, length) = position::inserted(&self.text[keyword_end..]);
            self.add_whole(credentials);
            self.rows_end = keyword_end + length;
        }
    }

    fn read_kubernetes_secrets(&mut self) {
        if !std::mem::replace(&mut self.has_read_secrets, true) {
            let values = record::kubernetes_secrets(self.text).into_iter();
            self.add_whole(values.filter(|value| judge::is_credential(value, "", Suspicion::Certain)));
        }
    }

    /// A credential is judged by as much of it as lies before `horizon`, and masked to its end.
    fn add(&mut self, credential: &'a str, horizon: usize) {
        let mut range = range_in(self.text, credential);
        if range.end + char::MAX_LEN_UTF8 > horizon {
            range.end += literal::word(&self.text[range.end..]).len();
        }
        if self.found.last() == Some(&range) {
            return;
        }
        let is_alone = literal::last_line(behind(self.text, range.start)).trim().is_empty();
        self.found.push(range.clone());
        if is_alone {
            self.add_whole(marked::wrapped_lines(&self.text[range.end..], range.len()));
        }
    }

    /// For credentials whose ends are known.
    fn add_whole(&mut self, credentials: impl IntoIterator<Item = &'a str>) {
        self.found.extend(credentials.into_iter().map(|credential| range_in(self.text, credential)));
    }
}

/// Whether a word can start after `before`. In a string, `\n` ends the word before it.
fn opens_word(before: &str) -> bool {
    !before.ends_with(words::is_identifier_char)
        || ["\\n", "\\t", "%20", "%3D"].iter().any(|it| before.ends_with(it))
}

/// `part` is a slice of `text`.
fn range_in(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}
