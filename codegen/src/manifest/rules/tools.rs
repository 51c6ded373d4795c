//! Rules for a tool: its names, and that its effects match what it declares.

use std::collections::{HashMap, HashSet};

use capsmith::declaration::reserved;

use super::unique;
use crate::Problems;
use crate::manifest::{Manifest, Node, effects_of};
use crate::problems::nearest;

const DESCRIPTION_BYTES: usize = 4096;
const CLIENT_NAME_BYTES: usize = 64;

pub(super) fn check(manifest: &Manifest, problems: &mut Problems) {
    let tools = manifest.tools();
    unique(&tools, "id", problems);
    names(manifest, &tools, problems);
    hints(manifest, &tools, problems);
    for tool in &tools {
        description(tool, problems);
        effects(manifest, tool, problems);
        gates(&tool.get("origin_gate_matrix"), problems);
    }
}

fn names(manifest: &Manifest, tools: &[Node], problems: &mut Problems) {
    let package = manifest.id();
    let mut taken = HashMap::new();
    for tool in tools.iter().filter(|tool| tool.get("id").exists() && !package.is_empty()) {
        let id = tool.get("id");
        let Some(name) = manifest.name_of(tool) else {
            let name = id.text().rsplit('.').next().unwrap_or_default();
            let message = format!("a tool's id must start with `{package}.`");
            problems.error(id.place(), message, format!("write `{package}.{name}`"));
            continue;
        };
        // The command line and MCP both give up the difference between `.`, `_` and `-`.
        let command = name.replace(['.', '_'], "-");
        if reserved::VERBS.contains(&command.as_str()) {
            let message = format!("`{command}` is a verb of every package's command line");
            problems.error(id.place(), message, "give the tool another name");
        }
        if let Some(other) = taken.insert(command, name).filter(|other| *other != name) {
            let message = format!("`{name}` and `{other}` are one name in Rust, MCP and the shell");
            problems.error(id.place(), message, "make them differ in more than punctuation");
        }
        if name.len() > CLIENT_NAME_BYTES {
            let message = format!("MCP clients refuse a name of over {CLIENT_NAME_BYTES} bytes");
            problems.error(id.place(), message, "shorten it");
        } else if id.text().replace('.', "__").len() > CLIENT_NAME_BYTES {
            let message = "IronClaw will show the model a digest in place of this long name";
            problems.warn(id.place(), message, "shorten it to 64 bytes, counting each dot as two");
        }
    }
}

fn hints(manifest: &Manifest, tools: &[Node], problems: &mut Problems) {
    let names: HashSet<_> = tools.iter().filter_map(|tool| manifest.name_of(tool)).collect();
    let listed = ["additive", "idempotent"].map(|list| manifest.settings().get(list).items());
    for name in listed.iter().flatten().filter(|name| !names.contains(name.text())) {
        let help = nearest(name.text(), names.iter().copied()).map_or_else(
            || "list tools by the part of their id after the package".to_owned(),
            |meant| format!("did you mean `{meant}`?"),
        );
        problems.error(name.place(), format!("there is no tool `{}`", name.text()), help);
    }
}

fn description(tool: &Node, problems: &mut Problems) {
    let node = tool.get("description");
    let is_blank = node.value().and_then(|it| it.as_str()).is_some_and(|it| it.trim().is_empty());
    // IronClaw describes its standard operations itself.
    if is_blank && !tool.get("standard_op").exists() {
        problems.error(node.place(), "the description is blank", "tell a model what the tool does");
    }
    if node.text().len() > DESCRIPTION_BYTES {
        let message = format!("IronClaw takes at most {DESCRIPTION_BYTES} bytes of description");
        problems.error(node.place(), message, "move the detail to the prompt page or the schema");
    }
    if node.text().contains(|c: char| c.is_control() && !matches!(c, '\r' | '\n' | '\t')) {
        problems.error(node.place(), "the description has a control character", "remove it");
    }
}

fn effects(manifest: &Manifest, tool: &Node, problems: &mut Problems) {
    let (effects, targets) = (tool.get("effects"), tool.get("network_targets"));
    let has_credentials = !manifest.credentials_of(tool).is_empty();
    let has_targets = !targets.items().is_empty();
    let mut needs = |because: bool, what: &str, effect: &str| {
        if because && !effects.contains(effect) {
            let message = format!("a tool with {what} needs the effect `{effect}`");
            problems.error(effects.place(), message, format!("add \"{effect}\" to `effects`"));
        }
    };
    needs(has_credentials, "credentials", "use_secret");
    needs(has_credentials, "credentials", "network");
    needs(has_targets, "`network_targets`", "network");

    if effects.contains("use_secret") && !has_credentials {
        let help = "add `[[credentials]]` to the package or to this tool, or remove the effect";
        problems.error(effects.place(), "`use_secret` needs a credential", help);
    } else if effects.contains("network") && !has_credentials && !has_targets {
        let help = "add `network_targets = [{ scheme = \"https\", host_pattern = \"...\" }]`";
        problems.error(effects.place(), "`network` needs a host to reach", help);
    }
    let permission = tool.get("default_permission");
    if let Some(effect) = effects_of(tool).into_iter().find(|effect| effect.needs_approval())
        && permission.text() == "allow"
    {
        let message = format!("the effect `{effect}` needs an approval on every call");
        problems.warn(permission.place(), message, "it is treated as \"ask\"; write that");
    }
}

fn gates(matrix: &Node, problems: &mut Problems) {
    if matrix.exists() && matrix.entries().iter().all(|(_, gate)| gate.text() == "forbidden") {
        let help = "set `loop_run = \"gated_unless_granted\"`, or remove the matrix to get that";
        problems.warn(matrix.place(), "IronClaw will deny every call of this tool", help);
    }
}
