//! `GOOGLE_APPLICATION_CREDENTIALS`, with the test's own server as the file's token endpoint.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use capsmith_native::HostBuilder;
use ring::signature::{RSA_PKCS1_2048_8192_SHA256, UnparsedPublicKey};
use serde_json::{Value, json};

use crate::support::*;

const KEY: &str = include_str!("support/test-key.pem");

fn with_file(provider: &Provider, mut file: Value) -> HostBuilder {
    let path = provider.home.path().join("google.json");
    file["token_uri"] = format!("{}/token", provider.server.url).into();
    std::fs::write(&path, format!("\u{feff}{file}\r\n")).unwrap();
    provider.host().env("GOOGLE_APPLICATION_CREDENTIALS", path)
}

fn service_account() -> Value {
    json!({ "type": "service_account", "client_email": "bot@example.test", "private_key": KEY })
}

#[test]
fn a_service_account_signs_for_the_credentials_scopes() {
    let provider = Provider::start();
    let host = with_file(&provider, service_account()).build();
    assert_eq!([provider.call(&host).unwrap(), provider.call(&host).unwrap()], [200, 200]);
    let [form] = &provider.posted("/token")[..] else { panic!("not fetched exactly once") };

    let decode = |part| BASE64_URL_SAFE_NO_PAD.decode(part).unwrap();
    let (signed, signature) = form["assertion"].rsplit_once('.').unwrap();
    let key = rcgen::KeyPair::from_pem(KEY).unwrap();
    let key = UnparsedPublicKey::new(&RSA_PKCS1_2048_8192_SHA256, key.public_key_raw());
    key.verify(signed.as_bytes(), &decode(signature)).unwrap();
    let claims: Value = serde_json::from_slice(&decode(signed.split_once('.').unwrap().1)).unwrap();
    assert_eq!([&claims["iss"], &claims["scope"]], ["bot@example.test", "read write"]);
    assert_eq!(claims["aud"], format!("{}/token", provider.server.url));

    provider.state().access_revoked = true;
    assert_eq!(provider.call(&host).unwrap(), 200);
}

#[test]
fn an_authorized_user_refreshes_and_names_its_project() {
    let provider = Provider::start();
    let file = json!({
        "type": "authorized_user", "client_id": "the-client", "client_secret": "the-client-secret",
        "refresh_token": "refresh-token-0", "quota_project_id": "my-project",
    });
    assert_eq!(provider.call(&with_file(&provider, file).build()).unwrap(), 200);
    assert_eq!(provider.server.seen()[1].header("x-goog-user-project"), Some("my-project"));
}

#[test]
fn another_type_of_file_is_refused_by_name() {
    let provider = Provider::start();
    let host = with_file(&provider, json!({ "type": "external_account" })).build();
    let failure = provider.call(&host).unwrap_err();
    assert!(failure.message().starts_with("GOOGLE_APPLICATION_CREDENTIALS: it must be of type"));
}

#[test]
fn a_bundle_cannot_draw_the_token_to_an_audience_outside_google() {
    let provider = Provider::start();
    let bundle = with_file(&provider, service_account()).untrusted("a.zip").build();
    bundle.grant(None).unwrap();
    assert_eq!(fault(provider.call(&bundle)), "auth_required/credential_unavailable");
    assert!(provider.server.seen().is_empty());
}
