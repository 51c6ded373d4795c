//! Other people's edits, stale revisions, and replies that never come.

use google_docs_emulator::{Call, Fault};
use serde_json::{Value, json};

use crate::support::*;

fn colleague_types(docs: &Fixture, index: u32, text: &str) {
    let requests = json!([{"insertText": {"location": {"index": index}, "text": text}}]);
    docs.google.inject(Fault::ConcurrentEdit { requests });
}

/// Valid params for each tool that writes to a document holding `one two`.
fn writes() -> [(&'static str, Value); 10] {
    let range = json!({"start_index": 1, "end_index": 4});
    [
        ("insert_text", json!({"text": "x"})),
        ("delete_content", range.clone()),
        ("replace_text", json!({"find": "one", "replace": "1"})),
        ("apply_text_edits", edit("one", "1")),
        ("format_text", with(range.clone(), json!({"bold": true}))),
        ("format_paragraph", with(range.clone(), json!({"alignment": "END"}))),
        ("create_list", range),
        ("insert_table", json!({"index": 4, "rows": 1, "columns": 1})),
        ("create_table_with_data", json!({"index": 4, "table_data": [["a"]]})),
        ("batch_update", json!({"requests": [{"insertPageBreak": {"location": {"index": 1}}}]})),
    ]
}

#[test]
fn an_anchored_edit_is_redone_around_a_colleague() {
    let docs = Fixture::new();
    let id = docs.with_text("one two");
    colleague_types(&docs, 1, "zero ");
    assert_eq!(docs.call("apply_text_edits", &id, edit("two", "2"))["verified"], true);
    assert_eq!(docs.google.text(&id), "zero one 2\n");
}

#[test]
fn redoing_is_bounded() {
    let docs = Fixture::new();
    let id = docs.with_text("one");
    (0..3).for_each(|_| colleague_types(&docs, 1, "x"));
    docs.refuse("apply_text_edits", &id, edit("one", "1"), "edit_conflict");
    assert_eq!(docs.google.text(&id), "xxxone\n");
}

#[test]
fn an_index_is_used_again_only_if_it_has_not_moved() {
    let docs = Fixture::new();
    for (tool, params, expected) in [
        ("delete_content", json!({"start_index": 2, "end_index": 6}), "!two!\n"),
        ("create_table_with_data", json!({"index": 6, "table_data": [["a"]]}), "!one \na\ntwo!\n"),
    ] {
        let id = docs.with_text("one two");
        colleague_types(&docs, 1, "!");
        docs.refuse(tool, &id, params.clone(), "edit_conflict");
        colleague_types(&docs, 9, "!");
        docs.call(tool, &id, params);
        assert_eq!(docs.google.text(&id), expected);
    }
}

#[test]
fn every_write_honours_the_callers_revision_and_is_never_redone() {
    let docs = Fixture::new();
    for (tool, params) in writes() {
        let id = docs.with_text("one two");
        let locked =
            || with(params.clone(), json!({"required_revision_id": docs.google.revision(&id)}));

        let stale = locked();
        colleague_types(&docs, 8, "!");
        for _ in 0..2 {
            let failure = docs.try_call(tool, &id, stale.clone()).unwrap_err();
            assert!(failure.message().contains("Nothing was written"), "{tool}: {failure}");
            assert!(docs.traffic().1 <= 1);
        }
        assert_eq!(docs.google.text(&id), "one two!\n");

        assert_eq!(docs.call(tool, &id, locked())["revision_id"], docs.google.revision(&id));
        assert_eq!(docs.traffic().1, 1);
    }
}

#[test]
fn a_write_whose_reply_is_lost_is_never_sent_twice() {
    let docs = Fixture::new();
    for (tool, params) in writes() {
        for fault in [Fault::DropAfterWrite, Fault::StatusAfterWrite { code: 503 }] {
            let id = docs.with_text("one two");
            docs.google.inject(fault);
            docs.try_call(tool, &id, params.clone()).unwrap_err();
            assert_eq!(docs.traffic().1, 1, "{tool}");
        }
    }
}

#[test]
fn a_failed_read_back_does_not_fail_a_write_that_landed() {
    let docs = Fixture::new();
    for (tool, params) in [
        ("apply_text_edits", edit("one", "1")),
        ("create_table_with_data", json!({"index": 4, "table_data": [["a"]]})),
    ] {
        let id = docs.with_text("one two");
        docs.google.inject(Fault::Pass { on: Call::Read });
        docs.google.inject(Fault::Status { on: Call::Read, code: 403 });
        let result = docs.call(tool, &id, params);
        assert_eq!(
            (&result["verified"], &result["revision_id"]),
            (&json!(false), &json!(docs.google.revision(&id)))
        );
        assert!(result["failure"].as_str().unwrap().starts_with("The document was written"));
    }
}
