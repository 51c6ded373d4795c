//! One call under way: the effects that its handler is lent, and what becomes of its result.

use std::any::Any;
use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use capsmith::declaration::Tool;
use capsmith::http::{Request, Response};
use capsmith::{Effects, Failure, FailureKind, Level};
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use crate::redact::Redactor;
use crate::{Host, auth, egress, lock};

const LOG_LINES: usize = 1000;
const LOG_LINE_BYTES: usize = 4096;
const MAY_HAVE_LANDED: &str = "The write may have landed: check before repeating it.";

pub enum Outcome {
    Result(String),
    /// The write at which a dry run stopped.
    HeldWrite(Request),
}

impl Outcome {
    pub fn into_json(self) -> String {
        let Request { method, url, headers, body, .. } = match self {
            Self::Result(json) => return json,
            Self::HeldWrite(request) => request,
        };
        let headers = BTreeMap::from_iter(headers);
        let body: Option<Value> = body.map(|body| {
            serde_json::from_slice(&body).unwrap_or_else(|_| String::from_utf8_lossy(&body).into())
        });
        let request = json!({ "method": method, "url": url, "headers": headers, "body": body });
        json!({ "dry_run": true, "request": request }).to_string()
    }
}

pub fn stopped_before(write: &Request) -> Failure {
    let message = format!("the dry run stopped before {} {}", write.method, write.url);
    Failure::operation("dry_run", message)
}

pub struct Call {
    pub host: Host,
    tool: usize,
    pub cancel: Option<CancellationToken>,
    /// Knows every secret that this call has used.
    pub redactor: Mutex<Redactor>,
    pub held_write: OnceLock<Request>,
    /// Whether a write went out and no reply told its fate.
    pub unsure_write: AtomicBool,
    /// Whether any request was refused before it was sent.
    pub refused: AtomicBool,
    log_lines: AtomicUsize,
}

impl Call {
    pub fn new(host: Host, tool: usize, cancel: Option<CancellationToken>) -> Arc<Self> {
        Arc::new(Self {
            host,
            tool,
            cancel,
            redactor: Mutex::default(),
            held_write: OnceLock::new(),
            unsure_write: AtomicBool::new(false),
            refused: AtomicBool::new(false),
            log_lines: AtomicUsize::new(0),
        })
    }

    pub fn tool(&self) -> &Tool {
        &self.host.declaration().tools[self.tool]
    }

    pub fn run(self: Arc<Self>, params: &str) -> Result<Outcome, Failure> {
        let handler = || self.host.settings().package.call(self.tool(), params, self.clone());
        let result = panic::catch_unwind(AssertUnwindSafe(handler))
            .unwrap_or_else(|payload| Err(panicked(&*payload)));
        // Whatever the handler made of the refusal, a dry run ends at its first write.
        if let Some(write) = self.held_write.get() {
            return Ok(Outcome::HeldWrite(write.clone()));
        }
        let output = result.map_err(|failure| self.explain(&failure))?;
        self.host.limits().check_output(&output)?;
        Ok(Outcome::Result(lock(&self.redactor).text(output)))
    }

    /// The failure without secrets, and with a warning that no handler can lose.
    fn explain(&self, failure: &Failure) -> Failure {
        let failure = lock(&self.redactor).failure(failure);
        if !self.unsure_write.load(Relaxed) || failure.message().contains("may have landed") {
            return failure;
        }
        let room = Failure::MESSAGE_LIMIT - MAY_HAVE_LANDED.len() - ". ".len();
        let cause: String = failure.message().chars().take(room).collect();
        let message = format!("{}. {MAY_HAVE_LANDED}", cause.trim_end().trim_end_matches('.'));
        Failure::new(failure.kind(), failure.code(), message)
    }
}

impl Effects for Call {
    fn send(&self, request: Request) -> Result<Response, Failure> {
        let reply = match self.held_write.get() {
            Some(write) => Err(stopped_before(write)),
            None => egress::send(self, &request),
        };
        let reply = reply.map_err(|failure| lock(&self.redactor).failure(&failure));
        if let Some(observer) = &self.host.settings().observer {
            observer(&request, &reply);
        }
        reply
    }

    fn log(&self, level: Level, message: &str) {
        if self.log_lines.fetch_add(1, Relaxed) >= LOG_LINES {
            return;
        }
        // Redacted before it is cut, so that the cut cannot leave half a secret.
        let line = || {
            let mut line = lock(&self.redactor).text(message.to_owned());
            line.truncate(line.floor_char_boundary(LOG_LINE_BYTES));
            line
        };
        match level {
            Level::Trace => tracing::trace!(target: "capsmith::tool", "{}", line()),
            Level::Debug => tracing::debug!(target: "capsmith::tool", "{}", line()),
            Level::Info => tracing::info!(target: "capsmith::tool", "{}", line()),
            Level::Warn => tracing::warn!(target: "capsmith::tool", "{}", line()),
            Level::Error => tracing::error!(target: "capsmith::tool", "{}", line()),
        }
    }

    fn has_secret(&self, handle: &str) -> bool {
        let mut named = self.tool().credentials.iter().filter(|it| it.handle == handle);
        named.any(|credential| {
            auth::available(&self.host, self.cancel.as_ref(), credential).is_some()
        })
    }
}

fn panicked(payload: &(dyn Any + Send)) -> Failure {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    let reason = text.or_else(|| payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
    Failure::new(FailureKind::Executor, "panic", format!("the tool panicked: {reason}"))
}
