//! As much of a client for the Language Server Protocol as it takes to ask one question at a time.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

pub struct Server {
    process: Child,
    replies: BufReader<ChildStdout>,
    last_id: u64,
}

impl Server {
    pub fn start(command: &mut Command, initialization: Value) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.spawn().expect("the server starts");
        let replies = BufReader::new(process.stdout.take().expect("it is piped"));
        let mut server = Self { process, replies, last_id: 0 };
        server.request::<Value>("initialize", initialization);
        server.notify("initialized", json!({}));
        server
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "method": method, "params": params }));
    }

    /// An error or an empty answer gives the default: servers refuse files that their build leaves out.
    pub fn request<T: DeserializeOwned + Default>(&mut self, method: &str, params: Value) -> T {
        self.last_id += 1;
        self.send(json!({ "id": self.last_id, "method": method, "params": params }));
        loop {
            let message = self.next_message();
            if message.get("method").is_none() {
                let result = Option::deserialize(&message["result"]);
                return result.expect("the answer follows the protocol").unwrap_or_default();
            }
        }
    }

    /// Reads on until a notification holds these words.
    pub fn wait_for(&mut self, words: &str) {
        while !self.next_message().to_string().contains(words) {}
    }

    /// The server may wait for an answer to a question of its own, so it gets an empty one.
    fn next_message(&mut self) -> Value {
        let message = self.receive();
        if let (Some(id), Some(_)) = (message.get("id"), message.get("method")) {
            self.send(json!({ "id": id, "result": null }));
        }
        message
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        let body = message.to_string();
        let input = self.process.stdin.as_mut().expect("it is piped");
        write!(input, "Content-Length: {}\r\n\r\n{body}", body.len()).expect("the server is running");
    }

    fn receive(&mut self) -> Value {
        let lines = self.replies.by_ref().lines().map_while(Result::ok);
        let headers: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
        let length = headers.iter().find_map(|header| header.strip_prefix("Content-Length: ")?.parse().ok());
        let mut body = vec![0; length.expect("the server is running")];
        self.replies.read_exact(&mut body).expect("the server is running");
        serde_json::from_slice(&body).expect("it sends JSON")
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.request::<Value>("shutdown", Value::Null);
            self.notify("exit", Value::Null);
        }
        _ = self.process.wait();
    }
}
