//! The Docs tools, called in this process.

use std::sync::{Arc, LazyLock};

use capsmith::http::{Headers, Request, Response};
use capsmith::{Compiled, Effects, Failure, Package, SharedEffects};
use google_docs_emulator::{self as emulator, Service};
use google_docs_engine::api::storable;
use jsonschema::Validator;
use serde_json::{Value, json};

static PACKAGE: LazyLock<Compiled> = LazyLock::new(google_docs::package);
static OUTPUTS: LazyLock<Vec<Validator>> = LazyLock::new(|| {
    let schemas = PACKAGE.declaration().tools.iter().map(|tool| tool.output_schema.as_ref());
    schemas.map(|schema| jsonschema::validator_for(schema.unwrap()).unwrap()).collect()
});

pub struct Document {
    id: String,
    google: SharedEffects,
}

impl Document {
    /// A document of the emulator, which must refuse no request for it.
    pub fn emulated(google: &Service, id: &str) -> Self {
        Self { id: id.to_owned(), google: Arc::new(Emulated(google.clone())) }
    }

    /// A document for which every request gets `reply`.
    pub fn canned(reply: String) -> Self {
        Self { id: "canned".to_owned(), google: Arc::new(Canned(reply)) }
    }

    /// Calls a tool, whose result must fit its output schema.
    pub fn call(&self, name: &str, mut params: Value) -> Result<Value, Failure> {
        let mut tools = PACKAGE.declaration().tools.iter().zip(&*OUTPUTS);
        let (tool, output) = tools.find(|(tool, _)| tool.name == name).unwrap();
        params["document_id"] = self.id.as_str().into();
        let result = PACKAGE.call(tool, &params.to_string(), self.google.clone())?;
        let result = serde_json::from_str(&result).unwrap();
        assert!(output.is_valid(&result), "{name} breaks its output schema: {result}");
        Ok(result)
    }

    /// The Markdown of all pages together, and the last page's base.
    pub fn markdown(&self, page_bytes: usize) -> Result<(String, Value), Failure> {
        let (mut markdown, mut params) = (String::new(), json!({"max_bytes": page_bytes}));
        loop {
            let mut page = self.call("read_markdown", params.clone())?;
            markdown += page["markdown"].as_str().unwrap();
            let Some(cursor) = page.get("next_cursor") else {
                return Ok((markdown, page["base"].take()));
            };
            assert_ne!(&params["cursor"], cursor, "paging stands still");
            params["cursor"] = cursor.clone();
        }
    }
}

struct Emulated(Service);

impl Effects for Emulated {
    fn send(&self, request: Request) -> Result<Response, Failure> {
        let Request { method, url, headers, body, .. } = request;
        let body = body.unwrap_or_default();
        let request = emulator::Request { method: method.to_string(), url, headers, body };
        let request = request.bearer("made-up-token");
        let reply = self.0.handle(&request).unwrap();
        let text = String::from_utf8_lossy;
        assert!(reply.status == 200, "{} refuses {}", text(&reply.body), text(&request.body));
        // Google would drop such characters in silence, and every later index would be off.
        let batch: Value = serde_json::from_slice(&request.body).unwrap_or_default();
        let requests = batch["requests"].as_array().into_iter().flatten();
        for text in requests.filter_map(|request| request["insertText"]["text"].as_str()) {
            assert_eq!(text, storable(text));
        }
        Ok(success(reply.body))
    }
}

struct Canned(String);

impl Effects for Canned {
    fn send(&self, _: Request) -> Result<Response, Failure> {
        Ok(success(self.0.clone().into()))
    }
}

fn success(body: Vec<u8>) -> Response {
    Response { status: 200, headers: Headers::from_json("{}".to_owned()), body }
}
