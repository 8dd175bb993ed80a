//! Anthropic's batch API: half the price, and answers within a day.

use std::time::Duration;

use jiff::Timestamp;
use reqwest::Method;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::fault::{self, Fault, Next};
use super::http::Http;
use super::prompt::Prompt;
use super::providers::anthropic;
use super::{Client, Failure, Pass, Request, Tier, Usage};

/// Both are well under the API's limits, so that an upload that fails loses little time.
const MAX_REQUESTS: usize = 10_000;
const MAX_BYTES: usize = 64 << 20;
const RESULTS_LIMIT: usize = 256 << 20;
const TRANSFER_TIMEOUT: Duration = Duration::from_secs(1800);
const PATH: &str = "v1/messages/batches";
/// The provider keeps results for 29 days.
const KEPT_SECONDS: i64 = 30 * 86_400;
/// How far the provider's clock may be from ours, and how late it may list a batch that it took.
const SLACK_SECONDS: i64 = 600;

/// All that a later run needs to collect a batch, whatever its settings are by then. It is stored.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Batch {
    /// Our own name for it, which it has before it is sent.
    pub ticket: String,
    /// `None` until the provider has confirmed it.
    pub id: Option<String>,
    pub address: String,
    pub project: String,
    pub tier: Tier,
    pub time: Timestamp,
    /// The id of each request.
    pub requests: Vec<String>,
    /// What this run's budget has set aside for it. `None` for a batch of an earlier run.
    #[serde(skip)]
    held: Option<f64>,
}

pub struct Upload(Value);

pub enum BatchState {
    Running,
    /// In no order. A request that failed or expired is a `Failure::Call`, and was not billed.
    Ended(Vec<(String, Result<Value, Failure>)>),
    /// The upload failed before the provider took it.
    NeverTaken,
    /// It may well exist and be paid for. This says why it cannot be had, and what to do.
    OutOfReach(String),
}

impl Batch {
    /// A batch's cost, as a share of that of the same calls made one by one.
    pub const PRICE: f64 = 0.5;

    pub fn name(&self) -> String {
        self.id.as_ref().map_or_else(|| "an unconfirmed batch".to_owned(), |id| format!("batch {id}"))
    }

    pub fn has_expired(&self) -> bool {
        self.age_seconds() > KEPT_SECONDS
    }

    fn age_seconds(&self) -> i64 {
        Timestamp::now().duration_since(self.time).as_secs()
    }
}

impl Client {
    /// Takes as many file passes from the front as a batch's size and the caps allow, and sends nothing.
    /// Each request's id is 1 to 64 letters, digits, `_` or `-`.
    pub async fn prepare_batch(&self, requests: &[(String, Request)]) -> Result<(Batch, Upload), Failure> {
        let (http, tier) = (self.anthropic("take a batch")?, self.settings.tier(Pass::File));
        self.pacing.check()?;
        let (mut items, mut bytes, mut held) = (Vec::new(), 0, 0.0);
        for (id, request) in requests.iter().take(MAX_REQUESTS) {
            // A request in a batch has no second chance at room to think.
            let prompt = Prompt::new(request, tier, tier.effort.is_none());
            let worst_cost = self.worst_cost(&prompt) * Batch::PRICE;
            // The reservation is dropped unsettled, so the worst case stands until the batch is collected.
            match self.budget.reserve(worst_cost).await {
                Ok(_) => held += worst_cost,
                Err(cap) if items.is_empty() => return Err(cap),
                Err(_) => break,
            }
            items.push(json!({"custom_id": id, "params": anthropic::body(http, &prompt)}));
            bytes += request.system.len() + request.user.len();
            if bytes > MAX_BYTES {
                break;
            }
        }
        let batch = Batch {
            ticket: format!("{:016x}", fastrand::u64(..)),
            id: None,
            address: self.settings.address(),
            project: self.meter.project.clone(),
            tier: tier.clone(),
            time: Timestamp::now(),
            requests: requests.iter().take(items.len()).map(|(id, _)| id.clone()).collect(),
            held: Some(held),
        };
        Ok((batch, Upload(json!({"requests": items}))))
    }

    /// The batch's id, or `None` where it may have arrived unconfirmed. After an error it surely has not.
    pub async fn send_batch(&self, Upload(body): &Upload) -> Result<Option<String>, Failure> {
        let (http, mut retries) = (self.anthropic("take a batch")?, self.retries());
        loop {
            match create(http, body).await {
                Ok(id) => return Ok(Some(id)),
                Err(fault) if fault.may_have_taken_effect() => {
                    self.warnings.add(format!(
                        "the batch may have arrived, so it is not sent again: {}",
                        fault.message
                    ));
                    return Ok(None);
                }
                Err(fault) => retries.after(fault).await?,
            }
        }
    }

    /// Fills in the id of an unconfirmed batch that the provider lists. The ids in `taken` are those of others.
    pub async fn collect_batch(&self, batch: &mut Batch, taken: &[String]) -> Result<BatchState, Failure> {
        if !self.settings.can_batch() || batch.address != self.settings.address() {
            let remedy = format!("collect it with `--provider anthropic --base-url {}`", batch.address);
            return Ok(BatchState::OutOfReach(format!("it went to another provider; {remedy}")));
        }
        let (http, mut retries) = (self.anthropic("take a batch")?, self.retries());
        loop {
            let fault = match self.look_up(http, batch, taken).await {
                Ok(state) => return Ok(state),
                Err(fault) => fault,
            };
            // A key sees only the batches of its own workspace.
            if fault.is_not_found() {
                let why = format!("{} answered 404; use the key that sent it", batch.address);
                return Ok(BatchState::OutOfReach(why));
            }
            match retries.after(fault).await {
                Err(Failure::Call(why)) => {
                    return Ok(BatchState::OutOfReach(format!("{why}; try again later")));
                }
                waited => waited?,
            }
        }
    }

    async fn look_up(&self, http: &Http, batch: &mut Batch, taken: &[String]) -> Result<BatchState, Fault> {
        let mut taken = taken.to_vec();
        loop {
            if batch.id.is_none() {
                batch.id = identify(http, batch, &taken).await?;
            }
            let Some(id) = batch.id.clone() else { break };
            let Some(rows) = results(http, &id).await? else { return Ok(BatchState::Running) };
            let answers = self.account_for(batch, &id, &rows);
            if !answers.is_empty() || rows.is_empty() {
                return Ok(BatchState::Ended(answers));
            }
            // It was guessed from its size and time, and is somebody else's.
            taken.extend(batch.id.take());
        }
        if batch.held.is_none() && batch.age_seconds() > SLACK_SECONDS {
            return Ok(BatchState::NeverTaken);
        }
        let minutes = SLACK_SECONDS / 60;
        Ok(BatchState::OutOfReach(format!(
            "the provider does not list it yet; run it again in {minutes} minutes"
        )))
    }

    fn account_for(&self, batch: &Batch, id: &str, rows: &[Value]) -> Vec<(String, Result<Value, Failure>)> {
        let ours: foldhash::HashSet<&str> = batch.requests.iter().map(String::as_str).collect();
        let (mut answers, mut paid, model) = (Vec::new(), 0.0, &batch.tier.model);
        for row in rows {
            let Some(request) = row["custom_id"].as_str().filter(|request| ours.contains(request)) else {
                continue;
            };
            let reply = anthropic::read(&row["result"]["message"]);
            let usage = reply.as_ref().and_then(|reply| reply.usage).unwrap_or_default();
            let answer =
                reply.map_or_else(|| Err(unanswered(&row["result"])), |reply| reply.answer(&Value::Null));
            let mut entry = self.meter.entry(Pass::File, model);
            entry.call.project.clone_from(&batch.project);
            entry.call.batch_item = Some(format!("{id}/{request}"));
            entry.begin_attempt(Usage::default());
            entry.settle(usage, self.meter.cost(model, &usage).map(|cost| cost * Batch::PRICE));
            entry.conclude(&answer);
            paid += entry.call.cost.unwrap_or(0.0);
            answers.push((request.to_owned(), answer));
        }
        if let Some(held) = batch.held.filter(|_| !answers.is_empty()) {
            self.budget.correct(held, paid);
        }
        answers
    }
}

fn unanswered(result: &Value) -> Failure {
    let reasons = [&result["error"]["error"]["message"], &result["error"]["message"], &result["type"]];
    Failure::Call(fault::quote(reasons.into_iter().find_map(Value::as_str).unwrap_or_default()))
}

async fn create(http: &Http, body: &Value) -> Result<String, Fault> {
    let created = http.json(http.send(Method::POST, PATH, Some(body), TRANSFER_TIMEOUT).await?).await?;
    created["id"].as_str().map(str::to_owned).ok_or_else(|| http.foreign_reply())
}

/// The API takes no name of ours, so a batch is known by its size and its time. The list is newest first.
async fn identify(http: &Http, batch: &Batch, taken: &[String]) -> Result<Option<String>, Fault> {
    let fits = |listed: &&Value| {
        let counts = listed["request_counts"].as_object().into_iter().flat_map(|counts| counts.values());
        let size = counts.filter_map(Value::as_u64).fold(0, u64::saturating_add);
        let created = listed["created_at"].as_str().and_then(|time| time.parse::<Timestamp>().ok());
        let window = -SLACK_SECONDS..=SLACK_SECONDS + TRANSFER_TIMEOUT.as_secs().cast_signed();
        size == batch.requests.len() as u64
            && created.is_some_and(|created| window.contains(&created.duration_since(batch.time).as_secs()))
            && taken.iter().all(|id| listed["id"] != *id)
    };
    let list = http.get(&format!("{PATH}?limit=1000")).await?;
    let listed = list["data"].as_array().ok_or_else(|| http.foreign_reply())?;
    Ok(listed.iter().find(fits).and_then(|listed| listed["id"].as_str()).map(str::to_owned))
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
    rows.map(Some).map_err(|_| Fault::unbilled(Next::Retry, "its results arrived incomplete".to_owned()))
}
