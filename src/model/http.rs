//! One HTTP request, and what its failure means for the run.

use std::error::Error as _;
use std::time::Duration;

use reqwest::header::{HeaderMap, HeaderValue};
use reqwest::{Method, Response};
use serde_json::Value;

use super::endpoint::Endpoint;
use super::fault::{self, Fault, Next};
use super::reply::REPLY_LIMIT;
use super::{Provider, Settings, certificate};
use crate::base::{Error, Result, Warnings, secrets, text};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

pub struct Http {
    client: reqwest::Client,
    pub endpoint: Endpoint,
    pub warnings: Warnings,
    key: Option<String>,
    timeout: Duration,
}

impl Http {
    pub fn new(settings: &Settings, endpoint: &Endpoint, warnings: &Warnings) -> Result<Self> {
        let key = endpoint.key()?;
        warnings.add_all(endpoint.borrowed_key_warning());
        if key.is_some() && !endpoint.is_encrypted() && !endpoint.is_loopback() {
            warnings.add(format!("your key goes unencrypted to {}; use https", endpoint.address()));
        }
        #[expect(deprecated, reason = "ring has no post-quantum key exchange, but it builds without cmake")]
        let tls = rustls::crypto::ring::default_provider();
        // It is an error only if a provider is installed already.
        _ = tls.install_default();
        let mut builder = reqwest::Client::builder()
            .user_agent(concat!("warlock/", env!("CARGO_PKG_VERSION")))
            .default_headers(headers(settings.provider, key.as_deref()))
            // A redirect would carry the key and the code to a host that the user never chose.
            .redirect(reqwest::redirect::Policy::none())
            .connect_timeout(CONNECT_TIMEOUT);
        if endpoint.is_loopback() {
            builder = builder.no_proxy();
            if !endpoint.is_encrypted() {
                // Loading the system's certificates is slow, and fails on a machine that has none.
                builder = builder.tls_certs_only([]);
            }
        }
        let client = builder
            .build()
            .map_err(|cause| Error::incomplete(format!("cannot set up HTTP: {}", root(&cause))))?;
        Ok(Self {
            client,
            endpoint: endpoint.clone(),
            warnings: warnings.clone(),
            key,
            timeout: settings.timeout,
        })
    }

    pub async fn post(&self, path: &str, body: &Value) -> Result<Value, Fault> {
        self.json(self.send(Method::POST, path, Some(body), self.timeout).await?).await
    }

    pub async fn get(&self, path: &str) -> Result<Value, Fault> {
        self.json(self.send(Method::GET, path, None, self.timeout).await?).await
    }

    /// Succeeds only with a 2xx status.
    pub async fn send(
        &self,
        method: Method,
        path: &str,
        body: Option<&Value>,
        timeout: Duration,
    ) -> Result<Response, Fault> {
        let mut request = self.client.request(method, self.endpoint.url(path)).timeout(timeout);
        if let Some(body) = body {
            request = request.json(body);
        }
        let response = request.send().await.map_err(|cause| self.broken(&cause))?;
        if response.status().is_success() {
            return Ok(response);
        }
        let (status, wait) = (response.status().as_u16(), retry_after(response.headers()));
        let body = self.read(response, REPLY_LIMIT).await.unwrap_or_default();
        Err(self.refusal(status, wait, &String::from_utf8_lossy(&body)))
    }

    pub async fn read(&self, mut response: Response, limit: usize) -> Result<Vec<u8>, Fault> {
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(|cause| self.broken(&cause))? {
            body.extend_from_slice(&chunk);
            if body.len() > limit {
                return Err(Fault::oversize(limit));
            }
        }
        Ok(body)
    }

    pub async fn json(&self, response: Response) -> Result<Value, Fault> {
        let body = self.read(response, REPLY_LIMIT).await?;
        let body = self.without_key(&String::from_utf8_lossy(&body));
        let reply: Value = serde_json::from_str(&body).map_err(|_| self.foreign_reply())?;
        // Some gateways pass an error on under a 200, and put it in the choice if the model had begun.
        let status =
            |error: &Value| error["code"].as_u64().and_then(|code| code.try_into().ok()).unwrap_or(500);
        match (&reply["error"], &reply["choices"][0]) {
            (error, _) if !error.is_null() => Err(self.refusal(status(error), None, &body)),
            (_, choice) if !choice["error"].is_null() => {
                let fault = self.refusal(status(&choice["error"]), None, &choice.to_string());
                Err(Fault { may_be_billed: true, ..fault })
            }
            _ => Ok(reply),
        }
    }

    pub fn foreign_reply(&self) -> Fault {
        let address = self.endpoint.address();
        Fault::maybe_billed(
            Next::FailCall,
            format!("{address} did not answer in this provider's format; check --provider and --base-url"),
        )
    }

    /// A server may echo the key. One too short to be a secret, as local servers are given, is just a word.
    pub fn without_key(&self, text: &str) -> String {
        let key = self.key.as_deref().filter(|key| key.len() >= 8);
        key.map_or_else(|| text.to_owned(), |key| text.replace(key, secrets::MASK))
    }

    fn broken(&self, cause: &reqwest::Error) -> Fault {
        let address = self.endpoint.address();
        if let Some(problem) = certificate::problem(cause) {
            Fault::fatal(format!("the TLS certificate of {address} {problem}"))
        } else if cause.is_connect() {
            Fault::unbilled(
                Next::Reconnect,
                format!("cannot reach {address}: {}; start the server or check --base-url", root(cause)),
            )
        } else if cause.is_timeout() {
            Fault::timed_out(&address, self.timeout)
        } else {
            Fault::maybe_billed(Next::Retry, format!("the connection to {address} broke: {}", root(cause)))
        }
    }

    fn refusal(&self, status: u16, wait: Option<Duration>, body: &str) -> Fault {
        let mut body = self.without_key(body);
        // It is the model's own text, so its words say nothing of what went wrong.
        let failed_generation = take_failed_generation(&mut body);
        let said = format!("{} answered {status}: {}", self.endpoint.address(), fault::quote(&reason(&body)));
        let mentions = |phrases: &[&str]| fault::mentions(&body, phrases);
        let spend_limit =
            ["spend_limit", "spend limit", "usage limits", "insufficient_quota", "credit balance"];
        let no_model =
            ["model_not_found", "invalid model", "unknown model", "not a valid model", "model not found"];
        let too_long = ["context length", "context size", "context_length", "context window", "too long"];
        // Google answers a bad key with a 400.
        let bad_key = ["api_key_invalid", "api key not valid", "api key expired", "valid api key"];
        let fault = match if status == 400 && mentions(&bad_key) { 401 } else { status } {
            _ if status == 402 || mentions(&spend_limit) => {
                Fault::fatal(format!("{said}; a spend limit is reached, so raise it with the provider"))
            }
            401 | 403 => Fault::fatal(match (&self.endpoint.key_variable, &self.key) {
                (Some(name), Some(_)) => format!("{said}; check the key in {name}"),
                (Some(name), None) => format!("{said}; export your key in {name}"),
                (None, _) => format!("{said}; name the key's variable with --key-variable"),
            }),
            404 => Fault::fatal(format!("{said}; check --model and --base-url")),
            _ if mentions(&no_model) => Fault::fatal(format!("{said}; check --model")),
            300..=399 | 405 | 407 => Fault::fatal(format!("{said}; check --base-url")),
            429 | 529 => Fault::unbilled(Next::Pause(wait), said),
            _ if status == 413 || mentions(&too_long) && status < 504 => Fault::too_long(&said),
            408 | 409 | 500.. if wait.is_some() => Fault::unbilled(Next::Pause(wait), said),
            408 | 409 | 500.. => Fault::unbilled(Next::Retry, said),
            _ => Fault::unbilled(Next::FailCall, said),
        };
        // A gateway that gives up on the model does not stop it.
        Fault {
            status: Some(status),
            may_be_billed: matches!(status, 408 | 504 | 524),
            failed_generation,
            ..fault
        }
    }
}

fn take_failed_generation(body: &mut String) -> Option<String> {
    let mut parsed: Value = serde_json::from_str(body).ok()?;
    let generation = parsed.get_mut("error")?.as_object_mut()?.remove("failed_generation")?;
    *body = parsed.to_string();
    generation.as_str().map(str::to_owned)
}

/// What an error's body says, with what a gateway passes on from the provider behind it.
fn reason(body: &str) -> String {
    let parsed: Value = serde_json::from_str(body).unwrap_or_default();
    let parsed = parsed.get(0).unwrap_or(&parsed);
    let places = [&parsed["error"]["message"], &parsed["error"], &parsed["message"], &parsed["detail"]];
    let own =
        places.into_iter().find_map(|place| place.as_str().filter(|said| !said.is_empty())).unwrap_or(body);
    match parsed["error"]["metadata"]["raw"].as_str() {
        Some(passed_on) => format!("{}: {}", own.trim_end_matches('.'), reason(passed_on)),
        None => own.to_owned(),
    }
}

fn headers(provider: Provider, key: Option<&str>) -> HeaderMap {
    let mut headers = HeaderMap::new();
    let (name, scheme) = match provider {
        Provider::Anthropic => {
            headers.insert("anthropic-version", HeaderValue::from_static("2023-06-01"));
            ("x-api-key", "")
        }
        _ => ("authorization", "Bearer "),
    };
    if let Some(mut value) = key.and_then(|key| HeaderValue::from_str(&format!("{scheme}{key}")).ok()) {
        value.set_sensitive(true);
        headers.insert(name, value);
    }
    headers
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let header = |name| Some(headers.get(name)?.to_str().ok()?.trim());
    let until_date = |date| {
        let date = jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(date).ok()?;
        Some(date.duration_since(jiff::Timestamp::now()).as_secs_f64().max(0.0))
    };
    let precise = header("retry-after-ms").and_then(|value| value.parse::<f64>().ok()).map(|ms| ms / 1000.0);
    let seconds = precise
        .or_else(|| header("retry-after").and_then(|value| value.parse().ok().or_else(|| until_date(value))));
    Duration::try_from_secs_f64(seconds?).ok()
}

/// The innermost cause, which unlike the outer ones never quotes the URL.
fn root(error: &reqwest::Error) -> String {
    let innermost = std::iter::successors(error.source(), |cause| (*cause).source()).last();
    innermost.map_or_else(|| "no reason given".to_owned(), |cause| text::one_line(&cause.to_string()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_read_in_each_of_its_forms() {
        let wait = |name, value: &str| {
            let mut headers = HeaderMap::new();
            headers.insert(name, HeaderValue::from_str(value).unwrap());
            retry_after(&headers).map(|wait| wait.as_millis())
        };
        assert_eq!(wait("retry-after", "1.5"), Some(1500));
        assert_eq!(wait("retry-after-ms", "250"), Some(250));
        assert_eq!(wait("retry-after", "Wed, 21 Oct 2015 07:28:00 GMT"), Some(0));
        assert_eq!([wait("retry-after", "-1"), wait("retry-after", "soon")], [None; 2]);
    }
}
