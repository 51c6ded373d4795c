//! Declare an agent tool once; run it as a WASM component, a library, a command or an MCP server.
//!
//! This crate is what a handler sees: [`capability`], [`Failure`], and the effects [`Http`] and
//! [`Log`]. It also holds what every backend shares: the [`Declaration`] of a package, and the one
//! path from params to result (decode, validate, call, encode).

mod contract;
pub mod declaration;
mod dispatch;
mod effects;
mod failure;
pub mod http;
pub mod input;
mod package;
mod refusal;

pub use capsmith_macros::capability;
pub use contract::Capability;
pub use declaration::Declaration;
pub use dispatch::Table;
pub use effects::{Effects, Level, Log};
pub use failure::{Failure, FailureKind};
pub use http::Http;
pub use package::{Compiled, Package, SharedEffects};

/// What `#[capability]` and generated code refer to. Not for use by hand.
#[doc(hidden)]
pub mod __private {
    pub use crate::contract::{
        DeclaresNetwork, Granted, Handled, InputOf, OutputOf, default_from, present,
    };
    pub use crate::dispatch::Entry;
    pub use crate::rules_from_validator;
    pub use capsmith_macros::assert_fresh;
}
