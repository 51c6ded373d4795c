//! The ways a call to Google fails, each worded to say what to do next.

use std::fmt::Display;

use capsmith::http::Response;
use capsmith::{Failure, FailureKind};

use super::Receipt;

/// The failure for a status outside 2xx.
pub(super) fn refused(response: &Response) -> Failure {
    let status = response.status;
    let reason = reason(response);
    let advice = match status {
        400 if is_conflict(response) => " Nothing was written; read the document again.",
        403 => {
            " Check that the Docs API is enabled and that this account may do this to the document."
        }
        404 => " Check document_id, and that it names a Google Doc.",
        429 => " Wait a minute, then try again.",
        _ => "",
    };
    let message = format!("Google Docs answered {status}: {reason}{advice}");
    match status {
        401 => Failure::new(FailureKind::AuthRequired, "google_api_error_status_401", message),
        _ => Failure::new(FailureKind::Client, format!("api_status_{status}"), message),
    }
}

fn reason(response: &Response) -> String {
    let body = String::from_utf8_lossy(&response.body);
    let message = Receipt::parse(&body).map(|receipt| receipt.message).unwrap_or_default();
    if message.is_empty() { body.trim().to_owned() } else { message }
}

/// Whether a locked write was refused for its revision. Only the message tells.
pub(super) fn is_conflict(response: &Response) -> bool {
    response.status == 400 && reason(response).to_ascii_lowercase().contains("revision")
}

pub(super) fn unreadable(error: impl Display) -> Failure {
    Failure::operation("invalid_response", format!("Google's reply could not be read: {error}"))
}

pub(super) fn unconfirmed(error: impl Display) -> Failure {
    unreadable(format_args!("{error}. The write may have landed; read before trying again."))
}

pub(super) fn stale() -> Failure {
    let message =
        "The document is no longer at required_revision_id. Nothing was written; read it again.";
    Failure::operation("stale_revision", message)
}

pub(super) fn contended() -> Failure {
    let message = "Someone else kept editing the document. Nothing was written; try again shortly.";
    Failure::operation("edit_conflict", message)
}

pub(super) fn read_only() -> Failure {
    let message = "This account may read the document but not edit it. Nothing was written.";
    Failure::operation("read_only_document", message)
}
