use serde_json::{Value, json};

use crate::support::*;

/// `Before`, then a table at [8,24) that holds a b / c d, then `after`.
fn two_by_two() -> Doc {
    let doc = Doc::with("Beforeafter");
    doc.apply([table(7, 2, 2), insert(18, "d"), insert(16, "c"), insert(13, "b"), insert(11, "a")]);
    doc
}

fn cells(doc: &Doc, show: impl Fn(&Value) -> Value) -> Value {
    let row = |row: &Value| each(&row["tableCells"]).map(&show).collect::<Value>();
    each(&doc.block(1)["table"]["tableRows"]).map(row).collect()
}

fn texts(doc: &Doc) -> Value {
    cells(doc, |cell| runs(&cell["content"][0])[0][0].as_str().unwrap().trim().into())
}

fn reshape(kind: &str, row: usize, column: usize, mut fields: Value) -> Value {
    fields["tableCellLocation"] = cell_location(8, row, column);
    json!({kind: fields})
}

#[test]
fn a_table_lies_where_google_puts_it() {
    let doc = Doc::with("Beforeafter");
    assert_eq!(doc.apply([table(7, 2, 2)]), json!([{}]));
    assert_eq!([&doc.block(1)["startIndex"], &doc.block(1)["endIndex"]], [8, 20]);
    assert_eq!(
        cells(&doc, |cell| cell["content"][0]["startIndex"].clone()),
        json!([[11, 13], [16, 18]])
    );
    assert_eq!(doc.runs(2), json!([["after\n", {}]]));
}

#[test]
fn cells_take_the_look_of_the_text_where_they_are_inserted() {
    let doc = Doc::with("Title");
    doc.apply([heading(1), text_style(1, 3, json!({"bold": true})), table(1, 1, 1)]);
    let look = json!({"bold": true, "fontSize": {"magnitude": 20, "unit": "PT"}});
    assert_eq!(cells(&doc, |cell| runs(&cell["content"][0])), json!([[[["\n", look]]]]));
    assert_eq!(doc.paragraph_style(0)["namedStyleType"], "HEADING_1");
}

#[test]
fn a_table_goes_whole_or_not_at_all() {
    let doc = two_by_two();
    for (start, end) in [(7, 8), (8, 23), (9, 24), (11, 13), (11, 14), (10, 13), (9, 16), (21, 25)]
    {
        doc.refuses(delete(start, end), "Cannot delete the requested range.");
    }
    for index in [8, 9, 10, 23] {
        doc.refuses(insert(index, "x"), "by inserting newlines.");
    }
    doc.apply([delete(11, 12), delete(7, 23)]);
    assert_eq!(doc.text(), "Beforeafter\n");
}

#[test]
fn the_empty_paragraph_before_a_table_goes_by_merging() {
    let doc = Doc::with("a\n");
    doc.apply([table(3, 1, 1)]);
    doc.refuses(delete(3, 4), "Cannot delete the requested range.");
    doc.apply([delete(2, 3)]);
    assert_eq!(doc.block(1)["table"]["rows"], 1);
}

#[test]
fn rows_and_columns_come_and_go_around_a_nested_table() {
    let doc = two_by_two();
    doc.apply([
        table(12, 2, 3),
        reshape("insertTableRow", 0, 0, json!({"insertBelow": true})),
        reshape("insertTableColumn", 0, 1, json!({})),
    ]);
    assert_eq!(texts(&doc), json!([["a", "", "b"], ["", "", ""], ["c", "", "d"]]));
    doc.apply([
        reshape("deleteTableColumn", 0, 0, json!({})),
        reshape("deleteTableRow", 1, 0, json!({})),
    ]);
    assert_eq!(texts(&doc), json!([["", "b"], ["", "d"]]));
    let table = &doc.block(1)["table"];
    assert_eq!([&table["rows"], &table["columns"]], [2, 2]);
    assert_eq!(each(&table["tableStyle"]["tableColumnProperties"]).count(), 2);
    doc.refuses(reshape("deleteTableRow", 2, 0, json!({})), "outside the table, which has 2.");
    doc.apply(vec![reshape("deleteTableRow", 0, 0, json!({})); 2]);
    assert_eq!(doc.text(), "Before\nafter\n");
}

#[test]
fn merged_cells_are_kept_and_not_reshaped() {
    let mut saved = two_by_two().flat();
    saved["body"]["content"][2]["table"]["tableRows"][0]["tableCells"][0]["tableCellStyle"]["columnSpan"] =
        2.into();
    Doc::load(saved).refuses(reshape("insertTableRow", 0, 0, json!({})), "among merged cells.");
}

#[test]
fn cells_rows_and_columns_take_styles() {
    let (doc, start) = (two_by_two(), json!({"index": 8}));
    let (border, width) = (json!({"dashStyle": "DOT"}), json!({"magnitude": 90, "unit": "PT"}));
    doc.apply([
        json!({"updateTableCellStyle": {
            "tableRange": {"tableCellLocation": cell_location(8, 0, 0), "rowSpan": 1, "columnSpan": 2},
            "tableCellStyle": {"contentAlignment": "MIDDLE", "borderBottom": border},
            "fields": "contentAlignment,borderBottom",
        }}),
        json!({"pinTableHeaderRows": {"tableStartLocation": start, "pinnedHeaderRowsCount": 1}}),
        json!({"updateTableRowStyle": {
            "tableStartLocation": start, "rowIndices": [1],
            "tableRowStyle": {"preventOverflow": true}, "fields": "preventOverflow",
        }}),
        json!({"updateTableColumnProperties": {
            "tableStartLocation": start, "columnIndices": [1],
            "tableColumnProperties": {"widthType": "FIXED_WIDTH", "width": width}, "fields": "*",
        }}),
    ]);
    let style = |key: &'static str| cells(&doc, move |cell| cell["tableCellStyle"][key].clone());
    assert_eq!(style("contentAlignment"), json!([["MIDDLE", "MIDDLE"], ["TOP", "TOP"]]));
    assert_eq!(style("borderTop"), json!([[null, null], [border, border]]));
    let table = &doc.block(1)["table"];
    let flags =
        |key: &str| [0, 1].map(|row| table["tableRows"][row]["tableRowStyle"][key].as_bool());
    assert_eq!(
        [flags("tableHeader"), flags("preventOverflow")],
        [[Some(true), None], [None, Some(true)]]
    );
    assert_eq!(table["tableStyle"]["tableColumnProperties"][1]["width"], width);
}
