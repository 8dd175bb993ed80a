//! The refresh that an agent's hook asks for.

use crate::base::{Cancel, Error, Result, Warnings};
use crate::live::{self, Hold, Mandate, RefreshStep, Refresher};
use crate::map::index::{Index, Map};
use crate::map::pact::Options;

/// Never calls a model, so a hook cannot spend. Says why, if it left a page stale.
pub fn refresh(index: &Index, warnings: &Warnings) -> Result<Option<Hold>> {
    let mut refresher = Refresher::new(Options::default(), Mandate::Tracked);
    loop {
        let map = Map::new(index.snapshot(warnings)?);
        let options = match refresher.next(&map, &refresher.holds(index, &map)) {
            RefreshStep::Pact(options) => *options,
            RefreshStep::Held(hold) => return Ok(Some(hold)),
            RefreshStep::Idle => return Ok(None),
        };
        let plan = live::unattended_plan(index, map.snapshot().clone(), options, warnings)?;
        let report = plan.run(&Cancel::new(), &|_| {})?;
        if let Some(trouble) = report.failed.first() {
            let (path, reason) = (&trouble.path, &trouble.reason);
            return Err(Error::incomplete(format!("cannot refresh {path}: {reason}; run `warlock pact`")));
        }
        report.stopped.map_or(Ok(()), Err)?;
    }
}
