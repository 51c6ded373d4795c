// The file exists where this compiles, and has another checksum.
capsmith::__private::assert_fresh! {
    "Cargo.toml" => 0,
}

fn main() {}
