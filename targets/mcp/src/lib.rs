//! Serves capsmith packages over the Model Context Protocol, on stdio or HTTP.
//!
//! [`run`] is the whole of the `mcp` verb. Validation, policy and credentials stay with each
//! [`Host`]; this crate describes the tools, carries the calls and bounds their number.

mod capacity;
mod catalog;
pub mod client;
mod config;
mod error;
mod http;
mod options;
mod reply;
mod schema;
mod server;
mod stdio;
mod workers;

use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use capsmith_native::Host;
use tokio::runtime::Builder;

use catalog::Catalog;
pub use config::ClientApp;
pub use error::Error;
pub use options::Options;
use server::Server;

/// Serves the tools of `hosts` as one server, and blocks until that ends.
///
/// An MCP client asks its user for consent itself, so give each host an approver that agrees.
pub fn run(hosts: Vec<Host>, options: Options) -> Result<(), Error> {
    let catalog = Arc::new(Catalog::new(&hosts, &options)?);
    if let Some(client) = options.print_config {
        return print_config(client, &catalog, &options);
    }
    let mut builder = match options.http {
        Some(_) => Builder::new_multi_thread(),
        None => Builder::new_current_thread(),
    };
    // Each call may need a thread, and so may each of the two standard streams.
    let runtime =
        builder.enable_all().max_blocking_threads(options.max_calls as usize + 2).build()?;
    let outcome = runtime.block_on(async {
        let server = Server::new(catalog, options.http.is_none());
        match options.http {
            Some(address) => http::serve(server, address, &options).await,
            None => Ok(stdio::serve(server, options.max_calls).await?),
        }
    });
    // Whatever still runs was cancelled, and nobody waits for it.
    runtime.shutdown_background();
    outcome
}

fn print_config(client: ClientApp, catalog: &Catalog, options: &Options) -> Result<(), Error> {
    let name = &catalog.identity.name;
    let settings = match options.http {
        Some(address) => {
            let with_token = std::env::var_os(http::TOKEN_VARIABLE).is_some()
                || http::why_token_is_needed(address, catalog.uses_credentials()).is_some();
            client.http_settings(name, address, with_token)?
        }
        None => client.stdio_settings(name)?,
    };
    eprintln!("Add this to {}:", client.file());
    Ok(writeln!(io::stdout(), "{settings:#}")?)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
