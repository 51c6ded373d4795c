//! Any reply can be read, and anchored edits agree with the same edits on plain strings.

use arbitrary::{Result, Unstructured};
use google_docs_emulator::Service;
use serde_json::json;

use crate::blocks::{PERSON, body};
use crate::docs::Document;
use crate::plain_edits::{CHIP, RandomEdit, TYPED, apply_plainly, document};

/// An input that starts with `{` is two texts, a reply from Google and words to look for. Any
/// other is a series of choices that make a document and edits to it.
pub fn check(input: &[u8]) {
    if input.starts_with(b"{") {
        let [reply, words] = crate::texts(input);
        read(&Document::canned(reply), &words);
    } else {
        edit(&mut Unstructured::new(input)).expect("choices have defaults when the input runs out");
    }
}

fn read(document: &Document, words: &str) {
    for (tool, params) in [
        ("get_document", json!({})),
        ("read_content", json!({})),
        ("inspect_document", json!({})),
        ("find_text", json!({"find": words, "match_case": false})),
        ("verify_document", json!({"expected_text": [words]})),
    ] {
        // A reply that Google would never send may be refused.
        _ = document.call(tool, params);
    }
    if let Ok((whole, _)) = document.markdown(500_000) {
        assert_eq!(document.markdown(1000).unwrap().0, whole, "pages make the whole");
    }
}

fn edit(choices: &mut Unstructured) -> Result<()> {
    let edits = several(choices, 6, random_edit)?;
    let alphabet = [TYPED, &[CHIP]].concat();
    let mut parts = || {
        several(choices, 40, |choices| Ok((*choices.choose(&alphabet)?, choices.choose_index(3)?)))
    };
    let (blocks, mut texts) = document(&[parts()?, parts()?, parts()?, parts()?]);
    let (edits, changed) = apply_plainly(&mut texts, &edits);
    if edits.is_empty() {
        return Ok(());
    }

    let google = Service::new();
    let id = google.load(json!({"title": "Test", "body": body(blocks)}));
    let document = Document::emulated(&google, &id);
    let context = format!("{} on {:?}", json!(edits), google.text(&id));
    let outcome = document.call("apply_text_edits", json!({"edits": edits, "allow_loss": true}));
    let Some(changed) = changed else {
        assert_eq!(outcome.unwrap_err().code(), "ambiguous_anchor", "{context}");
        assert_eq!(google.totals().writes, 0, "{context}");
        return Ok(());
    };
    let result = outcome.expect(&context);
    let expected = texts.join("\n") + "\n";
    assert_eq!(google.text(&id), expected.replace(CHIP, ""), "{context}");
    let read = document.call("read_content", json!({})).unwrap();
    assert_eq!(read["content"], expected.replace(CHIP, PERSON), "{context}");
    assert_eq!(result["occurrences_changed"], changed, "{context}");
    assert_eq!(result["verified"], true, "{context}");
    Ok(())
}

fn random_edit(choices: &mut Unstructured) -> Result<RandomEdit> {
    let (which, start): (u8, u8) = choices.arbitrary()?;
    Ok(RandomEdit {
        quoted: (which.into(), start.into(), choices.int_in_range(1..=8)?),
        replace: several(choices, 5, |choices| choices.choose(TYPED).copied())?.concat(),
        keeps: choices.arbitrary()?,
        replace_all: choices.ratio(4u8, 5)?,
        match_case: choices.arbitrary()?,
    })
}

fn several<T>(
    choices: &mut Unstructured,
    most: u8,
    one: impl Fn(&mut Unstructured) -> Result<T>,
) -> Result<Vec<T>> {
    (0..choices.int_in_range(0..=most)?).map(|_| one(choices)).collect()
}
