//! What a backend lends to a call.

use crate::Failure;
use crate::http::{Request, Response};

/// The outside world as one call sees it. Each backend implements this, and so can a unit test.
pub trait Effects {
    /// Sends a request, with whatever credential the manifest declares for its host.
    ///
    /// Any HTTP status is a success here.
    fn send(&self, request: Request) -> Result<Response, Failure>;

    /// Records a line for the operator.
    fn log(&self, _level: Level, _message: &str) {}

    /// Whether the host holds the credential `handle` for this call.
    fn has_secret(&self, _handle: &str) -> bool {
        false
    }
}

/// How much a log line matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Trace,
    Debug,
    Info,
    Warn,
    Error,
}

/// A handler's log. Any handler may take one.
#[derive(Clone, Copy)]
pub struct Log<'call>(&'call dyn Effects);

impl<'call> Log<'call> {
    pub fn new(effects: &'call dyn Effects) -> Self {
        Self(effects)
    }

    pub fn debug(self, message: &str) {
        self.0.log(Level::Debug, message);
    }

    pub fn info(self, message: &str) {
        self.0.log(Level::Info, message);
    }

    pub fn warn(self, message: &str) {
        self.0.log(Level::Warn, message);
    }

    pub fn error(self, message: &str) {
        self.0.log(Level::Error, message);
    }
}
