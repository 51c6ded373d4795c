//! A bounded record of API requests. It holds no headers, and so no tokens.

use std::collections::VecDeque;

use serde::Serialize;
use serde_json::Value;

use super::{Request, Response};

#[derive(Clone, Debug, Serialize)]
pub struct Logged {
    pub method: String,
    pub path: String,
    /// As it was sent, without the `?`.
    pub query: String,
    /// Null if there was none, or it was not JSON.
    pub body: Value,
    /// None if the connection was dropped.
    pub status: Option<u16>,
    /// The size of the response's body, after compression.
    pub bytes_sent: usize,
}

/// Counts of all API requests, however few the log keeps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Totals {
    pub reads: u64,
    pub writes: u64,
    /// Writes that took effect, whether or not the client heard so.
    pub writes_applied: u64,
    pub bytes_sent: u64,
}

pub struct Log {
    entries: VecDeque<Logged>,
    limit: usize,
    pub totals: Totals,
}

impl Default for Log {
    fn default() -> Self {
        Self { entries: VecDeque::new(), limit: 1000, totals: Totals::default() }
    }
}

impl Log {
    pub fn record(&mut self, request: &Request, body: Value, response: Option<&Response>) {
        let bytes_sent = response.map_or(0, |response| response.body.len());
        self.totals.bytes_sent += bytes_sent as u64;
        match request.method.as_str() {
            "GET" => self.totals.reads += 1,
            _ => self.totals.writes += 1,
        }
        self.entries.push_back(Logged {
            method: request.method.clone(),
            path: request.path().to_owned(),
            query: request.query().to_owned(),
            body,
            status: response.map(|response| response.status),
            bytes_sent,
        });
        self.limit(self.limit);
    }

    pub fn entries(&self) -> Vec<Logged> {
        self.entries.iter().cloned().collect()
    }

    pub fn limit(&mut self, limit: usize) {
        self.limit = limit;
        self.entries.drain(..self.entries.len().saturating_sub(limit));
    }

    pub fn clear(&mut self) {
        *self = Self { limit: self.limit, ..Self::default() };
    }
}
