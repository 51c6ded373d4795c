//! The bearer token that clients have to present.

use std::net::SocketAddr;

use axum::http::HeaderMap;
use axum::http::header::AUTHORIZATION;
use sha2::{Digest, Sha256};

use crate::Error;

pub(crate) const TOKEN_VARIABLE: &str = "CAPSMITH_MCP_TOKEN";
pub(crate) const MIN_TOKEN_LENGTH: usize = 16;

/// Only digests are compared, so timing says nothing about the token.
pub(super) struct Token([u8; 32]);

/// Why a server at `address` may not run without a token, if it may not.
pub(crate) fn why_token_is_needed(address: SocketAddr, credentials: bool) -> Option<&'static str> {
    if !address.ip().to_canonical().is_loopback() {
        Some("the address is not loopback")
    } else {
        credentials.then_some("the tools act with your credentials")
    }
}

impl Token {
    pub fn from_environment() -> Result<Option<Self>, Error> {
        let Some(value) = std::env::var_os(TOKEN_VARIABLE) else { return Ok(None) };
        // A secret made from a file often ends in a newline.
        let token = value.as_encoded_bytes().trim_ascii();
        if token.len() < MIN_TOKEN_LENGTH || !token.iter().all(u8::is_ascii_graphic) {
            return Err(Error::WeakToken);
        }
        Ok(Some(Self(Sha256::digest(token).into())))
    }

    pub fn is_in(&self, headers: &HeaderMap) -> bool {
        let header = headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok());
        header.and_then(|value| value.split_once(' ')).is_some_and(|(scheme, given)| {
            scheme.eq_ignore_ascii_case("bearer") && Sha256::digest(given.trim())[..] == self.0
        })
    }
}

#[cfg(test)]
mod tests {
    use super::why_token_is_needed;

    #[test]
    fn only_loopback_without_credentials_goes_without() {
        let needed = |address: &str, credentials| {
            why_token_is_needed(address.parse().unwrap(), credentials).is_some()
        };
        for loopback in ["127.0.0.1:80", "[::1]:80", "[::ffff:127.0.0.1]:80"] {
            assert!(!needed(loopback, false) && needed(loopback, true), "{loopback}");
        }
        for beyond in ["0.0.0.0:80", "[::]:80", "10.0.0.7:80", "192.0.2.1:80"] {
            assert!(needed(beyond, false), "{beyond}");
        }
    }
}
