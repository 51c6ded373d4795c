//! Runs the `notes-cli` example, and the case runner on it, as a user would.

mod failures;
mod flags;
mod foreign;
mod network;
mod runner;
mod service;
mod user;
