//! HTTP requests and responses, apart from any transport.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::Value;

use crate::error::{ApiError, Result};

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub method: String,
    /// A path with its query, or a whole URL, whose host is ignored.
    pub url: String,
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

impl Request {
    pub fn new(method: impl Into<String>, url: impl Into<String>) -> Self {
        Self { method: method.into(), url: url.into(), ..Self::default() }
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.to_owned(), value.to_owned()));
        self
    }

    pub fn bearer(self, token: &str) -> Self {
        self.header("authorization", &format!("Bearer {token}"))
    }

    pub fn body(self, body: impl Into<Vec<u8>>) -> Self {
        Self { body: body.into(), ..self }
    }

    pub(super) fn path(&self) -> &str {
        let url = self.url.split_once('?').map_or(&*self.url, |(url, _)| url);
        match url.strip_prefix("https://").or(url.strip_prefix("http://")) {
            Some(rest) => rest.find('/').map_or("/", |slash| &rest[slash..]),
            None => url,
        }
    }

    pub(super) fn query(&self) -> &str {
        self.url.split_once('?').map_or("", |(_, query)| query)
    }

    pub(super) fn header_value(&self, name: &str) -> &str {
        find_header(&self.headers, name).unwrap_or_default()
    }

    /// An empty body is an empty message.
    pub(super) fn json(&self) -> Result<Value> {
        let body = if self.body.is_empty() { b"{}" } else { self.body.as_slice() };
        serde_json::from_slice(body)
            .map_err(|error| ApiError::invalid(format!("Invalid JSON payload received. {error}")))
    }

    /// Google compresses only for a client that also has `gzip` in its user agent.
    pub(super) fn wants_gzip(&self) -> bool {
        ["accept-encoding", "user-agent"]
            .iter()
            .all(|name| self.header_value(name).contains("gzip"))
    }
}

#[derive(Clone, Debug)]
pub struct Response {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    /// As sent: compressed if the request asked for that.
    pub body: Vec<u8>,
}

impl Response {
    pub fn header(&self, name: &str) -> Option<&str> {
        find_header(&self.headers, name)
    }

    pub(crate) fn new(outcome: Result<Value>, pretty: bool) -> Self {
        let (status, value) =
            outcome.map_or_else(|error| (error.code, error.body()), |value| (200, value));
        let body = if pretty { format!("{value:#}\n") } else { value.to_string() };
        Self { status, headers: Vec::new(), body: body.into() }
            .with_header("content-type", "application/json; charset=UTF-8")
    }

    pub(super) fn with_header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.to_owned(), value.to_owned()));
        self
    }

    pub(super) fn gzipped(self) -> Self {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::new(2));
        let body = encoder.write_all(&self.body).and_then(|()| encoder.finish());
        Self { body: body.expect("writing to memory"), ..self }
            .with_header("content-encoding", "gzip")
    }
}

fn find_header<'a>(headers: &'a [(String, String)], name: &str) -> Option<&'a str> {
    headers.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
}
