#[path = "../notes/generated.rs"]
mod generated;

use capsmith::{Failure, capability};
use serde_json::Value;

#[capability]
fn count() -> Result<Value, Failure> {
    Ok(Value::Null)
}

fn main() {}
