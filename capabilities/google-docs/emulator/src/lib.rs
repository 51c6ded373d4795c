//! A local Google Docs API for demos and tests, as strict as Google is known to be.
//!
//! [`Emulator`] serves it on loopback. [`Service`] is the same API without a socket.
//!
//! ```
//! use google_docs_emulator::{Call, Emulator, Fault};
//! use serde_json::json;
//!
//! let google = Emulator::start();
//! let id = google.create("Notes");
//! google.batch_update(&id, json!([{"insertText": {"location": {"index": 1}, "text": "Hello"}}]))?;
//! google.inject(Fault::Status { on: Call::Write, code: 429 });
//! // Run the client with CAPSMITH_ROUTE set to `google.route()`, then:
//! assert_eq!(google.text(&id), "Hello\n");
//! # Ok::<(), google_docs_emulator::ApiError>(())
//! ```

mod edit;
mod error;
mod model;
mod schema;
mod server;
mod service;
mod synthetic;

pub use error::ApiError;
pub use server::Emulator;
pub use service::{Access, Call, Fault, Logged, Request, Response, Service, Totals};
pub use synthetic::Synthetic;
