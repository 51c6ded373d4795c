#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| capsmith_fuzz::declaration::check(input));
