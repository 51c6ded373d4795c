#[path = "../notes/generated.rs"]
mod generated;

use capsmith::{Failure, capability};
use generated::CountInput;
use serde_json::Value;

#[capability]
async fn count(_: CountInput) -> Result<Value, Failure> {
    Ok(Value::Null)
}

fn main() {}
