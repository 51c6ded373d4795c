//! Short words for the JSON Schema that `format` is written in.

use serde_json::{Map, Value, json};

/// A table with exactly these keys. A key that ends in `!` is required.
pub fn table(keys: Value) -> Value {
    let keys = into_map(keys);
    let required: Vec<_> = keys.keys().filter_map(|key| key.strip_suffix('!')).collect();
    let properties: Value =
        keys.iter().map(|(key, rule)| (key.trim_end_matches('!'), rule.clone())).collect();
    json!({
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": false,
    })
}

/// A table whose other keys depend on the value of `tag`.
pub fn by(tag: &str, kinds: Value) -> Value {
    let kinds = into_map(kinds);
    let names: Vec<_> = kinds.keys().map(String::as_str).collect();
    let cases = kinds.iter().map(|(kind, keys)| {
        json!({
            "if": { "properties": { tag: { "const": kind } }, "required": [tag], "type": "object" },
            "then": table(merged(keys.clone(), json!({ tag: {} }))),
        })
    });
    json!({
        "type": "object",
        "properties": { tag: one_of(&names) },
        "required": [tag],
        "allOf": Value::from_iter(cases),
    })
}

/// One of the schema's `definitions`.
pub fn form(name: &str) -> Value {
    json!({ "$ref": format!("#/definitions/{name}") })
}

pub fn matching(pattern: &str, longest: usize, help: &str) -> Value {
    json!({ "type": "string", "pattern": pattern, "maxLength": longest, "description": help })
}

pub fn one_of(words: &[&str]) -> Value {
    json!({ "enum": words })
}

pub fn list(item: Value) -> Value {
    json!({ "type": "array", "items": item })
}

pub fn set(item: Value) -> Value {
    with(list(item), "uniqueItems", true)
}

/// A string that is not blank.
pub fn text() -> Value {
    form("text")
}

pub fn string() -> Value {
    json!({ "type": "string" })
}

pub fn flag() -> Value {
    json!({ "type": "boolean" })
}

pub fn count() -> Value {
    json!({ "type": "integer", "minimum": 0 })
}

pub fn port() -> Value {
    between(1, 65_535)
}

pub fn between(least: u64, most: u64) -> Value {
    json!({ "type": "integer", "minimum": least, "maximum": most })
}

pub fn with(mut schema: Value, keyword: &str, value: impl Into<Value>) -> Value {
    schema[keyword] = value.into();
    schema
}

pub fn merged(first: Value, second: Value) -> Value {
    into_map(first).into_iter().chain(into_map(second)).collect()
}

fn into_map(object: Value) -> Map<String, Value> {
    match object {
        Value::Object(map) => map,
        other => unreachable!("the format is written in objects, not {other}"),
    }
}
