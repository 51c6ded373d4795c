//! OAuth in a browser: an authorization code with PKCE, sent back to a loopback port or pasted.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{RawQuery, State};
use axum::http::StatusCode;
use axum::{Router, routing};
use capsmith::Failure;
use capsmith::declaration::{Credential, OAuth, Pkce, Recipe, ScopeJoin};
use oauth2::{
    AuthUrl, AuthorizationCode, CsrfToken, PkceCodeChallenge, PkceCodeVerifier, RedirectUrl,
};
use sha2::{Digest, Sha256};
use tokio::net::TcpListener;
use tokio::sync::{SetOnce, mpsc};
use url::form_urlencoded;

use super::oauth::{self, Endpoint, Session};
use super::{Grant, Kept, OAuthClient, auth_required};
use crate::runtime::{self, RUNTIME};
use crate::{Host, lock};

/// How long the user has to finish in the browser.
const PATIENCE: Duration = Duration::from_secs(15 * 60);

/// How to start a sign-in.
#[derive(Debug, Clone, Default)]
pub struct SignInOptions {
    /// `None` takes the client from the environment, or else from the last sign-in.
    pub client: Option<OAuthClient>,
    /// The loopback port to listen on, for a vendor that wants it registered; 0 takes any.
    pub port: u16,
}

/// A sign-in under way. It finishes and stores its tokens in the background, even if dropped.
#[derive(Clone)]
pub struct SignIn(Arc<Progress>);

struct Progress {
    url: String,
    state: CsrfToken,
    answers: mpsc::Sender<Result<AuthorizationCode, Failure>>,
    outcome: SetOnce<Result<Kept, Failure>>,
    /// Set when the browser has had its page, and the port is closed.
    closed: SetOnce<()>,
}

impl SignIn {
    /// The page for the user to open.
    pub fn url(&self) -> &str {
        &self.0.url
    }

    /// Takes the address where the browser ended up, if it ran on another machine. After an error
    /// the sign-in goes on; after success, [`Self::wait`] gives the outcome.
    pub fn paste(&self, address: &str) -> Result<(), Failure> {
        let address = address.trim();
        let query = address.split_once('?').map_or(address, |(_, query)| query);
        let query = query.split_once('#').map_or(query, |(query, _)| query);
        let fields: HashMap<_, _> = form_urlencoded::parse(query.as_bytes()).collect();
        // Compared as digests, so that the time taken says nothing about the state.
        let ours = fields.get("state").map(|state| Sha256::digest(state.as_bytes()))
            == Some(Sha256::digest(self.0.state.secret()));
        let answer = match (fields.get("code"), fields.get("error")) {
            (Some(code), _) if ours => Ok(AuthorizationCode::new(code.to_string())),
            (_, Some(error)) if ours => {
                Err(auth_required("sign_in_refused", format!("the sign-in was refused: {error}")))
            }
            _ => {
                let message = "that is not the address at which this sign-in ended: it starts \
                               with http://127.0.0.1, and holds `code` and `state`";
                return Err(Failure::input("invalid_redirect", message));
            }
        };
        // Only the first answer counts.
        _ = self.0.answers.try_send(answer);
        Ok(())
    }

    /// Blocks until the tokens are stored, the sign-in fails, or 15 minutes have passed.
    pub fn wait(&self) -> Result<Kept, Failure> {
        runtime::block_on(async {
            let outcome = self.0.outcome.wait().await.clone();
            // The caller may exit next, which would leave the browser with a broken page.
            _ = tokio::time::timeout(Duration::from_secs(1), self.0.closed.wait()).await;
            outcome
        })
    }
}

impl Host {
    /// Starts an OAuth sign-in to `vendor`, and returns at once.
    pub fn start_sign_in(&self, vendor: &str, options: SignInOptions) -> Result<SignIn, Failure> {
        let Some(Recipe::Oauth2Code(recipe)) = self.declaration().auth.get(vendor) else {
            let message = format!("{} has no OAuth sign-in to `{vendor}`", self.declaration().id);
            return Err(Failure::input("unknown_vendor", message));
        };
        let given = match options.client {
            Some(client) => Some(client),
            None => self.client_from_environment(recipe)?,
        };
        let routable = given.is_some();
        let client = given.map_or_else(|| self.stored_client(vendor, recipe), Ok)?;
        let (listener, port) = listen(options.port).map_err(|error| {
            Failure::operation("sign_in_failed", format!("cannot listen on loopback: {error}"))
        })?;
        let mut exchange = Exchange {
            host: self.clone(),
            vendor: vendor.to_owned(),
            recipe: OAuth::clone(recipe),
            client,
            routable,
            redirect: RedirectUrl::from_url(oauth::parse_url(&format!(
                "http://127.0.0.1:{port}/"
            ))?),
            verifier: None,
        };
        let (url, state) = exchange.authorization_url()?;
        let (answers, mut answered) = mpsc::channel(1);
        let (outcome, closed) = (SetOnce::new(), SetOnce::new());
        let sign_in = SignIn(Arc::new(Progress { url, state, answers, outcome, closed }));

        let progress = sign_in.0.clone();
        RUNTIME.spawn(async move {
            let outcome = match tokio::time::timeout(PATIENCE, answered.recv()).await {
                Ok(Some(Ok(code))) => runtime::in_background(|| exchange.finish(code)).await,
                Ok(Some(Err(refused))) => Err(refused),
                _ => Err(auth_required("sign_in_timed_out", "nobody finished the sign-in")),
            };
            _ = progress.outcome.set(outcome);
        });
        RUNTIME.spawn(serve(listener, sign_in.clone()));
        Ok(sign_in)
    }

    /// For a user with no terminal, after `tool` failed as `auth_required`: the page at which to
    /// sign in. It starts a sign-in, or reuses the one under way.
    ///
    /// `None` means that no OAuth sign-in would help.
    pub fn sign_in_url(&self, tool: &str) -> Result<Option<String>, Failure> {
        let credentials = self.declaration().tool(tool).map_or(&[][..], |tool| &tool.credentials);
        let vendor = credentials.iter().find_map(|credential| {
            let vendor = credential.vendor.as_ref()?;
            let overridden = self.settings().environment.secret(&credential.handle).is_some();
            let oauth = matches!(self.declaration().auth.get(vendor)?, Recipe::Oauth2Code(_));
            (oauth && !overridden).then_some(vendor)
        });
        let Some(vendor) = vendor else { return Ok(None) };
        // The vendor's page does not show where a bundle will send the token, so it grants nothing.
        for credential in self.credentials().filter(|it| it.vendor.as_ref() == Some(vendor)) {
            if !self.is_granted(&Grant::of(credential))? {
                return Ok(None);
            }
        }
        let mut under_way = lock(&self.auth().under_way);
        if under_way.get(vendor).is_none_or(|sign_in| sign_in.0.outcome.initialized()) {
            under_way.insert(vendor.clone(), self.start_sign_in(vendor, SignInOptions::default())?);
        }
        Ok(Some(under_way[vendor].url().to_owned()))
    }
}

fn listen(port: u16) -> io::Result<(TcpListener, u16)> {
    let listener = runtime::block_on(TcpListener::bind((Ipv4Addr::LOCALHOST, port)))?;
    let port = listener.local_addr()?.port();
    Ok((listener, port))
}

async fn serve(listener: TcpListener, sign_in: SignIn) {
    let progress = sign_in.0.clone();
    let finished = async move { _ = progress.outcome.wait().await };
    let page = Router::new().route("/", routing::get(land)).with_state(sign_in.clone());
    _ = axum::serve(listener, page).with_graceful_shutdown(finished).await;
    _ = sign_in.0.closed.set(());
}

/// The page that the browser is sent back to. It is plain text, so nothing in it can run.
async fn land(State(sign_in): State<SignIn>, RawQuery(query): RawQuery) -> (StatusCode, String) {
    let outcome = match sign_in.paste(&format!("?{}", query.unwrap_or_default())) {
        Ok(()) => sign_in.0.outcome.wait().await.clone(),
        Err(stray) => Err(stray),
    };
    match outcome {
        Ok(_) => (StatusCode::OK, "You are signed in, and can close this page.".to_owned()),
        Err(failure) => (StatusCode::BAD_REQUEST, format!("Not signed in: {}", failure.message())),
    }
}

/// What it takes to turn a code into a stored sign-in.
struct Exchange {
    host: Host,
    vendor: String,
    recipe: OAuth,
    client: OAuthClient,
    routable: bool,
    redirect: RedirectUrl,
    verifier: Option<PkceCodeVerifier>,
}

impl Exchange {
    fn credentials(&self) -> impl Iterator<Item = &Credential> {
        self.host.credentials().filter(|it| it.vendor.as_ref() == Some(&self.vendor))
    }

    /// What the package's tools need, within the most that the recipe allows.
    fn scopes(&self) -> String {
        let needed: BTreeSet<_> = self.credentials().flat_map(|it| &it.scopes).collect();
        let scopes =
            self.recipe.scopes.iter().filter(|it| needed.is_empty() || needed.contains(it));
        scopes.map(String::as_str).collect::<Vec<_>>().join(match self.recipe.scope_join {
            ScopeJoin::Space => " ",
            ScopeJoin::Comma => ",",
        })
    }

    fn authorization_url(&mut self) -> Result<(String, CsrfToken), Failure> {
        let (recipe, scopes) = (&self.recipe, self.scopes());
        let client = Endpoint::of(&self.host, recipe)
            .client(&self.client)?
            .set_auth_uri(AuthUrl::from_url(oauth::parse_url(&recipe.authorization_endpoint)?))
            .set_redirect_uri(self.redirect.clone());
        let mut request = client.authorize_url(CsrfToken::new_random);
        if !scopes.is_empty() {
            request =
                request.add_extra_param(recipe.scope_param.as_deref().unwrap_or("scope"), scopes);
        }
        for (name, value) in &recipe.extra_authorize_params {
            request = request.add_extra_param(name, value);
        }
        if recipe.pkce == Pkce::S256 {
            let (challenge, verifier) = PkceCodeChallenge::new_random_sha256();
            (request, self.verifier) = (request.set_pkce_challenge(challenge), Some(verifier));
        }
        let (url, state) = request.url();
        Ok((url.into(), state))
    }

    fn finish(self, code: AuthorizationCode) -> Result<Kept, Failure> {
        let handles: BTreeSet<_> = self.credentials().map(|it| it.handle.clone()).collect();
        let Self { host, vendor, recipe, client, routable, redirect, verifier } = self;
        let mut endpoint = Endpoint::of(&host, &recipe);
        endpoint.routable = routable;
        let oauth = endpoint.client(&client)?.set_redirect_uri(redirect);
        let mut request = oauth.exchange_code(code);
        if let Some(verifier) = verifier {
            request = request.set_pkce_verifier(verifier);
        }
        let token = Some(oauth::token(request.request(&endpoint))?);
        let stored = host.auth().store.update(&host.auth().account, |contents| {
            for handle in &handles {
                contents.secrets.keys.remove(handle);
                host.grant_login(contents, handle);
            }
            contents.secrets.sessions.retain(|_, older| older.handles.is_disjoint(&handles));
            contents.secrets.sessions.insert(vendor, Session { recipe, client, handles, token });
            Ok(())
        });
        Ok(stored?.1)
    }
}
