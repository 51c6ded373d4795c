//! Talking to a token endpoint, as a manifest's recipe describes it.

use std::collections::BTreeSet;
use std::time::{Duration, SystemTime};

use capsmith::declaration::{ExchangeAuth, OAuth, TokenResponse};
use capsmith::http::Method;
use capsmith::{Failure, FailureKind};
use oauth2::basic::BasicTokenType::Bearer;
use oauth2::basic::{BasicClient, BasicRequestTokenError, BasicTokenResponse};
use oauth2::{
    AccessToken, AuthType, ClientId, ClientSecret, EmptyExtraTokenFields, EndpointNotSet,
    EndpointSet, HttpRequest, HttpResponse, RefreshToken, RequestTokenError, SyncHttpClient,
    TokenResponse as _, TokenUrl,
};
use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderValue};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use url::{Url, form_urlencoded};

use super::{Found, OAuthClient, auth_required};
use crate::Host;
use crate::egress::{Outbound, Reply};
use crate::environment::ROUTE;
use crate::redact::Redactor;
use crate::secret::Secret;

/// How long before its expiry a token is replaced, unless that is over half its life.
const EARLY: Duration = Duration::from_secs(240);

/// The failure's code when the service no longer accepts a code or a refresh token.
const INVALID_GRANT: &str = "invalid_grant";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Token {
    access: Secret,
    refresh: Option<Secret>,
    renew_at: Option<SystemTime>,
    expires_at: Option<SystemTime>,
}

impl Token {
    pub fn is_due(&self, rejected: Option<&Secret>) -> bool {
        self.is_spent(rejected) || self.renew_at.is_some_and(|time| time <= SystemTime::now())
    }

    pub fn is_spent(&self, rejected: Option<&Secret>) -> bool {
        rejected == Some(&self.access) || self.expires_at.is_some_and(|it| it <= SystemTime::now())
    }
}

impl From<BasicTokenResponse> for Token {
    fn from(reply: BasicTokenResponse) -> Self {
        let after = |time| SystemTime::now().checked_add(time);
        Self {
            access: reply.access_token().secret().clone().into(),
            refresh: reply.refresh_token().map(|token| token.secret().clone().into()),
            renew_at: reply.expires_in().and_then(|life| after(life - EARLY.min(life / 2))),
            expires_at: reply.expires_in().and_then(after),
        }
    }
}

impl From<Token> for Found {
    fn from(token: Token) -> Self {
        Self { secret: token.access, renewable: token.refresh.is_some(), quota_project: None }
    }
}

/// A stored sign-in. It keeps its own recipe, so that no later manifest can redirect its tokens.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Session {
    pub recipe: OAuth,
    pub client: OAuthClient,
    pub handles: BTreeSet<String>,
    /// `None` once the service has ended the sign-in. The client stays, for the next one.
    pub token: Option<Token>,
}

impl Session {
    /// The next token, or `None` if the user has to sign in again.
    pub fn refresh(&self, host: &Host) -> Result<Option<Token>, Failure> {
        let Some(Token { refresh: Some(refresh), .. }) = &self.token else {
            return Ok(self.token.clone().filter(|token| !token.is_spent(None)));
        };
        match Endpoint::of(host, &self.recipe).refresh(&self.client, refresh) {
            Err(failure) if failure.code() == INVALID_GRANT => Ok(None),
            renewed => renewed.map(Some),
        }
    }

    /// Tells the service to end the sign-in, if the recipe says how.
    pub fn revoke(&self, host: &Host) -> Result<(), Failure> {
        let (Some(revoke), Some(token)) = (&self.recipe.revoke, &self.token) else { return Ok(()) };
        let field = revoke.token_param.as_deref().unwrap_or("token");
        let token = token.refresh.as_ref().unwrap_or(&token.access);
        let endpoint = Endpoint { url: &revoke.endpoint, ..Endpoint::of(host, &self.recipe) };
        match endpoint.send(endpoint.form(&[(field, token.expose())])?)?.status {
            status if status.is_success() => Ok(()),
            status => Err(unavailable(format!("{} answered {status}", revoke.endpoint))),
        }
    }
}

type Client =
    BasicClient<EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointSet>;

/// A token endpoint. As `oauth2`'s transport, it sends through the host's own network rules and
/// rewrites each reply into the standard shape.
pub struct Endpoint<'a> {
    host: &'a Host,
    url: &'a str,
    auth: ExchangeAuth,
    /// Where a reply has its values, if not under the standard names.
    pointers: Option<&'a TokenResponse>,
    /// Whether a stand-in may be asked, which it may only if nothing stored is sent.
    pub routable: bool,
}

impl<'a> Endpoint<'a> {
    pub fn standard(host: &'a Host, url: &'a str) -> Self {
        Self { host, url, auth: ExchangeAuth::PostBody, pointers: None, routable: false }
    }

    pub fn of(host: &'a Host, recipe: &'a OAuth) -> Self {
        let (auth, pointers) = (recipe.exchange_auth, Some(&recipe.token_response));
        Self { auth, pointers, ..Self::standard(host, &recipe.token_endpoint) }
    }

    pub fn client(&self, OAuthClient { id, secret }: &OAuthClient) -> Result<Client, Failure> {
        let client = BasicClient::new(ClientId::new(id.clone()))
            .set_token_uri(TokenUrl::from_url(parse_url(self.url)?))
            .set_auth_type(match self.auth {
                ExchangeAuth::PostBody => AuthType::RequestBody,
                ExchangeAuth::Basic => AuthType::BasicAuth,
            });
        let secret = secret.clone().map(|secret| ClientSecret::new(secret.into()));
        Ok(secret.into_iter().fold(client, Client::set_client_secret))
    }

    pub fn refresh(&self, client: &OAuthClient, refresh: &Secret) -> Result<Token, Failure> {
        tracing::info!(endpoint = self.url, "refreshing a token");
        let spent = RefreshToken::new(refresh.clone().into());
        let mut token = token(self.client(client)?.exchange_refresh_token(&spent).request(self))?;
        token.refresh.get_or_insert_with(|| refresh.clone());
        Ok(token)
    }

    /// Asks for a token with a kind of grant that `oauth2` does not know.
    pub fn request(&self, fields: &[(&str, &str)]) -> Result<Token, Failure> {
        self.exchange(self.form(fields)?).map(Token::from)
    }

    fn form(&self, fields: &[(&str, &str)]) -> Result<Outbound, Failure> {
        let kind = HeaderValue::from_static("application/x-www-form-urlencoded");
        let body = form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
        self.post(HeaderMap::from_iter([(CONTENT_TYPE, kind)]), body.into_bytes())
    }

    fn post(&self, headers: HeaderMap, body: Vec<u8>) -> Result<Outbound, Failure> {
        Ok(Outbound { method: Method::Post, url: parse_url(self.url)?, headers, body: Some(body) })
    }

    fn send(&self, request: Outbound) -> Result<Reply, Failure> {
        let network = self.host.network()?;
        if !self.routable && network.is_routed(request.host()) {
            let host = request.host();
            let message = format!("{ROUTE} covers {host}, and a stand-in gets no stored sign-in");
            return Err(auth_required("credential_unavailable", message));
        }
        network.ask(request)
    }

    fn exchange(&self, request: Outbound) -> Result<BasicTokenResponse, Failure> {
        let mut redactor = Redactor::default();
        for (name, value) in form_urlencoded::parse(request.body.as_deref().unwrap_or_default()) {
            if !matches!(&*name, "grant_type" | "redirect_uri" | "client_id") {
                redactor.learn("", &value);
            }
        }
        let Reply { status, body, .. } = self.send(request)?;
        let reply: Value = serde_json::from_slice(&body).unwrap_or_default();
        if let Some(token) = self.read(&reply).filter(|_| status.is_success()) {
            return Ok(token);
        }
        // Some services report an error with status 200.
        let temporary = status.is_server_error() || status.as_u16() == 429;
        let Some(error) = reply["error"].as_str().filter(|_| !temporary) else {
            return Err(unavailable(format!("{} answered {status}, with no token", self.url)));
        };
        let detail = reply["error_description"].as_str().unwrap_or("no reason given");
        let message = redactor.text(format!("{} refused: {error} ({detail})", self.url));
        Err(auth_required(if error == INVALID_GRANT { error } else { "sign_in_refused" }, message))
    }

    fn read(&self, reply: &Value) -> Option<BasicTokenResponse> {
        let [access, refresh, life] = match self.pointers {
            Some(at) => {
                [Some(&*at.access_token), at.refresh_token.as_deref(), at.expires_in.as_deref()]
            }
            None => ["/access_token", "/refresh_token", "/expires_in"].map(Some),
        }
        .map(|pointer| reply.pointer(pointer?));
        let text = |value: Option<&Value>| Some(String::from(Secret::pasted(value?.as_str()?)?));
        let seconds = life.and_then(|life| life.as_u64().or_else(|| life.as_str()?.parse().ok()));
        let access = AccessToken::new(text(access)?);
        let mut standard = BasicTokenResponse::new(access, Bearer, EmptyExtraTokenFields {});
        standard.set_refresh_token(text(refresh).map(RefreshToken::new));
        standard.set_expires_in(seconds.map(Duration::from_secs).as_ref());
        Some(standard)
    }
}

impl SyncHttpClient for Endpoint<'_> {
    type Error = Failure;

    fn call(&self, request: HttpRequest) -> Result<HttpResponse, Failure> {
        let (head, body) = request.into_parts();
        let standard = self.exchange(self.post(head.headers, body)?)?;
        Ok(HttpResponse::new(json!(standard).to_string().into_bytes()))
    }
}

/// The outcome of one of `oauth2`'s requests to an [`Endpoint`].
pub fn token(
    outcome: Result<BasicTokenResponse, BasicRequestTokenError<Failure>>,
) -> Result<Token, Failure> {
    outcome.map(Token::from).map_err(|error| match error {
        RequestTokenError::Request(failure) => failure,
        other => unavailable(other.to_string()),
    })
}

pub fn parse_url(endpoint: &str) -> Result<Url, Failure> {
    Url::parse(endpoint).map_err(|error| unavailable(format!("`{endpoint}` is no URL: {error}")))
}

fn unavailable(message: String) -> Failure {
    Failure::new(FailureKind::Client, "sign_in_unavailable", message)
}
