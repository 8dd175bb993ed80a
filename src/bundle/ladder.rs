//! The ten levels as they stand, with everything that is wrong or doubtful about them.

use std::path::{Path, PathBuf};

use super::fault::{self, Diagnostics};
use super::sources::{self, Given, GivenLevels};
use super::stored::{self, Bundle};
use super::write::{self, BundleSummary, Existing};
use super::{Diagnostic, LEVELS, char_count, drift};
use crate::base::{Exit, Result, files, text, tokens};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum FillMissing {
    /// Fail, and list the missing levels
    #[default]
    Error,
    /// Copy the level before
    RepeatLast,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Written at this line of its file.
    Given { line: usize },
    /// A gap that holds a copy of level `from`.
    Filled { from: usize },
    /// Absent or refused; its text is empty.
    Missing,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rung {
    pub level: usize,
    pub text: String,
    pub char_count: usize,
    /// An estimate.
    pub tokens: usize,
    pub origin: Origin,
    /// Each completes "level N …".
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ladder {
    pub rungs: [Rung; LEVELS],
    /// Any of these stops the bundle from being written.
    pub faults: Vec<Diagnostic>,
    /// Warnings about a file, not about a version.
    pub remarks: Vec<Diagnostic>,
    inputs: Vec<PathBuf>,
}

impl Ladder {
    /// Fails only if a file cannot be read. Whatever is wrong inside one is in `faults`.
    pub fn load(message_file: &Path, levels_file: &Path, fill: FillMissing) -> Result<Self> {
        let (message_source, levels_source) =
            (files::read_text(message_file)?, files::read_text(levels_file)?);
        let (mut in_message, mut in_levels) = (Diagnostics::new(message_file), Diagnostics::new(levels_file));
        let message = sources::message(&message_source, &mut in_message);
        let mut levels = GivenLevels::default();
        if let Some(given) = sources::levels(&levels_source, &mut in_levels) {
            levels = given;
            check_level_zero(&levels, message.as_ref(), "remove it, or make it the same", &mut in_levels);
            if fill == FillMissing::Error
                && let Some(gaps) = gaps(&levels, 1)
            {
                in_levels.fillable_fault(gaps);
            }
        }
        levels[0] = message;
        Ok(Self {
            rungs: rungs(levels, fill),
            faults: [in_message.faults, in_levels.faults].concat(),
            remarks: in_levels.warnings,
            inputs: vec![message_file.to_owned(), levels_file.to_owned()],
        })
    }

    /// Reads a written bundle and checks its levels, its counts and, given the message file, level 0.
    pub fn open(bundle_file: &Path, message_file: Option<&Path>) -> Result<Self> {
        let source = files::read_text(bundle_file)?;
        let message = message_file.map(read_message).transpose()?;
        let mut diagnostics = Diagnostics::new(bundle_file);
        let levels = stored::levels(&source, &mut diagnostics);
        if let Some(levels) = &levels {
            check_level_zero(levels, message.as_ref(), stored::REMEDY, &mut diagnostics);
            if let Some(gaps) = gaps(levels, 0) {
                diagnostics.fault(None, format!("{gaps}; {}", stored::REMEDY));
            }
        }
        Ok(Self {
            rungs: rungs(levels.unwrap_or_default(), FillMissing::Error),
            faults: diagnostics.faults,
            remarks: diagnostics.warnings,
            inputs: message_file.map(Path::to_owned).into_iter().collect(),
        })
    }

    /// Every warning, as a sentence.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let of_rungs = self
            .rungs
            .iter()
            .flat_map(|rung| rung.warnings.iter().map(|warning| format!("level {} {warning}", rung.level)));
        self.remarks.iter().map(Diagnostic::to_string).chain(of_rungs)
    }

    /// Fails with `exit`, naming the faults, if there are any.
    pub fn bundle(&self, exit: Exit) -> Result<Bundle> {
        if !self.faults.is_empty() {
            return Err(fault::as_error(&self.faults, exit));
        }
        Ok(Bundle::new(self.rungs.each_ref().map(|rung| rung.text.clone())))
    }

    /// Writes all of the bundle or nothing, and never over one of its inputs.
    pub fn write(&self, output: &Path, existing: Existing) -> Result<BundleSummary> {
        write::bundle(&self.bundle(Exit::BadInput)?, output, &self.inputs, existing)
    }
}

impl Bundle {
    /// Refuses a file that `bundle verify` would.
    pub fn read(file: &Path) -> Result<Self> {
        Ladder::open(file, None)?.bundle(Exit::BadInput)
    }
}

fn read_message(file: &Path) -> Result<Given> {
    let mut diagnostics = Diagnostics::new(file);
    let message = sources::message(&files::read_text(file)?, &mut diagnostics);
    message
        .filter(|_| diagnostics.faults.is_empty())
        .ok_or_else(|| fault::as_error(&diagnostics.faults, Exit::BadInput))
}

fn check_level_zero(
    levels: &GivenLevels,
    message: Option<&Given>,
    remedy: &str,
    diagnostics: &mut Diagnostics,
) {
    if let Some(Given { text: Some(zero), line }) = &levels[0]
        && let Some(Given { text: Some(message), .. }) = message
        && zero != message
    {
        let how = if zero.trim() == message.trim() { " in the white space around it" } else { "" };
        diagnostics.fault(*line, format!("level \"0\" differs from the message{how}; {remedy}"));
    }
}

fn gaps(levels: &GivenLevels, first: usize) -> Option<String> {
    let missing: Vec<String> =
        (first..LEVELS).filter(|level| levels[*level].is_none()).map(|level| level.to_string()).collect();
    let noun = if missing.len() == 1 { "level" } else { "levels" };
    (!missing.is_empty()).then(|| format!("missing {noun} {}", missing.join(", ")))
}

fn rungs(mut levels: GivenLevels, fill: FillMissing) -> [Rung; LEVELS] {
    let canonical = levels[0].as_ref().and_then(|given| given.text.clone());
    let mut last: Option<(usize, String)> = None;
    std::array::from_fn(|level| {
        let mut warnings = Vec::new();
        let (text, origin) = match (levels[level].take(), &last) {
            (Some(Given { text: Some(text), line }), before) => {
                warnings = doubts(&text, before.as_ref(), canonical.as_deref().filter(|_| level > 0));
                last = Some((level, text.clone()));
                (text, Origin::Given { line })
            }
            (None, Some((from, text))) if fill == FillMissing::RepeatLast => {
                (text.clone(), Origin::Filled { from: *from })
            }
            _ => (String::new(), Origin::Missing),
        };
        Rung { level, char_count: char_count(&text), tokens: tokens::estimate(&text), text, origin, warnings }
    })
}

fn doubts(version: &str, before: Option<&(usize, String)>, canonical: Option<&str>) -> Vec<String> {
    let mut doubts = Vec::new();
    if version.trim().is_empty() {
        doubts.push("is empty".to_owned());
    }
    if let Some((level, before)) = before
        && let Some(excess @ 1..) = char_count(version).checked_sub(char_count(before))
    {
        doubts.push(format!("is {} longer than level {level}", text::count(excess, "character")));
    }
    doubts.extend(canonical.and_then(|canonical| drift::warning(version, canonical)));
    doubts
}
