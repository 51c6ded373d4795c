//! A small blocking client, for tests, the benchmark and running a package's cases.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use capsmith::{Failure, FailureKind};
use rmcp::model::{ErrorCode, ProtocolVersion};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::schema::WRAPPER;

type Outcomes = Vec<Result<Value, Failure>>;

/// Carries messages to a server and back, in any order.
pub trait Transport: Send {
    /// Sends messages, each on a line of its own.
    fn send(&mut self, lines: &str) -> io::Result<()>;

    /// The next message, or nothing once the server has stopped.
    fn receive(&mut self) -> io::Result<String>;
}

/// A server's standard output and input.
impl<R: BufRead + Send, W: Write + Send> Transport for (R, W) {
    fn send(&mut self, lines: &str) -> io::Result<()> {
        self.1.write_all(lines.as_bytes())
    }

    fn receive(&mut self) -> io::Result<String> {
        let mut line = String::new();
        self.0.read_line(&mut line).map(|_| line)
    }
}

/// A session with a capsmith server. One that it spawned is stopped when this is dropped.
///
/// A server that breaks the protocol gives a [`Failure`] with the code `mcp_protocol`.
pub struct Client {
    server: Option<Child>,
    transport: Box<dyn Transport>,
    next_id: u64,
}

impl Client {
    /// Starts `command` and shakes hands with it.
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let requests = server.stdin.take().expect("stdin is piped");
        let replies = BufReader::new(server.stdout.take().expect("stdout is piped"));
        Self { server: Some(server), transport: Box::new((replies, requests)), next_id: 1 }.greet()
    }

    /// Shakes hands with a server that is already running.
    pub fn over(transport: impl Transport + 'static) -> io::Result<Self> {
        Self { server: None, transport: Box::new(transport), next_id: 1 }.greet()
    }

    fn greet(mut self) -> io::Result<Self> {
        let hello = json!({
            "protocolVersion": ProtocolVersion::V_2025_11_25,
            "capabilities": {},
            "clientInfo": { "name": "capsmith", "version": env!("CARGO_PKG_VERSION") },
        });
        self.request("initialize", hello).map_err(io::Error::other)?;
        let greeted = json!({ "jsonrpc": "2.0", "method": "notifications/initialized" });
        self.transport.send(&format!("{greeted}\n"))?;
        Ok(self)
    }

    /// The tools, as the server describes them.
    pub fn list(&mut self) -> Result<Vec<Value>, Failure> {
        Vec::deserialize(&self.request("tools/list", json!({}))?["tools"]).map_err(broken)
    }

    /// Calls the tool with the MCP name `tool`, and returns what its handler returned.
    pub fn call(&mut self, tool: &str, arguments: &Value) -> Result<Value, Failure> {
        self.call_together(&[(tool, arguments)])?.remove(0)
    }

    /// Sends every call before it reads a reply, and returns their outcomes in order.
    pub fn call_together(&mut self, calls: &[(&str, &Value)]) -> Result<Outcomes, Failure> {
        let params = calls.iter().map(|(tool, it)| json!({ "name": tool, "arguments": it }));
        let results = self.exchange("tools/call", params.collect())?;
        Ok(results.into_iter().map(|result| returned(&result?)).collect())
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value, Failure> {
        self.exchange(method, vec![params])?.remove(0)
    }

    fn exchange(&mut self, method: &str, params: Vec<Value>) -> Result<Outcomes, Failure> {
        let ids = self.next_id..self.next_id + params.len() as u64;
        self.next_id = ids.end;
        let lines = ids.clone().zip(params).map(|(id, params)| {
            json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }).to_string()
                + "\n"
        });
        self.transport.send(&lines.collect::<String>()).map_err(broken)?;

        let mut outcomes = BTreeMap::new();
        for _ in ids.clone() {
            let line = self.transport.receive().map_err(broken)?;
            if line.is_empty() {
                return Err(broken("the server stopped"));
            }
            let mut reply: Value = serde_json::from_str(&line).map_err(broken)?;
            let error = reply.get("error").map(refusal);
            match reply["id"].as_u64().filter(|id| ids.contains(id) && !outcomes.contains_key(id)) {
                Some(id) => outcomes.insert(id, error.map_or(Ok(reply["result"].take()), Err)),
                None => return Err(error.unwrap_or(broken(format!("a stray reply: {reply}")))),
            };
        }
        Ok(outcomes.into_values().collect())
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        if let Some(server) = &mut self.server {
            let _ = server.kill();
            let _ = server.wait();
        }
    }
}

fn returned(result: &Value) -> Result<Value, Failure> {
    let text = result["content"][0]["text"].as_str().ok_or_else(|| broken("no text"))?;
    if result["isError"] == true {
        return Err(serde_json::from_str(text).unwrap_or_else(broken));
    }
    let value: Value = serde_json::from_str(text).map_err(broken)?;
    let structured = &result["structuredContent"];
    if *structured == value || *structured == json!({ WRAPPER: value }) {
        Ok(value)
    } else {
        Err(broken("the text and the structured content differ"))
    }
}

fn refusal(error: &Value) -> Failure {
    match Failure::deserialize(&error["data"]) {
        Ok(failure) => failure,
        Err(_) if error["code"] == ErrorCode::INVALID_PARAMS.0 => {
            Failure::input("invalid_parameters", error["message"].as_str().unwrap_or_default())
        }
        Err(_) => broken(error),
    }
}

fn broken(cause: impl ToString) -> Failure {
    Failure::new(FailureKind::Executor, "mcp_protocol", cause.to_string())
}
