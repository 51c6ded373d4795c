//! A stand-in for the notes service, on loopback.

use std::sync::mpsc::{Receiver, channel};

use axum::Router;
use axum::http::{HeaderMap, Method};
use tokio::runtime::Runtime;

use crate::user::User;

pub const KEY: &str = "key-0123456789";

pub struct Service {
    requests: Receiver<String>,
    _runtime: Runtime,
}

impl Service {
    /// Starts the service, and gives `user` a route to it and a key for it.
    pub fn start_for(user: &mut User) -> Self {
        let (log, requests) = channel();
        let note = move |method: Method, headers: HeaderMap, body: String| async move {
            let key = headers["authorization"].to_str().unwrap();
            log.send(format!("{method} {key}")).unwrap();
            let read = format!(r#"{{"text":"Milk","seen":"{key}"}}"#);
            (
                [("etag", "7"), ("set-cookie", "session=1")],
                if body.is_empty() { read } else { body },
            )
        };
        let runtime = Runtime::new().unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let route = format!("api.example.com=http://{}", listener.local_addr().unwrap());
        user.env.extend([("CAPSMITH_ROUTE", route), ("CAPSMITH_SECRET_NOTES_KEY", KEY.into())]);
        runtime.spawn(axum::serve(listener, Router::new().fallback(note)).into_future());
        Self { requests, _runtime: runtime }
    }

    /// The method and the `authorization` header of each request since the last look.
    pub fn requests(&self) -> Vec<String> {
        self.requests.try_iter().collect()
    }
}
