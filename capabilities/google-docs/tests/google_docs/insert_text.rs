//! insert_text: its exact request, and the same call through the binary and over MCP.

use std::process::Command;

use capsmith::FailureKind;
use capsmith_mcp::client::Client;
use google_docs_emulator::{Call, Emulator, Fault};
use serde_json::{Value, json};

use crate::support::*;

fn binary(google: &Emulator, home: &tempfile::TempDir) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_google-docs"));
    command
        .env("CAPSMITH_HOME", home.path())
        .env("CAPSMITH_ROUTE", google.route())
        .env("CAPSMITH_SECRET_GOOGLE_RUNTIME_TOKEN", "made-up-token");
    command
}

#[test]
fn it_is_one_post() {
    let docs = Fixture::new();
    let id = docs.with_text("ab");
    for (params, place) in [
        (json!({}), json!({"endOfSegmentLocation": {}})),
        (json!({"index": -1, "segment_id": ""}), json!({"endOfSegmentLocation": {}})),
        (json!({"index": 2}), json!({"location": {"index": 2}})),
    ] {
        let result = docs.call("insert_text", &id, with(params, json!({"text": "x"})));
        assert_eq!(result, json!({"document_id": id, "revision_id": docs.google.revision(&id)}));
        let [request] = &docs.google.requests()[..] else { panic!("not one request") };
        assert_eq!(request.path, format!("/v1/documents/{id}:batchUpdate"));
        assert_eq!(
            request.body,
            json!({"requests": [{"insertText": with(place, json!({"text": "x"}))}]})
        );
    }
    assert_eq!(docs.google.text(&id), "axbxx\n");
}

#[test]
fn a_header_starts_at_0() {
    let docs = Fixture::new();
    let id = docs.with_text("body");
    let made = docs.call(
        "batch_update",
        &id,
        json!({"requests": [{"createHeader": {"type": "DEFAULT"}}]}),
    );
    let segment_id = &made["replies"][0]["createHeader"]["headerId"];
    docs.call("insert_text", &id, json!({"text": "b", "segment_id": segment_id}));
    docs.call("insert_text", &id, json!({"text": "a", "segment_id": segment_id, "index": 0}));
    assert_eq!(docs.content(&id), "body\n\n[header]\nab\n");
}

#[test]
fn bad_input_sends_nothing() {
    let docs = Fixture::new();
    for (params, code) in [
        (json!({"text": "x", "index": -2}), "invalid_index"),
        (json!({"text": "x", "index": 1u64 << 32}), "invalid_index"),
        (json!({"text": "x", "action": "insert_text"}), "invalid_parameters"),
        (json!({}), "invalid_parameters"),
    ] {
        assert_eq!(docs.refuse("insert_text", "id", params, code).kind(), FailureKind::Input);
        assert_eq!(docs.traffic(), (0, 0));
    }
}

#[test]
fn statuses_become_kinds_and_codes() {
    let docs = Fixture::new();
    let id = docs.with_text("");
    for (status, kind, code) in [
        (401, FailureKind::AuthRequired, "google_api_error_status_401"),
        (403, FailureKind::Client, "api_status_403"),
        (500, FailureKind::Client, "api_status_500"),
    ] {
        docs.google.inject(Fault::Status { on: Call::Write, code: status });
        assert_eq!(docs.refuse("insert_text", &id, json!({"text": "x"}), code).kind(), kind);
    }
}

#[test]
fn an_id_stays_in_its_place_in_the_path() {
    let docs = Fixture::new();
    docs.refuse("insert_text", "a/../b?c#d:e", json!({"text": "x"}), "api_status_404");
    assert_eq!(docs.google.requests()[0].path, "/v1/documents/a%2F..%2Fb%3Fc%23d%3Ae:batchUpdate");
    docs.refuse("insert_text", "..", json!({"text": "x"}), "invalid_document_id");
}

#[test]
fn through_the_binary() {
    let (google, home) = (Emulator::start(), tempfile::tempdir().unwrap());
    google.expect_token("made-up-token");
    let id = google.create("Notes");
    let run = |index| {
        let arguments = ["insert-text", "--document-id", &id, "--text", "Hi 🚀", index];
        binary(&google, &home).args(arguments).output().unwrap()
    };

    let result: Value = serde_json::from_slice(&run("--index=1").stdout).unwrap();
    assert_eq!(result, json!({"document_id": id, "revision_id": google.revision(&id)}));

    let refused = run("--index=-7");
    let stderr = String::from_utf8(refused.stderr).unwrap();
    let failure: Value = serde_json::from_str(stderr.lines().last().unwrap()).unwrap();
    assert!(!refused.status.success());
    assert_eq!(failure["code"], "invalid_index");
    assert_eq!(google.text(&id), "Hi 🚀\n");
}

#[test]
fn over_mcp() {
    let (google, home) = (Emulator::start(), tempfile::tempdir().unwrap());
    let id = google.create("Notes");
    let mut client = Client::spawn(binary(&google, &home).arg("mcp")).unwrap();

    let result = client.call("insert_text", &json!({"document_id": id, "text": "Hi 🚀"})).unwrap();
    assert_eq!(result, json!({"document_id": id, "revision_id": google.revision(&id)}));

    let failure =
        client.call("insert_text", &json!({"document_id": "gone", "text": "x"})).unwrap_err();
    assert_eq!(failure.code(), "api_status_404");
    assert_eq!(google.text(&id), "Hi 🚀\n");
}
