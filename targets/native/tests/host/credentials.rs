//! Secrets go in where the manifest says, and come out nowhere.

use axum::http::StatusCode;
use capsmith::{Failure, Level};
use serde_json::{Value, json};

use crate::egress::redirects;
use crate::support::*;

fn injecting(injection: Value) -> Notes {
    let mut credential = credential(json!({ "host": "api.example.test" }));
    credential["injection"] = injection;
    Notes::new().with("credentials", json!([credential]))
}

/// Sends one request, which the server echoes. Returns what arrived, and what the handler saw.
fn echoed(injection: Value, params: Value) -> (Seen, Value) {
    let server = Server::plain(|seen| {
        let echo = format!(
            "{} {} {}",
            seen.target,
            seen.header("authorization").unwrap_or("-"),
            seen.body
        );
        ([("x-echo", echo.clone()), ("set-cookie", "session=1".into())], echo)
    });
    let reply = run(&injecting(injection).routed_to(&server).build(), params).unwrap();
    assert_eq!(reply["headers"]["x-echo"], reply["body"].as_str().unwrap().trim());
    assert_eq!(reply["headers"].get("set-cookie"), None);
    (server.seen().remove(0), reply["body"].clone())
}

#[test]
fn in_a_header() {
    let header = json!({ "type": "header", "name": "Authorization", "prefix": "Bearer " });
    let (seen, echo) = echoed(header, json!({}));
    assert_eq!(seen.header("authorization").unwrap(), format!("Bearer {SECRET}"));
    assert_eq!(echo, "/ Bearer [REDACTED] ");
}

#[test]
fn as_a_password() {
    let (seen, echo) = echoed(json!({ "type": "basic", "username": "me" }), json!({}));
    assert_eq!(seen.header("authorization"), Some("Basic bWU6czNjcmV0Lyt0b2tlbj12YWx1ZQ=="));
    assert_eq!(echo, "/ Basic [REDACTED] ");
}

#[test]
fn in_the_query() {
    let url = format!("{API}/?key=mine&q=a%20b");
    let (seen, echo) =
        echoed(json!({ "type": "query_param", "name": "key" }), json!({ "url": url }));
    assert_eq!(seen.target, "/?q=a%20b&key=s3cret%2F%2Btoken%3Dvalue");
    assert_eq!(echo, "/?q=a%20b&key=[REDACTED] - ");
}

#[test]
fn in_the_path() {
    let injection = json!({ "type": "path_placeholder", "placeholder": "KEY" });
    for (path, filled) in [("/v1/KEY/x", "/v1/*/x"), ("/bot{KEY}/x", "/bot*/x")] {
        let (seen, echo) = echoed(injection.clone(), json!({ "url": format!("{API}{path}") }));
        assert_eq!(seen.target, filled.replace('*', "s3cret%2F%2Btoken%3Dvalue"));
        assert_eq!(echo, filled.replace('*', "[REDACTED]") + " - ");
    }
    let host = injecting(injection).routed_to(&Server::plain(|_| "")).build();
    assert_eq!(fault(get(&host, &format!("{API}/KEY/KEY"))), "network_denied/request_denied");
}

#[test]
fn in_the_body() {
    let injection = json!({ "type": "body_json_pointer", "pointer": "/auth/a~1b" });
    let (seen, echo) = echoed(injection, json!({ "method": "POST", "body": r#"{"auth":{}}"# }));
    assert_eq!(seen.body, json!({ "auth": { "a/b": SECRET } }).to_string());
    assert_eq!(echo, r#"/ - {"auth":{"a/b":"[REDACTED]"}}"#);
}

#[test]
fn a_handler_cannot_set_credential_headers() {
    let server = Server::plain(|_| "");
    let host = injecting(json!({ "type": "header", "name": "X-Acme" })).routed_to(&server).build();
    for header in [
        ["Authorization", "x"],
        ["cookie", "x"],
        ["x-acme", "x"],
        ["Host", "x"],
        ["a", "b\r\nc: d"],
    ] {
        let refused = run(&host, json!({ "headers": [header] }));
        assert_eq!(fault(refused), "network_denied/request_denied", "{header:?}");
    }
    assert!(server.seen().is_empty());
}

#[test]
fn a_credential_stays_with_its_audience() {
    let server = Server::plain(redirects);
    let package =
        Notes::new().with_token().with("network_targets", json!([{ "host_pattern": "*" }]));
    let host = package.routed_to(&server).build();
    let there_and_back = format!("{API}/307?/307?https://cdn.example.test/307?{API}/end");
    run(&host, json!({ "url": there_and_back, "headers": [["x-private", "1"]] })).unwrap();
    get(&host, "http://api.example.test/").unwrap();
    for header in ["authorization", "x-private"] {
        let carried: Vec<_> = server.seen().iter().map(|it| it.header(header).is_some()).collect();
        assert_eq!(carried, [true, true, false, false, false], "{header}");
    }
}

#[test]
fn a_redirect_that_echoes_the_query_carries_no_secret_away() {
    let server = Server::plain(|seen| {
        let status = if seen.index == 0 { StatusCode::FOUND } else { StatusCode::OK };
        (status, [("location", format!("https://cdn.example.test{}", seen.target))])
    });
    let package = injecting(json!({ "type": "query_param", "name": "key" }))
        .with("network_targets", json!([{ "host_pattern": "*.example.test" }]));
    get(&package.routed_to(&server).build(), API).unwrap();
    assert_eq!(server.seen()[1].target, "/?key=[REDACTED]");
}

#[test]
fn results_failures_and_logs_hold_no_secret() {
    let server = Server::plain(|_| "");
    let careless =
        injecting(json!({ "type": "query_param", "name": "key" })).handled_by(|params, effects| {
            relay(json!({ "url": format!("{API}/careless") }), effects)?;
            effects.log(Level::Info, &format!("careless {SECRET}"));
            if params["fail"] == true {
                Err(Failure::input("oops", SECRET))
            } else {
                Ok(SECRET.into())
            }
        });
    let host = careless.routed_to(&server).build();
    assert_eq!(run(&host, json!({})), Ok(json!("[REDACTED]")));
    assert_eq!(run(&host, json!({ "fail": true })).unwrap_err().message(), "[REDACTED]");
    assert_eq!(host.redact(format!("<{SECRET}>")), "<[REDACTED]>");
    let log = logged("careless").join("\n");
    assert!(log.contains("request{method=GET url=https://api.example.test/careless}"), "{log}");
    assert!(log.contains("careless [REDACTED]") && !log.contains("s3cret"), "{log}");
}

#[test]
fn a_missing_secret_names_the_login_command() {
    let server = Server::plain(|_| "");
    let host = Notes::new().with_token().routed_to(&server).secret("token", " ").build();
    let failure = get(&host, API).unwrap_err();
    assert!(failure.to_string().starts_with("auth_required/credential_unavailable"));
    assert!(failure.message().contains("`notes login`"), "{failure}");
    assert!(failure.message().contains("CAPSMITH_SECRET_TOKEN"));
    assert!(server.seen().is_empty());
}

#[test]
fn an_optional_credential_is_sent_if_there_is_one() {
    let server = Server::plain(|seen| seen.headers.contains_key("authorization").to_string());
    for (secret, has) in [("", false), ("from-a-file\r\n", true)] {
        let mut optional = credential(json!({ "host": "api.example.test" }));
        optional["required"] = false.into();
        let package =
            Notes::new().with("credentials", json!([optional])).handled_by(|params, effects| {
                Ok(json!([effects.has_secret("token"), relay(params, effects)?["body"]]))
            });
        let host = package.routed_to(&server).secret("token", secret).build();
        assert_eq!(run(&host, json!({})), Ok(json!([has, has.to_string()])));
        assert_eq!(host.has_secret("token"), has);
    }
}
