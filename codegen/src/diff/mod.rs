//! What changed in a contract, and whether it breaks callers or widens what a tool may do.

mod schemas;

use std::collections::BTreeSet;

use capsmith::Declaration;
use capsmith::declaration::{Effect, Recipe, Tool, Visibility};

/// One difference between two declarations.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Change {
    /// Whether it can break a caller, or lets a tool do more than its users agreed to.
    pub breaking: bool,
    pub text: String,
}

/// The changes from `old` to `new`. What cannot be shown to be safe counts as breaking.
pub fn diff(old: &Declaration, new: &Declaration) -> Vec<Change> {
    let mut changes = Vec::new();
    let mut package = Changes { subject: &new.id, list: &mut changes };
    package.widened(&sign_in_reach(old), &sign_in_reach(new));
    if old.lenient && !new.lenient {
        package.add(true, "params that are no object are now refused");
    }
    for gone in old.tools.iter().filter(|tool| new.tool(&tool.name).is_none()) {
        Changes { subject: &gone.id, list: &mut changes }.add(true, "the tool is removed");
    }
    let known_powers: BTreeSet<_> = old.tools.iter().flat_map(powers).collect();
    for tool in &new.tools {
        let mut changes = Changes { subject: &tool.id, list: &mut changes };
        match old.tool(&tool.name) {
            Some(before) => changes.tool(before, tool),
            None => {
                changes.add(false, "the tool is new");
                changes
                    .widened(&known_powers, &known_powers.union(&powers(tool)).cloned().collect());
            }
        }
    }
    changes
}

struct Changes<'a> {
    subject: &'a str,
    list: &'a mut Vec<Change>,
}

impl Changes<'_> {
    fn add(&mut self, breaking: bool, text: impl std::fmt::Display) {
        self.list.push(Change { breaking, text: format!("{}: {text}", self.subject) });
    }

    fn widened(&mut self, old: &BTreeSet<String>, new: &BTreeSet<String>) {
        new.difference(old).for_each(|power| self.add(true, format!("new {power}")));
        old.difference(new).for_each(|power| self.add(false, format!("no longer has {power}")));
    }

    fn tool(&mut self, old: &Tool, new: &Tool) {
        self.widened(&powers(old), &powers(new));
        let (was, is) = (old.default_permission, new.default_permission);
        // Looser widens what the tool may do; stricter refuses callers that worked.
        if was != is {
            self.add(true, format!("the permission changed from {was} to {is}"));
        }
        let (was, is) = (old.visibility, new.visibility);
        if was != is {
            let breaking = was == Visibility::Model || is == Visibility::Model;
            self.add(breaking, format!("the visibility changed from {was} to {is}"));
        }
        if old.max_egress_bytes != new.max_egress_bytes {
            self.add(true, "`max_egress_bytes` changed");
        }
        schemas::inputs(&old.input_schema, &new.input_schema, self);
        match (&old.output_schema, &new.output_schema) {
            (Some(old), Some(new)) => schemas::outputs(old, new, self),
            (Some(_), None) => self.add(true, "the output schema is removed"),
            (None, Some(_)) => self.add(false, "the output schema is new"),
            (None, None) => {}
        }
    }
}

/// Each thing that a tool may do, in words.
fn powers(tool: &Tool) -> BTreeSet<String> {
    let port = |port: Option<u16>| port.map(|port| format!(":{port}")).unwrap_or_default();
    let effects = tool.effects.iter().filter(|effect| **effect != Effect::DispatchCapability);
    let mut powers: BTreeSet<_> = effects.map(|effect| format!("effect `{effect}`")).collect();
    for target in &tool.network_targets {
        let scheme = target.scheme.as_deref().unwrap_or("*");
        powers.insert(format!("host {scheme}://{}{}", target.host_pattern, port(target.port)));
    }
    for credential in &tool.credentials {
        let host =
            format!("https://{}{}", credential.audience.host, port(credential.audience.port));
        let need = if credential.required { "required" } else { "optional" };
        let vendor = credential.vendor.as_deref().unwrap_or("the operator");
        powers
            .insert(format!("{need} credential `{}` from {vendor} for {host}", credential.handle));
        powers.insert(format!("host {host}"));
        powers.extend(credential.scopes.iter().map(|scope| format!("scope {scope}")));
    }
    powers
}

/// What signing in asks for, and where it sends secrets.
fn sign_in_reach(package: &Declaration) -> BTreeSet<String> {
    let mut reach = BTreeSet::new();
    for recipe in package.auth.values() {
        if let Recipe::Oauth2Code(oauth) = recipe {
            let endpoints = [&oauth.authorization_endpoint, &oauth.token_endpoint].into_iter();
            let endpoints = endpoints.chain(oauth.revoke.iter().map(|revoke| &revoke.endpoint));
            reach.extend(endpoints.map(|url| format!("sign-in endpoint {url}")));
            reach.extend(oauth.scopes.iter().map(|scope| format!("sign-in scope {scope}")));
        }
    }
    reach
}
