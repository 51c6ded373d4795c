//! The document model, API client and edit engine under the google-docs tools.
//!
//! Nearly all of a call's fuel goes here, and little of the guest's size. So this is a crate of its
//! own, compiled for speed while the tools are compiled for size.

pub mod api;
pub mod digest;
pub mod edit;
pub mod model;
