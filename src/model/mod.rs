//! Asks a language model for JSON. Knows no repository.

mod batch;
mod budget;
mod certificate;
mod client;
mod detours;
mod endpoint;
mod failure;
mod fault;
mod flags;
mod http;
mod ledger;
mod listing;
mod meter;
mod offers;
mod pacing;
mod prices;
mod probe;
mod prompt;
mod providers;
mod reply;
mod retry;
mod settings;

use serde::{Deserialize, Serialize};

pub use batch::{Batch, BatchState, Upload};
pub use client::Client;
pub use endpoint::BadAddress;
pub use failure::{CapReached, Failure};
pub use flags::{Effort, Flags, Provider};
pub use ledger::{Call, Spent, Usage, dollars};
pub use listing::ListedModel;
pub use offers::{Offer, setup_help};
pub use prices::Prices;
pub use providers::anthropic::usage as anthropic_usage;
pub use retry::Throttle;
pub use settings::{DescriberChoice, MAX_INPUT_CHARS, Settings, Tier};

/// What a call is for. It chooses the tier, and is recorded in the ledger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pass {
    File,
    Directory,
    Escalation,
    Other,
}

#[derive(Clone, Debug)]
pub struct Request {
    pub pass: Pass,
    /// The part that many calls share, and that a provider may cache.
    pub system: String,
    pub user: String,
    /// Hosted providers want every property required, `additionalProperties: false` and no length limits.
    pub schema: serde_json::Value,
    /// For the answer alone; room to think is added where a model needs it.
    pub max_output_tokens: u32,
}
