//! Seeded random edits, and documents at Google's size limit.

use fastrand::Rng;
use google_docs_emulator::Synthetic;
use serde_json::{Value, json};
use unicode_segmentation::UnicodeSegmentation;

use crate::support::*;

fn random_text(rng: &mut Rng) -> String {
    let parts =
        ["a", "bc ", "\n", "\t", "é", "\u{301}", "🚀", "\u{200d}", "🇳", &"long 東 ".repeat(70)];
    (0..rng.usize(1..4)).map(|_| parts[rng.usize(..parts.len())]).collect()
}

#[test]
fn text_edits_agree_with_edits_of_a_string() {
    for seed in 0..30 {
        let (mut rng, doc) = (Rng::with_seed(seed), Doc::with(""));
        let mut units: Vec<u16> = Vec::new();
        for _ in 0..60 {
            let start = rng.usize(..=units.len());
            let end = units.len().min(start + rng.usize(1..40));
            let before = |index: usize| String::from_utf16(&units[..index]).ok();
            let text = random_text(&mut rng);
            let (request, valid, replaced, new) = if rng.bool() {
                let whole = doc.text();
                let mut starts = whole.grapheme_indices(true).map(|(byte, _)| byte);
                let valid = before(start).is_some_and(|head| starts.any(|byte| byte == head.len()));
                (insert(start + 1, &text), valid, start..start, text.as_str())
            } else {
                let valid = start < end && before(start).is_some() && before(end).is_some();
                (delete(start + 1, end + 1), valid, start..end, "")
            };
            assert_eq!(doc.google.batch_update(&doc.id, [request]).is_ok(), valid, "seed {seed}");
            if valid {
                units.splice(replaced, new.encode_utf16());
            }
            assert_eq!(doc.text(), String::from_utf16(&units).unwrap() + "\n", "seed {seed}");
        }
    }
}

fn random_request(rng: &mut Rng, body: &Value) -> Value {
    let start_of = |block: &Value| block["startIndex"].as_u64().unwrap_or_default() as usize;
    let blocks: Vec<&Value> = each(&body["content"]).collect();
    let near = |rng: &mut Rng| {
        (start_of(blocks[rng.usize(..blocks.len())]) + rng.usize(..8)).saturating_sub(2)
    };
    let start = near(rng);
    let end = if rng.bool() { near(rng) } else { start + rng.usize(..6) };
    let tables = Vec::from_iter(blocks.iter().filter(|block| block["table"].is_object()));
    let cell = cell_location(
        rng.choice(tables).map_or(1, |table| start_of(table)),
        rng.usize(..3),
        rng.usize(..3),
    );
    let reshape = ["insertTableRow", "insertTableColumn", "deleteTableRow", "deleteTableColumn"];
    match rng.usize(..16) {
        0 | 1 => insert(start, &random_text(rng)),
        2..5 => delete(start, end),
        5 => table(start, rng.usize(1..3), rng.usize(1..3)),
        6 | 7 => json!({reshape[rng.usize(..4)]: {"tableCellLocation": cell}}),
        8 => {
            text_style(start, end, json!({"link": {"url": format!("https://example.com/{start}")}}))
        }
        9 => heading(start),
        10 => bullets(start, end, "BULLET_CHECKBOX"),
        11 => name_range("n", start, end),
        12 => {
            json!({"replaceNamedRangeContent": {"namedRangeName": "n", "text": random_text(rng)}})
        }
        13 => replace_all(&random_text(rng), "e\n", false),
        14 => at("insertSectionBreak", start, json!({"sectionType": "CONTINUOUS"})),
        _ => at(["createFootnote", "insertPageBreak"][rng.usize(..2)], start, json!({})),
    }
}

/// Loading checks the structure, and every index against the content.
#[test]
fn any_request_leaves_a_well_formed_document() {
    let mut applied = 0;
    for seed in 0..25 {
        let (mut rng, doc) = (Rng::with_seed(seed), Doc::with("one\n\ttwo 🚀\n\nthree"));
        let mut saved = doc.flat();
        for _ in 0..40 {
            let request = random_request(&mut rng, &saved["body"]);
            let outcome = doc.google.batch_update(&doc.id, [request.clone()]);
            let before = std::mem::replace(&mut saved, doc.flat());
            let expected = if outcome.is_ok() { Doc::load(saved.clone()).flat() } else { before };
            assert!(saved == expected, "seed {seed}: {request}");
            applied += usize::from(outcome.is_ok());
        }
    }
    assert!(applied > 400, "only {applied} of 1000 requests were valid");
}

#[test]
fn synthetic_documents_follow_their_seed() {
    let generate = |seed| Synthetic::rich(40).seed(seed).generate();
    assert!(generate(1) == generate(1) && generate(1)["tabs"] != generate(2)["tabs"]);
    let doc = Doc::load(generate(1));
    assert!(!doc.text().is_ascii() && doc.text().matches("[P39]").count() == 1);
    let body = doc.flat()["body"].to_string();
    assert!(["tableRows", "bullet", "person", "HEADING_"].iter().all(|part| body.contains(part)));
}

#[test]
fn thousands_of_scattered_edits_land_in_a_document_at_the_limit() {
    let (doc, mut rng) = (Doc::load(Synthetic::prose(3400).generate()), Rng::with_seed(0));
    let mut expected = doc.text();
    assert!((1_000_000..1_100_000).contains(&expected.len()), "{}", expected.len());
    let mut requests = Vec::new();
    for _ in 0..1000 {
        let byte = rng.usize(..expected.len() - 5);
        expected.replace_range(byte..byte + 4, "edit");
        let (start, end) = (byte + 1, byte + 5);
        requests.extend([
            delete(start, end),
            insert(start, "edit"),
            text_style(start, end, json!({"bold": true})),
        ]);
    }
    doc.apply(requests);
    assert!(doc.text() == expected);
}
