//! Whether a model is there, and the smallest call that shows whether it can answer in JSON.

use std::time::Instant;

use serde_json::json;

use super::{Client, Failure, Pass, Request, Settings};
use crate::base::system::is_installed;
use crate::base::{Error, Result};

impl Settings {
    /// One kind of pass for each distinct tier.
    pub fn distinct_passes(&self) -> Vec<Pass> {
        let all = [Pass::File, Pass::Directory, Pass::Escalation];
        let is_first =
            |pass: &Pass| all.iter().find(|other| self.tier(**other) == self.tier(*pass)) == Some(pass);
        all.into_iter().filter(is_first).collect()
    }

    /// A server on this machine can be a gateway to a paid one: a key, a price or a cloud model shows that.
    pub fn may_charge(&self) -> bool {
        let sends_key = self.endpoint.as_ref().is_some_and(|endpoint| matches!(endpoint.key(), Ok(Some(_))));
        let is_paid = |pass: Pass| {
            self.tier(pass).is_in_ollama_cloud()
                || self.estimate_cost(pass, 1, 1).is_some_and(|cost| cost > 0.0)
        };
        !self.is_loopback() || sends_key || self.distinct_passes().into_iter().any(is_paid)
    }

    /// The provider's program, if it is nowhere to be found. Nothing is run.
    pub fn missing_program(&self) -> Option<&str> {
        self.program.first().map(String::as_str).filter(|program| !is_installed(program))
    }

    /// The same provider and limits, with the tier of `pass` for [`Client::report_on_probe`] and no patience for retries.
    pub fn for_probe(&self, pass: Pass) -> Self {
        Self { file: self.tier(pass).clone(), retries: 0, ..self.clone() }
    }
}

impl Client {
    /// Sends nothing from any repository.
    async fn probe(&self) -> Result<(), Failure> {
        let request = Request {
            pass: Pass::Other,
            system: "You answer with one JSON object and nothing else.".to_owned(),
            user: "Give an object whose \"line\" is a greeting of two words.".to_owned(),
            schema: json!({
                "type": "object",
                "properties": {"line": {"type": "string"}},
                "required": ["line"],
                "additionalProperties": false,
            }),
            max_output_tokens: 100,
        };
        self.ask(&request).await.map(drop)
    }

    /// Makes that call, and says how it went in a sentence.
    pub async fn report_on_probe(&self) -> Result<String> {
        let (model, started) = (&self.settings.tier(Pass::Other).model, Instant::now());
        match self.probe().await {
            Ok(()) => {
                let (spent, seconds) = (self.spent(), started.elapsed().as_secs_f64());
                Ok(format!(
                    "{model} answered in {seconds:.1} s ({} tokens, {})",
                    spent.usage.total(),
                    spent.cost_label()
                ))
            }
            Err(Failure::Unusable(problem)) => {
                Err(Error::incomplete(format!("{model} answered, but {problem}; try a larger model")))
            }
            Err(failure) => Err(Error::incomplete(format!("{model}: {failure}"))),
        }
    }
}
