use google_docs_emulator::{Call, Fault, Request};
use serde_json::json;

use crate::support::*;

fn write(doc: &Doc) -> Option<u16> {
    doc.post(json!({"requests": [insert(1, "x")]})).map(|(status, _)| status)
}

#[test]
fn a_fault_strikes_once_before_or_after_the_write() {
    for (fault, status, text) in [
        (Fault::Status { on: Call::Write, code: 503 }, Some(503), "x\n"),
        (Fault::DropBefore { on: Call::Write }, None, "x\n"),
        (Fault::StatusAfterWrite { code: 500 }, Some(500), "xx\n"),
        (Fault::DropAfterWrite, None, "xx\n"),
    ] {
        let doc = Doc::with("");
        doc.google.inject(fault);
        assert_eq!((doc.get("").0, write(&doc), write(&doc)), (200, status, Some(200)));
        assert_eq!(doc.text(), text);
        assert_eq!(doc.google.totals().writes_applied as usize, text.len() - 1);
    }
}

#[test]
fn faults_keep_their_order() {
    let doc = Doc::with("");
    doc.google.inject(Fault::Pass { on: Call::Write });
    doc.google.inject(Fault::RetryAfter { on: Call::Read, seconds: 7 });
    assert_eq!((doc.get("").0, write(&doc)), (200, Some(200)));
    let read = Request::new("GET", format!("/v1/documents/{}", doc.id)).bearer("t");
    let response = doc.google.handle(&read).unwrap();
    assert_eq!((response.status, response.header("Retry-After")), (429, Some("7")));
}

#[test]
fn a_concurrent_edit_makes_a_lock_stale() {
    let doc = Doc::with("");
    doc.google.inject(Fault::ConcurrentEdit { requests: json!([insert(1, "theirs")]) });
    let control = json!({"requiredRevisionId": doc.get("").1["revisionId"]});
    let (_, reply) =
        doc.post(json!({"requests": [insert(1, "ours")], "writeControl": control})).unwrap();
    assert!(message(&reply).ends_with("does not match the latest revision."));
    assert_eq!(doc.text(), "theirs\n");
}

#[test]
fn standing_faults_hold_until_cleared() {
    let doc = Doc::with("");
    doc.google.inject(Fault::RefuseMasks);
    doc.google.inject(Fault::WriteQuota { per_minute: 2 });
    assert_eq!(["fields=title", "", "fields=title"].map(|query| doc.get(query).0), [400, 200, 400]);
    assert_eq!([write(&doc), write(&doc), write(&doc)], [Some(200), Some(200), Some(429)]);
    doc.google.inject(Fault::ServiceDisabled);
    assert_eq!(doc.get("").1["error"]["details"][0]["reason"], "SERVICE_DISABLED");
    doc.google.clear_faults();
    assert_eq!((doc.get("fields=title").0, write(&doc)), (200, Some(200)));
}

#[test]
fn the_log_keeps_the_latest_and_the_totals_count_all() {
    let doc = Doc::with("");
    doc.google.limit_log(2);
    for _ in 0..5 {
        write(&doc);
    }
    doc.get("fields=title");
    let log = doc.google.requests();
    let [post, get] = log.as_slice() else { panic!("{log:?}") };
    assert_eq!(post.body, json!({"requests": [insert(1, "x")]}));
    assert_eq!((&*get.method, &*get.query, get.status), ("GET", "fields=title", Some(200)));
    assert_eq!((doc.google.totals().reads, doc.google.totals().writes), (1, 5));
}
