//! Permissions, limits, panics, logs, typed calls, dry runs and the observer.

use std::sync::{Arc, Mutex, mpsc};
use std::thread;

use capsmith::http::Request;
use capsmith::{Capability, Failure, Level};
use capsmith_native::Limits;
use serde_json::{Value, json};

use crate::support::*;

fn echo() -> Notes {
    Notes::new().with("effects", json!([])).handled_by(|params, _| Ok(params))
}

struct Run;

impl Capability for Run {
    const NAME: &str = "run";
    type Input = Value;
    type Output = Value;
}

#[test]
fn ask_needs_an_approver_and_deny_never_runs() {
    let with = |permission| echo().with("default_permission", json!(permission)).host();
    assert_eq!(fault(run(&with("ask").build(), json!({}))), "operation_failed/approval_required");
    let denied = with("deny").approver(|_, _| true).build();
    assert_eq!(fault(run(&denied, json!({}))), "operation_failed/permission_denied");

    let picky = with("ask").approver(|tool, params| tool.name == "run" && params == "{}").build();
    assert_eq!(run(&picky, json!({})), Ok(json!({})));
    assert_eq!(fault(run(&picky, json!({ "a": 1 }))), "operation_failed/permission_denied");
}

#[test]
fn spending_money_always_needs_consent() {
    let host = echo().with("effects", json!(["financial"])).host().build();
    assert_eq!(fault(run(&host, json!({}))), "operation_failed/approval_required");
}

#[test]
fn params_and_results_have_limits() {
    let limits = Limits { params_bytes: 20, params_depth: 3, output_bytes: 12, ..quick() };
    let host = echo().host().limits(limits).build();
    assert_eq!(run(&host, json!({ "a": [[1]] })), Ok(json!({ "a": [[1]] })));
    assert_eq!(fault(run(&host, json!({ "a": [[[1]]] }))), "input/params_too_deep");
    assert_eq!(fault(run(&host, json!({ "a": "x".repeat(13) }))), "input/params_too_large");
    assert_eq!(fault(run(&host, json!({ "a": "12345" }))), "output_too_large/output_too_large");
    assert_eq!(fault(host.call_json("other", "{}")), "input/unknown_tool");
}

#[test]
fn a_panic_fails_its_call_alone() {
    let fragile = echo().handled_by(|params, _| Ok(params["n"].as_u64().expect("a number").into()));
    let host = fragile.host().build();
    let failure = run(&host, json!({})).unwrap_err();
    assert_eq!(failure.to_string(), "executor/panic: the tool panicked: a number");
    assert_eq!(run(&host, json!({ "n": 1 })), Ok(json!(1)));
}

#[test]
fn logs_are_capped_in_number_and_length() {
    let chatty = echo().handled_by(|_, effects| {
        effects.log(Level::Info, &format!("chatter {}", "é".repeat(5000)));
        (0..2000).for_each(|_| effects.log(Level::Warn, "chatter"));
        Ok(Value::Null)
    });
    run(&chatty.host().build(), json!({})).unwrap();
    let lines = logged("chatter");
    assert_eq!(lines.len(), 1000);
    assert!(lines[0].contains("call{tool=notes.run}"));
    assert_eq!(lines[0].matches('é').count(), (4096 - "chatter ".len()) / 2);
}

#[test]
fn typed_calls_work_from_sync_and_async_code() {
    let server = Server::plain(|_| "hello");
    let host = Notes::new().routed_to(&server).build();
    assert_eq!(host.call::<Run>(json!({})).unwrap()["body"], "hello");
    tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async move {
        let spawned = tokio::spawn({
            let host = host.clone();
            async move { host.call_async::<Run>(json!({})).await }
        });
        assert_eq!(spawned.await.unwrap().unwrap()["body"], "hello");
        // Blocking a runtime is unkind, but must neither panic nor hang.
        assert_eq!(host.call::<Run>(json!({})).unwrap()["body"], "hello");
    });
}

#[tokio::test]
async fn dropping_an_async_call_cancels_it() {
    let (arrived, mut arrivals) = tokio::sync::mpsc::unbounded_channel();
    let server = Server::plain(move |_| {
        arrived.send(()).unwrap();
        thread::sleep(AGES);
    });
    let (ended, endings) = mpsc::channel();
    let host = Notes::new().routed_to(&server);
    let host = host.observer(move |_, reply| ended.send(reply.clone()).unwrap()).build();
    tokio::select! {
        result = host.call_async::<Run>(json!({})) => panic!("{result:?}"),
        _ = arrivals.recv() => {}
    }
    assert_eq!(fault(endings.recv().unwrap()), "operation_failed/cancelled");
}

#[test]
fn a_dry_run_reads_and_stops_at_the_first_write() {
    let server = Server::plain(|_| "revision-7");
    let stubborn = Notes::new().with_token().handled_by(|_, effects| {
        let revision = String::from_utf8(effects.send(Request::get(API))?.body).unwrap();
        _ = effects.send(Request::post(format!("{API}/a")).json(&json!({ "at": revision }))?);
        _ = effects.send(Request::post(format!("{API}/b")));
        _ = effects.send(Request::get(API));
        Ok(json!("done"))
    });
    let host = stubborn.routed_to(&server).dry_run(true).build();
    let request = json!({
        "method": "POST", "url": format!("{API}/a"),
        "headers": { "content-type": "application/json" }, "body": { "at": "revision-7" },
    });
    assert_eq!(run(&host, json!({})), Ok(json!({ "dry_run": true, "request": request })));
    assert_eq!(server.seen().len(), 1);
    assert_eq!(fault(host.call::<Run>(json!({}))), "operation_failed/dry_run");
}

#[test]
fn the_observer_sees_what_the_handler_saw() {
    let server = Server::plain(|seen| seen.header("authorization").unwrap().to_owned());
    let observed = Arc::new(Mutex::new(Vec::new()));
    let log = observed.clone();
    let host = Notes::new().with_token().routed_to(&server).observer(move |request, reply| {
        let reply = reply.as_ref().map(|it| it.body.clone()).map_err(Failure::kind);
        log.lock().unwrap().push((request.clone(), reply));
    });
    get(&host.build(), API).unwrap();
    assert_eq!(*observed.lock().unwrap(), [(Request::get(API), Ok("Bearer [REDACTED]".into()))]);
}
