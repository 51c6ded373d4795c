//! Real replies from Google, in the folder that CAPSMITH_CORPUS names.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::*;

fn folder() -> Option<PathBuf> {
    let corpus = std::env::var_os("CAPSMITH_CORPUS");
    if corpus.is_none() {
        eprintln!("skipped: CAPSMITH_CORPUS is not set");
    }
    Some(Path::new(&corpus?).join("google-docs/captures"))
}

fn read(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap()
}

fn capture(name: &str) -> Option<Value> {
    Some(read(&folder()?.join(name)).parse().unwrap())
}

/// Names the first difference, where `assert_eq!` would print two whole documents.
#[track_caller]
fn assert_same(ours: &Value, theirs: &Value, path: &str) {
    match (ours, theirs) {
        _ if ours == theirs => {}
        (Value::Object(a), Value::Object(b)) if a.keys().eq(b.keys()) => {
            a.iter().for_each(|(key, a)| assert_same(a, &b[key], &format!("{path}.{key}")));
        }
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
            a.iter().enumerate().for_each(|(n, a)| assert_same(a, &b[n], &format!("{path}[{n}]")));
        }
        _ => panic!("{path}: {:.600} is not {:.600}", ours.to_string(), theirs.to_string()),
    }
}

#[test]
fn every_capture_comes_back_equal_in_both_shapes() {
    let Some(folder) = folder() else { return };
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
    paths.retain(|path| !path.ends_with("pair-tab-footnote.requests.json"));
    assert!(!paths.is_empty());
    for path in paths {
        let (saved, name) = (read(&path).parse::<Value>().unwrap(), path.display().to_string());
        let doc = Doc::load(saved.clone());
        let (flat, tabbed) = (doc.get("").1, doc.get("includeTabsContent=true").1);
        if saved["tabs"].is_null() {
            assert_same(&flat, &saved, &name);
            assert_same(&Doc::load(tabbed).flat(), &saved, &name);
        } else {
            assert_same(&tabbed, &saved, &name);
            let first = &saved["tabs"][0]["documentTab"];
            assert_same(&Doc::load(flat).tabbed()["tabs"][0]["documentTab"], first, &name);
        }
        let mut before = doc.tabbed();
        let end = json!({"insertText": {"endOfSegmentLocation": {}, "text": "🚀 probe"}});
        let replies = doc.apply([end, replace_all("🚀 probe", "", true)]);
        assert_eq!(replies[1]["replaceAllText"]["occurrencesChanged"], 1, "{name}");
        before["revisionId"] = doc.google.revision(&doc.id).into();
        assert_same(&doc.tabbed(), &before, &name);
    }
}

fn resolve_placeholders(value: &mut Value, replies: &[Value]) {
    if let Some(path) = value["response_path"].as_str() {
        let number = |key: &str| value[key].as_u64().unwrap() as usize;
        let reply = &replies[number("batch_index")][number("request_index")];
        *value = path.split('.').fold(reply, |reply, key| &reply[key]).clone();
    } else if let Value::Object(fields) = value {
        fields.values_mut().for_each(|field| resolve_placeholders(field, replies));
    }
}

#[test]
fn recorded_requests_give_the_recorded_document() {
    let Some(before) = capture("pair-tab-footnote.before.json") else { return };
    let (doc, mut replies) = (Doc::load(before), Vec::new());
    for batch in each(&capture("pair-tab-footnote.requests.json").unwrap()) {
        let mut requests: Vec<Value> = each(batch).cloned().collect();
        requests.iter_mut().for_each(|request| resolve_placeholders(request, &replies));
        replies.push(doc.apply(requests));
    }
    let (ours, theirs) = (doc.tabbed(), capture("pair-tab-footnote.after.json").unwrap());
    let mut renamed = ours.to_string();
    for id in [
        "/revisionId",
        "/tabs/1/tabProperties/tabId",
        "/tabs/1/documentTab/body/content/1/paragraph/elements/1/footnoteReference/footnoteId",
        "/tabs/1/documentTab/namedRanges/spike:omega/namedRanges/0/namedRangeId",
    ] {
        let [ours, theirs] =
            [&ours, &theirs].map(|document| document.pointer(id).unwrap().to_string());
        renamed = renamed.replace(&ours, &theirs);
    }
    assert_same(&renamed.parse().unwrap(), &theirs, "after");
}

#[test]
fn a_table_made_in_bold_text_equals_the_one_that_google_made() {
    let Some(theirs) = capture("empty-table-header-footer.json") else { return };
    let doc = Doc::with("");
    doc.apply([text_style(1, 2, json!({"bold": true})), table(1, 2, 2)]);
    assert_same(&doc.block(1), &theirs["body"]["content"][2], "table");
}

#[test]
fn a_table_of_contents_and_an_equation_go_whole_or_not_at_all() {
    for (name, kind) in [
        ("chips-childtabs-suggestions-toc.json", "tableOfContents"),
        ("hast-kitchen-sink.json", "equation"),
    ] {
        let Some(saved) = capture(name) else { return };
        let doc = Doc::load(saved);
        let flat = doc.flat();
        let blocks = each(&flat["body"]["content"]);
        let mut all = blocks.flat_map(|block| each(&block["paragraph"]["elements"]).chain([block]));
        let found = all.find(|element| element[kind].is_object()).unwrap();
        let [start, end] =
            ["startIndex", "endIndex"].map(|key| found[key].as_u64().unwrap() as usize);
        doc.refuses(delete(start, end - 1), "Cannot delete the requested range.");
        doc.refuses(delete(start + 1, end), "Cannot delete the requested range.");
        doc.refuses(insert(end - 1, "x"), "by inserting newlines.");
        doc.apply([delete(start, end)]);
        let count =
            |body: &Value| body["body"].to_string().matches(&format!("\"{kind}\":")).count();
        assert_eq!(count(&doc.flat()), count(&flat) - 1);
    }
}
