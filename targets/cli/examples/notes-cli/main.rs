//! A package built by hand, to try the command line on: `cargo run --example notes-cli -- --help`.
//!
//! With `DECLARATION` set to a file, it poses as a bundle with that declaration instead, and each
//! tool returns its params unchecked.

use std::process::ExitCode;

use capsmith::declaration::Tool;
use capsmith::http::Request;
use capsmith::{Declaration, Failure, Package, SharedEffects};
use capsmith_native::Host;
use serde_json::{Value, json};

struct Notes(Declaration);

impl Package for Notes {
    fn declaration(&self) -> &Declaration {
        &self.0
    }

    fn call(&self, tool: &Tool, params: &str, effects: SharedEffects) -> Result<String, Failure> {
        let rules = jsonschema::validator_for(&tool.input_schema).expect("the schemas are valid");
        let params = capsmith::input::accept(params, &rules, false)?;
        match tool.name.as_str() {
            "fail" => {
                let kind = serde_json::from_value(params["kind"].clone());
                let kind = kind.unwrap_or_else(|unknown| panic!("{unknown}"));
                Err(Failure::new(kind, "on_request", "as asked"))
            }
            "append" => {
                let url = "https://api.example.com/note";
                let read = Request::get(url).query("fields", "text").query("draft", "no");
                let note: Value = effects.send(read)?.success()?.json()?;
                let text = [&note, &params].map(|it| it["text"].as_str().unwrap_or_default());
                let write = Request::post(url).json(&json!({ "text": text.concat() }))?;
                Ok(effects.send(write)?.success()?.json::<Value>()?.to_string())
            }
            _ => Ok(params.to_string()),
        }
    }
}

struct Echo(Declaration);

impl Package for Echo {
    fn declaration(&self) -> &Declaration {
        &self.0
    }

    fn call(&self, tool: &Tool, params: &str, _: SharedEffects) -> Result<String, Failure> {
        Ok(format!(r#"{{"tool":{},"params":{params}}}"#, json!(tool.name)))
    }
}

fn main() -> ExitCode {
    let parse = |json: &str| serde_json::from_str(json).expect("a declaration");
    let Some(path) = std::env::var_os("DECLARATION") else {
        return capsmith_cli::main(Notes(parse(include_str!("declaration.json"))));
    };
    let bundle = Echo(parse(&std::fs::read_to_string(path).expect("a readable file")));
    let host = Host::builder(bundle).untrusted("echo");
    capsmith_cli::run_bundle("notes-cli", std::env::args_os().skip(1).collect(), host)
}
