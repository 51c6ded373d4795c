//! Runs an IronClaw bundle under wasmtime, as a package like any other.
//!
//! ```no_run
//! use capsmith_run::{Bundle, Options, Sandbox};
//!
//! let bundle = Bundle::open("notes.zip")?;
//! let host = Sandbox::host(bundle, Options::default()).build();
//! println!("{}", host.call_json("list_notes", "{}")?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bundle;
mod cache;
mod cases;
mod command;
mod engine;
mod guest;
mod limits;
mod sandbox;

pub use bundle::{Bundle, BundleError, Fault, Line};
pub use command::main;
pub use limits::{Limits, Usage};
pub use sandbox::{Meter, Options, Sandbox};
