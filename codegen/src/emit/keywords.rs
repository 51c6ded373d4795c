//! Questions about one schema's own keywords.

use std::collections::HashSet;

use serde_json::Value;

use super::names::pascal;

pub(super) fn description(schema: &Value) -> String {
    schema["description"].as_str().unwrap_or_default().to_owned()
}

/// The types that it states, or that an `enum` or `const` of strings implies.
pub(super) fn types(schema: &Value) -> Vec<&str> {
    let only_strings = |values: &Vec<Value>| values.iter().all(Value::is_string);
    match &schema["type"] {
        Value::String(only) => vec![only],
        Value::Array(any) => any.iter().filter_map(Value::as_str).collect(),
        _ if schema["const"].is_string() || schema["enum"].as_array().is_some_and(only_strings) => {
            vec!["string"]
        }
        _ => Vec::new(),
    }
}

pub(super) fn has_properties(schema: &Value) -> bool {
    schema["properties"].as_object().is_some_and(|properties| !properties.is_empty())
}

pub(super) fn is_closed(schema: &Value) -> bool {
    schema["additionalProperties"] == false && schema.get("patternProperties").is_none()
}

/// Whether it is sure to become a struct or an enum, and so may contain itself.
pub(super) fn is_named_type(schema: &Value) -> bool {
    schema["type"] == "object" && has_properties(schema) && schema.get("$ref").is_none()
}

/// The strings of its `enum`, if they make good variants.
pub(super) fn words(schema: &Value) -> Option<Vec<String>> {
    let strings = schema["enum"].as_array()?.iter().filter_map(Value::as_str);
    distinct(strings.map(str::to_owned).collect())
}

/// `words`, if there are some and each gives a variant name of its own.
pub(super) fn distinct(words: Vec<String>) -> Option<Vec<String>> {
    let is_plain = |word: &&String| {
        word.starts_with(|c: char| c.is_ascii_alphabetic())
            && word.chars().all(|c| c.is_ascii_alphanumeric() || "_-. /".contains(c))
    };
    let names: HashSet<_> = words.iter().filter(is_plain).filter_map(|word| pascal(word)).collect();
    (!words.is_empty() && names.len() == words.len()).then_some(words)
}

/// The one string that a closed object requires in `property`.
pub(super) fn constant(schema: &Value, property: &str) -> Option<String> {
    let required = schema["required"].as_array()?.iter().any(|name| name == property);
    let rule = &schema["properties"][property];
    let value = match rule["enum"].as_array().map(Vec::as_slice) {
        Some([only]) => only,
        _ => &rule["const"],
    };
    let sure = required && is_closed(schema) && is_named_type(schema) && rule.get("$ref").is_none();
    value.as_str().filter(|_| sure).map(str::to_owned)
}
