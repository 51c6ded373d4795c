//! The text that declares a new tool in a manifest.

use anyhow::{Result, ensure};
use capsmith::declaration::{Credential, Injection};
use toml::{Table, Value};

use super::Options;
use super::access::Host;
use super::names::Names;

const V2_TOOLS: &str = "capability_provider.tools.capabilities";

/// What to add to the end of `manifest`, whose tools so far have the credentials `known`.
pub fn entry(options: &Options, manifest: &Table, known: &[Credential]) -> Result<String> {
    let Options { names, host, auth, .. } = options;
    let is_v2 = manifest.contains_key("capability_provider");
    // Version 3 adds this effect by itself.
    let mut effects = if is_v2 { vec!["dispatch_capability"] } else { Vec::new() };
    effects.extend(host.as_ref().map(|_| "network"));
    effects.extend(auth.as_ref().map(|_| "use_secret"));
    let description = if host.is_some() { "Fetch an item by its id." } else { "Greet someone." };
    let access = match (host, auth) {
        (None, _) => String::new(),
        (Some(host), None) => format!("network_targets = [{}]\n", host.table("host_pattern")),
        (Some(host), Some(injection)) => credential(names, host, injection, known, is_v2)?,
    };
    let (Names { package, tool }, tools) = (names, if is_v2 { V2_TOOLS } else { "tools" });
    Ok(format!(
        "\n[[{tools}]]\nid = \"{package}.{tool}\"\ndescription = \"{description}\"\n\
         effects = {}\ndefault_permission = \"ask\"\n{access}",
        Value::from(effects)
    ))
}

/// The key that the package already sends to `host` in this way, or else a new one.
fn credential(
    Names { package, tool }: &Names,
    host: &Host,
    injection: &Injection,
    known: &[Credential],
    is_v2: bool,
) -> Result<String> {
    // A v2 credential with a vendor has a longer form than the one written here.
    let same = known.iter().find(|known| {
        known.audience == host.0 && known.injection == *injection && known.vendor.is_none() == is_v2
    });
    let vendor = if known.is_empty() { package.clone() } else { format!("{package}-{tool}") };
    let vendor = same.and_then(|same| same.vendor.clone()).unwrap_or(vendor);
    let new_handle = || format!("{}_api_key", vendor.replace('-', "_"));
    let handle = same.map_or_else(new_handle, |same| same.handle.clone());
    let is_free = same.is_some() || known.iter().all(|known| known.handle != handle);
    ensure!(is_free, "the handle `{handle}` is in use for another host: pick another tool name");

    let injection = Value::try_from(injection)?;
    if is_v2 {
        return Ok(format!(
            "\n[[{V2_TOOLS}.runtime_credentials]]\nhandle = \"{handle}\"\n\
             audience = {}\ntarget = {injection}\n",
            host.table("host_pattern")
        ));
    }
    let rest = match same {
        Some(same) if same.scopes.is_empty() => String::new(),
        Some(same) => format!("scopes = {}\n", Value::from(same.scopes.clone())),
        None => format!(
            "\n[auth.{vendor}]\nmethod = \"api_key\"\ndisplay_name = \"{host}\"\n\
             fields = [{{ handle = \"{handle}\", label = \"API key\" }}]\n"
        ),
    };
    Ok(format!(
        "\n[[tools.credentials]]\nhandle = \"{handle}\"\nvendor = \"{vendor}\"\n\
         audience = {}\ninjection = {injection}\n{rest}",
        host.table("host")
    ))
}
