//! What a model sends, and what the handler gets or the model is told.

use capsmith::input::accept;
use serde_json::{Value, json};

fn accepted(params: &str) -> Result<Value, String> {
    let schema = json!({
        "type": "object",
        "required": ["id"],
        "additionalProperties": false,
        "properties": {
            "id": { "type": "string", "maxLength": 8 },
            "count": { "type": "integer", "minimum": 1 },
            "bold": { "type": "boolean" },
            "either": { "type": ["string", "integer"] },
            "size": { "anyOf": [{ "type": "number" }, { "type": "null" }] },
            "rows": { "type": "array", "items": { "$ref": "#/$defs/row" } },
        },
        "$defs": { "row": { "type": "object", "properties": { "width": { "type": "integer" } } } },
    });
    let rules = jsonschema::validator_for(&schema).unwrap();
    accept(params, &rules, false).map_err(|failure| failure.to_string())
}

#[test]
fn quoted_values_and_nulls_are_repaired() {
    let sent = json!({
        "id": "7", "count": " 3", "bold": "True", "size": "1.5", "either": null,
        "rows": r#"[{"width": "2"}]"#,
    });
    let meant =
        json!({ "id": "7", "count": 3, "bold": true, "size": 1.5, "rows": [{ "width": 2 }] });
    assert_eq!(accepted(&sent.to_string()), Ok(meant));
}

#[test]
fn valid_values_stay_as_sent_beside_a_repair() {
    let repaired = accepted(r#"{"id": "true", "either": "3", "size": null, "count": "3"}"#);
    assert_eq!(repaired, Ok(json!({ "id": "true", "either": "3", "size": null, "count": 3 })));
}

#[test]
fn a_refusal_names_the_field_and_the_rule_but_not_the_value() {
    for (params, message) in [
        (" ", "`id` is required"),
        (r#"{"id": null}"#, "`id` is required"),
        (r#"{"id": "far too long"}"#, "`id` must have at most 8 characters"),
        (r#"{"id": "a", "count": "0"}"#, "`count` must be at least 1"),
        (r#"{"id": "a", "count": "1.5"}"#, "`count` must be of type integer"),
        (r#"{"id": "a", "action": "x"}"#, "unknown field `action`"),
        (r#"{"id": "a", "rows": [null]}"#, "`rows[0]` must be of type object"),
        (r#"{"id": "a", "rows": [{"width": "x"}]}"#, "`rows[0].width` must be of type integer"),
        ("[]", "params must be a JSON object"),
    ] {
        assert_eq!(accepted(params), Err(format!("input/invalid_parameters: {message}")));
    }
}

#[test]
fn many_mistakes_make_a_short_message() {
    let message = accepted(&json!({ "id": "a", "rows": vec![1; 5000] }).to_string()).unwrap_err();
    assert!(message.ends_with("must be of type object; and 4997 more"), "{message}");
}
