use google_docs_emulator::{Fault, Synthetic};
use serde_json::{Value, json};

use super::Doc;
use crate::support::*;

#[test]
fn a_link_is_a_link() {
    let link = styled("spec", json!({"link": {"url": "https://example.com/s"}, "underline": true}));
    let doc = Doc::of(vec![paragraph(vec![link, plain("\n")])]);
    assert_eq!(doc.markdown(), "[spec](https://example.com/s)\n");
    doc.docs.google.inject(Fault::RefuseMasks);
    assert_eq!(doc.markdown(), "[spec](https://example.com/s)\n");
}

#[test]
fn chips_images_suggestions_and_footnotes_show() {
    let date = json!({"dateElement": {"dateElementProperties": {"displayText": "8 Jan"}}});
    let (added, cut) =
        (suggested("new", "suggestedInsertionIds"), suggested("old", "suggestedDeletionIds"));
    let doc = Doc::of(vec![
        paragraph(vec![plain("Lead: "), person(), plain(" "), date, plain(" \u{e907}\n")]),
        paragraph(vec![added, cut, plain(" end\n")]),
    ]);
    let end = json!({"endOfSegmentLocation": {}});
    let made = doc.update(json!([
        {"insertInlineImage": with(end.clone(), json!({"uri": "https://example.com/a.png"}))},
        {"createFootnote": end},
    ]));
    let segment = &made["replies"][1]["createFootnote"]["footnoteId"];
    doc.update(
        json!([{"insertText": {"endOfSegmentLocation": {"segmentId": segment}, "text": "Why"}}]),
    );
    assert_eq!(
        doc.markdown(),
        "Lead: [Ann](mailto:ann@example.com \"chip\") [8 Jan](docs:date) [chip](docs:chip)\n\n\
         <ins>new</ins><del>old</del> end![](https://example.com/a.png)[^1]\n\n[^1]: Why\n"
    );
}

#[test]
fn text_that_looks_like_markdown_is_escaped_and_the_rest_is_not() {
    let lines = ["# a *b* [c](d)", "1. <b>&amp;", "- `x` | ~y~", "a_b 3.5 < 4 & R&D!"];
    let doc = Doc::of(lines.map(line).into());
    assert_eq!(
        doc.markdown(),
        "\\# a \\*b\\* \\[c\\](d)\n\n1\\. \\<b>\\&amp;\n\n\\- \\`x\\` \\| \\~y\\~\n\na_b 3.5 < 4 & R&D!\n"
    );
    assert_eq!(Doc::written(&doc.markdown()).text(), doc.text());
}

#[test]
fn emphasis_that_delimiters_cannot_express_is_tagged() {
    let bold = |text| styled(text, json!({"bold": true}));
    let doc = Doc::of(vec![
        paragraph(vec![bold("Note: "), plain("spaces stay outside\n")]),
        paragraph(vec![plain("a"), bold("(b)"), plain("c\n")]),
    ]);
    assert_eq!(doc.markdown(), "**Note:** spaces stay outside\n\na<b>(b)</b>c\n");
}

#[test]
fn indented_monospace_lines_are_a_code_block() {
    let mono = |text| {
        paragraph(vec![styled(text, json!({"weightedFontFamily": {"fontFamily": "Courier New"}}))])
    };
    let doc = Doc::of(vec![mono("if a:\n"), mono("\n"), mono("  b\n"), line("then"), mono("c\n")]);
    assert_eq!(doc.markdown(), "```\nif a:\n\n  b\n```\n\nthen\n\n`c`\n");
    doc.edit("  b\n", "  b\n  d\n");
    assert_eq!(doc.text(), "if a:\n\n  b\n  d\nthen\nc\n");
}

#[test]
fn tabs_read_each_under_its_title_or_one_by_id_or_address() {
    let child = tab("t.x", "Child", vec![line("two")]);
    let parent = with(tab("t.0", "First", vec![line("one")]), json!({"childTabs": [child]}));
    let doc = Doc::loaded(json!({"title": "Test", "tabs": [parent]}));
    assert_eq!(
        doc.markdown(),
        "<!-- tab t.0: First -->\n\none\n\n<!-- tab t.x: Child -->\n\ntwo\n"
    );
    let url = format!("https://docs.google.com/document/d/{}/edit?tab=t.x", doc.id);
    let read = doc.docs.call("read_markdown", &url, json!({}));
    assert_eq!(read["markdown"], "two\n");
    assert_eq!(read["other_tabs"], json!([{"tab_id": "t.0", "title": "First"}]));
}

#[test]
fn headers_and_footers_come_apart_from_the_markdown() {
    let header = json!({"h": {"headerId": "h", "content": [line("Draft")]}});
    let doc =
        Doc::loaded(json!({"title": "Test", "body": body(vec![line("a")]), "headers": header}));
    let read = doc.read(json!({})).unwrap();
    assert_eq!(
        (&read["markdown"], &read["headers_and_footers"]),
        (&json!("a\n"), &json!(["header: Draft"]))
    );
}

#[test]
fn a_heading_means_what_lies_under_it() {
    let doc = Doc::written("# A\n\na\n\n## Plan\n\nb\n\n### *C*\n\nc\n\n## D\n\n# Plan\n\ne");
    let under =
        |heading| doc.read(json!({"heading": heading})).map(|read| read["markdown"].clone());
    assert_eq!(under("## Plan").unwrap(), "b\n\n### *C*\n\nc\n");
    assert_eq!(under("# plan").unwrap(), "e\n");
    assert_eq!(under("### *C*").unwrap(), "c\n");
    assert_eq!(under("D").unwrap(), "");
    let ambiguous = under("Plan").unwrap_err();
    assert_eq!(ambiguous.code(), "ambiguous_heading");
    assert!(
        ambiguous.message().contains("\"## Plan\" in tab t.0 at index 5, \"# Plan\""),
        "{ambiguous}"
    );
    let missing = under("Plans").unwrap_err();
    assert_eq!(missing.code(), "heading_not_found");
    assert!(missing.message().contains("\"### C\""), "{missing}");
}

fn pages(doc: &Doc, max_bytes: usize) -> Vec<Value> {
    let page =
        |cursor: &Value| doc.read(json!({"cursor": cursor, "max_bytes": max_bytes})).unwrap();
    let next = |last: &Value| last.get("next_cursor").map(page);
    std::iter::successors(Some(page(&Value::Null)), next).collect()
}

#[test]
fn three_thousand_paragraphs_give_a_bounded_page_and_a_cursor() {
    let read = Doc::loaded(Synthetic::prose(3000).generate()).read(json!({})).unwrap();
    let markdown = read["markdown"].as_str().unwrap();
    assert!((19_000..=20_000).contains(&markdown.len()) && markdown.ends_with("\n\n"));
    assert!(read["next_cursor"].is_string());
}

#[test]
fn pages_join_to_the_whole_even_where_a_block_is_longer_than_a_page() {
    let long = "é🚀".repeat(20);
    let doc =
        Doc::written(&format!("# A\n\n{long}\n\n## B\n\n| a | b |\n|-|-|\n| c | d |\n\n- e\n- f"));
    let (pages, whole) = (pages(&doc, 31), doc.read(json!({})).unwrap());
    let texts: Vec<_> = pages.iter().map(|page| page["markdown"].as_str().unwrap()).collect();
    assert!(texts.iter().all(|text| (1..=31).contains(&text.len())));
    assert_eq!(texts.concat(), whole["markdown"]);
    assert_eq!(pages.last().unwrap()["base"], whole["base"]);
    assert_eq!(pages[0]["outline"], json!(["# A", "## B"]));
    assert!(pages[1].get("outline").is_none() && whole.get("outline").is_none());
}

#[test]
fn a_long_outline_leaves_out_its_deepest_levels() {
    let doc = Doc::written(&format!("# A\n{}", "## b\n".repeat(120)).repeat(2));
    let read = doc.read(json!({"max_bytes": 100})).unwrap();
    assert_eq!(read["outline"], json!(["# A", "# A", "<!-- and 240 more -->"]));
}

#[test]
fn a_cursor_holds_until_what_came_before_it_changes() {
    let doc = Doc::written("first paragraph\n\nsecond paragraph");
    let next = json!({"cursor": pages(&doc, 20)[0]["next_cursor"]});
    doc.edit("second", "other");
    assert_eq!(doc.read(next.clone()).unwrap()["markdown"], "other paragraph\n");
    doc.edit("first", "First");
    assert_eq!(doc.read(next).unwrap_err().code(), "stale_cursor");
    assert_eq!(doc.read(json!({"cursor": "2"})).unwrap_err().code(), "invalid_cursor");
    assert_eq!(doc.read(json!({"cursor": "99999.0"})).unwrap_err().code(), "stale_cursor");
}
