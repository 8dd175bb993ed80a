//! `pact`, `unpact`, `status` and `check`.

mod commands;
mod folds;
mod lines;
mod rules;
