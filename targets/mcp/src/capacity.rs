//! The bound on calls under way, and so on threads and memory.

use std::sync::Arc;

use capsmith::Failure;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// The most bytes in one message.
pub(crate) const MAX_MESSAGE: usize = 16 << 20;

/// A large message counts as one more call for each this many bytes.
const BYTES_PER_CALL: usize = 1 << 20;

/// A transport asks this for a [`Slot`], and passes it to the server in the request's extensions.
pub(crate) struct Capacity {
    free: Arc<Semaphore>,
    calls: u32,
}

/// Room for one call. It is held until the handler returns, even if the call was cancelled.
#[derive(Clone)]
pub(crate) struct Slot {
    _permit: Arc<OwnedSemaphorePermit>,
}

impl Capacity {
    pub fn new(calls: u32) -> Self {
        Self { free: Arc::new(Semaphore::new(calls as usize)), calls }
    }

    pub fn take(&self, message_bytes: usize) -> Option<Slot> {
        self.free.clone().try_acquire_many_owned(self.weight(message_bytes)).ok().map(Slot::new)
    }

    pub async fn wait_for(&self, message_bytes: usize) -> Option<Slot> {
        self.free.clone().acquire_many_owned(self.weight(message_bytes)).await.ok().map(Slot::new)
    }

    fn weight(&self, message_bytes: usize) -> u32 {
        let extra = message_bytes.min(MAX_MESSAGE) / BYTES_PER_CALL;
        self.calls.min(1 + extra as u32)
    }
}

impl Slot {
    fn new(permit: OwnedSemaphorePermit) -> Self {
        Self { _permit: Arc::new(permit) }
    }
}

pub(crate) fn busy() -> Failure {
    let message = "too many calls are under way, so this one was not started; try again shortly";
    Failure::operation("server_busy", message)
}
