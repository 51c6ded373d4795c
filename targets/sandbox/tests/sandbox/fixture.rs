//! Builds components and bundles for the tests.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Write};
use std::sync::{Arc, mpsc};

use capsmith::Failure;
use capsmith_native::HostBuilder;
use capsmith_run::{Bundle, Limits, Options, Sandbox, Usage};
use tempfile::TempDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

pub const LINES: [&str; 2] = ["0.3.0", "0.4.1"];
pub const ECHO: &str = "(call $succeed (local.get $params) (local.get $params_length))";
pub const MANIFEST: &str = include_str!("manifest.toml");

const KINDS: &str = r#"(enum "auth-required" "input" "output-too-large" "executor"
    "network-denied" "client" "operation-failed")"#;
const SCHEMA: &str = r#"{"type": "object", "additionalProperties": false, "properties": {
    "count": {"type": "integer", "minimum": 1}, "unit": {"type": "string", "default": "m"}}}"#;

/// A component whose `execute` runs `body`, in which `#N` is the address and length of `texts[N]`.
pub fn component(version: &str, body: &str, texts: &[&str]) -> Vec<u8> {
    let mut body = body.to_owned();
    let mut address = 1024;
    for (index, text) in texts.iter().enumerate() {
        let place = format!("(i32.const {address}) (i32.const {})", text.len());
        body = body.replace(&format!("#{index}"), &place);
        address += text.len();
    }
    let data: String = texts.concat().bytes().map(|byte| format!("\\{byte:02x}")).collect();
    let other_line = if version.starts_with("0.3") { "(;0.4;)" } else { "(;0.3;)" };
    let lines = include_str!("guest.wat").lines().filter(|line| !line.contains(other_line));
    let text = (lines.collect::<Vec<_>>().join("\n"))
        .replace("@VERSION@", version)
        .replace("@KINDS@", KINDS)
        .replace("@TEXTS@", &data)
        .replace("@BODY@", &body);
    wat::parse_str(text).unwrap()
}

/// A bundle's files, by name.
#[derive(Clone)]
pub struct Files(pub BTreeMap<String, Vec<u8>>);

impl Files {
    pub fn new(version: &str, body: &str, texts: &[&str]) -> Self {
        Self(BTreeMap::new())
            .with("manifest.toml", MANIFEST)
            .with("input.json", SCHEMA)
            .with("probe.wasm", component(version, body, texts))
    }

    pub fn echo() -> Self {
        Self::new("0.4.1", ECHO, &[])
    }

    pub fn with(mut self, name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.0.insert(name.to_owned(), bytes.into());
        self
    }

    pub fn without(mut self, name: &str) -> Self {
        self.0.remove(name).unwrap();
        self
    }

    pub fn folder(&self) -> TempDir {
        let folder = TempDir::new().unwrap();
        for (name, bytes) in &self.0 {
            fs::write(folder.path().join(name), bytes).unwrap();
        }
        folder
    }

    pub fn zip(&self) -> Vec<u8> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in &self.0 {
            zip.start_file(name, SimpleFileOptions::default()).unwrap();
            zip.write_all(bytes).unwrap();
        }
        zip.finish().unwrap().into_inner()
    }

    pub fn bundle(&self) -> Bundle {
        Bundle::open(self.folder().path()).unwrap()
    }

    /// A host that sees neither the environment nor the user's store, and each call's usage.
    pub fn metered(&self, limits: Limits) -> (HostBuilder, mpsc::Receiver<Usage>) {
        let (sender, usages) = mpsc::channel();
        let meter = Arc::new(move |usage| sender.send(usage).unwrap_or_default());
        let options = Options { limits, cache: None, meter: Some(meter) };
        (Sandbox::host(self.bundle(), options).isolated(), usages)
    }

    pub fn host(&self) -> HostBuilder {
        self.metered(Limits::default()).0
    }

    pub fn compute(&self, params: &str) -> Result<String, Failure> {
        self.host().build().call_json("compute", params)
    }
}

/// `kind/code: message`.
pub fn failure(result: Result<String, Failure>) -> String {
    result.unwrap_err().to_string()
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in {text:?}");
}
