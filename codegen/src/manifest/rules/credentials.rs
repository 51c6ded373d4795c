//! Rules that tie credentials to the recipes that supply them.

use std::collections::HashSet;

use super::unique;
use crate::Problems;
use crate::manifest::{Manifest, Node};

/// What the OAuth flow sets itself.
const FLOW_PARAMS: &[&str] = &[
    "state",
    "redirect_uri",
    "code",
    "code_challenge",
    "code_challenge_method",
    "client_id",
    "client_secret",
    "response_type",
    "scope",
];

pub(super) fn check(manifest: &Manifest, problems: &mut Problems) {
    let (auth, shared) = (manifest.root().get("auth"), manifest.root().get("credentials"));
    let mut vendors = HashSet::new();
    let mut shared_is_used = false;
    for tool in manifest.tools() {
        let credentials = manifest.credentials_of(&tool);
        unique(&credentials, "handle", problems);
        shared_is_used |= !tool.get(crate::manifest::credentials_key(manifest.is_v2())).exists()
            && !credentials.is_empty();
        for credential in &credentials {
            if manifest.is_v2() {
                v2_scopes(credential, problems);
            } else {
                vendors.insert(credential.get("vendor").text());
                supplied(credential, &auth, problems);
            }
        }
    }
    if shared.exists() && !shared_is_used {
        let help = "add \"use_secret\" to the `effects` of the tools that need them";
        problems.error(shared.key_place(), "no tool uses the package's credentials", help);
    }
    for (vendor, table) in auth.entries() {
        if !vendors.contains(vendor) && (shared_is_used || !shared.exists()) {
            let help = format!("give a credential `vendor = \"{vendor}\"`, or remove this table");
            problems.error(table.key_place(), format!("no credential uses `auth.{vendor}`"), help);
        }
        recipe(&table, problems);
    }
    recipe(&manifest.settings().get("upload").get("auth"), problems);
}

fn v2_scopes(credential: &Node, problems: &mut Problems) {
    let scopes = credential.get("provider_scopes");
    let from_account = credential.get("source").get("type").text() == "product_auth_account";
    if !scopes.items().is_empty() && !from_account {
        let help = "remove them, or set `source.type` to \"product_auth_account\"";
        problems.error(scopes.place(), "only an account has `provider_scopes`", help);
    }
}

fn supplied(credential: &Node, auth: &Node, problems: &mut Problems) {
    let vendor = credential.get("vendor");
    let (name, recipe) = (vendor.text(), auth.get(vendor.text()));
    if vendor.exists() && !recipe.exists() {
        let help = format!("add `[auth.{name}]`, with `method` \"api_key\" or \"oauth2_code\"");
        problems.error(vendor.place(), format!("nothing says how to sign in to `{name}`"), help);
    }
    match recipe.get("method").text() {
        "oauth2_code" => {
            let scopes = ["scopes", "read_only_scopes"].map(|key| credential.get(key).items());
            let allowed = recipe.get("scopes");
            for scope in scopes.iter().flatten().filter(|scope| !allowed.contains(scope.text())) {
                let help = format!("add it to the `scopes` of `auth.{name}`");
                problems.error(scope.place(), "sign-in never asks for this scope", help);
            }
        }
        "api_key" => has_field(&recipe, &credential.get("handle"), problems),
        _ => {}
    }
}

fn has_field(recipe: &Node, handle: &Node, problems: &mut Problems) {
    let fields = recipe.get("fields").items();
    if handle.exists() && !fields.iter().any(|field| field.get("handle").text() == handle.text()) {
        let message = format!("sign-in never asks for `{}`", handle.text());
        problems.error(handle.place(), message, "use the `handle` of one of the recipe's `fields`");
    }
}

fn recipe(recipe: &Node, problems: &mut Problems) {
    unique(&recipe.get("fields").items(), "handle", problems);
    has_field(recipe, &recipe.get("validation").get("inject").get("handle"), problems);
    for (name, param) in recipe.get("extra_authorize_params").entries() {
        if FLOW_PARAMS.contains(&name) || name == recipe.get("scope_param").text() {
            problems.error(param.key_place(), format!("sign-in sets `{name}` itself"), "remove it");
        }
    }
    let method = recipe.get("method");
    if method.text() == "device_link" {
        let help = "use \"oauth2_code\" or \"api_key\"";
        problems.warn(method.place(), "`device_link` needs code inside IronClaw", help);
    }
}
