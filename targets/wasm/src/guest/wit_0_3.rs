//! `near:agent@0.3.0`, where every error is a string.

use capsmith::http::{Method, explain_refusal};
use capsmith::{Failure, FailureKind};

use super::tool;

pub mod bindings {
    wit_bindgen::generate!({
        path: "wit/0.3",
        pub_export_macro: true,
        export_macro_name: "export_component",
    });
}

pub fn respond(result: Result<String, Failure>) -> tool::Response {
    match result {
        Ok(output) => tool::Response { output: Some(output), error: None },
        Err(failure) => tool::Response { output: None, error: Some(error_text(&failure)) },
    }
}

/// The host hides a JSON error's message from the model, so only the failure that the host itself
/// must recognise is sent that way.
fn error_text(failure: &Failure) -> String {
    match failure.kind() {
        FailureKind::AuthRequired => serde_json::to_string(failure).expect("a failure is JSON"),
        _ => failure.to_string(),
    }
}

pub fn refused(text: String, method: Method) -> Failure {
    explain_refusal(&text, method)
        .unwrap_or_else(|| Failure::new(FailureKind::Executor, "host_error", text))
}
