//! How much a call may bring, send and return.

use std::time::Duration;

use capsmith::{Failure, FailureKind};

const MIB: usize = 1024 * 1024;

/// A host's limits. Change some with `Limits { reply_bytes: 1024, ..Limits::default() }`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    /// The size of a call's params.
    pub params_bytes: usize,
    /// How many arrays and objects may nest in them.
    pub params_depth: usize,
    /// The size of a call's result.
    pub output_bytes: usize,
    /// The size of a reply's body, after decompression.
    pub reply_bytes: usize,
    /// How long a service has to answer one attempt in full.
    pub attempt_time: Duration,
    /// How long a request may take with all its redirects, retries and waits.
    pub request_time: Duration,
    /// The wait before the first retry. It doubles with each one.
    pub first_backoff: Duration,
    /// Requests from all of the host's calls; 0 is no limit. `CAPSMITH_RATE_LIMIT` overrides it.
    pub requests_per_minute: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            params_bytes: 16 * MIB,
            params_depth: 64,
            output_bytes: 64 * MIB,
            reply_bytes: 128 * MIB,
            attempt_time: Duration::from_secs(60),
            request_time: Duration::from_secs(120),
            first_backoff: Duration::from_millis(250),
            requests_per_minute: 30_000,
        }
    }
}

impl Limits {
    pub(crate) fn check_params(&self, params: &str) -> Result<(), Failure> {
        let (size, limit) = (params.len(), self.params_bytes);
        if size > limit {
            let message = format!("the params are {size} bytes; the limit is {limit}");
            return Err(Failure::input("params_too_large", message));
        }
        if nests_beyond(params, self.params_depth) {
            let message = format!("the params nest more than {} levels deep", self.params_depth);
            return Err(Failure::input("params_too_deep", message));
        }
        Ok(())
    }

    pub(crate) fn check_output(&self, output: &str) -> Result<(), Failure> {
        let (size, limit) = (output.len(), self.output_bytes);
        if size > limit {
            let message = format!("the result is {size} bytes; the limit is {limit}");
            return Err(Failure::new(FailureKind::OutputTooLarge, "output_too_large", message));
        }
        Ok(())
    }
}

/// Counts brackets outside strings, which is far cheaper than parsing twice.
fn nests_beyond(json: &str, limit: usize) -> bool {
    let (mut depth, mut quoted) = (0_usize, false);
    let mut bytes = json.bytes();
    while let Some(byte) = bytes.next() {
        match (quoted, byte) {
            (_, b'"') => quoted = !quoted,
            (true, b'\\') => _ = bytes.next(),
            (false, b'[' | b'{') if depth == limit => return true,
            (false, b'[' | b'{') => depth += 1,
            (false, b']' | b'}') => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_brackets_outside_strings_nest() {
        assert!(!nests_beyond(r#"{"a":[1],"b":["[[[\"[[[\\"]}"#, 2));
        assert!(nests_beyond(r#"{"a":["\\",[]]}"#, 2));
    }
}
