//! One exchange on the wire: to a stand-in, straight to the service, or through a proxy.

use std::collections::HashMap;
use std::error::Error;
use std::net::{Ipv4Addr, Ipv6Addr};
use std::num::NonZeroU32;
use std::sync::Mutex;
use std::time::Duration;

use capsmith::http::Method;
use capsmith::{Failure, FailureKind};
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use hyper_util::client::proxy::matcher::Matcher;
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use reqwest::{Certificate, Client, Proxy, StatusCode};
use url::Url;

use super::address::{ProxiedNames, Reach};
use super::denied;
use super::policy::Declared;
use super::route::{self, Routes};
use crate::environment::{self, ALLOW_PRIVATE, Environment, RATE_LIMIT};
use crate::{HostBuilder, lock, runtime};

/// Google compresses a reply only for a client whose name includes `gzip`.
const USER_AGENT: &str = concat!("capsmith/", env!("CARGO_PKG_VERSION"), " (gzip)");
const X_FORWARDED_HOST: HeaderName = HeaderName::from_static("x-forwarded-host");
const CONNECT_TIME: Duration = Duration::from_secs(15);

#[derive(Clone)]
pub struct Outbound {
    pub method: Method,
    pub url: Url,
    pub headers: HeaderMap,
    pub body: Option<Vec<u8>>,
}

impl Outbound {
    pub fn host(&self) -> &str {
        self.url.host_str().unwrap_or_default()
    }
}

pub struct Reply {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

#[derive(Clone, Copy)]
pub struct Bounds {
    pub time: Duration,
    pub reply_bytes: usize,
    pub declared: Declared,
}

/// An exchange that gave no reply, by how far it got.
pub enum Fault {
    NotSent(Failure),
    Dropped(Failure),
    /// The host gave up on the reply: too slow, too large or unreadable.
    Abandoned(Failure),
}

impl Fault {
    pub fn into_failure(self) -> Failure {
        let (Self::NotSent(failure) | Self::Dropped(failure) | Self::Abandoned(failure)) = self;
        failure
    }
}

/// Each way has its own pool, so a connection made under one rule is never used under another.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Way {
    Route,
    Direct(Reach),
    Proxy { url: String, authorization: Option<HeaderValue> },
}

pub struct Network {
    routes: Routes,
    private_hosts: String,
    proxies: Matcher,
    proxied_names: ProxiedNames,
    rate: Option<(NonZeroU32, DefaultDirectRateLimiter)>,
    root_certificates: Vec<Certificate>,
    strict: bool,
    clients: Mutex<HashMap<Way, Client>>,
}

impl Network {
    pub fn new(settings: &HostBuilder) -> Result<Self, Failure> {
        let environment = &settings.environment;
        let rate = match environment.text(RATE_LIMIT).trim() {
            "" => settings.limits.requests_per_minute,
            number => number.parse().map_err(|_| {
                denied("invalid_setting", format!("{RATE_LIMIT} must be a whole number"))
            })?,
        };
        let limiter = |rate| (rate, RateLimiter::direct(Quota::per_minute(rate)));
        Ok(Self {
            routes: Routes::parse(&environment.text(environment::ROUTE))?,
            private_hosts: environment.text(ALLOW_PRIVATE).to_ascii_lowercase(),
            proxies: proxies(environment)?,
            proxied_names: ProxiedNames::default(),
            rate: NonZeroU32::new(rate).map(limiter),
            root_certificates: Certificate::from_pem_bundle(&settings.root_certificates)
                .map_err(|error| denied("invalid_setting", root_cause(&error).to_string()))?,
            strict: settings.strict_ironclaw,
            clients: Mutex::default(),
        })
    }

    pub fn is_routed(&self, host: &str) -> bool {
        self.routes.has(host)
    }

    /// Counts one request against the rate limit.
    pub fn count_request(&self) -> Result<(), Failure> {
        match &self.rate {
            Some((rate, limiter)) if limiter.check().is_err() => {
                let message = format!("over {rate} requests a minute: wait, or raise {RATE_LIMIT}");
                Err(denied("rate_limited", message))
            }
            _ => Ok(()),
        }
    }

    /// An exchange of the host's own, with a sign-in service that the manifest or the user named.
    pub fn ask(&self, request: Outbound) -> Result<Reply, Failure> {
        let time = Duration::from_secs(30);
        let bounds = Bounds { time, reply_bytes: 1 << 20, declared: Declared::Exactly };
        runtime::block_on(self.exchange(request, bounds)).map_err(Fault::into_failure)
    }

    pub async fn exchange(&self, mut request: Outbound, bounds: Bounds) -> Result<Reply, Fault> {
        let host = request.host().to_owned();
        let late = |_| {
            let message = format!("{host} did not answer within {:.1?}", bounds.time);
            Fault::Abandoned(network_error(message))
        };
        let exchange = async {
            let (way, url) = match self.routes.apply(&request.url) {
                Some(stand_in) => {
                    let meant = HeaderValue::try_from(request.url.authority());
                    request.headers.extend(meant.map(|meant| (X_FORWARDED_HOST, meant)));
                    (Way::Route, stand_in)
                }
                None => (self.way(&request, bounds).await.map_err(Fault::NotSent)?, request.url),
            };
            let client = self.client(way).map_err(|error| fault(&host, &error))?;
            let method = request.method.as_str().parse().expect("a standard method");
            let mut builder = client.request(method, url).headers(request.headers);
            match request.body {
                Some(body) if !body.is_empty() => builder = builder.body(body),
                // Some services answer 411 to a write that states no length.
                _ if !request.method.is_read() => builder = builder.header("content-length", 0),
                _ => {}
            }
            let response = builder.send().await.map_err(|error| fault(&host, &error))?;
            read(&host, response, bounds.reply_bytes).await
        };
        tokio::time::timeout(bounds.time, exchange).await.map_err(late)?
    }

    /// Picks the way to a real service, and judges each address that the resolver will not see.
    async fn way(&self, request: &Outbound, bounds: Bounds) -> Result<Way, Failure> {
        let host = request.host();
        let listed = environment::items(&self.private_hosts).any(|listed| listed == host);
        let allowed = listed && bounds.declared == Declared::Exactly;
        let reach = if allowed { Reach::Private } else { Reach::Public };
        let literal = route::literal_address(&request.url);
        reach.admit(host, literal.map(Reach::of))?;

        let origin = request.url.origin().ascii_serialization().parse();
        let origin = origin.map_err(|_| denied("request_denied", "the URL's host is not valid"))?;
        let Some(proxy) = self.proxies.intercept(&origin) else { return Ok(Way::Direct(reach)) };
        if literal.is_none() {
            reach.admit(host, self.proxied_names.reach(host).await)?;
        }
        Ok(Way::Proxy { url: proxy.uri().to_string(), authorization: proxy.basic_auth().cloned() })
    }

    fn client(&self, way: Way) -> reqwest::Result<Client> {
        let mut clients = lock(&self.clients);
        if let Some(client) = clients.get(&way) {
            return Ok(client.clone());
        }
        // An error here means that the program has chosen a provider already.
        #[expect(deprecated, reason = "ring has no post-quantum suites, but builds far faster")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let builder = Client::builder()
            .redirect(reqwest::redirect::Policy::none())
            .connect_timeout(CONNECT_TIME)
            .no_proxy();
        let builder = if self.strict { builder.no_gzip() } else { builder.user_agent(USER_AGENT) };
        let roots = self.root_certificates.clone();
        let builder = match &way {
            // A stand-in speaks plain HTTP, so loading the system's roots would be wasted time.
            Way::Route => builder.tls_certs_only([]).resolve_to_addrs(
                "localhost",
                &[(Ipv4Addr::LOCALHOST, 0).into(), (Ipv6Addr::LOCALHOST, 0).into()],
            ),
            Way::Direct(reach) => builder.tls_certs_merge(roots).dns_resolver(*reach),
            Way::Proxy { url, authorization } => {
                let proxy =
                    authorization.iter().cloned().fold(Proxy::all(url)?, Proxy::custom_http_auth);
                builder.tls_certs_merge(roots).proxy(proxy)
            }
        };
        Ok(clients.entry(way).or_insert(builder.build()?).clone())
    }
}

fn proxies(environment: &Environment) -> Result<Matcher, Failure> {
    let variable = |name: &str| match environment.text(name) {
        unset if unset.is_empty() => environment.text(&name.to_ascii_lowercase()),
        value => value,
    };
    Matcher::builder()
        .all(variable("ALL_PROXY"))
        .http(variable("HTTP_PROXY"))
        .https(variable("HTTPS_PROXY"))
        .no(variable("NO_PROXY"))
        .build_strict()
        .map_err(|error| denied("invalid_setting", error.to_string()))
}

/// Reads a body as it is decompressed, and stops at `limit`.
async fn read(host: &str, mut response: reqwest::Response, limit: usize) -> Result<Reply, Fault> {
    let too_large = || {
        let message = format!("the reply from {host} is over the limit of {limit} bytes");
        Fault::Abandoned(Failure::operation("response_body_limit_exceeded", message))
    };
    let announced = response.content_length().unwrap_or(0);
    if announced > limit as u64 {
        return Err(too_large());
    }
    let mut body = Vec::with_capacity(announced as usize);
    while let Some(chunk) = response.chunk().await.map_err(|error| fault(host, &error))? {
        if body.len() + chunk.len() > limit {
            return Err(too_large());
        }
        body.extend_from_slice(&chunk);
    }
    Ok(Reply { status: response.status(), headers: std::mem::take(response.headers_mut()), body })
}

/// Words the root cause alone: reqwest's own message holds the URL, and so perhaps a secret.
fn fault(host: &str, error: &reqwest::Error) -> Fault {
    let cause = root_cause(error);
    if let Some(refusal) = cause.downcast_ref::<Failure>() {
        Fault::NotSent(refusal.clone())
    } else if error.is_connect() || error.is_builder() {
        Fault::NotSent(network_error(format!(
            "could not reach {host}, so nothing was sent: {cause}"
        )))
    } else {
        Fault::Dropped(network_error(format!("the connection to {host} broke: {cause}")))
    }
}

fn root_cause<'e>(error: &'e (dyn Error + 'static)) -> &'e (dyn Error + 'static) {
    error.source().map_or(error, root_cause)
}

fn network_error(message: String) -> Failure {
    Failure::new(FailureKind::Client, "network_error", message)
}
