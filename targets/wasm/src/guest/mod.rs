//! The guest's side of `sandboxed-tool`, as far as both WIT lines agree.

#[cfg_attr(feature = "wit-0-3", path = "wit_0_3.rs")]
#[cfg_attr(not(feature = "wit-0-3"), path = "wit_0_4.rs")]
mod line;

use capsmith::http::{Headers, Request, Response};
use capsmith::{Effects, Failure, Level, Table};

pub use line::bindings;

use bindings::exports::near::agent::tool;
use bindings::near::agent::host;

pub fn execute(table: &Table, request: tool::Request) -> tool::Response {
    let tool_id = crate::context::tool_id(request.context.as_deref());
    line::respond(tool_id.and_then(|id| table.call(&id, &request.params, &Imports)))
}

/// The host's functions, as a handler's effects.
struct Imports;

impl Effects for Imports {
    fn send(&self, request: Request) -> Result<Response, Failure> {
        let Request { method, url, headers, body, timeout_ms } = request;
        let reply = host::http_request(
            method.as_str(),
            &url,
            &Headers::from_iter(headers).into_json(),
            body.as_deref(),
            timeout_ms,
        )
        .map_err(|refusal| line::refused(refusal, method))?;
        let headers = Headers::from_json(reply.headers_json);
        Ok(Response { status: reply.status, headers, body: reply.body })
    }

    fn log(&self, level: Level, message: &str) {
        let level = match level {
            Level::Trace => host::LogLevel::Trace,
            Level::Debug => host::LogLevel::Debug,
            Level::Info => host::LogLevel::Info,
            Level::Warn => host::LogLevel::Warn,
            Level::Error => host::LogLevel::Error,
        };
        host::log(level, message);
    }

    fn has_secret(&self, handle: &str) -> bool {
        host::secret_exists(handle)
    }
}
