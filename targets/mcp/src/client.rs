//! A small blocking stdio client, for tests and for running a package's cases.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use capsmith::{Failure, FailureKind};
use rmcp::model::{ErrorCode, ProtocolVersion};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::schema::WRAPPER;

/// A session with a capsmith server, which is stopped when this is dropped.
///
/// A server that breaks the protocol gives a [`Failure`] with the code `mcp_protocol`.
pub struct Client {
    server: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
    last_id: u64,
}

impl Client {
    /// Starts `command` and shakes hands with it.
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let requests = server.stdin.take().expect("stdin is piped");
        let replies = BufReader::new(server.stdout.take().expect("stdout is piped"));
        let mut client = Self { server, requests, replies, last_id: 0 };
        let hello = json!({
            "protocolVersion": ProtocolVersion::V_2025_11_25,
            "capabilities": {},
            "clientInfo": { "name": "capsmith", "version": env!("CARGO_PKG_VERSION") },
        });
        client.request("initialize", hello).map_err(io::Error::other)?;
        client.send(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }))?;
        Ok(client)
    }

    /// The tools, as the server describes them.
    pub fn list(&mut self) -> Result<Vec<Value>, Failure> {
        Vec::deserialize(&self.request("tools/list", json!({}))?["tools"]).map_err(broken)
    }

    /// Calls the tool with the MCP name `tool`, and returns what its handler returned.
    pub fn call(&mut self, tool: &str, arguments: &Value) -> Result<Value, Failure> {
        let result = self.request("tools/call", json!({ "name": tool, "arguments": arguments }))?;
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

    fn request(&mut self, method: &str, params: Value) -> Result<Value, Failure> {
        self.last_id += 1;
        let id = self.last_id;
        self.send(&json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }))
            .map_err(broken)?;
        let mut line = String::new();
        if self.replies.read_line(&mut line).map_err(broken)? == 0 {
            return Err(broken("the server stopped"));
        }
        let mut reply: Value = serde_json::from_str(&line).map_err(broken)?;
        if let Some(error) = reply.get("error") {
            return Err(refusal(error));
        }
        if reply["id"] != id {
            return Err(broken(format!("a reply to another request: {reply}")));
        }
        Ok(reply["result"].take())
    }

    fn send(&mut self, message: &Value) -> io::Result<()> {
        self.requests.write_all(format!("{message}\n").as_bytes())
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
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
