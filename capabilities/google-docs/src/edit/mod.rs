//! The one engine behind every text edit: find by text, change by index.

mod passage;
mod splice;
pub mod wording;

pub use passage::Passage;
