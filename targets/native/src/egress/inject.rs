//! Puts a secret where its credential says.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use capsmith::Failure;
use capsmith::declaration::{Credential, Injection};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::header::{HeaderName, HeaderValue};
use serde_json::Value;
use url::{Url, form_urlencoded};

use super::{Outbound, denied};
use crate::auth::Found;
use crate::redact::Redactor;

/// What a path segment must escape. Bot tokens need their colon as it is.
const IN_SEGMENT: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b':');

/// Adds the secret to `request`, and teaches it to `redactor`.
///
/// A `redirected` request was shaped by the service, and need not have a place for it.
pub fn add(
    request: &mut Outbound,
    credential: &Credential,
    found: &Found,
    redirected: bool,
    redactor: &mut Redactor,
) -> Result<(), Failure> {
    let secret = found.secret.expose();
    let placed = match &credential.injection {
        Injection::Header { name, prefix } => {
            let prefix = prefix.as_deref().unwrap_or_default();
            redactor.learn(prefix, secret);
            header(request, name, &format!("{prefix}{secret}"))
        }
        Injection::Basic { username } => {
            let encoded = BASE64_STANDARD.encode(format!("{username}:{secret}"));
            redactor.learn(&format!("{username}:"), secret);
            redactor.learn("Basic ", &encoded);
            header(request, "authorization", &format!("Basic {encoded}"))
        }
        Injection::QueryParam { name } => {
            redactor.learn(&format!("{name}="), secret);
            query(&mut request.url, name, secret);
            Ok(())
        }
        Injection::PathPlaceholder { placeholder } => {
            redactor.learn("", secret);
            path(&mut request.url, placeholder, secret)
        }
        Injection::BodyJsonPointer { pointer, post_injection_body_limit_bytes: limit } => {
            redactor.learn("", secret);
            body(request, pointer, *limit, secret)
        }
        Injection::VapidAuthorization => Err("only IronClaw can sign VAPID requests".to_owned()),
    };
    let billed = found.quota_project.as_ref();
    let billed = billed.map_or(Ok(()), |project| header(request, "x-goog-user-project", project));
    match placed.and(billed) {
        Err(why) if !redirected => {
            Err(denied("request_denied", format!("cannot add `{}`: {why}", credential.handle)))
        }
        _ => Ok(()),
    }
}

fn header(request: &mut Outbound, name: &str, value: &str) -> Result<(), String> {
    let name = HeaderName::try_from(name).map_err(|_| format!("{name:?} is no header name"))?;
    let mut value = HeaderValue::try_from(value)
        .map_err(|_| "its value holds a line break or another control character")?;
    value.set_sensitive(true);
    request.headers.try_insert(name, value).map(drop).map_err(|error| error.to_string())
}

/// Replaces any parameter called `name`, and leaves the others exactly as they were written.
fn query(url: &mut Url, name: &str, secret: &str) {
    let is_other =
        |pair: &&str| form_urlencoded::parse(pair.as_bytes()).any(|(other, _)| other != name);
    let others: Vec<_> = url.query().unwrap_or_default().split('&').filter(is_other).collect();
    let others = others.join("&");
    url.set_query(Some(&others));
    url.query_pairs_mut().append_pair(name, secret);
}

/// Fills the one segment that is `placeholder`, or the one `{placeholder}` within a segment.
fn path(url: &mut Url, placeholder: &str, secret: &str) -> Result<(), String> {
    let braced = format!("%7B{placeholder}%7D");
    let bare = url.path().split('/').filter(|&segment| segment == placeholder).count();
    if bare + url.path().matches(&braced).count() != 1 {
        return Err(format!("the URL's path must hold `{placeholder}` exactly once"));
    }
    let secret = utf8_percent_encode(secret, IN_SEGMENT).to_string();
    let filled = url.path().split('/').map(|segment| {
        if segment == placeholder { secret.clone() } else { segment.replace(&braced, &secret) }
    });
    url.set_path(&filled.collect::<Vec<_>>().join("/"));
    Ok(())
}

fn body(
    request: &mut Outbound,
    pointer: &str,
    limit: Option<u64>,
    secret: &str,
) -> Result<(), String> {
    let mut json: Value = serde_json::from_slice(request.body.as_deref().unwrap_or_default())
        .map_err(|_| "the request's body is not JSON")?;
    let (parent, key) = pointer.rsplit_once('/').unwrap_or_default();
    let object = json.pointer_mut(parent).and_then(Value::as_object_mut);
    let object = object.ok_or_else(|| format!("the body has no object to hold `{pointer}`"))?;
    object.insert(key.replace("~1", "/").replace("~0", "~"), secret.into());
    let body = json.to_string().into_bytes();
    if let Some(limit) = limit.filter(|&limit| body.len() as u64 > limit) {
        return Err(format!("with it, the body is over the manifest's limit of {limit} bytes"));
    }
    request.body = Some(body);
    Ok(())
}
