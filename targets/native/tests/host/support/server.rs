//! Real HTTP servers on loopback, plain or TLS, that remember what they were sent.

use std::io::Read;
use std::net::SocketAddr;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, Mutex};

use axum::extract::{ConnectInfo, Request};
use axum::http::{HeaderMap, Version};
use axum::response::IntoResponse;
use axum::serve::{Listener, ListenerExt};
use rcgen::{CertifiedKey, KeyPair};
use rustls::pki_types::PrivatePkcs8KeyDer;
use serde_json::{Value, json};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::Runtime;
use tokio_rustls::TlsAcceptor;

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new().unwrap());
static IDENTITY: LazyLock<CertifiedKey<KeyPair>> =
    LazyLock::new(|| rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap());

#[derive(Debug, Clone)]
pub struct Seen {
    /// How many requests came before this one.
    pub index: usize,
    pub method: String,
    /// The path and query.
    pub target: String,
    pub headers: HeaderMap,
    pub body: String,
    pub version: Version,
    pub peer: SocketAddr,
}

impl Seen {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(|value| value.to_str().unwrap())
    }
}

pub struct Server {
    pub url: String,
    pub port: u16,
    seen: Arc<Mutex<Vec<Seen>>>,
}

impl Server {
    /// `answer` may block.
    pub fn plain<R: IntoResponse>(answer: impl Fn(&Seen) -> R + Send + Sync + 'static) -> Self {
        Self::start("http://127.0.0.1", bind(), answer)
    }

    /// Serves `localhost` under [`Self::certificate`].
    pub fn tls<R: IntoResponse>(answer: impl Fn(&Seen) -> R + Send + Sync + 'static) -> Self {
        let key = PrivatePkcs8KeyDer::from(IDENTITY.signing_key.serialize_der());
        #[expect(deprecated, reason = "its replacement needs ring's provider, deprecated too")]
        let config = rustls::ServerConfig::builder().with_no_client_auth();
        let mut config =
            config.with_single_cert(vec![IDENTITY.cert.der().clone()], key.into()).unwrap();
        config.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
        Self::start("https://localhost", Tls(bind(), Arc::new(config).into()), answer)
    }

    pub fn certificate() -> String {
        IDENTITY.cert.pem()
    }

    fn start<R: IntoResponse>(
        origin: &str,
        listener: impl Listener<Addr = SocketAddr>,
        answer: impl Fn(&Seen) -> R + Send + Sync + 'static,
    ) -> Self {
        let (port, seen) = (listener.local_addr().unwrap().port(), Arc::<Mutex<Vec<_>>>::default());
        let (log, answer) = (seen.clone(), Arc::new(answer));
        let handle = move |ConnectInfo(peer): ConnectInfo<SocketAddr>, request: Request| async move {
            let (head, body) = request.into_parts();
            let body = axum::body::to_bytes(body, usize::MAX).await.unwrap();
            let mut log = log.lock().unwrap();
            let seen = Seen {
                index: log.len(),
                method: head.method.to_string(),
                target: head.uri.path_and_query().unwrap().to_string(),
                headers: head.headers,
                body: String::from_utf8(body.into()).unwrap(),
                version: head.version,
                peer,
            };
            log.push(seen.clone());
            drop(log);
            tokio::task::block_in_place(|| answer(&seen).into_response())
        };
        let app = axum::Router::new().fallback(handle);
        let app = app.into_make_service_with_connect_info::<SocketAddr>();
        RUNTIME.spawn(async { axum::serve(listener.tap_io(|_| ()), app).await });
        Self { url: format!("{origin}:{port}"), port, seen }
    }

    pub fn seen(&self) -> Vec<Seen> {
        self.seen.lock().unwrap().clone()
    }

    /// This TLS server, as a credential's audience.
    pub fn audience(&self) -> Value {
        json!({ "host": "localhost", "port": self.port })
    }
}

fn bind() -> TcpListener {
    let _context = RUNTIME.enter();
    pollster::block_on(TcpListener::bind("127.0.0.1:0")).unwrap()
}

struct Tls(TcpListener, TlsAcceptor);

impl Listener for Tls {
    type Io = tokio_rustls::server::TlsStream<TcpStream>;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Self::Io, SocketAddr) {
        loop {
            let (stream, peer) = Listener::accept(&mut self.0).await;
            if let Ok(stream) = self.1.accept(stream).await {
                return (stream, peer);
            }
        }
    }

    fn local_addr(&self) -> std::io::Result<SocketAddr> {
        self.0.local_addr()
    }
}

/// A server that closes each connection once a request arrives: its URL, and how many did.
pub fn hang_up() -> (String, Arc<AtomicUsize>) {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let count = Arc::<AtomicUsize>::default();
    let counter = count.clone();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            _ = stream.read(&mut [0; 4096]);
            counter.fetch_add(1, SeqCst);
        }
    });
    (url, count)
}
