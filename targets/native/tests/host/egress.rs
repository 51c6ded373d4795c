//! Where requests may go, and how they travel.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc;
use std::thread;

use axum::http::{StatusCode, Version};
use axum::response::{IntoResponse, Response};
use capsmith_native::{HostBuilder, Limits};
use flate2::{Compression, write::GzEncoder};
use serde_json::json;

use crate::support::*;

/// A host whose tool declares `pattern` at the port of the TLS `server`.
fn declaring(pattern: &str, server: &Server) -> HostBuilder {
    let targets = json!([{ "host_pattern": pattern, "port": server.port }]);
    Notes::new().with("network_targets", targets).host().root_certificates(Server::certificate())
}

/// Answers `/STATUS?LOCATION` with that redirect.
pub fn redirects(seen: &Seen) -> Response {
    match seen.target[1..].split_once('?') {
        Some((status, location)) if status.starts_with('3') => {
            let status: StatusCode = status.parse().unwrap();
            (status, [("location", location.to_owned())]).into_response()
        }
        _ => "arrived".into_response(),
    }
}

#[test]
fn only_declared_hosts_are_reached_even_through_a_route() {
    let server = Server::plain(|_| "");
    let host = Notes::new().routed_to(&server).build();
    for url in ["https://other.example.test", "http://api.example.test", &format!("{API}:444")] {
        assert_eq!(fault(get(&host, url)), "network_denied/policy_denied", "{url}");
    }
    assert_eq!(fault(get(&host, "https://me@api.example.test")), "network_denied/request_denied");
    let offline = Notes::new().with("effects", json!([])).routed_to(&server).build();
    assert_eq!(fault(get(&offline, API)), "network_denied/policy_denied");
    assert!(server.seen().is_empty());

    get(&host, &format!("{API}/a%2Fb?c=d")).unwrap();
    assert_eq!(server.seen()[0].target, "/a%2Fb?c=d");
    assert_eq!(server.seen()[0].header("x-forwarded-host"), Some("api.example.test"));
}

#[test]
fn a_bad_setting_is_named() {
    let server = Server::plain(|_| "");
    for name in ["CAPSMITH_ROUTE", "CAPSMITH_RATE_LIMIT"] {
        let host = Notes::new().routed_to(&server).env(name, "nonsense").build();
        assert!(get(&host, API).unwrap_err().message().contains(name));
    }
}

#[test]
fn loopback_needs_the_operator_and_an_exact_declaration() {
    let server = Server::tls(|_| "inside");
    let refusal = get(&declaring("localhost", &server).build(), &server.url).unwrap_err();
    assert_eq!(refusal.code(), "private_address");
    assert!(refusal.message().contains("CAPSMITH_ALLOW_PRIVATE=localhost"), "{refusal}");
    assert!(refusal.message().contains("CAPSMITH_ROUTE"));

    let wildcard = declaring("*", &server).allow_private("localhost").build();
    for host in ["localhost", "127.0.0.1", "2130706433"] {
        let url = format!("https://{host}:{}", server.port);
        assert_eq!(fault(get(&wildcard, &url)), "network_denied/private_address", "{host}");
    }
    assert!(server.seen().is_empty());

    let allowed = declaring("localhost", &server).allow_private("other.test, LOCALHOST").build();
    assert_eq!(get(&allowed, &server.url).unwrap()["body"], "inside");
}

#[test]
fn tls_is_verified_and_connections_are_pooled_over_http2() {
    let server = Server::tls(|_| "");
    let host = || declaring("localhost", &server).allow_private("localhost");
    let stranger = get(&host().root_certificates("").build(), &server.url).unwrap_err();
    assert!(stranger.message().contains("nothing was sent"), "{stranger}");

    let host = host().build();
    (0..3).for_each(|_| drop(get(&host, &server.url).unwrap()));
    let seen = server.seen();
    assert_eq!(seen.len(), 3);
    assert!(seen.iter().all(|it| it.version == Version::HTTP_2 && it.peer == seen[0].peer));
}

/// A proxy that tunnels everything to `port`: its address, and the head of each request.
fn proxy_to(port: u16) -> (String, mpsc::Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, (heads, received)) = (listener.local_addr().unwrap(), mpsc::channel());
    thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let lines = BufReader::new(&client).lines().map_while(Result::ok);
            heads.send(lines.take_while(|line| !line.is_empty()).collect()).unwrap();
            client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
            let server = TcpStream::connect(("127.0.0.1", port)).unwrap();
            for (from, to) in [(&client, &server), (&server, &client)] {
                let (mut from, mut to) = (from.try_clone().unwrap(), to.try_clone().unwrap());
                thread::spawn(move || io::copy(&mut from, &mut to));
            }
        }
    });
    (format!("http://me:pw@{address}"), received)
}

#[test]
fn a_proxy_is_used_but_opens_no_private_address() {
    let server = Server::tls(|_| "through");
    let (proxy, heads) = proxy_to(server.port);
    let host = || declaring("localhost", &server).env("https_proxy", &proxy);
    assert_eq!(fault(get(&host().build(), &server.url)), "network_denied/private_address");
    let exempt = host().allow_private("localhost").env("NO_PROXY", "localhost").build();
    get(&exempt, &server.url).unwrap();
    assert!(heads.try_recv().is_err());

    let reply = get(&host().allow_private("localhost").build(), &server.url).unwrap();
    assert_eq!(reply["body"], "through");
    let head = heads.try_recv().unwrap();
    assert!(head.starts_with("CONNECT localhost:") && head.contains("Basic bWU6cHc="), "{head}");
}

#[test]
fn a_route_never_goes_through_a_proxy() {
    let server = Server::plain(|_| "direct");
    let (proxy, heads) = proxy_to(server.port);
    let host = Notes::new().routed_to(&server).env("ALL_PROXY", proxy).build();
    assert_eq!(get(&host, API).unwrap()["body"], "direct");
    assert!(heads.try_recv().is_err());
}

#[test]
fn gzip_is_asked_for_as_google_wants_and_limited_once_inflated() {
    let server = Server::plain(|_| {
        let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
        gzip.write_all(&[b'a'; 100_000]).unwrap();
        ([("content-encoding", "gzip")], gzip.finish().unwrap())
    });
    let host = |reply_bytes| {
        Notes::new().routed_to(&server).limits(Limits { reply_bytes, ..quick() }).build()
    };
    let reply = run(&host(100_000), json!({ "headers": [["Accept-Encoding", "br"]] })).unwrap();
    assert_eq!(reply["body"], "a".repeat(100_000));
    assert_eq!(server.seen()[0].header("accept-encoding"), Some("gzip"));
    assert!(server.seen()[0].header("user-agent").unwrap().contains("gzip"));
    assert_eq!(fault(get(&host(99_999), API)), "operation_failed/response_body_limit_exceeded");
}

#[test]
fn the_size_and_rate_of_requests_are_limited() {
    let server = Server::plain(|_| "");
    let package = Notes::new().with("max_egress_bytes", json!(100));
    let host = package.routed_to(&server).env("CAPSMITH_RATE_LIMIT", "2").build();
    let large = run(&host, json!({ "method": "POST", "body": "x".repeat(100) }));
    assert_eq!(fault(large), "network_denied/request_denied");
    assert!(get(&host, API).is_ok() && get(&host.clone(), API).is_ok());
    assert_eq!(fault(get(&host, API)), "network_denied/rate_limited");
    assert_eq!(server.seen().len(), 2);
}

#[test]
fn each_redirect_is_judged_anew() {
    let server = Server::plain(redirects);
    let host = Notes::new().routed_to(&server).build();
    assert_eq!(get(&host, &format!("{API}/302?/next")).unwrap()["body"], "arrived");
    let away = get(&host, &format!("{API}/302?https://other.example.test/"));
    assert_eq!(fault(away), "network_denied/policy_denied");
    assert_eq!(server.seen().len(), 3);
    let endless = get(&host, &format!("{API}{}/", "/302?".repeat(6)));
    assert_eq!(fault(endless), "network_denied/too_many_redirects");
}

#[test]
fn redirects_change_the_method_as_browsers_do() {
    let server = Server::plain(redirects);
    let host = Notes::new().routed_to(&server).build();
    for (method, status, next, body) in [
        ("POST", 302, "GET", ""),
        ("PUT", 303, "GET", ""),
        ("DELETE", 301, "DELETE", "data"),
        ("POST", 307, "POST", "data"),
    ] {
        let url = format!("{API}/{status}?/next");
        run(&host, json!({ "method": method, "url": url, "body": "data" })).unwrap();
        let last = server.seen().pop().unwrap();
        assert_eq!((&*last.method, &*last.body), (next, body), "{method} {status}");
    }
}
