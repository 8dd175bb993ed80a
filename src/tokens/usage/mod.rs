//! Where a coding agent's tokens and money go, and what warlock saved net of its own cost.

mod accounts;
mod busts;
mod claude;
mod codex;
mod log;
mod plan;
mod query;
mod read;
mod report;
pub mod savings;
mod sources;

use rayon::prelude::*;

pub use codex::usage as codex_usage;
pub use query::{UsageQuery, UsageSource};
pub use report::{Bust, Tally, TallyRow, UsageReport};
pub use sources::default_folders;

use crate::base::config::Config;
use crate::base::{Cancel, Error, Result, Warnings, ledger};
use crate::model::{Call, Prices};

/// How many files are parsed before they are added up, which bounds the memory that parsing takes.
const FILES_AT_ONCE: usize = 64;

impl UsageReport {
    /// Streams the agents' logs and warlock's own ledgers. Blocks, and writes nothing.
    pub fn gather(query: &UsageQuery, config: &Config, cancel: &Cancel, warnings: &Warnings) -> Result<Self> {
        let prices = Prices::load(config)?;
        let mut accounts = accounts::Accounts::new(query, &prices);
        for files in sources::find(query, warnings)?.chunks(FILES_AT_ONCE) {
            if cancel.is_cancelled() {
                return Err(Error::cancelled());
            }
            let logs: Vec<_> = files.par_iter().with_max_len(1).map(|path| read::log(path)).collect();
            for log in logs {
                match log {
                    Ok(log) => accounts.add_log(log),
                    Err(error) => warnings.add(format!("a log is left out: {error}")),
                }
            }
        }
        if query.wants(UsageSource::Warlock) {
            ledger::for_each(warnings, |call: Call| accounts.add_call(call))?;
        }
        Ok(Self { savings: savings::Savings::read(query, warnings)?, ..accounts.finish() })
    }
}
