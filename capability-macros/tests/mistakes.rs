//! Each case in `ui/` makes one mistake, and must get one error that says what would work.
//!
//! `notes/generated.rs` is kept true by a test in `codegen`. `TRYBUILD=overwrite` renews the errors.

#[test]
fn each_mistake_is_explained() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}
