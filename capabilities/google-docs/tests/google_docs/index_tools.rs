//! The tools that take a range, batch_update and create_document.

use serde_json::{Value, json};

use crate::support::*;

fn range(start: i64, end: i64) -> Value {
    json!({"start_index": start, "end_index": end})
}

#[test]
fn a_new_document_is_empty() {
    let docs = Fixture::new();
    let made = docs.call("create_document", "", json!({"title": "Plan \"B\""}));
    assert_eq!(made["title"], "Plan \"B\"");
    assert_eq!(docs.content(made["url"].as_str().unwrap()), "\n");
}

#[test]
fn delete_content_returns_what_it_removed() {
    let docs = Fixture::new();
    for expected in [format!("🚀{PERSON}b"), "🚀\u{fffc}b".to_owned()] {
        let id = docs.with_blocks(vec![paragraph(vec![plain("a🚀"), person(), plain("bc\n")])]);
        let wrong = with(range(1, 6), json!({"expected_text": expected}));
        assert!(
            docs.refuse("delete_content", &id, wrong, "unexpected_text").message().contains("a🚀")
        );
        let result =
            docs.call("delete_content", &id, with(range(2, 6), json!({"expected_text": expected})));
        assert_eq!(result["deleted_text"], format!("🚀{PERSON}b"));
        assert_eq!(docs.content(&id), "ac\n");
    }
}

#[test]
fn delete_content_removes_a_whole_table() {
    let docs = Fixture::new();
    let id = docs.with_blocks(vec![line("a"), table(&[&["b", "c"]]), line("d")]);
    assert_eq!(docs.call("delete_content", &id, range(3, 12))["deleted_text"], "b\nc\n");
    assert_eq!(docs.content(&id), "a\nd\n");
}

#[test]
fn delete_content_refuses_a_range_that_cannot_be_meant() {
    let docs = Fixture::new();
    let id = docs.with_text("a🚀");
    for (start, end) in [(0, 2), (-1, 2), (2, 2), (2, 1), (1, 3), (1, 5), (1, 1 << 40)] {
        docs.refuse("delete_content", &id, range(start, end), "invalid_index");
    }
    docs.refuse(
        "delete_content",
        &id,
        with(range(1, 2), json!({"segment_id": "x"})),
        "unknown_segment",
    );
}

#[test]
fn delete_content_does_not_guess_the_tab() {
    let docs = Fixture::new();
    let id = docs
        .with_tabs(vec![tab("t.a", "A", vec![line("one")]), tab("t.b", "B", vec![line("two")])]);
    docs.refuse("delete_content", &id, range(1, 2), "tab_required");
    assert_eq!(
        docs.call("delete_content", &id, with(range(1, 2), json!({"tab_id": "t.b"})))["deleted_text"],
        "t"
    );
    assert_eq!(docs.google.text(&id), "one\n");
}

#[test]
fn format_text_sets_only_what_it_is_given() {
    let docs = Fixture::new();
    let id = docs
        .with_blocks(vec![paragraph(vec![styled("ab\n", json!({"italic": true, "bold": true}))])]);
    let options = json!({"bold": false, "italic": null, "underline": true, "strikethrough": true, "font_size": 10.5,
        "font_family": "Georgia", "foreground_color": "#FF0000", "background_color": "0f0"});
    docs.call("format_text", &id, with(range(1, 2), options));
    assert_eq!(docs.traffic(), (0, 1));
    let style = &docs.runs(&id)[0].1;
    assert_ne!(style["bold"], true);
    assert_eq!([&style["italic"], &style["underline"], &style["strikethrough"]], [true; 3]);
    assert_eq!(style["fontSize"]["magnitude"], 10.5);
    assert_eq!(style["weightedFontFamily"]["fontFamily"], "Georgia");
    assert_eq!(style["foregroundColor"]["color"]["rgbColor"]["red"].as_f64(), Some(1.0));
    assert_eq!(style["backgroundColor"]["color"]["rgbColor"]["green"].as_f64(), Some(1.0));
}

#[test]
fn format_text_adds_and_removes_a_link() {
    let docs = Fixture::new();
    let id = docs.with_text("ab");
    for (url, linked) in [("https://example.com", "a"), ("", "")] {
        docs.call("format_text", &id, with(range(1, 2), json!({"link_url": url})));
        assert_eq!(docs.text_with(&id, "link"), linked);
    }
}

#[test]
fn bad_options_are_named() {
    let docs = Fixture::new();
    for color in ["aébcd", "+1+2+3", "", "#12345", "##123456", "red"] {
        for option in ["foreground_color", "background_color"] {
            docs.refuse(
                "format_text",
                "id",
                with(range(1, 2), json!({option: color})),
                "invalid_color",
            );
        }
    }
    docs.refuse(
        "format_text",
        "id",
        with(range(1, 2), json!({"bold": null})),
        "no_formatting_options",
    );
    docs.refuse("format_paragraph", "id", range(1, 2), "no_paragraph_style_options");
    docs.refuse("create_list", "id", range(2, 1), "invalid_index");
}

#[test]
fn format_paragraph_styles_each_paragraph_it_touches() {
    let docs = Fixture::new();
    let id = docs.with_text("a\nb\nc");
    let options = json!({"named_style": "heading 2", "alignment": "CENTER", "line_spacing": 150});
    docs.call("format_paragraph", &id, with(range(2, 4), options));
    let blocks = docs.blocks(&id).into();
    assert_eq!(all(&blocks, "namedStyleType"), ["HEADING_2", "HEADING_2", "NORMAL_TEXT"]);
    assert_eq!(all(&blocks, "alignment"), ["CENTER"; 2]);
    assert_eq!(all(&blocks, "lineSpacing")[1].as_f64(), Some(150.0));
}

#[test]
fn create_list_nests_by_leading_tabs() {
    let docs = Fixture::new();
    let id = docs.with_text("a\n\tb\nc");
    docs.call("create_list", &id, range(1, 5));
    assert_eq!(all(&docs.google.requests()[0].body, "bulletPreset"), ["BULLET_DISC_CIRCLE_SQUARE"]);
    assert_eq!(all(&docs.call("inspect_document", &id, json!({})), "list_level"), [0, 1]);
    assert_eq!(docs.content(&id), "a\nb\nc\n");
}

#[test]
fn batch_update_aims_at_the_named_tab_whatever_names_none() {
    let docs = Fixture::new();
    let id =
        docs.with_tabs(vec![tab("t.a", "A", vec![line("x")]), tab("t.b", "B", vec![line("x")])]);
    let requests = json!([
        {"insertText": {"location": {"index": 1}, "text": "1"}},
        {"insertText": {"location": {"index": 1, "tabId": "t.a"}, "text": "2"}},
        {"replaceAllText": {"containsText": {"text": "x"}, "replaceText": "y"}},
    ]);
    let result = docs.call("batch_update", &id, json!({"requests": requests, "tab_id": "t.b"}));
    assert_eq!(result["replies"], json!([{}, {}, {"replaceAllText": {"occurrencesChanged": 1}}]));
    assert_eq!(docs.content(&id), "=== A (t.a) ===\n2x\n\n=== B (t.b) ===\n1y\n");
}
