//! A stand-in for a model, on loopback. It speaks the OpenAI, Ollama and Anthropic dialects, batches
//! included, gives each connection a thread, and records what it is asked.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

/// Names nothing, and shares a word with each file of [`super::SAMPLE`] and any file that has a "case".
pub const HONEST: &str = "Covers one case: a basket, a queue of letters, a stamp or the home banner.";

/// One question to the model, sent by itself or in a batch.
#[derive(Clone, Debug)]
pub struct Asked {
    /// Counts from 0, in order of arrival.
    pub number: usize,
    pub path: String,
    /// Names are in lower case.
    pub headers: BTreeMap<String, String>,
    pub body: Value,
    pub schema: Value,
    /// The system and user messages.
    pub text: String,
}

impl Asked {
    pub fn is_file_pass(&self) -> bool {
        self.schema["properties"].get("line").is_some()
    }

    pub fn is_directory_pass(&self) -> bool {
        self.schema["properties"].get("purpose").is_some()
    }
}

pub enum Reply {
    /// The request's schema, with this in every string and `false` in every boolean.
    Sentence(String),
    /// What the model says, word for word.
    Text(String),
    /// The same, stopped by the token limit.
    CutOff(String),
    /// A status, headers and a whole body.
    Http(u16, Vec<(&'static str, String)>, String),
    /// Closes the connection without an answer.
    HangUp,
}

impl Reply {
    pub fn honest() -> Self {
        Self::sentence(HONEST)
    }

    pub fn sentence(sentence: impl Into<String>) -> Self {
        Self::Sentence(sentence.into())
    }

    /// Its `retry-after` of 0 lets a test run through the retries without waiting.
    pub fn error(status: u16, message: &str) -> Self {
        let body = json!({"error": {"message": message}}).to_string();
        Self::Http(status, vec![("retry-after", "0".to_owned())], body)
    }
}

pub struct Model {
    /// `http://127.0.0.1:PORT`, which suits all three providers.
    pub url: String,
    server: Arc<Server>,
}

struct Server {
    script: Box<dyn Fn(&Asked) -> Reply + Send + Sync>,
    asked: Mutex<Vec<Asked>>,
    /// The result rows of each batch.
    batches: Mutex<Vec<Vec<String>>>,
    batches_held: AtomicBool,
    batches_hidden: AtomicBool,
    /// How the next upload fails, and whether its batch is taken all the same.
    upload_fault: Mutex<Option<(Reply, bool)>>,
    running: AtomicUsize,
    peak: AtomicUsize,
    stopped: AtomicBool,
}

impl Model {
    pub fn honest() -> Self {
        Self::new(|_| Reply::honest())
    }

    /// `script` runs on the request's own thread, so it may block.
    pub fn new(script: impl Fn(&Asked) -> Reply + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let server = Arc::new(Server {
            script: Box::new(script),
            asked: Mutex::default(),
            batches: Mutex::default(),
            batches_held: AtomicBool::default(),
            batches_hidden: AtomicBool::default(),
            upload_fault: Mutex::default(),
            running: AtomicUsize::default(),
            peak: AtomicUsize::default(),
            stopped: AtomicBool::default(),
        });
        let shared = Arc::clone(&server);
        thread::spawn(move || {
            for stream in listener.incoming().flatten().take_while(|_| !shared.stopped.load(SeqCst)) {
                let server = Arc::clone(&shared);
                thread::spawn(move || server.serve(stream));
            }
        });
        Self { url, server }
    }

    /// `command`, then the flags that choose this model as `stand-in` over the OpenAI dialect, and `--yes`.
    pub fn args<'a>(&'a self, command: &[&'a str]) -> Vec<&'a str> {
        self.args_for("openai", command)
    }

    pub fn args_for<'a>(&'a self, provider: &'a str, command: &[&'a str]) -> Vec<&'a str> {
        [command, &["--provider", provider, "--model", "stand-in", "--base-url", &self.url, "--yes"]].concat()
    }

    /// A `[model]` section that makes the same choice.
    pub fn config(&self, provider: &str) -> String {
        format!("[model]\nprovider = \"{provider}\"\nmodel = \"stand-in\"\nbase_url = \"{}\"\n", self.url)
    }

    pub fn asked(&self) -> Vec<Asked> {
        self.server.asked.lock().unwrap().clone()
    }

    pub fn file_passes(&self) -> Vec<Asked> {
        self.asked().into_iter().filter(Asked::is_file_pass).collect()
    }

    pub fn directory_passes(&self) -> Vec<Asked> {
        self.asked().into_iter().filter(Asked::is_directory_pass).collect()
    }

    pub fn forget(&self) {
        self.server.asked.lock().unwrap().clear();
    }

    /// The most requests that were ever being answered at once.
    pub fn peak(&self) -> usize {
        self.server.peak.load(SeqCst)
    }

    /// While held, every batch is still in progress.
    pub fn hold_batches(&self, held: bool) {
        self.server.batches_held.store(held, SeqCst);
    }

    /// As from the key of another workspace.
    pub fn hide_batches(&self, hidden: bool) {
        self.server.batches_hidden.store(hidden, SeqCst);
    }

    pub fn fail_next_upload(&self, reply: Reply, is_taken: bool) {
        *self.server.upload_fault.lock().unwrap() = Some((reply, is_taken));
    }

    pub fn batches(&self) -> usize {
        self.server.batches.lock().unwrap().len()
    }
}

impl Drop for Model {
    fn drop(&mut self) {
        self.server.stopped.store(true, SeqCst);
        _ = TcpStream::connect(self.url.trim_start_matches("http://"));
    }
}

impl Server {
    fn serve(&self, mut stream: TcpStream) -> io::Result<()> {
        let mut reader = BufReader::new(&stream);
        let head: Vec<String> =
            (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let Some(path) = head.first().and_then(|line| line.split(' ').nth(1)) else { return Ok(()) };
        let pairs = head.iter().filter_map(|line| line.split_once(": "));
        let headers: BTreeMap<_, _> =
            pairs.map(|(name, value)| (name.to_lowercase(), value.to_owned())).collect();
        let mut body = vec![0; headers.get("content-length").map_or(0, |length| length.parse().unwrap())];
        reader.read_exact(&mut body)?;
        let reply = self.route(path, &headers, serde_json::from_slice(&body).unwrap_or_default());
        let Reply::Http(status, headers, body) = reply else { return Ok(()) };
        let headers: String = headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let length = body.len();
        let response = format!(
            "HTTP/1.1 {status} X\r\nconnection: close\r\ncontent-length: {length}\r\n{headers}\r\n{body}"
        );
        stream.write_all(response.as_bytes())
    }

    fn route(&self, path: &str, headers: &BTreeMap<String, String>, body: Value) -> Reply {
        let ok = |body: Value| Reply::Http(200, Vec::new(), body.to_string());
        if path == "/v1/messages/batches?limit=1000" {
            let batches = self.batches.lock().unwrap();
            let listed = batches.iter().enumerate().rev().map(|(number, rows)| {
                let counts = json!({"processing": rows.len(), "succeeded": 0});
                json!({"id": format!("msgbatch_{number}"), "created_at": jiff::Timestamp::now(), "request_counts": counts})
            });
            return ok(json!({"data": listed.collect::<Value>()}));
        }
        if path == "/v1/messages/batches" {
            let fault = match self.upload_fault.lock().unwrap().take() {
                Some((reply, false)) => return reply,
                fault => fault.map(|(reply, _)| reply),
            };
            let row = |item: &Value| {
                let result = match self.ask(path, headers, item["params"].clone()) {
                    Reply::Http(200, _, message) => {
                        json!({"type": "succeeded", "message": serde_json::from_str::<Value>(&message).unwrap()})
                    }
                    _ => json!({"type": "expired"}),
                };
                json!({"custom_id": item["custom_id"], "result": result}).to_string()
            };
            let rows = body["requests"].as_array().unwrap().iter().rev().map(row).collect();
            let mut batches = self.batches.lock().unwrap();
            batches.push(rows);
            let created =
                json!({"id": format!("msgbatch_{}", batches.len() - 1), "processing_status": "in_progress"});
            return fault.unwrap_or_else(|| ok(created));
        }
        if let Some(rest) = path.strip_prefix("/v1/messages/batches/msgbatch_") {
            let number: usize = rest.trim_end_matches("/results").parse().unwrap();
            let status = if self.batches_held.load(SeqCst) { "in_progress" } else { "ended" };
            return match self
                .batches
                .lock()
                .unwrap()
                .get(number)
                .filter(|_| !self.batches_hidden.load(SeqCst))
            {
                None => Reply::error(404, "no such batch"),
                Some(rows) if rest.ends_with("/results") => Reply::Http(200, Vec::new(), rows.join("\n")),
                Some(_) => ok(json!({"processing_status": status})),
            };
        }
        match path {
            "/v1/chat/completions" | "/api/chat" | "/v1/messages" | "/v1/messages/count_tokens" => {
                self.ask(path, headers, body)
            }
            "/v1/models" => {
                ok(json!({"data": [{"id": "stand-in"}, {"id": "stand-in-embed"}, {"id": "gpt-5-nano"}]}))
            }
            _ => Reply::error(404, "no such path"),
        }
    }

    fn ask(&self, path: &str, headers: &BTreeMap<String, String>, body: Value) -> Reply {
        let schemas = [
            &body["response_format"]["json_schema"]["schema"],
            &body["format"],
            &body["output_config"]["format"]["schema"],
        ];
        let schema = schemas.into_iter().find(|schema| schema.is_object()).cloned().unwrap_or_default();
        let messages = body["messages"].as_array().unwrap().iter().map(|message| &message["content"]);
        let parts: Vec<&str> =
            [&body["system"][0]["text"]].into_iter().chain(messages).filter_map(Value::as_str).collect();
        let text = parts.join("\n");
        let asked = {
            let mut all = self.asked.lock().unwrap();
            let asked = Asked {
                number: all.len(),
                path: path.to_owned(),
                headers: headers.clone(),
                body,
                schema,
                text,
            };
            all.push(asked.clone());
            asked
        };
        self.peak.fetch_max(self.running.fetch_add(1, SeqCst) + 1, SeqCst);
        let reply = (self.script)(&asked);
        self.running.fetch_sub(1, SeqCst);
        match reply {
            Reply::Sentence(sentence) => envelope(&asked, &fill(&asked.schema, &sentence).to_string(), false),
            Reply::Text(text) => envelope(&asked, &text, false),
            Reply::CutOff(text) => envelope(&asked, &text, true),
            other => other,
        }
    }
}

pub fn fill(schema: &Value, sentence: &str) -> Value {
    match (schema["properties"].as_object(), schema["type"].as_str()) {
        (Some(properties), _) => {
            properties.iter().map(|(name, inner)| (name.clone(), fill(inner, sentence))).collect()
        }
        (_, Some("object")) => json!({}),
        (_, Some("array")) => json!([]),
        (_, Some("boolean")) => json!(false),
        _ => schema["enum"].get(0).cloned().unwrap_or_else(|| json!(sentence)),
    }
}

/// Every answer takes a token for three bytes of its prompt, and 20 for itself.
fn envelope(asked: &Asked, text: &str, cut_off: bool) -> Reply {
    let (input, output) = (asked.text.len() / 3, 20);
    let message = json!({"role": "assistant", "content": text});
    let reason = if cut_off { "length" } else { "stop" };
    let body = match asked.path.as_str() {
        "/v1/chat/completions" => json!({
            "choices": [{"message": message, "finish_reason": reason}],
            "usage": {"prompt_tokens": input, "completion_tokens": output},
        }),
        "/api/chat" => {
            json!({"message": message, "done_reason": reason, "prompt_eval_count": input, "eval_count": output})
        }
        "/v1/messages/count_tokens" => json!({"input_tokens": input}),
        _ => json!({
            "model": "the-name-behind-the-alias",
            "content": [{"type": "text", "text": text}],
            "stop_reason": if cut_off { "max_tokens" } else { "end_turn" },
            "usage": {"input_tokens": input, "output_tokens": output},
        }),
    };
    Reply::Http(200, Vec::new(), body.to_string())
}
