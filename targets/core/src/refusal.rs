//! IronClaw reports a failed request with one fixed word. A model needs a sentence.

use crate::http::Method;
use crate::{Failure, FailureKind as Kind};

/// The failure that IronClaw means by `word`, if it is one of its fixed words.
pub fn explain_refusal(word: &str, method: Method) -> Option<Failure> {
    let (kind, message) = match word {
        "credential_unavailable" => (Kind::AuthRequired, "the user has to sign in first"),
        "policy_denied" => (Kind::NetworkDenied, "the tool may not reach that host"),
        "request_denied" => (
            Kind::NetworkDenied,
            "the host refused the request: something in it looks like a secret",
        ),
        "network_error" if method.is_read() => (Kind::Client, "the service did not answer"),
        "network_error" => (
            Kind::Client,
            "the service did not answer; the write may have landed, so check before repeating it",
        ),
        "response_body_limit_exceeded" => (Kind::OperationFailed, "the reply is too large"),
        "response_error" => (
            Kind::OperationFailed,
            "the host withheld the reply: something in it looks like a secret",
        ),
        _ => return None,
    };
    Some(Failure::new(kind, word, message))
}
