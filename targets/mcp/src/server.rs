//! What rmcp calls for each request, whatever the transport and the revision.

use std::sync::Arc;

use axum::http::request::Parts;
use capsmith::{Failure, FailureKind};
use rmcp::handler::server::common::reject_cursor;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, CustomRequest, CustomResult,
    ErrorCode, ErrorData, Extensions, InitializeRequestParams, InitializeResult, JsonObject,
    ListToolsResult, MetaObject, PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{RoleServer, ServerHandler};
use serde_json::{Value, json};

use crate::capacity::{self, Slot};
use crate::catalog::{Catalog, Offer};
use crate::reply;
use crate::workers::Workers;

/// How long a client may keep the list of tools, which changes only with a new release.
const LIST_TTL_MS: u64 = 5 * 60 * 1000;

/// The key in `_meta` that marks a request of a stateless revision.
pub(crate) const VERSION_KEY: &str = "io.modelcontextprotocol/protocolVersion";

/// A call's arguments as they came, in its extensions, so that the host alone parses them.
#[derive(Clone)]
pub(crate) struct RawArguments(pub String);

type Context = RequestContext<RoleServer>;

#[derive(Clone)]
pub(crate) struct Server {
    catalog: Arc<Catalog>,
    workers: Arc<Workers<CallToolResult>>,
    /// The `_meta` by which a server names itself when there was no handshake.
    signature: Arc<MetaObject>,
    /// Whether the user sits at this machine, where a sign-in's redirect can reach us.
    local: bool,
}

impl Server {
    pub fn new(catalog: Arc<Catalog>, local: bool) -> Self {
        let identity =
            json!({ "name": catalog.identity.name, "version": catalog.identity.version });
        let signature = [("io.modelcontextprotocol/serverInfo".to_owned(), identity)];
        let signature = Arc::new(JsonObject::from_iter(signature).into());
        Self { catalog, workers: Arc::new(Workers::start()), signature, local }
    }

    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    fn signature(&self, context: &Context) -> Option<MetaObject> {
        let stateless = context.meta.contains_key(VERSION_KEY);
        stateless.then(|| MetaObject::clone(&self.signature))
    }

    async fn call(
        &self,
        offer: &Arc<Offer>,
        params: String,
        context: &mut Context,
    ) -> CallToolResult {
        let Some(slot) = take_slot(&mut context.extensions) else {
            return reply::failure(&capacity::busy());
        };
        let (offer, cancel, local) = (offer.clone(), context.ct.clone(), self.local);
        let result = self.workers.run(move || {
            let _slot = slot;
            let (host, tool) = (&offer.host, &offer.tool().name);
            match host.call_json_cancellable(tool, &params, &cancel) {
                Ok(json) => reply::success(json, offer.wraps_results()),
                Err(failure) if local && failure.kind() == FailureKind::AuthRequired => {
                    reply::signed_out(&failure, host.sign_in_url(tool))
                }
                Err(failure) => reply::failure(&failure),
            }
        });
        result.await.unwrap_or_else(|| {
            reply::failure(&Failure::new(FailureKind::Executor, "panic", "the call crashed"))
        })
    }
}

fn take_slot(extensions: &mut Extensions) -> Option<Slot> {
    extensions.remove().or_else(|| extensions.get_mut::<Parts>()?.extensions.remove())
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(self.catalog.identity.clone())
            .with_instructions(&self.catalog.instructions)
    }

    /// rmcp's own remembers the revision that was asked for, not the one agreed.
    async fn initialize(
        &self,
        mut request: InitializeRequestParams,
        context: Context,
    ) -> Result<InitializeResult, ErrorData> {
        let agreed = self.negotiate_initialize(&request)?;
        request.protocol_version = agreed.protocol_version.clone();
        context.peer.set_peer_info(request);
        Ok(agreed)
    }

    async fn list_tools(
        &self,
        request: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        reject_cursor(request.as_ref())?;
        let mut list = ListToolsResult::with_all_items(self.catalog.describe());
        list.ttl_ms = Some(LIST_TTL_MS);
        list.meta = self.signature(&context);
        Ok(list)
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        mut context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let offer = self.catalog.find(&request.name).ok_or_else(|| {
            let failure = Failure::input("unknown_tool", format!("no tool `{}`", request.name));
            ErrorData::invalid_params(failure.message().to_owned(), Some(json!(failure)))
        })?;
        let params = match context.extensions.remove() {
            Some(RawArguments(json)) => json,
            None => Value::Object(request.arguments.unwrap_or_default()).to_string(),
        };
        let mut result = self.call(offer, params, &mut context).await;
        result.meta = self.signature(&context);
        Ok(result.into())
    }

    /// rmcp also sends here a call whose params it could not read.
    async fn on_custom_request(
        &self,
        request: CustomRequest,
        _: Context,
    ) -> Result<CustomResult, ErrorData> {
        Err(if request.method == "tools/call" {
            ErrorData::invalid_params(
                "tools/call takes a `name`, and an object as `arguments`",
                None,
            )
        } else {
            ErrorData::new(ErrorCode::METHOD_NOT_FOUND, request.method, None)
        })
    }
}
