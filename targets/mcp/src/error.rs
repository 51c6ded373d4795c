//! Why a server did not start, or stopped.

use std::io;
use std::net::SocketAddr;

use crate::http::{MIN_TOKEN_LENGTH, TOKEN_VARIABLE};

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("--tools names `{name}`, which is not one of: {}", .offered.join(", "))]
    UnknownTool { name: String, offered: Vec<String> },
    #[error("there is no tool to offer: each is hidden, denied, or left out by --read-only")]
    NoTools,
    #[error("`{0}` and `{1}` would have the same name in MCP; leave one out")]
    NameTaken(String, String),
    #[error("`{0}` is longer than the 64 characters that clients take; leave it out with --tools")]
    NameTooLong(String),
    #[error("{0}, so clients need a bearer token; set {TOKEN_VARIABLE} to a long random value")]
    TokenNeeded(&'static str),
    #[error("{TOKEN_VARIABLE} must be at least {MIN_TOKEN_LENGTH} visible ASCII characters")]
    WeakToken,
    #[error("cannot listen on {0}: {1}")]
    Listen(SocketAddr, io::Error),
    #[error("Claude Desktop's settings file takes only stdio servers; leave out --http")]
    StdioOnly,
    #[error(transparent)]
    Io(#[from] io::Error),
}
