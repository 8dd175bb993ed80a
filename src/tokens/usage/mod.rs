//! Where a coding agent's tokens and money go, and what warlock saved net of its own cost.

mod accounts;
mod busts;
mod claude;
mod codex;
mod log;
mod plan;
mod report;
pub mod savings;
mod sources;

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use rayon::prelude::*;

pub use codex::usage as codex_usage;
pub use report::{Bust, Report, Row, Source, Tally};
pub use sources::default_folders;

use crate::base::config::Config;
use crate::base::{Cancel, Error, Result, Warnings, ledger};
use crate::model::{Call, Prices};

/// How many files are parsed before they are added up, which bounds the memory that parsing takes.
const FILES_AT_ONCE: usize = 64;

/// The default is everything, from the usual places.
#[derive(Clone, Debug, Default)]
pub struct Query {
    /// Files or folders of logs, in place of the agents' own folders.
    pub logs: Vec<PathBuf>,
    pub since: Option<Date>,
    pub until: Option<Date>,
    /// Only work done at or below this absolute path.
    pub project: Option<PathBuf>,
    pub source: Option<Source>,
    /// Leaves unopened the logs that have not been written since.
    pub written_after: Option<std::time::SystemTime>,
}

impl Query {
    fn admits(&self, day: Date, project: &str) -> bool {
        self.since.is_none_or(|since| day >= since)
            && self.until.is_none_or(|until| day <= until)
            && self.project.as_ref().is_none_or(|wanted| Path::new(project).starts_with(wanted))
    }

    fn wants(&self, source: Source) -> bool {
        self.source.is_none_or(|wanted| wanted == source)
    }
}

/// Days are those of the user's time zone.
fn day_of(time: Timestamp) -> Date {
    static ZONE: std::sync::LazyLock<TimeZone> = std::sync::LazyLock::new(TimeZone::system);
    ZONE.to_datetime(time).date()
}

impl Report {
    /// Streams the agents' logs and warlock's own ledgers. Blocks, and writes nothing.
    pub fn gather(query: &Query, config: &Config, cancel: &Cancel, warnings: &Warnings) -> Result<Self> {
        let prices = Prices::load(config)?;
        let mut accounts = accounts::Accounts::new(query, &prices);
        for files in sources::find(query, warnings)?.chunks(FILES_AT_ONCE) {
            if cancel.is_cancelled() {
                return Err(Error::cancelled());
            }
            let logs: Vec<_> = files.par_iter().with_max_len(1).map(|path| log::Log::read(path)).collect();
            for log in logs {
                match log {
                    Ok(log) => accounts.add_log(log),
                    Err(error) => warnings.add(format!("a log is left out: {error}")),
                }
            }
        }
        if query.wants(Source::Warlock) {
            ledger::for_each(warnings, |call: Call| accounts.add_call(call))?;
        }
        Ok(Self { savings: savings::Savings::read(query, warnings)?, ..accounts.finish() })
    }
}
