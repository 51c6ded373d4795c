//! insert_table and create_table_with_data.

use google_docs_emulator::Fault;
use serde_json::{Value, json};

use crate::support::*;

const CREATE: &str = "create_table_with_data";

#[test]
fn a_table_of_any_size_is_one_write() {
    let docs = Fixture::new();
    docs.google.inject(Fault::WriteQuota { per_minute: 3 });
    for (rows, columns) in [(1, 1), (13, 5), (100, 20)] {
        let id = docs.with_text("ab");
        let row = |r| Vec::from_iter((0..columns).map(|c| format!("{r}🚀{c}")));
        let data = Vec::from_iter((0..rows).map(row));
        let result =
            docs.call(CREATE, &id, json!({"index": 2, "table_data": data, "bold_header": true}));
        assert_eq!(docs.traffic(), (2, 1));
        assert_eq!(
            (&result["stage"], &result["populated_cells"]),
            (&json!("verified"), &json!(rows * columns))
        );
        assert_eq!(docs.google.text(&id), format!("a\n{}\nb\n", data.concat().join("\n")));
        assert_eq!(docs.text_with(&id, "bold"), data[0].join("\n") + "\n");
        let table = &docs.blocks(&id)[1];
        assert_eq!(
            [&result["start_index"], &result["end_index"]],
            [&table["startIndex"], &table["endIndex"]]
        );
    }
}

#[test]
fn in_a_second_tab_above_another_table_nothing_else_changes() {
    let docs = Fixture::new();
    let blocks = || vec![line("top"), table(&[&["", ""]]), line("end")];
    let id = docs.with_tabs(vec![tab("t.a", "A", blocks()), tab("t.b", "B", blocks())]);
    let result =
        docs.call(CREATE, &id, json!({"index": 4, "table_data": [["x", "y"]], "tab_id": "t.b"}));
    assert_eq!(result["verified"], true);
    assert_eq!(
        docs.content(&id),
        "=== A (t.a) ===\ntop\n\n\nend\n\n=== B (t.b) ===\ntop\nx\ny\n\n\n\nend\n"
    );
}

#[test]
fn cells_are_plain_and_no_empty_heading_or_bullet_is_left() {
    let docs = Fixture::new();
    let bold = paragraph(vec![styled("bold\n", json!({"bold": true}))]);
    for (tool, params) in [
        (CREATE, json!({"table_data": [["a", ""]]})),
        ("insert_table", json!({"rows": 1, "columns": 2})),
    ] {
        for (block, is_listed) in
            [(bold.clone(), false), (heading("Head"), false), (line("item"), true)]
        {
            for (index, empty_half) in [(1, 0), (5, 2)] {
                let id = docs.with_blocks(vec![block.clone()]);
                if is_listed {
                    docs.call("create_list", &id, json!({"start_index": 1, "end_index": 2}));
                }
                let look = |block: &Value| {
                    let paragraph = &block["paragraph"];
                    (
                        paragraph["paragraphStyle"]["namedStyleType"].clone(),
                        paragraph.get("bullet").is_some(),
                    )
                };
                let before = look(&docs.blocks(&id)[0]);
                docs.call(tool, &id, with(params.clone(), json!({"index": index})));

                let blocks = docs.blocks(&id);
                assert!(all(&blocks[1], "textStyle").iter().all(|style| **style == json!({})));
                assert!(
                    all(&blocks[1], "namedStyleType").iter().all(|style| *style == "NORMAL_TEXT")
                );
                assert_eq!(look(&blocks[empty_half]), (json!("NORMAL_TEXT"), false));
                assert_eq!(look(&blocks[2 - empty_half]), before);
            }
        }
    }
}

#[test]
fn line_ends_and_dropped_characters_in_cells_are_verified() {
    let docs = Fixture::new();
    let id = docs.with_text("");
    let data = json!([["a\r\nb", "c\n"], ["\u{1}", "d\u{e000}e"]]);
    let result =
        docs.call(CREATE, &id, json!({"index": -1, "table_data": data, "bold_header": true}));
    assert_eq!((&result["verified"], &result["populated_cells"]), (&json!(true), &json!(3)));
    assert_eq!(docs.google.text(&id), "\na\nb\nc\n\n\nde\n\n");
    assert_eq!(docs.text_with(&id, "bold"), "a\nb\nc\n\n");
}

#[test]
fn a_table_goes_into_a_cell() {
    let docs = Fixture::new();
    let id = docs.with_blocks(vec![line(""), table(&[&["outer"]]), line("")]);
    assert_eq!(
        docs.call(CREATE, &id, json!({"index": 10, "table_data": [["inner"]]}))["verified"],
        true
    );
    assert_eq!(docs.content(&id), "\nouter\ninner\n\n\n");
}

#[test]
fn ragged_rows_and_indexes_outside_a_paragraph_are_refused() {
    let docs = Fixture::new();
    let id = docs.with_blocks(vec![line(""), table(&[&["a"]]), line("")]);
    docs.refuse(
        CREATE,
        &id,
        json!({"index": 1, "table_data": [["a", "b"], ["c"]]}),
        "invalid_table_data",
    );
    for index in [-2, 0, 2, 9] {
        docs.refuse(CREATE, &id, json!({"index": index, "table_data": [["a"]]}), "invalid_index");
    }
}
