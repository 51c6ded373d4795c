//! Refusals, in the shape and words that Google uses.

use std::fmt::Display;

use serde_json::{Value, json};

pub(crate) type Result<T, E = ApiError> = std::result::Result<T, E>;

/// A refusal, as the API would send it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{code} {status}: {message}")]
pub struct ApiError {
    /// The HTTP status.
    pub code: u16,
    /// Google's name for it, such as `INVALID_ARGUMENT`.
    pub status: &'static str,
    pub message: String,
    pub details: Vec<Value>,
}

impl ApiError {
    pub(crate) fn new(code: u16, status: &'static str, message: impl Into<String>) -> Self {
        Self { code, status, message: message.into(), details: Vec::new() }
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(400, "INVALID_ARGUMENT", message)
    }

    /// A 400 rather than a 501, which a client would retry.
    pub(crate) fn unmodelled(what: impl Display) -> Self {
        Self::new(400, "UNIMPLEMENTED", format!("The emulator does not model {what}."))
    }

    /// What Google usually says with this HTTP status.
    pub(crate) fn standard(code: u16) -> Self {
        let (status, message) = match code {
            400 => ("INVALID_ARGUMENT", "Request contains an invalid argument."),
            401 => (
                "UNAUTHENTICATED",
                "Request had invalid authentication credentials. Expected OAuth 2 access token, \
                 login cookie or other valid authentication credential.",
            ),
            403 => ("PERMISSION_DENIED", "The caller does not have permission"),
            404 => ("NOT_FOUND", "Requested entity was not found."),
            500 => ("INTERNAL", "Internal error encountered."),
            502 | 503 => ("UNAVAILABLE", "The service is currently unavailable."),
            504 => ("DEADLINE_EXCEEDED", "Deadline expired before operation could complete."),
            _ => ("UNKNOWN", "Unknown error."),
        };
        Self::new(code, status, message)
    }

    pub(crate) fn quota(operations: &str) -> Self {
        let message = format!(
            "Quota exceeded for quota metric 'Quota group for {operations} operations' and limit \
             'Quota group for {operations} operations per minute per user' of service \
             'docs.googleapis.com'."
        );
        Self::new(429, "RESOURCE_EXHAUSTED", message).with_reason("RATE_LIMIT_EXCEEDED")
    }

    pub(crate) fn service_disabled() -> Self {
        let message = "Google Docs API has not been used in this project before or it is disabled.";
        let url = "https://console.developers.google.com/apis/api/docs.googleapis.com/overview";
        let links = json!({"links": [{"description": "API activation", "url": url}]});
        Self::new(403, "PERMISSION_DENIED", message)
            .with_reason("SERVICE_DISABLED")
            .with_detail("Help", links)
    }

    pub(crate) fn with_violation(self, field: &str, description: &str) -> Self {
        let violations = json!({"fieldViolations": [{"field": field, "description": description}]});
        self.with_detail("BadRequest", violations)
    }

    fn with_reason(self, reason: &str) -> Self {
        self.with_detail("ErrorInfo", json!({"reason": reason, "domain": "googleapis.com"}))
    }

    fn with_detail(mut self, kind: &str, mut detail: Value) -> Self {
        detail["@type"] = format!("type.googleapis.com/google.rpc.{kind}").into();
        self.details.push(detail);
        self
    }

    pub(crate) fn body(&self) -> Value {
        let mut error = json!({"code": self.code, "message": self.message, "status": self.status});
        if !self.details.is_empty() {
            error["details"] = self.details.clone().into();
        }
        json!({"error": error})
    }
}

/// Refuses the request with a 400 unless `condition` holds.
pub(crate) fn require(condition: bool, message: impl Display) -> Result<()> {
    if condition { Ok(()) } else { Err(ApiError::invalid(message.to_string())) }
}
