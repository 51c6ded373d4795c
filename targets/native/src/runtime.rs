//! The bridge from blocking handlers to asynchronous I/O.

use std::sync::LazyLock;

use capsmith::{Failure, FailureKind};
use tokio::runtime::{Builder, Runtime};
use tokio_util::sync::CancellationToken;

/// One thread drives every connection. It starts on first use, so a pure tool never pays for it.
pub static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    let mut builder = Builder::new_multi_thread();
    builder.worker_threads(1).thread_name("capsmith-io").enable_all();
    builder.build().expect("the system has no thread or descriptor to spare")
});

/// Blocks on `future`. Unlike `Runtime::block_on`, this also works inside a caller's runtime.
pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    let _context = RUNTIME.enter();
    pollster::block_on(tokio::task::unconstrained(future))
}

/// Blocks on `future` until the call is cancelled. A cancelled call does not start it.
pub fn wait<T>(
    cancel: Option<&CancellationToken>,
    future: impl Future<Output = T>,
) -> Result<T, Failure> {
    match cancel {
        Some(cancel) => block_on(cancel.run_until_cancelled(future)).ok_or_else(cancelled),
        None => Ok(block_on(future)),
    }
}

/// Runs blocking `work` on another thread, where it finishes even if the future is dropped.
pub async fn in_background<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Failure> + Send + 'static,
) -> Result<T, Failure> {
    let span = tracing::Span::current();
    let finished = RUNTIME.spawn_blocking(move || span.in_scope(work)).await;
    finished.map_err(|error| Failure::new(FailureKind::Executor, "panic", error.to_string()))?
}

pub fn cancelled() -> Failure {
    Failure::operation("cancelled", "the call was cancelled")
}
