//! Passes each request to rmcp's dispatch, and keeps track of the calls under way.
//!
//! This stands in for rmcp's service loop, which takes in requests without bound, gives calls only
//! five seconds once input ends, and costs as much again as the rest of a small call.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rmcp::model::{
    ClientNotification, ClientRequest, ErrorData, GetExtensions, GetMeta, JsonRpcMessage,
    JsonRpcRequest, RequestId, ServerJsonRpcMessage, ServerResult,
};
use rmcp::service::{RequestContext, serve_directly};
use rmcp::{Peer, RoleServer, Service};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::inbox::{Inbox, Line};
use super::outbox::Outbox;
use crate::capacity::{Capacity, Slot};
use crate::lock;
use crate::server::{Server, VERSION_KEY};

/// How long reading pauses for a call to end when the server is full. After that, calls are
/// refused until one does end, so that cancellations behind them are still read.
const FULL_PAUSE: Duration = Duration::from_secs(1);

pub(super) struct Session {
    shared: Arc<Shared>,
    /// What rmcp remembers of the handshake.
    peer: Peer<RoleServer>,
    capacity: Capacity,
    refusing: bool,
    calls: TaskTracker,
}

struct Shared {
    server: Server,
    outbox: Arc<Outbox>,
    under_way: Mutex<HashMap<RequestId, CancellationToken>>,
}

impl Session {
    pub fn new(server: Server, outbox: Arc<Outbox>, max_calls: u32) -> Self {
        // Only a service loop makes a peer. This server sends no requests, so the loop can end.
        let nowhere = (tokio::io::empty(), tokio::io::sink());
        let peer = serve_directly(server.clone(), nowhere, None).peer().clone();
        let shared = Arc::new(Shared { server, outbox, under_way: Mutex::default() });
        let capacity = Capacity::new(max_calls);
        Self { shared, peer, capacity, refusing: false, calls: TaskTracker::new() }
    }

    /// Reads to the end of input, then waits for the calls under way.
    pub async fn run(mut self, inbox: Inbox) -> io::Result<()> {
        let outcome = self.read(inbox).await;
        self.calls.close();
        self.calls.wait().await;
        outcome
    }

    async fn read(&mut self, mut inbox: Inbox) -> io::Result<()> {
        while let Some(line) = inbox.next().await? {
            match line {
                Line::Message { message, bytes } => match *message {
                    JsonRpcMessage::Request(request) => self.request(request, bytes).await,
                    JsonRpcMessage::Notification(notice) => self.notice(notice.notification),
                    JsonRpcMessage::Response(_) | JsonRpcMessage::Error(_) => {}
                },
                Line::Refused { error, id } => self.shared.refuse(error, id),
                Line::Blank => {}
            }
            self.shared.outbox.room().await;
        }
        Ok(())
    }

    async fn request(&mut self, request: JsonRpcRequest<ClientRequest>, bytes: usize) {
        let JsonRpcRequest { id, mut request, .. } = request;
        let mut context = RequestContext::new(id.clone(), self.peer.clone());
        context.meta = std::mem::take(request.get_meta_mut());
        context.extensions = std::mem::take(request.extensions_mut());
        if lock(&self.shared.under_way).contains_key(&id) {
            // With the id on it, the error would pass for the answer to the first call.
            let error = ErrorData::invalid_request(format!("call {id} is still under way"), None);
            return self.shared.refuse(error, None);
        }
        let opens =
            matches!(request, ClientRequest::InitializeRequest(_) | ClientRequest::PingRequest(_));
        if !opens && !context.meta.contains_key(VERSION_KEY) && self.peer.peer_info().is_none() {
            let message = format!("send `initialize` first, or {VERSION_KEY} in `_meta`");
            return self.shared.refuse(ErrorData::invalid_params(message, None), Some(id));
        }
        if matches!(request, ClientRequest::CallToolRequest(_))
            && let Some(slot) = self.slot(bytes).await
        {
            context.extensions.insert(slot);
            return self.start(request, context);
        }
        // Anything else is answered at once, a call that has no slot included.
        let outcome = self.shared.server.handle_request(request, context).await;
        self.shared.answer(outcome, id);
    }

    async fn slot(&mut self, bytes: usize) -> Option<Slot> {
        let mut slot = self.capacity.take(bytes);
        if slot.is_none() && !self.refusing {
            let freed = tokio::time::timeout(FULL_PAUSE, self.capacity.wait_for(bytes));
            slot = freed.await.ok().flatten();
        }
        self.refusing = slot.is_none();
        slot
    }

    fn start(&self, call: ClientRequest, context: RequestContext<RoleServer>) {
        let (shared, id, cancel) = (self.shared.clone(), context.id.clone(), context.ct.clone());
        lock(&shared.under_way).insert(id.clone(), cancel.clone());
        self.calls.spawn(async move {
            // Boxed, because rmcp's future is large and a task is copied as it is spawned.
            let outcome = Box::pin(shared.server.handle_request(call, context));
            if let Some(outcome) = cancel.run_until_cancelled(outcome).await
                && !cancel.is_cancelled()
            {
                lock(&shared.under_way).remove(&id);
                shared.answer(outcome, id);
            }
        });
    }

    fn notice(&self, notification: ClientNotification) {
        if let ClientNotification::CancelledNotification(notice) = notification
            && let Some(id) = notice.params.request_id
            && let Some(call) = lock(&self.shared.under_way).remove(&id)
        {
            call.cancel();
        }
    }
}

impl Shared {
    fn answer(&self, outcome: Result<ServerResult, ErrorData>, id: RequestId) {
        match outcome {
            Ok(result) => self.outbox.push(&ServerJsonRpcMessage::response(result, id)),
            Err(error) => self.refuse(error, Some(id)),
        }
    }

    fn refuse(&self, error: ErrorData, id: Option<RequestId>) {
        self.outbox.push(&ServerJsonRpcMessage::error(error, id));
    }
}
