//! A host wired to an emulator, and ways to build documents and look into them.

use std::path::PathBuf;

use capsmith::Failure;
use capsmith_native::Host;
use google_docs_emulator::Emulator;
use serde_json::{Value, json};

pub use crate::blocks::*;
use crate::discovery;

pub struct Fixture {
    pub google: Emulator,
    host: Host,
}

impl Fixture {
    pub fn new() -> Self {
        let google = Emulator::start();
        let host = Host::builder(google_docs::package())
            .isolated()
            .route(google.route())
            .secret("google_runtime_token", "made-up-token")
            .env("CAPSMITH_RATE_LIMIT", "0")
            .strict_ironclaw(true)
            .approver(|_, _| true)
            .build();
        Self { google, host }
    }

    /// Calls a tool on a document. Afterwards the emulator's log holds this call's requests, each
    /// of which has been checked against Google's discovery document.
    pub fn try_call(&self, tool: &str, id: &str, mut params: Value) -> Result<Value, Failure> {
        if tool != "create_document" {
            params["document_id"] = id.into();
        }
        self.google.clear_requests();
        let result = self.host.call_json(tool, &params.to_string());
        self.google.requests().iter().for_each(discovery::check);
        Ok(serde_json::from_str(&result?).unwrap())
    }

    #[track_caller]
    pub fn call(&self, tool: &str, id: &str, params: Value) -> Value {
        match self.try_call(tool, id, params) {
            Ok(result) => result,
            Err(failure) => panic!("{tool}: {failure}"),
        }
    }

    /// Calls a tool that must fail with `code` and write nothing.
    #[track_caller]
    pub fn refuse(&self, tool: &str, id: &str, params: Value, code: &str) -> Failure {
        let failure = self.try_call(tool, id, params).unwrap_err();
        assert_eq!(failure.code(), code, "{failure}");
        assert_eq!(self.google.totals().writes_applied, 0);
        failure
    }

    /// The last call's reads and writes.
    pub fn traffic(&self) -> (u64, u64) {
        let totals = self.google.totals();
        (totals.reads, totals.writes)
    }

    pub fn content(&self, id: &str) -> String {
        self.call("read_content", id, json!({}))["content"].as_str().unwrap().to_owned()
    }

    /// A document whose body is `text` and a final newline.
    pub fn with_text(&self, text: &str) -> String {
        self.with_blocks(text.split('\n').map(line).collect())
    }

    pub fn with_blocks(&self, blocks: Vec<Value>) -> String {
        self.google.load(json!({"title": "Test", "body": body(blocks)}))
    }

    pub fn with_tabs(&self, tabs: Vec<Value>) -> String {
        self.google.load(json!({"title": "Test", "tabs": tabs}))
    }

    /// The blocks of the first tab's body, after its section break.
    pub fn blocks(&self, id: &str) -> Vec<Value> {
        self.google.flat_document(id)["body"]["content"].as_array().unwrap()[1..].to_vec()
    }

    /// The text and the style of each run in the first tab's body.
    pub fn runs(&self, id: &str) -> Vec<(String, Value)> {
        let blocks = self.blocks(id).into();
        let pair =
            |run: &Value| (run["content"].as_str().unwrap().to_owned(), run["textStyle"].clone());
        all(&blocks, "textRun").into_iter().map(pair).collect()
    }

    /// The text in the first tab's body whose style has `property`.
    pub fn text_with(&self, id: &str, property: &str) -> String {
        let runs = self.runs(id).into_iter();
        runs.filter(|(_, style)| style.get(property).is_some()).map(|(text, _)| text).collect()
    }
}

/// Every value under `key`, at any depth.
pub fn all<'v>(value: &'v Value, key: &str) -> Vec<&'v Value> {
    match value {
        Value::Array(items) => items.iter().flat_map(|item| all(item, key)).collect(),
        Value::Object(fields) => {
            fields.get(key).into_iter().chain(fields.values().flat_map(|v| all(v, key))).collect()
        }
        _ => Vec::new(),
    }
}

/// A path in the corpus of real replies and schemas, if there is one.
pub fn corpus(path: &str) -> Option<PathBuf> {
    let root = std::env::var_os("CAPSMITH_CORPUS");
    if root.is_none() {
        eprintln!("CAPSMITH_CORPUS is not set, so {path} is not checked");
    }
    Some(PathBuf::from(root?).join(path))
}

pub fn read_json(path: impl AsRef<std::path::Path>) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

/// The params of one anchored edit.
pub fn edit(find: &str, replace: &str) -> Value {
    json!({"edits": [{"find": find, "replace": replace}]})
}

/// `params` with more of them.
pub fn with(mut params: Value, more: Value) -> Value {
    params.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    params
}
