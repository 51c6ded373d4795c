//! Plays the service's part in one case: expects each request in turn, and gives its reply.

use std::path::Path;
use std::sync::Arc;

use capsmith::declaration::{Credential, Tool};
use capsmith_cli::case::{Exchange, Message};
use hyper::body::Bytes;
use hyper::header::{CONTENT_TYPE, HeaderValue, RETRY_AFTER};
use hyper::{Request, Response, StatusCode};

use super::backend::Outcome;
use super::request::Described;
use super::suite::Test;

/// One exchange, with its files read.
pub struct Step {
    request: Described,
    /// `None` closes the connection.
    reply: Option<Response<Bytes>>,
}

impl Step {
    pub fn new(exchange: &Exchange, folder: &Path) -> Result<Self, String> {
        let reply = exchange.response.as_ref().map(|it| reply(it, folder)).transpose()?;
        Ok(Self { request: Described::expected(&exchange.request, folder)?, reply })
    }

    /// Whether the native host may send the request again after this reply.
    fn may_repeat(&self) -> bool {
        let status = self.reply.as_ref().map(Response::status);
        status == Some(StatusCode::TOO_MANY_REQUESTS)
            || (self.request.is_read() && status.is_none_or(|it| it.is_server_error()))
    }

    fn redirects(&self) -> bool {
        self.reply.as_ref().is_some_and(|reply| reply.status().is_redirection())
    }
}

fn reply(message: &Message, folder: &Path) -> Result<Response<Bytes>, String> {
    let body = message.body(folder).map_err(|error| error.to_string())?;
    let reply = Response::builder().status(message.status());
    let reply =
        message.headers.iter().fold(reply, |reply, (name, value)| reply.header(name, value));
    let mut reply =
        reply.body(body.bytes.into()).map_err(|error| format!("in a response: {error}"))?;
    let status = reply.status();
    if body.is_json {
        let json = HeaderValue::from_static("application/json");
        reply.headers_mut().entry(CONTENT_TYPE).or_insert(json);
    }
    if status == StatusCode::TOO_MANY_REQUESTS || status.is_server_error() {
        reply.headers_mut().entry(RETRY_AFTER).or_insert(0.into());
    }
    Ok(reply)
}

pub struct Script {
    steps: Arc<[Step]>,
    played: usize,
    /// The ones that the call has a secret for.
    credentials: Vec<Credential>,
    /// The first thing that went wrong.
    problem: Option<String>,
}

impl Script {
    pub fn new(test: &Test, tool: &Tool) -> Self {
        let mut credentials = tool.credentials.clone();
        credentials.retain(|credential| !test.case.missing_secrets.contains(&credential.handle));
        Self { steps: test.steps.clone(), played: 0, credentials, problem: None }
    }

    pub fn answer(&mut self, request: Request<Bytes>) -> Option<Response<Bytes>> {
        match self.step_for(request) {
            Ok(step) => step.reply.clone(),
            Err(problem) => {
                self.problem.get_or_insert(format!("request {} {problem}", self.played + 1));
                // No host repeats a request after this status.
                let mut refusal = Response::new("the case expects no such request".into());
                *refusal.status_mut() = StatusCode::BAD_REQUEST;
                Some(refusal)
            }
        }
    }

    fn step_for(&mut self, request: Request<Bytes>) -> Result<&Step, String> {
        let (played, coming) = self.steps.split_at(self.played);
        let mut sent = Described::sent(request)?;
        for credential in &self.credentials {
            // IronClaw drops credentials at a redirect.
            let is_due = sent.is_for(credential) && !played.last().is_some_and(Step::redirects);
            if !sent.remove(credential) && is_due {
                return Err(format!("lacks the credential `{}`", credential.handle));
            }
        }
        let repeated =
            played.last().filter(|it| it.may_repeat() && it.request.admits(&sent).is_ok());
        match (coming.first().map(|next| (next, next.request.admits(&sent))), repeated) {
            (Some((next, Ok(()))), _) => {
                self.played += 1;
                Ok(next)
            }
            (_, Some(step)) => Ok(step),
            (Some((_, Err(difference))), None) => Err(format!("differs:\n{difference}")),
            (None, None) => Err(format!("is not expected:\n{}", sent.without_headers())),
        }
    }

    /// Whether exactly the expected requests were sent.
    pub fn finish(self, outcome: &Outcome) -> Result<(), String> {
        let unsent = self.steps.get(self.played).map(|step| {
            let ending = outcome
                .as_ref()
                .map_or_else(|it| format!("failed with {it}"), |_| "succeeded".into());
            format!(
                "request {} ({}) was never sent; the call {ending}",
                self.played + 1,
                step.request.line()
            )
        });
        self.problem.or(unsent).map_or(Ok(()), Err)
    }
}
