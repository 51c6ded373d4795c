//! Calls that overlap: none waits for another, and their number is bounded.

use std::io::Write;

use serde_json::{Value, json};

use crate::support::{Service, Session, call, failure_in, fixture};

fn with_service(arguments: &str) -> (Session, Service) {
    let mut command = fixture(arguments);
    let service = Service::behind(&mut command);
    (Session::start(&mut command), service)
}

fn fetch(id: u64) -> Value {
    call(id, "fetch", json!({ "paths": ["first", "second"] }))
}

fn echo(id: u64) -> Value {
    call(id, "echo", json!({ "text": "hi" }))
}

fn cancel(id: u64) -> Value {
    json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": id } })
}

#[test]
fn a_slow_call_holds_up_none_that_arrive_with_it() {
    let mut session = Session::start(&mut fixture("kit"));
    let naps = (1..=20).map(|id| format!("{}\n", call(id, "nap", json!({ "ms": 3_600_000 }))));
    let reply = session.ask(naps.collect::<String>() + &echo(21).to_string());
    assert_eq!(reply["id"], 21);
}

#[test]
fn a_cancelled_call_sends_no_further_request_and_no_reply() {
    let (mut session, service) = with_service("kit --max-calls 1");
    session.send(fetch(1));
    let first = service.next();
    session.send(cancel(1));
    first.until_hung_up();
    assert_eq!(session.ask(echo(2))["result"]["isError"], false, "its slot is free again");
    assert!(session.finish().is_empty());
    assert!(!service.was_asked_again());
}

#[test]
fn calls_under_way_finish_after_input_ends() {
    let mut session = Session::start(&mut fixture("kit"));
    session.send(call(1, "nap", json!({ "ms": 300 })));
    assert_eq!(session.finish()[0]["result"]["structuredContent"], json!({ "ms": 300 }));
}

#[test]
fn a_full_server_refuses_calls_but_still_reads_cancellations() {
    let (mut session, service) = with_service("kit --max-calls 1");
    session.send(fetch(1));
    let first = service.next();
    assert_eq!(failure_in(&session.ask(echo(2)))["code"], "server_busy");
    session.send(cancel(1));
    first.until_hung_up();
    assert!(session.finish().is_empty());
}

#[test]
fn a_flood_of_quick_calls_is_answered_in_full() {
    let mut session = Session::start(&mut fixture("kit --max-calls 8"));
    let mut input = session.input.take().unwrap();
    let flood: String = (0..3_000).map(|id| format!("{}\n", echo(id))).collect();
    let writer = std::thread::spawn(move || input.write_all(flood.as_bytes()).unwrap());
    let replies = session.finish();
    writer.join().unwrap();
    assert!(replies.iter().all(|reply| reply["result"]["isError"] == false));
    let mut ids: Vec<_> = replies.iter().map(|reply| reply["id"].as_u64().unwrap()).collect();
    ids.sort_unstable();
    assert!(ids.into_iter().eq(0..3_000));
}

#[test]
fn an_id_in_use_is_refused_and_its_owner_still_answered() {
    let (mut session, service) = with_service("kit");
    session.send(fetch(1));
    assert_eq!(session.ask(echo(1))["error"]["code"], -32600);
    service.next().answer("{}");
    service.next().answer("{}");
    assert_eq!(session.reply()["result"]["structuredContent"], json!({ "done": true }));
}
