//! `--host` and `--auth`, and the manifest entry that they make.

use std::fmt;

use anyhow::{Result, bail, ensure};
use capsmith::Declaration;
use capsmith::declaration::{Audience, Injection};
use toml::Value;

use super::names::Names;

/// An HTTPS host, with its port if that is not the usual one.
#[derive(Clone)]
pub struct Host(Audience);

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
    fn table(&self, key: &str) -> String {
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

/// The text that declares a new tool in a manifest that declares `package` so far.
pub fn entry(
    names: &Names,
    host: Option<&Host>,
    auth: Option<&Injection>,
    package: Option<&Declaration>,
) -> Result<String> {
    let (description, effects, access) = match (host, auth) {
        (None, _) => ("Greet someone by name.", "", String::new()),
        (Some(host), None) => {
            let targets = format!("network_targets = [{}]\n", host.table("host_pattern"));
            ("Fetch an item by its id.", r#""network""#, targets)
        }
        (Some(host), Some(injection)) => {
            let credential = credential(names, host, injection, package)?;
            ("Fetch an item by its id.", r#""network", "use_secret""#, credential)
        }
    };
    let Names { package, tool } = names;
    Ok(format!(
        "\n[[tools]]\nid = \"{package}.{tool}\"\ndescription = \"{description}\"\n\
         effects = [{effects}]\ndefault_permission = \"ask\"\n{access}"
    ))
}

/// The key that the package already sends to `host` in this way, or else a new one.
fn credential(
    names: &Names,
    host: &Host,
    injection: &Injection,
    package: Option<&Declaration>,
) -> Result<String> {
    let tools = package.iter().flat_map(|package| &package.tools);
    let known: Vec<_> = tools.flat_map(|tool| &tool.credentials).collect();
    let table = |handle: &str, vendor: &str| -> Result<String> {
        Ok(format!(
            "\n[[tools.credentials]]\nhandle = \"{handle}\"\nvendor = \"{vendor}\"\n\
             audience = {}\ninjection = {}\n",
            host.table("host"),
            Value::try_from(injection)?
        ))
    };
    let same = known.iter().find(|known| known.audience == host.0 && known.injection == *injection);
    if let Some((same, vendor)) = same.and_then(|same| Some((same, same.vendor.as_ref()?))) {
        let mut text = table(&same.handle, vendor)?;
        if !same.scopes.is_empty() {
            text += &format!("scopes = {}\n", Value::from(same.scopes.clone()));
        }
        return Ok(text);
    }

    let Names { package, tool } = names;
    let vendor = if known.is_empty() { package.clone() } else { format!("{package}-{tool}") };
    let handle = format!("{}_api_key", vendor.replace('-', "_"));
    let taken = known.iter().any(|known| known.handle == handle);
    ensure!(!taken, "the handle `{handle}` is in use for another host: pick another tool name");
    Ok(format!(
        "{}\n[auth.{vendor}]\nmethod = \"api_key\"\ndisplay_name = \"{host}\"\n\
         fields = [{{ handle = \"{handle}\", label = \"API key\" }}]\n",
        table(&handle, &vendor)?
    ))
}
