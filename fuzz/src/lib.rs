//! What must hold for any input. Each target's `check` panics where it does not.

#[path = "../../capabilities/google-docs/tests/google_docs/blocks.rs"]
pub mod blocks;
pub mod declaration;
mod docs;
pub mod edits;
pub mod markdown;
#[path = "../../capabilities/google-docs/tests/google_docs/plain_edits.rs"]
mod plain_edits;

/// The texts in an input, between bytes that UTF-8 never uses. Those that it lacks are empty.
fn texts<const N: usize>(input: &[u8]) -> [String; N] {
    let mut texts = input.split(|&byte| byte == 0xff);
    std::array::from_fn(|_| String::from_utf8_lossy(texts.next().unwrap_or_default()).into_owned())
}
