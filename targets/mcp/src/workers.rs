//! Runs blocking calls off the reactor, without waking a thread for each.
//!
//! Waking a thread costs several times what a small tool does. So calls that arrive together run
//! in turn on one thread, and their results come back together. If that takes longer than
//! [`PATIENCE`], the batch breaks up. Nothing has to be known in advance about which calls are slow.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::{mpsc, oneshot};
use tokio::{task, time};

use crate::lock;

const PATIENCE: Duration = Duration::from_millis(1);

struct Job<T> {
    work: Box<dyn FnOnce() -> T + Send>,
    caller: oneshot::Sender<T>,
}

/// The queue is unbounded because each job holds a [`Slot`](crate::capacity::Slot).
pub(crate) struct Workers<T>(mpsc::UnboundedSender<Job<T>>);

impl<T: Send + 'static> Workers<T> {
    pub fn start() -> Self {
        let (sender, mut receiver) = mpsc::unbounded_channel();
        tokio::spawn(async move {
            let mut jobs = Vec::new();
            while receiver.recv_many(&mut jobs, usize::MAX).await > 0 {
                tokio::spawn(Batch::run(jobs.drain(..).collect()));
            }
        });
        Self(sender)
    }

    /// The result of `work`, or `None` if it panicked.
    pub async fn run(&self, work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
        let (caller, result) = oneshot::channel();
        self.0.send(Job { work: Box::new(work), caller }).ok()?;
        result.await.ok()
    }
}

struct Batch<T>(Mutex<State<T>>);

struct State<T> {
    waiting: VecDeque<Job<T>>,
    /// `None` once the batch has broken up, and each result goes back as soon as it is ready.
    finished: Option<Vec<(oneshot::Sender<T>, T)>>,
}

impl<T: Send + 'static> Batch<T> {
    async fn run(waiting: VecDeque<Job<T>>) {
        let finished = Some(Vec::with_capacity(waiting.len()));
        let batch = Arc::new(Self(Mutex::new(State { waiting, finished })));
        let shared = batch.clone();
        let _ = time::timeout(PATIENCE, task::spawn_blocking(move || shared.work_through())).await;
        let finished = lock(&batch.0).finished.take();
        for (caller, result) in finished.into_iter().flatten() {
            let _ = caller.send(result);
        }
        batch.add_thread();
    }

    /// Each new thread calls up another before it starts, so no job waits for one that is running,
    /// and quick jobs are gone before many threads have come.
    fn add_thread(self: Arc<Self>) {
        if !lock(&self.0).waiting.is_empty() {
            task::spawn_blocking(move || {
                let Some(first) = self.next() else { return };
                self.clone().add_thread();
                self.work_on(first);
                self.work_through();
            });
        }
    }

    fn work_through(&self) {
        while let Some(job) = self.next() {
            self.work_on(job);
        }
    }

    fn work_on(&self, Job { work, caller }: Job<T>) {
        let result = work();
        match &mut lock(&self.0).finished {
            Some(finished) => finished.push((caller, result)),
            None => drop(caller.send(result)),
        }
    }

    fn next(&self) -> Option<Job<T>> {
        lock(&self.0).waiting.pop_front()
    }
}
