//! An OAuth server and the API behind it. Refresh tokens rotate, so a second use of one fails.

use std::collections::HashMap;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::{Arc, Mutex, MutexGuard};

use axum::http::StatusCode;
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use capsmith_native::{Host, HostBuilder, OAuthClient, SignIn, SignInOptions};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tempfile::TempDir;
use url::{Position, Url, form_urlencoded};

use super::{Notes, Seen, Server, credential, get};

pub type Fields = HashMap<String, String>;

#[derive(Default)]
pub struct State {
    /// How many tokens have been issued. Only the last is valid.
    pub issued: usize,
    pub expires_in: u64,
    /// The API refuses the current access token.
    pub access_revoked: bool,
    /// The token endpoint refuses the current refresh token.
    pub refresh_revoked: bool,
    /// The token endpoint is down.
    pub down: bool,
    /// What the user last agreed to.
    pub consent: Fields,
}

pub struct Provider {
    pub server: Server,
    pub home: TempDir,
    state: Arc<Mutex<State>>,
}

pub fn client() -> SignInOptions {
    let client = OAuthClient::new("the-client", Some("the-client-secret".into()));
    SignInOptions { client: Some(client), ..SignInOptions::default() }
}

fn fields(text: &str) -> Fields {
    form_urlencoded::parse(text.as_bytes()).into_owned().collect()
}

impl Provider {
    pub fn start() -> Self {
        let state = Arc::new(Mutex::new(State { expires_in: 3600, ..State::default() }));
        let shared = state.clone();
        let server = Server::tls(move |seen| {
            let (status, body) = shared.lock().unwrap().answer(seen);
            (StatusCode::from_u16(status).unwrap(), body.to_string())
        });
        Self { server, home: TempDir::new().unwrap(), state }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    pub fn recipe(url: &str) -> Value {
        json!({
            "method": "oauth2_code", "display_name": "Acme", "scopes": ["read", "write", "admin"],
            "authorization_endpoint": format!("{url}/authorize"),
            "token_endpoint": format!("{url}/token"),
            "revoke": { "endpoint": format!("{url}/revoke") },
            "extra_authorize_params": { "access_type": "offline" },
            "client_credentials": { "client_id_handle": "id", "client_secret_handle": "id_secret" },
            "token_response": {
                "access_token": "/access_token", "refresh_token": "/refresh_token",
                "expires_in": "/expires_in",
            },
        })
    }

    pub fn package(&self) -> Notes {
        Notes::new()
            .with_auth("acme", Self::recipe(&self.server.url))
            .with("credentials", json!([credential(self.server.audience())]))
    }

    /// A new host, as after a restart, that may reach this server.
    pub fn host_of(&self, package: Notes) -> HostBuilder {
        let host = package.host().home(self.home.path()).allow_private("localhost");
        host.root_certificates(Server::certificate())
    }

    pub fn host(&self) -> HostBuilder {
        self.host_of(self.package())
    }

    /// Agrees on the page at `url`, and returns the address that the browser is sent back to.
    pub fn consent(&self, url: &str) -> String {
        let asked = fields(Url::parse(url).unwrap().query().unwrap());
        let back = [("code", "the-code"), ("state", &asked["state"])];
        let back = Url::parse_with_params(&asked["redirect_uri"], back).unwrap();
        self.state().consent = asked;
        back.into()
    }

    /// Opens a loopback address as a browser would, and returns the whole response.
    pub fn browse(address: &str) -> String {
        let url = Url::parse(address).unwrap();
        let mut stream = TcpStream::connect(url.authority()).unwrap();
        write!(stream, "GET {} HTTP/1.0\r\n\r\n", &url[Position::BeforePath..]).unwrap();
        let mut page = String::new();
        stream.read_to_string(&mut page).unwrap();
        page
    }

    pub fn finish(&self, sign_in: &SignIn) {
        sign_in.paste(&self.consent(sign_in.url())).unwrap();
        sign_in.wait().unwrap();
    }

    pub fn sign_in(&self, host: &Host) {
        self.finish(&host.start_sign_in("acme", client()).unwrap());
    }

    /// Calls the API, and returns the status.
    pub fn call(&self, host: &Host) -> Result<Value, capsmith::Failure> {
        get(host, &format!("{}/api", self.server.url)).map(|reply| reply["status"].clone())
    }

    /// The forms that were posted to `path`.
    pub fn posted(&self, path: &str) -> Vec<Fields> {
        let seen = self.server.seen();
        seen.iter().filter(|seen| seen.target == path).map(|seen| fields(&seen.body)).collect()
    }
}

impl State {
    fn answer(&mut self, seen: &Seen) -> (u16, Value) {
        let bearer = format!("Bearer access-token-{}", self.issued);
        match &*seen.target {
            "/token" if self.down => (503, json!({ "error": "unavailable" })),
            "/token" => self.token(&fields(&seen.body)),
            "/revoke" => (200, json!({})),
            _ if seen.header("authorization") == Some(&bearer) && !self.access_revoked => {
                (200, json!({}))
            }
            _ => (401, json!({})),
        }
    }

    fn token(&mut self, form: &Fields) -> (u16, Value) {
        let field = |name: &str| form.get(name).map_or("", String::as_str);
        let known =
            (field("client_id"), field("client_secret")) == ("the-client", "the-client-secret");
        let valid = match field("grant_type") {
            "urn:ietf:params:oauth:grant-type:jwt-bearer" => true,
            _ if !known => {
                let echo = format!("bad secret {}", field("client_secret"));
                return (401, json!({ "error": "invalid_client", "error_description": echo }));
            }
            "authorization_code" => {
                let challenge =
                    BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(field("code_verifier")));
                field("code") == "the-code"
                    && challenge == self.consent["code_challenge"]
                    && field("redirect_uri") == self.consent["redirect_uri"]
            }
            _ => {
                !self.refresh_revoked
                    && field("refresh_token") == format!("refresh-token-{}", self.issued)
            }
        };
        if !valid {
            return (400, json!({ "error": "invalid_grant" }));
        }
        self.issued += 1;
        (self.access_revoked, self.refresh_revoked) = (false, false);
        let [access, refresh] =
            ["access", "refresh"].map(|it| format!("{it}-token-{}", self.issued));
        (
            200,
            json!({ "access_token": access, "refresh_token": refresh, "expires_in": self.expires_in }),
        )
    }
}
