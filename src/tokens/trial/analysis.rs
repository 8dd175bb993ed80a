//! Means, intervals and verdicts. The unit is the task: its repeats are averaged, since they are not
//! independent evidence about other tasks.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Attempt;
use crate::base::stats::Interval;

const SHUFFLES: usize = 10_000;
const SIGNIFICANCE: f64 = 0.05;

/// `None` where no attempt could be measured.
#[derive(Debug, Serialize)]
pub struct Measures<T> {
    pub success: Option<T>,
    pub tokens: Option<T>,
    pub cost: Option<T>,
    pub seconds: Option<T>,
}

type Measure = fn(&Attempt) -> Option<f64>;

const SUCCESS: Measure = |attempt| Some(attempt.success.into());

impl<T> Measures<T> {
    fn each(of: impl Fn(Measure) -> Option<T>) -> Self {
        Self {
            success: of(SUCCESS),
            tokens: of(|attempt| attempt.spent.map(|spent| spent.usage.total() as f64)),
            cost: of(|attempt| attempt.spent?.whole_cost()),
            seconds: of(|attempt| Some(attempt.seconds)),
        }
    }
}

/// One arm's means for an attempt, with 95% intervals.
#[derive(Debug, Serialize)]
pub struct ArmSummary {
    pub name: String,
    pub attempts: usize,
    #[serde(flatten)]
    pub means: Measures<Interval>,
}

#[derive(Debug, Serialize)]
pub struct ArmComparison {
    pub arm: String,
    pub baseline: String,
    #[serde(flatten)]
    pub differences: Measures<Difference>,
}

/// The arm less the baseline, over the tasks on which both were measured.
#[derive(Debug, Serialize)]
pub struct Difference {
    pub tasks: usize,
    #[serde(flatten)]
    pub interval: Interval,
    pub baseline_mean: f64,
    pub verdict: TrialVerdict,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum TrialVerdict {
    Higher,
    Lower,
    NoDifferenceShown,
}

fn by_task(arm: &str, attempts: &[Attempt], measure: Measure) -> BTreeMap<usize, f64> {
    let mut samples: BTreeMap<usize, Vec<f64>> = BTreeMap::new();
    for (task, value) in attempts
        .iter()
        .filter(|attempt| attempt.arm == arm)
        .filter_map(|attempt| Some((attempt.task, measure(attempt)?)))
    {
        samples.entry(task).or_default().push(value);
    }
    samples.into_iter().map(|(task, values)| (task, mean(&values))).collect()
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

impl ArmSummary {
    pub fn of(arm: &str, attempts: &[Attempt]) -> Self {
        let samples = |measure| by_task(arm, attempts, measure).into_values().collect::<Vec<_>>();
        let mut means = Measures::each(|measure| Interval::of_mean(&samples(measure)));
        // A bootstrap of tasks that all succeeded would claim certainty.
        let tasks = samples(|_| Some(0.0)).len();
        means.success = means.success.and_then(|Interval { value, .. }| {
            let successes = value * tasks as f64;
            let [down, up] = [(successes + 1e-9).floor(), (successes - 1e-9).ceil()]
                .map(|whole| Interval::of_share(whole as usize, tasks));
            Some(Interval { value, low: down?.low, high: up?.high })
        });
        Self {
            name: arm.to_owned(),
            attempts: attempts.iter().filter(|attempt| attempt.arm == arm).count(),
            means,
        }
    }
}

impl ArmComparison {
    pub fn of(arm: &str, baseline: &str, attempts: &[Attempt]) -> Self {
        let compare = |measure, doubts: &[f64]| {
            let (ours, theirs) = (by_task(arm, attempts, measure), by_task(baseline, attempts, measure));
            let pairs =
                ours.iter().filter_map(|(task, value)| theirs.get(task).map(|base| (value - base, *base)));
            let (differences, bases): (Vec<f64>, Vec<f64>) = pairs.unzip();
            let value = (!differences.is_empty()).then(|| mean(&differences))?;
            let Interval { low, high, .. } = Interval::of_mean(&[&differences, doubts].concat())?;
            let interval = Interval { value, low: low.min(value), high: high.max(value) };
            Some(Difference {
                tasks: bases.len(),
                interval,
                baseline_mean: mean(&bases),
                verdict: verdict(&differences, interval),
            })
        };
        // Arms that agreed on every task would be given an interval of no width, so a win and a loss are added.
        let differences = Measures {
            success: compare(SUCCESS, &[1.0, -1.0]),
            ..Measures::each(|measure| compare(measure, &[]))
        };
        Self { arm: arm.to_owned(), baseline: baseline.to_owned(), differences }
    }
}

/// A bootstrap interval is too narrow on a handful of tasks, so a permutation test must agree with it.
/// That takes at least six tasks on which the arms differ.
fn verdict(differences: &[f64], interval: Interval) -> TrialVerdict {
    let mut random = fastrand::Rng::with_seed(0);
    let observed = differences.iter().sum::<f64>().abs() * (1.0 - 1e-9);
    let mut shuffled =
        || differences.iter().map(|each| if random.bool() { *each } else { -each }).sum::<f64>().abs();
    let as_large_by_chance = (0..SHUFFLES).filter(|_| shuffled() >= observed).count();
    match as_large_by_chance as f64 / (SHUFFLES as f64) < SIGNIFICANCE {
        true if interval.low > 0.0 => TrialVerdict::Higher,
        true if interval.high < 0.0 => TrialVerdict::Lower,
        _ => TrialVerdict::NoDifferenceShown,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judge(differences: &[f64]) -> TrialVerdict {
        verdict(differences, Interval::of_mean(differences).unwrap())
    }

    #[test]
    fn five_tasks_show_nothing_however_well_they_agree() {
        assert_eq!(
            [judge(&[-9.0; 5]), judge(&[-9.0; 6])],
            [TrialVerdict::NoDifferenceShown, TrialVerdict::Lower]
        );
    }

    #[test]
    fn noise_is_seldom_called_a_difference() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut noise = || (0..8).map(|_| random.f64() - random.f64()).collect::<Vec<_>>();
        let false_alarms = (0..60).filter(|_| judge(&noise()) != TrialVerdict::NoDifferenceShown).count();
        assert!(false_alarms <= 6, "{false_alarms}");
    }
}
