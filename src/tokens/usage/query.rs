//! Which calls a report is about.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, clap::ValueEnum)]
pub enum UsageSource {
    /// Claude Code's logs
    Claude,
    /// Codex's logs
    Codex,
    /// Warlock's own calls
    Warlock,
}

impl UsageSource {
    pub fn label(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Warlock => "warlock",
        }
    }
}

/// The default is everything, from the usual places.
#[derive(Clone, Debug, Default)]
pub struct UsageQuery {
    /// Files or folders of logs, in place of the agents' own folders.
    pub logs: Vec<PathBuf>,
    pub since: Option<Date>,
    pub until: Option<Date>,
    /// Only work done at or below this absolute path.
    pub project: Option<PathBuf>,
    pub source: Option<UsageSource>,
    /// Leaves unopened the logs that have not been written since.
    pub written_after: Option<std::time::SystemTime>,
}

impl UsageQuery {
    pub(super) fn admits(&self, day: Date, project: &str) -> bool {
        self.since.is_none_or(|since| day >= since)
            && self.until.is_none_or(|until| day <= until)
            && self.project.as_ref().is_none_or(|wanted| Path::new(project).starts_with(wanted))
    }

    pub(super) fn wants(&self, source: UsageSource) -> bool {
        self.source.is_none_or(|wanted| wanted == source)
    }
}

/// Days are those of the user's time zone.
pub fn day_of(time: Timestamp) -> Date {
    static ZONE: std::sync::LazyLock<TimeZone> = std::sync::LazyLock::new(TimeZone::system);
    ZONE.to_datetime(time).date()
}
