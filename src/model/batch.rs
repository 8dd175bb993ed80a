//! Anthropic's batch API: half the price, and answers within a day.

use std::time::Duration;

use reqwest::Method;
use serde_json::{Value, json};

use super::http::Http;
use super::providers::{Fault, anthropic};
use super::{Client, Failure, Pass, Request};

/// Both are well under the API's limits, so that an upload that fails loses little time.
const MAX_REQUESTS: usize = 10_000;
const MAX_BYTES: usize = 64 << 20;
const RESULTS_LIMIT: usize = 256 << 20;
const TRANSFER_TIMEOUT: Duration = Duration::from_secs(1800);
const PATH: &str = "v1/messages/batches";

pub struct Submitted {
    pub id: String,
    /// How many requests, from the front, are in the batch.
    pub taken: usize,
}

pub enum Batch {
    Pending,
    /// In no order. A request that failed or expired is a `Failure::Call`, and was not billed.
    Done(Vec<(String, Result<Value, Failure>)>),
    /// The provider does not know it, or no longer keeps its results.
    Gone,
}

impl Batch {
    /// A batch's cost, as a share of that of the same calls made one by one.
    pub const PRICE: f64 = 0.5;
}

impl Client {
    /// Submits one batch, of as many requests as its size and the caps allow. Save its id, then call again
    /// with the rest. Each request's id is 1 to 64 letters, digits, `_` or `-`.
    pub async fn submit_batch(&self, requests: &[(String, Request)]) -> Result<Submitted, Failure> {
        let http = self.anthropic("take a batch")?;
        self.pacing.check()?;
        let (mut items, mut bytes, mut held) = (Vec::new(), 0, 0.0);
        for (id, request) in requests.iter().take(MAX_REQUESTS) {
            let prompt = self.prompt(request, true);
            let worst_case = self.worst_case(&prompt) * Batch::PRICE;
            // The reservation is dropped unsettled, so the worst case stands until the batch is collected.
            match self.budget.reserve(worst_case).await {
                Ok(_) => held += worst_case,
                Err(cap) if items.is_empty() => return Err(cap),
                Err(_) => break,
            }
            items.push(json!({"custom_id": id, "params": anthropic::body(http, &prompt)}));
            bytes += request.system.len() + request.user.len();
            if bytes > MAX_BYTES {
                break;
            }
        }
        let (taken, body, mut failures) = (items.len(), json!({"requests": items}), 0);
        loop {
            let fault = match create(http, &body).await {
                Ok(id) => {
                    self.state().batch_holds.insert(id.clone(), held);
                    return Ok(Submitted { id, taken });
                }
                // It may have arrived, and sending it again would pay for it twice.
                Err(Fault::Lost(said)) => Fault::Fatal(format!(
                    "{said}; look for the batch in the provider's console before you retry"
                )),
                Err(fault) => fault,
            };
            self.recover(fault, &mut failures).await?;
        }
    }

    pub async fn collect_batch(&self, id: &str) -> Result<Batch, Failure> {
        let (http, mut failures) = (self.anthropic("take a batch")?, 0);
        loop {
            match results(http, id).await {
                Ok(None) => return Ok(Batch::Pending),
                Ok(Some(rows)) => return Ok(Batch::Done(self.account_for(id, &rows))),
                Err(Fault::Missing(_)) => return Ok(Batch::Gone),
                Err(fault) => self.recover(fault, &mut failures).await?,
            }
        }
    }

    fn account_for(&self, batch: &str, rows: &[Value]) -> Vec<(String, Result<Value, Failure>)> {
        let (mut answers, mut paid) = (Vec::new(), 0.0);
        for row in rows {
            let (id, result) = (row["custom_id"].as_str().unwrap_or_default(), &row["result"]);
            // The settings may have changed since the batch was sent.
            let model = result["message"]["model"].as_str().unwrap_or(&self.settings.tier(Pass::File).model);
            let mut entry = self.entry(Pass::File, model);
            entry.call.attempts = 1;
            entry.call.batch_item = Some(format!("{batch}/{id}"));
            let answer = match anthropic::read(&result["message"]) {
                Some(reply) => {
                    let usage = reply.usage.unwrap_or_default();
                    entry.add(usage, self.cost(model, &usage).map(|cost| cost * Batch::PRICE));
                    reply.answer(&Value::Null)
                }
                None => {
                    let reasons =
                        [&result["error"]["error"]["message"], &result["error"]["message"], &result["type"]];
                    let reason =
                        Fault::quote(reasons.into_iter().find_map(Value::as_str).unwrap_or_default());
                    Err(Failure::Call(format!("the batch did not answer this request: {reason}")))
                }
            };
            entry.conclude(&answer);
            paid += entry.call.cost.unwrap_or(0.0);
            answers.push((id.to_owned(), answer));
        }
        if let Some(held) = self.state().batch_holds.remove(batch) {
            self.budget.correct(held, paid);
        }
        answers
    }
}

async fn create(http: &Http, body: &Value) -> Result<String, Fault> {
    let created = http.json(http.send(Method::POST, PATH, Some(body), TRANSFER_TIMEOUT).await?).await?;
    created["id"].as_str().map(str::to_owned).ok_or_else(|| http.foreign_reply())
}

/// `None` until the batch has ended. Its `results_url` is not followed, so the key goes to no other host.
async fn results(http: &Http, id: &str) -> Result<Option<Vec<Value>>, Fault> {
    match http.get(&format!("{PATH}/{id}")).await?["processing_status"].as_str() {
        Some("ended") => {}
        Some(_) => return Ok(None),
        None => return Err(http.foreign_reply()),
    }
    let response = http.send(Method::GET, &format!("{PATH}/{id}/results"), None, TRANSFER_TIMEOUT).await?;
    let body = http.without_key(&String::from_utf8_lossy(&http.read(response, RESULTS_LIMIT).await?));
    let rows: Result<_, _> = serde_json::Deserializer::from_str(&body).into_iter().collect();
    rows.map(Some).map_err(|_| Fault::Lost(format!("the results of batch {id} arrived incomplete")))
}
