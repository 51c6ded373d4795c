//! A guest's requests, through the real host to a service on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::thread;

use capsmith::http::{Method, explain_refusal};
use capsmith::{Failure, FailureKind as Kind};
use capsmith_native::HostBuilder;
use capsmith_run::Limits;
use serde_json::json;

use crate::fixture::{Files, LINES, assert_has, failure};

const RELAY: &str = "(call $send #0 #1 #2) (call $relay)";
const OPEN: &str = "https://open.example.test/items";
const UNDECLARED: &str = "https://undeclared.example.test/";

/// Routes every host in these tests to a service that describes the request it got.
fn fetch(host: HostBuilder) -> Result<String, Failure> {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        let lines = BufReader::new(&stream).lines().map(Result::unwrap);
        let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        let has = |header: &str| head.iter().any(|line| line == header);
        let body = json!([head[0], has("x-probe: 1"), has("authorization: Bearer hunter2hunter2")]);
        write!(stream, "HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n{body}").unwrap();
        if head[0].contains("/large") {
            // The host may hang up part of the way through.
            let _ = stream.write_all(&vec![b' '; 128 << 10]);
        }
    });
    let routes =
        ["open", "keyed", "undeclared"].map(|name| format!("{name}.example.test=http://{address}"));
    host.route(routes.join(",")).build().call_json("fetch", "{}")
}

#[test]
fn a_request_goes_out_with_the_key_only_for_its_audience() {
    for line in LINES {
        let send = |texts| {
            fetch(Files::new(line, RELAY, texts).host().secret("probe_key", "hunter2hunter2"))
        };
        let keyed = send(&["post", "https://keyed.example.test/a?b=c", r#"{"X-Probe":"1"}"#]);
        assert_eq!(keyed.unwrap(), r#"["POST /a?b=c HTTP/1.1",true,true]"#);
        assert_eq!(send(&["GET", OPEN, "{}"]).unwrap(), r#"["GET /items HTTP/1.1",false,false]"#);
    }
}

#[test]
fn a_guest_hears_only_ironclaws_word() {
    for (line, at) in [("0.3.0", 68), ("0.4.1", 88)] {
        // Answers with the error's text between quotes, by copying it over the dots of #3.
        let body = format!(
            "(call $send #0 #1 #2)
             #3 drop (local.set $count)
             (if (i32.ne (i32.load offset=4 (i32.const {at})) (i32.const 13)) (then unreachable))
             (memory.copy (i32.add (local.get $count) (i32.const 1)) (i32.load (i32.const {at})) (i32.const 13))
             (call $succeed #3)"
        );
        let files = Files::new(line, &body, &["GET", UNDECLARED, "{}", r#"".............""#]);
        assert_eq!(fetch(files.host()).unwrap(), r#""policy_denied""#);
    }
}

#[test]
fn the_user_hears_the_real_reason() {
    let relayed = |line, texts: &[&str]| fetch(Files::new(line, RELAY, texts).host());
    for line in LINES {
        let undeclared = failure(relayed(line, &["GET", UNDECLARED, "{}"]));
        assert_has(&undeclared, "network_denied/policy_denied: ");
        assert_has(&undeclared, "undeclared.example.test");
        let method = failure(relayed(line, &["TRACE", OPEN, "{}"]));
        assert_has(&method, "network_denied/request_denied: the method must be");
        let headers = failure(relayed(line, &["GET", OPEN, r#"{"a":1}"#]));
        assert_has(&headers, "network_denied/request_denied: a request's headers must be");
    }
}

#[test]
fn a_guests_own_words_are_kept() {
    let reason = fetch(Files::new("0.3.0", RELAY, &["GET", UNDECLARED, "{}"]).host()).unwrap_err();
    let stock = explain_refusal("policy_denied", Method::Get).unwrap();
    let reported = |error: &str| {
        let body = "(call $send #0 #1 #2) (call $fail #3)";
        fetch(Files::new("0.3.0", body, &["GET", UNDECLARED, "{}", error]).host()).unwrap_err()
    };
    assert_eq!(reported(&stock.to_string()), reason);
    assert_eq!(
        reported(&format!("{stock}; 2 of 3 were done")).message(),
        format!("{}; 2 of 3 were done", reason.message())
    );
    assert_eq!(
        reported("host_http_network_denied"),
        Failure::new(Kind::NetworkDenied, "host_http_network_denied", reason.message())
    );
    let own = Failure::input("no_mirror", "no mirror is left");
    assert_eq!(reported(&own.to_string()), own);
}

#[test]
fn strict_rules_apply_only_when_asked_for() {
    let files = Files::new("0.4.1", RELAY, &["GET", &format!("{OPEN}?pageToken=2"), "{}"]);
    assert!(fetch(files.host()).is_ok());
    let refused = failure(fetch(files.host().strict_ironclaw(true)));
    assert_has(&refused, "network_denied/request_denied");
    assert_has(&refused, "pageToken");
}

#[test]
fn a_crash_after_a_write_warns_against_repeating_it() {
    for (method, url, warns) in
        [("POST", OPEN, true), ("GET", OPEN, false), ("POST", UNDECLARED, false)]
    {
        let files = Files::new("0.4.1", "(call $send #0 #1 #2) unreachable", &[method, url, "{}"]);
        assert_eq!(failure(fetch(files.host())).contains("may have landed"), warns);
    }
}

#[test]
fn a_reply_that_could_never_fit_is_an_error_not_a_crash() {
    let limits = Limits { memory_bytes: 128 << 10, ..Limits::default() };
    for line in LINES {
        let files = Files::new(line, RELAY, &["GET", "https://open.example.test/large", "{}"]);
        let failure = failure(fetch(files.metered(limits).0));
        assert_has(&failure, "operation_failed/response_body_limit_exceeded");
    }
}
