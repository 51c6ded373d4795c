//! A handler's request on its way out, and the reply on its way back.
//!
//! Each hop is judged ([`policy`]), given its credentials ([`inject`]), sent ([`network`]) and
//! perhaps sent again ([`retry`]).

mod address;
mod inject;
mod leak;
mod network;
mod policy;
mod redirect;
mod retry;
mod route;
mod strict;

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use capsmith::declaration::Credential;
use capsmith::http::{Request, Response};
use capsmith::{Failure, FailureKind};
use reqwest::StatusCode;

pub use network::{Network, Outbound, Reply};

use crate::auth::{self, Found};
use crate::call::{self, Call};
use crate::{lock, runtime};
use network::{Bounds, Fault};
use retry::Retries;

/// Reply headers that would hand a session or a secret to the handler.
const WITHHELD: [&str; 4] = ["set-cookie", "set-cookie2", "authorization", "proxy-authorization"];

fn denied(code: &str, message: impl Into<String>) -> Failure {
    Failure::new(FailureKind::NetworkDenied, code, message)
}

pub fn send(call: &Call, request: &Request) -> Result<Response, Failure> {
    let settings = call.host.settings();
    let (outbound, declared) = admit(call, request).inspect_err(|_| {
        call.refused.store(true, Relaxed);
    })?;
    if settings.dry_run && !request.method.is_read() {
        return Err(call::stopped_before(call.held_write.get_or_init(|| request.clone())));
    }
    let limits = &settings.limits;
    let limits = if settings.strict_ironclaw { &strict::limits(limits) } else { limits };
    let asked = request.timeout_ms.map_or(Duration::MAX, |ms| Duration::from_millis(ms.into()));
    let mut journey = Journey {
        call,
        network: call.host.network()?,
        strict: settings.strict_ironclaw,
        credentials: call.tool().credentials.iter().collect(),
        started: Instant::now(),
        time: asked.min(limits.request_time),
        bounds: Bounds { time: limits.attempt_time, reply_bytes: limits.reply_bytes, declared },
        redirects: 0,
        write_in_doubt: false,
    };
    let reply = journey.follow(outbound);
    if journey.write_in_doubt {
        call.unsure_write.store(true, Relaxed);
    }
    deliver(call, reply?)
}

/// The checks on a request as the handler wrote it.
fn admit(call: &Call, request: &Request) -> Result<(Outbound, policy::Declared), Failure> {
    let outbound = policy::read(call.tool(), request)?;
    let declared = policy::judge(call.tool(), &outbound.url)?;
    if call.host.settings().strict_ironclaw {
        strict::check_request(&outbound, call.refused.load(Relaxed))?;
    }
    Ok((outbound, declared))
}

/// The reply as the handler may see it.
fn deliver(call: &Call, Reply { status, headers, body }: Reply) -> Result<Response, Failure> {
    let strict = call.host.settings().strict_ironclaw;
    let redactor = lock(&call.redactor);
    let shown = |name: &str| !(WITHHELD.contains(&name) || strict && strict::is_sensitive(name));
    let headers = headers.iter().filter(|(name, _)| shown(name.as_str())).map(|(name, value)| {
        (name.as_str(), redactor.text(String::from_utf8_lossy(value.as_bytes()).into_owned()))
    });
    let body = redactor.bytes(body);
    let body = if strict { strict::filter_reply(body)? } else { body };
    Ok(Response { status: status.as_u16(), headers: headers.collect(), body })
}

/// One request, through all its redirects and retries.
struct Journey<'call> {
    call: &'call Call,
    network: &'call Network,
    strict: bool,
    /// Those whose audience every hop so far was in.
    credentials: Vec<&'call Credential>,
    started: Instant,
    time: Duration,
    bounds: Bounds,
    redirects: usize,
    write_in_doubt: bool,
}

impl<'call> Journey<'call> {
    fn follow(&mut self, mut request: Outbound) -> Result<Reply, Failure> {
        let most = if self.strict { strict::REDIRECTS } else { redirect::MOST };
        loop {
            self.credentials.retain(|it| policy::in_audience(&it.audience, &request.url));
            let reply = self.hop(&request)?;
            let redactor = lock(&self.call.redactor);
            let Some(next) = redirect::next(&request, &reply, self.strict, &redactor) else {
                self.write_in_doubt &= reply.status.as_u16() >= 400;
                return Ok(reply);
            };
            // A service may redirect after doing the work, to where the result can be read.
            self.write_in_doubt |= !request.method.is_read() && next.method.is_read();
            self.redirects += 1;
            if self.redirects > most {
                return Err(denied("too_many_redirects", format!("more than {most} redirects")));
            }
            self.bounds.declared = policy::judge(self.call.tool(), &next.url)?;
            if self.strict {
                self.credentials.clear();
            }
            request = next;
        }
    }

    /// Sends `request` to one URL, as often as is safe and useful.
    fn hop(&mut self, request: &Outbound) -> Result<Reply, Failure> {
        let url = || lock(&self.call.redactor).text(request.url.to_string());
        let _span =
            tracing::info_span!("request", method = %request.method, url = %url()).entered();
        let routed = self.network.is_routed(request.host());
        let mut secrets = self.secrets(routed)?;
        let mut retries = Retries::new(request.method, self.call.host.limits().first_backoff);
        let mut renewed = false;
        loop {
            let outcome = self.attempt(request, &secrets)?;
            let rejected = outcome.as_ref().is_ok_and(|it| it.status == StatusCode::UNAUTHORIZED);
            if rejected && !renewed && !self.strict && self.renew(&mut secrets)? {
                renewed = true;
                continue;
            }
            let wait = retries.wait_after(&outcome);
            let Some(wait) = wait.filter(|&wait| !self.strict && wait < self.time_left()) else {
                self.write_in_doubt |= !request.method.is_read() && retry::may_have_acted(&outcome);
                return outcome.map_err(Fault::into_failure);
            };
            tracing::info!(?wait, "retrying");
            runtime::wait(self.call.cancel.as_ref(), async { tokio::time::sleep(wait).await })?;
        }
    }

    /// The outer error ends the request; the inner one may be worth a retry.
    fn attempt(
        &mut self,
        request: &Outbound,
        secrets: &[(&Credential, Found)],
    ) -> Result<Result<Reply, Fault>, Failure> {
        let mut request = request.clone();
        for (credential, found) in secrets {
            let redactor = &mut lock(&self.call.redactor);
            inject::add(&mut request, credential, found, self.redirects > 0, redactor)?;
        }
        self.network.count_request()?;
        let bounds = Bounds { time: self.bounds.time.min(self.time_left()), ..self.bounds };
        let (is_write, mut started) = (!request.method.is_read(), false);
        let exchange = async {
            started = true;
            self.network.exchange(request, bounds).await
        };
        let outcome = runtime::wait(self.call.cancel.as_ref(), exchange);
        self.write_in_doubt |= outcome.is_err() && started && is_write;
        let outcome = outcome?;
        match &outcome {
            Ok(reply) => tracing::info!(status = reply.status.as_u16(), bytes = reply.body.len()),
            Err(_) => tracing::info!("no reply"),
        }
        Ok(outcome)
    }

    fn secrets(&self, routed: bool) -> Result<Vec<(&'call Credential, Found)>, Failure> {
        let (Call { host, cancel, .. }, mut secrets) = (self.call, Vec::new());
        for &credential in &self.credentials {
            match auth::find(host, cancel.as_ref(), credential, routed, None)? {
                Ok(found) => secrets.push((credential, found)),
                Err(missing) if credential.required => return Err(missing.into()),
                Err(_) => {}
            }
        }
        Ok(secrets)
    }

    /// Replaces the tokens that the service rejected, and says whether there were any.
    fn renew(&self, secrets: &mut [(&Credential, Found)]) -> Result<bool, Failure> {
        let (Call { host, cancel, .. }, mut any) = (self.call, false);
        for (credential, found) in secrets.iter_mut().filter(|(_, found)| found.renewable) {
            let rejected = Some(found.secret.clone());
            *found = auth::find(host, cancel.as_ref(), credential, false, rejected)??;
            any = true;
        }
        Ok(any)
    }

    fn time_left(&self) -> Duration {
        self.time.saturating_sub(self.started.elapsed())
    }
}
