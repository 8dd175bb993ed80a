//! The weights under which the right candidates are most likely, where a candidate's chance is the softmax of
//! its score.

/// Pulls each weight towards zero, so that a signal seen in few questions cannot grow without bound.
const RIDGE: f64 = 0.5;
const MOST_STEPS: usize = 50;
const SHORTEST_STEP: f64 = 1e-4;

/// The candidates of one question. At least one is right.
pub type Choice = Vec<Candidate>;

pub struct Candidate {
    /// The part of its score that is not being fitted.
    pub offset: f64,
    /// One for each weight.
    pub values: Vec<f64>,
    pub is_right: bool,
}

fn log_chances(choice: &Choice, weights: &[f64]) -> Vec<f64> {
    let score = |it: &Candidate| it.offset + it.values.iter().zip(weights).map(|(a, b)| a * b).sum::<f64>();
    let scores: Vec<f64> = choice.iter().map(score).collect();
    let best = scores.iter().copied().fold(f64::MIN, f64::max);
    let total = best + scores.iter().map(|score| (score - best).exp()).sum::<f64>().ln();
    scores.into_iter().map(|score| score - total).collect()
}

/// A question counts once, however many of its candidates are right.
fn share_of_each_right(choice: &Choice) -> f64 {
    1.0 / choice.iter().filter(|candidate| candidate.is_right).count() as f64
}

/// The negative log-likelihood.
pub fn loss(choices: &[Choice], weights: &[f64]) -> f64 {
    let of_one = |choice: &Choice| {
        let right = log_chances(choice, weights).into_iter().zip(choice).filter(|(_, it)| it.is_right);
        -share_of_each_right(choice) * right.map(|(chance, _)| chance).sum::<f64>()
    };
    choices.iter().map(of_one).sum()
}

/// Newton's method, from `start`. The loss is convex, so the start changes only the time that it takes.
/// A weight that is not among the `free` is zero.
pub fn best_weights(choices: &[Choice], start: &[f64], free: &[usize]) -> Vec<f64> {
    let cost = |weights: &[f64]| {
        loss(choices, weights) + RIDGE / 2.0 * weights.iter().map(|it| it * it).sum::<f64>()
    };
    let mut weights = vec![0.0; start.len()];
    free.iter().for_each(|at| weights[*at] = start[*at]);
    for _ in 0..MOST_STEPS {
        let (mut step, before) = (solve(newton_system(choices, &weights, free)), cost(&weights));
        loop {
            if !step.iter().any(|length| length.abs() > SHORTEST_STEP) {
                return weights;
            }
            let mut moved = weights.clone();
            free.iter().zip(&step).for_each(|(at, length)| moved[*at] -= length);
            if cost(&moved) <= before {
                weights = moved;
                break;
            }
            step.iter_mut().for_each(|length| *length /= 2.0);
        }
    }
    weights
}

/// The Hessian, with the gradient as one more column.
fn newton_system(choices: &[Choice], weights: &[f64], free: &[usize]) -> Vec<Vec<f64>> {
    let size = free.len();
    let mut rows = vec![vec![0.0; size + 1]; size];
    for (at, row) in rows.iter_mut().enumerate() {
        (row[at], row[size]) = (RIDGE, RIDGE * weights[free[at]]);
    }
    for choice in choices {
        let chances: Vec<f64> = log_chances(choice, weights).into_iter().map(f64::exp).collect();
        let mean = |at: &usize| choice.iter().zip(&chances).map(|(it, chance)| chance * it.values[*at]).sum();
        let (means, share): (Vec<f64>, f64) = (free.iter().map(mean).collect(), share_of_each_right(choice));
        for (candidate, chance) in choice.iter().zip(chances) {
            let centred: Vec<f64> =
                free.iter().zip(&means).map(|(at, mean)| candidate.values[*at] - mean).collect();
            for (row, value) in rows.iter_mut().zip(&centred) {
                row.iter_mut().zip(&centred).for_each(|(cell, other)| *cell += chance * value * other);
                row[size] -= if candidate.is_right { share * value } else { 0.0 };
            }
        }
    }
    rows
}

/// Gauss-Jordan elimination. The ridge makes the matrix positive definite, so no pivot is zero.
fn solve(mut rows: Vec<Vec<f64>>) -> Vec<f64> {
    let size = rows.len();
    for at in 0..size {
        let pivot = rows[at].clone();
        for (_, row) in rows.iter_mut().enumerate().filter(|(other, _)| *other != at) {
            let factor = row[at] / pivot[at];
            row.iter_mut().zip(&pivot).for_each(|(cell, above)| *cell -= factor * above);
        }
    }
    rows.iter().enumerate().map(|(at, row)| row[size] / row[at]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_signal_that_is_right_three_times_in_four_gets_those_odds() {
        let choice = |number: usize| {
            let is_right = !number.is_multiple_of(4);
            vec![
                Candidate { offset: 0.0, values: vec![1.0, 7.0], is_right },
                Candidate { offset: 0.0, values: vec![0.0, 7.0], is_right: !is_right },
            ]
        };
        let weights = best_weights(&(0..4000).map(choice).collect::<Vec<_>>(), &[-9.0, 5.0], &[0, 1]);
        assert!((weights[0] - 3_f64.ln()).abs() < 0.01 && weights[1].abs() < 0.01, "{weights:?}");
    }
}
