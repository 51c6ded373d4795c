//! HTTP as a handler sees it: no client, no credential, only requests and replies.

use std::collections::BTreeMap;
use std::fmt::{self, Write as _};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};

pub use crate::refusal::explain_refusal;
use crate::{Effects, Failure, FailureKind};

/// Leave to reach the hosts that the tool's manifest entry declares.
///
/// A handler can take this only where its entry lists the effect `network`.
#[derive(Clone, Copy)]
pub struct Http<'call>(&'call dyn Effects);

impl<'call> Http<'call> {
    pub fn new(effects: &'call dyn Effects) -> Self {
        Self(effects)
    }

    /// Sends a request. Any HTTP status is `Ok`; see [`Response::success`].
    pub fn send(self, request: Request) -> Result<Response, Failure> {
        self.0.send(request)
    }

    /// Whether the host will add the optional credential `handle` to this call's requests.
    pub fn has_credential(self, handle: &str) -> bool {
        self.0.has_secret(handle)
    }
}

/// The methods that every backend sends.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Method {
    Get,
    Head,
    Post,
    Put,
    Patch,
    Delete,
}

impl Method {
    pub const ALL: [Self; 6] =
        [Self::Get, Self::Head, Self::Post, Self::Put, Self::Patch, Self::Delete];

    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Get => "GET",
            Self::Head => "HEAD",
            Self::Post => "POST",
            Self::Put => "PUT",
            Self::Patch => "PATCH",
            Self::Delete => "DELETE",
        }
    }

    /// Whether a request with this method changes nothing, and so may be sent twice.
    pub const fn is_read(self) -> bool {
        matches!(self, Self::Get | Self::Head)
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// Everything but the unreserved characters of RFC 3986.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// A request, before the host has judged it or added a credential.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Request {
    pub method: Method,
    pub url: String,
    pub headers: Vec<(String, String)>,
    pub body: Option<Vec<u8>>,
    /// Shortens the host's own time limit; it cannot lengthen it.
    pub timeout_ms: Option<u32>,
}

impl Request {
    pub fn new(method: Method, url: impl Into<String>) -> Self {
        Self { method, url: url.into(), headers: Vec::new(), body: None, timeout_ms: None }
    }

    pub fn get(url: impl Into<String>) -> Self {
        Self::new(Method::Get, url)
    }

    pub fn post(url: impl Into<String>) -> Self {
        Self::new(Method::Post, url)
    }

    /// Appends one path segment, escaped so that a user's text stays in its place.
    ///
    /// Call it before [`Self::query`]. An empty segment, `.` and `..` are refused: no escaping
    /// keeps them from naming another resource.
    pub fn segment(mut self, text: &str) -> Result<Self, Failure> {
        if matches!(text, "" | "." | "..") {
            let message = format!("`{text}` cannot be part of a URL's path");
            return Err(Failure::input("invalid_parameters", message));
        }
        self.url.push('/');
        self.url.extend(utf8_percent_encode(text, RESERVED));
        Ok(self)
    }

    /// Appends a query parameter, escaped.
    pub fn query(mut self, name: &str, value: &str) -> Self {
        let separator = if self.url.contains('?') { '&' } else { '?' };
        let [name, value] = [name, value].map(|text| utf8_percent_encode(text, RESERVED));
        write!(self.url, "{separator}{name}={value}").expect("writing to a String cannot fail");
        self
    }

    pub fn header(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    /// Sets a JSON body and its content type.
    pub fn json(mut self, body: &impl Serialize) -> Result<Self, Failure> {
        self.body = Some(crate::dispatch::encode(body)?.into_bytes());
        Ok(self.header("content-type", "application/json"))
    }
}

/// A reply, with secrets already removed by the host.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Response {
    pub status: u16,
    pub headers: Headers,
    pub body: Vec<u8>,
}

impl Response {
    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// Turns a status outside 2xx into a failure with the code `api_status_<status>`: of kind
    /// `auth_required` for 401, and otherwise `client`.
    pub fn success(self) -> Result<Self, Failure> {
        if self.is_success() {
            return Ok(self);
        }
        let Self { status, body, .. } = self;
        let kind = if status == 401 { FailureKind::AuthRequired } else { FailureKind::Client };
        let message = format!("the service answered {status}: {}", String::from_utf8_lossy(&body));
        Err(Failure::new(kind, format!("api_status_{status}"), message))
    }

    /// Reads the body as JSON. The result may borrow from it.
    pub fn json<'body, T: Deserialize<'body>>(&'body self) -> Result<T, Failure> {
        serde_json::from_slice(&self.body).map_err(|error| {
            Failure::operation("invalid_response", format!("unexpected reply: {error}"))
        })
    }
}

/// A reply's headers, with repeats joined by commas.
///
/// They stay in the form that a guest receives, one JSON object, because few handlers read them
/// and parsing them would cost more fuel than the rest of a small call.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Headers(String);

impl Headers {
    pub fn from_json(object: String) -> Self {
        Self(object)
    }

    pub fn into_json(self) -> String {
        self.0
    }

    pub fn to_map(&self) -> BTreeMap<String, String> {
        serde_json::from_str(&self.0).unwrap_or_default()
    }

    /// The value of a header, whatever the case of its name.
    pub fn get(&self, name: &str) -> Option<String> {
        let mut headers = self.to_map().into_iter();
        headers.find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }
}

impl Default for Headers {
    fn default() -> Self {
        Self("{}".to_owned())
    }
}

impl<N: Into<String>, V: AsRef<str>> FromIterator<(N, V)> for Headers {
    fn from_iter<I: IntoIterator<Item = (N, V)>>(pairs: I) -> Self {
        let mut joined = BTreeMap::<String, String>::new();
        for (name, value) in pairs {
            let value = value.as_ref();
            joined
                .entry(name.into())
                .and_modify(|earlier| earlier.extend([", ", value]))
                .or_insert_with(|| value.to_owned());
        }
        Self(serde_json::to_string(&joined).expect("a map of strings is JSON"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_in_a_url_stays_text() {
        let request = Request::get("https://api.example.com/items").segment("a/../b?c#d").unwrap();
        assert_eq!(
            request.query("q", "x&y=é").query("page", "2").url,
            "https://api.example.com/items/a%2F..%2Fb%3Fc%23d?q=x%26y%3D%C3%A9&page=2"
        );
        for climbing in ["", ".", ".."] {
            assert!(Request::get("https://api.example.com").segment(climbing).is_err());
        }
    }

    #[test]
    fn repeated_headers_are_joined() {
        let headers = Headers::from_iter([("link", "a"), ("link", "b")]);
        assert_eq!(headers.get("Link").as_deref(), Some("a, b"));
    }
}
