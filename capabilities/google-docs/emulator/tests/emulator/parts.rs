//! Tabs, segments, named ranges, chips and suggestions.

use serde_json::{Value, json};

use crate::support::*;

fn add_tab(doc: &Doc, properties: Value) -> Value {
    let mut replies = doc.apply([json!({"addDocumentTab": {"tabProperties": properties}})]);
    replies[0]["addDocumentTab"]["tabProperties"]["tabId"].take()
}

fn append(place: Value, text: &str) -> Value {
    json!({"insertText": {"endOfSegmentLocation": place, "text": text}})
}

#[test]
fn tabs_nest_and_count_among_siblings() {
    let doc = Doc::with("one");
    let last = add_tab(&doc, json!({"title": "Last"}));
    let child = add_tab(&doc, json!({"title": "Child", "parentTabId": "t.0"}));
    add_tab(&doc, json!({"title": "Between", "index": 1}));
    doc.apply([append(json!({"tabId": child}), "two")]);
    let tabs = &doc.tabbed()["tabs"];
    assert_eq!(tabs[2]["tabProperties"], json!({"tabId": last, "title": "Last", "index": 2}));
    let shown = &tabs[0]["childTabs"][0];
    let properties = json!({"tabId": child, "title": "Child", "index": 0, "parentTabId": "t.0", "nestingLevel": 1});
    assert_eq!(shown["tabProperties"], properties);
    assert_eq!(runs(&shown["documentTab"]["body"]["content"][1]), json!([["two\n", {}]]));

    let rename = json!({"tabProperties": {"tabId": last, "title": "End"}, "fields": "title"});
    doc.apply([
        json!({"deleteTab": {"tabId": "t.0"}}),
        json!({"updateDocumentTabProperties": rename}),
    ]);
    let titles: Value =
        each(&doc.tabbed()["tabs"]).map(|tab| tab["tabProperties"]["title"].clone()).collect();
    assert_eq!(titles, json!(["Between", "End"]));
    doc.refuses(append(json!({"tabId": child}), "x"), "invalid tab ID.");
}

#[test]
fn replace_all_reaches_every_tab_and_segment_unless_told() {
    let doc = Doc::with("TBD");
    let child = add_tab(&doc, json!({"parentTabId": "t.0"}));
    let header =
        doc.apply([json!({"createHeader": {"type": "DEFAULT"}})])[0]["createHeader"]["headerId"]
            .take();
    doc.apply([
        append(json!({"segmentId": header}), "TBD"),
        append(json!({"tabId": child}), "TBD"),
    ]);
    let changed = |request| doc.apply([request])[0]["replaceAllText"]["occurrencesChanged"].take();
    let mut request = replace_all("TBD", "TBD", true);
    assert_eq!(changed(request.clone()), 3);
    request["replaceAllText"]["tabsCriteria"] = json!({"tabIds": [child]});
    assert_eq!(changed(request.clone()), 1);
    request["replaceAllText"]["tabsCriteria"] = json!({"tabIds": ["t.unknown"]});
    doc.refuses(request, "Internal error encountered.");
}

#[test]
fn a_footer_starts_at_zero_and_is_named_by_the_document_style() {
    let (doc, create) = (Doc::with(""), json!({"createFooter": {"type": "DEFAULT"}}));
    let id = doc.apply([create.clone()])[0]["createFooter"]["footerId"].take();
    doc.apply([json!({"insertText": {"location": {"segmentId": id}, "text": "p"}})]);
    assert_eq!(doc.flat()["documentStyle"]["defaultFooterId"], id);
    assert_eq!(doc.flat()["footers"][id.as_str().unwrap()]["content"][0]["endIndex"], 2);
    doc.refuses(create, "Default footer already exists.");
    doc.refuses(json!({"insertPageBreak": {"location": {"segmentId": id}}}), "footer or footnote.");
    doc.apply([json!({"deleteFooter": {"footerId": id}})]);
    assert_eq!(doc.flat()["documentStyle"], Doc::with("").flat()["documentStyle"]);
    assert!(doc.flat()["footers"].is_null());
}

#[test]
fn the_document_style_changes_only_where_the_mask_says() {
    let (doc, margin) = (Doc::with(""), json!({"magnitude": 10, "unit": "PT"}));
    let mut expected = doc.flat()["documentStyle"].take();
    expected["marginTop"] = margin.clone();
    let style = json!({"marginTop": margin, "marginLeft": margin});
    doc.apply([json!({"updateDocumentStyle": {"documentStyle": style, "fields": "marginTop"}})]);
    assert_eq!(doc.flat()["documentStyle"], expected);
}

#[test]
fn footnotes_and_images_go_with_their_references() {
    let doc = Doc::with("a");
    let uri = "https://example.com/a.png";
    let footnote = at("createFootnote", 1, json!({}));
    let replies =
        doc.apply([footnote.clone(), at("insertInlineImage", 1, json!({"uri": uri})), footnote]);
    let image =
        &doc.flat()["inlineObjects"][replies[1]["insertInlineImage"]["objectId"].as_str().unwrap()];
    assert_eq!(
        image["inlineObjectProperties"]["embeddedObject"]["imageProperties"]["sourceUri"],
        uri
    );
    let number = |n: usize| {
        doc.block(0)["paragraph"]["elements"][n]["footnoteReference"]["footnoteNumber"].take()
    };
    assert_eq!(number(2), "2");
    doc.apply([delete(1, 3)]);
    assert_eq!(number(0), "1");
    assert_eq!(doc.flat()["footnotes"].as_object().unwrap().len(), 1);
    assert!(doc.flat()["inlineObjects"].is_null());
}

#[test]
fn chips_and_breaks_are_one_wide() {
    let doc = Doc::with("");
    doc.apply([
        at("insertPerson", 1, json!({"personProperties": {"email": "a@example.com"}})),
        at(
            "insertDate",
            2,
            json!({"dateElementProperties": {"timestamp": "2026-01-08T12:00:00Z"}}),
        ),
        at("insertPageBreak", 3, json!({})),
        at("insertSectionBreak", 5, json!({"sectionType": "NEXT_PAGE"})),
    ]);
    let elements = &doc.block(0)["paragraph"]["elements"];
    assert_eq!(elements[0]["person"]["personProperties"]["email"], "a@example.com");
    assert_eq!(elements[1]["dateElement"]["dateElementProperties"]["displayText"], "Jan 8, 2026");
    assert_eq!(
        elements[2],
        json!({"startIndex": 3, "endIndex": 4, "pageBreak": {"textStyle": {}}})
    );
    assert_eq!(doc.block(2)["sectionBreak"]["sectionStyle"]["sectionType"], "NEXT_PAGE");
    doc.refuses(delete(5, 6), "Cannot delete the requested range.");
}

#[test]
fn named_ranges_follow_their_text() {
    let doc = Doc::with("a name z");
    let span = || doc.flat()["namedRanges"]["n"]["namedRanges"][0]["ranges"][0].take();
    doc.apply([
        name_range("n", 3, 7),
        insert(7, ">"),
        insert(5, "-"),
        insert(3, "<"),
        delete(1, 3),
    ]);
    assert_eq!(span(), range(2, 7));
    doc.apply([json!({"replaceNamedRangeContent": {"namedRangeName": "n", "text": "🚀"}})]);
    assert_eq!((doc.text().as_str(), span()), ("<🚀> z\n", range(2, 4)));
    doc.apply([name_range("m", 1, 2), json!({"deleteNamedRange": {"name": "m"}}), delete(2, 4)]);
    assert!(doc.flat()["namedRanges"].is_null());
}

#[test]
fn suggestions_survive_edits_and_show_in_each_view() {
    let run = |content: &str, mark: &str| json!({"textRun": {"content": content, "textStyle": {}, mark: ["s.1"]}});
    let end = json!({"textRun": {"content": ".\n", "textStyle": {}}});
    let elements = [run("old", "suggestedDeletionIds"), run("new", "suggestedInsertionIds"), end];
    let content = json!([{"sectionBreak": {}}, {"paragraph": {"elements": elements}}]);
    let doc = Doc::load(json!({"body": {"content": content}}));
    doc.apply([insert(7, "!")]);
    assert_eq!(doc.block(0)["paragraph"]["elements"][1]["textRun"], elements[1]["textRun"]);
    for (view, text) in
        [("PREVIEW_WITHOUT_SUGGESTIONS", "old!.\n"), ("PREVIEW_SUGGESTIONS_ACCEPTED", "new!.\n")]
    {
        let (_, preview) = doc.get(&format!("suggestionsViewMode={view}"));
        assert!(!preview.to_string().contains("s.1"));
        assert_eq!(Doc::load(preview).text(), text);
    }
}

#[test]
fn a_file_whose_indexes_disagree_with_its_content_is_refused() {
    let doc = Doc::with("ab");
    let mut saved = doc.flat();
    saved["body"]["content"][1]["paragraph"]["elements"][0]["textRun"]["content"] = "abc\n".into();
    assert_eq!(
        doc.google.try_load(saved).unwrap_err().message,
        "At index 5: endIndex says otherwise."
    );
    assert!(
        doc.google.try_load(json!([])).unwrap_err().message.contains("not a documents.get reply")
    );
    assert_ne!(doc.google.load(doc.flat()), doc.id);
}
