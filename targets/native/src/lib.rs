//! The capsmith host. It runs a package's tools, and enforces what their manifest declares:
//! where each may connect, which secret goes along, and who must consent.
//!
//! The library, the command line, the MCP server and the sandbox all call through a [`Host`].
//!
//! ```no_run
//! # fn demo(package: capsmith::Compiled) -> Result<(), capsmith::Failure> {
//! let host = capsmith_native::Host::builder(package)
//!     .approver(|tool, _params| tool.name == "add_note")
//!     .build();
//! println!("{}", host.call_json("add_note", r#"{"text": "Buy milk"}"#)?);
//! # Ok(())
//! # }
//! ```

mod auth;
mod builder;
mod call;
mod egress;
mod environment;
mod host;
mod limits;
mod redact;
mod runtime;
mod secret;

pub use auth::{Grant, Kept, Login, Logout, OAuthClient, SignIn, SignInOptions};
pub use builder::HostBuilder;
pub use host::Host;
pub use limits::Limits;
pub use tokio_util::sync::CancellationToken;

/// Locks a mutex. Ours guard plain values that a panic cannot leave half changed.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
