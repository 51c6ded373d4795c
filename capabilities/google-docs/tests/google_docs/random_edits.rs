//! Random edits on random documents agree with the same edits on plain strings.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};
use unicode_segmentation::UnicodeSegmentation;

use crate::support::*;

/// Stands for a chip in the plain strings.
const CHIP: &str = "§";
const TYPED: &[&str] = &[
    "a", "b", "A", "ab", "abab", " ", "\n", "é", "É", "\u{301}", "🚀", "👍🏽", "👩", "\u{200d}", "🇳",
    "🇿", "東",
];

#[derive(Debug)]
struct RandomEdit {
    /// Which string the anchor is quoted from, where, and for how many graphemes.
    quoted: (Index, Index, usize),
    replace: String,
    /// Whether the anchor is repeated before, or after, the replacement.
    keeps: Option<bool>,
    replace_all: bool,
    match_case: bool,
}

fn random_edit() -> impl Strategy<Value = RandomEdit> {
    let replace = vec(select(TYPED), 0..4).prop_map(|parts| parts.concat());
    let quoted = (any::<Index>(), any::<Index>(), 1..6usize);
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

/// Paragraphs that hold `parts`, each in one of three styles.
fn paragraphs(parts: &[(&str, usize)]) -> Vec<Value> {
    let styles =
        [json!({}), json!({"bold": true}), json!({"link": {"url": "https://example.com"}})];
    let element = |&(text, style): &(&str, usize)| match text {
        CHIP => person(),
        "\n" => plain(text),
        _ => styled(text, styles[style].clone()),
    };
    let parts = [parts, &[("\n", 0)]].concat();
    let lines = parts.split_inclusive(|(text, _)| *text == "\n");
    lines.map(|line| paragraph(line.iter().map(element).collect())).collect()
}

/// Replaces whole graphemes from left to right, and counts the replacements.
fn replace_plainly(text: &mut String, find: &str, replace: &str, match_case: bool) -> usize {
    let fold = |text: &str| if match_case { text.to_owned() } else { text.to_lowercase() };
    let graphemes: Vec<_> = text.graphemes(true).collect();
    let (mut out, mut at, mut count) = (String::new(), 0, 0);
    while at < graphemes.len() {
        let end = (at + 1..=graphemes.len())
            .find(|&end| fold(&graphemes[at..end].concat()) == fold(find));
        out.push_str(if end.is_some() { replace } else { graphemes[at] });
        count += usize::from(end.is_some());
        at = end.unwrap_or(at + 1);
    }
    *text = out;
    count
}

/// The params for `edits`, and how many places they change, or `None` if one is ambiguous.
fn apply_plainly(texts: &mut [String], edits: &[RandomEdit]) -> (Vec<Value>, Option<usize>) {
    let (mut params, mut changed) = (Vec::new(), 0);
    for RandomEdit { quoted: (which, start, length), replace, keeps, replace_all, match_case } in
        edits
    {
        let graphemes: Vec<_> = which.get(texts).graphemes(true).collect();
        let start = start.index(graphemes.len().max(1));
        let find: String = graphemes.into_iter().skip(start).take(*length).collect();
        // An anchor that ends in a newline could match a cell's own, which has to stay.
        if find.is_empty() || find.ends_with('\n') {
            continue;
        }
        let replace = match keeps.filter(|_| !find.contains(CHIP)) {
            Some(true) => format!("{find}{replace}"),
            Some(false) => format!("{replace}{find}"),
            None => replace.clone(),
        };
        let anchor = find.replace(CHIP, PERSON);
        params.push(json!({"find": anchor, "replace": replace, "replace_all": replace_all, "match_case": match_case}));
        let count: usize =
            texts.iter_mut().map(|text| replace_plainly(text, &find, &replace, *match_case)).sum();
        if count > 1 && !replace_all {
            return (params, None);
        }
        changed += count;
    }
    (params, Some(changed))
}

#[test]
fn random_edits_agree_with_plain_string_edits() {
    let docs = Fixture::new();
    let parts = vec((select([TYPED, &[CHIP]].concat()), 0..3usize), 0..25);
    let config =
        Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(
        &(vec(parts, 4), vec(random_edit(), 1..7)),
        |(parts, edits)| {
            let [before, left, right, after] = [0, 1, 2, 3].map(|n| paragraphs(&parts[n]));
            let id =
                docs.with_blocks([before, vec![table_of(vec![vec![left, right]])], after].concat());
            let mut texts = Vec::from_iter(
                parts.iter().map(|parts| String::from_iter(parts.iter().map(|part| part.0))),
            );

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
