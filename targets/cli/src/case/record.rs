//! `--record`: adds a real call to a case file.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use capsmith::http::{Request, Response};
use capsmith::{Failure, FailureKind};
use capsmith_native::{Host, HostBuilder};
use tempfile::NamedTempFile;

use super::{Case, CaseFile, Exchange, ExpectedFailure, Message};
use crate::Json;

/// Reply headers that describe one transfer, and that no handler should depend on.
const OF_THE_TRANSFER: &[&str] = &[
    "alt-svc",
    "connection",
    "content-encoding",
    "content-length",
    "date",
    "keep-alive",
    "server",
    "set-cookie",
    "transfer-encoding",
    "vary",
];

type Observed = (Request, Result<Response, Failure>);

pub struct Recorder {
    path: PathBuf,
    /// Only its owner can read a temporary file, and it stays so when it replaces `path`.
    draft: NamedTempFile,
}

impl Recorder {
    /// Fails now, before anything is called, if `path` cannot take a case.
    pub fn open(path: &Path) -> Result<Self, Failure> {
        let unwritable = |error| {
            Failure::input("unwritable_file", format!("cannot write {}: {error}", path.display()))
        };
        if path.exists() && !path.is_file() {
            return Err(unwritable(io::Error::other("it is not a regular file")));
        }
        let path =
            path.canonicalize().or_else(|_| std::path::absolute(path)).map_err(unwritable)?;
        cases_in(&path)?;
        let draft = NamedTempFile::new_in(folder(&path)).map_err(unwritable)?;
        Ok(Self { path, draft })
    }

    /// Makes the call and saves it. Gives its outcome, and whether it was saved.
    pub fn call(
        self,
        host: HostBuilder,
        tool: &str,
        params: &str,
    ) -> (Result<String, Failure>, Result<(), Failure>) {
        let (sender, observed) = mpsc::channel();
        let host = host.observer(move |request, reply| {
            let _ = sender.send((request.clone(), reply.clone()));
        });
        let host = host.build();
        let outcome = host.call_json(tool, params);
        let observed: Vec<Observed> = observed.try_iter().collect();
        let name = self.path.display().to_string();
        let saved = self.save(case(&host, tool, params, &observed, &outcome)).map_err(|error| {
            let message = format!("the call was made, but not recorded in {name}: {error}");
            Failure::operation("not_recorded", message)
        });
        (outcome, saved)
    }

    fn save(mut self, case: Case) -> io::Result<()> {
        // Two recordings at once must not lose one of their cases. The file itself is replaced,
        // so the lock is on its folder, which Windows cannot open.
        #[cfg(unix)]
        let _turn =
            std::fs::File::open(folder(&self.path)).and_then(|it| it.lock().map(|()| it))?;
        let mut file = cases_in(&self.path).map_err(io::Error::other)?;
        file.cases.push(case);
        writeln!(self.draft, "{}", serde_json::to_string_pretty(&file)?)?;
        self.draft.as_file().sync_all()?;
        // A case that is too large or too deep to read back must not spoil the others.
        CaseFile::read(self.draft.path()).map_err(io::Error::other)?;
        self.draft.persist(&self.path)?;
        Ok(())
    }
}

fn folder(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

fn cases_in(path: &Path) -> Result<CaseFile, Failure> {
    if path.exists() { CaseFile::read(path) } else { Ok(CaseFile::empty()) }
}

fn case(
    host: &Host,
    tool: &str,
    params: &str,
    observed: &[Observed],
    outcome: &Result<String, Failure>,
) -> Case {
    let credentials = host.declaration().tool(tool).into_iter().flat_map(|tool| &tool.credentials);
    let mut missing_secrets: Vec<_> = credentials.map(|it| it.handle.clone()).collect();
    missing_secrets.retain(|handle| !host.has_secret(handle));
    let params = host.redact(params);
    let params_json = serde_json::from_str(&params).ok();
    let result = |text: &String| {
        let text = host.redact(text);
        serde_json::from_str(&text).unwrap_or_else(|_| Json::Scalar(text.into()))
    };
    let failure = |failure: &Failure| {
        // Backends word the host's own failures differently.
        let from_host = failure.kind() == FailureKind::Executor
            || failure.code() == "credential_unavailable"
            || observed.iter().any(|(_, reply)| reply.is_err());
        ExpectedFailure {
            kind: failure.kind(),
            code: failure.code().to_owned(),
            message: (!from_host).then(|| host.redact(failure.message())),
            message_contains: None,
        }
    };
    Case {
        name: None,
        tool: tool.to_owned(),
        params_text: params_json.is_none().then_some(params),
        params: params_json,
        missing_secrets,
        http: observed.iter().filter_map(|observed| exchange(host, observed)).collect(),
        result: outcome.as_ref().ok().map(result),
        failure: outcome.as_ref().err().map(failure),
    }
}

/// `None` for a request that the host refused, since no server saw it.
fn exchange(host: &Host, (request, reply): &Observed) -> Option<Exchange> {
    let response = match reply {
        Ok(Response { status, headers, body }) => {
            let mut headers = headers.to_map();
            headers.retain(|name, _| !OF_THE_TRANSFER.contains(&name.to_lowercase().as_str()));
            Some(Message { status: Some(*status), headers, ..Message::holding(body) })
        }
        Err(failure) if failure.kind() == FailureKind::Client => None,
        Err(_) => return None,
    };
    // The host added its secrets later, but the user may have put one in the params.
    let body = request.body.as_deref().unwrap_or_default();
    let body = str::from_utf8(body).map_or_else(|_| body.to_vec(), |text| host.redact(text).into());
    let headers = request.headers.iter().map(|(name, value)| (name.clone(), host.redact(value)));
    let request = Message {
        method: Some(request.method),
        url: host.redact(&request.url),
        headers: headers.collect(),
        ..Message::holding(&body)
    };
    Some(Exchange { request, response })
}
