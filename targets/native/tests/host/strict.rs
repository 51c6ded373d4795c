//! What `strict_ironclaw` changes.

use axum::http::StatusCode;
use serde_json::json;

use crate::egress::redirects;
use crate::support::*;

fn hosts(package: fn() -> Notes, server: &Server) -> [capsmith_native::Host; 2] {
    [true, false].map(|strict| package().routed_to(server).strict_ironclaw(strict).build())
}

#[test]
fn names_and_values_that_look_like_credentials_are_refused() {
    let [strict, usual] = hosts(Notes::new, &Server::plain(|_| ""));
    for params in [
        json!({ "url": format!("{API}/?pageToken=2") }),
        json!({ "url": format!("{API}/?KEY=2") }),
        json!({ "headers": [["X-Author", "me"]] }),
        json!({ "headers": [["x-note", "basic training"]] }),
        json!({ "method": "POST", "body": format!("AKIA{}", "A".repeat(16)) }),
    ] {
        assert_eq!(
            fault(run(&strict, params.clone())),
            "network_denied/request_denied",
            "{params}"
        );
        assert!(run(&usual, params).is_ok());
    }
    assert!(get(&strict, &format!("{API}/?fields=a&prettyPrint=false")).is_ok());
}

#[test]
fn one_refusal_ends_the_calls_network() {
    let recovering = || {
        Notes::new().handled_by(|params, effects| {
            relay(json!({ "url": "https://other.example.test" }), effects)
                .or_else(|_| relay(params, effects))
        })
    };
    let [strict, usual] = hosts(recovering, &Server::plain(|_| ""));
    assert_eq!(fault(run(&strict, json!({}))), "network_denied/request_denied");
    assert!(run(&usual, json!({})).is_ok());
}

#[test]
fn there_is_no_gzip_user_agent_or_retry() {
    let server = Server::plain(|_| (StatusCode::TOO_MANY_REQUESTS, [("x-next-token", "2")]));
    let [strict, _] = hosts(Notes::new, &server);
    let reply = get(&strict, API).unwrap();
    assert_eq!((&reply["status"], reply["headers"].get("x-next-token")), (&json!(429), None));
    let [seen] = &server.seen()[..] else { panic!("{:?}", server.seen()) };
    assert_eq!((seen.header("accept-encoding"), seen.header("user-agent")), (None, None));
}

#[test]
fn a_redirect_drops_the_credential_and_the_body() {
    let server = Server::plain(redirects);
    let [strict, _] = hosts(|| Notes::new().with_token(), &server);
    run(&strict, json!({ "method": "POST", "url": format!("{API}/307?/x"), "body": "data" }))
        .unwrap();
    let second = &server.seen()[1];
    assert_eq!(
        (&*second.method, &*second.body, second.header("authorization")),
        ("POST", "", None)
    );
    assert!(get(&strict, &format!("{API}{}/", "/302?".repeat(3))).is_ok());
    assert!(get(&strict, &format!("{API}{}/", "/302?".repeat(4))).is_err());
}

#[test]
fn replies_are_limited_and_filtered() {
    let server = Server::plain(|seen| match &*seen.target {
        "/large" => "a".repeat(10 * 1024 * 1024 + 1),
        "/key" => format!("ghp_{}", "x".repeat(36)),
        _ => format!("Bearer {}!", "x".repeat(20)),
    });
    let [strict, _] = hosts(Notes::new, &server);
    let large = get(&strict, &format!("{API}/large"));
    assert_eq!(fault(large), "operation_failed/response_body_limit_exceeded");
    assert_eq!(fault(get(&strict, &format!("{API}/key"))), "operation_failed/response_error");
    assert_eq!(get(&strict, API).unwrap()["body"], "[REDACTED]!");
}
