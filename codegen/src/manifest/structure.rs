//! Holds a manifest to its JSON Schema, and words each violation for the author.

use std::sync::LazyLock;

use jsonschema::error::ValidationErrorKind as Kind;
use jsonschema::{ValidationError, Validator};
use serde_json::Value;

use super::{Manifest, format};
use crate::Problems;
use crate::json_text::steps;
use crate::problems::nearest;

static SCHEMA: LazyLock<Value> = LazyLock::new(format::json_schema);
static VALIDATOR: LazyLock<Validator> =
    LazyLock::new(|| jsonschema::validator_for(&SCHEMA).expect("the manifest's schema is valid"));

pub(super) fn check(manifest: &Manifest, problems: &mut Problems) {
    let json = serde_json::to_value(&manifest.root).expect("TOML is a subset of JSON's model");
    for violation in VALIDATOR.iter_errors(&json) {
        report(manifest, &violation, problems);
    }
}

fn report(manifest: &Manifest, violation: &ValidationError, problems: &mut Problems) {
    let at = steps(violation.instance_path().as_str()).fold(manifest.root(), |n, key| n.get(&key));
    let rule_path = violation.schema_path().as_str().rsplit_once('/').unwrap_or_default().0;
    let rule = SCHEMA.pointer(rule_path).unwrap_or(&Value::Null);
    let key = at.key();
    match violation.kind() {
        Kind::AdditionalProperties { unexpected } => {
            let known = rule["properties"].as_object().into_iter().flat_map(|keys| keys.keys());
            let known: Vec<_> = known.map(String::as_str).collect();
            for key in unexpected {
                let help = choices(key, &known, "the keys here are");
                problems.error(at.get(key).key_place(), format!("unknown key `{key}`"), help);
            }
        }
        Kind::Required { property } => {
            let missing = property.as_str().unwrap_or_default();
            // A misspelling is reported as an unknown key, which says all that is needed.
            let mut written = at.entries().into_iter().map(|(key, _)| key);
            let closed = rule["additionalProperties"] == false;
            if !(closed && written.any(|key| nearest(key, [missing]).is_some())) {
                let help = match rule["properties"][missing].get("enum") {
                    Some(words) => format!("add `{missing}`, one of {words}"),
                    None => format!("add `{missing}` here"),
                };
                problems.error(at.place(), format!("`{missing}` is missing"), help);
            }
        }
        Kind::Enum { options } => {
            let known: Vec<_> =
                options.as_array().into_iter().flatten().filter_map(Value::as_str).collect();
            let message = format!("`{key}` cannot be {}", violation.instance());
            problems.error(at.place(), message, choices(at.text(), &known, "use one of"));
        }
        Kind::UniqueItems => {
            problems.error(at.place(), format!("`{key}` repeats an item"), "list each once");
        }
        Kind::PropertyNames { error } => {
            let name = error.instance().as_str().unwrap_or_default();
            let help = SCHEMA["definitions"]["name"]["description"].as_str().unwrap_or_default();
            problems.error(at.get(name).key_place(), format!("`{name}` is not a valid name"), help);
        }
        kind => {
            let help = match rule["description"].as_str() {
                Some(help) if !matches!(kind, Kind::Type { .. }) => help.to_owned(),
                _ => violation.masked_with("it").to_string(),
            };
            problems.error(at.place(), format!("`{key}` is not valid"), help);
        }
    }
}

fn choices(written: &str, known: &[&str], lead: &str) -> String {
    match nearest(written, known.iter().copied()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("{lead}: {}", known.join(", ")),
    }
}
