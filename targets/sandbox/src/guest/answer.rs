//! Reads what a guest returned, on either WIT line.

use capsmith::{Failure, FailureKind as Kind};
use serde::Deserialize;
use serde_json::Value;

use super::refusal::Refusal;
use super::wit::{GuestFailure, TextResponse, TypedResponse};

/// A guest's answer as it gave it: the output may not be JSON, nor the failure have a message.
pub type Answer = Result<String, Failure>;

const LONGEST_CODE: usize = 64;

impl From<TypedResponse> for Answer {
    fn from(response: TypedResponse) -> Self {
        match response {
            TypedResponse::Success(output) => Ok(output),
            TypedResponse::Failure(GuestFailure { kind, code, message }) => {
                Err(reported(kind.into(), &code.unwrap_or_default(), message.unwrap_or_default()))
            }
        }
    }
}

impl From<TextResponse> for Answer {
    fn from(TextResponse { output, error }: TextResponse) -> Self {
        match error {
            Some(text) => Err(from_text(&text)),
            None => output.ok_or_else(|| invalid_output("neither a result nor an error")),
        }
    }
}

/// A guest's output, if it is JSON, on one line.
pub fn json(output: String) -> Result<String, Failure> {
    if let Err(error) = serde_json::from_str::<Value>(&output) {
        return Err(invalid_output(&format!("a result that is not JSON: {error}")));
    }
    // In valid JSON a line break is only ever spacing. Left in, it would split an MCP message.
    let breaks = output.contains('\n') || output.contains('\r');
    Ok(if breaks { output.replace(['\n', '\r'], "") } else { output })
}

/// A guest's failure, with as much of a reason as there is to give.
pub fn failure(mut failure: Failure, refusal: Option<&Refusal>) -> Failure {
    if let Some(refusal) = refusal {
        failure = refusal.restore(failure);
    }
    match failure.message() {
        "" => Failure::new(failure.kind(), failure.code(), "the tool gave no further reason"),
        _ => failure,
    }
}

fn invalid_output(what: &str) -> Failure {
    Failure::new(Kind::Executor, "invalid_output", format!("the tool returned {what}"))
}

/// Cuts the code down to an identifier, as IronClaw does.
fn reported(kind: Kind, code: &str, message: impl Into<String>) -> Failure {
    let kept = |character: &char| character.is_ascii_alphanumeric() || "_.-".contains(*character);
    let code: String = code.chars().filter(kept).take(LONGEST_CODE).collect();
    Failure::new(kind, if code.is_empty() { "tool_error" } else { &code }, message)
}

/// Reads a 0.3 error: JSON, `kind/code: message`, one of IronClaw's fixed words, or free text.
fn from_text(text: &str) -> Failure {
    #[derive(Deserialize)]
    struct Structured {
        kind: Kind,
        code: String,
        #[serde(default)]
        message: Value,
    }

    if let Ok(Structured { kind, code, message }) = serde_json::from_str(text) {
        return reported(kind, &code, message.as_str().unwrap_or_default());
    }
    from_display(text)
        .or_else(|| Some(reported(kind_of_word(text)?, text, "")))
        .unwrap_or_else(|| reported(Kind::OperationFailed, "", text))
}

fn from_display(text: &str) -> Option<Failure> {
    let (kind, rest) = text.split_once('/')?;
    let (code, message) = rest.split_once(": ")?;
    Some(reported(Kind::deserialize(Value::from(kind)).ok()?, code, message))
}

/// The words that IronClaw 1.3.0 takes for a kind of their own.
fn kind_of_word(word: &str) -> Option<Kind> {
    Some(match word {
        "AuthRequired" => Kind::AuthRequired,
        "host_http_body_limit" => Kind::OutputTooLarge,
        "host_http_timeout" => Kind::Executor,
        "host_http_network_denied" => Kind::NetworkDenied,
        "host_http_forbidden" | "host_http_rate_limited" => Kind::Client,
        "missing_invocation_context" | "unsupported_capability" => Kind::Input,
        _ if INVALID.contains(&word.strip_prefix("invalid_")?) => Kind::Input,
        _ => return None,
    })
}

const INVALID: &[&str] = &[
    "assignee",
    "author",
    "body_empty",
    "body_too_large",
    "invocation_context",
    "involves",
    "issue_number",
    "limit",
    "order",
    "page",
    "parameters",
    "query_empty",
    "query_too_large",
    "repository",
    "sort",
    "state",
    "type",
];
