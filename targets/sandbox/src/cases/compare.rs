//! Compares what a case expects with what happened, and words the difference.

use std::time::Duration;

use capsmith::Failure;
use capsmith_cli::case::ExpectedFailure;
use serde_json::Value;
use similar::TextDiff;

use super::backend::Outcome;
use super::suite::Test;

const MOST_LINES: usize = 60;

pub fn outcome(test: &Test, outcome: &Outcome) -> Result<(), String> {
    match (outcome, &test.case.failure) {
        (Ok(result), None) => {
            let expected = test.case.result.as_ref().map(|it| it.to_value()).unwrap_or_default();
            texts(&canonical(expected), &canonical(result.clone()))
                .map_err(|difference| format!("the result differs:\n{difference}"))?;
            let fit = test.output_schema.as_ref().map_or(Ok(()), |schema| schema.validate(result));
            fit.map_err(|error| {
                let (place, error) = (error.instance_path(), error.masked());
                format!("the result does not fit the output schema at `#{place}`: {error}")
            })
        }
        (Ok(result), Some(ExpectedFailure { kind, code, .. })) => {
            let result = shortened(&canonical(result.clone()));
            Err(format!("expected the failure {kind}/{code}, but got a result:\n{result}"))
        }
        (Err(failure), None) => Err(format!("expected a result, but got the failure {failure}")),
        (Err(failure), Some(expected)) => failures(expected, failure),
    }
}

fn failures(expected: &ExpectedFailure, failure: &Failure) -> Result<(), String> {
    let ExpectedFailure { kind, code, message, message_contains } = expected;
    let message = message.as_deref().unwrap_or(failure.message());
    texts(&format!("{kind}/{code}: {message}"), &failure.to_string())
        .map_err(|difference| format!("the failure differs:\n{difference}"))?;
    match message_contains.as_ref().filter(|part| !failure.message().contains(*part)) {
        Some(part) => Err(format!("the message lacks {part:?}: {}", failure.message())),
        None => Ok(()),
    }
}

/// If they differ, a unified diff.
pub fn texts(expected: &str, actual: &str) -> Result<(), String> {
    if expected == actual {
        return Ok(());
    }
    // Past the timeout a diff is only less minimal.
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(expected, actual);
    let mut diff = diff.unified_diff();
    Err(shortened(&diff.missing_newline_hint(false).header("expected", "actual").to_string()))
}

/// JSON as text that is equal for equal values: a field to a line, keys sorted, and `3` for `3.0`.
pub fn canonical(mut value: Value) -> String {
    capsmith::input::whole_floats_to_integers(&mut value);
    value.sort_all_objects();
    format!("{value:#}")
}

pub fn shortened(text: &str) -> String {
    let mut lines = text.lines();
    let shown = lines.by_ref().take(MOST_LINES).collect::<Vec<_>>().join("\n");
    match lines.count() {
        0 => shown,
        more => format!("{shown}\n... and {more} more lines"),
    }
}
