//! Runs blocking calls off the reactor, without waking a thread for each.
//!
//! Waking a thread costs several times what a small tool does. So calls that arrive together run
//! one after another on one thread, and only if that takes longer than [`PATIENCE`] do those still
//! waiting get a thread each. Nothing has to be known in advance about which calls are slow.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use tokio::sync::{mpsc, oneshot};
use tokio::{task, time};

const PATIENCE: Duration = Duration::from_millis(1);

type Job = Box<dyn FnOnce() + Send>;

/// The queue is unbounded because each job holds a [`Slot`](crate::capacity::Slot).
pub(crate) struct Workers(mpsc::UnboundedSender<Job>);

impl Workers {
    pub fn start() -> Self {
        let (sender, mut receiver) = mpsc::unbounded_channel();
        tokio::spawn(async move {
            let mut jobs = Vec::new();
            while receiver.recv_many(&mut jobs, usize::MAX).await > 0 {
                tokio::spawn(run_batch(jobs.drain(..).collect()));
            }
        });
        Self(sender)
    }

    /// The result of `work`, or `None` if it panicked.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Option<T> {
        let (sender, receiver) = oneshot::channel();
        self.0.send(Box::new(move || drop(sender.send(work())))).ok()?;
        receiver.await.ok()
    }
}

async fn run_batch(jobs: VecDeque<Job>) {
    let jobs = Arc::new(Mutex::new(jobs));
    let next = move || jobs.lock().unwrap_or_else(PoisonError::into_inner).pop_front();
    let waiting = std::iter::from_fn(next);
    let in_turn = waiting.clone();
    let _ = time::timeout(PATIENCE, task::spawn_blocking(|| in_turn.for_each(|job| job()))).await;
    waiting.for_each(|job| drop(task::spawn_blocking(job)));
}
