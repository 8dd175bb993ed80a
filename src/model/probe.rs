//! The smallest call that shows whether a model is reachable and can answer in JSON.

use serde_json::json;

use super::{Client, Failure, Pass, Request, Settings};

impl Settings {
    /// One kind of pass for each distinct tier.
    pub fn distinct_passes(&self) -> Vec<Pass> {
        let all = [Pass::File, Pass::Directory, Pass::Escalation];
        let is_first =
            |pass: &Pass| all.iter().find(|other| self.tier(**other) == self.tier(*pass)) == Some(pass);
        all.into_iter().filter(is_first).collect()
    }

    /// The same provider and limits, with the tier of `pass` for [`Client::probe`] and no patience for retries.
    pub fn for_probe(&self, pass: Pass) -> Self {
        Self { file: self.tier(pass).clone(), retries: 0, ..self.clone() }
    }
}

impl Client {
    /// Sends nothing from any repository.
    pub async fn probe(&self) -> Result<(), Failure> {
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
}
