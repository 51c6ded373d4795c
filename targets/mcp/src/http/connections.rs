//! Takes connections, and stops without dropping a request.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

const MAX_CONNECTIONS: usize = 8192;

/// Longer than load balancers keep an idle connection, so that they are the ones to close it.
const IDLE_LIMIT: Duration = Duration::from_secs(120);

/// How long a connection that was just taken has to send its request when the server stops.
const LAST_REQUEST: Duration = Duration::from_millis(250);

/// Accepting fails when file descriptors run out, which passes.
const ACCEPT_RETRY: Duration = Duration::from_millis(100);

/// Serves `router` until `stop`, then waits for the requests under way.
pub(super) async fn serve(
    listener: TcpListener,
    router: Router,
    stop: impl Future<Output = ()>,
) -> io::Result<()> {
    let open = TaskTracker::new();
    let closing = CancellationToken::new();
    let room = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    let start = |stream, permit| {
        open.spawn(connection(stream, permit, router.clone(), closing.clone()));
    };
    let accepting = async {
        loop {
            let permit = room.clone().acquire_owned().await.ok();
            match listener.accept().await {
                Ok((stream, _)) => start(stream, permit),
                Err(error) => {
                    tracing::warn!("cannot accept a connection: {error}");
                    sleep(ACCEPT_RETRY).await;
                }
            }
        }
    };
    tokio::select! {
        () = accepting => {}
        () = stop => {}
    }

    // Closing the listener resets the connections queued on it, whose requests are already sent.
    let listener = listener.into_std()?;
    let queued: Vec<_> = listener.incoming().map_while(Result::ok).take(MAX_CONNECTIONS).collect();
    drop(listener);
    for stream in queued {
        stream.set_nonblocking(true)?;
        start(TcpStream::from_std(stream)?, None);
    }
    open.close();
    let _ = tokio::time::timeout(LAST_REQUEST, open.wait()).await;
    closing.cancel();
    open.wait().await;
    Ok(())
}

async fn connection(
    stream: TcpStream,
    _permit: Option<OwnedSemaphorePermit>,
    router: Router,
    closing: CancellationToken,
) {
    let _ = stream.set_nodelay(true);
    let mut connection = std::pin::pin!(
        http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(IDLE_LIMIT)
            .max_buf_size(64 << 10)
            .serve_connection(TokioIo::new(stream), TowerToHyperService::new(router))
    );
    if closing.run_until_cancelled(connection.as_mut()).await.is_none() {
        connection.as_mut().graceful_shutdown();
        let _ = connection.await;
    }
}
