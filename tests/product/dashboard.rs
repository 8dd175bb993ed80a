//! `warlock ui` over HTTP. The page itself is tested in a browser by `.ci/browser`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use crate::support::Sandbox;

struct Server {
    child: Child,
    /// `127.0.0.1:PORT`.
    address: String,
}

impl Server {
    fn start(sandbox: &Sandbox, flags: &[&str]) -> Self {
        let mut command = sandbox.command(Sandbox::BINARY, &[&["ui", "--port", "0"], flags].concat());
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut url = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut url).unwrap();
        let address = url.trim().trim_start_matches("http://").trim_end_matches('/').to_owned();
        assert!(address.starts_with("127.0.0.1:"), "{url}");
        Self { child, address }
    }

    fn port(&self) -> &str {
        self.address.rsplit(':').next().unwrap()
    }

    /// Gives the status and the whole response.
    fn send(&self, request_line: &str, headers: &[String]) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
        stream
            .write_all(format!("{request_line} HTTP/1.1\r\n{headers}Connection: close\r\n\r\n").as_bytes())
            .unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        (response[9..12].parse().unwrap(), response)
    }

    fn host(&self) -> String {
        format!("Host: {}", self.address)
    }

    fn get(&self, path: &str) -> String {
        let (status, response) = self.send(&format!("GET {path}"), &[self.host()]);
        assert_eq!(status, 200, "{response}");
        response.split_once("\r\n\r\n").unwrap().1.to_owned()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[test]
fn it_serves_the_dossier_of_the_command_line_as_the_files_are_now() {
    let sandbox = Sandbox::with_sample();
    sandbox.commit("Open the shop");
    let server = Server::start(&sandbox, &[]);
    assert!(server.get("/dossier.md").contains("Nothing is uncommitted"));
    sandbox.replace("shop/cart/basket.py", "12", "15");
    let mut served: serde_json::Value = serde_json::from_str(&server.get("/dossier.json")).unwrap();
    let printed = sandbox.warlock(&["recover", "--report", "json"]).json();
    served["captured_at"] = printed["captured_at"].clone();
    assert_eq!(served, printed);
    assert!(server.get("/").contains("/app.js") && server.get("/name") == "repo");
}

#[test]
fn it_answers_only_small_reads_from_its_own_page() {
    let sandbox = Sandbox::with_sample();
    let server = Server::start(&sandbox, &[]);
    let (host, port) = (server.host(), server.port());
    let with = |header: &str| vec![host.clone(), header.to_owned()];
    for (request_line, headers, expected) in [
        (
            "GET /dossier.json",
            vec![format!("Host: localhost:{port}"), format!("Origin: http://localhost:{port}")],
            200,
        ),
        ("GET /", with("Sec-Fetch-Site: cross-site"), 200),
        ("GET /dossier.json", vec![format!("Host: shop.invalid:{port}")], 403),
        ("GET /dossier.json", vec!["Host: 127.0.0.1".to_owned()], 403),
        ("GET /dossier.json", vec![], 403),
        ("GET /dossier.json", with("Origin: http://shop.invalid"), 403),
        ("GET /dossier.json", with("Origin: null"), 403),
        ("GET /dossier.json", with("Sec-Fetch-Site: same-site"), 403),
        ("GET /shop/cart/basket.py", vec![host.clone()], 404),
        ("DELETE /dossier.json", vec![host.clone()], 405),
        ("POST /dossier.json", with("Content-Length: 1000000"), 413),
        ("GET /", with(&format!("Cookie: {}", "a".repeat(40_000))), 431),
    ] {
        let (status, response) = server.send(request_line, &headers);
        assert_eq!(status, expected, "{request_line} {headers:.80?}");
        for promise in ["default-src 'none'", "frame-ancestors 'none'", "x-frame-options: DENY", "nosniff"] {
            assert!(response.contains(promise), "no {promise} in {response}");
        }
        assert!(status == 200 || !response.contains("basket"));
    }
}

#[test]
fn it_fails_at_once_on_a_busy_port_or_a_wrong_path() {
    let sandbox = Sandbox::with_sample();
    let server = Server::start(&sandbox, &[]);
    sandbox.warlock(&["ui", "--port", server.port()]).fails(1, "it is in use; choose another with --port");
    sandbox.warlock(&["ui", "--port", "0", "--test-log", "none.log"]).fails(2, "none.log");
    sandbox.warlock(&["ui", "--port", "70000"]).fails(1, "--port");
}

#[test]
fn its_revision_moves_with_git_and_a_test_log_that_comes_and_goes() {
    let sandbox = Sandbox::without_git();
    sandbox.write("cart.py", "GRAMS = 12\n");
    sandbox.write("../run.log", "3 passed\n");
    let server = Server::start(&sandbox, &["--test-log", "../run.log"]);
    let after = |change: &dyn Fn()| {
        // This waits for every earlier change, so that the revision is at rest.
        server.get("/dossier.md");
        let before = server.get("/revision");
        change();
        let dossier = server.get("/dossier.md");
        assert_ne!(server.get("/revision"), before);
        dossier
    };
    assert!(server.get("/dossier.md").contains("without git"));
    assert!(after(&|| _ = sandbox.git(&["init", "-qb", "main"])).contains("main with no commits"));
    assert!(after(&|| sandbox.commit("Weigh a basket")).contains("Weigh a basket"));
    let remove_log = || std::fs::remove_file(sandbox.path("../run.log")).unwrap();
    assert!(after(&remove_log).contains("left out for now"));
    assert!(after(&|| sandbox.write("../run.log", "7 failed\n")).contains("7 failed"));
}
