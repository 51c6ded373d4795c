//! A failed request. The guest hears what IronClaw would say; the user hears the real reason.

use capsmith::http::{Method, explain_refusal};
use capsmith::{Failure, FailureKind as Kind};

use super::wit::HttpFailure;

pub struct Refusal {
    /// What the host said.
    reason: Failure,
    /// What the guest is told: one of IronClaw's fixed words, if any fits.
    told: String,
    /// What `told` stands for, as a guest built with capsmith words it.
    understood: Failure,
}

impl Refusal {
    pub fn new(reason: Failure, method: Method) -> Self {
        let nearest = match reason.kind() {
            Kind::AuthRequired => Some("credential_unavailable"),
            Kind::NetworkDenied => Some("policy_denied"),
            Kind::Client => Some("network_error"),
            Kind::OutputTooLarge => Some("response_body_limit_exceeded"),
            Kind::Input | Kind::Executor | Kind::OperationFailed => None,
        };
        let fixed =
            explain_refusal(reason.code(), method).or_else(|| explain_refusal(nearest?, method));
        match fixed {
            Some(understood) => Self { reason, told: understood.code().to_owned(), understood },
            None => Self { told: reason.message().to_owned(), understood: reason.clone(), reason },
        }
    }

    /// Whether the request may have left this machine.
    pub fn was_sent(&self) -> bool {
        matches!(&*self.told, "network_error" | "response_body_limit_exceeded" | "response_error")
    }

    /// Puts the real reason into a guest's failure that passes this refusal on. Whatever the guest
    /// added is kept, and a failure of its own is left alone.
    pub fn restore(&self, failure: Failure) -> Failure {
        let Self { reason, told, understood } = self;
        let message = failure.message();
        let quoted = [understood.message(), told].into_iter().find(|text| message.contains(text));
        let (origin, message) = match quoted {
            Some(text) => (reason, message.replacen(text, reason.message(), 1)),
            None if failure.code() == told && message.is_empty() => return reason.clone(),
            None if failure.code() == told => (reason, format!("{message} ({})", reason.message())),
            None if failure.kind() == understood.kind() && message.is_empty() => {
                (&failure, reason.message().to_owned())
            }
            None => return failure,
        };
        Failure::new(origin.kind(), origin.code(), message)
    }
}

impl From<&Refusal> for String {
    fn from(refusal: &Refusal) -> Self {
        refusal.told.clone()
    }
}

impl From<&Refusal> for HttpFailure {
    fn from(refusal: &Refusal) -> Self {
        let Refusal { told, understood, .. } = refusal;
        Self {
            kind: understood.kind().into(),
            code: (told == "network_error").then(|| told.clone()),
            message: Some(told.clone()),
            request_sent: refusal.was_sent(),
        }
    }
}
