//! Reads and edits Google Docs exactly and atomically, for agents and people.
//!
//! Give [`package`] to a host, then call a tool by its type, such as [`ApplyTextEdits`].

mod generated;
mod markdown;
mod tools;

pub use generated::*;
use google_docs_engine::{api, digest, edit, model};
