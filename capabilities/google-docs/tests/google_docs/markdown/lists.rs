use serde_json::{Value, json};

use super::Doc;

/// Each paragraph's list and level, or nulls.
fn bullets(doc: &Doc) -> Vec<(Value, u64)> {
    let bullet = |block: &Value| {
        let bullet = &block["paragraph"]["bullet"];
        (bullet["listId"].clone(), bullet["nestingLevel"].as_u64().unwrap_or(0))
    };
    doc.blocks().iter().map(bullet).collect()
}

/// A list with markers that Markdown never makes.
fn lettered(text: &str) -> Doc {
    let doc = Doc::blank();
    doc.update(json!([
        {"insertText": {"location": {"index": 1}, "text": text}},
        {"createParagraphBullets": {
            "range": {"startIndex": 1, "endIndex": text.len() + 1},
            "bulletPreset": "NUMBERED_UPPERALPHA_ALPHA_ROMAN",
        }},
    ]));
    doc
}

#[test]
fn a_nested_list_is_one_list_with_no_tabs_or_glyphs_in_its_text() {
    for markdown in ["- a\n  - b\n    - c", "1. a\n   1. b\n      1. c"] {
        let doc = Doc::written(markdown);
        let list = bullets(&doc)[0].0.clone();
        assert!(list.is_string());
        assert_eq!(bullets(&doc), [0, 1, 2].map(|level| (list.clone(), level)));
        assert_eq!(doc.text(), "a\nb\nc\n");
    }
}

#[test]
fn a_count_goes_on_past_what_interrupts_it_or_starts_again() {
    for markdown in
        ["1. a\n\ntext\n\n- b\n\n2. c\n", "1. a\n2. b\n\ntext\n\n1. c\n", "1. a\n1) b\n"]
    {
        let doc = Doc::blank();
        assert_eq!(doc.append(markdown).get("warnings"), None);
        assert_eq!(doc.markdown(), markdown);
    }
}

#[test]
fn lists_split_merge_and_nest_without_retyping() {
    let doc = Doc::written("1. a\n2. b\n3. c");
    for wanted in [
        "1. a\n\n# H\n\n1. b\n2. c\n",
        "1. a\n2. b\n3. c\n",
        "1. a\n   - b\n2. c\n",
        "a\n\n- b\n- [ ] c\n",
    ] {
        doc.replace(wanted);
        let typed = doc
            .writes()
            .into_iter()
            .filter_map(|it| it["insertText"]["text"].as_str().map(String::from));
        assert!(!typed.collect::<String>().contains(['a', 'b', 'c']));
        assert_eq!(doc.markdown().replace("b\n\n- [", "b\n- ["), wanted);
    }
}

#[test]
fn an_item_that_moves_to_another_count_is_renumbered_with_it() {
    let doc = Doc::written("1. a\n\nb\n\n1. c\n2. d");
    doc.edit("\nb\n\n1. c", "\n   b\n\n   1. c");
}

#[test]
fn new_items_join_a_list_with_markers_of_its_own() {
    let doc = lettered("a\n\tb\nc");
    let list = bullets(&doc)[0].0.clone();
    doc.replace("1. first\n2. a\n   1. b\n   2. inner\n3. middle\n4. c");
    doc.append("5. last");
    assert_eq!(bullets(&doc), [0, 0, 1, 1, 0, 0, 0].map(|level| (list.clone(), level)));
}

#[test]
fn a_list_with_markers_of_its_own_is_not_remade_to_restart_its_count() {
    let doc = lettered("a\nb");
    let before = bullets(&doc);
    let result = doc.replace("1. a\n\ntext\n\n1. b");
    assert!(result["warnings"].to_string().contains("numbered otherwise"));
    assert_eq!(bullets(&doc), [before[0].clone(), (Value::Null, 0), before[1].clone()]);
}

#[test]
fn a_checkbox_is_never_made_anew_unless_it_moves() {
    let doc = Doc::written("1. a\n   - [ ] task\n2. b\n3. c");
    let task = doc.blocks()[1].clone();
    let result = doc.replace("1. a\n   - [ ] task\n   - [ ] new\n2. b\n\ntext\n\n1. c");
    assert_eq!((&doc.blocks()[1], result.get("warnings")), (&task, None));
    let result = doc.replace("1. a\n   - [ ] task\n     - [ ] new\n2. b\n3. c");
    assert_eq!((&doc.blocks()[1], result["warnings"].as_array().unwrap().len()), (&task, 2));
}

#[test]
fn a_paragraph_keeps_its_own_tab_when_it_becomes_an_item() {
    let doc = Doc::of(vec![crate::support::line("a"), crate::support::line("\t\tb")]);
    doc.replace("- a\n- b");
    assert_eq!((&*doc.text(), &*doc.markdown()), ("a\n\t\tb\n", "- a\n- b\n"));
}

#[test]
fn an_empty_item_is_kept() {
    let doc = Doc::written("- a\n  - &nbsp;\n-\n- b");
    assert_eq!(
        (&*doc.text(), &*doc.markdown()),
        ("a\n\n\nb\n", "- a\n  - &nbsp;\n- &nbsp;\n- b\n")
    );
}
