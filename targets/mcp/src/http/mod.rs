//! MCP over HTTP. No state is kept between requests, so any replica can answer any of them.

mod connections;
mod routes;
mod token;

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use crate::capacity::{Capacity, MAX_MESSAGE};
use crate::server::Server;
use crate::{Error, Options};
use routes::Endpoint;
use token::Token;
pub(crate) use token::{MIN_TOKEN_LENGTH, TOKEN_VARIABLE, why_token_is_needed};

/// Serves until told to stop, then finishes the calls under way.
pub(crate) async fn serve(
    server: Server,
    address: SocketAddr,
    options: &Options,
) -> Result<(), Error> {
    let token = Token::from_environment()?;
    let need = why_token_is_needed(address, server.catalog().uses_credentials());
    if let (None, Some(reason)) = (&token, need) {
        return Err(Error::TokenNeeded(reason));
    }
    let terminated = terminated()?;
    let listener = TcpListener::bind(address).await.map_err(|e| Error::Listen(address, e))?;
    let address = listener.local_addr()?;
    eprintln!("listening on http://{address}/mcp");
    if address.ip().is_unspecified() && options.allow_host.is_empty() {
        eprintln!("only requests for localhost are answered; name other hosts with --allow-host");
    }

    let draining = CancellationToken::new();
    let config = config(address, options);
    let router = routes::router(Endpoint {
        service: StreamableHttpService::new(move || Ok(server.clone()), Arc::default(), config),
        token,
        capacity: Capacity::new(options.max_calls),
        draining: draining.clone(),
    });
    let stop = async {
        terminated.await;
        draining.cancel();
        tokio::time::sleep(Duration::from_secs(options.drain_delay.into())).await;
    };
    Ok(connections::serve(listener, router, stop).await?)
}

fn config(address: SocketAddr, options: &Options) -> StreamableHttpServerConfig {
    let own_names = ["localhost", "127.0.0.1", "[::1]"];
    let own_origins = own_names.map(|name| format!("http://{name}:{}", address.port()));
    let bound = (!address.ip().is_unspecified()).then(|| address.ip().to_string());
    let hosts = own_names.map(String::from).into_iter().chain(bound);
    StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(MAX_MESSAGE)
        .with_allowed_hosts(hosts.chain(options.allow_host.clone()))
        .with_allowed_origins(own_origins.iter().chain(&options.allow_origin))
}

/// Starts listening for the signal now, so that none is missed once the port is open.
fn terminated() -> io::Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let mut signal = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
    #[cfg(windows)]
    let mut signal = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        signal.recv().await;
    })
}
