//! The list of tasks: one on each line, as plain text or as a JSON object.

use std::path::Path;

use serde::Deserialize;

use crate::base::{Error, Result, files};

#[derive(Clone, Debug)]
pub struct TrialTask {
    /// Counts from 1.
    pub number: usize,
    pub text: String,
    pub check: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    task: String,
    check: Option<String>,
}

impl TrialTask {
    /// `check` is for each task that has none of its own.
    pub fn read_all(path: &Path, check: Option<&str>) -> Result<Vec<Self>> {
        let (source, mut tasks) = (files::read_text(path)?, Vec::new());
        // Some old editors end a line with a carriage return alone.
        for (index, line) in source.split(['\n', '\r']).map(str::trim).enumerate() {
            let fault = |problem: &str| Error::input(format!("{}:{}: {problem}", path.display(), index + 1));
            let advice = r#"write each task on one line, as text or as {"task": "...", "check": "..."}"#;
            let written = match line.chars().next() {
                None => continue,
                // A comment, or the fence of a pasted list.
                _ if ["#", "//", "```"].iter().any(|mark| line.starts_with(mark)) => continue,
                Some('{') => serde_json::from_str(line).map_err(|_| fault(advice))?,
                // A JSON list would otherwise be run, and paid for, line by line.
                Some('[') if line == "[" || serde_json::from_str::<serde_json::Value>(line).is_ok() => {
                    return Err(fault(advice));
                }
                Some(_) => Written { task: line.to_owned(), check: None },
            };
            if written.task.trim().is_empty() || written.task.contains('\0') {
                return Err(fault("this task is empty or is not text; correct it"));
            }
            let check = written.check.or(check.map(str::to_owned)).filter(|check| !check.trim().is_empty());
            let check = check.ok_or_else(|| fault("this task has no checker; pass --check"))?;
            tasks.push(Self { number: tasks.len() + 1, text: written.task, check });
        }
        if tasks.is_empty() {
            return Err(Error::input(format!("{} holds no task; write one on each line", path.display())));
        }
        Ok(tasks)
    }
}
