//! The tools that only read.

use google_docs_emulator::{Access, Fault, Synthetic};
use serde_json::{Value, json};

use crate::support::*;

/// Tabs `t.a`, `t.b` with the child `t.c`, holding `one`, `two` and `three`.
fn three_tabs(docs: &Fixture) -> String {
    let mut second = tab("t.b", "Second", vec![line("two")]);
    second["childTabs"] = json!([tab("t.c", "Child", vec![line("three")])]);
    docs.with_tabs(vec![tab("t.a", "First", vec![line("one")]), second])
}

#[test]
fn a_plain_document_reads_as_exactly_its_text() {
    let docs = Fixture::new();
    let text = "[a] {++b++} \"🚀\"\t\\\u{b}\n\ncafe\u{301}";
    assert_eq!(docs.content(&docs.with_text(text)), format!("{text}\n"));
}

#[test]
fn chips_images_suggestions_and_margins_show() {
    let docs = Fixture::new();
    let date = json!({"dateElement": {"dateElementProperties": {"displayText": "2027-01-04"}}});
    let image = json!({"inlineObjectElement": {"inlineObjectId": "kix.i"}});
    let note = |id, n| json!({"footnoteReference": {"footnoteId": id, "footnoteNumber": n}});
    let (new, old) =
        (suggested("new", "suggestedInsertionIds"), suggested("old", "suggestedDeletionIds"));
    let id = docs.google.load(json!({
        "body": body(vec![
            paragraph(vec![plain("Lead: "), person(), date, image, plain("\n")]),
            paragraph(vec![new, old, note("kix.z", "1"), note("kix.a", "2"), plain("\n")]),
        ]),
        "inlineObjects": {"kix.i": {"inlineObjectProperties": {"embeddedObject": {"title": "Logo", "imageProperties": {}}}}},
        "footers": {"kix.f": {"content": [line("Page")]}},
        "footnotes": {"kix.z": {"content": [line(" First")]}, "kix.a": {"content": [line(" Second")]}},
    }));
    assert_eq!(
        docs.content(&id),
        format!(
            "Lead: {PERSON}[date: 2027-01-04][image: Logo]\n{{++new++}}{{--old--}}[^1][^2]\n\
             \n[footer]\nPage\n\n[^1]: First\n[^2]: Second\n"
        )
    );
}

#[test]
fn every_tab_reads_under_its_title() {
    let docs = Fixture::new();
    assert_eq!(
        docs.content(&three_tabs(&docs)),
        "=== First (t.a) ===\none\n\n=== Second (t.b) ===\ntwo\n\n=== Child (t.c) ===\nthree\n"
    );
}

#[test]
fn a_child_tab_is_read_and_written_by_id() {
    let docs = Fixture::new();
    let id = three_tabs(&docs);
    docs.call("insert_text", &id, json!({"text": "!", "tab_id": "t.c"}));
    let result = docs.call("read_content", &id, json!({"tab_id": "t.c"}));
    assert_eq!(result["content"], "three!\n");
    assert_eq!(all(&result["other_tabs"], "tab_id"), ["t.a", "t.b"]);

    let failure = docs.refuse("read_content", &id, json!({"tab_id": "t.x"}), "unknown_tab");
    assert!(failure.message().contains("t.c (\"Child\")"));
}

#[test]
fn a_pasted_url_means_that_document_and_that_tab() {
    let docs = Fixture::new();
    let id = three_tabs(&docs);
    let url = format!("https://docs.google.com/document/d/{id}/edit?tab=t.b");
    assert_eq!(docs.call("insert_text", &url, json!({"text": "!"}))["document_id"], id);
    assert_eq!(docs.content(&url), "two!\n");
    assert_eq!(docs.google.text(&id), "one\n");
}

#[test]
fn a_refused_mask_is_dropped_for_the_rest_of_the_call() {
    let docs = Fixture::new();
    let id = docs.with_text("a");
    docs.google.inject(Fault::RefuseMasks);
    assert_eq!(docs.call("apply_text_edits", &id, edit("a", "b"))["verified"], true);
    assert_eq!(docs.traffic(), (3, 1));
    assert_eq!(docs.content(&id), "b\n");
}

#[test]
fn get_document_gives_the_tree_and_named_ranges() {
    let docs = Fixture::new();
    let id = three_tabs(&docs);
    let named = json!({"name": "n", "range": {"startIndex": 1, "endIndex": 3}});
    let requests = json!([{"createNamedRange": named}, {"createFooter": {"type": "DEFAULT"}}]);
    let replies =
        &docs.call("batch_update", &id, json!({"requests": requests, "tab_id": "t.c"}))["replies"];

    let result = docs.call("get_document", &id, json!({}));
    assert_eq!(result["body_length"], 5);
    assert_eq!(
        result["tabs"][2],
        json!({"tab_id": "t.c", "title": "Child", "parent_tab_id": "t.b", "depth": 1, "body_length": 7, "segments": [
            {"segment": "footer", "segment_id": replies[1]["createFooter"]["footerId"], "end_index": 1},
        ]})
    );
    let range_id = &replies[0]["createNamedRange"]["namedRangeId"];
    assert_eq!(
        result["named_ranges"],
        json!([{"name": "n", "named_range_id": range_id, "start_index": 1, "end_index": 3, "tab_id": "t.c"}])
    );
}

#[test]
fn a_viewer_reads_but_is_told_before_any_write() {
    let docs = Fixture::new();
    let id = docs.with_text("a");
    docs.google.set_access(&id, Access::Viewer);
    assert_eq!(docs.content(&id), "a\n");
    docs.refuse("apply_text_edits", &id, edit("a", "b"), "read_only_document");
    assert_eq!(docs.traffic(), (1, 0));
}

#[test]
fn inspected_text_has_one_unit_for_each_index() {
    let docs = Fixture::new();
    let id = docs.with_blocks(vec![
        paragraph(vec![plain("🚀"), person(), plain("x\n")]),
        table(&[&["a"]]),
        heading("H"),
    ]);
    assert_eq!(
        docs.call("inspect_document", &id, json!({}))["elements"],
        json!([
            {"kind": "paragraph", "start_index": 1, "end_index": 6, "text": "🚀\u{fffc}x\n", "named_style": "NORMAL_TEXT",
             "items": [{"kind": "person", "start_index": 3, "end_index": 4, "text": PERSON}]},
            {"kind": "table", "start_index": 6, "end_index": 12,
             "rows": [[{"start_index": 8, "end_index": 11, "text_start_index": 9, "text": "a\n"}]]},
            {"kind": "paragraph", "start_index": 12, "end_index": 14, "text": "H\n", "named_style": "HEADING_1"},
        ])
    );
}

#[test]
fn pages_are_bounded_and_add_up_to_the_whole() {
    let docs = Fixture::new();
    let id = docs.google.load(Synthetic::rich(45).generate());
    let rows = vec![vec!["cell"; 3]; 30];
    docs.call("create_table_with_data", &id, json!({"index": -1, "table_data": rows}));
    let whole = docs.call("inspect_document", &id, json!({"max_bytes": 500_000}));

    let (mut pages, mut params) = (Vec::new(), json!({"max_bytes": 2000}));
    loop {
        let page = docs.call("inspect_document", &id, params.clone());
        assert!(page.to_string().len() < 2500);
        pages.push(page["elements"].clone());
        let Some(cursor) = page.get("next_cursor") else { break };
        params["cursor"] = cursor.clone();
    }
    let pages = Value::from(pages);
    assert_eq!(all(&pages, "text"), all(&whole["elements"], "text"));
    assert!(!all(&pages, "first_row").is_empty());

    docs.call("insert_text", &id, json!({"text": "after"}));
    docs.call("inspect_document", &id, params.clone());
    docs.call("insert_text", &id, json!({"text": "before", "index": 1}));
    docs.refuse("inspect_document", &id, params, "stale_cursor");
}

#[test]
fn find_text_gives_ranges_for_the_index_tools() {
    let docs = Fixture::new();
    let id = docs.with_tabs(vec![
        tab("t.a", "A", vec![line("🚀 ship it")]),
        tab(
            "t.b",
            "B",
            vec![line(""), table(&[&["SHIP"]]), paragraph(vec![person(), plain("\n")])],
        ),
    ]);
    let find = |params| docs.call("find_text", &id, params);
    assert_eq!(
        find(json!({"find": "ship"}))["matches"],
        json!([{"tab_id": "t.a", "segment": "body", "start_index": 4, "end_index": 8,
                "text": "ship", "before": "🚀 ", "after": " it"}])
    );
    let second = find(json!({"find": "ship", "match_case": false, "skip": 1}));
    assert_eq!((&second["total"], &second["matches"][0]["start_index"]), (&json!(2), &json!(5)));

    let chip = &find(json!({"find": "Ann"}))["matches"][0];
    assert_eq!(
        [&chip["start_index"], &chip["end_index"], &chip["widened"]],
        [&json!(11), &json!(12), &json!(true)]
    );
    assert_eq!(find(json!({"find": "shop it"}))["nearest_text"], "ship it");
}

#[test]
fn verify_document_reports_text_then_tables() {
    let docs = Fixture::new();
    let id = docs.with_blocks(vec![
        line("Intro"),
        table(&[&["a", "b"]]),
        line(""),
        table(&[&["c"]]),
        line(""),
    ]);
    let result = docs.call(
        "verify_document",
        &id,
        json!({
            "expected_tables": [
                {"table_data": [["a", "b\r\n"]]},
                {"table_data": [["x"]]},
                {"table_data": [["c"]], "table_index": 1},
                {"table_data": [["c"]]},
            ],
            "expected_text": ["Intro", "intro", "o\r\na"],
        }),
    );
    assert_eq!(result["verified"], false);
    assert_eq!(all(&result, "passed"), [true, false, true, true, false, true, false]);
    assert_eq!(all(&result, "detail"), ["Row 0, column 0 holds \"c\".", "There is no such table."]);
}
