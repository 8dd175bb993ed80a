//! What each signal gave each candidate, and the weighted sum.

use super::signal::Tables;

pub struct ScoreSheet<S: Ord + 'static> {
    tables: &'static Tables<S>,
    /// Each signal with its weight, and its value for each candidate.
    columns: Vec<(S, f32, Vec<f32>)>,
}

impl<S: Ord + Copy> ScoreSheet<S> {
    pub fn new(tables: &'static Tables<S>) -> Self {
        Self { tables, columns: Vec::new() }
    }

    pub fn add(&mut self, signal: S, values: Vec<f32>) {
        self.columns.push((signal, self.tables.weight(signal), values));
    }

    pub fn value(&self, signal: S, candidate: usize) -> f32 {
        let column = self.columns.iter().find(|(listed, ..)| *listed == signal);
        column.map_or(0.0, |(_, _, values)| values[candidate])
    }

    /// What a signal adds to a candidate's score.
    pub fn added(&self, signal: S, candidate: usize) -> f32 {
        self.tables.weight(signal) * self.value(signal, candidate)
    }

    pub fn total(&self, candidate: usize) -> f32 {
        self.columns.iter().map(|(_, weight, values)| weight * values[candidate]).sum()
    }

    pub fn speaks_for(&self, candidate: usize) -> bool {
        self.columns.iter().any(|(_, _, values)| values[candidate] > 0.0)
    }
}
