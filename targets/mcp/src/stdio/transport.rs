//! Decides when the next message goes to rmcp.
//!
//! rmcp drops a pending `receive` in order to `send`, and then calls it again. So `receive` keeps
//! its state in `self`, and waits for a reply to go out by never finishing.

use std::collections::HashSet;
use std::future::{pending, ready};
use std::io;
use std::sync::Arc;
use std::time::Duration;

use rmcp::RoleServer;
use rmcp::model::{
    ClientJsonRpcMessage, ClientNotification, ClientRequest, ErrorData, JsonRpcMessage, RequestId,
    ServerJsonRpcMessage,
};
use tokio::time::{Instant, timeout_at};

use super::inbox::{Inbox, Line};
use super::outbox::Outbox;
use crate::capacity::{Capacity, Slot};

/// How long reading pauses for a call to end when the server is full. After that, calls are
/// refused until one does end, so that cancellations behind them are still read.
const FULL_PAUSE: Duration = Duration::from_secs(1);

/// How many requests other than calls may await their replies.
const OTHER_REQUESTS: usize = 16;

pub(super) struct Transport {
    inbox: Inbox,
    outbox: Arc<Outbox>,
    capacity: Capacity,
    unanswered: HashSet<RequestId>,
    max_unanswered: usize,
    /// A message that has been read but not handed over, and its size.
    held: Option<(ClientJsonRpcMessage, usize)>,
    full_since: Option<Instant>,
    ended: bool,
}

impl Transport {
    pub fn new(inbox: Inbox, outbox: Arc<Outbox>, max_calls: u32) -> Self {
        Self {
            inbox,
            outbox,
            capacity: Capacity::new(max_calls),
            unanswered: HashSet::new(),
            max_unanswered: max_calls as usize + OTHER_REQUESTS,
            held: None,
            full_since: None,
            ended: false,
        }
    }

    async fn read_line(&mut self) -> io::Result<()> {
        tokio::task::consume_budget().await;
        self.outbox.room().await;
        match self.inbox.next().await? {
            Some(Line::Message { message, bytes }) => match &*message {
                JsonRpcMessage::Request(request) if self.unanswered.contains(&request.id) => {
                    let message = format!("the id {} belongs to a request under way", request.id);
                    let error = ErrorData::invalid_request(message, None);
                    self.outbox.push(&ServerJsonRpcMessage::error(error, None))?;
                }
                // This server sends no requests, and rmcp would give up on an early reply.
                JsonRpcMessage::Response(_) | JsonRpcMessage::Error(_) => {}
                _ => self.held = Some((*message, bytes)),
            },
            Some(Line::Refused(error)) => self.outbox.push(&error)?,
            Some(Line::Blank) => {}
            None => self.ended = true,
        }
        Ok(())
    }

    async fn slot(&mut self, bytes: usize) -> Option<Slot> {
        let mut slot = self.capacity.take(bytes);
        if slot.is_none() {
            let deadline = *self.full_since.get_or_insert_with(Instant::now) + FULL_PAUSE;
            if Instant::now() < deadline {
                slot = timeout_at(deadline, self.capacity.wait_for(bytes)).await.ok().flatten();
            }
        }
        self.full_since.take_if(|_| slot.is_some());
        slot
    }

    async fn hand_over(&mut self) -> Option<ClientJsonRpcMessage> {
        let slot = match self.held.as_ref()? {
            (JsonRpcMessage::Request(request), bytes)
                if matches!(request.request, ClientRequest::CallToolRequest(_)) =>
            {
                self.slot(*bytes).await
            }
            _ => None,
        };
        let (mut message, _) = self.held.take()?;
        match &mut message {
            JsonRpcMessage::Request(request) => {
                self.unanswered.insert(request.id.clone());
                if let (ClientRequest::CallToolRequest(call), Some(slot)) =
                    (&mut request.request, slot)
                {
                    call.extensions.insert(slot);
                }
            }
            JsonRpcMessage::Notification(notice) => {
                if let ClientNotification::CancelledNotification(cancel) = &notice.notification
                    && let Some(id) = &cancel.params.request_id
                {
                    self.unanswered.remove(id);
                }
            }
            _ => {}
        }
        Some(message)
    }
}

impl rmcp::transport::Transport<RoleServer> for Transport {
    type Error = io::Error;

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        while self.held.is_none() && !self.ended {
            if self.unanswered.len() >= self.max_unanswered {
                return pending().await;
            }
            if let Err(error) = self.read_line().await {
                tracing::error!("cannot read standard input: {error}");
                self.ended = true;
            }
        }
        // Once rmcp learns that input has ended, it gives calls under way only five seconds.
        if self.ended && !self.unanswered.is_empty() {
            return pending().await;
        }
        self.hand_over().await
    }

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let answered = match &message {
            JsonRpcMessage::Response(response) => Some(&response.id),
            JsonRpcMessage::Error(error) => error.id.as_ref(),
            _ => None,
        };
        if let Some(id) = answered {
            self.unanswered.remove(id);
        }
        ready(self.outbox.push(&message))
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
