//! Which changes to a contract count as breaking.

use capsmith_codegen::diff;
use serde_json::{Value, json};

use crate::tree::{INPUT, OUTPUT, Tree};

fn breaking(old: &Tree, new: &Tree) -> Vec<String> {
    let changes = diff(&old.source().declaration, &new.source().declaration);
    assert!(!changes.is_empty(), "the change was not noticed");
    changes.into_iter().filter(|change| change.breaking).map(|change| change.text).collect()
}

/// The field is behind a recursive reference, where a change is easiest to miss.
fn with_field(path: &str, field: &Value) -> Tree {
    let node = json!({ "properties": { "a": field, "next": { "$ref": "#/$defs/node" } } });
    let schema =
        json!({ "properties": { "n": { "$ref": "#/$defs/node" } }, "$defs": { "node": node } });
    Tree::notes().with(path, schema.to_string())
}

#[test]
fn narrowing_breaks_an_input_and_widening_breaks_an_output() {
    for (wide, narrow) in [
        (json!({}), json!({ "type": "string" })),
        (json!({ "type": "number" }), json!({ "type": "integer" })),
        (json!({ "type": ["string", "null"] }), json!({ "type": "string" })),
        (json!({ "enum": ["a", "b"] }), json!({ "enum": ["a"] })),
        (json!({ "minimum": 0 }), json!({ "minimum": 1 })),
        (json!({ "maxLength": 9 }), json!({ "maxLength": 8 })),
        (json!({}), json!({ "required": ["b"] })),
        (json!({}), json!({ "additionalProperties": false })),
        (json!({ "items": {} }), json!({ "items": { "pattern": "^a" } })),
        (json!({ "anyOf": [{ "minimum": 0 }] }), json!({ "anyOf": [{ "minimum": 1 }] })),
    ] {
        for (path, from, to) in [(INPUT, &wide, &narrow), (OUTPUT, &narrow, &wide)] {
            let (from, to) = (with_field(path, from), with_field(path, to));
            assert_eq!(breaking(&from, &to).len(), 1, "{path}: {wide} and {narrow}");
            assert_eq!(breaking(&to, &from), [""; 0], "{path}: {wide} and {narrow}");
        }
    }
}

#[test]
fn a_removed_field_breaks_and_a_new_one_does_not() {
    let (with, without) = (json!({ "properties": { "b": {} } }), json!({}));
    let (with, without) = (with_field(OUTPUT, &with), with_field(OUTPUT, &without));
    assert_eq!(breaking(&with, &without), ["notes.add: the field `output.n.a.b` is removed"]);
    assert_eq!(breaking(&without, &with), [""; 0]);
}

#[test]
fn prose_is_no_change() {
    let [old, new] = ["old", "new"].map(|text| with_field(INPUT, &json!({ "description": text })));
    assert_eq!(diff(&old.source().declaration, &new.source().declaration), []);
}

#[test]
fn more_power_is_breaking() {
    let target = "\"allow\"\nnetwork_targets = [{ scheme = 'https', host_pattern = 'b.example' }]";
    for (from, to, expected) in [
        ("\"allow\"", target, "notes.list: new host https://b.example"),
        ("read_only_scopes = [\"read\"]", "", "notes.list: new scope write"),
        (
            "\"external_write\"",
            "\"external_write\", \"financial\"",
            "notes.add: new effect `financial`",
        ),
        ("\"ask\"", "\"allow\"", "notes.add: the permission changed from ask to allow"),
        ("/token", "/other", "notes: new sign-in endpoint https://acme.example/other"),
    ] {
        assert_eq!(breaking(&Tree::notes(), &Tree::notes().edited(from, to)), [expected]);
    }
}

#[test]
fn a_removed_tool_breaks_and_a_new_one_does_not() {
    let tool = "[[tools]]\nid = 'notes.more'\ndescription = 'd'\ndefault_permission = 'allow'";
    let more = Tree::notes().edited("", tool).with("schemas/notes/more.input.v1.json", "{}");
    assert_eq!(breaking(&more, &Tree::notes()), ["notes.more: the tool is removed"]);
    assert_eq!(breaking(&Tree::notes(), &more), [""; 0]);
}
