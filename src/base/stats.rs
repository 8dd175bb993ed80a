//! 95% confidence intervals.

use serde::Serialize;

const Z: f64 = 1.96;
const RESAMPLES: usize = 4000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Interval {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Interval {
    /// Wilson's interval for a share, which stays honest near 0 and 1.
    pub fn of_share(successes: usize, trials: usize) -> Option<Self> {
        let n = trials as f64;
        let value = successes as f64 / n;
        let centre = value + Z * Z / (2.0 * n);
        let spread = Z * (value * (1.0 - value) / n + Z * Z / (4.0 * n * n)).sqrt();
        let bound = |edge: f64| (edge / (1.0 + Z * Z / n)).clamp(0.0, 1.0);
        (trials > 0).then(|| Self { value, low: bound(centre - spread), high: bound(centre + spread) })
    }

    /// A percentile bootstrap of the mean. It is seeded, so the same samples give the same interval.
    pub fn of_mean(samples: &[f64]) -> Option<Self> {
        let n = samples.len();
        if n == 0 {
            return None;
        }
        let mut random = fastrand::Rng::with_seed(0);
        let resample = |_| (0..n).map(|_| samples[random.usize(..n)]).sum::<f64>() / n as f64;
        let mut means: Vec<f64> = (0..RESAMPLES).map(resample).collect();
        means.sort_by(f64::total_cmp);
        let value = samples.iter().sum::<f64>() / n as f64;
        Some(Self { value, low: means[RESAMPLES / 40], high: means[RESAMPLES - 1 - RESAMPLES / 40] })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wilson_matches_the_textbook() {
        let interval = Interval::of_share(8, 10).unwrap();
        assert_eq!(format!("{:.3} {:.3}", interval.low, interval.high), "0.490 0.943");
    }
}
