use serde_json::{Value, json};

use super::Doc;
use crate::support::*;

const EVERYTHING: &str = "\
# Plan 🚀

Some **bold**, *italic*, ~~struck~~, `code` and a [link](https://example.com/a).<br>Next line.

> A quote
>
> - with a list

1. One
   - nested
2. Two

   ```
   \tcode

   more
   ```

3. Three

- [ ] Open
- [x] Done

---

| Name | Cost |
| --- | --: |
| **Tea** | `1\\|2` |
|  | ![](https://example.com/i.png) |

Between

| A |
| :-: |

| B |
| --- |
";

#[test]
fn everything_is_written_with_one_read_and_one_locked_write() {
    let doc = Doc::blank();
    let revision = doc.docs.google.revision(&doc.id);
    let result = doc.append(EVERYTHING);
    assert_eq!(doc.docs.traffic(), (1, 1));
    assert_eq!(doc.docs.google.requests()[1].body["writeControl"]["requiredRevisionId"], revision);
    assert_eq!((&result["written"], &result["added"]), (&json!(true), &json!(16)));
    assert_eq!(doc.markdown(), EVERYTHING);
    assert_eq!((doc.text_with("bold").trim(), &*doc.text_with("link")), ("boldTea", "link"));
}

#[test]
fn characters_dropped_from_a_footnotes_label_shift_no_style() {
    for label in ["a\u{1}", "a\u{e000}\u{e000}\u{e000}\u{e000}\u{e000}"] {
        let doc = Doc::blank();
        let result = doc.append(&format!("x[^{label}]\n\n[^{label}]: **bold** y"));
        assert!(result["warnings"].to_string().contains("left out"), "{result}");
        assert_eq!((&*doc.text(), &*doc.text_with("bold")), ("x[^a]\n[^a]: bold y\n", "bold"));
    }
}

#[test]
fn line_endings_and_a_byte_order_mark_change_nothing() {
    let doc = Doc::written(&format!("\u{feff}{}", EVERYTHING.replace('\n', "\r\n")));
    assert_eq!(doc.markdown(), EVERYTHING);
}

#[test]
fn nothing_is_inherited_from_a_heading_a_bullet_or_styled_text() {
    let red = json!({"updateTextStyle": {
        "range": {"startIndex": 1, "endIndex": 5}, "fields": "foregroundColor,fontSize",
        "textStyle": {"foregroundColor": {"color": {"rgbColor": {"red": 1}}}, "fontSize": {"magnitude": 30, "unit": "PT"}},
    }});
    for end in
        ["# end", "- end", "1. end", "> **end**", "```\nend\n```", "[end](https://example.com)"]
    {
        let doc = Doc::written(end);
        doc.update([red.clone()]);
        let before = doc.blocks();
        doc.append("plain\n\n| cell |\n|-|");
        let blocks = doc.blocks();
        for part in ["/paragraph/elements/0", "/paragraph/paragraphStyle", "/paragraph/bullet"] {
            assert_eq!(blocks[0].pointer(part), before[0].pointer(part), "{end}");
        }
        assert_eq!(blocks[1]["paragraph"]["elements"][0]["textRun"]["content"], "plain\n");
        let added = Value::from(&blocks[1..]);
        assert!(
            all(&added, "textStyle").iter().all(|style| **style == json!({})),
            "{end}: {added}"
        );
        for key in ["bullet", "headingId", "indentStart", "shading", "borderLeft"] {
            assert!(all(&blocks[1], key).is_empty(), "{end}: {key}");
        }
    }
}

#[test]
fn an_append_under_a_heading_goes_at_the_end_of_its_section() {
    let doc = Doc::written("# A\n\n# B\n\n| t |\n|-|\n\n# C\n\nc");
    let ids = |doc: &Doc| all(&doc.json(), "headingId").into_iter().cloned().collect::<Vec<_>>();
    let before = ids(&doc);
    doc.write("a", json!({"heading": "A"})).unwrap();
    doc.write("| u |\n|-|", json!({"heading": "B"})).unwrap();
    assert_eq!(doc.markdown(), "# A\n\na\n\n# B\n\n| t |\n| --- |\n\n| u |\n| --- |\n\n# C\n\nc\n");
    assert_eq!(ids(&doc), before);
}

#[test]
fn a_child_tab_is_written_by_id_or_by_its_heading() {
    let child = tab("t.x", "Child", vec![heading("Notes")]);
    let parent = with(tab("t.0", "First", vec![line("one")]), json!({"childTabs": [child]}));
    let doc = Doc::loaded(json!({"title": "Test", "tabs": [parent]}));
    assert_eq!(doc.append("first")["other_tabs"], json!([{"tab_id": "t.x", "title": "Child"}]));
    doc.write("by heading", json!({"heading": "Notes"})).unwrap();
    let doc = doc.in_tab("t.x");
    doc.append("by id");
    assert_eq!(doc.markdown(), "# Notes\n\nby heading\n\nby id\n");
    assert_eq!(doc.text(), "one\nfirst\n");
}

#[test]
fn what_docs_cannot_hold_is_kept_as_text_and_reported() {
    for (markdown, text, warning) in [
        ("<div>\n*a*\n</div>", "<div>\u{b}*a*\u{b}</div>\n", "HTML"),
        ("a <sup>2</sup>", "a <sup>2</sup>\n", "HTML"),
        ("a[^n]\n\n[^n]: note", "a[^n]\n[^n]: note\n", "footnote"),
        ("![logo](logo.png)", "![logo](logo.png)\n", "image"),
        ("[Ann](mailto:a@example.com \"chip\")", "Ann\n", "chip"),
        ("- [x] done", "[x] done\n", "tick"),
        ("1. [ ] both", "[ ] both\n", "Nesting"),
        ("> > deep", "deep\n", "Nesting"),
        ("```rust\nx\n```", "x\n", "language"),
        ("7. seven", "seven\n", "numbered"),
        ("<ins>mine</ins>", "mine\n", "Suggestions"),
        ("[a](b.md)", "a\n", "relative"),
        ("a\u{1}b\u{e000}c", "abc\n", "left out"),
    ] {
        let doc = Doc::blank();
        let warnings = doc.append(markdown)["warnings"].to_string();
        assert!(warnings.contains(warning), "{markdown}: {warnings}");
        assert_eq!(doc.text(), text);
    }
}

#[test]
fn links_within_the_document_stay_links_to_their_headings() {
    let doc = Doc::of(vec![heading("Top")]);
    doc.append("[up](#heading=h.1)");
    assert_eq!(all(&doc.json(), "link"), [&json!({"heading": {"id": "h.1", "tabId": "t.0"}})]);
    assert_eq!(doc.markdown(), "# Top\n\n[up](#heading=h.1)\n");
}

#[test]
fn a_preview_and_empty_markdown_write_nothing() {
    let doc = Doc::written("a");
    let preview = doc.write("# b", json!({"preview": true})).unwrap();
    assert_eq!((&preview["written"], &preview["changes"]), (&json!(false), &json!(["added: b"])));
    assert_eq!(doc.docs.traffic(), (1, 0));
    assert_eq!(doc.append(" \n")["written"], false);
    assert_eq!(doc.docs.traffic(), (1, 0));
}

#[test]
fn nesting_without_end_is_flattened() {
    let doc = Doc::written(&format!("{}{}a", "> ".repeat(5000), "<b>".repeat(5000)));
    assert_eq!(doc.markdown(), "> **a**\n");
    assert_eq!(Doc::written(&format!("{}a", "- ".repeat(300))).text().trim(), "a");
}
