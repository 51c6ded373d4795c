//! Reads and edits Google Docs exactly and atomically, for agents and people.
//!
//! Give [`package`] to a host, then call a tool by its type, such as [`ApplyTextEdits`].

pub mod api;
mod digest;
pub mod edit;
mod generated;
mod markdown;
pub mod model;
mod tools;

pub use generated::*;
