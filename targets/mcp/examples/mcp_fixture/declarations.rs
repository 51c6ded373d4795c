//! What each fixture package declares.

use capsmith::Declaration;
use serde_json::{Value, json};

pub fn named(id: &str) -> Declaration {
    let tools = match id {
        "kit" => kit(),
        "account" => account(),
        "conformance" => {
            json!({ "test_simple_text": {}, "test_error_handling": {}, "test_logging_tool": {} })
        }
        "clash" => json!({ "a.b": {}, "a_b": {} }),
        _ => json!({ "ping": {} }),
    };
    let tools = tools.as_object().unwrap().iter().map(|(name, own)| {
        let mut tool = json!({
            "id": format!("{id}.{name}"),
            "name": name,
            "description": format!("The {name} tool."),
            "default_permission": "allow",
            "input_schema": { "type": "object" },
        });
        tool.as_object_mut().unwrap().extend(own.as_object().unwrap().clone());
        tool
    });
    let package = json!({
        "id": id,
        "name": id.to_uppercase(),
        "version": "1.2.3",
        "description": format!("The {id} package."),
        "auth": if id == "account" { sign_in() } else { json!({}) },
        "tools": tools.collect::<Vec<_>>(),
    });
    serde_json::from_value(package).unwrap()
}

fn kit() -> Value {
    let echoed = json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "type": "object",
        "properties": { "text": { "type": "string" }, "times": { "type": "integer" } },
        "anyOf": [{ "required": ["text"] }, { "required": ["times"] }],
        "additionalProperties": false,
    });
    json!({
        "echo": { "input_schema": echoed, "output_schema": echoed, "prompt": "# Echo\n\nRepeats.\n" },
        "words": { "output_schema": { "type": "array", "items": { "type": "string" } } },
        "nap": {},
        "chatter": {},
        "crash": {},
        "fetch": {
            "effects": ["network"],
            "network_targets": [{ "host_pattern": "api.example.com" }],
        },
        "notes.add": {
            "effects": ["external_write"],
            "default_permission": "ask",
            "hints": { "additive": true },
        },
        "wipe": { "effects": ["external_write"], "hints": { "idempotent": true } },
        "internal": { "visibility": "host_internal" },
        "forbidden": { "default_permission": "deny" },
    })
}

fn account() -> Value {
    json!({ "whoami": {
        "effects": ["network", "use_secret"],
        "credentials": [{
            "handle": "example_token",
            "vendor": "example",
            "scopes": ["read"],
            "audience": { "host": "api.example.com" },
            "injection": { "type": "header", "name": "authorization", "prefix": "Bearer " },
        }],
    } })
}

fn sign_in() -> Value {
    json!({ "example": {
        "method": "oauth2_code",
        "display_name": "Example",
        "authorization_endpoint": "https://login.example.com/authorize",
        "token_endpoint": "https://login.example.com/token",
        "scopes": ["read"],
        "client_credentials": { "client_id_handle": "example_client_id" },
        "token_response": { "access_token": "/access_token" },
    } })
}
