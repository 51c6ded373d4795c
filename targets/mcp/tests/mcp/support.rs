//! The fixture server, a raw stdio session with it, and a service for its tools to call.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

pub fn fixture(arguments: &str) -> Command {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let target = std::env::var_os("CARGO_TARGET_DIR").map_or(PathBuf::from("target"), Into::into);
    let profile = if cfg!(debug_assertions) { "debug" } else { "release" };
    let mut command = Command::new(root.join(target).join(profile).join("examples/mcp_fixture"));
    command.args(arguments.split(' ')).env_remove("CAPSMITH_MCP_TOKEN");
    command.env("CAPSMITH_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join("mcp-signed-out"));
    command
}

/// What a server that refuses to start says.
pub fn refusal(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(!output.status.success() && output.stdout.is_empty(), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

/// A request in the stateless revision.
pub fn request(id: u64, method: &str, mut params: Value) -> Value {
    params["_meta"] = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params })
}

pub fn call(id: u64, tool: &str, arguments: Value) -> Value {
    request(id, "tools/call", json!({ "name": tool, "arguments": arguments }))
}

/// The fields of the tool error in `reply`.
pub fn failure_in(reply: &Value) -> Value {
    let result = &reply["result"];
    assert!(result["isError"] == true && result.get("structuredContent").is_none(), "{reply}");
    serde_json::from_str(result["content"][0]["text"].as_str().unwrap()).unwrap()
}

pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Session {
    pub server: Running,
    pub input: Option<ChildStdin>,
    output: BufReader<ChildStdout>,
}

impl Session {
    pub fn start(command: &mut Command) -> Self {
        let command = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = command.spawn().unwrap();
        let (input, output) = (server.stdin.take(), BufReader::new(server.stdout.take().unwrap()));
        Self { server: Running(server), input, output }
    }

    pub fn send(&mut self, line: impl ToString) {
        self.input.as_mut().unwrap().write_all((line.to_string() + "\n").as_bytes()).unwrap();
    }

    pub fn reply(&mut self) -> Value {
        let mut line = String::new();
        self.output.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap_or_else(|_| panic!("not a message: {line:?}"))
    }

    pub fn ask(&mut self, line: impl ToString) -> Value {
        self.send(line);
        self.reply()
    }

    /// Ends the input, and returns the replies that follow.
    pub fn finish(mut self) -> Vec<Value> {
        self.input = None;
        let lines = self.output.lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap());
        let replies = lines.collect();
        assert!(self.server.0.wait().unwrap().success());
        replies
    }
}

/// Stands in for example.com. A request is answered only when the test says so.
pub struct Service(TcpListener);

pub struct Asked {
    pub head: String,
    stream: TcpStream,
}

impl Service {
    pub fn behind(command: &mut Command) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let to = listener.local_addr().unwrap();
        let routes = format!("api.example.com=http://{to},login.example.com=http://{to}");
        command.env("CAPSMITH_ROUTE", routes);
        Self(listener)
    }

    pub fn next(&self) -> Asked {
        let (stream, _) = self.0.accept().unwrap();
        let lines = BufReader::new(&stream).lines().map(Result::unwrap);
        let head = lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
        Asked { head, stream }
    }

    pub fn was_asked_again(&self) -> bool {
        self.0.set_nonblocking(true).unwrap();
        self.0.accept().is_ok()
    }
}

impl Asked {
    pub fn answer(mut self, body: &str) {
        let head = "HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-type: application/json";
        write!(self.stream, "{head}\r\ncontent-length: {}\r\n\r\n{body}", body.len()).unwrap();
        self.until_hung_up();
    }

    pub fn until_hung_up(mut self) {
        let _ = self.stream.read_to_end(&mut Vec::new());
    }
}

/// Sends one HTTP request, given without its length and last blank line.
pub fn send_http(address: &str, head: &str, body: &str) -> TcpStream {
    let mut stream = TcpStream::connect(address).unwrap();
    let head = format!("{head}\nconnection: close\ncontent-length: {}\n\n", body.len());
    // A server may refuse before it has read everything.
    let _ = stream.write_all((head.replace('\n', "\r\n") + body).as_bytes());
    stream
}

/// The status and body of the response.
pub fn read_http(mut stream: TcpStream) -> (u16, String) {
    let mut text = String::new();
    let _ = stream.read_to_string(&mut text);
    (text[9..12].parse().unwrap(), text.split_once("\r\n\r\n").unwrap().1.to_owned())
}
