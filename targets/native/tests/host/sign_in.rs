//! Signing in and out.

use std::fs;

use capsmith::declaration::Recipe;
use capsmith_native::{Kept, OAuthClient, SignInOptions};
use serde_json::json;

use crate::support::*;

#[test]
fn a_browser_signs_in_and_the_token_survives_a_restart() {
    let provider = Provider::start();
    let host = provider.host().build();
    assert!(provider.call(&host).unwrap_err().message().contains("`notes login`"));

    let sign_in = host.start_sign_in("acme", client()).unwrap();
    assert!(sign_in.url().starts_with(&format!("{}/authorize?", provider.server.url)));
    assert!(!sign_in.url().contains("the-client-secret"));
    let back = provider.consent(sign_in.url());
    let asked = provider.state().consent.clone();
    assert_eq!((&*asked["scope"], &*asked["access_type"]), ("read write", "offline"));

    assert!(Provider::browse(&back.replace("state=", "state=x")).contains("Not signed in"));
    assert!(Provider::browse(&back).contains("You are signed in"));
    let Kept::File(path) = sign_in.wait().unwrap() else { panic!("the keyring was used") };
    assert!(fs::read_to_string(&path).unwrap().starts_with(r#"{"version":1,"#));
    #[cfg(unix)]
    for (path, mode) in [(&*path, 0o600), (path.parent().unwrap(), 0o700)] {
        use std::os::unix::fs::MetadataExt;
        assert_eq!(fs::metadata(path).unwrap().mode() & 0o777, mode);
    }
    assert_eq!(provider.call(&host).unwrap(), 200);
    assert_eq!(provider.call(&provider.host().build()).unwrap(), 200);
    assert_eq!(provider.posted("/token").len(), 1);
}

#[test]
fn a_wrong_paste_can_be_tried_again() {
    let provider = Provider::start();
    let host = provider.host().build();
    let sign_in = host.start_sign_in("acme", client()).unwrap();
    for wrong in ["", "the-code", sign_in.url(), "http://127.0.0.1/?code=the-code&state=other"] {
        assert_eq!(fault(sign_in.paste(wrong)), "input/invalid_redirect");
    }
    sign_in.paste(&format!("  {}#\r\n", provider.consent(sign_in.url()))).unwrap();
    sign_in.wait().unwrap();
    assert_eq!(provider.call(&host).unwrap(), 200);
}

#[test]
fn refusals_are_reported_without_secrets() {
    let provider = Provider::start();
    let host = provider.host().build();
    let declined = host.start_sign_in("acme", client()).unwrap();
    let back = provider.consent(declined.url()).replace("code=the-code", "error=access_denied");
    declined.paste(&back).unwrap();
    assert_eq!(declined.wait().unwrap_err().message(), "the sign-in was refused: access_denied");

    let client = Some(OAuthClient::new("the-client", Some("mistyped-secret".into())));
    let mistyped = host.start_sign_in("acme", SignInOptions { client, port: 0 }).unwrap();
    mistyped.paste(&provider.consent(mistyped.url())).unwrap();
    let failure = mistyped.wait().unwrap_err();
    assert!(failure.message().ends_with("invalid_client (bad secret [REDACTED])"), "{failure}");
}

#[test]
fn a_recipe_shapes_the_request_and_reads_the_reply() {
    let server =
        Server::tls(|_| json!({ "user": { "token": "nested-token", "ttl": "60" } }).to_string());
    let provider = Provider::start();
    let mut recipe = Provider::recipe(&server.url);
    recipe.as_object_mut().unwrap().extend(
        [
            ("scope_param", "user_scope"),
            ("scope_join", "comma"),
            ("pkce", "none"),
            ("exchange_auth", "basic"),
        ]
        .map(|(key, value)| (key.to_owned(), value.into())),
    );
    recipe["token_response"] = json!({ "access_token": "/user/token", "expires_in": "/user/ttl" });
    let host = provider.host_of(provider.package().with_auth("acme", recipe)).build();
    provider.sign_in(&host);
    let asked = provider.state().consent.clone();
    assert_eq!((&*asked["user_scope"], asked.get("code_challenge")), ("read,write", None));
    let basic = "Basic dGhlLWNsaWVudDp0aGUtY2xpZW50LXNlY3JldA==";
    assert_eq!(server.seen()[0].header("authorization"), Some(basic));
    provider.call(&host).unwrap();
    assert_eq!(provider.server.seen()[0].header("authorization"), Some("Bearer nested-token"));
}

#[test]
fn a_call_without_a_terminal_gets_one_url_and_finishes_in_the_background() {
    let provider = Provider::start();
    let blank = provider.host().secret("id", "").build().sign_in_url("run").unwrap_err();
    assert_eq!(blank.code(), "client_unknown");
    assert!(blank.message().contains("CAPSMITH_SECRET_ID and CAPSMITH_SECRET_ID_SECRET"));
    assert_eq!(provider.host().secret("token", SECRET).build().sign_in_url("run"), Ok(None));

    let host = provider.host().secret("id", "the-client").secret("id_secret", "the-client-secret");
    let host = host.secret("token", "").build();
    let url = host.sign_in_url("run").unwrap().unwrap();
    assert_eq!(host.sign_in_url("run").unwrap().unwrap(), url);
    Provider::browse(&provider.consent(&url));
    assert_eq!(provider.call(&host).unwrap(), 200);
}

#[test]
fn client_files_are_read_as_they_are_saved() {
    let expected = client().client.unwrap();
    let fields = json!({ "client_id": "the-client", "client_secret": "the-client-secret" });
    for file in [json!({ "installed": fields }), json!({ "web": fields }), fields] {
        assert_eq!(OAuthClient::from_json(&format!("\u{feff}{file}\r\n")).unwrap(), expected);
    }
    let key = OAuthClient::from_json(r#"{"type":"service_account","client_id":"1"}"#).unwrap_err();
    assert!(key.message().contains("GOOGLE_APPLICATION_CREDENTIALS"));
    assert!(!format!("{expected:?}").contains("the-client-secret"));
}

#[test]
fn a_stored_sign_in_never_goes_to_a_route() {
    let provider = Provider::start();
    provider.sign_in(&provider.host().build());
    let stand_in = Server::plain(|_| "");
    let routed = provider.host().route(format!("localhost={}", stand_in.url)).build();
    assert_eq!(fault(provider.call(&routed)), "auth_required/credential_unavailable");
    assert_eq!(routed.logout().unwrap().warnings.len(), 1);
    assert!(stand_in.seen().is_empty());
}

#[test]
fn a_key_is_pasted_for_a_credential_without_a_recipe() {
    let provider = Provider::start();
    let package = Notes::new().with("credentials", json!([credential(provider.server.audience())]));
    let host = provider.host_of(package).build();
    let Recipe::ApiKey(recipe) = &host.logins()[0].recipe else { panic!() };
    assert_eq!(recipe.fields[0].handle, "token");
    assert_eq!(fault(host.store_key("token", " \n")), "input/invalid_key");
    assert_eq!(fault(host.store_key("other", "x")), "input/invalid_key");
    host.store_key("token", "access-token-0\r\n").unwrap();
    assert_eq!(provider.call(&host).unwrap(), 200);
}

#[test]
fn logout_revokes_and_reaches_a_running_host() {
    let provider = Provider::start();
    let running = provider.host().build();
    provider.sign_in(&running);
    provider.call(&running).unwrap();
    let logout = provider.host().build().logout().unwrap();
    assert!(logout.removed && logout.warnings.is_empty());
    assert_eq!(provider.posted("/revoke")[0]["token"], "refresh-token-1");
    assert_eq!(fault(provider.call(&running)), "auth_required/credential_unavailable");
    for file in fs::read_dir(provider.home.path().join("accounts")).unwrap() {
        assert_eq!(file.unwrap().metadata().unwrap().len(), 0);
    }
    assert!(!running.logout().unwrap().removed);
}

#[test]
fn a_store_that_cannot_be_read_is_never_overwritten() {
    let provider = Provider::start();
    let host = provider.host().build();
    let Kept::File(path) = host.store_key("token", SECRET).unwrap() else { panic!() };
    for (contents, cause) in [(r#"{"version":2}"#, "newer capsmith"), ("{", "damaged")] {
        fs::write(&path, contents).unwrap();
        assert!(provider.call(&host).unwrap_err().message().contains(cause));
        assert_eq!(fault(host.store_key("token", SECRET)), "operation_failed/store_failed");
        assert_eq!(fs::read_to_string(&path).unwrap(), contents);
    }
    assert!(host.logout().unwrap().removed);
}
