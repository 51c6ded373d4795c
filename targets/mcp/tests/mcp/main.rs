//! The server as a client meets it. These tests start the `mcp_fixture` example, which
//! `cargo test` builds unless it is given `--test`; then add `--examples`.

mod config;
mod http;
mod side_by_side;
mod stdio;
mod support;
mod tools;
