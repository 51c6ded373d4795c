//! What is sent again, what never is, and how a call is stopped.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use axum::http::StatusCode;
use capsmith_native::{CancellationToken, Limits};
use serde_json::json;

use crate::support::*;

fn failing(status: u16, times: usize) -> Server {
    Server::plain(move |seen| {
        StatusCode::from_u16(if seen.index < times { status } else { 200 }).unwrap()
    })
}

#[test]
fn any_request_is_retried_after_a_429() {
    let server = failing(429, 4);
    let reply =
        run(&Notes::new().routed_to(&server).build(), json!({ "method": "POST", "body": "x" }));
    assert_eq!(reply.unwrap()["status"], 200);
    assert_eq!(server.seen().iter().map(|seen| &*seen.body).collect::<String>(), "xxxxx");
}

#[test]
fn retry_after_replaces_the_backoff() {
    for (asked, first_backoff, attempts) in [("0", AGES, 9), ("3600", Duration::ZERO, 1)] {
        let server =
            Server::plain(move |_| (StatusCode::TOO_MANY_REQUESTS, [("retry-after", asked)]));
        let host = Notes::new().routed_to(&server).limits(Limits { first_backoff, ..quick() });
        assert_eq!(get(&host.build(), API).unwrap()["status"], 429);
        assert_eq!(server.seen().len(), attempts, "Retry-After: {asked}");
    }
}

#[test]
fn a_5xx_is_retried_for_reads_alone() {
    for (method, attempts) in [("GET", 4), ("HEAD", 4), ("POST", 1), ("PUT", 1), ("DELETE", 1)] {
        let server = failing(503, usize::MAX);
        let params = json!({ "method": method, "must_succeed": true });
        let failure = run(&Notes::new().routed_to(&server).build(), params).unwrap_err();
        assert_eq!((failure.code(), server.seen().len()), ("api_status_503", attempts), "{method}");
        assert_eq!(failure.message().contains("may have landed"), attempts == 1, "{failure}");
    }
}

#[test]
fn a_dropped_connection_is_retried_for_reads_alone() {
    for (method, attempts) in [("GET", 4), ("POST", 1)] {
        let (url, count) = hang_up();
        let host = Notes::new().host().route(format!("*={url}")).build();
        let failure = run(&host, json!({ "method": method })).unwrap_err();
        assert_eq!((failure.code(), count.load(SeqCst)), ("network_error", attempts));
        assert_eq!(failure.message().contains("may have landed"), attempts == 1, "{failure}");
    }
}

#[test]
fn the_warning_survives_a_long_message_and_spares_a_refused_write() {
    for (status, warned) in [(StatusCode::BAD_GATEWAY, true), (StatusCode::BAD_REQUEST, false)] {
        let server = Server::plain(move |_| (status, "x".repeat(2000)));
        let params = json!({ "method": "POST", "must_succeed": true });
        let failure = run(&Notes::new().routed_to(&server).build(), params).unwrap_err();
        assert_eq!(failure.message().ends_with("check before repeating it."), warned);
    }
}

#[test]
fn a_silent_service_times_out() {
    let server = Server::plain(|_| thread::sleep(AGES));
    let host = Notes::new().routed_to(&server).build();
    let failure = run(&host, json!({ "method": "POST", "timeout_ms": 50 })).unwrap_err();
    assert!(failure.message().contains("did not answer within"), "{failure}");
    assert!(failure.message().contains("may have landed"));

    let limits = Limits { attempt_time: Duration::from_millis(50), ..quick() };
    let host = Notes::new().routed_to(&server).limits(limits).build();
    assert_eq!(fault(run(&host, json!({ "timeout_ms": 3_600_000 }))), "client/network_error");
}

/// Cancels a call once its first request has arrived, and returns its failure's message. The
/// handler then tries another request.
fn cancel_during(method: &str, answer_after: Duration) -> String {
    let (arrived, arrivals) = mpsc::channel();
    let server = Server::plain(move |_| {
        arrived.send(()).unwrap();
        thread::sleep(answer_after);
        (StatusCode::TOO_MANY_REQUESTS, [("retry-after", "3600")])
    });
    let persistent = Notes::new().handled_by(|params, effects| {
        relay(params.clone(), effects).or_else(|_| relay(params, effects))
    });
    let limits = Limits { attempt_time: AGES, request_time: AGES * 2, ..quick() };
    let host = persistent.routed_to(&server).limits(limits).build();
    let (cancel, params) = (CancellationToken::new(), json!({ "method": method }).to_string());
    let failure = thread::scope(|scope| {
        let call = scope.spawn(|| host.call_json_cancellable("run", &params, &cancel));
        arrivals.recv().unwrap();
        thread::sleep(Duration::from_millis(50));
        cancel.cancel();
        call.join().unwrap().unwrap_err()
    });
    assert_eq!((failure.code(), server.seen().len()), ("cancelled", 1));
    failure.message().to_owned()
}

#[test]
fn cancelling_ends_a_wait_and_all_further_requests() {
    assert_eq!(cancel_during("GET", Duration::ZERO), "the call was cancelled");
}

#[test]
fn cancelling_abandons_a_write_and_says_so() {
    assert!(cancel_during("POST", AGES).contains("may have landed"));
}

#[test]
fn a_slow_call_holds_up_no_other() {
    let (arrived, arrivals) = mpsc::channel();
    let server = Server::plain(move |seen| {
        if seen.index == 0 {
            arrived.send(()).unwrap();
            thread::sleep(AGES);
        }
    });
    let host = Notes::new().with_token().routed_to(&server).build();
    let slow = host.clone();
    let slow = thread::spawn(move || get(&slow, API));
    arrivals.recv().unwrap();
    assert_eq!(get(&host, API).unwrap()["status"], 200);
    assert!(!slow.is_finished());
}
