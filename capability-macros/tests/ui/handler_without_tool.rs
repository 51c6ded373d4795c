#[path = "../notes/generated.rs"]
mod generated;

use capsmith::{Failure, capability};
use generated::CountInput;
use serde_json::Value;

#[capability]
fn count(_: CountInput) -> Result<Value, Failure> {
    Ok(Value::Null)
}

#[capability]
fn shout(_: CountInput) -> Result<Value, Failure> {
    Ok(Value::Null)
}

fn main() {}
