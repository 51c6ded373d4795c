//! The Docs tools, through the real host and against the emulator.

mod captures;
mod concurrency;
mod discovery;
mod index_tools;
mod insert_text;
mod limits;
mod markdown;
mod random_edits;
mod reading;
mod support;
mod tables;
mod text_edits;
