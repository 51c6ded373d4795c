//! Serves small hand-built packages, for this crate's tests and the conformance suite.

mod declarations;

use std::collections::HashMap;
use std::process::ExitCode;
use std::time::Duration;

use capsmith::declaration::Tool;
use capsmith::http::Request;
use capsmith::{Declaration, Failure, Http, Log, Package, SharedEffects};
use capsmith_native::Host;
use clap::Parser;
use jsonschema::Validator;
use serde_json::json;

#[derive(Parser)]
struct Arguments {
    #[arg(required = true)]
    packages: Vec<String>,
    #[command(flatten)]
    options: capsmith_mcp::Options,
}

struct Fixture {
    declaration: Declaration,
    rules: HashMap<String, Validator>,
}

impl Fixture {
    fn new(declaration: Declaration) -> Self {
        let compile = |tool: &Tool| jsonschema::validator_for(&tool.input_schema).unwrap();
        let rules = declaration.tools.iter().map(|tool| (tool.id.clone(), compile(tool))).collect();
        Self { declaration, rules }
    }
}

impl Package for Fixture {
    fn declaration(&self) -> &Declaration {
        &self.declaration
    }

    fn call(&self, tool: &Tool, params: &str, effects: SharedEffects) -> Result<String, Failure> {
        let params = capsmith::input::accept(params, &self.rules[&tool.id], false)?;
        let result = match tool.name.as_str() {
            "words" => json!(params["text"].as_str().unwrap().split(' ').collect::<Vec<_>>()),
            "nap" => {
                std::thread::sleep(Duration::from_millis(params["ms"].as_u64().unwrap()));
                params
            }
            "fetch" | "whoami" => {
                for path in params["paths"].as_array().unwrap() {
                    let url = format!("https://api.example.com/{}", path.as_str().unwrap());
                    Http::new(&*effects).send(Request::get(url))?;
                }
                json!({ "done": true })
            }
            "chatter" => {
                println!("left over from debugging");
                params
            }
            "test_logging_tool" => {
                Log::new(&*effects).warn("for the operator alone");
                params
            }
            "crash" => panic!("as asked"),
            "test_error_handling" => return Err(Failure::operation("refused", "as asked")),
            _ => params,
        };
        Ok(result.to_string())
    }
}

fn main() -> ExitCode {
    let Arguments { packages, options } = Arguments::parse();
    let hosts = packages.iter().map(|id| {
        Host::builder(Fixture::new(declarations::named(id))).approver(|_, _| true).build()
    });
    match capsmith_mcp::run(hosts.collect(), options) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}
