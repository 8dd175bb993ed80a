//! The replies that were already paid for, so that a resumed run asks nothing twice.

use serde_json::Value;

use super::prompt;
use crate::base::{Digest, Hasher, Result, secrets};
use crate::model::{Request, Settings};
use crate::pact::answers::Answers;
use crate::pact::{Plan, Reading};

pub struct Replies<'a> {
    answers: &'a Answers,
    settings: &'a Settings,
    /// Names a forced run, for which only replies saved since it began count.
    forced: Option<Digest>,
    after: i64,
}

impl<'a> Replies<'a> {
    pub fn new(plan: &'a Plan, settings: &'a Settings) -> Result<Self> {
        let root = plan.index.repo().root().as_os_str().as_encoded_bytes();
        let run =
            Hasher::new("forced").add(root).add(plan.options.scope.as_str()).add(settings.label()).finish();
        let forced = plan.options.force.then_some(run);
        let after = forced.map_or(Ok(0), |run| plan.answers.forced_after(run))?;
        Ok(Self { answers: &plan.answers, settings, forced, after })
    }

    pub(super) fn begin(&self) -> Result<()> {
        self.forced.map_or(Ok(()), |run| self.answers.begin_forced(run, self.after))
    }

    pub(super) fn end(&self) -> Result<()> {
        self.forced.map_or(Ok(()), |run| self.answers.end_forced(run))
    }

    /// Fit to be a request's id in a batch.
    pub(super) fn key(&self, request: &Request) -> String {
        let tier = self.settings.tier(request.pass);
        let effort = tier.effort.map(|effort| effort.to_string()).unwrap_or_default();
        format!(
            "{:.32}",
            Hasher::new("request")
                .add(&tier.model)
                .add(effort)
                .add(&request.system)
                .add(&request.user)
                .finish()
        )
    }

    pub(super) fn saved(&self, request: &Request) -> Result<Option<Value>> {
        self.answers.reply(&self.key(request), self.after)
    }

    /// Returns the reply as it was saved, with any credential masked.
    pub(super) fn save(&self, key: &str, mut reply: Value) -> Result<Value> {
        mask(&mut reply);
        self.answers.save_reply(key, &reply).map(|()| reply)
    }

    /// The file's first request, unless its reply is saved.
    pub fn unanswered(&self, reading: &Reading) -> Result<Option<Request>> {
        let request = prompt::file(reading, self.settings);
        Ok(self.saved(&request)?.is_none().then_some(request))
    }
}

fn mask(value: &mut Value) {
    match value {
        Value::String(text) => *text = secrets::mask(text).into_owned(),
        Value::Array(items) => items.iter_mut().for_each(mask),
        Value::Object(members) => members.values_mut().for_each(mask),
        _ => {}
    }
}
