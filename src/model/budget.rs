//! Holds `--max-calls` and `--max-cost` however many calls are in flight: each request sets aside the
//! most that it could cost before it is sent, and gives back what it did not use.

use tokio::sync::watch;

use super::failure::{CapReached, Failure};

#[derive(Default)]
struct Account {
    requests: u64,
    in_flight: u64,
    /// What was paid, and the worst case of whatever is unsettled.
    committed: f64,
}

pub struct Budget {
    max_calls: Option<u64>,
    max_cost: Option<f64>,
    account: watch::Sender<Account>,
}

/// If dropped unsettled, as when a request times out, the worst case stands: the provider may bill it.
pub struct Reservation<'a> {
    budget: &'a Budget,
    worst_case: f64,
}

impl Budget {
    pub fn new(max_calls: Option<u64>, max_cost: Option<f64>) -> Self {
        Self { max_calls, max_cost, account: watch::Sender::default() }
    }

    /// Near the cost cap this waits for calls in flight, whose change may be enough.
    pub async fn reserve(&self, worst_case: f64) -> Result<Reservation<'_>, Failure> {
        let mut changes = self.account.subscribe();
        loop {
            changes.mark_unchanged();
            if let Some(verdict) = self.decide(worst_case) {
                return verdict;
            }
            _ = changes.changed().await;
        }
    }

    /// `None` means that the answer depends on a call in flight.
    pub fn decide(&self, worst_case: f64) -> Option<Result<Reservation<'_>, Failure>> {
        let capped = |cap| Some(Err(Failure::Capped(cap)));
        let mut verdict = None;
        self.account.send_if_modified(|account| {
            verdict = match (self.max_calls, self.max_cost) {
                (Some(cap), _) if account.requests >= cap => capped(CapReached::Calls(cap)),
                (_, Some(cap)) if worst_case > cap => capped(CapReached::ByOneCall { worst_case, cap }),
                (_, Some(cap)) if account.committed + worst_case > cap => {
                    capped(CapReached::Cost(cap)).filter(|_| account.in_flight == 0)
                }
                _ => {
                    account.requests += 1;
                    account.in_flight += 1;
                    account.committed += worst_case;
                    Some(Ok(Reservation { budget: self, worst_case }))
                }
            };
            false
        });
        verdict
    }

    /// Replaces a worst case that was left standing with what was really paid.
    pub fn correct(&self, worst_case: f64, cost: f64) {
        self.account.send_modify(|account| account.committed += cost - worst_case);
    }
}

impl Reservation<'_> {
    pub fn settle(self, cost: f64) {
        self.budget.correct(self.worst_case, cost);
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        self.budget.account.send_modify(|account| account.in_flight -= 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_waits_for_the_change_of_those_in_flight() {
        let budget = Budget::new(None, Some(1.0));
        let first = budget.decide(0.6).unwrap().unwrap();
        assert!(budget.decide(0.6).is_none());
        first.settle(0.1);
        drop(budget.decide(0.6).unwrap().unwrap());
        assert!(matches!(budget.decide(0.6), Some(Err(Failure::Capped(_)))));
    }
}
