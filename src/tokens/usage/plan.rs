//! Shares out the rise of a subscription's meters, which all of an account's conversations move.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::Timestamp;

use super::report::PlanShare;

/// A reading this far under the highest one is a new window, and not a late report from the old one.
const RESET_RATIO: f64 = 0.75;

/// Tells one meter from another.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Window {
    pub limit_id: Arc<str>,
    pub minutes: u64,
}

#[derive(Default)]
pub struct Meters {
    /// A reading that repeats its conversation's last one is not kept.
    readings: BTreeMap<Window, Vec<(Timestamp, Arc<str>, f64)>>,
}

impl Meters {
    pub fn add(&mut self, window: Window, time: Timestamp, conversation: &Arc<str>, percent: f64) {
        let readings = self.readings.entry(window).or_default();
        if readings.last().is_none_or(|(_, last, level)| last != conversation || *level != percent) {
            readings.push((time, conversation.clone(), percent));
        }
    }

    /// Each rise goes to the conversation that first reported it. A conversation's first reading only sets
    /// the level, since whatever led up to it may have been spent on another machine.
    pub fn shares(self) -> BTreeMap<Arc<str>, Vec<PlanShare>> {
        let mut shares: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (Window { limit_id, minutes }, mut readings) in self.readings {
            readings.sort_by_key(|(time, ..)| *time);
            let (mut taken, mut level) = (BTreeMap::new(), 0.0_f64);
            for (_, conversation, percent) in readings {
                if percent < level * RESET_RATIO && level - percent > 1.0 {
                    level = 0.0;
                }
                taken
                    .entry(conversation)
                    .and_modify(|taken| *taken += (percent - level).max(0.0))
                    .or_insert(0.0);
                level = level.max(percent);
            }
            for (conversation, percent) in taken {
                let share = PlanShare { limit_id: limit_id.to_string(), window_minutes: minutes, percent };
                shares.entry(conversation).or_default().push(share);
            }
        }
        shares
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn conversations_that_overlap_split_the_rise_and_a_reset_starts_from_nothing() {
        let mut meters = Meters::default();
        let readings =
            [("a", 0, 40.0), ("a", 2, 45.0), ("a", 4, 51.0), ("a", 5, 2.0), ("b", 1, 40.0), ("b", 3, 50.0)];
        for (conversation, second, percent) in readings {
            meters.add(
                Window { limit_id: "codex".into(), minutes: 300 },
                Timestamp::from_second(second).unwrap(),
                &conversation.into(),
                percent,
            );
        }
        let percents: Vec<f64> = meters.shares().values().map(|shares| shares[0].percent).collect();
        assert_eq!(percents, [8.0, 5.0]);
    }
}
