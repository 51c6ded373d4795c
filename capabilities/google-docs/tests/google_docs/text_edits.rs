//! apply_text_edits and replace_text.

use capsmith::http::{Request, Response};
use capsmith::{Effects, Failure, Package};
use serde_json::{Value, json};

use crate::support::*;

const EDITS: &str = "apply_text_edits";

#[test]
fn indexes_count_utf16() {
    let docs = Fixture::new();
    let id = docs.with_text("🚀 ship it");
    let result = docs.call(EDITS, &id, edit("ship", "test"));
    let revision_id = docs.google.revision(&id);
    assert_eq!(
        result,
        json!({"document_id": id, "revision_id": revision_id, "edits_applied": 1, "occurrences_changed": 1, "verified": true})
    );
    assert_eq!(docs.traffic(), (2, 1));
    assert_eq!(docs.google.text(&id), "🚀 test it\n");
}

#[test]
fn each_edit_sees_the_one_before_and_a_failure_undoes_all() {
    let docs = Fixture::new();
    let id = docs.with_text("one\ntwo\nthree");
    let mut edits = vec![
        json!({"find": "one", "replace": "1 and 1"}),
        json!({"find": "1", "replace": "I", "replace_all": true}),
        json!({"find": "I\r\ntwo", "replace": "II"}),
        json!({"find": "one", "replace": "x"}),
    ];
    let failure = docs.refuse(EDITS, &id, json!({"edits": edits}), "anchor_not_found");
    assert!(failure.message().starts_with("edits[3]"), "{failure}");
    edits.pop();
    assert_eq!(docs.call(EDITS, &id, json!({"edits": edits}))["occurrences_changed"], 4);
    assert_eq!(docs.google.text(&id), "I and II\nthree\n");
}

#[test]
fn an_anchor_in_the_body_and_a_header_is_ambiguous() {
    let docs = Fixture::new();
    let headers = json!({"kix.h": {"content": [line("Draft 2")]}});
    let id = docs.google.load(json!({"body": body(vec![line("A Draft")]), "headers": headers}));
    let failure = docs.refuse(EDITS, &id, edit("Draft", "Final"), "ambiguous_anchor");
    assert!(
        failure
            .message()
            .ends_with(r#"in the body at 3: "A Draft"; in the header at 0: "Draft 2"."#),
        "{failure}"
    );
    docs.call("replace_text", &id, json!({"find": "Draft", "replace": "Final"}));
    assert_eq!(docs.content(&id), "A Final\n\n[header]\nFinal 2\n");
}

#[test]
fn a_missing_anchor_gets_the_nearest_text() {
    let docs = Fixture::new();
    let id = docs.with_text("The budget is fixed.\nAs agreed, we don’t ship on Fridays, ever.");
    let failure =
        docs.refuse(EDITS, &id, edit("we don't ship on Fridays", "x"), "anchor_not_found");
    assert!(failure.message().contains("we don’t ship on Fridays"), "{failure}");
}

#[test]
fn accents_and_graphemes_are_respected() {
    let docs = Fixture::new();
    for (text, find, expected) in [
        ("resume résumé", "RESUME", "X résumé"),
        ("cafe cafe\u{301}", "cafe", "X cafe\u{301}"),
        ("👩‍👧 👩 👍🏽", "👩", "👩‍👧 X 👍🏽"),
        ("🇳🇿🇦🇺 🇿🇦", "🇿🇦", "🇳🇿🇦🇺 X"),
        ("Straße İ STRASSE", "strasse", "X İ X"),
        ("a.c abc", "a.c", "X abc"),
    ] {
        let id = docs.with_text(text);
        docs.call("replace_text", &id, json!({"find": find, "replace": "X", "match_case": false}));
        assert_eq!(docs.google.text(&id), format!("{expected}\n"));
    }
}

#[test]
fn a_named_tab_is_the_only_one_changed() {
    let docs = Fixture::new();
    let id = docs
        .with_tabs(vec![tab("t.a", "A", vec![line("TBD")]), tab("t.b", "B", vec![line("TBD")])]);
    let result =
        docs.call("replace_text", &id, json!({"find": "TBD", "replace": "Done", "tab_id": "t.b"}));
    assert_eq!(result["other_tabs"], json!([{"tab_id": "t.a", "title": "A"}]));
    assert_eq!(docs.content(&id), "=== A (t.a) ===\nTBD\n\n=== B (t.b) ===\nDone\n");
}

#[test]
fn a_heading_changes_though_the_contents_repeat_it_and_stays_a_heading() {
    let docs = Fixture::new();
    let contents = json!({"tableOfContents": {"content": [line("Scope")]}});
    let id = docs.with_blocks(vec![line(""), contents, heading("Scope")]);
    assert_eq!(docs.call(EDITS, &id, edit("Scope", "3. Scope"))["verified"], true);
    assert_eq!(docs.content(&id), "\nScope\n3. Scope\n");
    let style = &docs.blocks(&id)[2]["paragraph"]["paragraphStyle"];
    assert_eq!([&style["namedStyleType"], &style["headingId"]], ["HEADING_1", "h.1"]);
}

#[test]
fn the_replaced_text_keeps_its_style() {
    let docs = Fixture::new();
    for (property, value) in
        [("bold", json!(true)), ("link", json!({"url": "https://example.com/s"}))]
    {
        for (old, find, replace, expected) in [
            ("spec", "spec", "plan", "plan"),
            ("spec", "spec", "my spec", "my spec"),
            ("spec", "spec", "specs", "specs"),
            ("spec", "spec", "spek", "spek"),
            ("spec", "see spec now", "see plan now", "plan"),
            ("spec", "see spec", "read spec", "spec"),
            ("1", "1", "22", "22"),
            ("1", "1", "12", "12"),
        ] {
            let run = styled(old, json!({property: value}));
            let id = docs.with_blocks(vec![paragraph(vec![plain("see "), run, plain(" now\n")])]);
            assert_eq!(docs.call(EDITS, &id, edit(find, replace))["verified"], true);
            assert_eq!(docs.text_with(&id, property), expected, "{property}: {find} to {replace}");
        }
    }
}

#[test]
fn a_named_range_survives_the_replacement_of_all_its_text() {
    let docs = Fixture::new();
    let id = docs.with_text("a TBD b");
    let named = json!({"name": "slot", "range": {"startIndex": 3, "endIndex": 6}});
    docs.google.batch_update(&id, json!([{"createNamedRange": named}])).unwrap();
    docs.call(EDITS, &id, edit("TBD", "ready"));
    let range = &docs.call("get_document", &id, json!({}))["named_ranges"][0];
    assert_eq!([&range["start_index"], &range["end_index"]], [3, 8]);
}

#[test]
fn chips_and_suggestions_go_only_with_allow_loss() {
    let docs = Fixture::new();
    for (element, shown) in [
        (person(), PERSON),
        (suggested("new", "suggestedInsertionIds"), "new"),
        (suggested("old", "suggestedDeletionIds"), "old"),
        (plain("\u{e907}"), "\u{e907}"),
    ] {
        let id = docs.with_blocks(vec![paragraph(vec![plain("a "), element, plain(" b\n")])]);
        docs.call(EDITS, &id, edit(&format!("{shown} b"), &format!("{shown} c")));
        let removal = edit(&format!("a {shown} c"), "d");
        docs.refuse(EDITS, &id, removal.clone(), "would_lose_content");
        assert_eq!(
            docs.call(EDITS, &id, with(removal, json!({"allow_loss": true})))["verified"],
            true
        );
        assert_eq!(docs.content(&id), "d\n");
    }
}

#[test]
fn no_anchor_matches_part_of_a_chip_or_across_one_or_across_cells() {
    let docs = Fixture::new();
    let id = docs.with_blocks(vec![
        paragraph(vec![plain("x"), person(), plain("y\n")]),
        table(&[&["p", "q"]]),
        line(""),
    ]);
    for find in ["Ann", "xy", "p\nq"] {
        docs.refuse(EDITS, &id, edit(find, "z"), "anchor_not_found");
    }
}

#[test]
fn newlines_that_google_keeps_are_refused_by_name() {
    let docs = Fixture::new();
    let id = docs.with_blocks(vec![line("before"), table(&[&["cell"]]), line("last")]);
    for find in ["before\n", "cell\n", "last\n"] {
        docs.refuse(EDITS, &id, edit(find, "x"), "protected_newline");
    }
    docs.call(EDITS, &id, edit("last\n", "last\nmore\n"));
    assert_eq!(docs.google.text(&id), "before\ncell\nlast\nmore\n");
}

#[test]
fn nothing_to_change_is_no_write() {
    let docs = Fixture::new();
    let id = docs.with_text("same");
    assert_eq!(
        docs.call("replace_text", &id, json!({"find": "x", "replace": "y"}))["occurrences_changed"],
        0
    );
    assert_eq!(docs.traffic(), (1, 0));
    assert_eq!(docs.call(EDITS, &id, edit("same", "same"))["verified"], true);
    assert_eq!(docs.traffic(), (1, 0));
}

#[test]
fn too_many_places_are_refused() {
    let docs = Fixture::new();
    let id = docs.with_text(&"a ".repeat(10_001));
    docs.refuse("replace_text", &id, json!({"find": "a", "replace": "b"}), "too_many_replacements");
}

#[test]
fn text_that_the_host_masked_is_not_edited_but_its_neighbours_are() {
    let docs = Fixture::new();
    let secret = styled("token made-up-token here", json!({"bold": true}));
    let id = docs.with_blocks(vec![paragraph(vec![secret, plain(" and after\n")])]);
    assert!(!docs.content(&id).contains("made-up-token"));

    docs.refuse(EDITS, &id, edit("here", "there"), "masked_text");
    docs.refuse("delete_content", &id, json!({"start_index": 2, "end_index": 4}), "masked_text");
    docs.call(EDITS, &id, edit("after", "later"));
    assert_eq!(docs.google.text(&id), "token made-up-token here and later\n");
}

/// Answers every read with one document in the shape without tabs, and ignores any write.
struct Untabbed(Value);

impl Effects for Untabbed {
    fn send(&self, request: Request) -> Result<Response, Failure> {
        assert!(!String::from_utf8(request.body.unwrap_or_default()).unwrap().contains("tabId"));
        Ok(Response { status: 200, headers: Default::default(), body: self.0.to_string().into() })
    }
}

impl Untabbed {
    fn new() -> Self {
        let docs = Fixture::new();
        Self(docs.google.flat_document(&docs.with_text("a b a")))
    }

    fn call(self, name: &str, params: Value) -> Result<Value, Failure> {
        let package = google_docs::package();
        let tool = package.declaration().tool(name).unwrap();
        let params = with(params, json!({"document_id": "id"})).to_string();
        Ok(package.call(tool, &params, std::sync::Arc::new(self))?.parse().unwrap())
    }
}

fn on_untabbed(name: &str, params: Value) -> Value {
    Untabbed::new().call(name, params).unwrap()
}

#[test]
fn a_reply_whose_indexes_run_backwards_is_refused() {
    for element in ["/body/content/1", "/body/content/1/paragraph/elements/0"] {
        for (tool, params) in [("read_markdown", json!({})), (EDITS, edit("b", "c"))] {
            let mut reply = Untabbed::new();
            reply.0.pointer_mut(element).unwrap()["startIndex"] = 99.into();
            assert_eq!(reply.call(tool, params).unwrap_err().code(), "invalid_response");
        }
    }
}

#[test]
fn a_write_whose_reply_is_unreadable_may_have_landed() {
    struct Garbled(&'static [u8]);

    impl Effects for Garbled {
        fn send(&self, _: Request) -> Result<Response, Failure> {
            Ok(Response { status: 200, headers: Default::default(), body: self.0.into() })
        }
    }

    let package = google_docs::package();
    let tool = package.declaration().tool("create_document").unwrap();
    for body in [&b"<html>"[..], b"{\"title\": \"\xff\"}"] {
        let effects = std::sync::Arc::new(Garbled(body));
        let failure = package.call(tool, r#"{"title": "Notes"}"#, effects).unwrap_err();
        assert_eq!(failure.code(), "invalid_response");
        assert!(failure.message().contains("may have landed"), "{failure}");
    }
}

#[test]
fn a_reply_without_tabs_is_edited_without_naming_one() {
    let result = on_untabbed("replace_text", json!({"find": "a", "replace": "c"}));
    assert_eq!(result["occurrences_changed"], 2);
}

#[test]
fn a_write_that_reads_back_unchanged_is_not_verified() {
    let result = on_untabbed(EDITS, edit("b", "c"));
    assert_eq!(result["verified"], false);
    let result = on_untabbed("create_table_with_data", json!({"index": 1, "table_data": [["x"]]}));
    assert_eq!(result["stage"], "written");
}
