//! The service on a loopback socket.

use std::error::Error;
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::ops::Deref;
use std::thread::JoinHandle;

use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tokio::net::TcpListener;
use tokio::sync::oneshot;

use crate::{ApiError, Request, Response, Service};

const MAX_BODY_BYTES: usize = 128 << 20;

/// A [`Service`], whose methods it has, served on 127.0.0.1 by its own thread until it is dropped.
pub struct Emulator {
    service: Service,
    address: SocketAddr,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Emulator {
    /// Starts with no documents, on a free port.
    pub fn start() -> Self {
        Self::serve(Service::new(), 0).expect("a free port on loopback")
    }

    /// Serves `service` on `port`, or on a free one if that is 0.
    pub fn serve(service: Service, port: u16) -> io::Result<Self> {
        let listener = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        let address = listener.local_addr()?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
        let listener = {
            let _context = runtime.enter();
            TcpListener::from_std(listener)?
        };
        runtime.spawn(accept(listener, service.clone()));
        let (stop, stopped) = oneshot::channel();
        let thread = std::thread::Builder::new().name("docs-emulator".to_owned());
        let thread = thread.spawn(move || drop(runtime.block_on(stopped)))?;
        Ok(Self { service, address, running: Some((stop, thread)) })
    }

    /// Such as `http://127.0.0.1:40123`.
    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// The value of `CAPSMITH_ROUTE` that sends Docs requests here.
    pub fn route(&self) -> String {
        format!("docs.googleapis.com={}", self.url())
    }
}

impl Deref for Emulator {
    type Target = Service;

    fn deref(&self) -> &Service {
        &self.service
    }
}

impl Drop for Emulator {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}

async fn accept(listener: TcpListener, service: Service) {
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            tokio::task::yield_now().await;
            continue;
        };
        let _ = stream.set_nodelay(true);
        let service = service.clone();
        let answer = service_fn(move |request| answer(service.clone(), request));
        tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), answer));
    }
}

/// An error closes the connection with no response.
async fn answer(
    service: Service,
    request: hyper::Request<Incoming>,
) -> Result<hyper::Response<Full<Bytes>>, Box<dyn Error + Send + Sync>> {
    let (head, body) = request.into_parts();
    let mut request = Request::new(head.method.as_str(), head.uri.to_string());
    for (name, value) in &head.headers {
        request = request.header(name.as_str(), &String::from_utf8_lossy(value.as_bytes()));
    }
    let response = match Limited::new(body, MAX_BODY_BYTES).collect().await {
        Ok(body) => service.handle(&request.body(body.to_bytes())).ok_or("dropped on demand")?,
        Err(error) => {
            let message = format!("Cannot read a body of at most {MAX_BODY_BYTES} bytes: {error}");
            Response::new(Err(ApiError::invalid(message)), true)
        }
    };
    let mut reply = hyper::Response::builder().status(response.status);
    for (name, value) in response.headers {
        reply = reply.header(name, value);
    }
    Ok(reply.body(response.body.into())?)
}
