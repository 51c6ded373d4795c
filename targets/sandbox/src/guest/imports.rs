//! The `host` interface: all that a guest can do beyond computing.

use std::collections::BTreeMap;
use std::time::{Duration, Instant, SystemTime};

use capsmith::http::{Method, Request, Response};
use capsmith::{Failure, FailureKind, SharedEffects};
use wasmtime::Trap;
use wasmtime::component::{Linker, Lower};

use super::refusal::Refusal;
use super::wasi::Wasi;
use super::wit::{HttpResponse, LogLevel};
use crate::limits::{Limits, MemoryBudget};

/// Method, URL, headers as JSON, body, and timeout in milliseconds.
type HttpArguments = (String, String, String, Option<Vec<u8>>, Option<u32>);

/// The host's side of one call.
pub struct Call {
    effects: SharedEffects,
    started: Instant,
    time: Duration,
    pub memory: MemoryBudget,
    pub wasi: Wasi,
    /// The latest request that failed.
    pub refusal: Option<Refusal>,
    /// Whether a request that changes something may have reached its service.
    pub wrote: bool,
}

impl Call {
    pub fn new(effects: SharedEffects, limits: Limits) -> Self {
        Self {
            effects,
            started: Instant::now(),
            time: limits.time,
            memory: MemoryBudget::new(limits.memory_bytes),
            wasi: Wasi::empty(),
            refusal: None,
            wrote: false,
        }
    }

    /// The time until the deadline; after it, the trap that ends the call.
    pub fn time_left(&self) -> wasmtime::Result<Duration> {
        self.time.checked_sub(self.started.elapsed()).ok_or_else(|| Trap::Interrupt.into())
    }

    fn send(&mut self, arguments: HttpArguments, left: Duration) -> Result<Response, &Refusal> {
        let request = decode(arguments, left);
        let method = request.as_ref().map_or(Method::Get, |request| request.method);
        let reply = request
            .and_then(|request| self.effects.send(request))
            .map_err(|reason| &*self.refusal.insert(Refusal::new(reason, method)));
        self.wrote |= !method.is_read() && reply.as_ref().err().is_none_or(|why| why.was_sent());
        reply
    }
}

/// Defines `interface`. The WIT lines differ only in `HttpError`.
pub fn link<HttpError>(linker: &mut Linker<Call>, interface: &str) -> wasmtime::Result<()>
where
    HttpError: Lower + for<'a> From<&'a Refusal> + 'static,
{
    let mut host = linker.instance(interface)?;
    host.func_wrap("http-request", |mut store, arguments: HttpArguments| {
        let left = store.data().time_left()?;
        let reply = store.data_mut().send(arguments, left).map_err(HttpError::from);
        Ok((reply.map(|Response { status, headers, body }| HttpResponse {
            status,
            headers_json: headers.into_json(),
            body,
        }),))
    })?;
    host.func_wrap("log", |store, (level, message): (LogLevel, String)| {
        store.data().effects.log(level.into(), &message);
        Ok(())
    })?;
    host.func_wrap("secret-exists", |store, (handle,): (String,)| {
        Ok((store.data().effects.has_secret(&handle),))
    })?;
    host.func_wrap("now-millis", |_, (): ()| {
        Ok((u64::try_from(SystemTime::UNIX_EPOCH.elapsed()?.as_millis())?,))
    })?;
    // IronClaw itself answers these two so.
    host.func_wrap("workspace-read", |_, _: (String,)| Ok((None::<String>,)))?;
    host.func_wrap("tool-invoke", |_, _: (String, String)| {
        Ok((Err::<String, _>("a tool cannot call other tools"),))
    })
}

fn decode(arguments: HttpArguments, time_left: Duration) -> Result<Request, Failure> {
    let (method, url, headers, body, timeout_ms) = arguments;
    let denied = |why: &str| Failure::new(FailureKind::NetworkDenied, "request_denied", why);
    let method = Method::ALL
        .into_iter()
        .find(|known| known.as_str().eq_ignore_ascii_case(method.trim()))
        .ok_or_else(|| denied("the method must be GET, HEAD, POST, PUT, PATCH or DELETE"))?;
    let headers: BTreeMap<String, String> = serde_json::from_str(&headers)
        .map_err(|_| denied("a request's headers must be a JSON object of strings"))?;
    let left_ms = u32::try_from(time_left.as_millis() + 1).unwrap_or(u32::MAX);
    let timeout_ms = Some(timeout_ms.map_or(left_ms, |asked| asked.min(left_ms)));
    Ok(Request { method, url, headers: headers.into_iter().collect(), body, timeout_ms })
}
