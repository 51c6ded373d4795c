//! Maps a full manifest, v2 or v3, onto the one [`Declaration`].

use capsmith::Declaration;
use serde_json::{Value, json};

use super::{FullForm, V2, tools_path};

impl FullForm {
    /// `schema` and `prompt` give the contents of the files that the manifest names.
    pub fn declaration(
        &self,
        schema: impl Fn(&str) -> Value,
        prompt: impl Fn(&str) -> Value,
    ) -> serde_json::Result<Declaration> {
        let mut package = serde_json::to_value(self.table())?;
        let settings = package.pointer("/metadata/capsmith").cloned().unwrap_or_default();
        let listed = |list: &str, name: &str| {
            settings[list].as_array().is_some_and(|names| names.iter().any(|n| n == name))
        };
        let path = tools_path(package["schema_version"] == V2);
        let mut tools = path.iter().fold(&mut package, |table, key| &mut table[key]).take();
        for tool in tools.as_array_mut().into_iter().flatten() {
            let name = tool["id"].as_str().unwrap_or_default()[self.id().len() + 1..].to_owned();
            tool["hints"] = json!({
                "additive": listed("additive", &name),
                "idempotent": listed("idempotent", &name),
            });
            tool["name"] = name.into();
            tool["input_schema"] = tool["input_schema_ref"].as_str().map(&schema).into();
            tool["output_schema"] = tool["output_schema_ref"].as_str().map(&schema).into();
            tool["prompt"] = tool["prompt_doc_ref"].as_str().map(&prompt).into();
            if let Some(credentials) = tool["runtime_credentials"].as_array() {
                tool["credentials"] = credentials.iter().map(from_v2).collect();
            }
        }
        package["tools"] = tools;
        package["lenient"] = (settings["lenient"] == true).into();
        serde_json::from_value(package)
    }
}

fn from_v2(credential: &Value) -> Value {
    let audience = &credential["audience"];
    json!({
        "handle": credential["handle"],
        "vendor": credential["source"]["provider"],
        "scopes": credential.get("provider_scopes").unwrap_or(&json!([])),
        "audience": { "host": audience["host_pattern"], "port": audience["port"] },
        "injection": credential["target"],
        "required": credential["required"] != false,
    })
}
