//! Random edits on random documents agree with the same edits on plain strings.

use proptest::array::uniform4;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::json;

use crate::plain_edits::{CHIP, RandomEdit, TYPED, apply_plainly, document};
use crate::support::*;

fn random_edit() -> impl Strategy<Value = RandomEdit> {
    let replace = vec(select(TYPED), 0..4).prop_map(|parts| parts.concat());
    let quoted = (any::<usize>(), any::<usize>(), 1..6usize);
    (quoted, replace, any::<Option<bool>>(), prop::bool::weighted(0.8), any::<bool>()).prop_map(
        |(quoted, replace, keeps, replace_all, match_case)| RandomEdit {
            quoted,
            replace,
            keeps,
            replace_all,
            match_case,
        },
    )
}

#[test]
fn random_edits_agree_with_plain_string_edits() {
    let docs = Fixture::new();
    let parts = vec((select([TYPED, &[CHIP]].concat()), 0..3usize), 0..25);
    let config =
        Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(
        &(uniform4(parts), vec(random_edit(), 1..7)),
        |(parts, edits)| {
            let (blocks, mut texts) = document(&parts);
            let id = docs.with_blocks(blocks);
            let (edits, changed) = apply_plainly(&mut texts, &edits);
            prop_assume!(!edits.is_empty());
            let params = json!({"edits": edits, "allow_loss": true});
            let Some(changed) = changed else {
                docs.refuse("apply_text_edits", &id, params, "ambiguous_anchor");
                return Ok(());
            };
            let result = docs.call("apply_text_edits", &id, params);
            let expected = texts.join("\n") + "\n";
            prop_assert_eq!(docs.google.text(&id), expected.replace(CHIP, ""));
            prop_assert_eq!(docs.content(&id), expected.replace(CHIP, PERSON));
            prop_assert_eq!(
                (&result["occurrences_changed"], &result["verified"]),
                (&json!(changed), &json!(true))
            );
            Ok(())
        },
    );
    outcome.unwrap();
}
