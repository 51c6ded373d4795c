//! The request that a redirect asks for.

use capsmith::http::Method;
use reqwest::header::{CONTENT_TYPE, HeaderMap, LOCATION};

use super::{Outbound, Reply};
use crate::redact::Redactor;

pub const MOST: usize = 5;

/// The next hop, if `reply` is a redirect. `request` is the handler's, without credentials.
pub fn next(
    request: &Outbound,
    reply: &Reply,
    strict: bool,
    redactor: &Redactor,
) -> Option<Outbound> {
    let method = match (reply.status.as_u16(), request.method) {
        (301..=303, _) if strict => Method::Get,
        (301 | 302, Method::Post) => Method::Get,
        (303, method) if !method.is_read() => Method::Get,
        (301..=303 | 307 | 308, method) => method,
        _ => return None,
    };
    let location = String::from_utf8_lossy(reply.headers.get(LOCATION)?.as_bytes());
    let mut url = request.url.join(&location).ok()?;
    let same_origin = url.origin() == request.url.origin();
    if !same_origin {
        // A service that echoes the query would otherwise carry the secret elsewhere.
        url = request.url.join(&redactor.text(location.into_owned())).ok()?;
    }
    if strict {
        return Some(Outbound { method, url, headers: HeaderMap::new(), body: None });
    }
    let body = request.body.clone().filter(|_| method == request.method);
    let kept = request
        .headers
        .iter()
        .filter(|&(name, _)| if name == CONTENT_TYPE { body.is_some() } else { same_origin });
    let headers = kept.map(|(name, value)| (name.clone(), value.clone())).collect();
    Some(Outbound { method, url, headers, body })
}
