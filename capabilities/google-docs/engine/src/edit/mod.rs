//! The one engine behind every text edit: find by text, change by index.

mod anchor;
mod editor;
mod nearest;
mod passage;
mod search;
mod sieve;
mod splice;
pub mod wording;

pub use anchor::{Anchor, fold};
pub use editor::{Edit, Editor, Occurrences};
pub use nearest::nearest;
pub use passage::Passage;
pub use search::candidates;
pub use sieve::Sieve;
