//! A loopback HTTP server that stands in for every host, and answers from a [`Script`].

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::{Arc, Mutex};

use http_body_util::{BodyExt, Full};
use hyper::body::{Bytes, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response};
use hyper_util::rt::TokioIo;
use tokio::net::TcpListener;
use tokio::runtime::{Builder, Runtime};

use super::script::Script;

type Stage = Arc<Mutex<Option<Script>>>;

pub struct Server {
    address: SocketAddr,
    stage: Stage,
    /// Dropping it stops the server.
    _runtime: Runtime,
}

impl Server {
    pub fn start() -> io::Result<Self> {
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_io().build()?;
        let listener = runtime.block_on(TcpListener::bind((Ipv4Addr::LOCALHOST, 0)))?;
        let (address, stage) = (listener.local_addr()?, Stage::default());
        runtime.spawn(accept(listener, stage.clone()));
        Ok(Self { address, stage, _runtime: runtime })
    }

    /// The `CAPSMITH_ROUTE` that sends every request here, whatever its host.
    pub fn route(&self) -> String {
        format!("*=http://{}", self.address)
    }

    /// Answers from `script` while `call` runs.
    pub fn playing<T>(&self, script: Script, call: impl FnOnce() -> T) -> (T, Script) {
        *self.stage.lock().unwrap() = Some(script);
        let outcome = call();
        (outcome, self.stage.lock().unwrap().take().expect("only this call takes the script"))
    }
}

async fn accept(listener: TcpListener, stage: Stage) {
    while let Ok((stream, _)) = listener.accept().await {
        let stage = stage.clone();
        let service = service_fn(move |request| answer(request, stage.clone()));
        // A connection for each request, so that closing one cannot affect the next case.
        let mut http = http1::Builder::new();
        tokio::spawn(http.keep_alive(false).serve_connection(TokioIo::new(stream), service));
    }
}

/// An error closes the connection without an answer.
async fn answer(request: Request<Incoming>, stage: Stage) -> io::Result<Response<Full<Bytes>>> {
    let (head, body) = request.into_parts();
    let body = body.collect().await.map_err(io::Error::other)?.to_bytes();
    let mut stage = stage.lock().unwrap();
    let reply = stage.as_mut().and_then(|script| script.answer(Request::from_parts(head, body)));
    Ok(reply.ok_or(io::ErrorKind::ConnectionAborted)?.map(Full::new))
}
