//! Words a validator's errors for a model: the field, then the rule. Values are never echoed.

use std::fmt::Write as _;

use jsonschema::ValidationError;
use jsonschema::error::{TypeKind, ValidationErrorKind as Kind};
use serde_json::Value;

const MOST_SHOWN: usize = 3;
const LONGEST_NAME: usize = 60;

pub(super) fn describe(violations: &[ValidationError<'_>]) -> String {
    // Compiled and run-time validators report in different orders. Keeping the least few makes
    // every backend say the same.
    let mut shown: Vec<String> = Vec::new();
    for sentence in violations.iter().map(sentence) {
        if let Err(place) = shown.binary_search(&sentence) {
            shown.insert(place, sentence);
            shown.truncate(MOST_SHOWN);
        }
    }
    let mut text = shown.join("; ");
    if shown.len() == MOST_SHOWN && violations.len() > MOST_SHOWN {
        let _ = write!(text, "; and {} more", violations.len() - MOST_SHOWN);
    }
    text
}

fn sentence(violation: &ValidationError<'_>) -> String {
    let pointer = violation.instance_path().as_str();
    let rule = match violation.kind() {
        Kind::Required { property } => {
            return format!("{} is required", field(pointer, property.as_str()));
        }
        Kind::AdditionalProperties { unexpected } | Kind::UnevaluatedProperties { unexpected } => {
            let names = unexpected.iter().take(MOST_SHOWN).map(|name| field(pointer, Some(name)));
            return format!("unknown field {}", names.collect::<Vec<_>>().join(", "));
        }
        Kind::AnyOf { context } | Kind::OneOfNotValid { context } => {
            let ways: Vec<_> = context.iter().take(MOST_SHOWN).map(|way| describe(way)).collect();
            return format!("either {}", ways.join(", or "));
        }
        Kind::Type { kind: TypeKind::Single(only) } => format!("must be of type {only}"),
        Kind::Type { kind: TypeKind::Multiple(any) } => {
            let names: Vec<_> = any.iter().map(|name| name.to_string()).collect();
            format!("must be of type {}", names.join(" or "))
        }
        Kind::Enum { options } => format!("must be one of {options}"),
        Kind::Constant { expected_value } => format!("must be {expected_value}"),
        Kind::Minimum { limit } => bound("at least", limit),
        Kind::Maximum { limit } => bound("at most", limit),
        Kind::ExclusiveMinimum { limit } => bound("more than", limit),
        Kind::ExclusiveMaximum { limit } => bound("less than", limit),
        Kind::MinLength { limit } => count("at least", *limit, "character"),
        Kind::MaxLength { limit } => count("at most", *limit, "character"),
        Kind::MinItems { limit } => count("at least", *limit, "item"),
        Kind::MaxItems { limit } => count("at most", *limit, "item"),
        Kind::MinProperties { limit } => count("at least", *limit, "field"),
        Kind::MaxProperties { limit } => count("at most", *limit, "field"),
        Kind::MultipleOf { multiple_of } => bound("a multiple of", &Value::from(*multiple_of)),
        Kind::Pattern { pattern } => format!("must match the pattern {pattern}"),
        Kind::Format { format } => format!("must have the format {format}"),
        Kind::UniqueItems => "must not repeat an item".to_owned(),
        Kind::FalseSchema => "is not allowed".to_owned(),
        Kind::Not { schema } => format!("must not match {schema}"),
        Kind::OneOfMultipleValid { .. } => "must fit only one of its alternatives".to_owned(),
        other => format!("must satisfy the schema's `{}`", other.keyword()),
    };
    format!("{} {rule}", field(pointer, None))
}

fn bound(relation: &str, limit: &Value) -> String {
    format!("must be {relation} {limit}")
}

fn count(relation: &str, limit: u64, noun: &str) -> String {
    format!("must have {relation} {limit} {noun}{}", if limit == 1 { "" } else { "s" })
}

/// `/edits/0` and `find` give `` `edits[0].find` ``.
fn field(pointer: &str, child: Option<&str>) -> String {
    let mut path = String::new();
    for step in pointer.split('/').skip(1).chain(child) {
        if !path.is_empty() && step.parse::<usize>().is_ok() {
            path.extend(["[", step, "]"]);
        } else {
            path.extend((!path.is_empty()).then_some('.'));
            path.extend(step.chars().take(LONGEST_NAME));
        }
    }
    if path.is_empty() { "params".to_owned() } else { format!("`{path}`") }
}
