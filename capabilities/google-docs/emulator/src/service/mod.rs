//! The API and its controls, without a socket.

mod api;
mod control;
mod fault;
mod log;
mod message;
mod store;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde_json::Value;

pub use fault::{Call, Fault};
pub use log::{Logged, Totals};
pub use message::{Request, Response};
pub use store::Access;

use crate::error::Result;
use crate::model::{Document, Piece, Shape, View};

/// The Docs API in memory. Clones share their documents, faults and log.
///
/// Only [`Self::handle`] is logged and meets faults. The other methods set a test up and look at
/// its outcome; those that return no `Result` panic on an unknown document id.
#[derive(Clone, Default)]
pub struct Service(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    store: store::Store,
    faults: fault::Faults,
    log: log::Log,
    token: Option<String>,
}

impl Service {
    pub fn new() -> Self {
        Self::default()
    }

    /// A caller's panic, on an unknown id, leaves the state whole.
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn read<T>(&self, id: &str, read: impl FnOnce(&Document) -> T) -> T {
        read(&self.state().store.get(id).expect("the id of a document").document)
    }

    /// Answers one HTTP request. `None` is a dropped connection.
    pub fn handle(&self, request: &Request) -> Option<Response> {
        let mut state = self.state();
        match request.path().strip_prefix("/emulator/") {
            Some(name) => Some(state.control(name, request)),
            None => state.serve(request),
        }
    }

    /// Makes a blank document and returns its id.
    pub fn create(&self, title: &str) -> String {
        self.state().store.create(title).id.clone()
    }

    /// [`Self::try_load`], for a document known to be sound.
    pub fn load(&self, saved: Value) -> String {
        self.try_load(saved).expect("a documents.get reply")
    }

    /// Takes in a `documents.get` reply of either shape, and returns its id: the reply's own,
    /// unless that is missing or taken.
    pub fn try_load(&self, saved: Value) -> Result<String> {
        self.state().store.load(saved)
    }

    /// The document as `includeTabsContent=true` gives it.
    pub fn document(&self, id: &str) -> Value {
        self.render(id, Shape::Tabs)
    }

    /// The document as a plain `documents.get` gives it: the first tab's content at the top level.
    pub fn flat_document(&self, id: &str) -> Value {
        self.render(id, Shape::Flat)
    }

    fn render(&self, id: &str, shape: Shape) -> Value {
        self.read(id, |document| {
            let shown = document.render(shape, document.view);
            shown.or_else(|_| document.render(shape, View::Inline)).expect("the inline view")
        })
    }

    /// The text of the first tab's body, cells included, without chips, images and the like.
    pub fn text(&self, id: &str) -> String {
        self.read(id, |document| {
            let pieces = document.tabs[0].body().pieces();
            pieces.into_iter().map(|(_, piece)| piece).filter_map(Piece::text).collect()
        })
    }

    pub fn revision(&self, id: &str) -> String {
        self.read(id, |document| document.revisions.latest())
    }

    /// Applies a JSON array of requests, and returns the API's reply.
    pub fn batch_update(&self, id: &str, requests: impl Into<Value>) -> Result<Value> {
        self.state().store.edit(id, requests.into())
    }

    /// Sets what callers of the API may do with a document.
    pub fn set_access(&self, id: &str, access: Access) {
        self.state().store.get(id).expect("the id of a document").access = access;
    }

    /// From now on, only this bearer token passes. Until then any does.
    pub fn expect_token(&self, token: &str) {
        self.state().token = Some(token.to_owned());
    }

    pub fn inject(&self, fault: Fault) {
        self.state().faults.inject(fault);
    }

    pub fn clear_faults(&self) {
        self.state().faults = fault::Faults::default();
    }

    /// The latest API requests, oldest first.
    pub fn requests(&self) -> Vec<Logged> {
        self.state().log.entries()
    }

    /// Empties the log and zeroes the totals.
    pub fn clear_requests(&self) {
        self.state().log.clear();
    }

    /// Keeps only this many requests in the log; 1,000 at first. The totals still count all.
    pub fn limit_log(&self, requests: usize) {
        self.state().log.limit(requests);
    }

    pub fn totals(&self) -> Totals {
        self.state().log.totals
    }
}
