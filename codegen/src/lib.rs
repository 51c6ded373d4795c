//! Reads a package's manifest, schemas and prompts into one model, checks it, and emits Rust.
//!
//! Reading collects every problem before it stops. What has been read can always be laid out as a
//! bundle. With the feature `emit`, `generate` writes the types, validators and dispatch table.

mod bundle;
mod diff;
#[cfg(feature = "emit")]
mod emit;
mod json_text;
mod manifest;
mod problems;
mod read;
mod schema;
mod source;
mod source_file;

pub use bundle::{Bundle, Layout, read_bundle};
pub use diff::{Change, diff};
#[cfg(feature = "emit")]
pub use emit::generate;
pub use manifest::is_reserved_id;
pub use problems::Problems;
pub use source::{Settings, Source, package_names, read_package, read_package_from};
pub use source_file::ReadFile;
