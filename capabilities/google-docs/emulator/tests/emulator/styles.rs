use serde_json::{Value, json};

use crate::support::*;

const DISC: &str = "BULLET_DISC_CIRCLE_SQUARE";

fn link(url: &str) -> Value {
    json!({"link": {"url": url}})
}

#[test]
fn new_text_takes_the_style_before_it_or_at_a_start_after_it() {
    let doc = Doc::with("x\nab");
    doc.apply([text_style(3, 4, json!({"bold": true})), insert(4, "2"), insert(3, "1")]);
    assert_eq!(doc.runs(1), json!([["1a2", {"bold": true}], ["b\n", {}]]));
}

#[test]
fn styling_all_of_a_paragraph_styles_its_newline_and_bullet() {
    let doc = Doc::with("ab");
    doc.apply([
        bullets(1, 2, DISC),
        text_style(1, 3, json!({"bold": true})),
        delete(1, 3),
        insert(1, "c"),
    ]);
    assert_eq!(doc.runs(0), json!([["c\n", {"bold": true}]]));
    assert_eq!(doc.block(0)["paragraph"]["bullet"]["textStyle"]["bold"], true);
}

#[test]
fn a_masked_field_with_no_value_or_the_inherited_one_is_unset() {
    let doc = Doc::with("ab");
    let size = json!({"magnitude": 20.0, "unit": "PT"});
    doc.apply([
        heading(1),
        text_style(1, 4, json!({"bold": true, "italic": true, "underline": true})),
    ]);
    doc.apply([text_style(1, 4, json!({"bold": null, "italic": false, "fontSize": size}))]);
    assert_eq!(doc.runs(0), json!([["ab\n", {"underline": true}]]));
}

#[test]
fn a_link_brings_its_look_and_spreads_from_neither_end() {
    let doc = Doc::with("ab");
    doc.apply([
        text_style(1, 3, link("https://a.example")),
        insert(3, ">"),
        insert(2, "-"),
        insert(1, "<"),
    ]);
    let blue =
        json!({"color": {"rgbColor": {"red": 0.06666667, "green": 0.33333334, "blue": 0.8}}});
    let mut linked =
        json!({"link": {"url": "https://a.example"}, "underline": true, "foregroundColor": blue});
    assert_eq!(doc.runs(0), json!([["<", {}], ["a-b", linked], [">\n", {}]]));

    doc.apply([text_style(3, 4, link("https://b.example"))]);
    linked["link"]["url"] = "https://b.example".into();
    assert_eq!(doc.runs(0)[1], json!(["a-b", linked]));

    doc.apply([text_style(2, 5, json!({"link": null}))]);
    assert_eq!(doc.runs(0), json!([["<a-b>\n", {}]]));
}

#[test]
fn values_are_clamped_and_rounded() {
    let doc = Doc::with("🚀a");
    let color = |red| json!({"color": {"rgbColor": {"red": red, "green": 0, "blue": 1.0}}});
    let size = |points| json!({"magnitude": points, "unit": "PT"});
    doc.apply([text_style(2, 3, json!({"foregroundColor": color(0.5), "fontSize": size(900)}))]);
    let stored = json!({"color": {"rgbColor": {"red": 0.5019608, "blue": 1}}});
    assert_eq!(doc.runs(0)[0], json!(["🚀", {"foregroundColor": stored, "fontSize": size(512)}]));
    doc.refuses(
        text_style(1, 3, json!({"foregroundColor": color(1.5)})),
        "Internal error encountered.",
    );
}

#[test]
fn bad_style_masks_are_refused() {
    let doc = Doc::with("ab");
    doc.refuses(text_style(1, 2, json!({})), "(Use '*' to indicate all fields.)");
    doc.refuses(json!({"updateTextStyle": {"range": range(1, 2), "fields": "bolt"}}), "mask: bolt");
    doc.refuses(paragraph_style(1, 2, json!({"headingId": "h.x"})), "Unallowed field: headingId");
    doc.refuses(
        paragraph_style(1, 2, json!({"namedStyleType": null})),
        "Named style property is not inherited and cannot be cleared.",
    );
}

fn bullet(doc: &Doc, n: usize) -> Value {
    doc.block(n)["paragraph"]["bullet"].take()
}

#[test]
fn leading_tabs_become_levels_relative_to_the_least() {
    let doc = Doc::with(&format!("\ta\n\t\tb\n{}c", "\t".repeat(12)));
    doc.apply([bullets(1, 9, DISC)]);
    assert_eq!(doc.text(), "a\nb\nc\n");
    assert_eq!(
        [0, 1, 2].map(|n| bullet(&doc, n)["nestingLevel"].as_u64()),
        [None, Some(1), Some(8)]
    );
    assert_eq!(doc.paragraph_style(1)["indentStart"]["magnitude"], 72);

    doc.apply([bullets(1, 6, "NUMBERED_DECIMAL_NESTED")]);
    assert_eq!(bullet(&doc, 1)["nestingLevel"], 1);
    let list = &doc.flat()["lists"][bullet(&doc, 1)["listId"].as_str().unwrap()];
    assert_eq!(list["listProperties"]["nestingLevels"][1]["glyphFormat"], "%0.%1.");
}

#[test]
fn paragraphs_join_the_list_before_them_if_the_preset_matches() {
    let doc = Doc::with("a\n\tb\nc");
    doc.apply([bullets(1, 2, DISC), bullets(3, 4, DISC), bullets(5, 6, "BULLET_CHECKBOX")]);
    assert_eq!(bullet(&doc, 0), bullet(&doc, 1));
    assert_ne!(bullet(&doc, 1)["listId"], bullet(&doc, 2)["listId"]);
}

#[test]
fn only_deleting_a_bullet_removes_it() {
    let doc = Doc::with("a");
    doc.apply([bullets(1, 2, DISC), insert(2, "\nb")]);
    doc.apply([paragraph_style(1, 4, json!({"namedStyleType": "NORMAL_TEXT"}))]);
    doc.apply([json!({"deleteParagraphBullets": {"range": range(1, 2)}})]);
    assert!(bullet(&doc, 0).is_null() && bullet(&doc, 1).is_object());
    assert_eq!(doc.paragraph_style(0)["indentStart"], json!({"unit": "PT"}));
}

#[test]
fn in_a_cell_tabs_stay_as_text() {
    let doc = Doc::with("");
    doc.apply([table(1, 1, 1), insert(5, "a\n\tb"), bullets(5, 9, DISC)]);
    assert_eq!(doc.text(), "\na\n\tb\n\n");
}
