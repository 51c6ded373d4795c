//! When a request may be sent again, and after how long.

use std::iter::Take;
use std::time::{Duration, SystemTime};

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};
use capsmith::http::Method;
use reqwest::StatusCode;
use reqwest::header::RETRY_AFTER;

use super::network::{Fault, Reply};

/// From the default first wait, these outlast a quota that is counted by the minute.
const AFTER_THROTTLING: usize = 8;
const AFTER_ERRORS: usize = 3;

pub struct Retries {
    throttled: Take<ExponentialBackoff>,
    failed: Take<ExponentialBackoff>,
}

impl Retries {
    pub fn new(method: Method, first_wait: Duration) -> Self {
        let waits = ExponentialBuilder::new().with_min_delay(first_wait).with_jitter();
        let waits = waits.without_max_times();
        Self {
            throttled: waits.build().take(AFTER_THROTTLING),
            failed: waits.build().take(if method.is_read() { AFTER_ERRORS } else { 0 }),
        }
    }

    /// The wait before the next attempt, or `None` if `outcome` is final.
    pub fn wait_after(&mut self, outcome: &Result<Reply, Fault>) -> Option<Duration> {
        let (backoff, reply) = match outcome {
            Ok(it) if it.status == StatusCode::TOO_MANY_REQUESTS => (self.throttled.next()?, it),
            Ok(it) if it.status.is_server_error() => (self.failed.next()?, it),
            Err(Fault::Dropped(_)) => return self.failed.next(),
            _ => return None,
        };
        let asked = reply.headers.get(RETRY_AFTER).and_then(|value| value.to_str().ok());
        Some(asked.and_then(retry_after).unwrap_or(backoff))
    }
}

/// Whether the service may have done the work without saying so.
pub fn may_have_acted(outcome: &Result<Reply, Fault>) -> bool {
    match outcome {
        Ok(reply) => reply.status.is_server_error(),
        Err(fault) => !matches!(fault, Fault::NotSent(_)),
    }
}

/// Reads `Retry-After`: a number of seconds, or a date.
fn retry_after(value: &str) -> Option<Duration> {
    if let Ok(seconds) = value.parse() {
        return Duration::try_from_secs_f64(seconds).ok();
    }
    let date = httpdate::parse_http_date(value).ok()?;
    Some(date.duration_since(SystemTime::now()).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Limits;

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        assert_eq!(retry_after("7"), Some(Duration::from_secs(7)));
        assert_eq!(retry_after("Sun, 06 Nov 1994 08:49:37 GMT"), Some(Duration::ZERO));
        assert!(retry_after("Fri, 31 Dec 9999 23:59:59 GMT").unwrap() > Duration::from_secs(9999));
        assert_eq!(["soon", "-1", "NaN"].map(retry_after), [None; 3]);
    }

    #[test]
    fn default_waits_outlast_a_minute() {
        let waits = Retries::new(Method::Post, Limits::default().first_backoff).throttled;
        assert!(waits.sum::<Duration>() > Duration::from_secs(60));
    }
}
