//! Schemas that trip generators up, and what their handlers must be given.

use serde_json::{Value, json};

use super::probe;
use crate::tree::Tree;

/// A schema, and for each params what the handler gets: null if refused, `true` if the same.
fn cases() -> Vec<(Value, Vec<(Value, Value)>)> {
    let same = |params: Value| (params, json!(true));
    let refused = |params: Value| (params, Value::Null);
    let text = json!({ "type": "string" });
    let hostile = "```\npanic!()\n```\n\n    panic!() */ \"## \"# \u{202e} \\ {x}";
    let shape = |kind: &str, field: &str| {
        json!({
            "type": "object", "required": ["kind"], "additionalProperties": false,
            "properties": { "kind": { "const": kind }, field: { "type": "integer" } },
        })
    };
    vec![
        (
            json!({ "description": hostile, "properties": {
                hostile: { "type": "string", "description": hostile, "default": hostile },
                "word": { "enum": [hostile, "+1", "-1", ""] },
            }}),
            vec![(json!({ "word": hostile }), json!({ "word": hostile, hostile: hostile }))],
        ),
        (
            json!({ "properties": {
                "max_size": text, "maxSize": text, "type": text, "self": text, "gen": text,
                "3d": text, "é": text, "": text, "extra": text,
            }}),
            vec![same(json!({
                "max_size": "a", "maxSize": "b", "type": "c", "self": "d", "gen": "e", "3d": "f",
                "é": "g", "": "h", "extra": "i", "unnamed": [1],
            }))],
        ),
        (
            json!({ "properties": {
                "list": { "type": "array", "items": text, "minItems": 0 },
                "clear": { "type": ["integer", "null"] },
                "any": {},
                "both": { "type": ["string", "null"], "enum": ["a", "A", null] },
            }}),
            vec![
                same(json!({})),
                same(json!({ "list": [], "clear": null, "any": null, "both": "A" })),
                (json!({ "clear": 3.0 }), json!({ "clear": 3 })),
            ],
        ),
        (
            json!({ "properties": {
                "index": { "type": "integer", "default": -1 },
                "mode": { "enum": ["a_b", "HEADING_1", "self-ish"], "default": "HEADING_1" },
                "ratio": { "type": "number", "default": 0.5 },
                "broken": { "type": "array", "minItems": 1, "default": [] },
            }}),
            vec![
                (json!({}), json!({ "index": -1, "mode": "HEADING_1", "ratio": 0.5 })),
                refused(json!({ "broken": [] })),
            ],
        ),
        (
            json!({
                "properties": { "tree": { "$ref": "#/$defs/String" }, "again": { "$ref": "#" } },
                "$defs": { "String": { "type": "object", "properties": {
                    "left": { "$ref": "#/$defs/String" },
                    "all": { "type": "array", "items": { "$ref": "#/$defs/String" } },
                }}},
            }),
            vec![same(json!({ "tree": { "left": { "all": [{}] } }, "again": { "again": {} } }))],
        ),
        (
            json!({ "properties": { "it": { "oneOf": [shape("round", "r"), shape("flat_1", "w")] } } }),
            vec![
                same(json!({ "it": { "kind": "flat_1", "w": 1 } })),
                refused(json!({ "it": { "kind": "flat_1", "r": 1 } })),
            ],
        ),
        (
            json!({ "oneOf": [shape("round", "r"), shape("flat", "w")] }),
            vec![same(json!({ "kind": "round", "r": 1 }))],
        ),
    ]
}

#[test]
fn valid_input_reaches_the_handler_whole() {
    let (schemas, calls): (Vec<_>, Vec<_>) = cases().into_iter().unzip();
    let source = Tree::of_inputs("notes", &schemas).source();
    let (calls, expected): (Vec<_>, Vec<_>) = (calls.into_iter().enumerate())
        .flat_map(|(at, calls)| calls.into_iter().map(move |call| (at, call)))
        .map(|(at, (params, got))| {
            ((format!("notes.t{at}"), params.clone()), if got == true { params } else { got })
        })
        .unzip();
    assert_eq!(probe::run("awkward-schemas", &[source], &calls), expected);
}
