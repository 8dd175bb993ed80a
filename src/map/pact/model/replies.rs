//! The replies that were already paid for, so that a resumed run asks nothing twice.

use serde_json::Value;

use super::prompt;
use crate::base::{Digest, Hasher, Result, secrets};
use crate::map::pact::answers::Answers;
use crate::map::pact::describer::PassInput;
use crate::map::pact::plan::Plan;
use crate::model::{Pass, Request, Settings, Tier};

pub struct Replies<'a> {
    answers: &'a Answers,
    settings: &'a Settings,
    /// Names a forced run, for which only replies saved since it began count.
    forced: Option<Digest>,
    after: i64,
    /// The last reply from before this process.
    began: i64,
}

/// What a model said: its answer, or why it declined.
pub(super) type Said = Result<Value, String>;

impl<'a> Replies<'a> {
    pub fn new(plan: &'a Plan, settings: &'a Settings) -> Self {
        let root = plan.index.repo().root().as_os_str().as_encoded_bytes();
        let run =
            Hasher::new("forced").add(root).add(plan.options.scope.as_str()).add(settings.label()).finish();
        let forced = plan.options.force.then_some(run);
        let (mut after, mut began) = (0, 0);
        if let Some(run) = forced {
            began = plan.answers.last_reply();
            after = plan.answers.forced_after(run).unwrap_or(began);
        }
        Self { answers: &plan.answers, settings, forced, after, began }
    }

    pub(super) fn begin(&self) {
        if let Some(run) = self.forced {
            self.answers.tolerate(self.answers.begin_forced(run, self.after));
        }
    }

    pub(super) fn end(&self) {
        if let Some(run) = self.forced {
            self.answers.tolerate(self.answers.end_forced(run));
        }
    }

    /// A forced run wants its own model's words. Any other takes what was paid for, as it does a line.
    pub(super) fn takes_from(&self, tier: &Tier) -> bool {
        self.forced.is_none() || tier == self.settings.tier(Pass::File)
    }

    pub(super) fn saved(&self, request: &Request) -> Option<Said> {
        let question = question(request);
        let key = key(self.settings.tier(request.pass), &question);
        let reply = match (self.answers.reply(&key, self.after), self.forced) {
            // A refusal keeps a forced run from completing, so resuming it has to ask again.
            (Some(Value::String(_)), Some(_)) => self.answers.reply(&key, self.began),
            (None, None) => self.answers.reply(&question, 0),
            (reply, _) => reply,
        };
        reply.map(said)
    }

    /// Returns it as it was saved, with any credential masked.
    pub(super) fn save(&self, request: &Request, said: Said) -> Said {
        let reply = masked(said);
        let key = key(self.settings.tier(request.pass), &question(request));
        self.answers.tolerate(self.answers.save_reply(&key, &reply));
        self::said(reply)
    }

    /// The model may have changed while the batch ran, so an answer is also saved for any model.
    pub(super) fn save_batched(&self, tier: &Tier, question: &str, said: Said) -> Result<()> {
        let reply = masked(said);
        self.answers.save_reply(&key(tier, question), &reply)?;
        if !reply.is_string() {
            self.answers.save_reply(question, &reply)?;
        }
        Ok(())
    }

    /// The file's first request, unless its reply is saved.
    pub fn unanswered(&self, reading: &PassInput) -> Option<Request> {
        let request = prompt::file(reading, self.settings);
        self.saved(&request).is_none().then_some(request)
    }
}

/// Names a request whoever is asked, and is fit to be its id in a batch.
pub(super) fn question(request: &Request) -> String {
    format!("{:.32}", Hasher::new("question").add(&request.system).add(&request.user).finish())
}

fn key(tier: &Tier, question: &str) -> String {
    let effort = tier.effort.map(|effort| effort.to_string()).unwrap_or_default();
    format!("{:.32}", Hasher::new("request").add(&tier.model).add(effort).add(question).finish())
}

/// An answer is always an object, which leaves a bare string to stand for a refusal.
fn said(reply: Value) -> Said {
    match reply {
        Value::String(why) => Err(why),
        answer => Ok(answer),
    }
}

fn masked(said: Said) -> Value {
    let mut reply = said.unwrap_or_else(Value::String);
    mask(&mut reply);
    reply
}

fn mask(value: &mut Value) {
    match value {
        Value::String(text) => *text = secrets::mask(text).into_owned(),
        Value::Array(items) => items.iter_mut().for_each(mask),
        Value::Object(members) => members.values_mut().for_each(mask),
        _ => {}
    }
}
