//! The rules that IronClaw applies to a guest's HTTP, beyond ours.

use std::time::Duration;

use capsmith::Failure;
use percent_encoding::percent_decode_str;

use super::{Outbound, denied, leak};
use crate::{Limits, redact};

pub const REDIRECTS: usize = 3;

const SENSITIVE_WORDS: [&str; 5] = ["auth", "token", "secret", "credential", "password"];
const SENSITIVE_HEADERS: [&str; 3] = ["cookie", "api-key", "x-api-key"];
const SENSITIVE_PARAMETERS: [&str; 8] =
    ["key", "api_key", "apikey", "api-key", "app_key", "client_id", "sig", "signature"];
const AUTH_SCHEMES: [&str; 7] =
    ["bearer", "basic", "token", "digest", "hoba", "mutual", "aws4-hmac-sha256"];

pub fn limits(ours: &Limits) -> Limits {
    Limits {
        reply_bytes: ours.reply_bytes.min(10 * 1024 * 1024),
        request_time: ours.request_time.min(Duration::from_secs(30)),
        ..*ours
    }
}

/// Whether IronClaw takes this lower-case header name for a credential's.
pub fn is_sensitive(header: &str) -> bool {
    SENSITIVE_HEADERS.contains(&header) || has_sensitive_word(header)
}

fn has_sensitive_word(name: &str) -> bool {
    SENSITIVE_WORDS.iter().any(|word| name.contains(word))
}

pub fn check_request(request: &Outbound, refused_before: bool) -> Result<(), Failure> {
    let refuse = |what: &str| Err(denied("request_denied", format!("IronClaw refuses {what}")));
    if refused_before {
        return refuse("every request of a call once it has refused one");
    }
    for (name, value) in &request.headers {
        if is_sensitive(name.as_str()) {
            return refuse(&format!("a header named `{name}`"));
        }
        let value = String::from_utf8_lossy(value.as_bytes()).to_ascii_lowercase();
        if value.trim_start().split_once(' ').is_some_and(|(it, _)| AUTH_SCHEMES.contains(&it)) {
            return refuse(&format!("the header `{name}`: its value looks like a credential"));
        }
    }
    for (name, _) in request.url.query_pairs() {
        let lower = name.to_ascii_lowercase();
        if SENSITIVE_PARAMETERS.contains(&lower.as_str()) || has_sensitive_word(&lower) {
            return refuse(&format!("a query parameter named `{name}`"));
        }
    }
    let url: Vec<u8> = percent_decode_str(request.url.as_str()).collect();
    let headers = request.headers.values().map(|value| value.as_bytes());
    if headers.chain([&*url]).chain(request.body.as_deref()).any(leak::holds_key) {
        return refuse("a request that holds text shaped like an API key or a private key");
    }
    Ok(())
}

pub fn filter_reply(body: Vec<u8>) -> Result<Vec<u8>, Failure> {
    if leak::holds_key(&body) {
        let message =
            "IronClaw blocks a reply that holds text shaped like an API key or a private key";
        return Err(Failure::operation("response_error", message));
    }
    let tokens = leak::tokens(&body);
    Ok(redact::mask(body, tokens))
}
