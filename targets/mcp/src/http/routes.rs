//! `/mcp` and `/healthz`.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::{Body, HttpBody, to_bytes};
use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::map_response_with_state;
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get};
use rmcp::transport::StreamableHttpService;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use tokio_util::sync::CancellationToken;

use super::token::Token;
use crate::capacity::{self, Capacity, MAX_MESSAGE};
use crate::server::Server;

/// A client that stalls in mid-body would otherwise keep its slot for ever.
const BODY_LIMIT: Duration = Duration::from_secs(30);

pub(super) struct Endpoint {
    pub service: StreamableHttpService<Server, NeverSessionManager>,
    pub token: Option<Token>,
    pub capacity: Capacity,
    pub draining: CancellationToken,
}

pub(super) fn router(endpoint: Endpoint) -> Router {
    let endpoint = Arc::new(endpoint);
    Router::new()
        .route("/mcp", any(mcp))
        .route("/healthz", get(health))
        .layer(map_response_with_state(endpoint.clone(), close_if_draining))
        .with_state(endpoint)
}

async fn mcp(State(endpoint): State<Arc<Endpoint>>, request: Request) -> Response {
    let (mut parts, body) = request.into_parts();
    if endpoint.token.as_ref().is_some_and(|token| !token.is_in(&parts.headers)) {
        let challenge = [(header::WWW_AUTHENTICATE, "Bearer")];
        return (StatusCode::UNAUTHORIZED, challenge, "send the bearer token\n").into_response();
    }
    let bytes = body.size_hint().exact().map_or(MAX_MESSAGE, |bytes| bytes as usize);
    let Some(slot) = endpoint.capacity.take(bytes) else {
        let retry = [(header::RETRY_AFTER, "1")];
        return (StatusCode::SERVICE_UNAVAILABLE, retry, axum::Json(capacity::busy()))
            .into_response();
    };
    let body = match tokio::time::timeout(BODY_LIMIT, to_bytes(body, MAX_MESSAGE)).await {
        Ok(Ok(body)) => body,
        Ok(Err(_)) => {
            let message = format!("a message may have at most {} MiB\n", MAX_MESSAGE >> 20);
            return (StatusCode::PAYLOAD_TOO_LARGE, message).into_response();
        }
        Err(_) => return StatusCode::REQUEST_TIMEOUT.into_response(),
    };
    parts.extensions.insert(slot);
    endpoint.service.handle(Request::from_parts(parts, Body::from(body))).await.into_response()
}

async fn health(State(endpoint): State<Arc<Endpoint>>) -> (StatusCode, &'static str) {
    if endpoint.draining.is_cancelled() {
        (StatusCode::SERVICE_UNAVAILABLE, "draining\n")
    } else {
        (StatusCode::OK, "ok\n")
    }
}

/// Empties a load balancer's pool of connections, so that none is closed as it is being reused.
async fn close_if_draining(State(endpoint): State<Arc<Endpoint>>, mut reply: Response) -> Response {
    if endpoint.draining.is_cancelled() {
        reply.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    reply
}
