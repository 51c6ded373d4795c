//! Words the outcome of a call as an MCP result.

use capsmith::{Failure, FailureKind};
use rmcp::model::{CallToolResult, ContentBlock};
use serde_json::{Map, Value, json};

use crate::schema::WRAPPER;

/// Some clients show only the text and others only the structured content, so each holds it all.
pub(crate) fn success(json: String, always_wrap: bool) -> CallToolResult {
    let structured = match serde_json::from_str(&json) {
        Ok(object @ Value::Object(_)) if !always_wrap => object,
        Ok(other) => Map::from_iter([(WRAPPER.to_owned(), other)]).into(),
        Err(error) => {
            let message = format!("the tool's result is not JSON: {error}");
            return failure(&Failure::new(FailureKind::Executor, "invalid_output", message));
        }
    };
    let mut result = CallToolResult::success(vec![ContentBlock::text(json)]);
    result.structured_content = Some(structured);
    result
}

pub(crate) fn failure(failure: &Failure) -> CallToolResult {
    error(&json!(failure))
}

/// The URL has a field of its own, since a failure's message may be too short for it.
pub(crate) fn signed_out(
    failure: &Failure,
    sign_in_url: Result<Option<String>, Failure>,
) -> CallToolResult {
    let mut fields = json!(failure);
    match sign_in_url {
        Ok(Some(url)) => {
            fields["message"] = "The user has to sign in. Show them sign_in_url to open in a \
                browser on this computer, and repeat the call once they have signed in."
                .into();
            fields["sign_in_url"] = url.into();
        }
        Ok(None) => {}
        Err(problem) => fields["sign_in_problem"] = problem.message().into(),
    }
    error(&fields)
}

/// It has no structured content, which clients would check against the output schema.
fn error(fields: &Value) -> CallToolResult {
    CallToolResult::error(vec![ContentBlock::text(fields.to_string())])
}
