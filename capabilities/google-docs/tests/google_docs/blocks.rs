//! The parts of a document, as Google sends them. The fuzz targets use this file too.

use serde_json::{Value, json};

pub fn body(blocks: Vec<Value>) -> Value {
    json!({"content": ([vec![json!({"sectionBreak": {}})], blocks].concat())})
}

pub fn tab(id: &str, title: &str, blocks: Vec<Value>) -> Value {
    json!({"tabProperties": {"tabId": id, "title": title}, "documentTab": {"body": body(blocks)}})
}

pub fn paragraph(elements: Vec<Value>) -> Value {
    json!({"paragraph": {"elements": elements, "paragraphStyle": {"namedStyleType": "NORMAL_TEXT"}}})
}

pub fn line(text: &str) -> Value {
    paragraph(vec![plain(&format!("{text}\n"))])
}

pub fn heading(text: &str) -> Value {
    let mut block = line(text);
    block["paragraph"]["paragraphStyle"] =
        json!({"namedStyleType": "HEADING_1", "headingId": "h.1"});
    block
}

pub fn styled(text: &str, style: Value) -> Value {
    json!({"textRun": {"content": text, "textStyle": style}})
}

pub fn plain(text: &str) -> Value {
    styled(text, json!({}))
}

pub fn suggested(text: &str, ids: &str) -> Value {
    json!({"textRun": {"content": text, "textStyle": {}, ids: ["suggest.1"]}})
}

pub const PERSON: &str = "[person: Ann <ann@example.com>]";

pub fn person() -> Value {
    json!({"person": {"personProperties": {"name": "Ann", "email": "ann@example.com"}}})
}

/// A table of these rows, where a cell is a list of blocks.
pub fn table_of(rows: Vec<Vec<Vec<Value>>>) -> Value {
    let cell = |blocks| json!({"content": blocks});
    let row = |cells: Vec<_>| json!({"tableCells": Value::from_iter(cells.into_iter().map(cell))});
    json!({"table": {"tableRows": Value::from_iter(rows.into_iter().map(row))}})
}

pub fn table(rows: &[&[&str]]) -> Value {
    table_of(rows.iter().map(|row| row.iter().map(|text| vec![line(text)]).collect()).collect())
}
