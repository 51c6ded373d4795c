//! Parameters, masks, bodies, revisions and access.

use std::io::Read;

use google_docs_emulator::{Access, Request};
use serde_json::{Value, json};

use crate::support::*;

#[test]
fn create_keeps_the_title_and_answers_in_both_shapes() {
    let doc = Doc::with("");
    let body = json!({"title": "Plan", "body": Doc::with("ignored").flat()["body"]});
    let url = "https://docs.googleapis.com/v1/documents";
    let (_, reply) = doc.send(Request::new("POST", url).body(body.to_string())).unwrap();
    assert_eq!(reply["title"], "Plan");
    assert_eq!(reply["body"], doc.flat()["body"]);
    assert_eq!(reply["tabs"], doc.tabbed()["tabs"]);
    assert_eq!(reply["revisionId"], doc.google.revision(reply["documentId"].as_str().unwrap()));
}

#[test]
fn a_mask_selects_and_may_imply_tabs() {
    let doc = Doc::with("a");
    let (_, reply) =
        doc.get("fields=title,body.content(end_index,paragraph/elements/textRun/content)");
    let paragraph = json!({"elements": [{"textRun": {"content": "a\n"}}]});
    let content = json!([{"endIndex": 1}, {"endIndex": 3, "paragraph": paragraph}]);
    assert_eq!(reply, json!({"title": "Test", "body": {"content": content}}));
    assert_eq!(doc.get("fields=tabs%28*%29").1, json!({"tabs": doc.tabbed()["tabs"]}));
    assert_eq!(doc.get("fields=*").1, doc.flat());
}

#[test]
fn bad_masks_and_parameters_are_refused() {
    let doc = Doc::with("a");
    let deep = format!("fields=tabs{}", "/childTabs".repeat(100_000));
    for (query, words) in [
        ("fields=tabs,body", "may not contain legacy text-level Document resource fields"),
        ("includeTabsContent=true&fields=lists", "may not contain legacy"),
        (
            "fields=body(content(paragraf))",
            "Cannot find matching fields for path 'body.content.paragraf'",
        ),
        ("fields=title/x", "Cannot find matching fields"),
        ("fields=body(content", "Invalid field selection"),
        ("fields=title,", "Invalid field selection"),
        (&deep, "Invalid field selection"),
        ("fields=headers/*/content", "does not model a mask that reaches inside headers"),
        ("includeTabs=true", "Cannot bind query parameter"),
        ("prettyPrint=no", "Invalid value at 'prettyPrint'"),
    ] {
        let (status, reply) = doc.get(query);
        assert!(status == 400 && reply.to_string().contains(words), "{reply}");
    }
}

#[test]
fn replies_are_indented_and_plain_unless_asked() {
    let doc = Doc::with("a");
    let get = |query: &str, agent: &str| {
        let request = Request::new("GET", format!("/v1/documents/{}?{query}", doc.id)).bearer("t");
        doc.google
            .handle(&request.header("Accept-Encoding", "gzip").header("User-Agent", agent))
            .unwrap()
    };
    assert!(get("", "test").body.starts_with(b"{\n  \""));
    let (plain, packed) =
        (get("prettyPrint=false", "test"), get("prettyPrint=false", "test (gzip)"));
    assert_eq!(plain.body, doc.flat().to_string().into_bytes());
    assert_eq!(
        [plain.header("content-encoding"), packed.header("content-encoding")],
        [None, Some("gzip")]
    );
    let mut unpacked = Vec::new();
    flate2::read::GzDecoder::new(packed.body.as_slice()).read_to_end(&mut unpacked).unwrap();
    assert_eq!(unpacked, plain.body);
    assert_eq!(doc.google.requests()[2].bytes_sent, packed.body.len());
}

#[test]
fn bodies_are_read_as_protocol_buffers_are() {
    let doc = Doc::with("");
    doc.apply([json!({"insert_text": {"text": "a", "location": {"index": "1", "tab_id": null}}})]);
    assert_eq!(doc.text(), "a\n");
    doc.refuses(
        json!({"addDocumentTab": {"x": 1}}),
        "Invalid JSON payload received. Unknown name \"x\" at 'requests[0].add_document_tab': Cannot find field.",
    );
    doc.refuses(
        paragraph_style(1, 2, json!({"alignment": "LEFT"})),
        "paragraph_style.alignment' (type.googleapis.com/google.apps.docs.v1.Alignment), \"LEFT\"",
    );
    doc.refuses(
        json!({"insertText": {"location": {"index": 1_u64 << 31}}}),
        "(TYPE_INT32), 2147483648",
    );
    doc.refuses(at("insertText", 1, json!({"endOfSegmentLocation": {}})), "Cannot set 'location'");
    doc.refuses(json!({}), "No request set.");
    doc.refuses(json!({"mergeTableCells": {}}), "The emulator does not model mergeTableCells.");
    doc.refuses(table(1, 1 << 30, 1 << 30), "or one nested more than 12 deep.");
}

#[test]
fn a_write_is_locked_to_a_revision() {
    let doc = Doc::with("a");
    let write = |control: Value| {
        doc.post(json!({"requests": [replace_all("absent", "", true)], "writeControl": control}))
            .unwrap()
            .1
    };
    let first = doc.google.revision(&doc.id);
    let second =
        write(json!({"requiredRevisionId": first}))["writeControl"]["requiredRevisionId"].take();
    assert!(second != first && second == doc.flat()["revisionId"]);
    let stale = format!("The required revision ID '{first}' does not match the latest revision.");
    assert_eq!(message(&write(json!({"requiredRevisionId": first}))), stale);
    let foreign = doc.google.revision(&doc.google.create("Other"));
    assert_eq!(
        message(&write(json!({"requiredRevisionId": foreign}))),
        "The provided revision ID is invalid."
    );
    assert!(
        message(&write(json!({"requiredRevisionId": second, "targetRevisionId": second})))
            .contains("oneof")
    );
    assert!(message(&write(json!({"targetRevisionId": first}))).contains("does not model"));
    assert!(write(json!({"targetRevisionId": second}))["replies"].is_array());
}

#[test]
fn tokens_and_sharing_decide_who_gets_in() {
    let doc = Doc::with("a");
    let bare = Request::new("GET", format!("/v1/documents/{}", doc.id));
    assert_eq!(doc.google.handle(&bare).unwrap().status, 401);
    let (status, reply) = doc.send(Request::new("GET", "/v1/documents/unknown")).unwrap();
    assert_eq!((status, message(&reply)), (404, "Requested entity was not found."));

    doc.google.set_access(&doc.id, Access::Viewer);
    let (_, read) = doc.get("");
    assert!(
        read["revisionId"].is_null()
            && read["suggestionsViewMode"] == "PREVIEW_WITHOUT_SUGGESTIONS"
    );
    assert_eq!(doc.get("suggestionsViewMode=SUGGESTIONS_INLINE").0, 403);
    assert_eq!(doc.post(json!({"requests": [insert(1, "x")]})).unwrap().0, 403);
    for (access, status) in
        [(Access::NotShared, "PERMISSION_DENIED"), (Access::OfficeFile, "FAILED_PRECONDITION")]
    {
        doc.google.set_access(&doc.id, access);
        assert_eq!(doc.get("").1["error"]["status"], status);
    }
    doc.google.expect_token("another");
    assert!(message(&doc.get("").1).starts_with("Request had invalid authentication credentials."));
}
