//! The types of the WIT package `near:agent`. wasmtime checks them against each component.
//!
//! They are written out, since generated bindings would give each WIT line its own copy of the
//! types that the two have in common.

use capsmith::{FailureKind, Level};
use wasmtime::component::{ComponentType, Lift, Lower};

/// Declares a WIT enum, and its conversions to and from the Rust enum with the same cases.
macro_rules! mirror {
    ($name:ident = $twin:ident { $($case:ident: $wit:tt),* $(,)? }) => {
        #[derive(Clone, Copy, ComponentType, Lift, Lower)]
        #[component(enum)]
        #[repr(u8)]
        pub enum $name {
            $(#[component(name = $wit)] $case,)*
        }

        impl From<$name> for $twin {
            fn from(value: $name) -> Self {
                match value { $($name::$case => Self::$case,)* }
            }
        }

        impl From<$twin> for $name {
            fn from(value: $twin) -> Self {
                match value { $($twin::$case => Self::$case,)* }
            }
        }
    };
}

mirror!(
    LogLevel = Level { Trace: "trace", Debug: "debug", Info: "info", Warn: "warn", Error: "error" }
);

mirror!(
    ErrorKind = FailureKind {
        AuthRequired: "auth-required",
        Input: "input",
        OutputTooLarge: "output-too-large",
        Executor: "executor",
        NetworkDenied: "network-denied",
        Client: "client",
        OperationFailed: "operation-failed",
    }
);

#[derive(ComponentType, Lower)]
#[component(record)]
pub struct Request {
    pub params: String,
    pub context: Option<String>,
}

/// `response` on 0.3.
#[derive(ComponentType, Lift)]
#[component(record)]
pub struct TextResponse {
    pub output: Option<String>,
    pub error: Option<String>,
}

/// `response` on 0.4.
#[derive(ComponentType, Lift)]
#[component(variant)]
pub enum TypedResponse {
    #[component(name = "success")]
    Success(String),
    #[component(name = "failure")]
    Failure(GuestFailure),
}

#[derive(ComponentType, Lift)]
#[component(record)]
pub struct GuestFailure {
    pub kind: ErrorKind,
    pub code: Option<String>,
    pub message: Option<String>,
}

#[derive(ComponentType, Lower)]
#[component(record)]
pub struct HttpResponse {
    pub status: u16,
    #[component(name = "headers-json")]
    pub headers_json: String,
    pub body: Vec<u8>,
}

/// The error of `http-request` on 0.4. On 0.3 it is a string.
#[derive(ComponentType, Lower)]
#[component(record)]
pub struct HttpFailure {
    pub kind: ErrorKind,
    pub code: Option<String>,
    pub message: Option<String>,
    #[component(name = "request-sent")]
    pub request_sent: bool,
}
