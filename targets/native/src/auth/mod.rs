//! Where a secret comes from: the environment, a stored sign-in, or Google's credentials file.

mod client;
mod google;
mod grant;
mod login;
mod oauth;
mod sign_in;
mod store;

use std::collections::HashMap;
use std::sync::Mutex;

use capsmith::declaration::{Credential, secret_variable};
use capsmith::{Failure, FailureKind};

pub use client::OAuthClient;
pub use grant::Grant;
pub use login::{Login, Logout};
pub use sign_in::{SignIn, SignInOptions};
pub use store::Kept;

use crate::environment::ROUTE;
use crate::secret::Secret;
use crate::{CancellationToken, Host, HostBuilder, runtime};
use oauth::Token;
use store::{Account, Store};

/// What a host remembers about credentials between calls.
pub struct State {
    store: Store,
    /// Where this package's own sign-ins and grants are.
    account: Account,
    /// Tokens from Google's credentials file, by their scopes.
    google_tokens: Mutex<HashMap<Vec<String>, Token>>,
    /// The sign-ins that calls have started, by vendor.
    under_way: Mutex<HashMap<String, SignIn>>,
}

impl State {
    pub fn new(settings: &HostBuilder) -> Self {
        let id = &settings.declaration().id;
        Self {
            store: Store::new(&settings.environment),
            account: match &settings.untrusted {
                Some(identity) => Account::of_bundle(id, identity),
                None => Account::of_package(id),
            },
            google_tokens: Mutex::default(),
            under_way: Mutex::default(),
        }
    }
}

/// A secret, ready to send.
pub struct Found {
    pub secret: Secret,
    /// Whether another can be had, should the service reject this one.
    pub renewable: bool,
    /// The Google project that the request counts against.
    pub quota_project: Option<String>,
}

impl Found {
    fn fixed(secret: Secret) -> Self {
        Self { secret, renewable: false, quota_project: None }
    }
}

/// There is no such secret, which is no error for an optional credential. It says how to get one.
pub struct Missing(String);

impl From<Missing> for Failure {
    fn from(Missing(advice): Missing) -> Self {
        auth_required("credential_unavailable", advice)
    }
}

fn auth_required(code: &str, message: impl Into<String>) -> Failure {
    Failure::new(FailureKind::AuthRequired, code, message)
}

/// The secret for `credential`, other than one that the service has `rejected`.
pub fn find(
    host: &Host,
    cancel: Option<&CancellationToken>,
    credential: &Credential,
    routed: bool,
    rejected: Option<Secret>,
) -> Result<Result<Found, Missing>, Failure> {
    let HostBuilder { environment, untrusted, program, .. } = host.settings();
    let handle = &credential.handle;
    match environment.secret(handle) {
        Some(secret) if routed || untrusted.is_none() => Ok(Ok(Found::fixed(secret))),
        None if routed => Ok(Err(Missing(format!(
            "set {}: {ROUTE} leads to a stand-in, which is never sent a sign-in from \
             `{program} login`",
            secret_variable(handle)
        )))),
        _ => {
            // A cancelled call stops waiting, but a refresh must finish: its old token is spent.
            let (host, credential) = (host.clone(), credential.clone());
            let search = runtime::in_background(move || search(&host, &credential, rejected));
            runtime::wait(cancel, search)?
        }
    }
}

/// The secret that a request to the credential's audience would carry now.
pub fn available(
    host: &Host,
    cancel: Option<&CancellationToken>,
    credential: &Credential,
) -> Option<Secret> {
    let routed = host.network().ok()?.is_routed(&credential.audience.host);
    Some(find(host, cancel, credential, routed, None).ok()?.ok()?.secret)
}

fn search(
    host: &Host,
    credential: &Credential,
    rejected: Option<Secret>,
) -> Result<Result<Found, Missing>, Failure> {
    let HostBuilder { environment, untrusted, program, .. } = host.settings();
    let (handle, audience) = (&credential.handle, &credential.audience.host);
    let Some(access) = host.access(&Grant::of(credential))? else {
        return Ok(Err(Missing(format!(
            "this bundle has no grant to send `{handle}` to {audience}. Run `{program} login`, or \
             `{program} grant` for a secret that you already have"
        ))));
    };
    if let Some(secret) = environment.secret(handle).filter(|_| access.environment) {
        return Ok(Ok(Found::fixed(secret)));
    }
    let lender = access.lender.as_deref().map(Account::of_package);
    for account in [Some(&host.auth().account), lender.as_ref()].into_iter().flatten() {
        if let Some(found) = stored(host, account, handle, rejected.as_ref())? {
            return Ok(Ok(found));
        }
    }
    if access.environment
        && let Some(found) = google::find(host, credential, rejected.as_ref())?
    {
        return Ok(Ok(found));
    }
    let then = if untrusted.is_some() && !access.environment { " and run `grant`" } else { "" };
    let variable = secret_variable(handle);
    Ok(Err(Missing(format!(
        "not signed in to {audience}. Run `{program} login`, or set {variable}{then}"
    ))))
}

/// The stored key or token for `handle`, refreshed first if it is due.
fn stored(
    host: &Host,
    account: &Account,
    handle: &str,
    rejected: Option<&Secret>,
) -> Result<Option<Found>, Failure> {
    let store = &host.auth().store;
    let mut secrets = store.secrets(account)?;
    if let Some(key) = secrets.keys.remove(handle) {
        return Ok(Some(Found::fixed(key)));
    }
    let Some(seen) = secrets.session(handle).and_then(|session| session.token.take()) else {
        return Ok(None);
    };
    if !seen.is_due(rejected) {
        return Ok(Some(seen.into()));
    }
    let renewed = store.update(account, |contents| {
        let Some(session) = contents.secrets.session(handle) else { return Ok(None) };
        // Under the lock, a different token means that another call or process got here first.
        if session.token.as_ref() == Some(&seen) {
            match session.refresh(host) {
                Ok(token) => session.token = token,
                Err(failure) if seen.is_spent(rejected) => return Err(failure),
                Err(failure) => tracing::warn!("using the old token until it expires: {failure}"),
            }
        }
        Ok(session.token.clone())
    })?;
    renewed.0.map(|token| Some(token.into())).ok_or_else(|| {
        let program = &host.settings().program;
        let message = format!("the sign-in has expired or was revoked. Run `{program} login`");
        auth_required("sign_in_expired", message)
    })
}
