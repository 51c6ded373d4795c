//! Creates, generates, builds and tests capsmith packages.
fn main() {}
