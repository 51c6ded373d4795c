//! Finds the schemas inside a schema, without mistaking data such as an `enum` for one.

use percent_encoding::percent_decode_str;
use serde_json::Value;

use crate::json_text::child_pointer;

/// Keywords that hold a schema, or a list of them.
pub(super) const HOLD_SCHEMAS: &[&str] = &[
    "additionalItems",
    "additionalProperties",
    "allOf",
    "anyOf",
    "contains",
    "contentSchema",
    "else",
    "if",
    "items",
    "not",
    "oneOf",
    "prefixItems",
    "propertyNames",
    "then",
    "unevaluatedItems",
    "unevaluatedProperties",
];

/// Keywords that hold schemas by name.
pub(super) const NAME_SCHEMAS: &[&str] = &[
    "$defs",
    "definitions",
    "dependencies",
    "dependentSchemas",
    "patternProperties",
    "properties",
];

/// Every schema object in `schema`, itself first, each with its JSON pointer.
pub(crate) fn subschemas(schema: &Value) -> Vec<(String, &Value)> {
    let mut found = Vec::new();
    collect(String::new(), schema, &mut found);
    found
}

fn collect<'a>(pointer: String, schema: &'a Value, found: &mut Vec<(String, &'a Value)>) {
    let Some(keywords) = schema.as_object() else { return };
    found.push((pointer.clone(), schema));
    for (keyword, value) in keywords {
        let here = || child_pointer(&pointer, keyword);
        match value {
            Value::Object(named) if NAME_SCHEMAS.contains(&keyword.as_str()) => {
                for (name, inner) in named {
                    collect(child_pointer(&here(), name), inner, found);
                }
            }
            _ if !HOLD_SCHEMAS.contains(&keyword.as_str()) => {}
            Value::Array(items) => {
                for (at, inner) in items.iter().enumerate() {
                    collect(format!("{}/{at}", here()), inner, found);
                }
            }
            inner => collect(here(), inner, found),
        }
    }
}

/// The JSON pointer in a reference such as `#/$defs/tab`. An anchor or another file has none.
pub(crate) fn local_pointer(reference: &str) -> Option<String> {
    let fragment = reference.strip_prefix('#').filter(|f| f.is_empty() || f.starts_with('/'))?;
    Some(percent_decode_str(fragment).decode_utf8_lossy().into_owned())
}

/// Whether some part of `schema` is a document of its own, inside which `#` means that part.
pub(crate) fn has_inner_id(schema: &Value) -> bool {
    subschemas(schema).iter().skip(1).any(|(_, inner)| inner.get("$id").is_some())
}
