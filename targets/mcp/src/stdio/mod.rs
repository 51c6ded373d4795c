//! MCP over standard input and output: rmcp's service loop, on a transport of our own.

mod inbox;
mod outbox;
mod streams;
mod transport;

use std::io::{self, ErrorKind};
use std::sync::Arc;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

use crate::Error;
use crate::server::Server;
use inbox::Inbox;
use outbox::Outbox;
use transport::Transport;

/// Serves until input has ended and every call is answered, or until the client stops reading.
pub(crate) async fn serve(server: Server, max_calls: u32) -> Result<(), Error> {
    let (input, output) = streams::open()?;
    let outbox = Arc::new(Outbox::default());
    let transport = Transport::new(Inbox::new(input), outbox.clone(), max_calls);
    let session = tokio::spawn({
        let outbox = outbox.clone();
        async move {
            let outcome = session(server, transport).await;
            outbox.close();
            outcome
        }
    });
    match tokio::spawn(async move { outbox.deliver(output).await })
        .await
        .map_err(io::Error::from)?
    {
        Ok(()) => session.await.map_err(io::Error::from)?,
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        Err(error) => Err(error.into()),
    }
}

async fn session(server: Server, transport: Transport) -> Result<(), Error> {
    match server.serve(transport).await {
        Ok(running) => Ok(running.waiting().await.map(drop).map_err(io::Error::from)?),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(Error::Handshake(error.to_string())),
    }
}
