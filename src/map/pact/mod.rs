//! Describes a directory from the leaves up. Knows no terminal.

mod answers;
mod builtin;
mod carry;
mod censuses;
mod describer;
mod draft;
mod file_pass;
mod grant;
mod inheritance;
mod model;
mod plan;
mod queue;
mod report;
mod run;
mod sample;
mod summary;
mod typed;
mod unpact;
mod vault;

pub use answers::{answers_folder, uncollected_batches};
pub use plan::{Batching, Options, Plan};
pub use report::{JobEvent, Progress, Report, Trouble};
pub use sample::{SAMPLE_FILES, Sample, SampledFile};
pub use summary::Summary;
pub use unpact::unpact;
