//! A package's files in memory.

use std::collections::BTreeMap;
use std::io;

use capsmith_codegen::{Problems, Source, read_package_from};
use serde_json::{Value, json};

pub const MANIFEST: &str = "capabilities/notes/manifest.toml";
pub const INPUT: &str = "schemas/notes/add.input.v1.json";
pub const OUTPUT: &str = "schemas/notes/add.output.v1.json";

pub const SHORT_FORM: &str = r#"id = "notes"
name = "Notes"
version = "1.0.0"
description = "Keeps notes."

[auth.acme]
method = "oauth2_code"
display_name = "Acme"
authorization_endpoint = "https://acme.example/authorize"
token_endpoint = "https://acme.example/token"
scopes = ["read", "write"]
token_response = { access_token = "/access_token" }

[[credentials]]
handle = "acme_token"
vendor = "acme"
scopes = ["write"]
read_only_scopes = ["read"]
audience = { scheme = "https", host = "api.acme.example" }
injection = { type = "header", name = "authorization", prefix = "Bearer " }

[[tools]]
id = "notes.add"
description = "Add a note."
effects = ["network", "use_secret", "external_write"]
default_permission = "ask"

[[tools]]
id = "notes.list"
description = "List notes."
effects = ["use_secret", "network"]
default_permission = "allow"
"#;

#[derive(Clone, Default)]
pub struct Tree(pub BTreeMap<String, Vec<u8>>);

impl Tree {
    pub fn notes() -> Self {
        Self::default()
            .with(MANIFEST, SHORT_FORM)
            .with(INPUT, r#"{"type": "object"}"#)
            .with("schemas/notes/list.input.v1.json", r#"{"type": "object"}"#)
            .with("capabilities/notes/prompts/add.md", "Add a note.\nKeep it short, café.\n")
    }

    /// A package `id` with one tool for each input schema: `t0`, `t1` and so on.
    pub fn of_inputs(id: &str, schemas: &[Value]) -> Self {
        let mut manifest = format!("id = '{id}'\nname = 'n'\nversion = '1'\ndescription = 'd'\n");
        let mut tree = Self::default();
        for (at, schema) in schemas.iter().enumerate() {
            let description = json!(schema["description"].as_str().unwrap_or("d"));
            manifest += &format!("[[tools]]\nid = '{id}.t{at}'\ndescription = {description}\n");
            manifest += "default_permission = 'allow'\n";
            tree = tree.with(&format!("schemas/{id}/t{at}.input.v1.json"), schema.to_string());
        }
        tree.with(&format!("capabilities/{id}/manifest.toml"), manifest)
    }

    pub fn with(mut self, path: &str, contents: impl Into<Vec<u8>>) -> Self {
        self.0.insert(path.to_owned(), contents.into());
        self
    }

    /// Replaces the first `from` in the manifest, or appends if `from` is empty.
    pub fn edited(self, from: &str, to: &str) -> Self {
        let text = String::from_utf8(self.0[MANIFEST].clone()).unwrap();
        assert!(text.contains(from), "the manifest has no {from}");
        self.with(MANIFEST, if from.is_empty() { text + to } else { text.replacen(from, to, 1) })
    }

    pub fn file(&self, path: &str) -> io::Result<Vec<u8>> {
        self.0.get(path).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    pub fn read(&self, id: &str) -> Result<Source, Problems> {
        read_package_from(id, &|path| self.file(path))
    }

    pub fn source(&self) -> Source {
        self.read("notes").unwrap_or_else(|problems| panic!("{problems}"))
    }
}
