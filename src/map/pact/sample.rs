//! Tries a model on a few files before all are paid for. No page is written, and a later pact with the same
//! model finds the replies saved.

use std::cmp::Reverse;
use std::thread;

use super::describer::{PassInput, Setback};
use super::file_pass::Need;
use super::model::ModelDescriber;
use super::plan::{PageJob, Plan};
use super::report::Journal;
use crate::base::{Cancel, Error, RepoPath, Result};
use crate::map::describe::builtin::{self, Census};
use crate::map::index::{Author, File};
use crate::model::Spent;
use crate::source::outline::part::Part;

pub const SAMPLE_FILES: usize = 5;

pub struct Sample {
    pub files: Vec<SampledFile>,
    pub spent: Spent,
}

pub struct SampledFile {
    pub path: RepoPath,
    /// From its page, or else the built-in one.
    pub old: String,
    /// The error says why the model gave no line.
    pub new: Result<String, String>,
}

impl Plan {
    pub fn sample(&self, cancel: &Cancel) -> Result<Sample> {
        let settings = self.options.model.as_ref().ok_or_else(|| Error::input("choose a model to try"))?;
        let journal = Journal::new(&|_| {});
        let model = ModelDescriber::new(self, settings, &journal, cancel)?;
        model.begin()?;
        let try_one = |(job, reading): &(&PageJob, Box<PassInput>)| {
            let new = match model.ask_for_line(reading) {
                Ok(written) if written.author == Author::Model => Ok(written.prose.as_str().to_owned()),
                Ok(_) => Err("every try failed the checks, so the built-in line would stand".to_owned()),
                Err(Setback::Failed(reason)) => Err(reason),
                Err(Setback::Stop(cause)) => return Err(cause),
            };
            Ok(SampledFile { path: reading.path.clone(), old: old_line(job, reading), new })
        };
        let mut files = Vec::new();
        for at_once in self.files_to_sample().chunks(settings.jobs) {
            let tried: Vec<Result<SampledFile>> = thread::scope(|scope| {
                let threads: Vec<_> = at_once.iter().map(|file| scope.spawn(|| try_one(file))).collect();
                let joined = threads.into_iter().map(thread::ScopedJoinHandle::join);
                joined
                    .map(|outcome| outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                    .collect()
            });
            files.extend(tried.into_iter().collect::<Result<Vec<_>>>()?);
        }
        Ok(Sample { files, spent: model.spent() })
    }

    /// Of those that the plan would pay for: product code, from the heaviest down in even steps, since a
    /// model may do well on files of one size and badly on those of another.
    fn files_to_sample(&self) -> Vec<(&PageJob, Box<PassInput>)> {
        let weight = |file: &File| Census::of_file(&file.path, file.size, file.script).bytes(Part::Product);
        let mut files: Vec<(&PageJob, &File)> = self.files_to_describe().collect();
        files.sort_by_cached_key(|(_, file)| Reverse(weight(file)));
        let step = (files.partition_point(|(_, file)| weight(file) > 0) / SAMPLE_FILES).max(1);
        let mut places: Vec<usize> = (0..files.len()).collect();
        places.sort_by_key(|place| place % step > 0 || *place >= step * SAMPLE_FILES);
        let reading = |place: usize| match self.need(files[place].0, files[place].1) {
            Ok(Need::Pass(reading)) => Some((files[place].0, reading)),
            _ => None,
        };
        places.into_iter().filter_map(reading).take(SAMPLE_FILES).collect()
    }
}

fn old_line(job: &PageJob, reading: &PassInput) -> String {
    let standing = job.standing.as_ref().and_then(|page| page.file(reading.path.name(), reading.stamp));
    standing.map_or_else(
        || builtin::file_line(&reading.path, &reading.text, &reading.outline),
        |line| line.prose.clone(),
    )
}
