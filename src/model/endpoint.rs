//! Where an HTTP provider listens, and the key that it is sent.

use std::fmt;
use std::net::IpAddr;

use reqwest::Url;

use super::{Flags, Provider};
use crate::base::{Error, Exit, Result};

const OLLAMA_PORT: u16 = 11434;

#[derive(Clone, Debug, PartialEq)]
pub struct Endpoint {
    base: Url,
    /// The name alone: the key is read when a client is made, and kept nowhere else.
    pub key_variable: Option<String>,
    needs_key: bool,
    /// The key is one provider's by default, and the address is not that provider's.
    is_key_borrowed: bool,
}

#[derive(Clone, Copy)]
pub enum BadAddress {
    NotHttp,
    HoldsPassword,
}

impl BadAddress {
    /// `flag` is the one with which the address was given.
    pub fn given_with(self, flag: &str) -> String {
        match self {
            Self::NotHttp => {
                format!("{flag} must be an http:// or https:// address, such as http://127.0.0.1:8080/v1")
            }
            Self::HoldsPassword => {
                format!("{flag} must hold no password; name the key's variable with --key-variable")
            }
        }
    }
}

impl fmt::Display for BadAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.given_with("--base-url"))
    }
}

impl Endpoint {
    /// `None` for a provider that is not reached over HTTP.
    pub fn resolve(provider: Provider, flags: &Flags) -> Result<Option<Self>> {
        let (usual_url, usual_variable) = match provider {
            Provider::Openai => ("https://api.openai.com/v1".to_owned(), Some("OPENAI_API_KEY")),
            Provider::Anthropic => ("https://api.anthropic.com".to_owned(), Some("ANTHROPIC_API_KEY")),
            Provider::Ollama => (ollama_url(&std::env::var("OLLAMA_HOST").unwrap_or_default()), None),
            Provider::Builtin | Provider::Claude | Provider::Command => return Ok(None),
        };
        // Whoever pastes the key itself here must not see it echoed.
        let is_name =
            |name: &String| name.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_');
        if !flags.key_variable.iter().all(is_name) {
            return Err(Error::input(
                "--key-variable takes the name of a variable in capitals, not the key itself",
            ));
        }
        let base = parse_base(provider, flags.base_url.as_deref().unwrap_or(&usual_url))?;
        let is_usual_host = Url::parse(&usual_url).is_ok_and(|usual| usual.host() == base.host());
        let named = flags.key_variable.as_deref();
        let mut endpoint = Self {
            base,
            is_key_borrowed: named.is_none() && !is_usual_host,
            // An empty name sends no key at all.
            key_variable: named.or(usual_variable).filter(|name| !name.is_empty()).map(str::to_owned),
            needs_key: named.is_some(),
        };
        endpoint.needs_key |= endpoint.is_vendor();
        Ok(Some(endpoint))
    }

    pub fn key(&self) -> Result<Option<String>> {
        let Some(name) = &self.key_variable else { return Ok(None) };
        let key = std::env::var(name).unwrap_or_default().trim().to_owned();
        match key.is_empty() {
            true if self.needs_key => Err(Error::input(format!("{name} is not set; export your key in it"))),
            true => Ok(None),
            false if key.chars().all(|c| c.is_ascii_graphic()) => Ok(Some(key)),
            false => {
                Err(Error::input(format!("{name} holds a character that no key has; copy the key again")))
            }
        }
    }

    /// Says which key is sent where, if one is.
    pub fn key_route(&self) -> Option<String> {
        let name = self.key_variable.as_ref().filter(|_| matches!(self.key(), Ok(Some(_))))?;
        let remark = if self.is_key_borrowed { ", which is not its provider's address" } else { "" };
        Some(format!("{name} goes to {}{remark}", self.address()))
    }

    pub fn borrowed_key_warning(&self) -> Option<String> {
        let route = self.key_route().filter(|_| self.is_key_borrowed)?;
        Some(format!("{route}; unset it, or name the key that is meant with --key-variable"))
    }

    pub fn url(&self, path: &str) -> Url {
        let (mut url, (path, query)) = (self.base.clone(), path.split_once('?').unwrap_or((path, "")));
        let queries = [self.base.query().unwrap_or_default(), query].join("&");
        url.set_query(Some(queries.trim_matches('&')).filter(|queries| !queries.is_empty()));
        url.set_path(&format!("{}/{path}", self.base.path().trim_end_matches('/')));
        url
    }

    /// Without the query, which some gateways use for a key.
    pub fn address(&self) -> String {
        format!("{}{}", self.base.origin().ascii_serialization(), self.base.path().trim_end_matches('/'))
    }

    pub fn is_loopback(&self) -> bool {
        let host = self.base.host_str().unwrap_or_default();
        let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
        host == "localhost" || address.is_ok_and(|address| address.to_canonical().is_loopback())
    }

    /// Whether this is OpenAI or Anthropic itself, and not a server that speaks its dialect.
    pub fn is_vendor(&self) -> bool {
        matches!(self.base.host_str(), Some("api.openai.com" | "api.anthropic.com"))
    }

    pub fn is_ollama_cloud(&self) -> bool {
        self.base.host_str() == Some("ollama.com")
    }

    pub fn is_encrypted(&self) -> bool {
        self.base.scheme() == "https"
    }
}

/// Takes an address with or without the paths that people paste along with it.
fn parse_base(provider: Provider, typed: &str) -> Result<Url> {
    let refuse = |reason| Error::because(Exit::BadInput, reason);
    let is_http = |url: &Url| matches!(url.scheme(), "http" | "https") && url.has_host();
    let mut url = Url::parse(typed).ok().filter(is_http).ok_or_else(|| refuse(BadAddress::NotHttp))?;
    if !url.username().is_empty() || url.password().is_some() {
        return Err(refuse(BadAddress::HoldsPassword));
    }
    let added_later: &[&str] = match provider {
        Provider::Openai => &["/chat/completions"],
        Provider::Anthropic => &["/messages", "/v1"],
        _ => &["/chat", "/api", "/v1"],
    };
    let typed_path = url.path().trim_end_matches('/');
    let path = added_later.iter().fold(typed_path, |path, end| path.strip_suffix(end).unwrap_or(path));
    let path = if typed_path.is_empty() && provider == Provider::Openai { "/v1" } else { path }.to_owned();
    url.set_path(&path);
    Ok(url)
}

/// `OLLAMA_HOST` may lack a scheme, a host or a port, and is often the address that the server binds.
fn ollama_url(host: &str) -> String {
    let host = host.trim().trim_end_matches('/');
    if host.contains("://") {
        return host.replace("//0.0.0.0", "//127.0.0.1");
    }
    let with_port = host.rsplit_once(':').and_then(|(name, port)| Some((name, port.parse().ok()?)));
    let (name, port) = with_port.unwrap_or((host, OLLAMA_PORT));
    let name = if matches!(name, "" | "0.0.0.0" | "[::]") { "127.0.0.1" } else { name };
    format!("http://{name}:{port}")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn endpoint(provider: Provider, url: &str) -> Result<Endpoint> {
        let flags = Flags { base_url: Some(url.to_owned()), ..Flags::default() };
        Endpoint::resolve(provider, &flags).map(Option::unwrap)
    }

    #[test]
    fn an_address_is_taken_however_it_was_pasted() {
        for (provider, typed, address) in [
            (Provider::Openai, "http://h.invalid", "http://h.invalid/v1"),
            (Provider::Openai, "http://h.invalid/x/v1/chat/completions?key=k", "http://h.invalid/x/v1"),
            (Provider::Anthropic, "http://h.invalid/v1/messages", "http://h.invalid"),
            (Provider::Ollama, " http://h.invalid:1/api/ ", "http://h.invalid:1"),
        ] {
            assert_eq!(endpoint(provider, typed).unwrap().address(), address);
        }
        for typed in ["localhost:8080", "ftp://h.invalid", "http://me:secret@h.invalid"] {
            assert!(endpoint(Provider::Openai, typed).is_err(), "{typed}");
        }
    }

    #[test]
    fn loopback_is_judged_by_the_whole_host() {
        let is_loopback = |url| endpoint(Provider::Ollama, url).unwrap().is_loopback();
        assert_eq!(["http://LOCALHOST:1", "http://127.0.0.2", "http://[::1]:1"].map(is_loopback), [true; 3]);
        assert_eq!(["http://localhost.invalid", "http://127.0.0.1.invalid"].map(is_loopback), [false; 2]);
    }

    #[test]
    fn ollama_host_is_read_in_each_of_its_forms() {
        let urls = ["", "0.0.0.0", ":11434", "http://0.0.0.0:11434/"].map(ollama_url);
        assert_eq!(urls, ["http://127.0.0.1:11434"; 4]);
    }
}
