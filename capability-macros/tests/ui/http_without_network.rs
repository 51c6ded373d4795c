#[path = "../notes/generated.rs"]
mod generated;

use capsmith::{Failure, Http, capability};
use generated::CountInput;
use serde_json::Value;

#[capability]
fn count(_: CountInput, _: Http) -> Result<Value, Failure> {
    Ok(Value::Null)
}

fn main() {}
