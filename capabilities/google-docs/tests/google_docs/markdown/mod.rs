//! `read_markdown` and `write_markdown`.

mod captures;
mod lists;
mod properties;
mod random;
mod reading;
mod replacing;
mod writing;

use capsmith::Failure;
use serde_json::{Value, json};

use crate::support::{Fixture, all, body, with};

thread_local! {
    /// One for all of a test's documents, of which a property makes hundreds.
    static DOCS: &'static Fixture = Box::leak(Box::new(Fixture::new()));
}

/// A document in the emulator, and the params that every call on it has.
struct Doc {
    docs: &'static Fixture,
    id: String,
    params: Value,
}

impl Doc {
    fn loaded(reply: Value) -> Self {
        let docs = DOCS.with(|docs| *docs);
        Self { docs, id: docs.google.load(reply), params: json!({}) }
    }

    fn of(blocks: Vec<Value>) -> Self {
        Self::loaded(json!({"title": "Test", "body": body(blocks)}))
    }

    fn blank() -> Self {
        let docs = DOCS.with(|docs| *docs);
        Self { docs, id: docs.google.create("Test"), params: json!({}) }
    }

    #[track_caller]
    fn written(markdown: &str) -> Self {
        let doc = Self::blank();
        doc.append(markdown);
        doc
    }

    fn in_tab(self, tab_id: &str) -> Self {
        Self { params: json!({"tab_id": tab_id}), ..self }
    }

    fn read(&self, params: Value) -> Result<Value, Failure> {
        self.docs.try_call("read_markdown", &self.id, with(self.params.clone(), params))
    }

    fn write(&self, markdown: &str, params: Value) -> Result<Value, Failure> {
        let params = with(with(self.params.clone(), params), json!({"markdown": markdown}));
        self.docs.try_call("write_markdown", &self.id, params)
    }

    #[track_caller]
    fn markdown(&self) -> String {
        self.read(json!({"max_bytes": 500_000})).unwrap()["markdown"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    fn append(&self, markdown: &str) -> Value {
        self.write(markdown, json!({})).unwrap()
    }

    /// Reads the target for its base, then replaces it.
    fn replace_with(&self, markdown: &str, params: Value) -> Result<Value, Failure> {
        let read = self.read(json!({"max_bytes": 500_000, "heading": params["heading"]}))?;
        self.write(markdown, with(params, json!({"mode": "replace", "base": read["base"]})))
    }

    #[track_caller]
    fn replace(&self, markdown: &str) -> Value {
        self.replace_with(markdown, json!({})).unwrap()
    }

    /// Replaces the first `old` in the Markdown, and checks that it then reads so.
    #[track_caller]
    fn edit(&self, old: &str, new: &str) -> Value {
        let before = self.markdown();
        assert!(before.contains(old), "{before}");
        let wanted = before.replacen(old, new, 1);
        let result = self.replace(&wanted);
        assert_eq!(self.markdown(), wanted);
        result
    }

    /// Someone else's edit.
    fn update(&self, requests: impl Into<Value>) -> Value {
        self.docs.google.batch_update(&self.id, requests).unwrap()
    }

    /// The requests that the last call wrote.
    fn writes(&self) -> Vec<Value> {
        let sent = self.docs.google.requests().into_iter();
        sent.filter_map(|sent| sent.body["requests"].as_array().cloned()).flatten().collect()
    }

    fn json(&self) -> Value {
        self.docs.google.document(&self.id)
    }

    fn text(&self) -> String {
        self.docs.google.text(&self.id)
    }

    fn blocks(&self) -> Vec<Value> {
        self.docs.blocks(&self.id)
    }

    fn text_with(&self, property: &str) -> String {
        self.docs.text_with(&self.id, property)
    }
}

/// Each character and other element of a document, with its style and its paragraph's.
fn characters(document: &Value) -> Vec<(String, Value)> {
    let mut characters = Vec::new();
    for paragraph in all(document, "paragraph") {
        let outer = ["paragraphStyle", "bullet", "positionedObjectIds"].map(|key| &paragraph[key]);
        for element in paragraph["elements"].as_array().unwrap() {
            let mut style = element.clone();
            style.as_object_mut().unwrap().retain(|key, _| !key.ends_with("Index"));
            let text = style.pointer_mut("/textRun/content").map(Value::take);
            let text = text.as_ref().and_then(Value::as_str).unwrap_or("\u{fffc}");
            let is_last = |character| (character == '\n').then_some(outer);
            characters.extend(text.chars().map(|c| (c.into(), json!([style, is_last(c)]))));
        }
    }
    characters
}
