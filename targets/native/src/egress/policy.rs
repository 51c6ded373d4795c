//! What a tool's manifest entry lets it send, and where.

use capsmith::Failure;
use capsmith::declaration::{Audience, Effect, Injection, Tool};
use capsmith::http::Request;
use reqwest::header::{ACCEPT_ENCODING, HeaderMap, HeaderName, HeaderValue};
use url::Url;

use super::{Outbound, denied};

/// Headers that carry credentials, or change where a request goes or what it does.
const RESERVED_HEADERS: [&str; 13] = [
    "api-key",
    "authorization",
    "connection",
    "content-length",
    "cookie",
    "host",
    "proxy-authorization",
    "transfer-encoding",
    "upgrade",
    "x-api-key",
    "x-http-method",
    "x-http-method-override",
    "x-method-override",
];

/// How the manifest names a host. Only an exact name can be let onto a private network.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Declared {
    ByWildcard,
    Exactly,
}

/// Parses a handler's request, refusing the parts that are the host's to set.
pub fn read(tool: &Tool, request: &Request) -> Result<Outbound, Failure> {
    let refuse = |why: String| denied("request_denied", why);
    let url = Url::parse(&request.url).map_err(|error| refuse(format!("not a URL: {error}")))?;
    let mut headers = HeaderMap::new();
    for (name, value) in &request.headers {
        let invalid = || refuse(format!("the header {name:?} is not valid HTTP"));
        let name = HeaderName::try_from(name).map_err(|_| invalid())?;
        if RESERVED_HEADERS.contains(&name.as_str()) || carries_credential(tool, &name) {
            return Err(refuse(format!("only the host may set the header `{name}`")));
        }
        let value = HeaderValue::try_from(value).map_err(|_| invalid())?;
        headers.try_append(name, value).map_err(|_| refuse("too many headers".to_owned()))?;
    }
    // The host must be able to read each reply, to take secrets out of it.
    headers.remove(ACCEPT_ENCODING);
    let size = size(request);
    if let Some(limit) = tool.max_egress_bytes.filter(|&limit| size as u64 > limit) {
        return Err(refuse(format!("the request is {size} bytes; max_egress_bytes is {limit}")));
    }
    Ok(Outbound { method: request.method, url, headers, body: request.body.clone() })
}

fn carries_credential(tool: &Tool, header: &HeaderName) -> bool {
    tool.credentials.iter().any(|credential| {
        matches!(&credential.injection, Injection::Header { name, .. } if header == name.as_str())
    })
}

/// The request line, headers and body, as HTTP/1.1 writes them.
fn size(Request { method, url, headers, body, .. }: &Request) -> usize {
    let line = method.as_str().len() + url.len() + "  HTTP/1.1\r\n".len();
    let headers = headers.iter().map(|(name, value)| name.len() + value.len() + ": \r\n".len());
    line + headers.sum::<usize>() + "\r\n".len() + body.as_ref().map_or(0, Vec::len)
}

/// Allows `url` only if it is among the tool's own targets and audiences.
pub fn judge(tool: &Tool, url: &Url) -> Result<Declared, Failure> {
    let refuse = |why: &str| denied("policy_denied", format!("{} {why}", tool.id));
    if !tool.has(Effect::Network) {
        return Err(refuse("does not declare the effect `network`"));
    }
    if !url.username().is_empty() || url.password().is_some() {
        return Err(denied("request_denied", "a URL may not hold a user name or password"));
    }
    let targets = tool.network_targets.iter().filter_map(|target| {
        matches(url, target.scheme.as_deref(), &target.host_pattern, target.port)
    });
    let audiences = tool.credentials.iter().filter_map(|it| audience_match(&it.audience, url));
    targets.chain(audiences).max().ok_or_else(|| {
        refuse(&format!("may not reach {}: its manifest does not declare it", origin(url)))
    })
}

pub fn in_audience(audience: &Audience, url: &Url) -> bool {
    audience_match(audience, url).is_some()
}

fn audience_match(audience: &Audience, url: &Url) -> Option<Declared> {
    matches(url, Some("https"), &audience.host, audience.port)
}

/// No scheme means either; no port means the scheme's own.
fn matches(url: &Url, scheme: Option<&str>, pattern: &str, port: Option<u16>) -> Option<Declared> {
    let scheme_fits = matches!(url.scheme(), "http" | "https")
        && scheme.is_none_or(|scheme| scheme == url.scheme());
    let port_fits = url.port() == port || (port.is_some() && url.port_or_known_default() == port);
    host_matches(pattern, url.host_str()?).filter(|_| scheme_fits && port_fits)
}

fn host_matches(pattern: &str, host: &str) -> Option<Declared> {
    match pattern.strip_prefix("*.") {
        Some(parent) => {
            let (label, rest) = host.split_once('.')?;
            (!label.is_empty() && rest.eq_ignore_ascii_case(parent)).then_some(Declared::ByWildcard)
        }
        None if pattern == "*" => Some(Declared::ByWildcard),
        None => pattern.eq_ignore_ascii_case(host).then_some(Declared::Exactly),
    }
}

fn origin(url: &Url) -> &str {
    &url[..url::Position::AfterPort]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fits(url: &str, pattern: &str, port: Option<u16>) -> bool {
        matches(&url.parse().unwrap(), Some("https"), pattern, port).is_some()
    }

    #[test]
    fn the_parsed_url_decides() {
        assert!(fits("https://API.example.com:443/x", "api.Example.com", None));
        assert!(fits("https://api.example.com/", "api.example.com", Some(443)));
        assert!(fits("https://api.example.com:8443/", "api.example.com", Some(8443)));
        for url in [
            "http://api.example.com/",
            "https://api.example.com:8443/",
            "https://api.example.com.other.test/",
            "https://other.test/api.example.com",
            "https://other.test#@api.example.com",
            "https://other.test\\@api.example.com",
            "https://xapi.example.com/",
        ] {
            assert!(!fits(url, "api.example.com", None), "{url}");
        }
        assert_eq!(matches(&"ftp://a.test".parse().unwrap(), None, "*", None), None);
    }

    #[test]
    fn a_wildcard_stands_for_one_label() {
        assert!(fits("https://a.example.com", "*.example.com", None));
        assert!(!fits("https://example.com", "*.example.com", None));
        assert!(!fits("https://a.b.example.com", "*.example.com", None));
    }
}
