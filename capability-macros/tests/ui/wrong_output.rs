#[path = "../notes/generated.rs"]
mod generated;

use capsmith::{Failure, capability};
use generated::CountInput;

#[capability]
fn count(_: CountInput) -> Result<usize, Failure> {
    Ok(0)
}

fn main() {}
