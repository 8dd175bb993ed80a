//! Reads a log file row by row. Each row says which agent wrote it.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use super::claude::{self, ClaudeReader};
use super::codex::{self, CodexReader};
use super::log::{Log, LogRow};
use super::report::LogCounts;
use crate::base::{Error, Result};

const BUFFER: usize = 256 << 10;
/// A longer row is counted as torn, so that a file without line ends cannot fill the memory.
const LONGEST_ROW: usize = 128 << 20;

struct Reader {
    log: Log,
    claude: ClaudeReader,
    codex: CodexReader,
}

pub fn log(path: &Path) -> Result<Log> {
    let read = || -> io::Result<Log> {
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        let mut log = Log::new(&path.file_stem().unwrap_or_default().to_string_lossy());
        log.reading = LogCounts { files: 1, bytes: metadata.len(), ..LogCounts::default() };
        log.time = metadata.modified()?.try_into().unwrap_or_default();
        let mut reader = Reader { log, claude: ClaudeReader::default(), codex: CodexReader::default() };
        for_each_line(BufReader::with_capacity(BUFFER, file), |line| reader.add_line(line))?;
        Ok(reader.log)
    };
    read().map_err(|cause| Error::io("read", path, &cause))
}

impl Reader {
    fn add_line(&mut self, line: &[u8]) {
        let line = line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(line).trim_ascii();
        if line.is_empty() {
            return;
        }
        let log = &mut self.log;
        log.reading.rows += 1;
        match serde_json::from_slice::<LogRow<claude::Message, codex::Payload>>(line) {
            Ok(row) => {
                log.note_time(row.timestamp);
                if !self.codex.add_row(log, &row) && !self.claude.add_row(log, &row) {
                    self.skip(row.kind);
                }
            }
            Err(_) => match serde_json::from_slice::<serde_json::Value>(line) {
                Ok(row) => self.skip(row["type"].as_str()),
                Err(_) => log.reading.torn_rows += 1,
            },
        }
    }

    fn skip(&mut self, kind: Option<&str>) {
        if !kind.is_some_and(|kind| claude::COSTLESS.contains(&kind) || codex::COSTLESS.contains(&kind)) {
            self.log.reading.unknown_rows += 1;
            self.log.reading.note_unknown(kind.unwrap_or("no type"), 1);
        }
    }
}

/// Only a line that straddles two reads is copied.
fn for_each_line(mut reader: impl BufRead, mut visit: impl FnMut(&[u8])) -> io::Result<()> {
    let mut begun = Vec::new();
    loop {
        let chunk = reader.fill_buf()?;
        if chunk.is_empty() {
            visit(&begun);
            return Ok(());
        }
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', chunk) {
            if begun.is_empty() {
                visit(&chunk[start..end]);
            } else {
                begun.extend_from_slice(&chunk[start..end]);
                visit(&begun);
                begun.clear();
            }
            start = end + 1;
        }
        if begun.len() < LONGEST_ROW {
            begun.extend_from_slice(&chunk[start..]);
        }
        let length = chunk.len();
        reader.consume(length);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_whole_whatever_the_size_of_a_read() {
        for capacity in 1..12 {
            let mut lines = Vec::new();
            let reader = BufReader::with_capacity(capacity, &b"one\n\nthree\nend"[..]);
            for_each_line(reader, |line| lines.push(String::from_utf8_lossy(line).into_owned())).unwrap();
            assert_eq!(lines, ["one", "", "three", "end"]);
        }
    }
}
