use google_docs_emulator::Fault;
use serde_json::{Value, json};

use super::Doc;
use crate::support::*;

fn insert(index: u32, text: &str) -> Value {
    json!([{"insertText": {"location": {"index": index}, "text": text}}])
}

fn red(text: &str) -> Value {
    styled(text, json!({"foregroundColor": {"color": {"rgbColor": {"red": 1}}}}))
}

#[test]
fn one_word_is_changed_where_it_is_and_keeps_its_colour() {
    let doc = Doc::of(vec![paragraph(vec![plain("🚀 "), red("ship"), plain(" it \n")]), line("")]);
    let result = doc.replace("🚀 test it");
    assert_eq!(result["changes"], json!(["changed: 🚀 test it"]));
    let writes = doc.writes().into();
    let indexes = ["index", "startIndex", "endIndex"].iter().flat_map(|key| all(&writes, key));
    assert!(
        indexes.into_iter().all(|index| (4..=12).contains(&index.as_u64().unwrap())),
        "{writes}"
    );
    assert_eq!((&*doc.text(), &*doc.text_with("foregroundColor")), ("🚀 test it \n\n", "test"));
}

#[test]
fn a_change_of_style_or_of_kind_retypes_nothing() {
    let doc = Doc::written("some **bold** words");
    for wanted in [
        "# some bold *words*\n",
        "> [some](https://example.com) `bold` words\n",
        "some bold words\n",
    ] {
        doc.replace(wanted);
        assert!(all(&doc.writes().into(), "insertText").is_empty());
        assert_eq!(doc.markdown(), wanted);
    }
    assert_eq!(doc.text_with("underline"), "");
}

#[test]
fn a_link_set_on_part_of_another_leaves_the_rest() {
    let lines = [
        "[one two](x:a)\n",
        "[one](x:b) [two](x:a)\n",
        "[one](x:a) [two](x:b)\n",
        "[one](x:b) two\n",
        "[onetwo](x:a)\n",
        "[one](x:a)[two](x:b)\n",
        "[one](x:b)[two](x:c)\n",
        "[six](x:b)[ten](x:c)\n",
        "[one](x:a) [new](x:b) [two](x:a)\n",
    ];
    for (old, new) in lines.iter().flat_map(|old| lines.map(|new| (old, new))) {
        let doc = Doc::written(old);
        doc.replace(new);
        assert_eq!(doc.markdown(), new, "from {old}");
    }
}

#[test]
fn paragraphs_split_and_merge_without_retyping() {
    let chip = "[Ann](mailto:ann@example.com \"chip\")";
    let words = vec![red("One two three. Four five six. Seven by "), person(), plain("\n")];
    let doc = Doc::of(vec![line("Start"), paragraph(words), line("End")]);
    for wanted in [
        format!("Start\n\nOne two three.\n\nFour five six.\n\nSeven by {chip}\n\n- new\n\nEnd\n"),
        format!("Start\n\nOne two three. Four five six.<br>Seven by {chip}\n"),
    ] {
        doc.replace(&wanted);
        assert_eq!(doc.markdown(), wanted);
        let still_red = doc.text_with("foregroundColor");
        assert_eq!(still_red.split_whitespace().count(), 8, "{still_red}");
    }
}

#[test]
fn a_renamed_heading_keeps_its_id() {
    let doc = Doc::of(vec![heading("Scope"), line("a")]);
    doc.edit("# Scope", "new\n\n# 3\\. Range");
    assert_eq!(doc.blocks()[1]["paragraph"]["paragraphStyle"]["headingId"], "h.1");
}

#[test]
fn a_changed_paragraph_is_found_after_many_removed_ones() {
    let mut blocks: Vec<_> = (0..400).map(|n| line(&format!("filler {n}"))).collect();
    blocks.push(paragraph(vec![red("these words stay"), plain(" here\n")]));
    let doc = Doc::of(blocks);
    let result = doc.replace("new\n\nthese words stay there");
    assert_eq!(doc.text_with("foregroundColor"), "these words stay", "{result}");
}

#[test]
fn replace_needs_the_base_of_the_whole_target() {
    let doc = Doc::written("first paragraph\n\nsecond paragraph");
    let replace =
        |base: &Value| doc.write("x", json!({"mode": "replace", "base": base})).unwrap_err();
    assert_eq!(replace(&Value::Null).code(), "base_required");
    assert_eq!(replace(&doc.read(json!({"max_bytes": 20})).unwrap()["base"]).code(), "stale_base");
    assert_eq!(doc.text(), "first paragraph\nsecond paragraph\n");
}

#[test]
fn a_colleagues_edit_conflicts_only_inside_the_target() {
    let footnote = json!([{"createFootnote": {"location": {"index": 2}}}]);
    for (edit, outcome) in [
        (insert(1, "theirs "), Ok("# theirs A\n\n# B\n\nmine[^1]\n\n[^1]: \n")),
        (footnote, Ok("# A[^1]\n\n[^1]: \n\n# B\n\nmine[^2]\n\n[^2]: \n")),
        (insert(5, "theirs "), Err("stale_base".to_owned())),
    ] {
        let doc = Doc::written("# A\n\n# B\n\nb");
        doc.update(json!([{"createFootnote": {"endOfSegmentLocation": {}}}]));
        doc.docs.google.inject(Fault::ConcurrentEdit { requests: edit });
        let result = doc.replace_with("mine[^1]\n\n[^1]:", json!({"heading": "B"}));
        let result = result.map(|_| doc.markdown()).map_err(|failure| failure.code().to_owned());
        assert_eq!(result, outcome.map(String::from));
    }
}

#[test]
fn several_tabs_are_never_replaced_as_one() {
    let tabs = [tab("t.0", "A", vec![line("TBD")]), tab("t.1", "B", vec![line("TBD")])];
    let doc = Doc::loaded(json!({"title": "Test", "tabs": tabs}));
    assert_eq!(
        doc.replace_with("x", json!({"allow_loss": true})).unwrap_err().code(),
        "tab_required"
    );
    let doc = doc.in_tab("t.1");
    doc.edit("TBD", "done");
    assert_eq!(doc.text(), "TBD\n");
}

#[test]
fn what_markdown_cannot_bring_back_goes_only_with_allow_loss() {
    let mut merged = table(&[&["a", ""]]);
    merged["table"]["tableRows"][0]["tableCells"][0]["tableCellStyle"] = json!({"columnSpan": 2});
    let inline = |element| paragraph(vec![plain("end "), element, plain("\n")]);
    let mut restyled = line("Not yet a heading");
    restyled["paragraph"]["suggestedParagraphStyleChanges"] = json!({"suggest.1": {}});
    let restyled = table_of(vec![vec![vec![restyled]]]);
    for (block, what) in [
        (restyled, "a suggestion"),
        (inline(person()), "a chip \"Ann\""),
        (inline(suggested("maybe", "suggestedInsertionIds")), "a suggestion \"maybe\""),
        (inline(json!({"pageBreak": {}})), "a page or column break"),
        (inline(plain("\u{e907}")), "a chip"),
        (json!({"tableOfContents": {"content": [line("Entry")]}}), "a table of contents"),
        (json!({"sectionBreak": {}}), "a section break"),
        (merged, "merged cells"),
        (table_of(vec![vec![vec![line(""), table(&[&["inner"]]), line("")]]]), "a table inside"),
    ] {
        let doc = Doc::of(vec![line("start"), block, line("")]);
        doc.edit("start", "begin");
        let failure = doc.replace_with("begin\n\nend", json!({})).unwrap_err();
        assert_eq!(failure.code(), "would_lose_content");
        assert!(failure.message().contains(what), "{failure}");
        let preview = doc.replace_with("begin\n\nend", json!({"preview": true})).unwrap();
        assert_eq!(doc.docs.traffic(), (1, 0));
        let result = doc.replace_with("begin\n\nend", json!({"allow_loss": true})).unwrap();
        assert!(result["lost"] == preview["lost"] && result["lost"].is_array());
        assert_eq!(doc.markdown(), "begin\n\nend\n");
    }
}

#[test]
fn a_chip_stays_while_everything_moves_around_it() {
    let doc = Doc::of(vec![
        line("one"),
        paragraph(vec![plain("a b c "), person(), plain("\n")]),
        line("two"),
    ]);
    let chip = "[Ann](mailto:ann@example.com \"chip\")";
    for wanted in [format!("two\n\na b c {chip}\n\none\n"), format!("- {chip} a b c\n")] {
        doc.replace(&wanted);
        assert_eq!(doc.markdown(), wanted);
    }
}

#[test]
fn a_footnote_is_edited_in_place_and_kept_as_text_if_it_is_moved() {
    let doc = Doc::written("one two\n\nthree four");
    doc.update(json!([{"createFootnote": {"location": {"index": 4}}}]));
    doc.edit("[^1]: ", "[^1]: A *note*");
    assert_eq!(doc.edit("A *note*", "The *note*")["changed"], 1);
    assert_eq!(doc.text(), "one two\nthree four\n");
    let moved = "one two\n\nthree four\n\n# H[^1]\n\n[^1]: The note";
    assert_eq!(doc.replace_with(moved, json!({})).unwrap_err().code(), "would_lose_content");
    doc.replace_with(moved, json!({"allow_loss": true})).unwrap();
    assert_eq!(doc.text(), "one two\nthree four\nH[^1]\n[^1]: The note\n");
}

#[test]
fn rows_and_columns_come_and_go_around_the_cells_that_stay() {
    let cell = |text| vec![paragraph(vec![red(text), plain("\n")])];
    let rows =
        vec![vec![cell("a"), cell("b")], vec![cell("c"), cell("d")], vec![cell("e"), cell("f")]];
    let doc = Doc::of(vec![line(""), table_of(rows), line("")]);
    for (wanted, still_red) in [
        ("| a | new | b |\n| --- | --- | --- |\n| c | 1 | d |\n| e | 2 | f |\n", "abcdef"),
        ("| a | new | b |\n| --- | --- | --- |\n| e | 2 | f |\n| x | y | z |\n", "abef"),
        ("| new | b |\n| --- | --- |\n| 2 | f |\n| y | z |\n", "bf"),
    ] {
        doc.replace(wanted);
        assert_eq!((&*doc.markdown(), &*doc.text_with("foregroundColor")), (wanted, still_red));
    }
}

#[test]
fn a_table_with_merged_cells_keeps_its_grid() {
    let mut merged = table(&[&["a", ""], &["b", "c"]]);
    merged["table"]["tableRows"][0]["tableCells"][0]["tableCellStyle"] = json!({"columnSpan": 2});
    let doc = Doc::of(vec![line(""), merged, line("")]);
    doc.edit("| a |", "| wide |");
    for wanted in [doc.markdown().replace("|  |", "| hidden |"), doc.markdown() + "| d | e |"] {
        assert_eq!(doc.replace_with(&wanted, json!({})).unwrap_err().code(), "would_lose_content");
    }
}

#[test]
fn empty_paragraphs_stay_and_none_pile_up() {
    let doc = Doc::of(["a", "", "b", "", "c", "", "", "d"].map(line).into());
    doc.edit("b\n\n", "");
    assert_eq!(doc.text(), "a\n\nc\n\n\nd\n");
    for _ in 0..3 {
        doc.edit("d\n", "d\n\n| t |\n| --- |\n\n# e\n");
        doc.edit("\n| t |\n| --- |\n\n# e\n", "");
    }
    assert_eq!(doc.text().trim_end(), "a\n\nc\n\n\nd");
    assert!(doc.blocks().len() <= 7);
    doc.replace("");
    assert_eq!(doc.markdown(), "");
}

#[test]
fn a_paragraph_with_a_masked_secret_is_not_edited() {
    let doc = Doc::of(vec![line("Bearer made-up-token here"), line("other")]);
    let read = doc.markdown();
    assert!(!read.contains("made-up-token"), "{read}");
    assert_eq!(
        doc.replace_with(&read.replace("here", "there"), json!({})).unwrap_err().code(),
        "masked_text"
    );
    doc.edit("other", "another");
    assert_eq!(doc.text(), "Bearer made-up-token here\nanother\n");
}
