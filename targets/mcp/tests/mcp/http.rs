//! Who may call over HTTP, and how the server fills up and stops.

use std::io::{BufRead, BufReader};
use std::net::TcpStream;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::{Running, Service, call, failure_in, fixture, read_http, refusal, send_http};

const TOKEN: &str = "0123456789abcdef";
const HOST: &str = "host: localhost";

struct Server {
    process: Running,
    address: String,
}

impl Server {
    fn start(command: &mut Command) -> Self {
        let mut process = command.args(["--http", "0"]).stderr(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(process.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
        let address = line.split('/').nth(2).expect(&line).to_owned();
        Self { process: Running(process), address }
    }

    fn post(&self, headers: &str, tool: &str, arguments: Value) -> TcpStream {
        let head = format!(
            "POST /mcp HTTP/1.1\n{headers}\ncontent-type: application/json\n\
             accept: application/json, text/event-stream\n\
             mcp-protocol-version: 2026-07-28\nmcp-method: tools/call\nmcp-name: {tool}"
        );
        send_http(&self.address, &head, &call(1, tool, arguments).to_string())
    }

    fn echo(&self, headers: &str) -> u16 {
        read_http(self.post(headers, "echo", json!({ "text": "hi" }))).0
    }

    fn health(&self) -> u16 {
        read_http(send_http(&self.address, "GET /healthz HTTP/1.1\nhost: pod", "")).0
    }
}

#[test]
fn host_and_origin_are_each_checked() {
    let server = Server::start(&mut fixture(
        "kit --allow-host mcp.example.com --allow-origin https://app.example.com",
    ));
    let from = |origin: &str| server.echo(&format!("{HOST}\norigin: {origin}"));
    assert_eq!(server.echo(HOST), 200);
    assert_eq!(server.echo("host: mcp.example.com"), 200);
    assert_eq!(server.echo("host: other.example.com"), 403);
    assert_eq!(from(&format!("http://{}", server.address)), 200);
    assert_eq!(from("https://app.example.com"), 200);
    for foreign in ["https://app.example.com:8443", "http://localhost:1", "null"] {
        assert_eq!(from(foreign), 403, "{foreign}");
    }
}

#[test]
fn a_token_that_is_set_is_required() {
    let server = Server::start(fixture("kit").env("CAPSMITH_MCP_TOKEN", format!("{TOKEN}\n")));
    assert_eq!(server.echo(HOST), 401);
    assert_eq!(server.echo(&format!("{HOST}\nauthorization: Bearer {TOKEN}0")), 401);
    assert_eq!(server.echo(&format!("{HOST}\nauthorization: Bearer {TOKEN}")), 200);
    assert_eq!(server.health(), 200);
}

#[test]
fn credentials_need_a_real_token_even_on_loopback() {
    assert!(refusal(&mut fixture("account --http 0")).contains("set CAPSMITH_MCP_TOKEN"));
    for weak in ["", "secret"] {
        let said = refusal(fixture("account --http 0").env("CAPSMITH_MCP_TOKEN", weak));
        assert!(said.contains("at least 16"));
    }
}

#[test]
fn a_remote_caller_cannot_start_a_sign_in() {
    let mut command = fixture("account");
    command.env("CAPSMITH_MCP_TOKEN", TOKEN).env("CAPSMITH_SECRET_EXAMPLE_CLIENT_ID", "app");
    let _service = Service::behind(&mut command);
    let server = Server::start(&mut command);
    let headers = format!("{HOST}\nauthorization: Bearer {TOKEN}");
    let (_, body) = read_http(server.post(&headers, "whoami", json!({ "paths": ["me"] })));
    let failure = failure_in(&body.parse().unwrap());
    assert_eq!((&failure["kind"], failure.get("sign_in_url")), (&json!("auth_required"), None));
}

#[test]
fn an_oversized_body_is_refused() {
    let server = Server::start(&mut fixture("kit"));
    let text = "x".repeat(16 << 20);
    assert_eq!(read_http(server.post(HOST, "echo", json!({ "text": text }))).0, 413);
    assert_eq!(server.echo(HOST), 200);
}

#[test]
fn a_full_server_refuses_until_a_caller_hangs_up() {
    let mut command = fixture("kit --max-calls 1");
    let service = Service::behind(&mut command);
    let server = Server::start(&mut command);
    let caller = server.post(HOST, "fetch", json!({ "paths": ["first", "second"] }));
    let first = service.next();
    assert_eq!((server.echo(HOST), server.health()), (503, 200));
    drop(caller);
    first.until_hung_up();
    while server.echo(HOST) == 503 {}
    assert!(!service.was_asked_again());
}

#[cfg(unix)]
#[test]
fn sigterm_fails_the_health_check_and_lets_calls_finish() {
    let terminate = |server: &Server| {
        let pid = server.process.0.id().to_string();
        assert!(Command::new("sh").args(["-c", "kill $0", &pid]).status().unwrap().success());
    };
    let waiting = Server::start(&mut fixture("kit --drain-delay 3600"));
    terminate(&waiting);
    while waiting.health() == 200 {}
    assert_eq!((waiting.health(), waiting.echo(HOST)), (503, 200));

    let mut command = fixture("kit --drain-delay 0");
    let service = Service::behind(&mut command);
    let mut server = Server::start(&mut command);
    let caller = server.post(HOST, "fetch", json!({ "paths": ["first"] }));
    let first = service.next();
    terminate(&server);
    while TcpStream::connect(&server.address).is_ok() {}
    first.answer("{}");
    let (status, body) = read_http(caller);
    assert!(status == 200 && body.contains(r#"{"done":true}"#), "{body}");
    assert!(server.process.0.wait().unwrap().success());
}
