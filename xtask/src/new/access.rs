//! `--host` and `--auth`, as they are typed.

use std::fmt;

use anyhow::{Result, bail};
use capsmith::declaration::{Audience, Injection};

/// An HTTPS host, with its port if that is not the usual one.
#[derive(Clone)]
pub struct Host(pub Audience);

impl Host {
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.to_ascii_lowercase();
        let address = text.strip_prefix("https://").unwrap_or(&text).trim_end_matches('/');
        let (host, port) = address.split_once(':').unwrap_or((address, "443"));
        let is_plain = host.chars().all(|c| c.is_ascii_alphanumeric() || ".-".contains(c));
        match port.parse() {
            Ok(port) if is_plain && !host.is_empty() => {
                Ok(Self(Audience { host: host.into(), port: (port != 443).then_some(port) }))
            }
            _ => bail!("give an HTTPS host with no path, such as api.example.com"),
        }
    }

    /// As an inline table, whose key for the name is `key`.
    pub fn table(&self, key: &str) -> String {
        let port = self.0.port.map(|port| format!(", port = {port}")).unwrap_or_default();
        format!("{{ scheme = \"https\", {key} = \"{}\"{port} }}", self.0.host)
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.host)?;
        self.0.port.map_or(Ok(()), |port| write!(f, ":{port}"))
    }
}

pub fn parse_auth(text: &str) -> Result<Injection> {
    let header = |name: &str, prefix: Option<&str>| Injection::Header {
        name: name.to_ascii_lowercase(),
        prefix: prefix.map(Into::into),
    };
    Ok(match text.split_once(':') {
        None if text == "bearer" => header("authorization", Some("Bearer ")),
        Some(("header", name)) => header(name, None),
        Some(("query", name)) => Injection::QueryParam { name: name.into() },
        Some(("basic", user)) => Injection::Basic { username: user.into() },
        _ => bail!("say where the key goes: bearer, header:NAME, query:NAME or basic:USER"),
    })
}
