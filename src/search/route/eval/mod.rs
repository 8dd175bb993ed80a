//! Scores `route`, and plainer rankers beside it, on the history of one repository or of a suite of them, and
//! fits its weights.

mod change;
mod fit;
mod likelihood;
mod own;
mod past;
mod questions;
mod quiz;
mod replay;
mod scores;
mod suite;

pub use change::PastChange;
pub use fit::fit;
pub use own::{EvalOptions, Evaluation, run};
pub use quiz::{Quiz, QuizResult};
pub use scores::{BM25, Outcome, ROUTE, Score};
pub use suite::{Split, Suite, SuiteResult};
