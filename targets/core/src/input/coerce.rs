//! Repairs what models commonly send: `"3"`, `"true"`, `"[...]"`, and `null` for "not given".
//!
//! The validator's own errors say what was wanted where, so a guest needs no copy of its schemas,
//! and repairs reach wherever validation does.

use jsonschema::error::{TypeKind, ValidationErrorKind as Kind};
use jsonschema::{JsonType, ValidationError};
use serde_json::Value;

/// A change to the value at a JSON pointer: its replacement, or `None` to remove the field.
pub(super) struct Repair {
    pointer: String,
    replacement: Option<Value>,
}

pub(super) fn repairs(violations: &[ValidationError<'_>]) -> Vec<Repair> {
    violations.iter().flat_map(repairs_for).collect()
}

fn repairs_for(violation: &ValidationError<'_>) -> Vec<Repair> {
    let here = |replacement| {
        vec![Repair { pointer: violation.instance_path().as_str().to_owned(), replacement }]
    };
    match (violation.instance().as_ref(), violation.kind()) {
        (Value::Null, _) => here(None),
        (Value::String(text), Kind::Type { kind }) => match unquote(text, kind) {
            Some(value) => here(Some(value)),
            None => Vec::new(),
        },
        // Only a branch that could be wholly repaired is a safe guess at what was meant.
        (_, Kind::AnyOf { context } | Kind::OneOfNotValid { context }) => context
            .iter()
            .map(|branch| branch.iter().map(repairs_for).collect::<Vec<_>>())
            .find(|each| each.iter().all(|repairs| !repairs.is_empty()))
            .map_or_else(Vec::new, |each| each.into_iter().flatten().collect()),
        _ => Vec::new(),
    }
}

fn unquote(text: &str, wanted: &TypeKind) -> Option<Value> {
    let value = match text.trim() {
        word if word.eq_ignore_ascii_case("true") => Value::Bool(true),
        word if word.eq_ignore_ascii_case("false") => Value::Bool(false),
        json => serde_json::from_str(json).ok()?,
    };
    let wants = |candidate| match wanted {
        TypeKind::Single(only) => *only == candidate,
        TypeKind::Multiple(any) => any.contains(candidate),
    };
    let fits = match &value {
        Value::Number(_) => wants(JsonType::Number) || wants(JsonType::Integer),
        Value::Bool(_) => wants(JsonType::Boolean),
        Value::Array(_) => wants(JsonType::Array),
        Value::Object(_) => wants(JsonType::Object),
        Value::Null | Value::String(_) => false,
    };
    fits.then_some(value)
}

pub(super) fn apply(repairs: Vec<Repair>, params: &mut Value) {
    for Repair { pointer, replacement } in repairs {
        let Some((parent, key)) = pointer.rsplit_once('/') else { continue };
        match replacement {
            Some(value) => {
                if let Some(place) = params.pointer_mut(&pointer) {
                    *place = value;
                }
            }
            // A null item stays: dropping it would shift its neighbours.
            None => {
                if let Some(Value::Object(fields)) = params.pointer_mut(parent) {
                    fields.remove(&key.replace("~1", "/").replace("~0", "~"));
                }
            }
        }
    }
}

/// JSON Schema counts `3.0` as an integer; serde does not.
pub fn whole_floats_to_integers(value: &mut Value) {
    match value {
        Value::Number(number) if number.is_f64() => {
            let in_range = |float: &f64| (i64::MIN as f64..i64::MAX as f64).contains(float);
            if let Some(whole) = number.as_f64().filter(in_range).filter(|f| f.fract() == 0.0) {
                *value = Value::from(whole as i64);
            }
        }
        Value::Array(items) => items.iter_mut().for_each(whole_floats_to_integers),
        Value::Object(fields) => fields.values_mut().for_each(whole_floats_to_integers),
        _ => {}
    }
}
