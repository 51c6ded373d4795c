//! A hand-built package, and ways to call it.

mod provider;
mod server;

use std::io;
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use capsmith::declaration::Tool;
use capsmith::http::Request;
use capsmith::{Declaration, Effects, Failure, Package, SharedEffects};
use capsmith_native::{Host, HostBuilder, Limits};
use serde_json::{Value, json};

pub use provider::{Provider, client};
pub use server::{Seen, Server, hang_up};

pub const API: &str = "https://api.example.test";
pub const SECRET: &str = "s3cret/+token=value";

/// Far longer than a test may take.
pub const AGES: Duration = Duration::from_secs(3600);

type Handler = dyn Fn(Value, &dyn Effects) -> Result<Value, Failure> + Send + Sync;

/// The package `notes`, with one tool, `run`.
pub struct Notes {
    declaration: Value,
    handler: Box<Handler>,
}

struct Ready(Declaration, Box<Handler>);

impl Package for Ready {
    fn declaration(&self) -> &Declaration {
        &self.0
    }

    fn call(&self, _: &Tool, params: &str, effects: SharedEffects) -> Result<String, Failure> {
        self.1(serde_json::from_str(params).unwrap(), &*effects).map(|result| result.to_string())
    }
}

impl Notes {
    /// The tool may reach [`API`]. It sends the request that its params describe.
    pub fn new() -> Self {
        let tool = json!({
            "id": "notes.run", "name": "run", "description": "", "input_schema": {},
            "effects": ["network", "use_secret"], "default_permission": "allow",
            "network_targets": [{ "host_pattern": "api.example.test", "scheme": "https" }],
        });
        let declaration = json!({
            "id": "notes", "name": "Notes", "version": "1", "description": "", "tools": [tool],
        });
        Self { declaration, handler: Box::new(relay) }
    }

    /// Sets a key of the tool's manifest entry.
    pub fn with(mut self, key: &str, value: Value) -> Self {
        self.declaration["tools"][0][key] = value;
        self
    }

    pub fn with_auth(mut self, vendor: &str, recipe: Value) -> Self {
        self.declaration["auth"][vendor] = recipe;
        self
    }

    /// Gives the tool a bearer credential for [`API`].
    pub fn with_token(self) -> Self {
        self.with("credentials", json!([credential(json!({ "host": "api.example.test" }))]))
    }

    pub fn handled_by(
        mut self,
        handler: impl Fn(Value, &dyn Effects) -> Result<Value, Failure> + Send + Sync + 'static,
    ) -> Self {
        self.handler = Box::new(handler);
        self
    }

    /// A host that knows nothing of this machine, and hardly waits between retries.
    pub fn host(self) -> HostBuilder {
        LazyLock::force(&LOG);
        let package = Ready(serde_json::from_value(self.declaration).unwrap(), self.handler);
        Host::builder(package).isolated().limits(quick())
    }

    /// A host that sends all its requests to `server`.
    pub fn routed_to(self, server: &Server) -> HostBuilder {
        self.host().route(format!("*={}", server.url)).secret("token", SECRET)
    }
}

pub fn quick() -> Limits {
    Limits { first_backoff: Duration::from_millis(1), ..Limits::default() }
}

pub fn credential(audience: Value) -> Value {
    json!({
        "handle": "token", "vendor": "acme", "scopes": ["read", "write"], "audience": audience,
        "injection": { "type": "header", "name": "Authorization", "prefix": "Bearer " },
    })
}

/// Sends the request that `params` describe, and returns the whole reply.
pub fn relay(params: Value, effects: &dyn Effects) -> Result<Value, Failure> {
    let method = serde_json::from_value(params.get("method").cloned().unwrap_or("GET".into()));
    let mut request = Request::new(method.unwrap(), params["url"].as_str().unwrap_or(API));
    request.headers = serde_json::from_value(params["headers"].clone()).unwrap_or_default();
    request.body = params["body"].as_str().map(Into::into);
    request.timeout_ms = params["timeout_ms"].as_u64().map(|ms| ms as u32);
    let reply = effects.send(request)?;
    let reply = if params["must_succeed"] == true { reply.success()? } else { reply };
    let body = String::from_utf8_lossy(&reply.body);
    Ok(json!({ "status": reply.status, "headers": reply.headers.to_map(), "body": body }))
}

pub fn run(host: &Host, params: Value) -> Result<Value, Failure> {
    host.call_json("run", &params.to_string()).map(|json| serde_json::from_str(&json).unwrap())
}

pub fn get(host: &Host, url: &str) -> Result<Value, Failure> {
    run(host, json!({ "url": url }))
}

/// The failure's `kind/code`.
#[track_caller]
pub fn fault<T: std::fmt::Debug>(result: Result<T, Failure>) -> String {
    let failure = result.unwrap_err();
    format!("{}/{}", failure.kind(), failure.code())
}

#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<u8>>>);

impl io::Write for Log {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

static LOG: LazyLock<Log> = LazyLock::new(|| {
    let log = Log::default();
    let writer = log.clone();
    tracing_subscriber::fmt().with_ansi(false).with_writer(move || writer.clone()).init();
    log
});

/// The lines with `marker` in them, from all that the tests have logged.
pub fn logged(marker: &str) -> Vec<String> {
    let log = LOG.0.lock().unwrap().clone();
    let log = String::from_utf8(log).unwrap();
    log.lines().filter(|line| line.contains(marker)).map(str::to_owned).collect()
}
