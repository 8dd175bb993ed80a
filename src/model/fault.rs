//! Why one request brought no reply, whether it may cost money, and what to do next.

use std::time::Duration;

use crate::base::{secrets, text};

#[derive(Debug)]
pub struct Fault {
    pub message: String,
    pub next: Next,
    pub may_be_billed: bool,
    /// Where an HTTP server answered.
    pub status: Option<u16>,
    /// What the model had said, where a server refuses its reply for not fitting the schema.
    pub failed_generation: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    /// The server refused an option, and the request does without it now.
    Resend,
    Retry,
    /// Retry, and hold back every worker meanwhile, for as long as the provider says.
    Pause(Option<Duration>),
    /// Retry, and end the run if that fails.
    Reconnect,
    /// Fail this call, which is no sign that the next will fail.
    FailPrompt,
    FailCall,
    EndRun,
}

impl Fault {
    pub fn unbilled(next: Next, message: String) -> Self {
        Self { message, next, may_be_billed: false, status: None, failed_generation: None }
    }

    pub fn maybe_billed(next: Next, message: String) -> Self {
        Self { message, next, may_be_billed: true, status: None, failed_generation: None }
    }

    pub fn fatal(message: String) -> Self {
        Self::unbilled(Next::EndRun, message)
    }

    pub fn oversize(limit: usize) -> Self {
        let limit = text::size(limit as u64);
        Self::maybe_billed(
            Next::FailCall,
            format!("the reply is over {limit}, so it was dropped; check the model"),
        )
    }

    pub fn timed_out(who: &str, timeout: Duration) -> Self {
        let seconds = timeout.as_secs_f64();
        let message = format!("{who} timed out after {seconds} s; raise --call-timeout or lower --jobs");
        Self::maybe_billed(Next::Retry, message)
    }

    pub fn too_long(evidence: &str) -> Self {
        let remedy = "give the model a larger context, or state its size with --context-tokens";
        Self::unbilled(Next::FailPrompt, format!("{evidence}; {remedy}"))
    }

    /// Whether the provider found fault with the request, in any of these words.
    pub fn objects_to(&self, phrases: &[&str]) -> bool {
        self.next == Next::FailCall && !self.may_be_billed && mentions(&self.message, phrases)
    }

    pub fn is_not_found(&self) -> bool {
        self.status == Some(404)
    }

    /// A server can fail, or a gateway give up on it, after it has done what was asked.
    pub fn may_have_taken_effect(&self) -> bool {
        self.may_be_billed || matches!(self.status, Some(409 | 500..=528 | 530..))
    }
}

/// A provider's own words, fit for a one-line error.
pub fn quote(words: &str) -> String {
    let words = text::one_line(&secrets::mask(words));
    let words = if words.is_empty() { "no reason given" } else { words.trim_end_matches('.') };
    text::clip(words, 400).into_owned()
}

/// `phrases` are in lower case.
pub fn mentions(text: &str, phrases: &[&str]) -> bool {
    let text = text.to_lowercase();
    phrases.iter().any(|phrase| text.contains(phrase))
}
