//! The manifest of an MCP bundle, from which a desktop client installs a server and asks for its keys.

use std::collections::BTreeMap;

use capsmith::Declaration;
use capsmith::declaration::{Permission, Recipe, Visibility, secret_variable};
use capsmith_codegen::Source;
use serde_json::{Value, json};

pub fn manifest(source: &Source, entry_point: &str, triple: &str) -> Value {
    let Source { declaration, settings, .. } = source;
    let questions = questions(declaration);
    let env: BTreeMap<_, _> = questions
        .keys()
        .map(|handle| (secret_variable(handle), format!("${{user_config.{handle}}}")))
        .collect();
    let tools = declaration.tools.iter().filter(|tool| {
        tool.visibility == Visibility::Model && tool.default_permission != Permission::Deny
    });
    let tools = tools.map(|tool| json!({"name": tool.mcp_name(), "description": tool.description}));
    json!({
        "manifest_version": "0.3",
        "name": declaration.id,
        "display_name": declaration.name,
        "version": declaration.version,
        "description": declaration.description,
        "author": {"name": settings.author.as_ref().unwrap_or(&declaration.name)},
        "privacy_policies": settings.privacy_policies,
        "compatibility": {"platforms": [platform(triple)]},
        "server": {
            "type": "binary",
            "entry_point": entry_point,
            "mcp_config": {
                "command": format!("${{__dirname}}/{entry_point}"),
                "args": ["mcp"],
                "env": env,
            },
        },
        "tools": tools.collect::<Vec<_>>(),
        "user_config": questions,
    })
}

/// What signing in needs, by handle.
fn questions(declaration: &Declaration) -> BTreeMap<&str, Value> {
    let mut questions = BTreeMap::new();
    let credentials = || declaration.tools.iter().flat_map(|tool| &tool.credentials);
    for credential in credentials() {
        let mut ask = |handle, title: &str, help: [&Option<String>; 2]| {
            let mut peers = credentials().filter(|peer| peer.vendor == credential.vendor);
            let required = peers.any(|peer| peer.required);
            questions.insert(handle, question(title, help, required));
        };
        match credential.vendor.as_ref().and_then(|vendor| declaration.auth.get(vendor)) {
            Some(Recipe::ApiKey(key)) => {
                for field in &key.fields {
                    ask(field.handle.as_str(), &field.label, [&key.instructions, &key.setup_url]);
                }
            }
            Some(Recipe::Oauth2Code(oauth)) => {
                let Some(client) = &oauth.client_credentials else { continue };
                let (vendor, help) = (&oauth.display_name, [&oauth.instructions, &oauth.setup_url]);
                ask(&client.client_id_handle, &format!("{vendor}: OAuth client ID"), help);
                if let Some(handle) = &client.client_secret_handle {
                    ask(handle, &format!("{vendor}: OAuth client secret"), help);
                }
            }
            Some(Recipe::DeviceLink { .. }) => {}
            None => ask(&credential.handle, &credential.handle, [&None, &None]),
        }
    }
    questions
}

fn question(title: &str, help: [&Option<String>; 2], required: bool) -> Value {
    let help: Vec<_> = help.into_iter().flatten().map(String::as_str).collect();
    let mut question = json!({
        "type": "string",
        "title": title,
        "description": if help.is_empty() { title.to_owned() } else { help.join(" ") },
        "sensitive": true,
        "required": required,
    });
    if !required {
        // With no default, a blank answer leaves the text `${user_config.KEY}` in the variable.
        question["default"] = "".into();
    }
    question
}

/// The system as Node.js names it.
fn platform(triple: &str) -> &'static str {
    match triple {
        _ if triple.contains("-windows") => "win32",
        _ if triple.contains("-apple") => "darwin",
        _ => "linux",
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::Scratch;

    const MANIFEST: &str = "capabilities/notes/manifest.toml";

    fn keyed() -> Scratch {
        Scratch::with("notes.add --host api.example.com --auth bearer")
    }

    fn manifest_of(scratch: &Scratch) -> Value {
        manifest(&scratch.source("notes"), "server/notes.exe", "x86_64-pc-windows-msvc")
    }

    #[test]
    fn an_api_key_is_asked_for_and_passed_on() {
        let manifest = manifest_of(&keyed());
        let start = json!({
            "command": "${__dirname}/server/notes.exe",
            "args": ["mcp"],
            "env": {"CAPSMITH_SECRET_NOTES_API_KEY": "${user_config.notes_api_key}"},
        });
        assert_eq!(manifest["server"]["mcp_config"], start);
        let question = &manifest["user_config"]["notes_api_key"];
        assert_eq!([&question["sensitive"], &question["required"]], [true, true]);
        assert_eq!(manifest["compatibility"]["platforms"], json!(["win32"]));
    }

    #[test]
    fn a_tool_that_the_server_does_not_offer_is_not_listed() {
        let scratch = keyed();
        assert_eq!(manifest_of(&scratch)["tools"][0]["name"], "add");
        scratch.edit(MANIFEST, "\"ask\"", "\"deny\"");
        assert_eq!(manifest_of(&scratch)["tools"], json!([]));
    }

    #[test]
    fn an_optional_key_may_be_left_blank() {
        let scratch = keyed();
        scratch.edit(MANIFEST, "vendor =", "required = false\nvendor =");
        let question = &manifest_of(&scratch)["user_config"]["notes_api_key"];
        assert_eq!([&question["required"], &question["default"]], [&json!(false), &json!("")]);
    }

    #[test]
    fn oauth_asks_for_the_client_and_not_for_a_token() {
        let scratch = keyed();
        scratch.edit(MANIFEST, "\"api_key\"", "\"oauth2_code\"");
        let oauth = r#"authorization_endpoint = "https://example.com/authorize"
            token_endpoint = "https://example.com/token"
            scopes = ["notes"]
            token_response = { access_token = "/access_token" }
            client_credentials = { client_id_handle = "id", client_secret_handle = "secret" }
            # fields"#;
        scratch.edit(MANIFEST, "fields", oauth);
        let declaration = scratch.source("notes").declaration;
        assert_eq!(questions(&declaration).into_keys().collect::<Vec<_>>(), ["id", "secret"]);
    }
}
