#[path = "../notes/generated.rs"]
mod generated;

use capsmith::{Failure, capability};
use generated::CountInput;
use serde_json::Value;

#[capability]
fn count(_: CountInput, _: String) -> Result<Value, Failure> {
    Ok(Value::Null)
}

fn main() {}
