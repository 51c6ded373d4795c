//! MCP over standard input and output.

mod inbox;
mod outbox;
mod session;
mod streams;

use std::io::{self, ErrorKind};
use std::sync::Arc;

use crate::server::Server;
use inbox::Inbox;
use outbox::Outbox;
use session::Session;

/// Serves until input has ended and every call is answered, or until the client stops reading.
pub(crate) async fn serve(server: Server, max_calls: u32) -> io::Result<()> {
    let (input, output) = streams::open()?;
    let outbox = Arc::new(Outbox::default());
    let session = Session::new(server, outbox.clone(), max_calls);
    let closer = outbox.clone();
    let reading = tokio::spawn(async move {
        let outcome = session.run(Inbox::new(input)).await;
        closer.close();
        outcome
    });
    match tokio::spawn(async move { outbox.deliver(output).await }).await? {
        Ok(()) => reading.await?,
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        Err(error) => Err(error),
    }
}
