//! `tools`: what a package can do and reach, shown before any of it runs.

use capsmith::declaration::{Credential, Tool};
use capsmith::{Declaration, Failure};

use crate::command::subcommands;
use crate::output;
use crate::terminal::{BOLD, DIM, one_line, summary};

pub fn run(declaration: &Declaration) -> Result<(), Failure> {
    let json = serde_json::to_string(declaration).expect("a declaration is JSON");
    output::result_as(&json, || {
        let Declaration { id, version, description, .. } = declaration;
        let title = one_line(format_args!("{id} {version}"));
        let mut text = format!("{BOLD}{title}{BOLD:#}  {}\n", summary(description));
        for (tool, name) in subcommands(declaration) {
            text += &format!("\n{BOLD}{}{BOLD:#}  {}\n", name.shown, summary(&tool.description));
            for (label, fact) in facts(tool) {
                text += &format!("  {DIM}{label:<11}{DIM:#}{}\n", one_line(fact));
            }
        }
        text
    })
}

fn facts(tool: &Tool) -> Vec<(&'static str, String)> {
    let effects: Vec<_> = tool.effects.iter().map(ToString::to_string).collect();
    let targets = tool.network_targets.iter().map(|to| authority(&to.host_pattern, to.port));
    let mut hosts: Vec<_> = targets.chain(tool.credentials.iter().map(audience)).collect();
    hosts.sort();
    hosts.dedup();
    let listed = |all: Vec<String>| if all.is_empty() { "none".to_owned() } else { all.join(", ") };
    let mut facts = vec![
        ("effects", listed(effects)),
        ("permission", tool.default_permission.to_string()),
        ("hosts", listed(hosts)),
    ];
    for credential in &tool.credentials {
        let optional = if credential.required { "" } else { " (optional)" };
        let sent = format!("{}, sent to {}{optional}", credential.handle, audience(credential));
        facts.push(("credential", sent));
        facts.extend(credential.scopes.iter().map(|scope| ("  scope", scope.clone())));
    }
    facts
}

fn audience(credential: &Credential) -> String {
    authority(&credential.audience.host, credential.audience.port)
}

fn authority(host: &str, port: Option<u16>) -> String {
    port.map_or_else(|| host.to_owned(), |port| format!("{host}:{port}"))
}
