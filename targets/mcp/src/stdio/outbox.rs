//! Gathers replies in one buffer, so that those ready together leave in one write.

use std::io;
use std::sync::Mutex;

use rmcp::model::ServerJsonRpcMessage;
use tokio::io::AsyncWriteExt;
use tokio::sync::Notify;

use super::streams::Output;
use crate::lock;

/// With this many bytes unread by the client, no further request is read.
const MAX_BACKLOG: usize = 4 << 20;

const KEPT_CAPACITY: usize = 64 << 10;

#[derive(Default)]
pub(super) struct Outbox {
    state: Mutex<State>,
    filled: Notify,
    emptied: Notify,
}

#[derive(Default)]
struct State {
    backlog: Vec<u8>,
    closed: bool,
}

impl Outbox {
    pub fn push(&self, message: &ServerJsonRpcMessage) {
        let backlog = &mut lock(&self.state).backlog;
        if backlog.is_empty() {
            self.filled.notify_one();
        }
        serde_json::to_writer(&mut *backlog, message).expect("a message is plain JSON");
        backlog.push(b'\n');
    }

    pub async fn room(&self) {
        while lock(&self.state).backlog.len() > MAX_BACKLOG {
            self.emptied.notified().await;
        }
    }

    pub fn close(&self) {
        lock(&self.state).closed = true;
        self.filled.notify_one();
    }

    /// Writes whatever is pushed, until the outbox is closed and empty.
    pub async fn deliver(&self, mut output: Output) -> io::Result<()> {
        let mut batch = Vec::new();
        loop {
            self.filled.notified().await;
            let closed = {
                let mut state = lock(&self.state);
                std::mem::swap(&mut state.backlog, &mut batch);
                state.closed
            };
            self.emptied.notify_one();
            output.write_all(&batch).await?;
            output.flush().await?;
            if closed {
                return Ok(());
            }
            batch.clear();
            batch.shrink_to(KEPT_CAPACITY);
        }
    }
}
