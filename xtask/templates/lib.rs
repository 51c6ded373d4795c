//! The handlers of the package `{{package}}`, whose tools manifest.toml declares.

mod generated;

pub use generated::*;
