#[path = "../notes/generated.rs"]
mod generated;

fn main() {}
