//! `near:agent@0.4.1`, where errors have a kind, a code and a message.

use capsmith::http::{Method, explain_refusal};
use capsmith::{Failure, FailureKind};

use super::host::{HttpErrorKind, HttpFailure};
use super::tool::{ErrorKind, GuestFailure, Response};

pub mod bindings {
    wit_bindgen::generate!({
        path: "wit/0.4",
        pub_export_macro: true,
        export_macro_name: "export_component",
    });
}

/// Converts between two of the three enums that list the failure kinds.
macro_rules! same_kind {
    ($kind:expr, $from:ident => $to:ident) => {
        match $kind {
            $from::AuthRequired => $to::AuthRequired,
            $from::Input => $to::Input,
            $from::OutputTooLarge => $to::OutputTooLarge,
            $from::Executor => $to::Executor,
            $from::NetworkDenied => $to::NetworkDenied,
            $from::Client => $to::Client,
            $from::OperationFailed => $to::OperationFailed,
        }
    };
}

pub fn respond(result: Result<String, Failure>) -> Response {
    match result {
        Ok(output) => Response::Success(output),
        Err(failure) => Response::Failure(GuestFailure {
            kind: same_kind!(failure.kind(), FailureKind => ErrorKind),
            code: Some(failure.code().to_owned()),
            message: Some(failure.message().to_owned()),
        }),
    }
}

pub fn refused(HttpFailure { kind, code, message, .. }: HttpFailure, method: Method) -> Failure {
    let message = message.unwrap_or_default();
    explain_refusal(&message, method).unwrap_or_else(|| {
        let code = code.unwrap_or_else(|| "host_error".to_owned());
        Failure::new(same_kind!(kind, HttpErrorKind => FailureKind), code, message)
    })
}
