//! An untrusted bundle gets only what the user granted it.

use serde_json::json;

use crate::support::*;

const REFUSED: &str = "auth_required/credential_unavailable";

#[test]
fn the_same_id_vendor_and_handle_earn_nothing() {
    let provider = Provider::start();
    provider.sign_in(&provider.host().untrusted("other.zip").build());
    provider.sign_in(&provider.host().build());
    let bundle = provider.host().untrusted("a.zip").program("capsmith-run a.zip").build();
    let failure = provider.call(&bundle).unwrap_err();
    assert!(failure.message().contains("`capsmith-run a.zip grant`"), "{failure}");
    assert_eq!(bundle.sign_in_url("run"), Ok(None));
    bundle.grant(None).unwrap();
    assert_eq!(fault(provider.call(&bundle)), REFUSED);
    assert!(provider.posted("/api").is_empty());
}

#[test]
fn a_secret_from_the_environment_needs_a_grant() {
    let provider = Provider::start();
    let bundle = |name| provider.host().untrusted(name).secret("token", "access-token-0").build();
    let host = bundle("a.zip");
    let wanted = host.wanted_grants();
    assert_eq!(fault(provider.call(&host)), REFUSED);
    assert!(!host.is_granted(&wanted[0]).unwrap() && !host.has_secret("token"));

    host.grant(None).unwrap();
    assert_eq!(provider.call(&bundle("a.zip")).unwrap(), 200);
    assert_eq!(fault(provider.call(&bundle("b.zip"))), REFUSED);
    host.logout().unwrap();
    assert_eq!(fault(provider.call(&host)), REFUSED);
}

#[test]
fn except_on_a_route() {
    let server = Server::plain(|_| "");
    get(&Notes::new().with_token().routed_to(&server).untrusted("a.zip").build(), API).unwrap();
    assert_eq!(server.seen()[0].header("authorization").unwrap(), format!("Bearer {SECRET}"));
}

#[test]
fn its_own_login_opens_nothing_else() {
    let provider = Provider::start();
    let bundle = provider.host().untrusted("a.zip").secret("token", "from-the-environment").build();
    provider.sign_in(&bundle);
    assert_eq!(provider.call(&bundle).unwrap(), 200);
    assert_eq!(fault(provider.call(&provider.host().build())), REFUSED);
}

#[test]
fn a_changed_audience_or_place_needs_a_new_grant() {
    let provider = Provider::start();
    provider.sign_in(&provider.host().untrusted("a.zip").build());
    let elsewhere = Server::tls(|_| "");
    let mut in_query = credential(provider.server.audience());
    in_query["injection"] = json!({ "type": "query_param", "name": "q" });
    let updated = |credential| {
        let package = provider.package().with("credentials", json!([credential]));
        provider.host_of(package).untrusted("a.zip").build()
    };
    assert_eq!(fault(provider.call(&updated(in_query))), REFUSED);
    let moved = updated(credential(elsewhere.audience()));
    assert_eq!(fault(get(&moved, &elsewhere.url)), REFUSED);
    assert_eq!(moved.sign_in_url("run"), Ok(None));
    assert!(elsewhere.seen().is_empty());

    moved.grant(None).unwrap();
    get(&moved, &elsewhere.url).unwrap();
    assert_eq!(elsewhere.seen()[0].header("authorization"), Some("Bearer access-token-1"));
}

#[test]
fn a_lent_sign_in_refreshes_at_its_own_endpoint() {
    let provider = Provider::start();
    let elsewhere = Server::tls(|_| "");
    let package = provider.package().with_auth("acme", Provider::recipe(&elsewhere.url));
    let bundle = provider.host_of(package).untrusted("a.zip").build();
    assert_eq!(fault(bundle.grant(Some("notes"))), "input/nothing_to_lend");

    provider.sign_in(&provider.host().build());
    bundle.grant(Some("notes")).unwrap();
    provider.state().access_revoked = true;
    assert_eq!(provider.call(&bundle).unwrap(), 200);
    assert_eq!(
        fault(bundle.start_sign_in("acme", Default::default()).map(drop)),
        "auth_required/client_unknown"
    );
    bundle.logout().unwrap();
    assert!(elsewhere.seen().is_empty());
    assert_eq!(provider.call(&provider.host().build()).unwrap(), 200);
}

#[test]
fn an_oauth_client_from_the_environment_needs_a_grant_too() {
    let provider = Provider::start();
    let bundle = provider.host().untrusted("a.zip");
    let bundle = bundle.secret("id", "the-client").secret("id_secret", "the-client-secret").build();
    let start = || bundle.start_sign_in("acme", Default::default());
    assert_eq!(fault(start().map(drop)), "auth_required/client_unknown");
    let wanted: Vec<_> = bundle.wanted_grants().iter().map(ToString::to_string).collect();
    let url = &provider.server.url;
    assert_eq!(
        wanted,
        [
            format!("token to {url}, in the header \"Authorization\""),
            format!("id to {url}, to sign in"),
            format!("id_secret to {url}, to sign in"),
        ]
    );
    bundle.grant(None).unwrap();
    provider.finish(&start().unwrap());
    assert_eq!(provider.call(&bundle).unwrap(), 200);
}
