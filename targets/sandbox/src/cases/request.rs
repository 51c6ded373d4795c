//! An expected request and a sent one, in a form in which they can be compared.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use capsmith::declaration::{Credential, Injection};
use capsmith_cli::case::Message;
use hyper::Request;
use hyper::body::Bytes;
use serde_json::Value;
use url::Url;

use super::compare;

/// The secret that cases run with. It needs no escaping anywhere in a request.
pub fn made_up_secret(handle: &str) -> String {
    format!("made-up-{handle}-for-a-case")
}

/// Decoded, and sorted by name. `None` stands for any value.
type Query = Vec<(String, Option<String>)>;

#[derive(Clone)]
pub struct Described {
    method: String,
    /// Without its query.
    url: Url,
    query: Query,
    headers: BTreeMap<String, String>,
    body: Vec<u8>,
    /// Whether the body is compared by its value as JSON, and not byte for byte.
    is_json: bool,
}

impl Described {
    pub fn expected(message: &Message, folder: &Path) -> Result<Self, String> {
        let body = message.body(folder).map_err(|error| error.to_string())?;
        let headers = message.headers.iter().map(|(name, it)| (name.to_lowercase(), it.clone()));
        let (url, query) = split(&message.url, true)?;
        let (method, headers) = (message.method().to_string(), headers.collect());
        Ok(Self { method, url, query, headers, body: body.bytes, is_json: body.is_json })
    }

    /// A request that `CAPSMITH_ROUTE` sent here, with the URL that its handler gave it.
    pub fn sent(request: Request<Bytes>) -> Result<Self, String> {
        let text =
            |value: &hyper::header::HeaderValue| String::from_utf8_lossy(value.as_ref()).into();
        let headers: BTreeMap<String, String> =
            request.headers().iter().map(|(name, value)| (name.to_string(), text(value))).collect();
        let host = headers.get("x-forwarded-host").ok_or("does not name its original host")?;
        let (url, query) = split(&format!("https://{host}{}", request.uri()), false)?;
        let method = request.method().to_string();
        Ok(Self { method, url, query, headers, body: request.into_body().into(), is_json: true })
    }

    pub fn is_read(&self) -> bool {
        matches!(self.method.as_str(), "GET" | "HEAD")
    }

    pub fn is_for(&self, credential: &Credential) -> bool {
        let port = credential.audience.port.unwrap_or(443);
        self.url.host_str() == Some(&credential.audience.host)
            && self.url.port_or_known_default() == Some(port)
    }

    /// Takes the credential out from where its manifest puts it. False if it was not there.
    pub fn remove(&mut self, credential: &Credential) -> bool {
        let secret = made_up_secret(&credential.handle);
        match &credential.injection {
            Injection::Header { name, prefix } => {
                self.remove_header(name, prefix.clone().unwrap_or_default() + &secret)
            }
            Injection::Basic { username } => {
                let pair = BASE64_STANDARD.encode(format!("{username}:{secret}"));
                self.remove_header("authorization", format!("Basic {pair}"))
            }
            Injection::QueryParam { name } => {
                let pair = (name.clone(), Some(secret));
                self.query.extract_if(.., |it| *it == pair).count() > 0
            }
            Injection::PathPlaceholder { placeholder } => {
                let path = self.url.path().to_owned();
                // A placeholder is a whole segment, or stands in braces within one.
                let restore = |segment: &str| match segment == secret {
                    true => placeholder.clone(),
                    false => segment.replace(&secret, &format!("{{{placeholder}}}")),
                };
                self.url.set_path(&path.split('/').map(restore).collect::<Vec<_>>().join("/"));
                path.contains(&secret)
            }
            Injection::BodyJsonPointer { pointer, .. } => {
                self.remove_field(pointer, &secret).is_some()
            }
            Injection::VapidAuthorization => false,
        }
    }

    fn remove_header(&mut self, name: &str, value: String) -> bool {
        let is_it = |key: &String, it: &mut String| key.eq_ignore_ascii_case(name) && *it == value;
        self.headers.extract_if(.., is_it).count() > 0
    }

    fn remove_field(&mut self, pointer: &str, secret: &str) -> Option<()> {
        let mut body: Value = serde_json::from_slice(&self.body).ok()?;
        body.pointer(pointer).filter(|value| *value == secret)?;
        let (parent, _) = pointer.rsplit_once('/')?;
        body.pointer_mut(parent)?.as_object_mut()?.retain(|_, value| value != secret);
        self.body = body.to_string().into();
        Some(())
    }

    /// Whether `sent` is the request that this one expects; if not, how they differ.
    pub fn admits(&self, sent: &Self) -> Result<(), String> {
        let mut sent = sent.clone();
        sent.headers.retain(|name, _| self.headers.contains_key(name));
        sent.is_json = self.is_json || self.body.is_empty();
        for (name, value) in &mut sent.query {
            value.take_if(|_| self.query.contains(&(name.clone(), None)));
        }
        compare::texts(&self.to_string(), &sent.to_string())
    }

    /// For a report: most headers are the host's own, and differ between backends.
    pub fn without_headers(mut self) -> String {
        self.headers.clear();
        compare::shortened(&self.to_string())
    }

    pub fn line(&self) -> String {
        format!("{} {}", self.method, self.url)
    }
}

fn split(url: &str, has_wildcards: bool) -> Result<(Url, Query), String> {
    let mut url = Url::parse(url).map_err(|error| format!("`{url}` is not a URL: {error}"))?;
    // Only a bare `*` is a wildcard; `%2A` is a star.
    let written = url.query().unwrap_or_default().split('&').filter(|pair| !pair.is_empty());
    let mut query: Query = std::iter::zip(written, url.query_pairs())
        .map(|(written, (name, value))| {
            let is_wildcard = has_wildcards && value == "*" && written.ends_with('*');
            (name.into(), (!is_wildcard).then(|| value.into()))
        })
        .collect();
    query.sort_by(|(a, _), (b, _)| a.cmp(b));
    url.set_query(None);
    url.set_fragment(None);
    // A routed request does not say which scheme it had.
    let _ = url.set_scheme("https");
    Ok((url, query))
}

/// A line for each part, so that a diff points at the one that is wrong.
impl fmt::Display for Described {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.line())?;
        for (name, value) in &self.query {
            writeln!(f, "?{name}={}", value.as_ref().map_or("*".into(), |it| format!("{it:?}")))?;
        }
        for (name, value) in &self.headers {
            writeln!(f, "{name}: {value}")?;
        }
        match (serde_json::from_slice(&self.body), str::from_utf8(&self.body)) {
            (Ok(json), _) if self.is_json => f.write_str(&compare::canonical(json)),
            (_, Ok(text)) => f.write_str(text),
            (_, Err(_)) => write!(f, "base64: {}", BASE64_STANDARD.encode(&self.body)),
        }
    }
}
