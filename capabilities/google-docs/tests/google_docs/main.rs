//! The Docs tools, through the real host and against the emulator.

mod blocks;
mod captures;
mod concurrency;
mod discovery;
mod index_tools;
mod insert_text;
mod limits;
mod markdown;
mod plain_edits;
mod random_edits;
mod reading;
mod support;
mod tables;
mod text_edits;
