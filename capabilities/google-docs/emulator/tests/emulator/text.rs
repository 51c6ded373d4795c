use serde_json::json;

use crate::support::*;

const BAD_DELETION: &str = "Invalid deletion range. Cannot delete the requested range.";

#[test]
fn indexes_count_utf16_units_and_leave_zeros_out() {
    let doc = Doc::with("🚀 ship it");
    doc.apply([delete(4, 8), insert(4, "test")]);
    assert_eq!(doc.text(), "🚀 test it\n");
    assert_eq!(doc.block(0)["endIndex"], 12);
    assert!(doc.flat()["body"]["content"][0].get("startIndex").is_none());
}

#[test]
fn insertion_is_refused_in_googles_words() {
    let doc = Doc::with("a");
    doc.refuses(
        insert(3, "x"),
        "Invalid requests[0].insertText: Index 3 must be less than the end index of the referenced segment, 3.",
    );
    doc.refuses(insert(0, "x"), "You can still create new paragraphs by inserting newlines.");
    doc.refuses(insert(1, ""), "Insert text requests must specify text to insert.");
    doc.refuses(insert(1, "\u{fdd0}"), "Internal error encountered.");
    let elsewhere = json!({"insertText": {"text": "x", "location": {"index": 1, "tabId": "t.x"}}});
    doc.refuses(elsewhere, "Cannot apply request to an invalid tab ID.");
}

#[test]
fn nothing_goes_inside_a_grapheme_cluster() {
    for cluster in ["🚀", "e\u{301}", "👍🏽", "👩‍👩‍👧", "🇳🇿"] {
        let (doc, width) = (Doc::with(&cluster.repeat(40)), cluster.encode_utf16().count());
        let last = 1 + 39 * width;
        for index in last + 1..last + width {
            doc.refuses(
                insert(index, "x"),
                "The insertion index cannot be within a grapheme cluster.",
            );
        }
        doc.apply([insert(last, "x")]);
    }
}

#[test]
fn control_and_private_characters_are_dropped() {
    let doc = Doc::with("a\r\n\tb\x0b\x0c\0\u{e907}c");
    doc.apply([insert(1, "\r"), json!({"insertText": {"endOfSegmentLocation": {}, "text": "!"}})]);
    assert_eq!(doc.text(), "a\n\tb\x0bc!\n");
}

#[test]
fn deletion_is_refused_in_googles_words() {
    let doc = Doc::with("🚀e\u{301}");
    doc.refuses(delete(1, 2), BAD_DELETION);
    doc.refuses(delete(2, 3), BAD_DELETION);
    doc.refuses(delete(3, 3), "The range should not be empty.");
    doc.refuses(delete(0, 3), "Cannot operate on the first section break in the document.");
    doc.refuses(
        delete(3, 6),
        "The range cannot include the newline character at the end of the segment.",
    );
    doc.apply([delete(4, 5)]);
    assert_eq!(doc.text(), "🚀e\n");
}

#[test]
fn a_split_heading_keeps_its_id_in_the_first_half_unless_that_is_empty() {
    for (index, keeper) in [(3, 0), (6, 0), (1, 1)] {
        let doc = Doc::with("Scope");
        doc.apply([heading(1)]);
        let id = doc.paragraph_style(0)["headingId"].take();
        doc.apply([insert(index, "\n")]);
        assert_eq!(doc.paragraph_style(keeper)["headingId"], id);
        let other = doc.paragraph_style(1 - keeper);
        assert!(other["headingId"].is_string() && other["headingId"] != id);
        assert_eq!(other["namedStyleType"], "HEADING_1");
    }
}

#[test]
fn merged_paragraphs_take_the_first_style_unless_it_goes_from_its_start() {
    for (start, winner) in [(2, "HEADING_1"), (1, "NORMAL_TEXT")] {
        let doc = Doc::with("ab\ncd");
        doc.apply([heading(1), delete(start, 5)]);
        assert_eq!(doc.paragraph_style(0)["namedStyleType"], winner);
    }
}

#[test]
fn a_batch_is_kept_whole_or_not_at_all() {
    let doc = Doc::with("a");
    let before = doc.tabbed();
    let error =
        doc.google.batch_update(&doc.id, [insert(1, "b"), name_range("n", 1, 2), delete(1, 9)]);
    assert!(error.unwrap_err().message.starts_with("Invalid requests[2].deleteContentRange: "));
    assert_eq!(doc.tabbed(), before);
}

#[test]
fn replace_all_ignores_accents_even_when_it_matches_case() {
    let doc = Doc::with("resume résumé re\u{301}sume\u{301} Resume Straße");
    let replies = doc.apply([
        replace_all("resume", "CV", true),
        replace_all("RESUME", "Go", false),
        replace_all("as", "-", true),
        replace_all("ss", "ss", true),
    ]);
    assert_eq!(doc.text(), "CV CV CV Go Strasse\n");
    assert_eq!(replies[0], json!({"replaceAllText": {"occurrencesChanged": 3}}));
    assert_eq!(replies[2], json!({"replaceAllText": {}}));
}

#[test]
fn replace_all_crosses_paragraphs_but_not_a_footnote_reference() {
    let doc = Doc::with("ab a\nb ab");
    doc.apply([text_style(8, 9, json!({"bold": true})), at("createFootnote", 2, json!({}))]);
    doc.apply([
        replace_all("ab", "XY", true),
        replace_all("a\nb", "Z", true),
        replace_all("\n", "", true),
    ]);
    let runs = json!([["a", {}], [null, null], ["b Z ", {}], ["XY", {"bold": true}], ["\n", {}]]);
    assert_eq!(doc.runs(0), runs);
}

#[test]
fn a_regex_replaces_literally_and_a_broken_one_matches_nothing() {
    let doc = Doc::with("v1 v22");
    for pattern in [r"(?<=v)(\d+)", "("] {
        let mut request = replace_all(pattern, "$1", true);
        request["replaceAllText"]["containsText"]["searchByRegex"] = true.into();
        doc.apply([request]);
    }
    assert_eq!(doc.text(), "v$1 v$1\n");
}
