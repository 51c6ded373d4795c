//! The rules that span several keys, including those that IronClaw only finds at call time.

mod credentials;
mod tools;
mod upload;

use std::collections::HashSet;

pub use upload::is_reserved_id;

use super::{Manifest, Node};
use crate::Problems;

pub(super) fn check(manifest: &Manifest, problems: &mut Problems) {
    package(manifest, problems);
    tools::check(manifest, problems);
    credentials::check(manifest, problems);
    upload::check(manifest, problems);
}

fn package(manifest: &Manifest, problems: &mut Problems) {
    let root = manifest.root();
    for key in ["mcp", "channel", "memory", "hooks"].map(|key| root.get(key)) {
        if key.exists() {
            let message = format!("`{}` has nothing to do with WASM tools", key.key());
            problems.warn(key.key_place(), message, "it is left out of bundles; remove it");
        }
    }
    let kind = root.get("runtime").get("kind");
    if kind.exists() && kind.text() != "wasm" {
        let help = "bundles get a `wasm` runtime instead; remove this table";
        problems.warn(kind.place(), "capsmith builds only the runtime `wasm`", help);
    }
    let module = root.get("runtime").get("module");
    if manifest.is_v2() && module.text().contains(' ') {
        problems.error(module.place(), "a v2 module path cannot have spaces", "rename the module");
    }
    let apis = root.get("host_api");
    let provides_tools = |api: &Node| {
        api.get("id").text() == super::expand::PROVIDER_API
            && api.get("section").text() == super::expand::PROVIDER_SECTION
    };
    if apis.exists() && !apis.items().iter().any(provides_tools) {
        let help = "remove `host_api`, and bundles get the right one";
        problems.error(apis.place(), "`host_api` does not declare this manifest's tools", help);
    }
    unique(&root.get("admin_configuration").get("fields").items(), "handle", problems);
}

/// Reports each table whose `key` an earlier one has too.
fn unique(tables: &[Node], key: &str, problems: &mut Problems) {
    let mut seen = HashSet::new();
    for value in tables.iter().map(|table| table.get(key)).filter(Node::exists) {
        if !seen.insert(value.text()) {
            let message = format!("the {key} `{}` is used twice", value.text());
            problems.error(value.place(), message, format!("give each its own {key}"));
        }
    }
}
