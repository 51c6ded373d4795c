//! Google's service-account and authorized-user files, named by `GOOGLE_APPLICATION_CREDENTIALS`.

use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use capsmith::Failure;
use capsmith::declaration::{Credential, Recipe};
use gcp_auth::CustomServiceAccount;
use serde_json::{Value, json};

use super::oauth::{Endpoint, Token};
use super::{Found, OAuthClient, auth_required};
use crate::secret::Secret;
use crate::{Host, lock};

const VARIABLE: &str = "GOOGLE_APPLICATION_CREDENTIALS";
const TOKEN_ENDPOINT: &str = "https://oauth2.googleapis.com/token";

/// A token from the file, if there is one and `credential` is Google's to issue.
pub fn find(
    host: &Host,
    credential: &Credential,
    rejected: Option<&Secret>,
) -> Result<Option<Found>, Failure> {
    let path = host.settings().environment.get(VARIABLE);
    let Some(path) = path.filter(|_| !credential.scopes.is_empty()) else { return Ok(None) };
    let for_google = credential.audience.host.ends_with(".googleapis.com");
    let file = match read(path.as_ref()) {
        Ok(file) => file,
        Err(failure) if for_google => return Err(failure),
        Err(_) => return Ok(None),
    };
    let endpoint = file["token_uri"].as_str().unwrap_or(TOKEN_ENDPOINT);
    if !for_google && !signs_in_at(host, credential, endpoint) {
        return Ok(None);
    }
    // Held while fetching, so that concurrent calls fetch once.
    let mut tokens = lock(&host.auth().google_tokens);
    let token = match tokens.get(&credential.scopes).filter(|token| !token.is_due(rejected)) {
        Some(token) => token.clone(),
        None => fetch(host, &file, endpoint, &credential.scopes)?,
    };
    tokens.insert(credential.scopes.clone(), token.clone());
    let quota_project = file["quota_project_id"].as_str().map(str::to_owned);
    Ok(Some(Found { renewable: true, quota_project, ..token.into() }))
}

/// Whether a trusted package gets this credential from the file's own token endpoint.
fn signs_in_at(host: &Host, credential: &Credential, endpoint: &str) -> bool {
    let recipe = credential.vendor.as_ref().and_then(|vendor| host.declaration().auth.get(vendor));
    host.settings().untrusted.is_none()
        && matches!(recipe, Some(Recipe::Oauth2Code(oauth)) if oauth.token_endpoint == endpoint)
}

fn read(path: &Path) -> Result<Value, Failure> {
    let text = std::fs::read_to_string(path)
        .map_err(|error| unusable(format!("cannot read {}: {error}", path.display())))?;
    serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .map_err(|error| unusable(format!("{} is not JSON: {error}", path.display())))
}

fn fetch(host: &Host, file: &Value, url: &str, scopes: &[String]) -> Result<Token, Failure> {
    let field = |name| file[name].as_str().ok_or_else(|| unusable(format!("it has no `{name}`")));
    let endpoint = Endpoint::standard(host, url);
    match file["type"].as_str() {
        Some("authorized_user") | None if file.get("refresh_token").is_some() => {
            let client =
                OAuthClient::new(field("client_id")?, Some(field("client_secret")?.into()));
            endpoint.refresh(&client, &field("refresh_token")?.to_owned().into())
        }
        Some("service_account") => {
            let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
            let (issuer, scope) = (field("client_email")?, scopes.join(" "));
            let claims =
                json!({ "iss": issuer, "scope": scope, "aud": url, "iat": now, "exp": now + 3600 });
            let assertion = sign(file, &claims).map_err(|error| unusable(error.to_string()))?;
            let grant = "urn:ietf:params:oauth:grant-type:jwt-bearer";
            endpoint.request(&[("grant_type", grant), ("assertion", &assertion)])
        }
        _ => Err(unusable("it must be of type `service_account` or `authorized_user`".into())),
    }
}

/// `gcp_auth` reads the key and signs. Its own client would ignore proxies and the address rules,
/// so the host sends the result.
fn sign(file: &Value, claims: &Value) -> Result<String, gcp_auth::Error> {
    let encode = |part: &[u8]| BASE64_URL_SAFE_NO_PAD.encode(part);
    let account = CustomServiceAccount::from_json(&file.to_string())?;
    let head = encode(br#"{"alg":"RS256","typ":"JWT"}"#);
    let signed = format!("{head}.{}", encode(claims.to_string().as_bytes()));
    Ok(format!("{signed}.{}", encode(&account.signer().sign(signed.as_bytes())?)))
}

fn unusable(why: String) -> Failure {
    auth_required("credential_unavailable", format!("{VARIABLE}: {why}"))
}
