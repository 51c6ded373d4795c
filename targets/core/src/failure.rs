//! How a call fails, in the same terms on every backend.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The class of a [`Failure`], which tells a caller what to do next.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FailureKind {
    /// The user has to sign in.
    AuthRequired,
    /// The params are wrong; the same call will fail again.
    Input,
    /// The result is more than the host carries.
    OutputTooLarge,
    /// The tool itself broke.
    Executor,
    /// The host refused a request.
    NetworkDenied,
    /// The service refused a request, or could not be reached.
    Client,
    /// The work could not be done.
    OperationFailed,
}

impl FailureKind {
    /// The name used on the wire, such as `auth_required`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::AuthRequired => "auth_required",
            Self::Input => "input",
            Self::OutputTooLarge => "output_too_large",
            Self::Executor => "executor",
            Self::NetworkDenied => "network_denied",
            Self::Client => "client",
            Self::OperationFailed => "operation_failed",
        }
    }
}

impl fmt::Display for FailureKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// A failed call: a kind, a stable code for programs, and a message that a model can act on.
///
/// It displays as `kind/code: message`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    kind: FailureKind,
    code: String,
    message: String,
}

impl Failure {
    /// The most characters that a message keeps.
    pub const MESSAGE_LIMIT: usize = 512;

    /// A failure whose message is cut to [`Self::MESSAGE_LIMIT`] characters.
    pub fn new(kind: FailureKind, code: impl Into<String>, message: impl Into<String>) -> Self {
        let mut message = message.into();
        if let Some((end, _)) = message.char_indices().nth(Self::MESSAGE_LIMIT) {
            message.truncate(end);
        }
        let code = code.into();
        Self { kind, code, message }
    }

    /// A failure of kind [`FailureKind::Input`].
    pub fn input(code: impl Into<String>, message: impl Into<String>) -> Self {
        Self::new(FailureKind::Input, code, message)
    }

    /// A failure of kind [`FailureKind::OperationFailed`].
    pub fn operation(code: impl Into<String>, message: impl Into<String>) -> Self {
        Self::new(FailureKind::OperationFailed, code, message)
    }

    pub fn kind(&self) -> FailureKind {
        self.kind
    }

    pub fn code(&self) -> &str {
        &self.code
    }

    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}: {}", self.kind, self.code, self.message)
    }
}

impl std::error::Error for Failure {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_message_is_cut_by_characters() {
        let failure = Failure::input("long", "é".repeat(600));
        assert_eq!(failure.message(), "é".repeat(512));
    }
}
